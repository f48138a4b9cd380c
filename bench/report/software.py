"""The sections on CPU code: the peers, our own code, and the sizes of our sets."""

from __future__ import annotations

from collections.abc import Iterator

from bench.report import catalogue, compare
from bench.report import markdown as md
from bench.report.compare import Row
from bench.report.data import OURS, PORTABLE, Report, Set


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
        "that a set claims. RSA is not post-quantum. **Speed says nothing of security**, so each "
        "of our sets that is not a standard carries its label."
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


def beside_peers(rows: list[Row]) -> Iterator[str]:
    yield "## Our CPU code beside the peers"
    yield (
        "These peers run the same sets as the `cpu` device. Each stands against our call of the "
        "same kind: cold against cold, and a loaded key against a loaded key. Our ML-KEM and "
        "ML-DSA expand their keys in every call, so they are always cold. A ratio below 1 is our "
        "win."
    )
    lines = []
    for row in compare.on_usual_core(rows).values():
        own = [timing for timing in row.singles if timing.code == row.tuned.code]
        for peer in (timing for timing in row.singles if timing.code not in OURS):
            ours = next((timing for timing in own if timing.is_cold == peer.is_cold), row.tuned)
            lines.append(
                [md.set_name(row.set), row.operation, md.code_of(peer), md.number(peer.median_us)]
                + [md.number(ours.median_us) + ", cold" * ours.is_cold]
                + [md.number(ours.median_us / peer.median_us)]
            )
    yield md.table("set | operation | peer | >its µs | >our µs | >ours ÷ peer", lines)


def every_operation(report: Report, rows: list[Row]) -> Iterator[str]:
    yield "## Every operation on the CPU"
    yield (
        "Times are in µs, with the key loaded: the median, then the quartiles. Runs are those of "
        "the tuned code and of the golden model."
    )
    yield md.table(
        "set | operation | >tuned | >portable | >golden model | >runs",
        (
            [
                md.set_name(row.set),
                row.operation,
                md.spread(row.tuned),
                md.number(report.median(PORTABLE, row.set.name, row.operation)),
                md.spread(row.golden),
                md.runs(row.tuned, row.golden),
            ]
            for row in compare.on_usual_core(rows).values()
        ),
    )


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
