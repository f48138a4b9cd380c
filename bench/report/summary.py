"""The top of the report: what is wrong with this run, the headline, and the conditions."""

from __future__ import annotations

from collections.abc import Iterator

from bench.report import catalogue, compare
from bench.report import markdown as md
from bench.report.compare import Row
from bench.report.data import QUIET_SHARE, Report


def gaps(report: Report) -> Iterator[str]:
    """Why this run is not fit to publish."""
    if report.chosen_sets:
        yield f"Only these sets were run: {', '.join(map(md.code, report.chosen_sets))}."
    if report.machine.own_share < QUIET_SHARE:
        yield (
            "The machine was busy: the runner had its processor for "
            f"{report.machine.own_share:.0%} of the time. Do not rely on the CPU's figures."
        )
    loaded = {peer.name: peer for peer in report.peers}
    for name, source in catalogue.PEERS.items():
        missing = f"The peer `{name}` is missing, and with it its {source.schemes}."
        if name not in loaded:
            yield f"{missing} `make bench-peers` builds it from {source.package}, or shows why not."
        elif not loaded[name].can_run:
            yield f"{missing} It needs a CPU with AVX2."


def stale_figures(report: Report) -> Iterator[str]:
    for core in dict.fromkeys(entry.core for entry in report.hardware):
        routed = report.routed_core(core)
        if not routed:
            yield f"`{core}` has no routed clock, and so no times: run `make pnr CORE={core}`."
        elif not routed.is_current:
            yield (
                f"{md.OUT_OF_DATE} The clock and area of `{core}` are out of date, and so are its "
                f"times: run `make pnr CORE={core}`."
            )


def warnings(report: Report) -> list[str]:
    return [*gaps(report), *stale_figures(report)]


def fpga_time(row: Row, us: float | None) -> str:
    return md.number(us) + md.age(row.routed)


def compared_cycles(row: Row) -> str:
    if not row.hardware:
        return md.NONE
    load = f" + {row.hardware.key_load_cycles:,}" if row.fastest.is_cold else ""
    return f"{row.hardware.cycles:,}{load}"


def headline(report: Report, rows: list[Row]) -> str:
    """Also the README's table."""
    usual = compare.on_usual_core(rows)
    shown = [usual[key] for key in catalogue.HEADLINE if key in usual]
    lines = [
        [
            f"`{row.set.name}` {row.operation}",
            compared_cycles(row),
            fpga_time(row, row.compared_us),
            f"{md.number(row.fastest.median_us)} ({md.code_of(row.fastest)})",
            md.winner(row.time_ratio),
        ]
        for row in shown
    ]
    heading = (
        "set, operation | >FPGA cycles (simulated) | >FPGA µs (routed clock) "
        "| >fastest CPU code, µs (measured) | faster"
    )
    ratios = [row.time_ratio for row in usual.values() if row.time_ratio]
    notes = ""
    if any(md.age(row.routed) for row in shown):
        notes += f"\n{md.OUT_OF_DATE} This clock was routed from another version of the RTL."
    if any(row.hardware and not row.routed for row in shown):
        notes += f"\nA time of {md.NONE} belongs to a core that has not been routed."
    return (
        f"{md.table(heading, lines)}\n\n"
        "Keys are already loaded, but against a cold call, which starts from the key's bytes, the "
        "FPGA's key load is added.\nOver all sets, the FPGA takes less time in "
        f"{sum(value < 1 for value in ratios)} of {len(ratios)} operations.\n"
        f"The CPU is one core of this processor: {report.machine.cpu}, at about "
        f"{report.machine.ticks_per_us * report.machine.cycles_per_tick / 1000:.1f} GHz.{notes}"
    )


def conditions(report: Report) -> Iterator[str]:
    machine = report.machine
    routed = (
        "; or ".join(sorted({entry.conditions for entry in report.routed})) or "none is recorded"
    )
    artix = "; or ".join(sorted({entry.conditions for entry in report.artix})) or "none is recorded"
    checked = sum(entry.inputs + entry.batch for entry in report.hardware)
    short = sum(timing.runs < machine.runs for timing in report.timings)
    yield "## Where each figure comes from"
    yield md.table(
        "figure | kind | conditions",
        [
            [
                "FPGA cycles",
                "simulated",
                f"{machine.verilator}. They include all input and output, with no stall. All "
                f"{checked:,} results equalled the golden model's",
            ],
            ["clock, ECP5 area", "routed", routed],
            ["FPGA µs", "simulated and routed", "cycles over that clock, with no link"],
            ["Artix-7 area", "synthesised, not routed", artix],
            [
                "CPU µs",
                "measured here",
                f"{machine.cpu}, one thread; {machine.compiler}, `-O2` for our code; "
                f"OpenSSL {machine.openssl}",
            ],
            ["serial link", "simulated and calculated", "bytes counted on the virtual board"],
            ["papers", "quoted", "on the processor that is named with each"],
        ],
    )
    yield (
        f"All CPU code ran in one process, taking turns in {machine.rounds} rounds over "
        f"{machine.seconds:.0f} s, with warm caches. Each task was asked for {machine.runs:,} "
        f"runs. Of {len(report.timings):,} tasks, {short:,} were too slow for that, and the "
        "tables give each count. Messages have 32 bytes, but NTRUEncrypt encrypts its longest. "
        "Making the coins is not included, except for RSA."
    )
    yield (
        f"CPU times are `rdtsc` ticks over their measured rate, {machine.ticks_per_us:,.0f} MHz. "
        f"**Ticks are not core cycles**: this core made about {machine.cycles_per_tick:.2f} cycles "
        "a tick. Compare CPU figures only within one report."
    )
