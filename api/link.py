"""The frames of the serial link, and the script that writes their SystemVerilog and C copies.

docs/integrate/serial-link.md explains them. A frame is a header word, `words` more words, and the
CRC-32 of all those bytes, each with its low byte first. These numbers are a public interface.
"""

import argparse
from enum import IntEnum
from pathlib import Path

from api.generate import c_fields, sv_struct
from api.protocol import WORD_BYTES, Field, Layout
from api.render import BANNER, c_header, camel, sv_enum, write_whole

VERSION = 1
BAUD = 3_000_000
# What a bitstream may be built for, and the driver opens. Each has a constant in termios.
BAUDS = (115_200, 230_400, 460_800, 921_600, 1_000_000, 1_500_000, 2_000_000, BAUD)
# They differ, so that an echo of a request is never taken for a reply.
REQUEST_SYNC = 0xA5
REPLY_SYNC = 0x5A
MOST_WORDS = 128
# CRC-32 as in Ethernet and zlib: low bit first, from all ones, and sent inverted.
CRC_POLYNOMIAL = 0xEDB88320
CRC_BYTES = 4
FRAME_BYTES = (1 + MOST_WORDS) * WORD_BYTES + CRC_BYTES
# Only its start bit is low, so a UART that has lost the bytes' boundaries finds them in it.
FILLER = 0xFF
# Enough to end any frame, and to outlast its wipe: a cycle a byte, where a byte lasts 20 or more.
FILLER_BYTES = FRAME_BYTES + 64
# How long the board waits for the core before it replies with what it has.
PATIENCE_CYCLES = 1 << 14
# With no intact request for this long, and at most a second more, the board wipes itself.
SILENCE_SECONDS = 10


class Request(IntEnum):
    """What a request brings. The input streams come first, in the order of a reply's `free`."""

    PDI = 0
    SDI = 1
    RDI = 2
    KDI = 3
    ABORT = 4
    ZEROISE = 5


_COMMON = {"number": Field(16, 16), "words": Field(8, 8), "sync": Field(0, 8)}
REQUEST = Layout(last=Field(35, 1), kind=Field(32, 3), **_COMMON)
REPLY = Layout(
    was_wiped=Field(56, 1),
    was_reset=Field(55, 1),
    busy=Field(54, 1),
    last=Field(53, 1),
    secret=Field(52, 1),
    free=Field(48, 4),
    taken=Field(40, 8),
    version=Field(32, 8),
    **_COMMON,
)

LAYOUTS = {"request": REQUEST, "reply": REPLY}
SHARED = {
    "VERSION": VERSION,
    "REQUEST_SYNC": REQUEST_SYNC,
    "REPLY_SYNC": REPLY_SYNC,
    "MOST_WORDS": MOST_WORDS,
    "CRC_POLYNOMIAL": CRC_POLYNOMIAL,
    "CRC_BYTES": CRC_BYTES,
    "SILENCE_SECONDS": SILENCE_SECONDS,
}


def sv_package() -> list[str]:
    constants = {**SHARED, "PATIENCE_CYCLES": PATIENCE_CYCLES}
    lines = [BANNER, "package pqa_link_pkg;", "", "  // verilator lint_off UNUSEDPARAM"]
    lines += [f"  localparam int unsigned Link{camel(k)} = 'h{v:x};" for k, v in constants.items()]
    lines += ["  // verilator lint_on UNUSEDPARAM", ""]
    lines += sv_enum(Request, REQUEST.fields["kind"].width)
    for name, layout in LAYOUTS.items():
        lines += sv_struct(name, layout)
    return [*lines, "endpackage"]


def c_frames() -> list[str]:
    constants = {
        **SHARED,
        "BAUD": BAUD,
        "MOST_BYTES": FRAME_BYTES,
        "FILLER": FILLER,
        "FILLER_BYTES": FILLER_BYTES,
    }
    lines = [f"#define PQA_FRAME_{name} {value}u" for name, value in constants.items()]
    lines += ["#define PQA_FRAME_EACH_BAUD(X) " + " ".join(f"X({baud})" for baud in BAUDS)]
    lines += [f'#define PQA_FRAME_BAUDS_TEXT "{", ".join(map(str, BAUDS))}"']
    lines += [f"#define PQA_REQUEST_{kind.name} {kind.value}u" for kind in Request]
    for name, layout in LAYOUTS.items():
        lines += c_fields(name, layout)
    return c_header("PQA_FRAMES_H", [*lines, ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    write_whole(folder / "pqa_link_pkg.sv", sv_package())
    write_whole(folder / "pqa_frames.h", c_frames())


if __name__ == "__main__":
    main()
