"""pqa_sponge against Python's SHAKE128, under the orders that an owner would give."""

import hashlib
import random
from itertools import batched

import cocotb
from cocotb.triggers import FallingEdge

from api.packets import to_bytes
from cocotb_tests.support.helpers import dump_state, start
from cocotb_tests.support.runner import run_bench

RATE, LANES, ROUNDS = 168, 21, 24
LOAD_INDEX, ORDER_LATENCY = 31, 3


def order(*, zero=0, index=None, add=0, copy=0, shift=0):
    step = index is not None
    return zero << 9 | step << 8 | (index or 0) << 3 | add << 2 | copy << 1 | shift


def padded_blocks(message):
    padded = bytearray(message + b"\x1f" + bytes(-(len(message) + 1) % RATE))
    padded[-1] |= 0x80
    return [int.from_bytes(block, "little") for block in batched(padded, RATE)]


def script(message, output_blocks, pauses):
    """Return an order, and perhaps a block for it to add, for each cycle."""
    steps = [({"zero": 1}, None)]
    for number, block in enumerate(padded_blocks(message)):
        steps.append(({"index": ROUNDS - 1 if number else LOAD_INDEX, "add": 1}, block))
        steps += [({"index": index}, None) for index in range(ROUNDS - 1)]
    steps.append(({"index": ROUNDS - 1}, None))
    for _ in range(output_blocks):
        for index in range(ROUNDS):
            steps.append(({"index": index, "copy": index == 0, "shift": 0 < index < LANES}, None))
    cycles = []
    for step in steps:
        while random.random() < pauses:
            cycles.append(({}, None))
        cycles.append(step)
    return cycles


async def play(dut, cycles):
    """Return the words that the orders bring out. block_i is noise unless an order takes it."""
    words, due = [], None
    for fields, block in cycles + [({}, None)] * ORDER_LATENCY:
        dut.order_i.value = order(**fields)
        dut.block_i.value = random.getrandbits(8 * RATE) if due is None else due
        due = block
        words.append(int(dut.word_o.value))
        await FallingEdge(dut.clk_i)
    moves = [n for n, (fields, _) in enumerate(cycles) if fields.get("copy") or fields.get("shift")]
    return [words[n + ORDER_LATENCY] for n in moves]


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def hashes_with_and_without_pauses(dut):
    await start(dut)
    await FallingEdge(dut.clk_i)
    for length in (0, 34, RATE - 1, RATE, 3 * RATE + 5):
        for pauses in (0, 0.3):
            message = random.randbytes(length)
            words = await play(dut, script(message, 2, pauses))
            assert to_bytes(words) == hashlib.shake_128(message).digest(2 * RATE)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def zeroing_and_shifting_leave_nothing(dut):
    await start(dut)
    await FallingEdge(dut.clk_i)

    def set_bits():
        state = dump_state(dut).items()
        return sum(value.count("1") for name, value in state if name.endswith(("bits_q", "added")))

    await play(dut, script(b"secret", 1, 0)[:-10])
    assert set_bits() > 0
    await play(dut, [({"zero": 1, "shift": 1}, None)] * LANES)
    assert set_bits() == 0


def test_sponge():
    run_bench(__file__, unit="sponge")
