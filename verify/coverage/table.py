"""What both reports share: a table by folder, a table by file, and the verdict."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


class CoverageError(Exception):
    """The counts cannot give an honest figure."""


@dataclass
class Measured:
    """One source file. Each point maps to whether any test reached it."""

    lines: dict[int, bool] = field(default_factory=dict)
    toggles: dict[object, bool] = field(default_factory=dict)


def _share(points: Iterable[bool]) -> str:
    marks = list(points)
    if not marks:
        return f"{'none':>15}{'':9}"
    # Rounded down, so that a figure under a limit never prints as the limit.
    return f"{sum(marks):>7}/{len(marks):<7} {1000 * sum(marks) // len(marks) / 10:>6.1f} %"


def _row(name: str, files: Sequence[Measured], with_toggles: bool) -> str:
    row = f"{name:<42}{_share(hit for file in files for hit in file.lines.values())}"
    if with_toggles:
        row += _share(hit for file in files for hit in file.toggles.values())
    return row


def missed_ranges(file: Measured) -> str:
    """Such as '3, 7-9'."""
    runs: list[list[int]] = []
    for line in sorted(line for line, hit in file.lines.items() if not hit):
        if runs and runs[-1][-1] == line - 1:
            runs[-1].append(line)
        else:
            runs.append([line])
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def report(
    files: Mapping[str, Measured], folder_of: Callable[[str], str], listing: Path, least: int
) -> int:
    """Print the folders, write the files to `listing`, and give 1 under `least` % of lines."""
    with_toggles = any(file.toggles for file in files.values())
    heading = f"{'':<42}{'lines':>10}" + (f"{'toggles':>25}" if with_toggles else "")
    total = _row("total", list(files.values()), with_toggles)

    by_file = [
        f"{_row(name, [file], with_toggles)}  {missed_ranges(file)}".rstrip()
        for name, file in sorted(files.items())
    ]
    listing.write_text("\n".join([heading, *by_file, total, ""]))

    print(heading)
    for folder in sorted(set(map(folder_of, files))):
        members = [file for name, file in files.items() if folder_of(name) == folder]
        print(_row(folder, members, with_toggles))
    print(f"{total}\n{listing} has each file, and the lines that it missed")

    marks = [hit for file in files.values() for hit in file.lines.values()]
    if marks and 100 * sum(marks) >= least * len(marks):
        return 0
    print(f"coverage: the tests reach under {least} % of the lines", file=sys.stderr)
    return 1
