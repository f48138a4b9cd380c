"""Run a core's known answers on the ECP5 netlist that place and route starts from."""

from __future__ import annotations

import argparse
import re
import subprocess
from pathlib import Path

from flow import bundle, export, job, sources, synth
from flow.job import FlowError
from verify.netlist import model


def replay(program: Path, vectors: Path, *options: str) -> subprocess.CompletedProcess[str]:
    command = [str(program), f"+vectors={vectors}", *options]
    return subprocess.run(command, cwd=program.parent, capture_output=True, text=True, check=False)


def check_answers(program: Path, vectors: Path) -> list[int]:
    """Return the cycles of each instruction."""
    done = replay(program, vectors)
    cycles = [int(count) for count in re.findall(r": (\d+) cycles$", done.stdout, re.MULTILINE)]
    if done.returncode != 0 or f"PASS: {len(cycles)} instructions" not in done.stdout:
        raise FlowError(f"{done.stdout}{done.stderr}the netlist fails on {vectors.stem}")
    print(f"{vectors.stem}: {len(cycles)} instructions, {sum(cycles):,} cycles", flush=True)
    return cycles


def count_noticed_damage(program: Path, vectors: Path, longest: int) -> int:
    # An instruction may first have to wait for the wipe that follows a reset.
    limit = f"+cycle_limit={2 * longest + 20_000}"
    noticed = 0
    for number in range(model.FRAGILE_LUTS):
        done = replay(program, vectors, f"+damage={number}", limit)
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

    netlist = synth.synthesise(design, folder, "ecp5")
    used = synth.describe(synth.area(netlist, design.top, "ecp5"))
    model.make_fragile(netlist["modules"][design.top]["cells"])
    program = model.build(netlist, design.top, [bundle.FILES / export.TESTBENCH], work)
    cycles = [check_answers(program, vectors[name]) for name in names]
    noticed = count_noticed_damage(program, vectors[names[0]], max(cycles[0]))
    if noticed == 0:
        raise FlowError("no damaged LUT changed an answer, so this test shows nothing")
    print(
        f"PASS: the netlist of {design.name} ({used}) gives the known answers of {len(names)} "
        f"sets: {sum(map(len, cycles)):,} instructions in {sum(map(sum, cycles)):,} cycles. "
        f"{names[0]} alone notices {noticed} of {model.FRAGILE_LUTS} damaged LUTs"
    )


if __name__ == "__main__":
    job.main(main)
