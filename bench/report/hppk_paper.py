"""The section that repeats the HPPK paper's comparison of signature schemes."""

from __future__ import annotations

from collections.abc import Iterator

from bench.report import compare, quotes
from bench.report import markdown as md
from bench.report.data import GOLDEN, Report

OPERATIONS = ("keygen", "sign", "verify")


def cold_us(report: Report, name: str, operation: str) -> float | None:
    """Of the fastest code that starts from the key's bytes, as the paper's calls do."""
    calls = (
        timing
        for timing in report.timings_of(name, operation)
        if timing.code != GOLDEN and timing.items == 1 and (timing.is_cold or operation == "keygen")
    )
    return compare.median_of(compare.fastest(calls))


def lines(report: Report) -> Iterator[list[str]]:
    sets = {entry.name: entry for entry in reversed(report.sets)}
    for level, (own, rivals) in quotes.HPPK_DS_RIVALS.items():
        found = (report.quote(own, operation) for operation in OPERATIONS)
        for name, cycles in {own: tuple(q and q.cycles for q in found), **rivals}.items():
            entry = sets.get(name)
            sizes = (entry.public_key_bytes, entry.signature_bytes) if entry else (None, None)
            yield [
                str(level),
                md.set_name(entry) if entry else md.code(name),
                *(md.number(each and each / 1000) for each in cycles),
                *(md.number(cold_us(report, name, operation)) for operation in OPERATIONS),
                *map(md.count, sizes),
            ]


def section(report: Report) -> Iterator[str]:
    yield "## HPPK DS beside NIST's signatures"
    yield (
        "This repeats Tables 5 and 6 of the HPPK paper (Kuang et al.), which set HPPK DS beside "
        "Dilithium, Falcon and the small sets of SPHINCS+. Its figures are thousands of cycles. It "
        "took those of SPHINCS+ and of Dilithium from their specifications, for other processors. "
        "Here ML-DSA stands for Dilithium, and each time is the median of the fastest CPU code "
        "that starts from the key's bytes. The levels are those that the paper claims: **HPPK DS "
        "is for research**, and its speed says nothing of its security."
    )
    yield md.table(
        ">level | set | >quoted: keygen | >sign | >verify | >this CPU, µs: keygen | >sign "
        "| >verify | >public key | >signature",
        lines(report),
    )
