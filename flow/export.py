"""Export a design as a folder that stands alone, with its sources and as flat Verilog.

The design is a bare core, which also gets a testbench and vectors, a core on a bus, or a unit.
"""

from __future__ import annotations

import argparse
import shutil
from pathlib import Path

from api.description import Operation
from api.sets import CORES
from flow import bundle, job, soc, sources, stream_vectors, synth
from flow.sources import Design

TESTBENCH = "pqa_replay_tb.sv"


def copy_sources(design: Design, folder: Path) -> Design:
    rtl = folder / "rtl"
    rtl.mkdir(exist_ok=True)
    for path in design.files:
        if path.parent != rtl:
            shutil.copy(path, rtl)
    (folder / "sources.f").write_text("".join(f"rtl/{path.name}\n" for path in design.files))
    return design._replace(files=tuple(rtl / path.name for path in design.files))


def flatten(design: Design, folder: Path, parameters: str = "") -> None:
    """Write one Verilog module. Memories and multipliers stay whole, for any tool to infer."""
    options = ["--ignore-assertions", *(f"-G {setting}" for setting in parameters.split())]
    commands = [
        synth.read_command(design, folder, options),
        *("proc", "bwmuxmap", "opt -nosdff", "memory -nomap -nordff", "opt_clean"),
        f"write_verilog -noattr {design.top}.v",
    ]
    log = folder / "flatten.log"
    job.run(f"flattening {design.top}", ["yosys", "-p", "; ".join(commands)], log)
    log.unlink()


def write_vectors(core: str, folder: Path) -> list[Path]:
    """Write a file for each set that the core runs."""
    encapsulates_only = CORES[core].operations == Operation.ENCAPS
    names = [entry.name for entry in CORES[core].sets]
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        lines = (stream_vectors.public_lines if encapsulates_only else stream_vectors.lines)(name)
        (folder / f"{name}.txt").write_text("".join(f"{line}\n" for line in lines))
    return [folder / f"{name}.txt" for name in names]


def write_bench(design: Design, folder: Path) -> None:
    first_set = write_vectors(design.name, folder / "vectors")[0].stem
    testbench = (bundle.FILES / TESTBENCH).read_text().replace("`PQA_CORE", design.top)
    (folder / TESTBENCH).write_text(testbench)
    fields = {"core": design.name, "top": design.top, "digest": design.digest()}
    bundle.write_readme(folder, "core.md", first_set=first_set, **fields)


def _write_part(design: Design, folder: Path, parameters: str) -> None:
    flatten(copy_sources(design, folder), folder, parameters)
    fixed = f"`{parameters}`, and the defaults of any others" if parameters else "the defaults"
    bundle.write_readme(folder, "part.md", top=design.top, parameters=fixed)


def export(core: Design, parent: Path) -> Path:
    """Make a folder for a bare core. Like the next two, it is named after the top module."""
    with bundle.staged(parent / core.top) as folder:
        copied = copy_sources(core, folder)
        flatten(copied, folder)
        write_bench(copied, folder)
        bundle.add_core_files(folder, core.name)
    return parent / core.top


def export_on_bus(core: Design, bus: str, parent: Path, parameters: str = "") -> Path:
    if bus not in soc.BUSES:
        raise job.FlowError(f"there is no bus '{bus}'. The buses are: {', '.join(soc.BUSES)}")
    with bundle.staged(parent / f"{core.top}_{bus}") as folder:
        _write_part(soc.wrapped(core, bus, folder / "rtl"), folder, parameters)
        bundle.add_core_files(folder, core.name)
        bundle.add_bus_files(folder)
    return parent / f"{core.top}_{bus}"


def export_unit(unit: Design, parent: Path, parameters: str = "") -> Path:
    with bundle.staged(parent / unit.top) as folder:
        _write_part(unit, folder, parameters)
    return parent / unit.top


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    sources.add_design_arguments(parser)
    parser.add_argument("--bus", default="", help="wrap the core for this bus")
    parser.add_argument("--parameters", default="", help="of a unit or a wrapper: 'A=1 B=2'")
    parser.add_argument("--into", type=Path, required=True)
    given = parser.parse_args()
    design = synth.choose(given.core, given.unit)
    if given.unit and given.bus:
        raise job.FlowError("only a core has a wrapper: BUS is not for units")
    if given.unit:
        folder = export_unit(design, given.into, given.parameters)
    elif given.bus:
        folder = export_on_bus(design, given.bus, given.into, given.parameters)
    elif given.parameters:
        raise job.FlowError("a core is exported as it ships: PARAMS is for units and wrappers")
    else:
        folder = export(design, given.into)
    print(f"exported to {folder}")


if __name__ == "__main__":
    job.main(main)
