"""The release's version, which --version prints."""

VERSION = "2.0.0"

VERSION_DEFINE = 'TICTACTOE_VERSION=\\"%s\\"' % VERSION
