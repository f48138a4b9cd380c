"""The README's table: a few rows, chosen from each scheme's typical set by its label."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from bench.report import catalogue, compare
from bench.report import markdown as md
from bench.report.compare import Row
from bench.report.contests import Contest, cold_call, fresh_stream, one_call
from bench.report.data import Report

ROWS = 6


def chosen(rows: Iterable[Row]) -> list[Contest]:
    """The most trusted schemes first, and last the FPGA's worst result in any typical set."""
    usual = compare.on_usual_core(rows).values()
    typical = [row for name in catalogue.TYPICAL_SETS for row in usual if row.set.name == name]
    streamed = [row for row in typical if row.operation in ("encaps", "verify")]
    private = [row for row in typical if row.operation in ("decaps", "sign")]
    first = [*filter(None, map(fresh_stream, streamed))][:2]
    first += filter(None, map(cold_call, private[:1]))
    first += filter(None, map(one_call, private[1:]))
    timed = [contest for contest in map(one_call, typical) if contest and contest.ratio]
    worst = sorted(timed, key=lambda contest: contest.ratio or 0)[-1:]
    return [contest for contest in first if contest not in worst][: ROWS - 1] + worst


def tally(ratios: Iterable[float | None]) -> str:
    known = [value for value in ratios if value]
    return f"{sum(value < 1 for value in known)} of {len(known)}"


def notes(report: Report, rows: list[Row], shown: list[Contest]) -> Iterator[str]:
    usual = compare.on_usual_core(rows).values()
    grades = " and ".join(sorted({str(entry.speed_grade) for entry in report.routed})) or md.NONE
    streams = compare.with_fresh_keys(rows)
    yield (
        "The FPGA's figures are for one item, at the core's ports, with no link. Its clocks are "
        f"for an ECP5-85F of speed grade {grades} and the best seed; the ULX3S board has the "
        "slower grade 6. "
        f"The CPU is one core of this processor: {report.machine.cpu}, at about "
        f"{report.machine.ghz:.1f} GHz."
    )
    yield (
        "The last row is the FPGA's worst among the schemes' typical sets. Over all sets, it takes "
        f"less time in {tally(row.time_ratio for row in usual)} single calls"
        + f", and in {tally(row.fresh_batch_ratio for row in streams)} streams with fresh keys"
        * bool(streams)
        + "."
    )
    if any(md.age(contest.row.routed) for contest in shown):
        yield f"{md.OUT_OF_DATE} This clock was routed from another version of the RTL."
    if any(not contest.row.routed for contest in shown):
        yield f"A time of {md.NONE} belongs to a core that has not been routed."
    if not report.machine.was_quiet:
        yield "**The machine was busy, so the CPU's figures are rough.**"


def blocks(report: Report, rows: list[Row]) -> Iterator[str]:
    shown = chosen(rows)
    yield md.table(
        "set, operation | how | >FPGA cycles (simulated) | >FPGA µs (routed clock) "
        "| >fastest CPU code, µs (measured) | faster",
        (
            [
                f"{md.set_name(contest.row.set)} {contest.row.operation}",
                contest.how,
                md.count(contest.cycles),
                md.number(contest.row.us_of(contest.cycles)) + md.age(contest.row.routed),
                md.time_and_code(contest.rival),
                md.winner(contest.ratio),
            ]
            for contest in shown
        ),
    )
    yield " ".join(notes(report, rows, shown))
