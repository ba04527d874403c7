#!/usr/bin/env bash
# tools/bazel run //packaging:install -- PREFIX
set -euo pipefail

tarball="$PWD/packaging/tictactoe.tar.gz"
prefix="${1:?usage: tools/bazel run //packaging:install -- PREFIX}"
cd "${BUILD_WORKING_DIRECTORY:-.}"
mkdir -p "$prefix"
tar -xzf "$tarball" -C "$prefix" --strip-components=1 --no-same-owner --no-overwrite-dir
echo "installed $prefix/bin/tictactoe-server and $prefix/bin/ttt"
