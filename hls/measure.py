"""Route each design of docs/develop/hls.md at each depth, and write that page's table again.

hls/results.json keeps every run with the hash of its sources, so only what has changed is routed.
"""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

from api.render import write_whole
from flow import job, pnr, results
from flow.sources import ROOT, Design
from hls import compiler, table
from hls.catalogue import BY_NAME
from hls.comparisons import COMPARISONS, Comparison, Side

RESULTS = ROOT / "hls" / "results.json"
PAGE = ROOT / "docs/develop/hls.md"
SEED = 1


def variants(comparison: Comparison, side: Side, work: Path) -> Iterator[tuple[int, Design, Path]]:
    """Yield each depth with its snapshot and folder. hls/generated/ is left as it is."""
    for depth in side.depths:
        design = table.design_of(comparison, side)
        with tempfile.TemporaryDirectory() as folder:
            if side is comparison.hls:
                kernel = BY_NAME[comparison.kernel]._replace(depth=depth)
                swept = Path(folder) / kernel.file_name
                swept.write_text(compiler.to_verilog(kernel))
                files = (swept if path.name == swept.name else path for path in design.files)
                design = design._replace(files=tuple(files))
            yield depth, *job.snapshot(design, work, side.parameters(depth))


def _is_from(entry: results.Entry, design: Design) -> bool:
    return all(entry.get(key) == value for key, value in pnr.conditions(design).items())


def measure(comparison: Comparison, runs: table.Runs, work: Path) -> None:
    """Bring `runs` up to date, saving after each route so that an interrupt loses only one."""
    if comparison.of_cores and not results.is_current(comparison.rtl.design):
        print(f"hls: the twin's figures are out of date. Run make pnr CORE={comparison.rtl.design}")
    for side in (comparison.hls,) if comparison.of_cores else (comparison.hls, comparison.rtl):
        for depth, design, folder in variants(comparison, side, work):
            key = table.run_name(side, depth)
            if _is_from(runs.get(key, {}), design):
                continue
            shipped = results.load().get(design.name, {})
            if _is_from(shipped, design) and shipped["seed"] == SEED:
                runs[key] = {name: shipped[name] for name in shipped if name != "seeds_tried"}
            else:
                runs[key] = pnr.place_and_route(design, folder, SEED, side.parameters(depth))
            print(f"hls: {key}: {pnr.summary(runs[key])}", flush=True)
            results.write(RESULTS, runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="UNIT", help="route only these")
    parser.add_argument("--work", type=Path, required=True, help="where netlists and logs go")
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in COMPARISONS:
            raise job.FlowError(f"the table has no '{name}'. It has: {', '.join(COMPARISONS)}")
    runs = results.read(RESULTS)
    for name in arguments.names or COMPARISONS:
        measure(COMPARISONS[name], runs, arguments.work)
    wanted = {
        table.run_name(side, depth)
        for comparison in COMPARISONS.values()
        for side in (comparison.hls, comparison.rtl)
        for depth in side.depths
    }
    results.write(RESULTS, {key: run for key, run in runs.items() if key in wanted})
    lines = table.render(runs, results.load())
    write_whole(PAGE, table.replace_in(PAGE.read_text(), lines))
    print(*lines, sep="\n")


if __name__ == "__main__":
    job.main(main)
