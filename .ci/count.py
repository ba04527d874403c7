"""Prints "passed" or "failed" for each test case of a JUnit report (*.xml), or of the Bazel run
with this event file."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree


def bazel_reports(events: Path) -> Iterator[Path]:
    for line in events.read_text().splitlines():
        for output in json.loads(line).get("testResult", {}).get("testActionOutput", []):
            if output["name"] == "test.xml":
                yield Path(unquote(urlparse(output["uri"]).path))


def main(results: Path) -> None:
    for report in [results] if results.suffix == ".xml" else bazel_reports(results):
        for case in ElementTree.parse(report).iter("testcase"):
            failed = case.find("failure") is not None or case.find("error") is not None
            print("failed" if failed else "passed")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
