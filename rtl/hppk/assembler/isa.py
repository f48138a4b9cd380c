"""The instruction set of pqa_engine. Run as a script, it writes the SystemVerilog copy."""

import sys
from enum import IntEnum
from pathlib import Path

from api.protocol import Field, Layout
from api.render import camel, sv_enum, write_whole

LANES = 4
ALL_LANES = (1 << LANES) - 1
LIMB_BYTES = 9
LIMB_BITS = 8 * LIMB_BYTES
BASE = 1 << LIMB_BITS
GUARD_BITS = 8
BIAS_LOG2 = 4
# From the issue of an instruction to the issue of one that may use its effect.
LATENCY = 8
# The inverters run in step. Limb k of inverter n has the index n * INVERTER_LIMBS + k.
INVERTERS = 2
INVERTER_LIMBS = 4
INVERTER_STEPS_BITS = 10
# The exponentiator raises a value of each lane to POWER_EXPONENT, modulo 2^64 - POWER_OFFSET.
POWER_OFFSET = 59
POWER_EXPONENT = ((1 << 64) - POWER_OFFSET - 5) // 8  # for Atkin's square root
POWER_BITS = 65
# Messages from the lanes go to this many hash units in turn, and their digests are read in turn.
HASH_UNITS = 2

# Each lane's file. Working memory is wiped by every program, the keys only on request.
SCRATCH = range(0, 256)
KEYS = range(256, 511)
ONE_ADDRESS = 511  # as operand a, the number 1
# Step 0 wipes the keys and goes on to step 1, which wipes the working memory.
WIPE_KEYS_STEP = 0
WIPE_SCRATCH_STEP = 1


class Op(IntEnum):
    """Each writes address d in the lanes of its mask. The first three write zero."""

    NOP = 0
    SEND = 1  # the low `index` bytes of b in one lane, to a Stream
    PUT = 2  # b in one lane, to a Sink
    CHECK = 3  # writes nothing: fails with cause a unless b is odd in each lane of the mask
    TAKE = 4  # the next `index` bytes of input
    COPY = 5  # b in one lane
    GET = 6  # a limb of a Source
    ADD = 8  # these five are pqa_mac's operations on a and b, and write the sum's low limb
    SUBTRACT = 9
    LOAD = 10
    BIAS = 11
    SHIFT = 12


class Stream(IntEnum):
    PUBLIC = 0
    SECRET = 1
    HASH = 2


END_OF_FIELD_BIT = 2  # of a SEND's port


class Sink(IntEnum):
    CLEAR_INVERTERS = 0
    MODULUS = 1  # limb `index`
    VALUE = 2  # limb `index`
    INVERT = 3  # b is the number of steps
    DIVIDE = 4  # b is the divisor
    BASE = 5  # the next of the exponentiator's values
    RAISE = 6


class Source(IntEnum):
    INVERSE = 0  # limb `index`
    IS_UNIT = 1  # of the inverter that has limb `index`
    QUOTIENT = 2
    DIGEST = 3  # from 32-bit piece `index`; the lane field holds the two flags below
    POWER = 4  # of value `index`


DIGEST_WIDE_BIT = 0  # two pieces, from an even index
DIGEST_RELEASE_BIT = 1  # the hash may go on to its next message


class Action(IntEnum):
    """What follows a step."""

    CONTINUE = 0
    REDRAW = 1  # the same step again if it rejected its draw, else the next
    FINISH = 2


CODE = Layout(
    op=Field(35, 4),
    a=Field(26, 9),
    b_is_constant=Field(25, 1),
    b=Field(16, 9),
    d=Field(7, 9),
    lanes=Field(3, 4),
    pause=Field(0, 3),  # idle cycles after this instruction
)
# What the moves keep in the place of operand a.
MOVE = Layout(lane=Field(7, 2), port=Field(4, 3), index=Field(0, 4))
STEP = Layout(action=Field(25, 2), length=Field(15, 10), first=Field(0, 15))
STEP_ADDRESS_BITS = 10


def width(layout: Layout) -> int:
    return sum(field.width for field in layout.fields.values())


def _struct(name: str, layout: Layout) -> list[str]:
    members = [f"    logic [{f.width - 1}:0] {key};" for key, f in layout.fields.items()]
    return ["  typedef struct packed {", *members, f"  }} {name}_t;", ""]


def sv_package() -> list[str]:
    constants = (
        *("LANES", "LIMB_BITS", "GUARD_BITS", "BIAS_LOG2", "LATENCY", "ONE_ADDRESS"),
        *("INVERTERS", "INVERTER_LIMBS", "INVERTER_STEPS_BITS"),
        *("POWER_OFFSET", "POWER_BITS", "HASH_UNITS"),
        *("WIPE_KEYS_STEP", "WIPE_SCRATCH_STEP"),
        *("END_OF_FIELD_BIT", "DIGEST_WIDE_BIT", "DIGEST_RELEASE_BIT"),
    )
    vectors = {
        "limb": LIMB_BITS,
        "address": CODE.fields["a"].width,
        "code_address": STEP.fields["first"].width,
        "step_address": STEP_ADDRESS_BITS,
    }
    port, index = MOVE.fields["port"], MOVE.fields["index"]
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
        *sv_enum(Stream, END_OF_FIELD_BIT),
        *sv_enum(Sink, port.width),
        *sv_enum(Source, port.width),
        *sv_enum(Action, STEP.fields["action"].width),
        *_struct("code", CODE),
        *_struct("move", MOVE),
        *_struct("step", STEP),
        *_struct("piece", Layout(port=port, count=index, data=Field(0, LIMB_BITS))),
        "endpackage",
    ]


if __name__ == "__main__":
    write_whole(Path(sys.argv[1]), sv_package())
