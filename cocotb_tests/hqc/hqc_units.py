"""What the benches of the hqc core's units share. They act between rising edges."""

from cocotb.triggers import ClockCycles, FallingEdge

from api.schemes.hqc import HQC_SETS, HqcSet
from cocotb_tests.support.helpers import Handle, cycle, start

DRAIN_CYCLES = 20


async def tick(dut: Handle, cycles: int = 1) -> None:
    await ClockCycles(dut.clk_i, cycles, FallingEdge)


async def strobe(dut: Handle, signal: Handle) -> None:
    signal.value = 1
    await tick(dut)
    signal.value = 0


async def begin(dut: Handle, swept_words: int) -> None:
    """Flush the random state out, as a wipe does."""
    await start(dut)
    dut.clear_i.value = 1
    await tick(dut, DRAIN_CYCLES)
    for address in range(swept_words):
        dut.sweep_address_i.value = address
        await strobe(dut, dut.sweeps_i)
    await tick(dut, DRAIN_CYCLES)
    dut.clear_i.value = 0


async def choose(dut: Handle, entry: HqcSet) -> None:
    """Change the set after a clear, as between two operations."""
    await strobe(dut, dut.clear_i)
    dut.set_i.value = HQC_SETS.index(entry)
    await tick(dut, 4)


async def run_job(dut: Handle, launch: Handle, busy: Handle) -> int:
    """Launch a unit, and return the cycles for which it is busy."""
    await strobe(dut, launch)
    began = cycle()
    assert busy.value
    await FallingEdge(busy)
    await tick(dut)
    return cycle() - began


def words_of(ram: Handle) -> list[int]:
    return [int(word) for word in ram.value]
