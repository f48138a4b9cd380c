"""Build a Verilator model of a synthesised ECP5 netlist, under a testbench."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

from flow import job, synth
from flow.synth import Netlist
from verify.netlist import blocks

HERE = Path(__file__).resolve().parent
# These two are all of Yosys's cells_sim_ecp5.v but its empty DP16KD.
CELLS = [synth.YOSYS_SHARE / "lattice" / name for name in ("common_sim.vh", "ccu2c_sim.vh")]
FRAGILE_LUTS = 8


def make_fragile(cells: dict[str, blocks.Cell]) -> None:
    """Let a run damage one of a few LUTs, which are spread evenly through the netlist."""
    # A LUT that only feeds a constant to a wider one may never be selected.
    luts = [c for c in cells.values() if c["type"] == "LUT4" and "1" in c["parameters"]["INIT"]]
    for number in range(FRAGILE_LUTS):
        lut = luts[(2 * number + 1) * len(luts) // (2 * FRAGILE_LUTS)]
        lut["type"] = "pqa_model_fragile_lut"
        lut["parameters"]["Number"] = f"{number:032b}"


def _write_verilog(netlist: Netlist, top: str, folder: Path) -> None:
    module = netlist["modules"][top]
    blocks.substitute_models(module["cells"])
    # The RTL's names join unrelated nets into vectors, which Verilator takes for loops.
    module["netnames"] = {port: module["netnames"][port] for port in module["ports"]}
    (folder / "netlist.json").write_text(json.dumps({"modules": {top: module}}))
    script = "read_json netlist.json; rename -hide c:*; write_verilog -noattr netlist.v"
    job.run("writing the netlist", ["yosys", "-p", script], folder / "write.log")


def build(netlist: Netlist, top: str, bench: Sequence[Path], folder: Path) -> Path:
    """Return the program. The last file of `bench` is named after its top module."""
    folder.mkdir(exist_ok=True)
    _write_verilog(netlist, top, folder)
    files = [*CELLS, *sorted(HERE.glob("pqa_model_*.sv")), folder / "netlist.v", *bench]
    command = [
        *("verilator", "--binary", "--top-module", bench[-1].stem, f"-DPQA_CORE={top}"),
        "-DNO_INCLUDES",  # of the I/O cells, which a core does not have
        *("-Wno-fatal", "-Wno-lint", "-Wno-style", "-Wno-SPECIFYIGN", "-Wno-INITIALDLY"),
        # Higher levels take the compiler far longer than they save.
        *("-MAKEFLAGS", "OPT_FAST=-Og OPT_GLOBAL=-O0", "-o", "simulate"),
        *map(str, files),
    ]
    inputs = hashlib.sha256(b"".join([*map(str.encode, command), *map(Path.read_bytes, files)]))
    program = folder / f"simulate-{inputs.hexdigest()[:10]}"
    if not program.exists():
        jobs = f"MAKEFLAGS=-j{len(os.sched_getaffinity(0))}"
        job.run("compiling the netlist", ["env", jobs, *command], folder / "compile.log")
        (folder / "obj_dir" / "simulate").rename(program)
    return program
