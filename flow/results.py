"""The routed figures of each core, as `make pnr` records them in flow/results.json.

Uses only the standard library.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from flow import sources
from flow.sources import ROOT

RESULTS = Path("flow/results.json")
SEED_LIMIT = 3
# Runs compete only when they differ in nothing but the seed.
CONDITIONS = ("source_hash", "device", "speed_grade", "tools")

Entry = dict[str, Any]


def read(path: Path) -> dict[str, Entry]:
    entries: dict[str, Entry] = json.loads(path.read_text()) if path.exists() else {}
    return entries


def write(path: Path, entries: dict[str, Entry]) -> None:
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(dict(sorted(entries.items())), indent=2) + "\n")
    partial.replace(path)


def matches_sources(entry: Entry, core: str, root: Path = ROOT) -> bool:
    try:
        return entry.get("source_hash") == sources.core(core, root).digest()
    except sources.SourceError:
        return False


def load(root: Path = ROOT) -> dict[str, Entry]:
    """Return each routed core's entry by its name."""
    return read(root / RESULTS)


def is_current(core: str, root: Path = ROOT) -> bool:
    """Whether the core was routed from its sources as they stand, the generated ones included."""
    return matches_sources(load(root).get(core, {}), core, root)


def seeds_tried(core: str, conditions: Entry, root: Path = ROOT) -> dict[str, float]:
    """Return the clock that each seed reached under these conditions."""
    entry = load(root).get(core, {})
    same = all(entry.get(key) == conditions[key] for key in CONDITIONS)
    return dict(entry["seeds_tried"]) if same else {}


def may_record(seed: int, tried: dict[str, float]) -> bool:
    return str(seed) in tried or len(tried) < SEED_LIMIT


def record(core: str, run: Entry, root: Path = ROOT) -> Entry | None:
    """Enter a finished run. Return the core's best entry, or None if the seed is one too many."""
    tried = seeds_tried(core, run, root)
    if not may_record(run["seed"], tried):
        return None
    entries = load(root)
    best = entries[core] if tried and entries[core]["fmax_mhz"] > run["fmax_mhz"] else run
    entries[core] = {**best, "seeds_tried": {**tried, str(run["seed"]): run["fmax_mhz"]}}
    write(root / RESULTS, entries)
    return entries[core]
