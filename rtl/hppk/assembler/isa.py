"""The instruction set of pqa_engine. Run as a script, it writes the SystemVerilog copy."""

import sys
from enum import IntEnum
from pathlib import Path

from api.protocol import Field, Layout
from api.render import camel, sv_enum, write_whole

ENGINES = 2
THREADS = 4  # of each engine
LANES = 4
ALL_LANES = (1 << LANES) - 1
LIMB_BYTES = 9
LIMB_BITS = 8 * LIMB_BYTES
BASE = 1 << LIMB_BITS
GUARD_BITS = 8
BIAS_LOG2 = 4
# From the issue of an instruction to the issue of one that may use its effect.
LATENCY = 8
# Limb k of inverter n has the index n * INVERTER_LIMBS + k, and then both run in step. With
# OWN_INVERTER_BIT in the index, a thread uses only the inverter that has its own parity.
OWN_INVERTER_BIT = 3
INVERTERS = 2
INVERTER_LIMBS = 4
INVERTER_STEPS_BITS = 10
# The exponentiator raises a value of each lane to POWER_EXPONENT, modulo 2^64 - POWER_OFFSET.
POWER_OFFSET = 59
POWER_EXPONENT = ((1 << 64) - POWER_OFFSET - 5) // 8  # for Atkin's square root
POWER_BITS = 65
# Each engine has this many SHA-256 units.
HASH_UNITS = 2

# A thread's view of each lane's file. The sender can read the first words of its working memory.
SCRATCH = range(0, 192)
OUTBOX = range(0, 128)
PRIVATE_SLOT = range(256, 320)
PUBLIC_SLOT = range(320, 511)
ONE_ADDRESS = 511  # as operand a, the number 1
# A program tells the sender at most this many times that more of its results are ready.
MARKS = 4


class Op(IntEnum):
    """Each but the two checks writes address d in the lanes of its mask."""

    NOP = 0  # writes zero
    PUT = 1  # b in one lane, to a Sink
    CHECK = 2  # fails with cause a unless b is odd in each lane of the mask
    CHECK_DRAW = 3  # the same in a single attempt; otherwise it decides whether its step repeats
    TAKE = 4  # the next `index` bytes of input
    COPY = 5  # b in one lane
    GET = 6  # a limb of a Source
    GET_AND_PASS = 7  # and give the turn to the next request
    ADD = 8  # these five are pqa_mac's operations on a and b, and write the sum's low limb
    SUBTRACT = 9
    LOAD = 10
    BIAS = 11
    SHIFT = 12
    HIGH = 13  # a LOAD that writes the product's high limb


END_OF_INPUT_BIT = 0  # of a TAKE's port


class Sink(IntEnum):
    MODULUS = 0  # limb `index`
    VALUE = 1  # limb `index`
    INVERT = 2  # b is the number of steps
    DIVIDE = 3  # b is the divisor
    BASE = 4  # the next of the exponentiator's values
    RAISE = 5
    HASH = 6  # 8 bytes for the SHA-256 unit in bit 0 of `index`


END_OF_SECRET_BIT = 1  # of the index of a PUT to HASH


class Source(IntEnum):
    """A GET's lane field holds the two flags below."""

    INVERSE = 0  # limb `index`
    IS_UNIT = 1  # of the inverter that has limb `index`
    QUOTIENT = 2
    POWER = 3  # of value `index`
    MESSAGE_DIGEST = 4  # from 32-bit piece `index`
    SECRET_DIGEST = 5  # the first piece of SHA-256 unit `index`


WIDE_BIT = 0  # a whole limb; of a digest, two pieces from an even index
RELEASE_BIT = 1  # the unit erases itself, and is free for its next work


class Turn(IntEnum):
    """Who shares a unit. Its users take it in the order of their requests."""

    NONE = 0
    CORE = 1  # all threads
    ENGINE = 2  # the threads of one engine
    PARITY = 3  # the even threads of one engine, or the odd ones


class Action(IntEnum):
    """What follows a step."""

    CONTINUE = 0
    REDRAW = 1  # the same step again if it rejected its draw, else the next
    FINISH = 2


def _packed(**widths: int) -> Layout:
    """Fields from the highest to the lowest, with no gaps."""
    low, fields = sum(widths.values()), {}
    for name, bits in widths.items():
        low -= bits
        fields[name] = Field(low, bits)
    return Layout(**fields)


STEP_ADDRESS_BITS = 10
SEND_ADDRESS_BITS = 12
CODE = _packed(
    op=4,
    a=9,
    b_is_constant=1,
    b=9,
    d=9,
    lanes=4,
    pause=3,  # the thread's idle cycles after this instruction
    holds=1,  # the next instruction goes on with its sum, so no other thread may come between
    marks=1,  # more results are ready for the sender
    waits=1,  # for the turn, and in a GET for the unit's result too
    turn=2,
)
# What the moves keep in the place of operand a.
MOVE = _packed(lane=2, port=3, index=4)
STEP = _packed(action=2, length=10, first=15)
# One limb of a result. It waits for mark number `mark`, counted from 0.
SEND = _packed(mark=2, lane=2, address=7, count=4, is_secret=1, ends_field=1, in_last_field=1)
PROGRAM = _packed(
    first_step=27,  # a copy, which saves its lookup
    entry=STEP_ADDRESS_BITS,
    last_word=8,  # of the working memory that it writes
    first_send=SEND_ADDRESS_BITS,
    last_send=SEND_ADDRESS_BITS,
    redraws=1,
    hashes_long=1,  # its message goes to SHA-512
    hashes_sha384=1,
)


def width(layout: Layout) -> int:
    return sum(field.width for field in layout.fields.values())


def _struct(name: str, layout: Layout) -> list[str]:
    members = [f"    logic [{f.width - 1}:0] {key};" for key, f in layout.fields.items()]
    return ["  typedef struct packed {", *members, f"  }} {name}_t;", ""]


def sv_package() -> list[str]:
    constants = (
        *("ENGINES", "THREADS", "LANES", "LIMB_BITS", "GUARD_BITS", "BIAS_LOG2", "LATENCY"),
        *("INVERTERS", "INVERTER_LIMBS", "INVERTER_STEPS_BITS", "OWN_INVERTER_BIT"),
        *("POWER_OFFSET", "POWER_BITS", "HASH_UNITS", "ONE_ADDRESS", "MARKS"),
        *("END_OF_INPUT_BIT", "END_OF_SECRET_BIT", "WIDE_BIT", "RELEASE_BIT"),
    )
    vectors = {
        "limb": LIMB_BITS,
        "address": CODE.fields["a"].width,
        "code_address": STEP.fields["first"].width,
        "step_address": STEP_ADDRESS_BITS,
        "send_address": SEND_ADDRESS_BITS,
    }
    port = MOVE.fields["port"]
    return [
        "// Generated from rtl/hppk/assembler/isa.py. Do not edit.",
        "package pqa_isa_pkg;",
        "",
        "  // verilator lint_off UNUSEDPARAM",
        *(f"  localparam int unsigned {camel(name)} = {globals()[name]};" for name in constants),
        f"  localparam logic [63:0] PowerExponent = 64'h{POWER_EXPONENT:x};",
        "  // verilator lint_on UNUSEDPARAM",
        "",
        *(f"  typedef logic [{bits - 1}:0] {name}_t;" for name, bits in vectors.items()),
        "",
        *sv_enum(Op, CODE.fields["op"].width),
        *sv_enum(Turn, CODE.fields["turn"].width),
        *sv_enum(Sink, port.width),
        *sv_enum(Source, port.width),
        *sv_enum(Action, STEP.fields["action"].width),
        *_struct("code", CODE),
        *_struct("move", MOVE),
        *_struct("step", STEP),
        *_struct("send", SEND),
        *_struct("program", PROGRAM),
        "endpackage",
    ]


if __name__ == "__main__":
    write_whole(Path(sys.argv[1]), sv_package())
