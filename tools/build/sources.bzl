"""Gathers the C++ files that programs are built from, for a test to read."""

_SourcesInfo = provider("Our own C++ files under a target.", fields = ["files"])

def _gather_impl(_, ctx):
    own = getattr(ctx.rule.files, "srcs", []) + getattr(ctx.rule.files, "hdrs", [])
    return [_SourcesInfo(files = depset(
        [file for file in own if file.is_source],
        transitive = [dep[_SourcesInfo].files for dep in getattr(ctx.rule.attr, "deps", [])],
    ))]

def _cc_sources_impl(ctx):
    return [DefaultInfo(files = depset(transitive = [program[_SourcesInfo].files for program in ctx.attr.programs]))]

_gather = aspect(_gather_impl, attr_aspects = ["deps"])

cc_sources = rule(_cc_sources_impl, attrs = {"programs": attr.label_list(aspects = [_gather])})
