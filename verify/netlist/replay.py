"""Run a core's known answers on the ECP5 netlist that place and route starts from."""

from __future__ import annotations

import argparse
import re
from pathlib import Path
from typing import Any

from api.sets import BY_NAME
from flow import bundle, export, job, sources, stream_vectors, synth
from flow.job import FlowError
from verify.netlist import cells, model

DAMAGED_LUTS = 8


def check_answers(program: Path, vectors: Path) -> list[int]:
    """Return the cycles of each instruction."""
    done = model.run(program, f"+vectors={vectors}")
    cycles = [int(count) for count in re.findall(r": (\d+) cycles$", done.stdout, re.MULTILINE)]
    if done.returncode != 0 or f"PASS: {len(cycles)} instructions" not in done.stdout:
        raise FlowError(f"{done.stdout}{done.stderr}the netlist fails on {vectors.stem}")
    print(f"{vectors.stem}: {len(cycles)} instructions, {sum(cycles):,} cycles", flush=True)
    return cycles


def count_noticed_damage(module: dict[str, Any], program: Path, vectors: Path, longest: int) -> int:
    """Invert a few LUTs, one at a time, which are spread evenly through the netlist."""
    tables = [cell["parameters"] for cell in module["cells"].values() if cell["type"] == "LUT4"]
    # A LUT that only feeds a constant to a wider one may never be selected.
    tables = [table for table in tables if "1" in table["INIT"]]
    # An instruction may first have to wait for the wipe that follows a reset.
    limit = f"+cycle_limit={2 * longest + 20_000}"
    noticed = 0
    for number in range(DAMAGED_LUTS):
        table = tables[(2 * number + 1) * len(tables) // (2 * DAMAGED_LUTS)]
        sound = table["INIT"]
        table["INIT"] = sound.translate(str.maketrans("01", "10"))
        model.save(cells.to_circuit(module), program)
        table["INIT"] = sound
        done = model.run(program, f"+vectors={vectors}", limit)
        failure = re.search(r"%Fatal.*?pqa_replay_tb[\w.]*: (.*)", done.stdout)
        print(f"with LUT {number} inverted: {failure[1] if failure else 'no change'}", flush=True)
        noticed += failure is not None
    return noticed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--core", required=True)
    parser.add_argument("--work", type=Path, required=True, help="where netlists and logs go")
    parser.add_argument("--sets", default="", help="some of the core's sets, and not all")
    arguments = parser.parse_args()
    design, folder = job.snapshot(sources.core(arguments.core), arguments.work)
    work = folder / "netlist-test"
    vectors = {path.stem: path for path in export.write_vectors(design.name, work / "vectors")}
    names = arguments.sets.split() or list(vectors)
    if unknown := [name for name in names if name not in vectors]:
        raise FlowError(f"{design.name} has no set {unknown[0]}. It has: {', '.join(vectors)}")
    if BY_NAME[names[0]].scheme.kdi_batch:  # it takes so long that one set must stand for all
        with vectors[names[-1]].open("a") as file:
            file.writelines(f"{line}\n" for line in stream_vectors.keygen_lines(names[0]))

    netlist = synth.synthesise(design, folder, "ecp5")
    used = synth.describe(synth.area(netlist, design.top, "ecp5"))
    module = netlist["modules"][design.top]
    program = model.build(module, design.top, [bundle.FILES / export.TESTBENCH], work)
    model.save(cells.to_circuit(module), program)
    cycles = [check_answers(program, vectors[name]) for name in names]
    noticed = count_noticed_damage(module, program, vectors[names[0]], max(cycles[0]))
    if noticed == 0:
        raise FlowError("no damaged LUT changed an answer, so this test shows nothing")
    print(
        f"PASS: the netlist of {design.name} ({used}) gives the known answers of {len(names)} "
        f"sets: {sum(map(len, cycles)):,} instructions in {sum(map(sum, cycles)):,} cycles. "
        f"{names[0]} alone notices {noticed} of {DAMAGED_LUTS} damaged LUTs"
    )


if __name__ == "__main__":
    job.main(main)
