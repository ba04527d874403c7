"""The rule that precompiles a set of library headers, for cc.bzl."""

load("@toolchain//:prefix.bzl", "PREFIX")
load(":compiler.bzl", "COMPILER_ATTRS", "compiler_command")

def _precompiled_headers_impl(ctx):
    if not ctx.attr.headers:
        return [CcInfo()]
    out = ctx.actions.declare_file(ctx.label.name + ".pch")
    compiler, flags = compiler_command(ctx)
    ctx.actions.run(
        executable = compiler,
        arguments = flags + ["-include" + header for header in ctx.attr.headers] + [
            "-fpch-instantiate-templates",
            "-Xclang=-fno-pch-timestamp",
            "-xc++-header",
            "-c",
            # Users of the result list this file among their inputs, so it has
            # to be one of the toolchain's. Any will do.
            PREFIX + "/include/absl/base/config.h",
            "-o",
            out.path,
        ],
        outputs = [out],
        mnemonic = "Precompile",
    )
    return [CcInfo(compilation_context = cc_common.create_compilation_context(headers = depset([out])))]

_precompiled_headers = rule(
    _precompiled_headers_impl,
    attrs = {"headers": attr.string_list()} | COMPILER_ATTRS,
    fragments = ["cpp"],
)

def precompiled_headers(name, headers):
    _precompiled_headers(
        name = name,
        headers = select({":use_precompiled": headers, "//conditions:default": []}),
        visibility = ["//:__subpackages__"],
    )
