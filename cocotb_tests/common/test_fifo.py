"""The FIFO, cycle by cycle against a queue."""

import random
from collections import deque

import cocotb
import pytest
from cocotb.triggers import FallingEdge

from cocotb_tests.support.helpers import dump_state, start, state_differences
from cocotb_tests.support.runner import run_bench


async def run_cycles(dut, queue, cycles, pushes=0.0, pops=0.0, drops=0.0):
    """Push, pop and drop with the given chances. Return the highest level."""
    highest = 0
    for _ in range(cycles):
        await FallingEdge(dut.clk_i)
        seen = (dut.level_o.value, dut.valid_o.value, dut.data_o.value)
        assert seen == (len(queue), bool(queue), queue[0] if queue else 0)
        highest = max(highest, len(queue))
        push = len(queue) < int(dut.Depth.value) and random.random() < pushes
        pop = random.random() < pops
        drop = random.choice(["clear_i", "rst_i"]) if random.random() < drops else None
        word = random.getrandbits(len(dut.data_i))
        dut.push_i.value, dut.ready_i.value = push, pop
        dut.data_i.value = word if pushes else 0
        dut.clear_i.value, dut.rst_i.value = drop == "clear_i", drop == "rst_i"
        if pop and queue:
            queue.popleft()
        if push:
            queue.append(word)
        if drop:
            queue.clear()
    return highest


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def behaves_as_a_queue(dut):
    await start(dut)
    queue = deque()
    assert await run_cycles(dut, queue, 100, pushes=1, pops=1) == 1
    assert await run_cycles(dut, queue, 300, pushes=0.9, pops=0.2) == dut.Depth.value
    for _ in range(30):
        await run_cycles(dut, queue, 100, random.random(), random.random(), drops=0.01)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def zeroes_what_was_read(dut):
    await start(dut)
    queue, depth = deque(), int(dut.Depth.value)
    for _ in range(20):
        await run_cycles(dut, queue, random.randint(1, 60), pushes=1, pops=random.random())
        await run_cycles(dut, queue, 2 * depth + 1, pops=1)
        assert [int(entry) for entry in dut.entries_q.value] == [0] * depth


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def forgets_everything_after_a_clear(dut):
    await start(dut)
    queue, dumps = deque(), []
    for _ in range(10):
        await run_cycles(dut, queue, random.randint(1, 60), pushes=1, pops=random.random())
        await run_cycles(dut, queue, 1, pushes=1, drops=1)
        await run_cycles(dut, queue, int(dut.Depth.value) + 1)
        dumps.append(dump_state(dut))
        assert state_differences(dumps[0], dumps[-1]) == []


@pytest.mark.parametrize(("width", "depth"), [(72, 16), (8, 2)])
def test_fifo(width, depth):
    run_bench(__file__, unit="fifo", parameters={"Width": width, "Depth": depth})
