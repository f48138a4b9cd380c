"""The section that repeats the comparison of NIST's round 4 KEMs."""

from __future__ import annotations

from collections.abc import Iterator

from bench.report import catalogue, quotes
from bench.report import markdown as md
from bench.report.data import TUNED, Report, Set, Timing

ILLEGIBLE = "?"
OUR_HQC = "HQC, ours"


def measured(report: Report) -> Iterator[tuple[int, Set, list[Timing]]]:
    """Each set that was run, with its level and its three operations."""
    sets = {entry.name: entry for entry in report.peer_sets}
    for level, names in catalogue.ROUND_4.items():
        for entry in (sets[name] for name in names if name in sets):
            found = (report.timing(entry.code, entry.name, op) for op in catalogue.KEM_OPERATIONS)
            yield level, entry, [timing for timing in found if timing]


def with_ours(report: Report) -> Iterator[tuple[int, Set, list[Timing]]]:
    """The same, and after each level our tuned HQC, from the key's bytes as liboqs's calls are."""
    ours = {entry.name: entry for entry in report.our_sets}
    for level, name in catalogue.ROUND_4_OURS.items():
        yield from (found for found in measured(report) if found[0] == level)
        timings = [
            timing
            for operation in catalogue.KEM_OPERATIONS
            for timing in report.timings_of(name, operation)
            if timing.code == TUNED and timing.items == 1
            if timing.is_cold or operation == "keygen"
        ]
        if name in ours:
            yield level, ours[name], timings


def name_of(entry: Set) -> str:
    return OUR_HQC if entry.code == TUNED else entry.scheme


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


def our_line(level: int, entry: Set, timings: list[Timing]) -> list[str]:
    times = (md.number(timing.mean_us / 1000) for timing in timings)
    sizes = map(md.count, sizes_of(entry))
    return [str(level), f"{md.set_name(entry)}, ours", *times, md.runs(*timings), *sizes]


def ranking_lines(report: Report) -> Iterator[list[str]]:
    found = list(with_ours(report))
    for level in catalogue.ROUND_4:
        rivals = {name_of(entry): timings for at, entry, timings in found if at == level}
        for index, operation in enumerate(catalogue.KEM_OPERATIONS):
            orders = [
                sorted(names, key=lambda name: rivals[name][index].mean_us)
                if rivals.keys() >= set(names)
                else []
                for names in (("BIKE", "Classic McEliece", hqc) for hqc in (OUR_HQC, "HQC"))
            ]
            if any(orders):
                cells = (", ".join(order).replace(OUR_HQC, "HQC") or md.NONE for order in orders)
                yield [str(level), operation, quotes.ROUND_4_FASTEST[index], *cells]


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
        ((our_line if each[1].code == TUNED else line)(*each) for each in with_ours(report)),
    )
    yield (
        "This liboqs has vector code for BIKE and Classic McEliece, but only portable C for HQC. "
        "So the ranking of the three candidates is made again with our tuned HQC. That is v5.1.0, "
        "a later version with nearly the same sizes. Its calls start from the key's bytes, and its "
        "private key is a seed, so each decapsulation also makes the key again. The fastest comes "
        "first."
    )
    lines = list(ranking_lines(report))
    yield md.table(
        ">level | operation | fastest in the paper | with our HQC | with liboqs's HQC", lines
    )
    if lines and not any(md.NONE in each for each in lines):
        ours = sum(order.startswith(winner) for *_, winner, order, _ in lines)
        portable = sum(order.startswith(winner) for *_, winner, _, order in lines)
        yield (
            f"The paper's winner wins {ours} of these {len(lines)} with our HQC, and {portable} "
            "with liboqs's."
        )
    yield "![round4-means]"
    yield "![round4-runs]"
