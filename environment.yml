# The toolchain, apart from Bazel (tools/bazel.yml). tools/bazel installs both on first use,
# outside the checkout.
name: tictactoe
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - clangxx=22.1.0
  - compiler-rt=22.1.0
  - gxx_linux-64=14
  - lld=22.1.0
  - pkg-config=0.29
  - patchelf=0.19
  # Libraries (libgrpc fixes the versions of Protobuf and Abseil)
  - libgrpc=1.83.1
  - openssl=3.6
  - icu=78
  - libsqlite=3.54
  - libpq=18
  - prometheus-cpp=1.3
  - jemalloc=5.3
  - cli11=2.7
  - cpp-httplib=0.43
  - libedit=3.1
  # Tests
  - gtest=1.17
  - gmock=1.17
  - grpcurl=1.9
  - jq=1.8
  - postgresql=18
  - nodejs=26
  - python=3.11
  - grpcio=1.83.1
  - grpcio-status=1.82
  - googleapis-common-protos=1.75
  # Formatters and linters
  - clang-tools=22.1.0
  - buf=1.66
  - buildifier=8.5
  - shellcheck=0.11
  - ruff=0.16
  - mypy=2.3
  - types-protobuf=7.34
