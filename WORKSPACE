workspace(name = "tictactoe")

load("//tools/build:dependencies.bzl", "tictactoe_dependencies")

tictactoe_dependencies()
