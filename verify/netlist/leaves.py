"""Check the models of block RAM and multiplier: the netlist of the leaves must act as their RTL."""

from __future__ import annotations

import argparse
from pathlib import Path

from flow import job, synth
from flow.job import FlowError
from flow.sources import ROOT, Design
from verify.netlist import cells, model

TOP = "pqa_leaves"
FILES = (
    *(ROOT / "rtl/common/primitives" / f"pqa_{leaf}.sv" for leaf in ("ram", "dsp")),
    model.HERE / f"{TOP}.sv",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="where netlists and logs go")
    design, folder = job.snapshot(Design("leaves", TOP, FILES), parser.parse_args().work)
    netlist = synth.synthesise(design, folder, "ecp5")
    print(synth.describe(synth.area(netlist, TOP, "ecp5")))
    module = netlist["modules"][TOP]
    bench = [*design.files, model.HERE / f"{TOP}_tb.sv"]
    program = model.build(module, f"{TOP}_netlist", bench, folder / "netlist-test")
    model.save(cells.to_circuit(module), program)
    done = model.run(program)
    print(done.stdout, done.stderr, sep="", end="")
    if done.returncode != 0:
        raise FlowError("a model in verify/netlist/ differs from the RTL that its block stands for")


if __name__ == "__main__":
    job.main(main)
