"""Cuts a staged release loose from the toolchain, and credits its libraries."""

import json
import shutil
import sys
from pathlib import Path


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
    notices = root / "share/tictactoe/third_party"
    for record in toolchain.glob("conda-meta/*.json"):
        package = json.loads(record.read_text())
        if bundled.isdisjoint(package["files"]):
            continue
        folder = notices / f"{package['name']}-{package['version']}"
        folder.mkdir(parents=True)
        (folder / "SPDX").write_text(f"{package.get('license')}\n")
        texts = Path(package.get("extracted_package_dir", "")) / "info/licenses"
        if texts.is_dir():
            shutil.copytree(texts, folder, dirs_exist_ok=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
