"""Cuts a staged release loose from the toolchain, and credits its libraries."""

import sys
from pathlib import Path

from licences import credit


def main(toolchain: Path, root: Path) -> None:
    # OpenSSL and others have their installation's folder compiled in, to find
    # settings and authorities there. Point them at /etc, at the same length.
    compiled_in = bytes(toolchain)
    libraries = list(root.glob("lib/tictactoe/*"))
    for file in [*libraries, *root.glob("bin/*")]:
        file.write_bytes(
            file.read_bytes().replace(compiled_in, b"/etc".ljust(len(compiled_in), b"/"))
        )

    bundled = {f"lib/{library.name}" for library in libraries}
    # CLI11 and cpp-httplib are only headers, which are compiled into the programs.
    credit(toolchain, bundled | {"include/CLI/CLI.hpp", "include/httplib.h"}, root)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
