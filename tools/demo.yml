# The proxy of tools/demo. It has an environment of its own, so that only the demo installs it.
name: tictactoe-demo
channels:
  - conda-forge
  - nodefaults
dependencies:
  - traefik=3.7
