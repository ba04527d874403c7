"""Prints "passed" or "failed" for each test case of the Bazel run with this event file."""

import json
import sys
from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree


def main(events: Path) -> None:
    for line in events.read_text().splitlines():
        for output in json.loads(line).get("testResult", {}).get("testActionOutput", []):
            if output["name"] != "test.xml":
                continue
            for case in ElementTree.parse(unquote(urlparse(output["uri"]).path)).iter("testcase"):
                failed = case.find("failure") is not None or case.find("error") is not None
                print("failed" if failed else "passed")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
