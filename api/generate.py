"""Write the SystemVerilog and C copies of the protocol and of the table of sets."""

import argparse
from pathlib import Path

from api import generate_sets, protocol, sets
from api.render import BANNER, c_header, c_rows, camel, sv_enum, write_whole

CONSTANTS = {
    "PROTOCOL_VERSION": protocol.VERSION,
    "WORD_BYTES": protocol.WORD_BYTES,
    "IDENTITY_MAGIC": protocol.IDENTITY_MAGIC,
    "IDENTITY_BYTES": protocol.IDENTITY_BYTES,
    "SEGMENT_BYTES": protocol.SEGMENT_BYTES,
    "DRAW_LIMIT": protocol.DRAW_LIMIT,
}
ENUM_WIDTHS = {
    protocol.Opcode: protocol.INSTRUCTION.fields["opcode"].width,
    protocol.Segment: protocol.HEADER.fields["kind"].width,
    protocol.Outcome: protocol.STATUS.fields["outcome"].width,
    protocol.Cause: protocol.STATUS.fields["cause"].width,
    protocol.Core: protocol.IDENTITY.fields["core"].width,
}
LAYOUTS = {
    "instruction": protocol.INSTRUCTION,
    "header": protocol.HEADER,
    "status": protocol.STATUS,
    "identity": protocol.IDENTITY,
}


def c_fields(name: str, layout: protocol.Layout) -> list[str]:
    """Each field's place in its word, as macros."""
    lines = []
    for field_name, field in layout.fields.items():
        prefix = f"#define PQA_{name.upper()}_{field_name.upper()}"
        lines += [f"{prefix}_LSB {field.lsb}u", f"{prefix}_WIDTH {field.width}u"]
    return lines


def sv_struct(name: str, layout: protocol.Layout) -> list[str]:
    lines = ["  typedef struct packed {"]
    top = 8 * protocol.WORD_BYTES
    for field_name, field in layout.fields.items():
        if gap := top - field.lsb - field.width:
            lines.append(f"    logic [{gap - 1}:0] reserved;")
        bits = f"[{field.width - 1}:0] " if field.width > 1 else ""
        lines.append(f"    logic {bits}{field_name};")
        top = field.lsb
    if top:
        lines.append(f"    logic [{top - 1}:0] reserved;")
    return [*lines, f"  }} {name}_t;", ""]


def sv_package() -> list[str]:
    lines = [BANNER, "package pqa_protocol_pkg;", ""]
    lines.append("  // verilator lint_off UNUSEDPARAM")
    lines += [f"  localparam int unsigned {camel(k)} = {v};" for k, v in CONSTANTS.items()]
    lines += ["  // verilator lint_on UNUSEDPARAM", ""]
    for members, width in ENUM_WIDTHS.items():
        if members is not protocol.Core:  # each family has its own package for these
            lines += sv_enum(members, width)
    for name, layout in LAYOUTS.items():
        lines += sv_struct(name, layout)
    return [*lines, "endpackage"]


def c_shape(opcode: protocol.Opcode, shape: protocol.Shape) -> tuple[object, ...]:
    """The members of pqa_shape, which host/driver/shapes.h declares, after their opcode."""
    public_in = next((kind for kind in shape.pdi if kind != protocol.Segment.MESSAGE), None)
    flags = protocol.Segment.MESSAGE in shape.pdi, shape.draws_coins, opcode in protocol.RUNS_ALONE
    segments = public_in, shape.sdi, shape.pdo, shape.sdo
    return (
        f"PQA_OPCODE_{opcode.name}",
        shape.key.name.removesuffix("_KEY") if shape.key else "NONE",
        *map(int, flags),
        *(f"PQA_SEGMENT_{kind.name}" if kind else 0 for kind in segments),
    )


def c_protocol() -> list[str]:
    lines = [f"#define PQA_WIRE_{name} {value}u" for name, value in CONSTANTS.items()] + [""]
    for members in ENUM_WIDTHS:
        kind = members.__name__
        lines.append("typedef enum {")
        lines += [f"    PQA_{kind.upper()}_{m.name} = {m.value}," for m in members]
        lines += [f"}} pqa_wire_{kind.lower()};", ""]
    for name, layout in LAYOUTS.items():
        lines += [*c_fields(name, layout), ""]
    lines += c_rows(
        "PQA_SHAPES",
        "opcode, key, has a message, draws coins, runs alone, other field of pdi, sdi, pdo, sdo",
        [c_shape(opcode, shape) for opcode, shape in protocol.SHAPES.items()],
    )
    return c_header("PQA_PROTOCOL_H", lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    write_whole(folder / "pqa_protocol_pkg.sv", sv_package())
    write_whole(folder / "pqa_protocol.h", c_protocol())
    write_whole(folder / "pqa_set_table.h", generate_sets.c_table())
    for name, family in sets.FAMILIES.items():
        write_whole(folder / f"pqa_{name}_ids_pkg.sv", generate_sets.sv_ids(name, family))


if __name__ == "__main__":
    main()
