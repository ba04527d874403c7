"""C++ code from .proto files, with the toolchain's protoc."""

load(":cc.bzl", "cc_library")

def _generate_impl(ctx):
    root = ctx.files.srcs[0].path[:-len(ctx.attr.names[0])]
    out = ctx.outputs.outs[0].path[:-len(ctx.attr.names[0].replace(".proto", ctx.attr.suffix + ".h"))]
    arguments = ["-I" + root, "--cpp_out=" + out]
    if ctx.attr.suffix == ".grpc.pb":
        arguments = ["-I" + root, "--grpc_out=" + out, "--plugin=protoc-gen-grpc=" + ctx.file._plugin.path]
    ctx.actions.run(
        executable = ctx.file._protoc,
        arguments = arguments + ctx.attr.names,
        inputs = ctx.files.srcs + ctx.files.imports + [ctx.file._plugin],
        outputs = ctx.outputs.outs,
        mnemonic = "Protoc",
    )

_generate = rule(
    _generate_impl,
    attrs = {
        "imports": attr.label_list(allow_files = True),
        "names": attr.string_list(),
        "outs": attr.output_list(),
        "srcs": attr.label_list(allow_files = True),
        "suffix": attr.string(),
        "_plugin": attr.label(default = "@toolchain//:bin/grpc_cpp_plugin", allow_single_file = True),
        "_protoc": attr.label(default = "@toolchain//:bin/protoc", allow_single_file = True),
    },
)

def cc_protos(name, protos, root = "", grpc = False, imports = [], **kwargs):
    """A cc_library of the messages in `protos`, or of their services.

    Args:
      name: Of the library.
      protos: Paths from the import root, as `import` and `#include` name them.
      root: What makes a label of such a path.
      grpc: Generate the services instead of the messages.
      imports: Other files under the root that `protos` import.
      **kwargs: For the cc_library.
    """
    suffix = ".grpc.pb" if grpc else ".pb"
    stems = [proto.replace(".proto", suffix) for proto in protos]
    _generate(
        name = name + "_sources",
        srcs = [root + proto for proto in protos],
        imports = imports,
        names = protos,
        outs = [stem + extension for stem in stems for extension in (".h", ".cc")],
        suffix = suffix,
    )
    cc_library(
        name = name,
        srcs = [stem + ".cc" for stem in stems],
        hdrs = [stem + ".h" for stem in stems],
        includes = ["."],
        **kwargs
    )
