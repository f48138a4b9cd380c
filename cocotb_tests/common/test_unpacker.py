"""The gearbox from words to pieces, cycle by cycle against a string of bytes."""

import itertools
import random

import cocotb
import pytest
from cocotb.triggers import FallingEdge

from cocotb_tests.support.helpers import start
from cocotb_tests.support.runner import run_bench


class Bench:
    def __init__(self, dut):
        self.dut = dut
        self.most = int(dut.MaxBytes.value)
        self.held = self.piece = b""

    async def run(self, cycles, word_counts, take_counts, gaps=0.0, pauses=0.0, drops=0.0):
        """Return how many words went in and how many pieces came out."""
        dut, words, takes = self.dut, 0, 0
        wanted = next(take_counts)
        for _ in range(cycles):
            await FallingEdge(dut.clk_i)
            assert dut.level_o.value == len(self.held)
            assert dut.data_o.value == int.from_bytes(self.piece, "little")
            word = random.randbytes(next(word_counts))
            offer = random.random() >= gaps
            take = len(self.held) >= wanted and random.random() >= pauses
            drop = random.choice(["clear_i", "rst_i"]) if random.random() < drops else None
            dut.word_data_i.value = int.from_bytes(word, "little")
            dut.word_count_i.value, dut.word_valid_i.value = len(word), offer
            dut.take_i.value, dut.take_count_i.value = take, wanted
            dut.clear_i.value, dut.rst_i.value = drop == "clear_i", drop == "rst_i"
            self.piece = b""
            if take:
                self.piece, self.held = self.held[:wanted], self.held[wanted:]
                takes, wanted = takes + 1, next(take_counts)
            if offer and dut.word_ready_o.value:
                self.held += word
                words += 1
            if drop:
                self.held = self.piece = b""
        return words, takes

    async def drop(self):
        await self.run(1, itertools.repeat(8), itertools.repeat(1), drops=1)


def draws(least, most):
    while True:
        yield random.choice([most, random.randint(least, most)])


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def gives_out_the_bytes_that_came_in(dut):
    await start(dut)
    bench = Bench(dut)
    for gaps, pauses in itertools.product([0, 0.3, 0.8], repeat=2):
        _, takes = await bench.run(600, draws(0, 8), draws(1, bench.most), gaps, pauses, 0.01)
        assert takes > 30


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def keeps_up(dut):
    await start(dut)
    bench, whole = Bench(dut), itertools.repeat(8)
    for counts in (
        *map(itertools.repeat, range(1, min(bench.most, 8) + 1)),
        draws(1, min(bench.most, 8)),
    ):
        await bench.drop()
        assert (await bench.run(60, whole, counts))[1] == 60 - 1
    for pattern in ([9], [9, 9, 8]) if bench.most == 9 else ():
        await bench.drop()
        assert (await bench.run(100, whole, itertools.cycle(pattern)))[0] == 100


@cocotb.test(timeout_time=10, timeout_unit="us")
async def a_clear_zeroes_the_ring(dut):
    await start(dut)
    bench = Bench(dut)
    await bench.run(5, itertools.repeat(8), itertools.repeat(1))
    assert dut.ring_q.value != 0
    await bench.drop()
    await FallingEdge(dut.clk_i)
    assert (dut.ring_q.value, dut.data_o.value) == (0, 0)


@pytest.mark.parametrize("most", [9, 4])
def test_unpacker(most):
    run_bench(__file__, unit="unpacker", parameters={"MaxBytes": most})
