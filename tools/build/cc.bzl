"""rules_cc's rules, with precompiled library headers.

Parsing those is most of a file's compile time. They are on only in this workspace
(see .bazelrc), and never a substitute for an #include. --define=precompiled=off
builds without them.
"""

load("@rules_cc//cc:defs.bzl", plain_binary = "cc_binary", plain_library = "cc_library", plain_test = "cc_test")

def _precompiled(rule, deps = [], **kwargs):
    """Calls `rule` with the set of //tools/build that suits its direct deps."""
    headers = "core"
    if "//proto:messages" in deps or "@toolchain//:protobuf" in deps:
        headers = "protobuf"
    if "//tests/support" in deps:
        headers += "_test"
    elif "//proto:service" in deps or "@toolchain//:grpc" in deps:
        headers = "grpc"
    rule(
        copts = select({
            Label("//tools/build:use_precompiled"): ["-include-pch", "$(BINDIR)/tools/build/%s.pch" % headers],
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
