"""The families and sets as C tables and SystemVerilog packages, which generate.py writes."""

import json

from api.description import Attempt, Family, Operation, ParameterSet
from api.render import BANNER, c_header, c_rows, camel
from api.sets import CORES, FAMILIES, SETS


def _text(words: str | None) -> str:
    return "NULL" if words is None else json.dumps(words)


def _mask(operations: Operation) -> str:
    return " | ".join(f"PQA_OP_{name}" for name in operations.names) or "0"


def _attempt(attempt: Attempt | None) -> str:
    """An initialiser of pqa_attempt_shape."""
    size, first, second, most_to_void = attempt or Attempt(0)
    spans = ", ".join(f"{{{draw.start}, {len(draw)}}}" for draw in (first, second))
    return f"{{{size}, {spans}, {most_to_void}}}"


def _entry(entry: ParameterSet) -> str:
    """An initialiser of pqa_set_entry, which host/lib/sets.h declares."""
    scheme = entry.scheme
    members = {
        "set.name": _text(entry.name),
        "set.scheme": _text(scheme.title),
        "set.core": _text(entry.core or ""),
        "set.security": f"PQA_SECURITY_{scheme.security.upper()}",
        "set.security_note": _text(scheme.security_note),
        "set.operations": _mask(scheme.operations),
        "set.public_key_bytes": entry.public_key_bytes,
        "set.private_key_bytes": entry.private_key_bytes,
        "set.ciphertext_bytes": entry.ciphertext_bytes,
        "set.secret_bytes": entry.secret_bytes,
        "set.signature_bytes": entry.signature_bytes,
        "set.no_core_note": _text(entry.no_core_note),
        "set.max_message_bytes": entry.max_message_bytes,
        "set.long_private_key_bytes": entry.long_private_key_bytes,
        "set.seed_bytes": entry.key_seed_bytes,
        "set.oid": _text(entry.x509_oid),
        "set.max_context_bytes": entry.max_context_bytes,
        "wire_id": entry.id,
        "rtl_operations": _mask(scheme.rtl_operations),
        "kdi_batch": scheme.kdi_batch,
        "encaps_coin_bytes": entry.encaps_coin_bytes,
        "sign_coin_bytes": entry.sign_coin_bytes,
        "signs_without_coins": int(scheme.signs_without_coins),
        "keygen_attempt": _attempt(entry.attempt(Operation.KEYGEN)),
        "encaps_attempt": _attempt(entry.attempt(Operation.ENCAPS)),
        "encrypt_attempt": _attempt(entry.attempt(Operation.ENCRYPT)),
        "sign_attempt": _attempt(entry.attempt(Operation.SIGN)),
        "needs_pairwise_check": int(scheme.needs_pairwise_check),
        "public_part_start": entry.public_part.start,
        "public_part_end": entry.public_part.stop,
    }
    return "{" + ", ".join(f".{name} = {value}" for name, value in members.items()) + "}"


def _parameters(family: Family) -> list[str]:
    lines = []
    for table in family.c_tables:
        rows = [(entry.id, _text(entry.name), *row) for entry, row in table.rows.items()]
        lines += c_rows(f"PQA_{table.scheme.name}_SETS", f"id, name, {table.columns}", rows)
    for name, value in family.c_constants.items():
        lines += [f"#define PQA_{name} {value}u", ""]
    return lines


def c_table() -> list[str]:
    sizes: list[tuple[object, ...]] = [
        (s.id, _text(s.name), s.public_key_bytes, s.private_key_bytes)
        + (s.ciphertext_bytes, s.secret_bytes, s.signature_bytes)
        for s in SETS
    ]
    longest = max(max(entry.ciphertext_bytes, entry.signature_bytes) for entry in SETS)
    lines = [
        f"#define PQA_MOST_OUTPUT_BYTES {longest}u // of a ciphertext or a signature",
        "",
        *c_rows("PQA_FAMILIES", "name", [(name,) for name in FAMILIES]),
        *c_rows("PQA_CORE_NAMES", "id, name", [(c.id, _text(c.name)) for c in CORES.values()]),
        *c_rows("PQA_SETS", "id, name, bytes of pk, sk, ct, ss, signature", sizes),
        " \\\n".join(["#define PQA_SET_ENTRIES", *(f"    {_entry(entry)}," for entry in SETS)]),
        "",
        *(line for family in FAMILIES.values() for line in _parameters(family)),
    ]
    return c_header("PQA_SET_TABLE_H", lines)


def sv_ids(name: str, family: Family) -> list[str]:
    """A family's numbers. They are in no shared package, so a new one changes no other core."""
    lines = [BANNER, f"package pqa_{name}_ids_pkg;", "", "  // verilator lint_off UNUSEDPARAM"]
    for core in family.cores:
        lines.append(f"  localparam logic [7:0] Core{camel(core.symbol)} = 8'd{core.id};")
    for scheme in dict.fromkeys(entry.scheme for entry in family.sets):
        first = min(entry.id for entry in family.sets if entry.scheme is scheme)
        lines.append(f"  localparam int unsigned {camel(scheme.name)}FirstSet = {first};")
    return [*lines, "  // verilator lint_on UNUSEDPARAM", "", "endpackage"]
