"""The Artix-7 area of each core, as `make synth FAMILY=xc7` records it in flow/artix7.json.

Uses only the standard library.
"""

from __future__ import annotations

from pathlib import Path

from flow import results
from flow.sources import ROOT

AREAS = Path("flow/artix7.json")


def load(root: Path = ROOT) -> dict[str, results.Entry]:
    """Return each synthesised core's entry by its name."""
    return results.read(root / AREAS)


def is_current(core: str, root: Path = ROOT) -> bool:
    return results.matches_sources(load(root).get(core, {}), core, root)


def record(core: str, entry: results.Entry, root: Path = ROOT) -> None:
    results.write(root / AREAS, {**load(root), core: entry})
