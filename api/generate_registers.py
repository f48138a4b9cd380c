"""Write the register map as SystemVerilog, as C, and as the table of docs/integrate/soc.md."""

import argparse
from pathlib import Path

from api import registers
from api.protocol import IDENTITY_MAGIC
from api.registers import REGISTERS, Register
from api.render import BANNER, c_header, camel, write_whole

CONSTANTS = {
    "MAP_MAGIC": IDENTITY_MAGIC,
    "MAP_VERSION": registers.VERSION,
    "MAP_BYTES": registers.WINDOW_BYTES,
}


def sv_struct(register: Register) -> list[str]:
    lines = ["  typedef struct packed {"]
    top = registers.WIDTH
    for field in reversed(register.fields):
        if gap := top - field.lsb - field.width:
            lines.append(f"    logic [{gap - 1}:0] unused_above_{field.name};")
        bits = f"[{field.width - 1}:0] " if field.width > 1 else ""
        lines.append(f"    logic {bits}{field.name};")
        top = field.lsb
    return [*lines, f"  }} reg_{register.name.lower()}_t;", ""]


def sv_package() -> list[str]:
    width = (registers.WINDOW_BYTES - 1).bit_length()
    lines = [BANNER, "package pqa_registers_pkg;", "", "  // verilator lint_off UNUSEDPARAM"]
    lines += [f"  localparam int unsigned {camel(k)} = {v};" for k, v in CONSTANTS.items()]
    lines += ["  // verilator lint_on UNUSEDPARAM", "", f"  typedef enum logic [{width - 1}:0] {{"]
    lines.append(",\n".join(f"    Reg{camel(r.name)} = {width}'h{r.offset:02x}" for r in REGISTERS))
    # Verilator renames the field `abort` for C++ by itself, and need not say so.
    lines += ["  } register_e;", "", "  // verilator lint_off SYMRSVDWORD"]
    for register in REGISTERS:
        lines += sv_struct(register) if register.fields else []
    return [*lines, "  // verilator lint_on SYMRSVDWORD", "endpackage"]


def c_registers() -> list[str]:
    lines = [f"#define PQA_{name} {value}u" for name, value in CONSTANTS.items()] + [""]
    for register in REGISTERS:
        lines.append(f"#define PQA_REG_{register.name} {register.offset:#04x}u")
        for field in register.fields:
            prefix = f"PQA_REG_{register.name}_{field.name.upper()}"
            lines.append(f"#define {prefix}_LSB {field.lsb}u")
            lines.append(f"#define {prefix}_MASK {(1 << field.width) - 1 << field.lsb:#010x}u")
    return c_header("PQA_REGISTERS_H", [*lines, ""])


def table() -> str:
    rows = []
    for register in REGISTERS:
        head = [f"0x{register.offset:02X}", f"`{register.name}`", register.access]
        if not register.fields:
            rows.append([*head, "", "", register.meaning])
        for name, lsb, width, meaning in register.fields:
            bits = f"{lsb + width - 1}:{lsb}" if width > 1 else str(lsb)
            rows.append([*head, bits, f"`{name}`", meaning])
            head = ["", "", ""]
    lines = ["| offset | register | access | bits | field | meaning |", "|---" * 6 + "|"]
    return "\n".join(lines + [f"| {' | '.join(row)} |".replace("  ", " ") for row in rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="without it, print the table")
    folder = parser.parse_args().folder
    if folder is None:
        print(table())
        return
    write_whole(folder / "pqa_registers_pkg.sv", sv_package())
    write_whole(folder / "pqa_registers.h", c_registers())


if __name__ == "__main__":
    main()
