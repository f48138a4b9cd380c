"""The table of docs/develop/hls.md, from routed runs. That page defines its measures."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from flow import sources
from flow.job import FlowError
from flow.results import Entry
from flow.sources import ROOT, Design
from hls.catalogue import BY_NAME, CATALOGUE, GENERATED, SOURCES
from hls.comparisons import COMPARISONS, Comparison, Cycles, Side

Runs = dict[str, Entry]

# What the LFE5U-85F has of each resource.
CHIP = {"lut4": 83_640, "ff": 83_640, "dsp": 156, "bram": 208}
# The first is the headline. The others leave the blocks out, which could hide a waste of logic.
AREAS: tuple[Callable[[Entry], float], ...] = (
    lambda run: sum(run[kind] * CHIP["lut4"] / count for kind, count in CHIP.items()),
    lambda run: run["lut4"] + run["ff"],
    lambda run: run["lut4"],
)
HEAD = (
    "| design | from | depth | latency | interval | LUT4 | FF | DSP | MHz | lines | time × area | at worst |",  # noqa: E501
    "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|",
)


class Point(NamedTuple):
    depth: int
    cycles: Cycles
    run: Entry

    def costs(self) -> list[float]:
        """Time × area by every measure. The first is the interval's time, and the whole area."""
        times = (self.cycles.interval, self.cycles.latency)
        return [time / self.run["fmax_mhz"] * area(self.run) for time in times for area in AREAS]


def ratios(point: Point, twins: Iterable[Point]) -> list[float]:
    """By each measure, a point's cost over that of the twin that is best by that measure."""
    best = map(min, zip(*(twin.costs() for twin in twins), strict=True))
    return [cost / least for cost, least in zip(point.costs(), best, strict=True)]


def run_name(side: Side, depth: int) -> str:
    return f"{side.design} at depth {depth}"


def design_of(comparison: Comparison, side: Side) -> Design:
    return sources.core(side.design) if comparison.of_cores else sources.unit(side.design)


def count_lines(path: Path) -> int:
    """Lines that are not blank, a comment or a test. A kernel's tests end its file."""
    text = re.split(r"^#\[(?:test|quickcheck)", path.read_text(), flags=re.MULTILINE)[0]
    text = re.sub(r'""".*?"""', "", text, flags=re.DOTALL)
    comment = "#" if path.suffix == ".py" else "//"
    return sum(
        1 for line in map(str.strip, text.splitlines()) if line and not line.startswith(comment)
    )


def _with_imports(name: str) -> set[Path]:
    path = SOURCES / f"{name}.x"
    imports = set(re.findall(r"^import (\w+);", path.read_text(), re.MULTILINE)) - {"std"}
    return {path}.union(*map(_with_imports, imports))


def _lines(comparison: Comparison, side: Side) -> str:
    """What was written for this side: neither generated, nor shared with the other."""
    other = comparison.rtl if side is comparison.hls else comparison.hls
    own = set(design_of(comparison, side).files) - set(design_of(comparison, other).files)
    written = {path for path in own if path.parent not in (GENERATED, ROOT / sources.GENERATED)}
    written |= {path for pattern in side.programs for path in ROOT.glob(pattern)}
    rtl = sum(count_lines(path) for path in written if not path.name.startswith("test_"))
    kernels = (kernel.source for kernel in CATALOGUE if GENERATED / kernel.file_name in own)
    dslx = sum(map(count_lines, set[Path]().union(*map(_with_imports, kernels))))
    return f"{dslx} + {rtl}" if dslx else f"{rtl:,}"


def _points(side: Side, runs: Runs) -> list[Point]:
    try:
        return [Point(d, side.cycles(d), runs[run_name(side, d)]) for d in side.depths]
    except KeyError as missing:
        raise FlowError(f"{missing} was never routed. Run `make hls-table` whole") from None


def _figures(point: Point) -> list[str]:
    counts = (*point.cycles, point.run["lut4"], point.run["ff"])
    blocks = f"{point.run['dsp']}" + (f", {point.run['bram']} RAM" if point.run["bram"] else "")
    return [*(f"{count:,}" for count in counts), blocks, f"{point.run['fmax_mhz']:.0f}"]


def _rows(comparison: Comparison, runs: Runs) -> list[list[str]]:
    twins = _points(comparison.rtl, runs)
    rows = [["", "RTL", str(twin.depth or ""), *_figures(twin), "", "", ""] for twin in twins]
    rows[0][0], rows[0][-3] = comparison.title, _lines(comparison, comparison.rtl)
    for point in _points(comparison.hls, runs):
        found = ratios(point, twins)
        row = [
            "",
            "HLS",
            str(point.depth),
            *_figures(point),
            "",
            f"{found[0]:.2f}",
            f"{max(found):.2f}",
        ]
        if point.depth == BY_NAME[comparison.kernel].depth:
            row[-3] = _lines(comparison, comparison.hls)
            row = [cell and f"**{cell}**" for cell in row]
        rows.append(row)
    return rows


def render(runs: Runs, cores: Runs) -> list[str]:
    """A twin that is a core takes too long to route here, so it comes from `cores`."""
    runs = runs | {
        run_name(c.rtl, c.rtl.depths[0]): cores[c.rtl.design]
        for c in COMPARISONS.values()
        if c.of_cores
    }
    rows = (row for comparison in COMPARISONS.values() for row in _rows(comparison, runs))
    return [*HEAD, *(" ".join(f"| {' | '.join(row)} |".split()) for row in rows)]


def replace_in(page: str, table: list[str]) -> list[str]:
    lines = page.splitlines()
    if HEAD[0] not in lines:
        raise FlowError(f"docs/develop/hls.md has no table that begins\n{HEAD[0]}")
    first = end = lines.index(HEAD[0])
    while end < len(lines) and lines[end].startswith("|"):
        end += 1
    return [*lines[:first], *table, *lines[end:]]
