# Bazel has an environment of its own, since it is linked against an older gRPC than ours.
name: tictactoe-bazel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - bazel=7.7.1
