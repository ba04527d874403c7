"""rules_cc's rules, with the most used headers precompiled.

Parsing those is most of a file's compile time. They are on only in this workspace
(see .bazelrc), and never a substitute for an #include. --define=precompiled=off
builds without them.
"""

load("@rules_cc//cc:defs.bzl", plain_binary = "cc_binary", plain_library = "cc_library", plain_test = "cc_test")
load(":joined.bzl", "joined_sources")

# The sets of headers in //tools/build. A target gets the first whose labels are all among its deps.
_SETS = [
    ("messages_test", ["//proto:messages", "//tests/support"]),
    ("live_test", ["//tests/service:fixture"]),
    ("live_test", [":fixture"]),
    ("core_test", ["//tests/support"]),
    ("grpc", ["//proto:service"]),
    ("grpc", ["@toolchain//:grpc"]),
    ("messages", ["//proto:messages"]),
    ("protobuf", ["@toolchain//:protobuf"]),
    ("core", []),
]

def _precompiled(rule, name, srcs = [], deps = [], **kwargs):
    headers = [set_name for set_name, labels in _SETS if all([label in deps for label in labels])][0]

    # The last flag tells Bazel to compile again whenever the precompiled header changes.
    copts = ["-include-pch", "$(BINDIR)/tools/build/%s.pch" % headers, "-fmodule-file-deps"]
    rule(
        name = name,
        srcs = joined_sources(name, srcs),
        copts = select({
            Label("//tools/build:use_precompiled"): copts,
            "//conditions:default": [],
        }),
        deps = deps + [Label("//tools/build:" + headers)],
        **kwargs
    )

def cc_binary(**kwargs):
    _precompiled(plain_binary, **kwargs)

def cc_library(**kwargs):
    _precompiled(plain_library, **kwargs)

def cc_test(**kwargs):
    _precompiled(plain_test, **kwargs)
