"""The section that repeats the comparison of NIST's round 4 KEMs."""

from __future__ import annotations

from collections.abc import Iterator

from bench.report import catalogue, quotes
from bench.report import markdown as md
from bench.report.data import Report, Set, Timing

ILLEGIBLE = "?"


def measured(report: Report) -> Iterator[tuple[int, Set, list[Timing]]]:
    """Each set that was run, with its level and its three operations."""
    sets = {entry.name: entry for entry in report.peer_sets}
    for level, names in catalogue.ROUND_4.items():
        for entry in (sets[name] for name in names if name in sets):
            found = (report.timing(entry.code, entry.name, op) for op in catalogue.KEM_OPERATIONS)
            yield level, entry, [timing for timing in found if timing]


def sizes_of(entry: Set) -> tuple[int, int, int]:
    return entry.public_key_bytes, entry.private_key_bytes, entry.ciphertext_bytes


def line(level: int, entry: Set, timings: list[Timing]) -> list[str]:
    paper = quotes.ROUND_4[entry.name]
    times = [
        f"{md.number(timing.mean_us / 1000)} [{ILLEGIBLE if ms is None else ms}]"
        for timing, ms in zip(timings, paper.mean_ms, strict=True)
    ]
    sizes = [
        md.count(size) + ("" if size == then else f" [{md.count(then) if then else ILLEGIBLE}]")
        for size, then in zip(sizes_of(entry), paper.sizes, strict=True)
    ]
    return [str(level), md.code(entry.name), *times, md.runs(*timings), *sizes]


def fastest_lines(report: Report) -> Iterator[list[str]]:
    for level in catalogue.ROUND_4:
        rivals = [
            (entry.scheme, timings)
            for at, entry, timings in measured(report)
            if at == level and entry.scheme != "Kyber"
        ]
        if len(rivals) == len(catalogue.ROUND_4[level]) - 1:
            means = [[(t[i].mean_us, scheme) for scheme, t in rivals] for i in range(3)]
            yield [str(level), *(min(operation)[1] for operation in means)]


def section(report: Report) -> Iterator[str]:
    yield "## NIST's round 4 KEMs"
    yield (
        f"This repeats {quotes.ROUND_4_PAPER}: liboqs at three levels, with McEliece's `f` sets. "
        "As there, times are means in ms. The paper made 1,000 runs of each; a slow operation has "
        "fewer here, as the table says. The paper's figures are in brackets, from an unnamed CPU "
        f"in a virtual machine. Its table is garbled in our copy, and {ILLEGIBLE} is a cell that "
        "we cannot read. A size has brackets only where the paper's differs: HQC's have changed "
        "since."
    )
    yield md.table(
        ">level | set | >keygen | >encaps | >decaps | >runs | >public key | >private key "
        "| >ciphertext",
        (line(*found) for found in measured(report)),
    )
    yield (
        "Of the three candidates, the paper found HQC the fastest at key generation and "
        "decapsulation, and Classic McEliece at encapsulation. This liboqs has only portable C "
        "for HQC, and vector code for the others, so the order below ranks its code and not the "
        "schemes."
    )
    yield md.table(
        ">level | fastest keygen | fastest encaps | fastest decaps", fastest_lines(report)
    )
    yield "![round4-means]"
    yield "![round4-runs]"
