"""clang-tidy as an aspect, so that its results are cached: --config=tidy."""

load(":compiler.bzl", "COMPILER_ATTRS", "compiler_command")
load(":joined.bzl", "groups_of", "join")
load(":precompiled.bzl", "LintHeadersInfo")

# A finding names its line in the joined file, so after one the parts are linted by themselves.
_LINT = """
stamp=$1 joined=$2 parts=$3 tidy=("$4" --quiet "--config-file=$5")
shift 5
findings="$("${tidy[@]}" "$joined" -- "$@" 2>&1)" && exec touch "$stamp"
echo "$parts" | xargs -I {} "${tidy[@]}" {} -- "$@" || exit
echo "$findings"
echo "These files pass only by themselves. Rename what they share."
exit 1
"""

def _clang_tidy_impl(target, ctx):
    if CcInfo not in target or not hasattr(ctx.rule.files, "srcs"):
        return []
    context = target[CcInfo].compilation_context
    _, flags = compiler_command(ctx, context)
    precompiled = [dep[LintHeadersInfo].file for dep in ctx.rule.attr.deps if LintHeadersInfo in dep]
    if precompiled:
        flags = flags + ["-include-pch", precompiled[0].path]
    sources = {file.path: file for file in ctx.rule.files.srcs if file.is_source}
    stamps = []
    for path, parts in groups_of(sources).items():
        joined = ctx.actions.declare_file("%s.tidy/%s" % (target.label.name, path))
        join(ctx, [sources[part] for part in parts], joined)
        stamp = ctx.actions.declare_file(joined.basename + ".passed", sibling = joined)
        ctx.actions.run_shell(
            command = _LINT,
            arguments = [stamp.path, joined.path, "\n".join(parts), ctx.file._tidy.path, ctx.file._config.path] + flags,
            inputs = depset(ctx.rule.files.srcs + precompiled + [joined, ctx.file._config, ctx.file._tidy], transitive = [context.headers]),
            outputs = [stamp],
            mnemonic = "ClangTidy",
            progress_message = "Linting " + path,
        )
        stamps.append(stamp)
    return [OutputGroupInfo(tidy = depset(stamps))]

clang_tidy = aspect(
    _clang_tidy_impl,
    attrs = {
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
        "_tidy": attr.label(default = "@toolchain//:bin/clang-tidy", allow_single_file = True),
    } | COMPILER_ATTRS,
    fragments = ["cpp"],
)
