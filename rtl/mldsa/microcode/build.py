"""Schedule the blocks of every set, and write the core's ROM and its table of sets."""

import argparse
from pathlib import Path

from api.render import camel, write_whole
from api.schemes.mldsa import ATTEMPT_LIMIT, MLDSA_SETS, Form, MlDsaSet
from rtl.mldsa.microcode.layout import PRIVATE_SLOT, PUBLIC_SLOT
from rtl.mldsa.microcode.programs import BLOCKS, Program
from rtl.mldsa.microcode.schedule import THREADS, Counter, Instruction, Schedule

BANNER = "// Generated from rtl/mldsa/microcode/. Do not edit."
ADDRESS_BITS = 10  # of pqa_mldsa_control_pkg's code_address_t
# SystemVerilog gives an enumerated field no default.
ENUMS = {Counter.CODEC: {"format": "FormatS1"}, Counter.FRAMES: {"rounding": "RoundKey"}}

Schedules = dict[tuple[MlDsaSet, str], Schedule]


def schedule_all() -> Schedules:
    schedules = {}
    for parameters in MLDSA_SETS:
        for name, write in BLOCKS.items():
            program = Program(parameters)
            write(program)
            schedules[parameters, name] = program.schedule
    return schedules


def _literal(thread: Counter, instruction: Instruction) -> str:
    """An instruction by its fields' names, so that only the package knows the encoding."""
    fields = {**ENUMS.get(thread, {}), **(instruction.operation or {})}
    named = [f"{k}: {v if isinstance(v, str) else int(v)}" for k, v in fields.items() if v]
    operation = ", ".join([*named, "default: 0"])
    step = (
        f"counter: Count{camel(instruction.counter.name)}, count: {instruction.count}, "
        f"issues: {int(instruction.operation is not None)}, ends: {int(instruction.ends)}"
    )
    return f"'{{step: '{{{step}}}, operation: '{{{operation}}}}}"


def _thread_rom(thread: Counter, schedules: Schedules) -> list[str]:
    name = thread.name.lower()
    literals: list[str] = []
    entries = []
    for (parameters, block), schedule in schedules.items():
        key = f"{{2'd{MLDSA_SETS.index(parameters)}, Block{block}}}"
        entries.append(f"      {key}: entries_o[{THREADS.index(thread)}] <= {len(literals)};")
        first, *others = (_literal(thread, instruction) for instruction in schedule.code(thread))
        literals += [f"// {parameters.name}: {block}\n    {first}", *others]
    bits = (len(literals) - 1).bit_length()
    if bits > ADDRESS_BITS:
        raise ValueError(f"the {name} has {len(literals)} instructions, and they do not fit")
    literals += [_literal(thread, Instruction(ends=True))] * (2**bits - len(literals))
    index = THREADS.index(thread)
    return [
        f"  localparam {name}_instruction_t {camel(name)}Code[{2**bits}] = '{{",
        ",\n".join(f"    {literal}" for literal in literals),
        "  };",
        f'  (* rom_style = "block" *) logic [$bits({name}_o)-1:0] {name}_code[{2**bits}];',
        f"  logic [$bits({name}_o)-1:0] {name}_q;",
        "",
        f"  initial for (int n = 0; n < {2**bits}; n++) {name}_code[n] = {camel(name)}Code[n];",
        "",
        "  always_ff @(posedge clk_i) begin",
        f"    {name}_q <= {name}_code[addresses_i[{index}][{bits - 1}:0]];",
        f"    {name}_o <= {name}_q;",
        "    case ({set_i.is_87, set_i.is_65, block_i})",
        *entries,
        f"      default: entries_o[{index}] <= 0;",
        "    endcase",
        "  end",
        "",
    ]


def rom_module(schedules: Schedules) -> list[str]:
    names = [thread.name.lower() for thread in THREADS]
    return [
        BANNER,
        "// A block's entries follow it by a cycle, and an instruction follows its address by two.",
        "module pqa_mldsa_rom",
        "  import pqa_mldsa_pkg::*;",
        "  import pqa_mldsa_control_pkg::*;",
        "(",
        "    input logic clk_i,",
        "    input block_e block_i,",
        "    output code_address_t entries_o[Threads],",
        "    // verilator lint_off UNUSEDSIGNAL",
        "    input set_t set_i,",
        "    input code_address_t addresses_i[Threads],",
        "    // verilator lint_on UNUSEDSIGNAL",
        ",\n".join(f"    output {name}_instruction_t {name}_o" for name in names),
        ");",
        "",
        *(line for thread in THREADS for line in _thread_rom(thread, schedules)),
        "endmodule",
    ]


def sets_package() -> list[str]:
    def table(name: str, attribute: str) -> str:
        values = ", ".join(str(getattr(parameters, attribute)) for parameters in MLDSA_SETS)
        return f"  localparam int unsigned {name}[Sets] = '{{{values}}};"

    constants = {
        "Sets": len(MLDSA_SETS),
        "AttemptLimit": ATTEMPT_LIMIT,
        **{f"Form{camel(form.name)}": form.value for form in Form},
        "PublicSlotEnd": PUBLIC_SLOT.end,
        "PrivateSlotStart": PRIVATE_SLOT.start,
    }
    return [
        BANNER,
        "package pqa_mldsa_microcode_pkg;",
        "  // verilator lint_off UNUSEDPARAM",
        *(f"  localparam int unsigned {name} = {value};" for name, value in constants.items()),
        table("SetRows", "k"),
        table("SetColumns", "l"),
        table("PublicKeyBytes", "public_key_bytes"),
        table("PrivateKeyBytes", "private_key_bytes"),
        table("SignatureBytes", "signature_bytes"),
        "  // verilator lint_on UNUSEDPARAM",
        "endpackage",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    write_whole(folder / "pqa_mldsa_microcode_pkg.sv", sets_package())
    write_whole(folder / "pqa_mldsa_rom.sv", rom_module(schedule_all()))


if __name__ == "__main__":
    main()
