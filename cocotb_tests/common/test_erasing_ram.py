"""pqa_erasing_ram against a list, with both ports busy in every cycle."""

import random

import cocotb
from cocotb.triggers import FallingEdge

from cocotb_tests.support.helpers import start
from cocotb_tests.support.runner import run_bench

WORDS = 8


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def a_read_gives_the_word_that_it_erases(dut):
    await start(dut)
    await FallingEdge(dut.clk_i)
    words = [None] * WORDS
    for _ in range(1000):
        written, read = random.sample(range(WORDS), 2)
        writes, erases, data = random.random() < 0.6, random.random() < 0.4, random.getrandbits(18)
        dut.write_i.value, dut.write_address_i.value, dut.write_data_i.value = writes, written, data
        dut.erase_i.value, dut.read_address_i.value = erases, read
        await FallingEdge(dut.clk_i)
        assert words[read] in (None, int(dut.read_data_o.value))
        if erases:
            words[read] = 0
        if writes:
            words[written] = data
    assert None not in words


def test_erasing_ram():
    run_bench(__file__, unit="erasing_ram", parameters={"AddressWidth": 3})
