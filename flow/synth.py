"""Synthesise a core or a unit with Yosys, and print its area."""

from __future__ import annotations

import json
import re
import subprocess
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from flow import artix, job, soc, sources
from flow.sources import ROOT, Design

YOSYS_SHARE = ROOT / ".tools" / "fpga" / "share" / "yosys"
ECP5_OPTIONS = ("-D PQA_ECP5", f"-v {YOSYS_SHARE / 'lattice' / 'cells_bb_ecp5.v'}")

Netlist = dict[str, Any]  # Yosys's JSON format

# Yosys's own mapping lets every path grow as deep as the deepest, and joins LUTs into wider ones
# wherever that shortens the deepest. In a Keccak round that is every path, and the round grows from
# 5,400 LUT4 to 13,000. This mapping uses plain LUT4s, and gives each register its least depth.
# In ntru the deepest path is a round of SHA-256, which leaves the others no time for long wires.
SHALLOW_MAPPING = "abc -lut 4 -script +&get,-n;&dc2;&dch;&if,-K,4,-t;&put"
SHALLOW_CORES = ("hppk", "mlkem", "hqc", "mldsa", "ntru", "rainbow-i", "rainbow-17-12-12", "smes")

# For each family and resource, how much of it each cell takes.
AREA = {
    "ecp5": {
        "LUT4": {"LUT4": 1, "CCU2C": 2, "TRELLIS_DPR16X4": 6},
        "FF": {"TRELLIS_FF": 1},
        "DSP": {"MULT18X18D": 1},
        "BRAM": {"DP16KD|PDPW16KD": 1},
    },
    "xc7": {
        "LUT6": {"LUT[1-6]|INV|SRL.*": 1, "RAM(32|64)X1D": 2, "RAM(32|64)M|RAM128X1D": 4},
        "FF": {"FD.E": 1},
        "DSP": {"DSP48E1": 1},
        "BRAM18": {"RAMB18E1": 1, "RAMB36E1": 2},
    },
}


def choose(core: str, unit: str) -> Design:
    """Here a bus's bridge counts as a unit too."""
    bridges = {design.name: design for design in map(soc.bridge, soc.BUSES)}
    return bridges[unit] if unit in bridges and not core else sources.choose(core, unit)


def yosys_version() -> str:
    banner = subprocess.run(["yosys", "-V"], capture_output=True, text=True, check=True).stdout
    return banner.split()[1]


def read_command(design: Design, folder: Path, options: Sequence[str] = ()) -> str:
    files = (str(path.relative_to(folder)) for path in design.files)
    # Loops that fill a ROM or span a wide word exceed slang's default limit of 4,000 turns.
    return " ".join(["read_slang", *files, "--top", design.top, "--unroll-limit=100000", *options])


def ecp5_commands(top: str, wide_luts: bool = True, shallow: bool = False) -> list[str]:
    # Stopping before `check` skips `autoname`, which stalls on wide designs.
    synthesis = [f"synth_ecp5 -top {top} -run :check" + ("" if wide_luts else " -nowidelut")]
    if shallow:
        before, after = f"synth_ecp5 -top {top} -run :map_luts", "synth_ecp5 -run map_cells:check"
        synthesis = [f"{before} -nowidelut", SHALLOW_MAPPING, after]
    return [*synthesis, "hierarchy -check", "check -noinit -assert"]


def run_yosys(step: str, commands: list[str], stem: Path) -> Netlist:
    """Return the netlist that the commands make, from an earlier run of them if there was one."""
    script, netlist, partial = (stem.with_suffix(end) for end in (".ys", ".json", ".partial"))
    ending = ["stat", "blackbox =A:whitebox", f"write_json {partial.name}"]
    text = "\n".join(commands + ending) + "\n"
    with job.locked(stem.with_suffix(".lock")):
        if not (netlist.exists() and script.read_text() == text):
            netlist.unlink(missing_ok=True)
            script.write_text(text)
            job.run(step, ["yosys", "-s", script.name], stem.with_suffix(".log"))
            partial.rename(netlist)
        result: Netlist = json.loads(netlist.read_text())
    return result


def synthesise(
    design: Design, folder: Path, family: str, parameters: str = "", wide_luts: bool = True
) -> Netlist:
    """Synthesise a snapshot. Under PQA_ECP5 a leaf module may instantiate an ECP5 primitive."""
    options = [f"-G {setting}" for setting in parameters.split()]
    if family == "ecp5":
        commands = [
            read_command(design, folder, [*options, *ECP5_OPTIONS]),
            # Before mapping: `check` cannot follow a loop through mapped cells.
            "check -assert",
            *ecp5_commands(design.top, wide_luts, design.name in SHALLOW_CORES),
        ]
    else:
        commands = [
            read_command(design, folder, options),
            f"synth_xilinx -family xc7 -flatten -noiopad -top {design.top}",
            "check -assert",
        ]
    return run_yosys(f"synthesising {design.top}", commands, folder / family)


def area(netlist: Netlist, top: str, family: str) -> dict[str, int]:
    cells = Counter(cell["type"] for cell in netlist["modules"][top]["cells"].values())
    return {
        resource: sum(
            count * cost
            for pattern, cost in costs.items()
            for kind, count in cells.items()
            if re.fullmatch(pattern, kind)
        )
        for resource, costs in AREA[family].items()
    }


def describe(used: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {resource}" for resource, count in used.items())


def main() -> None:
    parser = job.parser(__doc__)
    parser.add_argument("--family", choices=AREA, default="ecp5")
    arguments = parser.parse_args()
    design = choose(arguments.core, arguments.unit)
    design, folder = job.snapshot(design, arguments.work, arguments.parameters)
    netlist = synthesise(design, folder, arguments.family, arguments.parameters)
    used = area(netlist, design.top, arguments.family)
    print(f"{design.top} on {arguments.family}, synthesised and not routed: {describe(used)}")
    if arguments.core and arguments.family == "xc7" and not arguments.parameters:
        entry = {resource.lower(): count for resource, count in used.items()}
        conditions = {"tools": {"yosys": yosys_version()}, "source_hash": design.digest()}
        with job.locked(arguments.work / "lock"):
            artix.record(design.name, {**entry, **conditions})
        print(f"recorded in {artix.AREAS}")


if __name__ == "__main__":
    job.main(main)
