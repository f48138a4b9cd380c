"""Build a program that runs a synthesised ECP5 netlist under a SystemVerilog testbench."""

from __future__ import annotations

import hashlib
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from flow import job
from verify.netlist import cells
from verify.netlist.circuit import Circuit

HERE = Path(__file__).resolve().parent
STAND_IN = """\
module {top} (input logic clk_i, {ports});
  import "DPI-C" function void pqa_circuit_load(string path);
  import "DPI-C" function void pqa_circuit_step(
      input bit [{inputs}-1:0] inputs, output bit [{outputs}-1:0] outputs);

  string path;
  bit [{outputs}-1:0] outputs;

  initial begin
    if ($value$plusargs("circuit=%s", path) == 0) $fatal(1, "give +circuit=PATH");
    pqa_circuit_load(path);
  end

  always @(posedge clk_i) begin
    pqa_circuit_step({{{input_names}}}, outputs);
    {{{output_names}}} <= outputs;
  end
endmodule
"""


def _stand_in(top: str, module: dict[str, Any]) -> str:
    """A module with the netlist's ports, which hands each cycle to circuit.cpp."""
    ports = {name: port for name, port in module["ports"].items() if name != cells.CLOCK}
    declared = (f"{p['direction']} logic [{len(p['bits']) - 1}:0] {n}" for n, p in ports.items())
    fields: dict[str, object] = {"top": top, "ports": ", ".join(declared)}
    for direction in ("input", "output"):
        names = [name for name, port in ports.items() if port["direction"] == direction]
        fields[f"{direction}_names"] = ", ".join(reversed(names))
        fields[f"{direction}s"] = len(cells.port_nets(module, direction))
    return STAND_IN.format(**fields)


def build(module: dict[str, Any], top: str, bench: Sequence[Path], folder: Path) -> Path:
    """Return the program. The last file of `bench` is named after its top module."""
    folder.mkdir(exist_ok=True)
    (folder / "stand_in.sv").write_text(_stand_in(top, module))
    files = [HERE / "circuit.cpp", folder / "stand_in.sv", *bench]
    command = [
        *("verilator", "--binary", "--top-module", bench[-1].stem, f"-DPQA_CORE={top}"),
        *("-Wno-fatal", "-Wno-lint", "-Wno-style", "-o", "simulate"),
        *("-MAKEFLAGS", "OPT_FAST=-O2 OPT_GLOBAL=-O0"),
        *map(str, files),
    ]
    inputs = hashlib.sha256(b"".join([*map(str.encode, command), *map(Path.read_bytes, files)]))
    program = folder / f"simulate-{inputs.hexdigest()[:10]}"
    if not program.exists():
        job.run("compiling the testbench", command, folder / "compile.log")
        (folder / "obj_dir" / "simulate").rename(program)
    return program


def save(circuit: Circuit, program: Path) -> None:
    """Make this the circuit that the program runs."""
    program.with_name("circuit.txt").write_text(circuit.text())


def run(program: Path, *options: str) -> subprocess.CompletedProcess[str]:
    command = [str(program), "+circuit=circuit.txt", *options]
    return subprocess.run(command, cwd=program.parent, capture_output=True, text=True, check=False)
