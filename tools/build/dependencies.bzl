"""The repositories that this workspace needs, all made without a download."""

# Target in @toolchain -> pkg-config packages.
_LIBRARIES = {
    "absl": [
        "absl_btree",
        "absl_check",
        "absl_crc32c",
        "absl_flags_parse",
        "absl_flags_usage",
        "absl_flat_hash_map",
        "absl_log",
        "absl_log_initialize",
        "absl_random_random",
        "absl_statusor",
        "absl_time",
    ],
    "crypto": ["libcrypto"],
    "grpc": ["grpc++", "protobuf"],
    "gtest": ["gmock_main", "gmock"],
    "icu": ["icu-uc"],
    "jemalloc": ["jemalloc"],
    "libedit": ["libedit"],
    "libpq": ["libpq"],
    "prometheus": ["prometheus-cpp-core"],
    "protobuf": ["protobuf"],
    "re2": ["re2"],
    "sqlite": ["sqlite3"],
    "ssl": ["libssl"],
}

# The libraries were built with NDEBUG, which changes Abseil's ABI. The
# toolchain's Clang finds their headers by itself.
_LIBRARY = 'cc_library(name = "{name}", defines = ["NDEBUG"], linkopts = {linkopts})\n'

def _toolchain_impl(ctx):
    prefix = ctx.os.environ.get("TICTACTOE_TOOLCHAIN")
    if not prefix:
        fail("Run Bazel through tictactoe's tools/bazel, which installs the toolchain.")
    search = ["-L%s/lib" % prefix, "-Wl,-rpath,%s/lib" % prefix]
    build = 'load("@rules_cc//cc:defs.bzl", "cc_library")\n'
    build += 'package(default_visibility = ["//visibility:public"])\n'
    build += 'exports_files(glob(["bin/*", "protos/**"]))\n'
    for name, packages in _LIBRARIES.items():
        found = ctx.execute(
            [prefix + "/bin/pkg-config.bin", "--libs-only-l"] + packages,
            environment = {"PKG_CONFIG_PATH": prefix + "/lib/pkgconfig"},
        )
        if found.return_code:
            fail(found.stderr)
        flags = [flag for flag in found.stdout.strip().split(" ") if flag]
        build += _LIBRARY.format(name = name, linkopts = search + flags)

    # Nothing refers to this library: it registers itself when it is loaded.
    build += _LIBRARY.format(
        name = "grpc_reflection",
        linkopts = ["-Wl,--push-state,--no-as-needed,-lgrpc++_reflection,--pop-state"],
    )
    ctx.file("BUILD.bazel", build)
    ctx.file("prefix.bzl", "PREFIX = %r\n" % prefix)
    for program in ["protoc", "grpc_cpp_plugin", "clang-tidy"]:
        ctx.symlink("%s/bin/%s" % (prefix, program), "bin/" + program)
    for proto in ["status", "error_details"]:
        path = "google/rpc/%s.proto" % proto
        ctx.symlink("%s/lib/python3.11/site-packages/%s" % (prefix, path), "protos/" + path)

_toolchain = repository_rule(_toolchain_impl, environ = ["TICTACTOE_TOOLCHAIN"])

def _stand_in_impl(ctx):
    ctx.file("BUILD.bazel")
    package = ctx.attr.path.rpartition("/")[0]
    if package:
        ctx.file(package + "/BUILD.bazel")
    ctx.file(ctx.attr.path, ctx.attr.text)

# In Bazel 7 these rule sets only forward to built-in rules, so a few generated
# lines stand in for each download. CI analyses the build with the real rules_cc.
_stand_in = repository_rule(
    _stand_in_impl,
    attrs = {"path": attr.string(), "text": attr.string()},
)

def _forward(rules):
    return "".join(["def %s(**kwargs):\n    native.%s(**kwargs)\n" % (r, r) for r in rules])

_STAND_INS = {
    "bazel_skylib": ("bzl_library.bzl", "def bzl_library(name, **_):\n    native.filegroup(name = name)\n"),
    "rules_cc": ("cc/defs.bzl", _forward(["cc_binary", "cc_library", "cc_test", "cc_toolchain", "cc_toolchain_suite"])),
    "rules_python": ("python/defs.bzl", _forward(["py_binary", "py_test"])),
}

# buildifier: disable=unnamed-macro
def tictactoe_dependencies():
    """Defines @toolchain, and the rule sets that the workspace does not have yet."""
    _toolchain(name = "toolchain")
    for name, (path, text) in _STAND_INS.items():
        if not native.existing_rule(name):
            _stand_in(name = name, path = path, text = text)
