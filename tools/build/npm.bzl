"""The npm packages of the Node example, for its test."""

def _npm_packages_impl(ctx):
    ctx.file("package.json", ctx.read(ctx.attr.package_json))
    installed = ctx.execute(["npm", "install", "--no-package-lock", "--no-audit", "--ignore-scripts"])
    if installed.return_code:
        fail(installed.stderr)
    ctx.file("node_path", str(ctx.path("node_modules")))
    ctx.file("BUILD.bazel", 'exports_files(["node_path"])')

npm_packages = repository_rule(_npm_packages_impl, attrs = {"package_json": attr.label()})
