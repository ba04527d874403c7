"""From Bazel's aquery on standard input to a compilation database."""

import json
import os
import sys


def main() -> None:
    commands = {}
    for action in json.load(sys.stdin)["actions"]:
        arguments = action["arguments"]
        file = arguments[arguments.index("-c") + 1]
        commands[file] = {"directory": os.getcwd(), "file": file, "arguments": arguments}
    json.dump(list(commands.values()), sys.stdout, indent=1)


if __name__ == "__main__":
    main()
