"""What is wrong with a run, and its conditions."""

from __future__ import annotations

from collections.abc import Iterator

from bench.report import catalogue
from bench.report import markdown as md
from bench.report.compare import Row
from bench.report.data import Report


def gaps(report: Report) -> Iterator[str]:
    """Why this run is not fit to publish."""
    if report.chosen_sets:
        yield f"Only these sets were run: {', '.join(map(md.code, report.chosen_sets))}."
    if not report.machine.was_quiet:
        yield (
            f"The machine was busy: other work had {1 - report.machine.own_share:.0%} of the "
            f"benchmark's processor, and {report.machine.others_share:.0%} of the others. The "
            "CPU's times are too long, which favours the FPGA."
        )
    if not report.soft_cpu and not report.chosen_sets:
        yield "The soft CPU was left out, and with it the times over registers and DMA."
    loaded = {peer.name: peer for peer in report.peers}
    for name, source in catalogue.PEERS.items():
        missing = f"The peer `{name}` is missing, and with it its {source.schemes}."
        if name not in loaded:
            yield f"{missing} `make bench-peers` builds it from {source.package}, or shows why not."
        elif not loaded[name].can_run:
            yield f"{missing} It needs a CPU with AVX2."


def stale_figures(report: Report) -> Iterator[str]:
    stale = []
    for core in dict.fromkeys(entry.core for entry in report.hardware):
        routed = report.routed_core(core)
        if not routed:
            yield f"`{core}` has no routed clock, and so no times: run `make pnr CORE={core}`."
        elif not routed.is_current:
            stale.append(md.code(core))
    if stale:
        yield (
            f"{md.OUT_OF_DATE} The clock and area of {', '.join(stale)} are out of date: they were "
            "routed from other RTL than was simulated. So are the times and ratios that come from "
            "them. `make pnr CORE=name` renews one."
        )


def warnings(report: Report) -> list[str]:
    return [*gaps(report), *stale_figures(report)]


def fpga_time(row: Row, us: float | None) -> str:
    return md.number(us) + md.age(row.routed)


def conditions(report: Report) -> Iterator[str]:
    machine = report.machine
    routed = (
        "; or ".join(sorted({entry.conditions for entry in report.routed})) or "none is recorded"
    )
    artix = "; or ".join(sorted({entry.conditions for entry in report.artix})) or "none is recorded"
    checked = sum(entry.checked for entry in report.hardware)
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
            ["clock, ECP5 area", "routed", f"{routed}; the best seed"],
            ["FPGA µs", "simulated and routed", "cycles over that clock, with no link"],
            ["Artix-7 area", "synthesised, not routed", artix],
            [
                "CPU µs",
                "measured here",
                f"{machine.cpu}, one thread; {machine.compiler}, `-O2` for our code; "
                f"OpenSSL {machine.openssl}",
            ],
            ["links", "simulated or calculated", "as is marked with each figure"],
            ["soft CPU", "simulated", "the LiteX SoC's Verilog, joined to the core's RTL"],
            ["the chip's limits", "calculated", "from the work counts that are given with them"],
            ["papers", "quoted", "on the processor that is named with each"],
        ],
    )
    yield (
        f"All CPU code ran in one process, taking turns in {machine.rounds} rounds over "
        f"{machine.seconds:.0f} s, with warm caches. Each task was asked for {machine.runs:,} "
        f"runs. Of {len(report.timings):,} tasks, {short:,} are streams or were too slow for that, "
        f"and timings.csv gives each count. Other work had {1 - machine.own_share:.0%} of the "
        f"benchmark's processor, and {machine.others_share:.0%} of the others."
    )
    yield (
        f"CPU times are `rdtsc` ticks over their measured rate, {machine.ticks_per_us:,.0f} MHz. "
        f"**Ticks are not core cycles**: this core made about {machine.cycles_per_tick:.2f} cycles "
        "a tick. Compare CPU figures only within one report."
    )
