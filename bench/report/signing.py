"""The section on signatures that take a varying number of attempts, where a median says little."""

from __future__ import annotations

from collections.abc import Iterator

from bench.report import compare, summary
from bench.report import markdown as md
from bench.report.compare import Row
from bench.report.data import OURS, Hardware, Timing


def cpu_cells(timing: Timing | None) -> list[str]:
    return [md.number(timing.mean_us), md.number(timing.p99_us)] if timing else [md.NONE] * 2


def line(row: Row, hardware: Hardware, mean: float) -> list[str]:
    def best(is_ours: bool) -> Timing | None:
        calls = (t for t in row.from_bytes if t.items == 1 and (t.code in OURS) == is_ours)
        return min(calls, key=lambda timing: timing.mean_us, default=None)

    ours, peer = best(True), best(False)
    cpu_mean = min((timing.mean_us for timing in (ours, peer) if timing), default=None)
    cold_mean, cold_tail = (
        row.us_of(cycles and cycles + hardware.key_load_cycles)
        for cycles in (mean, hardware.p99_cycles)
    )
    return [
        md.set_name(row.set),
        *map(md.count, (hardware.cycles, mean, hardware.p99_cycles, hardware.key_load_cycles)),
        summary.fpga_time(row, cold_mean),
        summary.fpga_time(row, cold_tail),
        *cpu_cells(ours),
        *cpu_cells(peer),
        md.winner(compare.ratio(cold_mean, cpu_mean)),
    ]


def mean_and_tail(rows: list[Row]) -> Iterator[str]:
    lines = [
        line(row, row.hardware, row.hardware.mean_cycles)
        for row in compare.on_usual_core(rows).values()
        if row.hardware and row.hardware.mean_cycles
    ]
    if not lines:
        return
    yield "### The mean and the tail of signing"
    yield (
        "ML-DSA repeats a signature until an attempt passes, so its mean is above the median that "
        "the other tables give. 99 % is the 99th percentile. Cycles are with the key loaded. Times "
        "are in µs and cold, because all the CPU code expands its key in every call."
    )
    yield md.table(
        "set | >cycles: median | >mean | >99 % | >key load | >FPGA: mean | >99 % "
        "| >our CPU code: mean | >99 % | >peer: mean | >99 % | faster in the mean",
        lines,
    )
