"""The key exchange on a simulated RISC-V CPU: reading `make litex-exchange`, and its section."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from bench.report import catalogue
from bench.report import markdown as md
from bench.report.data import Report, ReportError, SoftRun

# Titles of rows in litex_soc/litex.mk.
DMA, REGISTERS, SOFTWARE = "DMA to cached RAM", "registers", "software at "
HEADING_LINES = 2
ROW = re.compile(r"(\S.*?)((?: +[1-9]\d{0,2}(?:,\d{3})*){6}) +(\S+) gives the known answers")


def read(path: Path) -> list[SoftRun]:
    runs = []
    for line in path.read_text(errors="replace").splitlines()[HEADING_LINES:]:
        if not (found := ROW.fullmatch(line)):
            raise ReportError(f"{path} has a row that is no result: {line[:120]!r}")
        counts = [int(word.replace(",", "")) for word in found[2].split()]
        runs += [
            SoftRun(found[1], found[3], *each)
            for each in zip(catalogue.KEM_OPERATIONS, counts[::2], counts[1::2], strict=True)
        ]
    for title in (DMA, REGISTERS, SOFTWARE):
        if not any(run.way.startswith(title) for run in runs):
            raise ReportError(f"{path} has no row '{title.strip()}'")
    return runs


def line(way: str, runs: list[SoftRun]) -> list[str]:
    cells = [way]
    for run in (run for run in runs if run.way == way):
        software = min(
            other.warm_cycles
            for other in runs
            if other.way.startswith(SOFTWARE) and other.operation == run.operation
        )
        gain = md.NONE if way.startswith(SOFTWARE) else md.times(software / run.warm_cycles)
        cells += [md.count(run.first_cycles), md.count(run.warm_cycles), gain]
    return cells


def section(report: Report) -> Iterator[str]:
    runs = report.soft_cpu
    if not runs:
        return
    yield "## Beside a soft CPU"
    yield (
        "A small processor on the same chip gains far more from a core than a PC does. These are "
        f"the simulated cycles of a VexRiscv for {md.code(runs[0].set)}, with the core and in "
        "portable C, from `make litex-exchange`. Each call starts from its key's bytes. A "
        "*cold* one also has both caches empty, and the *warm* one repeats it. Its *gain* is over "
        "the fastest software's. Both have one clock, so that is also a ratio of time."
    )
    columns = "".join(f" | >{name}: cold | >warm | >gain" for name in catalogue.KEM_OPERATIONS)
    ways = dict.fromkeys(run.way for run in runs)
    yield md.table("way" + columns, (line(way, runs) for way in ways))
