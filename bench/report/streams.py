"""The sections on cold calls and streams, against this run's CPU code and against quoted times."""

from __future__ import annotations

from collections.abc import Iterator

from bench.report import compare, summary
from bench.report import markdown as md
from bench.report.compare import Row
from bench.report.data import Report


def fresh_keys(rows: list[Row]) -> Iterator[str]:
    shown = compare.with_fresh_keys(rows)
    if not shown:
        return
    yield "## A stream with a fresh key for each request"
    yield (
        "This is the load of TLS: the key travels with its request, and is used once. The "
        "FPGA's figures are for one item, and **every ratio is at the core's ports**, with no "
        "link. Each stands against the fastest CPU code that also starts from the key's bytes. The "
        "columns `peer` set it against the fastest outside code alone."
    )
    yield md.table(
        "set | operation | >CPU µs | >peer µs | >one call: cycles | >µs | faster "
        "| against the peer | >a stream: cycles | >µs | faster | against the peer",
        (
            [
                md.set_name(row.set),
                row.operation,
                md.time_and_code(row.fastest_fresh),
                md.time_and_code(row.fastest_peer_cold),
                md.count(row.hardware.cold_cycles),
                summary.fpga_time(row, row.fpga_cold_us),
                md.winner(row.cold_ratio),
                md.winner(row.peer_cold_ratio),
                md.count(row.hardware.fresh_batch_cycles),
                summary.fpga_time(row, row.fpga_fresh_us),
                md.winner(row.fresh_batch_ratio),
                md.winner(row.peer_fresh_batch_ratio),
            ]
            for row in shown
            if row.hardware
        ),
    )


def other_machines(report: Report, rows: list[Row]) -> Iterator[str]:
    usual = compare.on_usual_core(rows)
    pairs = [
        (rival, row)
        for rival in report.rivals
        if (row := usual.get((rival.set, rival.operation))) and row.hardware
    ]
    if not pairs:
        return
    yield "## Against times quoted for other machines"
    yield (
        "Processors differ by a factor of two, so a win should not rest on this one. These times "
        "are quoted, and were not measured in this run. A cold call stands against the FPGA's cold "
        "call and its stream with fresh keys, and a loaded key against a loaded key. Ratios are at "
        "the core's ports."
    )
    yield md.table(
        "set | operation | quoted for | key | >quoted µs | faster in one call | faster in a stream",
        (
            [
                md.set_name(row.set),
                row.operation,
                rival.code,
                rival.key,
                md.number(rival.us),
                *(
                    md.winner(value, "theirs") + md.age(row.routed) * bool(value)
                    for value in row.against(rival)
                ),
            ]
            for rival, row in pairs
        ),
    )
    sources = (f"- {rival.code}: {rival.hardware}, from {rival.source}." for rival, _ in pairs)
    yield "\n".join(dict.fromkeys(sources))
