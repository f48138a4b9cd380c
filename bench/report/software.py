"""The sections on CPU code: the peers, our own code, and the sizes of our sets."""

from __future__ import annotations

from collections.abc import Iterator

from bench.report import catalogue, compare
from bench.report import markdown as md
from bench.report.compare import Row
from bench.report.data import PORTABLE, Report, Set


def peer_lines(report: Report, uses: tuple[tuple[str, str], ...], wire: str) -> Iterator[list[str]]:
    for entry in report.peer_sets:
        for pair in uses:
            timings = [report.timing(entry.code, entry.name, task) for task in ("keygen", *pair)]
            if timings[1]:
                yield [
                    md.code(entry.name),
                    md.code_of(timings[1]),
                    entry.label or md.count(entry.level or None),
                    *map(md.spread, timings),
                    md.runs(*timings),
                    md.count(entry.public_key_bytes),
                    md.count(entry.private_key_bytes),
                    md.count(getattr(entry, wire)),
                ]


def peers(report: Report) -> Iterator[str]:
    loaded = {peer.name: peer for peer in report.peers if peer.can_run}
    yield "## The peers"
    yield md.table(
        "peer | from | built | in this run",
        (
            [
                name,
                source.package,
                source.how_built,
                (loaded[name].version or "yes") if name in loaded else "**missing**",
            ]
            for name, source in catalogue.PEERS.items()
        ),
    )
    yield (
        "Every timed decapsulation, decryption and verification had to return what was sent, and "
        "each set had to notice a damaged input. Times are in µs: the median, then the quartiles. "
        "Sizes are in bytes, and Falcon's signature is the longest. The level is the NIST level "
        "that a set claims. RSA is not post-quantum. **Speed says nothing of security**: of our "
        "schemes in these plots, HPPK KEM and Rainbow are broken, and HPPK DS, MPPK and SMES are "
        "for research."
    )
    yield "![size-speed]"
    sizes = ">runs | >public key | >private key"
    yield "### Key encapsulation and encryption"
    yield "![time-kems]"
    yield md.table(
        f"set | code | >level | >keygen | >encaps or encrypt | >decaps or decrypt | {sizes} "
        "| >ciphertext",
        peer_lines(report, (("encaps", "decaps"), ("encrypt", "decrypt")), "ciphertext_bytes"),
    )
    yield "### Signatures"
    yield "![time-signatures]"
    yield md.table(
        f"set | code | >level | >keygen | >sign | >verify | {sizes} | >signature",
        peer_lines(report, (("sign", "verify"),), "signature_bytes"),
    )


def paper_cells(row: Row) -> list[str]:
    if not row.paper:
        return [md.NONE] * 3
    mark = md.mark(row.paper)
    against = compare.ratio(row.fpga_cold_us, row.paper.us)
    return [
        mark + md.count(row.paper.cycles),
        mark + md.number(row.paper.us) if row.paper.us else md.NONE,
        md.winner(against, "paper") + " (roughly)" * bool(mark and against),
    ]


def source_lines(rows: list[Row]) -> Iterator[list[str]]:
    for scheme in dict.fromkeys(row.set.scheme for row in rows if row.paper):
        quotes = [row.paper for row in rows if row.paper and row.set.scheme == scheme]
        cells = zip(*((q.paper, q.table, q.cpu, q.caveat) for q in quotes), strict=True)
        yield [scheme, *("; ".join(dict.fromkeys("; ".join(c).split("; "))) for c in cells)]


def every_operation(report: Report, rows: list[Row]) -> Iterator[str]:
    usual = list(compare.on_usual_core(rows).values())
    yield "## Every operation on the CPU, and in the papers"
    yield (
        "Times are in µs, with the key loaded: the median, then the quartiles. Runs are those of "
        "the tuned code and of the golden model. The tuned ML-KEM is OpenSSL's. A paper's µs are "
        "its cycles over its nominal clock, and it stands against the FPGA's cold call."
    )
    yield md.table(
        "set | operation | >tuned | >portable | >golden model | >runs | >paper, cycles | >paper, "
        "µs | faster",
        (
            [
                md.code(row.set.name),
                row.operation,
                md.spread(row.tuned),
                md.number(report.median(PORTABLE, row.set.name, row.operation)),
                md.spread(row.golden),
                md.runs(row.tuned, row.golden),
                *paper_cells(row),
            ]
            for row in usual
        ),
    )
    yield md.table("scheme | quoted from | where | on | caveats", source_lines(usual))


def size_cells(entry: Set) -> list[str]:
    sizes = (entry.public_key_bytes, entry.private_key_bytes)
    return [
        md.count(size or None) for size in (*sizes, entry.ciphertext_bytes, entry.signature_bytes)
    ]


def sizes(report: Report) -> Iterator[str]:
    yield "## Sizes and security labels"
    yield md.table(
        "set | scheme | label | >public key | >private key | >ciphertext | >signature",
        (
            [md.code(entry.name), entry.scheme, entry.label, *size_cells(entry)]
            for entry in report.our_sets
        ),
    )
