"""Assemble the programs of every set, and write the core's ROM and its table of sets."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from api.protocol import Opcode
from api.render import camel, write_whole
from api.schemes.hppk import HPPK_DS, HPPK_KEM, HiddenRingSet
from api.sets import SETS
from rtl.hppk.assembler.rom import Rom, instruction_counts
from rtl.hppk.microcode import kem, mppk, signature
from rtl.hppk.microcode.context import SetProgram
from rtl.hppk.microcode.private_key import load_private

BANNER = "// Generated from rtl/hppk/microcode/. Do not edit."
SIZES = ("public_key", "private_key", "ciphertext", "secret", "signature")
Result = TypeVar("Result")


def programs_of(entry: HiddenRingSet) -> dict[Opcode, SetProgram]:
    programs: dict[Opcode, SetProgram] = {}

    def assemble(opcode: Opcode, write: Callable[..., Result], *key: object) -> Result:
        programs[opcode] = SetProgram(entry)
        return write(programs[opcode], *key)

    private = assemble(Opcode.LOAD_PRIVATE, load_private)
    if entry.scheme is HPPK_DS:
        assemble(Opcode.KEYGEN, signature.generate_keys)
        assemble(Opcode.SIGN, signature.sign, private)
        assemble(
            Opcode.VERIFY, signature.verify, assemble(Opcode.LOAD_PUBLIC, signature.load_public)
        )
    else:
        scheme = kem if entry.scheme is HPPK_KEM else mppk
        assemble(Opcode.KEYGEN, scheme.generate_keys)
        assemble(
            Opcode.ENCAPS, scheme.encapsulate, assemble(Opcode.LOAD_PUBLIC, scheme.load_public)
        )
        assemble(Opcode.DECAPS, scheme.decapsulate, private)
    return programs


def sets_package(entries: dict[HiddenRingSet, dict[Opcode, int]]) -> list[str]:
    lines = [
        BANNER,
        "package pqa_hppk_sets_pkg;",
        "  import pqa_protocol_pkg::*;",
        "",
        f"  localparam logic [255:0] SetMask = 256'h{sum(1 << s.id for s in entries):x};",
        "",
        "  typedef struct packed {",
        "    pqa_shell_pkg::profile_t    profile;",
        "    pqa_isa_pkg::step_address_t entry;",
        "    logic [4:0]                 element_bytes;",
        "  } descriptor_t;",
        "",
        "  // verilator lint_off UNUSEDSIGNAL",
        "  function automatic descriptor_t describe(pqa_shell_pkg::command_t command);",
        "    // verilator lint_on UNUSEDSIGNAL",
        "    descriptor_t d = '0;",
        "    d.profile.has_set = 1'b1;",
        "    d.profile.has_opcode = 1'b1;",
        "    d.profile.has_batch = command.batch == 1;",
        "    case (command.set_id)",
    ]
    for entry, steps in entries.items():
        lines += [
            f"      {entry.id}: begin  // {entry.name}",
            f"        d.element_bytes = {entry.w};",
        ]
        lines += [f"        d.profile.{k}_bytes = {getattr(entry, k + '_bytes')};" for k in SIZES]
        lines.append("        case (command.opcode)")
        lines += [f"          Opcode{camel(op.name)}: d.entry = {n};" for op, n in steps.items()]
        lines += ["          default: d.profile.has_opcode = 1'b0;", "        endcase", "      end"]
    lines += ["      default: d.profile.has_set = 1'b0;", "    endcase", "    return d;"]
    return [*lines, "  endfunction", "", "endpackage"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    rom = Rom()
    programs = {entry: programs_of(entry) for entry in SETS if isinstance(entry, HiddenRingSet)}
    entries = {
        entry: {opcode: rom.add(program) for opcode, program in by_opcode.items()}
        for entry, by_opcode in programs.items()
    }
    counts = [
        f"{entry.name} {opcode.name.lower()}: {instruction_counts(program)}"
        for entry, by_opcode in programs.items()
        for opcode, program in by_opcode.items()
    ]
    write_whole(folder / "hppk_microcode.txt", counts + rom.listing())
    write_whole(folder / "pqa_hppk_sets_pkg.sv", sets_package(entries))
    write_whole(folder / "pqa_hppk_rom.sv", [BANNER, *rom.sv_module("pqa_hppk_rom")])
    print(f"hppk: assembled {len(rom.code)} instructions in {len(rom.steps)} steps")


if __name__ == "__main__":
    main()
