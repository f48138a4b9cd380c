"""Assemble the programs of every set, and write the core's ROM and its table of sets."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from api.description import Operation
from api.protocol import ONE_ATTEMPT, WORD_BYTES, Opcode
from api.render import write_whole
from api.schemes.hppk import HPPK_DS, HPPK_KEM, HiddenRingSet
from api.sets import SETS
from rtl.hppk.assembler.isa import PROGRAM
from rtl.hppk.assembler.rom import Rom, instruction_counts
from rtl.hppk.microcode import kem, mppk, signature
from rtl.hppk.microcode.context import SetProgram
from rtl.hppk.microcode.private_key import load_private

BANNER = "// Generated from rtl/hppk/microcode/. Do not edit."
SIZES = ("public_key", "private_key", "ciphertext", "secret", "signature")
# A program's address is its set and the low bits of its opcode. A single attempt at KEYGEN takes
# the place of IDENTIFY, which never reaches the core.
SET_BITS, OPCODE_BITS = 6, 3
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


def program_table(rom: Rom, programs: dict[HiddenRingSet, dict[Opcode, SetProgram]]) -> list[int]:
    table = [0] * (1 << SET_BITS + OPCODE_BITS)
    for entry, by_opcode in programs.items():
        places = {op: rom.add(one, redraws=op is Opcode.KEYGEN) for op, one in by_opcode.items()}
        places[Opcode.IDENTIFY] = rom.add(by_opcode[Opcode.KEYGEN])
        for opcode, place in places.items():
            table[entry.id << OPCODE_BITS | opcode % (1 << OPCODE_BITS)] = PROGRAM.pack(
                **place, hashes_long=entry.w > 8, hashes_sha384=entry.w == 12
            )
    return table


def _profile_case(entry: HiddenRingSet) -> list[str]:
    attempts = (entry.attempt(operation) for operation in (Operation.KEYGEN, Operation.ENCAPS))
    keygen, encaps = (-(-one.coin_bytes // WORD_BYTES) if one else 0 for one in attempts)
    return [
        f"      {entry.id}: begin  // {entry.name}",
        *(f"        p.{size}_bytes = {getattr(entry, size + '_bytes')};" for size in SIZES),
        f"        p.has_opcode = {'signs' if entry.scheme is HPPK_DS else 'encapsulates'};",
        f"        p.coin_words = command.opcode == OpcodeKeygen ? {keygen} : {encaps};",
        "      end",
    ]


def sets_package(entries: list[HiddenRingSet]) -> list[str]:
    return [
        BANNER,
        "package pqa_hppk_sets_pkg;",
        "  import pqa_protocol_pkg::*;",
        "  import pqa_shell_pkg::*;",
        "",
        f"  localparam logic [255:0] SetMask = 256'h{sum(1 << s.id for s in entries):x};",
        f"  typedef logic [{SET_BITS + OPCODE_BITS - 1}:0] program_address_t;",
        "",
        "  // verilator lint_off UNUSEDSIGNAL",
        "  function automatic program_address_t program_address(command_t command);",
        "    logic [3:0] opcode = command.batch[0] || command.opcode != OpcodeKeygen ?",
        "        command.opcode : OpcodeIdentify;",
        f"    return {{command.set_id[{SET_BITS - 1}:0], opcode[{OPCODE_BITS - 1}:0]}};",
        "  endfunction",
        "",
        "  function automatic profile_t profile(command_t command);",
        "    // verilator lint_on UNUSEDSIGNAL",
        "    logic encapsulates = !(command.opcode inside {OpcodeSign, OpcodeVerify});",
        "    logic signs = !(command.opcode inside {OpcodeEncaps, OpcodeDecaps});",
        "    logic draws = command.opcode inside {OpcodeKeygen, OpcodeEncaps};",
        "    profile_t p = '0;",
        "    p.has_set = SetMask[command.set_id];",
        f"    p.has_batch = command.batch == 1 || (draws && command.batch == {ONE_ATTEMPT});",
        f"    case (command.set_id[{SET_BITS - 1}:0])",
        *(line for entry in entries for line in _profile_case(entry)),
        "      default: ;",
        "    endcase",
        "    if (command.batch[0]) p.coin_words = '0;",
        "    return p;",
        "  endfunction",
        "",
        "endpackage",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    rom = Rom()
    programs = {entry: programs_of(entry) for entry in SETS if isinstance(entry, HiddenRingSet)}
    table = program_table(rom, programs)
    counts = [
        f"{entry.name} {opcode.name.lower()}: {instruction_counts(program)}"
        for entry, by_opcode in programs.items()
        for opcode, program in by_opcode.items()
    ]
    write_whole(folder / "hppk_microcode.txt", counts + rom.listing())
    write_whole(folder / "pqa_hppk_sets_pkg.sv", sets_package(list(programs)))
    write_whole(folder / "pqa_hppk_rom.sv", [BANNER, *rom.sv_module("pqa_hppk_rom", table)])
    print(f"hppk: assembled {len(rom.code)} instructions in {len(rom.steps)} steps")


if __name__ == "__main__":
    main()
