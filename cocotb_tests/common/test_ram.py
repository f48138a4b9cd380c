"""pqa_ram against a list, with reads that collide with writes among the rest."""

import random

import cocotb
from cocotb.triggers import FallingEdge

from cocotb_tests.support.helpers import start
from cocotb_tests.support.runner import run_bench

WORDS = 4


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def only_a_read_that_collides_with_a_write_gives_a_wrong_word(dut):
    await start(dut)
    await FallingEdge(dut.clk_i)
    words, collisions = [None] * WORDS, 0
    for _ in range(500):
        written, read = random.randrange(WORDS), random.randrange(WORDS)
        writes, data = random.random() < 0.6, random.getrandbits(72)
        dut.write_i.value, dut.write_address_i.value, dut.write_data_i.value = writes, written, data
        dut.read_address_i.value = read
        await FallingEdge(dut.clk_i)
        if writes and written == read:
            assert int(dut.read_data_o.value) not in (words[read], data)
            collisions += 1
        else:
            assert words[read] in (None, int(dut.read_data_o.value))
        if writes:
            words[written] = data
    assert collisions > 0 and None not in words


def test_ram():
    run_bench(__file__, unit="ram", parameters={"AddressWidth": 2})
