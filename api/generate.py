"""Write the SystemVerilog and C copies of the protocol and of the table of sets."""

import argparse
from pathlib import Path

from api import protocol, sets
from api.render import camel, sv_enum, write_whole

BANNER = "// Generated from api/. Do not edit."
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
        lines += sv_enum(members, width)
    for name, layout in LAYOUTS.items():
        lines += sv_struct(name, layout)
    return [*lines, "endpackage"]


def c_header(guard: str, body: list[str]) -> list[str]:
    return [BANNER, f"#ifndef {guard}", f"#define {guard}", "", *body, "#endif"]


def c_protocol() -> list[str]:
    lines = [f"#define PQA_WIRE_{name} {value}u" for name, value in CONSTANTS.items()] + [""]
    for members in ENUM_WIDTHS:
        kind = members.__name__
        lines.append("typedef enum {")
        lines += [f"    PQA_{kind.upper()}_{m.name} = {m.value}," for m in members]
        lines += [f"}} pqa_wire_{kind.lower()};", ""]
    for name, layout in LAYOUTS.items():
        for field_name, field in layout.fields.items():
            prefix = f"PQA_{name}_{field_name}".upper()
            lines.append(f"#define {prefix}_LSB {field.lsb}u")
            lines.append(f"#define {prefix}_WIDTH {field.width}u")
        lines.append("")
    return c_header("PQA_PROTOCOL_H", lines)


def c_rows(macro: str, columns: str, rows: list[tuple[object, ...]]) -> list[str]:
    calls = [f"    X({', '.join(map(str, row))})" for row in rows]
    return [f"// X({columns})", " \\\n".join([f"#define {macro}(X)", *calls]), ""]


def c_sets() -> list[str]:
    lines = c_rows(
        "PQA_SETS",
        "id, name, scheme, core, security, bytes of pk, sk, ct, ss, signature, message, long sk",
        [
            (
                s.id,
                f'"{s.name}"',
                s.scheme.name,
                (s.core or "none").upper().replace("-", "_"),
                sets.SECURITY[s.scheme].upper(),
                s.public_key_bytes,
                s.private_key_bytes,
                s.ciphertext_bytes,
                s.secret_bytes,
                s.signature_bytes,
                s.message_bytes if isinstance(s, sets.NtruSet) else 0,
                s.long_private_key_bytes if isinstance(s, sets.NtruSet) else 0,
            )
            for s in sets.SETS
        ],
    )
    for scheme in dict.fromkeys(s.scheme for s in sets.HIDDEN_RING_SETS):
        lines += c_rows(
            f"PQA_{scheme.name}_SETS",
            "id, name, w, 2^(8w) - p, r, n, lambda, m, rings, K",
            [
                (s.id, f'"{s.name}"', s.w, sets.PRIME_OFFSET[s.w], s.r)
                + (s.n, s.degree, s.m, s.rings, s.barrett_bits)
                for s in sets.HIDDEN_RING_SETS
                if s.scheme is scheme
            ],
        )
    lines += c_rows(
        "PQA_SMES_SETS", "id, name, s", [(s.id, f'"{s.name}"', s.s) for s in sets.SMES_SETS]
    )
    lines += c_rows(
        "PQA_RAINBOW_SETS",
        "id, name, bits of an element, v, o1, o2, bytes of the hash",
        [(s.id, f'"{s.name}"', s.bits, s.v, s.o1, s.o2, s.hash_bytes) for s in sets.RAINBOW_SETS],
    )
    for name in "seed_bytes", "salt_bytes", "attempt_limit":
        lines += [f"#define PQA_RAINBOW_{name.upper()} {getattr(sets.RainbowSet, name)}u", ""]
    lines += c_rows(
        "PQA_NTRU_SETS",
        "id, name, N, OID, d, dg, B, L, IGF and MGF blocks",
        [
            (s.id, f'"{s.name}"', s.n, f"{s.oid:#08x}", s.d, s.dg, s.b_bytes, s.message_bytes)
            + (s.igf_blocks, s.mgf_blocks)
            for s in sets.NTRU_SETS
        ],
    )
    lines += c_rows(
        "PQA_MLKEM_SETS",
        "id, name, k, eta1, du, dv",
        [(s.id, f'"{s.name}"', s.k, s.eta1, s.du, s.dv) for s in sets.MLKEM_SETS],
    )
    lines += [f"#define PQA_MLKEM_SEED_BYTES {sets.MlKemSet.seed_bytes}u", ""]
    return c_header("PQA_SET_TABLE_H", lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    write_whole(folder / "pqa_protocol_pkg.sv", sv_package())
    write_whole(folder / "pqa_protocol.h", c_protocol())
    write_whole(folder / "pqa_set_table.h", c_sets())


if __name__ == "__main__":
    main()
