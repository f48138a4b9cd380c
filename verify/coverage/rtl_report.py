"""Merge Verilator's coverage files into figures for every handwritten file of RTL.

Points are merged by their place in the source, over all instances, parameters and tests. A line
counts as reached only if all its points were, so an `if` needs both outcomes, even with no `else`.
A toggle is one direction of one bit of one signal.

A function that only builds constants never runs, so its lines are left out. Every other line that
is missed needs a reason in unreached.toml.
"""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import tomllib

from flow.sources import ROOT, handwritten
from verify.coverage.table import CoverageError, Measured, report
from verify.syntax import lines_that_never_run

LEAST_PERCENT = 98
REASONS = Path(__file__).with_name("unreached.toml")

Point = tuple[tuple[str, str], ...]

# The instance, the module with its parameters, and the threshold do not say where a point is.
_PLACE = ("f", "l", "n", "t", "o", "S")
_BLOCK = re.compile(r"\s*(always|initial)(_ff|_comb|_latch)?\b")


def read_points(files: Iterable[Path]) -> dict[Point, bool]:
    reached: dict[str, bool] = {}
    for path in files:
        with path.open() as lines:
            for line in lines:
                if line.startswith("C '"):
                    key, _, count = line[3:].rpartition("' ")
                    reached[key] = reached.get(key, False) or int(count) > 0

    points: dict[Point, bool] = {}
    for key, hit in reached.items():
        fields = dict(pair.split("\x02", 1) for pair in key.split("\x01")[1:])
        fields["f"] = fields["f"].removeprefix(f"{ROOT}/")
        point = tuple((name, fields.get(name, "")) for name in _PLACE)
        points[point] = points.get(point, False) or hit
    return points


def _lines_of(fields: Mapping[str, str]) -> Iterator[int]:
    """The point's own line, and those of its statements, which are listed as '3,7-9'."""
    yield int(fields["l"])
    for span in filter(None, fields["S"].split(",")):
        first, _, last = span.partition("-")
        yield from range(int(first), int(last or first) + 1)


def measure(points: Mapping[Point, bool], sources: Mapping[str, str]) -> dict[str, Measured]:
    """`sources` maps the name of each file that must be measured to its text."""
    files = {name: Measured() for name in sources}
    for point, hit in points.items():
        fields = dict(point)
        file = files.get(fields["f"])
        if file is None:
            continue
        if fields["t"] == "toggle":
            file.toggles[point] = hit
        else:
            for line in _lines_of(fields):
                file.lines[line] = file.lines.get(line, True) and hit
    _check_nothing_escaped(files, sources)
    return files


def _check_nothing_escaped(files: Mapping[str, Measured], sources: Mapping[str, str]) -> None:
    """Verilator has no points for what it did not elaborate, which would flatter the figure."""
    escaped = []
    for name, file in files.items():
        if re.search(r"^module\b", sources[name], re.M) and not (file.lines or file.toggles):
            escaped.append(name)
            continue
        for number, text in enumerate(sources[name].splitlines(), 1):
            if _BLOCK.match(text) and number not in file.lines:
                escaped.append(f"{name}:{number}")
    if escaped:
        raise CoverageError(
            f"no measured model holds {', '.join(escaped)}. "
            "Add a bench that does to COVERAGE_BENCHES in verify/coverage/coverage.mk"
        )


def leave_out_constants(files: Mapping[str, Measured], sources: Mapping[str, str]) -> int:
    """Return how many lines that drops."""
    never_run = lines_that_never_run({name: text.encode() for name, text in sources.items()})
    lines = [(files[name], n) for name in files for n in never_run[name] if n in files[name].lines]
    for file, number in lines:
        del file.lines[number]
    return len(lines)


def quoted(name: str, line: str) -> str:
    """How unreached.toml names a line: by its text, so that edits elsewhere do not matter."""
    return f"{Path(name).stem}: {' '.join(line.partition('//')[0].split())}"


def explained_lines() -> set[str]:
    return {
        line for group in tomllib.loads(REASONS.read_text())["group"] for line in group["lines"]
    }


def missed_lines(files: Mapping[str, Measured], sources: Mapping[str, str]) -> set[str]:
    return {
        quoted(name, sources[name].splitlines()[number - 1])
        for name, file in files.items()
        for number, hit in file.lines.items()
        if not hit
    }


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Report the coverage of rtl/.")
    parser.add_argument("--files", type=Path, required=True, help="receives the table by file")
    parser.add_argument("runs", type=Path, nargs="+", help="folders of Verilator's .dat files")
    arguments = parser.parse_args(argv)
    sources = {str(path.relative_to(ROOT)): path.read_text() for path in handwritten()}
    points = read_points(path for run in arguments.runs for path in run.glob("*.dat"))
    try:
        files = measure(points, sources)
    except CoverageError as error:
        print(f"coverage: {error}", file=sys.stderr)
        return 2
    print(f"left out: {leave_out_constants(files, sources)} lines that only build constants")
    status = report(files, lambda name: str(Path(name).parent), arguments.files, LEAST_PERCENT)
    if unexplained := sorted(missed_lines(files, sources) - explained_lines()):
        advice = f"coverage: add a test, or a reason in {REASONS.relative_to(ROOT)}, for"
        print(advice, *unexplained, sep="\n  ", file=sys.stderr)
        return 1
    return status


if __name__ == "__main__":
    sys.exit(main())
