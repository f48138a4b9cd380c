"""The Gauss-Jordan array, with its pivot search, against the golden model."""

import random

import cocotb
import pytest
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge

from cocotb_tests.support.helpers import dump_state, pulse, start, state_differences
from cocotb_tests.support.runner import run_bench
from golden import model


class Array:
    def __init__(self, dut):
        self.dut = dut
        self.bits, self.size = int(dut.Bits.value), int(dut.Size.value)
        self.latency = self.size * int(dut.CyclesPerPivot.value) + 2

    @classmethod
    async def start(cls, dut):
        array = cls(dut)
        await start(dut)
        await array.clear()
        return array

    async def clear(self):
        await pulse(self.dut, self.dut.clear_i, self.size + 4)

    def vector(self, density=1.0):
        draws = (random.getrandbits(self.bits) for _ in range(self.size))
        return [draw if random.random() < density else 0 for draw in draws]

    def matrix(self, density=1.0):
        return [self.vector(density) for _ in range(self.size)]

    def pack(self, vector):
        return sum(element << self.bits * i for i, element in enumerate(vector))

    async def load(self, matrix, y):
        """Return one cycle after solve_i. Between pushes the column is noise."""
        dut, edge = self.dut, RisingEdge(self.dut.clk_i)
        for number, column in enumerate([*zip(*matrix, strict=True), y]):
            while random.random() < 0.2:
                await edge
                dut.column_i.value = self.pack(self.vector())
            dut.push_i.value, dut.solve_i.value = 1, number == self.size
            await edge
            dut.push_i.value = dut.solve_i.value = 0
            dut.column_i.value = self.pack(column)

    async def check(self, matrix, y):
        """Return whether the system is regular."""
        await self.load(matrix, y)
        for cycle in range(1, self.latency + 1):
            await FallingEdge(self.dut.clk_i)
            assert self.dut.done_o.value == (cycle == self.latency)
        expected = model.tower_solve(matrix, y)
        for _ in range(random.choice((0, 3))):
            await FallingEdge(self.dut.clk_i)
            assert not self.dut.done_o.value
        assert self.dut.singular_o.value == (expected is None), matrix
        assert expected is None or self.dut.solution_o.value == self.pack(expected), (matrix, y)
        return expected is not None


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def solves_in_a_fixed_time(dut):
    array = await Array.start(dut)
    size = array.size
    # Permutations need a pivot from another row at nearly every step.
    for order in range(size), range(size)[::-1], [*range(1, size), 0]:
        matrix = [[int(j == i) for j in range(size)] for i in order]
        assert await array.check(matrix, array.vector())
    densities = [1.0, 0.5, 0.25] * 25
    verdicts = {await array.check(array.matrix(d), array.vector()) for d in densities}
    assert verdicts == {False, True}


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def finds_a_missing_pivot_at_any_step(dut):
    array = await Array.start(dut)
    for step in range(array.size):
        matrix = array.matrix()
        for row in matrix:
            row[step] = row[step - 1] if step else 0
        assert not await array.check(matrix, array.vector())
    assert not await array.check(array.matrix(0), array.vector(0))  # consistent, but singular


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def clear_wipes_it(dut):
    array = await Array.start(dut)

    async def settled_state():
        dut.column_i.value = 0
        await ClockCycles(dut.clk_i, 3)
        await FallingEdge(dut.clk_i)
        return dump_state(dut)

    clean = await settled_state()
    for moment in range(1, 6):
        await array.load(array.matrix(), array.vector())
        await ClockCycles(dut.clk_i, moment)
        await array.clear()
        assert state_differences(clean, await settled_state()) == []
        await array.check(array.matrix(), array.vector())
        await pulse(dut, dut.clear_i)
        assert state_differences(clean, await settled_state()) == []


# The cores' benches run the two shipping sizes.
@pytest.mark.parametrize(("bits", "size", "cycles"), [(8, 12, 1), (4, 7, 2), (4, 13, 3)])
def test_gf_gauss_jordan(bits, size, cycles):
    parameters = {"Bits": bits, "Size": size, "CyclesPerPivot": cycles}
    run_bench(__file__, unit="gf_gauss_jordan", parameters=parameters)


def test_hls_gf_gauss_jordan():
    run_bench(__file__, unit="hls_gf_gauss_jordan")
