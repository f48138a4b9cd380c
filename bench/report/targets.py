"""The section that judges the cpu device against its targets."""

from __future__ import annotations

from collections.abc import Iterator

from bench.report import compare, quotes
from bench.report import markdown as md
from bench.report.compare import Row, ratio
from bench.report.data import TUNED, Report

OVER_GOLDEN = 3
OVER_PAPER = {"HPPK KEM": 5, "HPPK DS": 3, "MPPK KEM": 3}
OVER_PEER = {
    "pqclean-rainbow": (30, ("sign", "verify")),
    "libntru": (1, ("keygen", "encrypt", "decrypt")),
}
MOST_READINGS = {"rainbow-i": 4}


def judged(value: float, is_met: bool) -> str:
    return md.number(value) if is_met else f"**{md.number(value)}, missed**"


def family_lines(report: Report, rows: list[Row]) -> Iterator[list[str]]:
    groups: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        if row.set.scheme in OVER_PAPER:
            groups.setdefault((row.set.scheme, row.operation), []).append(row)
    for (scheme, operation), members in groups.items():
        golden = min(row.golden.median_us / row.tuned.median_us for row in members)
        quoted = [(row.paper, row.tuned.median_us) for row in members if row.paper]
        cells = [md.NONE] * 2
        if quoted:
            paper, us = min(quoted, key=lambda pair: pair[0].cycles / pair[1])
            over = paper.cycles / (us * report.machine.ticks_per_us)
            cells = [judged(over, over >= OVER_PAPER[scheme]), md.number(ratio(paper.us, us))]
        yield [scheme, operation, judged(golden, golden >= OVER_GOLDEN), *cells]


def peer_lines(report: Report, rows: list[Row]) -> Iterator[list[str]]:
    for peer, (least, operations) in OVER_PEER.items():
        for row in (row for row in rows if row.operation in operations):
            name, ours = row.set.name, row.tuned.median_us
            if over := ratio(report.median(peer, name, row.operation), ours):
                yield [
                    md.code(name),
                    row.operation,
                    peer,
                    f"≥ {least}",
                    judged(over, over >= least),
                ]


def reading_lines(report: Report, rows: list[Row]) -> Iterator[list[str]]:
    for row in (row for row in rows if row.operation == "verify"):
        name = row.set.name
        if over := ratio(row.tuned.median_us, report.median(TUNED, name, "read key")):
            most = MOST_READINGS.get(name)
            yield [
                md.code(name),
                f"≤ {most}" if most else md.NONE,
                judged(over, over <= (most or over)),
            ]


def phase_lines(report: Report) -> Iterator[list[str]]:
    for entry in report.sets:
        multiply, bpgm, mgf = (
            report.median(entry.code, entry.name, phase) for phase in ("multiply", "bpgm", "mgf")
        )
        for operation, products in (("encrypt", 1), ("decrypt", 2)):
            whole = report.timing(entry.code, entry.name, operation)
            if whole and multiply and bpgm and mgf:
                shares = [100 * us / whole.median_us for us in (products * multiply, bpgm, mgf)]
                cells = [f"{share:.0f}" for share in (*shares, 100 - sum(shares))]
                yield [md.code(entry.name), operation, md.code_of(whole), *cells]


def section(report: Report, all_rows: list[Row]) -> Iterator[str]:
    rows = list(compare.on_usual_core(all_rows).values())
    yield "## Our CPU code against its targets"
    yield (
        f"The HPPK family should be {OVER_GOLDEN} times as fast as the golden model, and take a "
        "fifth of the paper's cycles for HPPK KEM, or a third for the others. Each figure is the "
        "least speed-up of any set. Key generation's limit is two inversions that take the worst "
        "case's steps, to be constant-time, where the golden model's GMP stops as soon as it can."
    )
    yield md.table(
        "scheme | operation | >over the golden model | >paper's cycles ÷ our ticks "
        "| >paper's time ÷ ours",
        family_lines(report, rows),
    )
    yield "Rainbow and NTRUEncrypt stand against a peer. Only PQClean's calls are cold."
    yield md.table("set | operation | peer | >target | >speed-up", peer_lines(report, rows))
    yield "Verifying Rainbow stands against an AVX2 loop that only XORs the public key's bytes."
    yield md.table("set | >target | >verifying ÷ reading", reading_lines(report, rows))
    yield (
        "NTRUEncrypt's phases are each timed alone, and given in per cent of the operation. BPGM "
        f"and MGF include their hashing. GMU's paper found about {quotes.GMU_MULTIPLY_PERCENT} % "
        "in multiplication, for libntruencrypt on a Cortex-A9."
    )
    yield md.table(
        "set | operation | code | >multiplication | >BPGM | >MGF | >the rest", phase_lines(report)
    )
