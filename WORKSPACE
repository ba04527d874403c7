workspace(name = "tictactoe")

load("//tools/build:dependencies.bzl", "tictactoe_dependencies")
load("//tools/build:npm.bzl", "npm_packages")

tictactoe_dependencies()

npm_packages(
    name = "npm",
    package_json = "//client/examples:node/package.json",
)
