"""The datagrams of the Ethernet link, and the script that writes their SystemVerilog and C copies.

docs/integrate/ethernet.md explains them. A datagram is a header, a body of words, and the CRC-32 of
all those bytes, each with its low byte first. These numbers are a public interface.
"""

import argparse
from enum import IntEnum
from ipaddress import IPv4Address
from pathlib import Path

from api import link
from api.generate import c_fields, sv_struct
from api.protocol import Field, Layout
from api.render import BANNER, c_header, camel, sv_enum, write_whole

VERSION = 1
# The default. The board takes a host only from the addresses that share its first three bytes.
ADDRESS = "192.168.213.2"
PORT = 0x5051
# They differ, so that an echo of a request is never taken for a reply.
COMMAND_SYNC = 0xC5
ANSWER_SYNC = 0x5C
# What a frame of 1,500 bytes leaves after the headers of IP and UDP.
MOST_BYTES = 1472
# A reply's words come in groups, each followed by one word of their tags.
GROUP_WORDS = 16
MOST_REPLY_WORDS = 10 * GROUP_WORDS
# The board's buffers. That of the coins stays under the driver's COIN_PADDING_BYTES.
INPUT_WORDS = {"PDI": 2048, "SDI": 1024, "RDI": 128, "KDI": 1024}
OUTPUT_WORDS = 2048
# News that is not urgent waits until this long after the last reply, to share the next one.
PATIENCE_CYCLES = 1024
# After this long without its host, and at most a second more, the board lets another take over.
GRACE_SECONDS = 1


class Signal(IntEnum):
    """Each but NONE empties the board's buffers, and begins a new epoch."""

    NONE = 0
    ABORT = 1
    ZEROISE = 2
    RELEASE = 3  # a zeroise, after which any host may take over


LAYOUTS = {
    # The first word of a request, and of a reply.
    "command": Layout(
        received=Field(48, 16),
        number=Field(32, 16),
        rewind=Field(10, 1),
        signal=Field(8, 2),
        sync=Field(0, 8),
    ),
    "answer": Layout(
        offset=Field(48, 16),
        number=Field(32, 16),
        words=Field(24, 8),
        version=Field(16, 8),
        busy=Field(10, 1),
        signal=Field(8, 2),
        sync=Field(0, 8),
    ),
    # The second word of both.
    "session": Layout(epoch=Field(32, 32), stamp=Field(0, 32)),
    # In a request's body, before each run of words for one port.
    "record": Layout(round=Field(16, 8), last=Field(10, 1), port=Field(8, 2), words=Field(0, 8)),
}
# The bits of a tag.
TAG_BITS = 4
TAGS = {"SECRET": 0, "LAST": 1, "ENDS_ROUND": 2}

SHARED = {
    "VERSION": VERSION,
    "COMMAND_SYNC": COMMAND_SYNC,
    "ANSWER_SYNC": ANSWER_SYNC,
    "GROUP_WORDS": GROUP_WORDS,
    "MOST_REPLY_WORDS": MOST_REPLY_WORDS,
    "OUTPUT_WORDS": OUTPUT_WORDS,
    "PATIENCE_CYCLES": PATIENCE_CYCLES,
    "GRACE_SECONDS": GRACE_SECONDS,
    "SILENCE_SECONDS": link.SILENCE_SECONDS,
    "CRC_POLYNOMIAL": link.CRC_POLYNOMIAL,
    "TAG_BITS": TAG_BITS,
    **{f"TAG_{name}": bit for name, bit in TAGS.items()},
    **{f"{port}_WORDS": words for port, words in INPUT_WORDS.items()},
}


def sv_package() -> list[str]:
    lines = [BANNER, "package pqa_datagram_pkg;", "", "  // verilator lint_off UNUSEDPARAM"]
    lines += [f"  localparam int unsigned {camel(k)} = 'h{v:x};" for k, v in SHARED.items()]
    lines += ["  // verilator lint_on UNUSEDPARAM", ""]
    lines += sv_enum(Signal, LAYOUTS["command"].fields["signal"].width)
    for name, layout in LAYOUTS.items():
        # A struct cannot have two members of one name.
        struct = enumerate(sv_struct(name, layout))
        lines += [line.replace(" reserved;", f" reserved_{n};") for n, line in struct]
    return [*lines, "endpackage"]


def c_datagrams() -> list[str]:
    constants = {**SHARED, "PORT": PORT, "MOST_BYTES": MOST_BYTES}
    lines = [f"#define PQA_UDP_{name} {value}u" for name, value in constants.items()]
    lines += [f"#define PQA_UDP_ADDRESS {int(IPv4Address(ADDRESS)):#x}u"]
    lines += [f'#define PQA_UDP_ADDRESS_TEXT "{ADDRESS}"']
    lines += [f"#define PQA_UDP_SIGNAL_{signal.name} {signal.value}u" for signal in Signal]
    for name, layout in LAYOUTS.items():
        lines += c_fields(name, layout)
    return c_header("PQA_DATAGRAMS_H", [*lines, ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    write_whole(folder / "pqa_datagram_pkg.sv", sv_package())
    write_whole(folder / "pqa_datagrams.h", c_datagrams())


if __name__ == "__main__":
    main()
