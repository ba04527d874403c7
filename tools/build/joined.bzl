"""Joins a target's C++ files into one for each folder, for the sanitizers and the linter.

The files of a folder use much the same headers and templates, so together they take a third to
two thirds of the time. The plain build still compiles each by itself.
"""

# Each test file's unnamed namespace goes inside one of its own, so tests may share names.
_JOIN = r"""
for file in "${@:2}"; do
  echo "#line 1 \"$file\""
  if [[ $file == *_test.cc ]]; then
    sed "s|^namespace {$|namespace part$((++part)) { &|; s|^}  // namespace$|}&|" "$file"
  else
    cat "$file"
  fi
done >"$1"
"""

def groups_of(paths):
    """Sorts the C++ files among `paths`, which are from the workspace's root, into groups.

    Args:
      paths: Of a target's sources.

    Returns:
      A dict from the path to give a joined file, to the paths of its parts. It is in the parts'
      folder, and ends in _test.cc if they do, so that .bazelrc can give it their flags.
    """
    groups = {}
    for path in paths:
        if path.endswith(".cc") and not path.endswith(".pb.cc"):
            name = "/all_test.cc" if path.endswith("_test.cc") else "/all.cc"
            groups.setdefault(path.rpartition("/")[0] + name, []).append(path)
    return groups

def join(ctx, parts, out):
    ctx.actions.run_shell(
        command = _JOIN,
        arguments = [file.path for file in [out] + parts],
        inputs = parts,
        outputs = [out],
        mnemonic = "Join",
    )

def _joined_impl(ctx):
    join(ctx, ctx.files.srcs, ctx.outputs.out)

_joined = rule(_joined_impl, attrs = {"out": attr.output(), "srcs": attr.label_list(allow_files = True)})

def joined_sources(name, srcs):
    """What to compile for a target: `srcs`, or with --define=sources=joined, joined files.

    Args:
      name: Of the target.
      srcs: Its sources.

    Returns:
      A select.
    """
    package = native.package_name() + "/"
    joined = list(srcs)
    for path, parts in groups_of([package + src for src in srcs]).items():
        if len(parts) == 1:
            continue
        parts = [part.removeprefix(package) for part in parts]
        out = "%s.joined/%s" % (name, path)
        _joined(name = out.removesuffix(".cc"), srcs = parts, out = out, tags = ["manual"])
        joined = [src for src in joined if src not in parts] + [out]
    return select({Label("//tools/build:joined_sources"): joined, "//conditions:default": srcs})
