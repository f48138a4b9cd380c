"""Say whether each recorded route and bitstream is of today's sources, and fail if one is not."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from flow import bitstream, board, job, results, sources
from flow.sources import ROOT

SOC_MARK = "-litex-"  # between a board and a link. Such a record has the hash of its core alone


def currency(root: Path = ROOT) -> Iterator[tuple[str, bool]]:
    """Each record under `root`, by its title, and whether it is of this checkout's sources."""
    for name, entry in results.load(root).items():
        yield f"{name}, routed alone", results.matches_sources(entry, name, ROOT)
    for target, cores in results.read(root / bitstream.RECORDS).items():
        for name, entry in cores.items():
            core = sources.core(name)
            if SOC_MARK in target:
                today = core.digest()
            else:
                today = bitstream.source_hash(core, bitstream.with_pins(board.find(target)))
            yield f"{name} on {target}", entry["source_hash"] == today


def main() -> None:
    records = dict(currency())
    for title, is_current in records.items():
        print(f"{title:32}{'current' if is_current else 'OUT OF DATE'}")
    if not all(records.values()):
        raise job.FlowError("`make pnr` and `make bitstream` bring a record up to date")


if __name__ == "__main__":
    job.main(main)
