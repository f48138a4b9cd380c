"""The sections on the cores: their rankings, area and cycles."""

from __future__ import annotations

from collections.abc import Iterator

from bench.report import compare, summary
from bench.report import markdown as md
from bench.report.compare import Row
from bench.report.data import Artix, Report, Routed


def latency(rows: list[Row]) -> Iterator[str]:
    yield "## Latency: one call"
    yield (
        "Each operation stands against the fastest CPU code for the same set, ours or a peer's, "
        "and is ranked by its worst set. **A ratio above 1 is a loss for the FPGA.** Ratios are at "
        "the core's ports, with no link. Keys are loaded. If no tuned CPU code keeps its key, both "
        "sides make a cold call, which starts from the key's bytes."
    )
    yield md.table(
        "># | operation | >sets | worst set | >FPGA µs | >CPU µs | CPU code | >FPGA ÷ CPU "
        "| >in the best set",
        (
            [
                str(place),
                standing.name,
                str(standing.sets),
                md.code(standing.worst.set.name),
                summary.fpga_time(standing.worst, standing.worst.compared_us),
                md.number(standing.worst.fastest.median_us),
                md.code_of(standing.worst.fastest),
                f"**{standing.worst_ratio:.2f}**" + md.age(standing.worst.routed),
                f"{standing.best_ratio:.2f}",
            ]
            for place, standing in enumerate(compare.ranking(rows, lambda row: row.time_ratio), 1)
        ),
    )


def one_key_streams(rows: list[Row]) -> Iterator[str]:
    yield "## A stream with one key"
    yield (
        "The FPGA's rate is that of one `_batch` call of the library. The CPU's is the best of its "
        "single and batch calls with the key loaded. An operation is missing if no tuned CPU code "
        "keeps its key. The ranking is as for one call."
    )
    yield md.table(
        "># | operation | worst set | >items | >FPGA a second | >CPU a second | CPU code "
        "| >CPU ÷ FPGA | >in the best set",
        (
            [
                str(place),
                standing.name,
                md.code(standing.worst.set.name),
                md.count(standing.worst.hardware and standing.worst.hardware.batch),
                md.count(standing.worst.fpga_per_second) + md.age(standing.worst.routed),
                md.count(compare.ratio(1e6, compare.median_of(standing.worst.fastest_one_key))),
                md.code_of(standing.worst.fastest_one_key),
                f"**{standing.worst_ratio:.2f}**" + md.age(standing.worst.routed),
                f"{standing.best_ratio:.2f}",
            ]
            for place, standing in enumerate(compare.ranking(rows, lambda row: row.batch_ratio), 1)
        ),
    )


def area_cells(entry: Routed | Artix | None, names: str) -> list[str]:
    return [md.count(getattr(entry, name, None)) + md.age(entry) for name in names.split()]


def areas(report: Report) -> Iterator[str]:
    artix = {entry.core: entry for entry in report.artix}
    cores = sorted({entry.core for entry in report.hardware})
    lines = []
    for core in cores:
        routed = report.routed_core(core)
        lines.append(
            [md.code(core), f"{routed.fmax_mhz:.2f}{md.age(routed)}" if routed else md.NONE]
            + area_cells(routed, "lut4 ff dsp bram")
            + area_cells(artix.get(core), "lut6 ff dsp bram18")
        )
    yield "## Area and clock"
    yield (
        "The API shell is included. The ECP5's figures are routed. The Artix-7's are Yosys's count "
        "before placement, for comparison with papers: its LUTs have six inputs, and its DSPs are "
        "wider. Block RAMs have 18 kbit in both."
    )
    yield md.table(
        "core | >ECP5 MHz | >LUT4 | >FF | >DSP | >BRAM | >Artix-7 LUT6 | >FF | >DSP | >BRAM", lines
    )
    if lacking := [core for core in cores if core not in artix or not artix[core].is_current]:
        yield (
            f"The Artix-7 area is missing or out of date ({md.OUT_OF_DATE}) for "
            f"{', '.join(map(md.code, lacking))}: `make synth CORE=name FAMILY=xc7` records it."
        )
    yield "![time-area]"


def cold_cells(row: Row) -> list[str]:
    if row.operation == "keygen":
        return [md.NONE] * 3
    cpu_us = compare.median_of(row.fastest_cold)
    return [summary.fpga_time(row, row.fpga_cold_us), md.number(cpu_us), md.winner(row.cold_ratio)]


def every_operation(rows: list[Row]) -> Iterator[str]:
    yield "## Every operation on the FPGA"
    yield (
        "Cycles are the median over the inputs, and a stream's are its span over its items. Time × "
        "area is µs × thousands of LUT4, and so leaves out DSPs and block RAMs. A loaded key "
        "stands against the fastest CPU code that keeps one, and a cold call against the fastest "
        "cold call. SMES streams its public key with every call, at 16 bytes a cycle: that assumes "
        "a key memory of 1.6 GB/s at 100 MHz."
    )
    for core in dict.fromkeys(row.core for row in rows if row.core):
        own = [row for row in rows if row.core == core]
        yield f"### The `{core}` core"
        yield md.table(
            "set | operation | >cycles | >key load | >µs | >time × area | >CPU µs | faster "
            "| >cold µs | >CPU cold µs | faster, cold | >cycles in a stream, one key | faster",
            (
                [
                    md.set_name(row.set),
                    row.operation,
                    md.count(row.hardware.cycles),
                    md.count(row.hardware.key_load_cycles or None),
                    summary.fpga_time(row, row.fpga_us),
                    md.number(row.time_area),
                    md.number(compare.median_of(row.fastest_loaded)),
                    md.winner(row.loaded_ratio),
                    *cold_cells(row),
                    md.count(row.hardware.batch_cycles),
                    md.winner(row.batch_ratio),
                ]
                for row in own
                if row.hardware
            ),
        )
