"""Export a core as a folder that stands alone: sources, flat Verilog, a testbench and vectors."""

from __future__ import annotations

import argparse
import shutil
from pathlib import Path
from string import Template

from api.description import Operation
from api.sets import CORES
from flow import job, sources, stream_vectors, synth
from flow.sources import ROOT, Design

FILES = ROOT / "flow" / "export_files"
TESTBENCH = "pqa_replay_tb.sv"


def copy_sources(design: Design, folder: Path) -> Design:
    (folder / "rtl").mkdir()
    files = tuple(Path(shutil.copy(path, folder / "rtl")) for path in design.files)
    (folder / "sources.f").write_text("".join(f"rtl/{path.name}\n" for path in files))
    return design._replace(files=files)


def flatten(design: Design, folder: Path) -> None:
    """Write one Verilog module. Memories and multipliers stay whole, for any tool to infer."""
    commands = [
        synth.read_command(design, folder, ["--ignore-assertions"]),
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
    testbench = (FILES / TESTBENCH).read_text().replace("`PQA_CORE", design.top)
    (folder / TESTBENCH).write_text(testbench)
    readme = Template((FILES / "README.md").read_text()).substitute(
        core=design.name, top=design.top, digest=design.digest(), first_set=first_set
    )
    (folder / "README.md").write_text(readme)


def export(design: Design, parent: Path) -> Path:
    """Make a folder named after the top module. It replaces an older one only once it is whole."""
    folder = parent.resolve() / f"{design.top}.partial"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    design = copy_sources(design, folder)
    flatten(design, folder)
    write_bench(design, folder)
    shutil.copy(ROOT / "LICENSE", folder)
    shutil.copy(ROOT / "docs/integrate/hardware-api.md", folder)
    shutil.rmtree(parent / design.top, ignore_errors=True)
    return folder.rename(parent / design.top)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--core", required=True)
    parser.add_argument("--into", type=Path, required=True)
    arguments = parser.parse_args()
    print(f"exported to {export(sources.core(arguments.core), arguments.into)}")


if __name__ == "__main__":
    job.main(main)
