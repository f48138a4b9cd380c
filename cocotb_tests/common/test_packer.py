"""The gearbox from pieces to words."""

import itertools
import random

import cocotb
import pytest
from cocotb.triggers import ClockCycles, RisingEdge

from api.packets import to_words
from cocotb_tests.support.helpers import Sink, Source, cycle, pulse, start
from cocotb_tests.support.runner import run_bench


async def pack(dut, fields, gaps=0.0, stalls=0.0):
    """Send fields, each given as its pieces' lengths. Return the cycles that had no word."""
    pieces, words = [], []
    for counts in fields:
        tag, parts = random.randrange(4), [random.randbytes(count) for count in counts]
        for number, part in enumerate(parts, 1):
            data = int.from_bytes(part, "little")
            pieces.append(
                {"data": data, "count": len(part), "tag": tag, "flush": number == len(parts)}
            )
        padded = to_words(b"".join(parts))
        words += [
            {"data": w, "tag": tag, "last": n == len(padded)} for n, w in enumerate(padded, 1)
        ]

    inputs = {name: dut[f"{name}_i"] for name in pieces[0]}
    outputs = {name: dut[f"word_{name}_o"] for name in words[0]}
    source = Source(dut.clk_i, dut.valid_i, dut.ready_o, gaps=gaps, **inputs)
    sink = Sink(dut.clk_i, dut.word_valid_o, dut.word_ready_i, stalls=stalls, **outputs)
    began = cycle()
    cocotb.start_soon(source.send(pieces))
    for word in words:
        assert await sink.receive() == word
        assert not dut.empty_o.value
    idle = cycle() - began - len(words)
    await RisingEdge(dut.clk_i)
    assert (dut.empty_o.value, dut.word_valid_o.value, dut.word_data_o.value) == (1, 0, 0)
    return idle


def random_fields(dut, count):
    lengths = range(1, int(dut.MaxBytes.value) + 1)
    return [random.choices(lengths, k=random.randint(1, 12)) for _ in range(count)]


@cocotb.test(timeout_time=1, timeout_unit="ms")
@cocotb.parametrize(gaps=[0, 0.5], stalls=[0, 0.5])
async def packs_fields(dut, gaps, stalls):
    await start(dut)
    pairs = itertools.product(range(1, int(dut.MaxBytes.value) + 1), repeat=2)
    await pack(dut, [*pairs, *random_fields(dut, 100)], gaps, stalls)


@cocotb.test(timeout_time=100, timeout_unit="us")
async def keeps_up(dut):
    await start(dut)
    most = int(dut.MaxBytes.value)
    patterns = ([8], [9], [9, 9, 8]) if most == 9 else ()
    for pattern in patterns:
        assert await pack(dut, [pattern * n for n in range(1, 12)]) == 1
    # 40 pieces of 4 bytes take 40 cycles and make 20 words.
    assert await pack(dut, [[4] * 40]) == 20 + 1


@cocotb.test(timeout_time=100, timeout_unit="us")
@cocotb.parametrize(how=["clear_i", "rst_i"])
async def drops_and_zeroes_what_it_holds(dut, how):
    await start(dut)
    most = int(dut.MaxBytes.value)
    for cycles in range(1, 8):
        dut.data_i.value, dut.count_i.value = 256**most - 1, most
        await pulse(dut, dut.valid_i, cycles)
        await ClockCycles(dut.clk_i, 1)
        assert not dut.empty_o.value
        await pulse(dut, dut[how])
        await ClockCycles(dut.clk_i, 1)
        assert dut.empty_o.value
        assert (dut.rest_q.value, dut.u_out.skid_q.value, dut.word_data_o.value) == (0, 0, 0)
        await pack(dut, random_fields(dut, 2))


@pytest.mark.parametrize("most", [9, 4])
def test_packer(most):
    run_bench(__file__, unit="packer", parameters={"MaxBytes": most})
