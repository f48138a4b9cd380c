"""Turn gcovr's JSON into figures for the product's C."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from flow.sources import ROOT
from verify.coverage.table import CoverageError, Measured, report

LEAST_PERCENT = 90
FOLDERS = (
    "host/driver",
    "host/lib",
    "host/cpu",
    "host/support",
    "host/cli",
    "sim",
    "golden",
    "bench",
)
# Tests, the runner of `make bench`, and its drivers of other people's implementations. Nothing that
# is installed links them.
NOT_PRODUCT = {"tests", "runner", "peers"}
# The library never calls these. They run as RISC-V firmware in litex_soc/, where nothing counts.
FIRMWARE_ONLY = ("host/driver/direct.", "host/driver/pieces.")


def folder_of(name: str) -> str:
    """'' for a file that is not measured."""
    if NOT_PRODUCT & set(Path(name).parts) or name.startswith(FIRMWARE_ONLY):
        return ""
    return next((folder for folder in FOLDERS if name.startswith(f"{folder}/")), "")


def measure(counts: Mapping[str, Any], compiled: Iterable[str]) -> dict[str, Measured]:
    """A line of a header counts once, and is reached if any of its copies is."""
    files: dict[str, Measured] = {}
    for entry in counts["files"]:
        if folder_of(entry["file"]):
            lines = files.setdefault(entry["file"], Measured()).lines
            for line in entry["lines"]:
                number = line["line_number"]
                lines[number] = lines.get(number, False) or line["count"] > 0
    missing = sorted(name for name in compiled if name not in files)
    if missing:
        raise CoverageError(f"no measured program holds {', '.join(missing)}")
    return files


def product_sources() -> list[str]:
    """Without those that only include a header, whose lines are the header's."""
    paths = (path for folder in FOLDERS for path in (ROOT / folder).rglob("*.c"))
    names = (str(path.relative_to(ROOT)) for path in paths if "{" in path.read_text())
    return [name for name in names if folder_of(name)]


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Report the coverage of the C.")
    parser.add_argument("--files", type=Path, required=True, help="receives the table by file")
    parser.add_argument("counts", type=Path, help="from gcovr --json")
    arguments = parser.parse_args(argv)
    try:
        files = measure(json.loads(arguments.counts.read_text()), product_sources())
    except CoverageError as error:
        print(f"coverage: {error}", file=sys.stderr)
        return 2
    return report(files, folder_of, arguments.files, LEAST_PERCENT)


if __name__ == "__main__":
    sys.exit(main())
