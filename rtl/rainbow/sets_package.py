"""Write the SystemVerilog copy of the Rainbow sets that have a core."""

import argparse
from pathlib import Path

from api.render import camel, write_whole
from api.schemes.rainbow import RAINBOW_SETS, RainbowSet

SIZES = ("public_key_bytes", "private_key_bytes", "signature_bytes", "attempt_coin_bytes")
FIELDS = ("id", "bits", "v", "o1", "o2", *SIZES)
CONSTANTS = ("seed_bytes", "salt_bytes", "attempt_limit")


def package() -> list[str]:
    lines = ["// Generated from api/. Do not edit.", "package pqa_rainbow_sets_pkg;", ""]
    lines += ["  typedef struct packed {", *(f"    int {name};" for name in FIELDS), "  } set_t;"]
    lines += ["", "  // verilator lint_off UNUSEDPARAM"]
    lines += [f"  localparam int {camel(k)} = {getattr(RainbowSet, k)};" for k in CONSTANTS]
    for entry in RAINBOW_SETS:
        if entry.core:
            name = camel(entry.name.replace("-", "_"))
            values = ", ".join(f"{field}: {getattr(entry, field)}" for field in FIELDS)
            lines.append(f"  localparam set_t {name} = '{{{values}}};")
    return [*lines, "  // verilator lint_on UNUSEDPARAM", "", "endpackage"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    write_whole(parser.parse_args().folder / "pqa_rainbow_sets_pkg.sv", package())


if __name__ == "__main__":
    main()
