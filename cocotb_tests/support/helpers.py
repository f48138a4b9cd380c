"""What every bench needs: clock and reset, stream ends, and a dump of a design's state.

All randomness comes from `random`, which cocotb seeds from the printed SEED.
"""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Mapping
from typing import Any

from cocotb.clock import Clock
from cocotb.handle import ArrayObject, HierarchyArrayObject, HierarchyObject
from cocotb.simtime import get_sim_time
from cocotb.triggers import ClockCycles, RisingEdge

CLOCK_NS = 10
MONITOR = "u_contract"  # of a core's contract with its shell
# That monitor is no part of the design. Nor is the counter of a loop that Verilator did not unroll.
NO_STATE = re.compile(rf"\.({MONITOR}|unnamedblk\d+)$")

Handle = Any  # cocotb resolves a handle's children only at run time
Beat = Mapping[str, int]


def cycle() -> int:
    """The clock cycles since the simulation began."""
    return round(get_sim_time("ns")) // CLOCK_NS


async def pulse(dut: Handle, signal: Handle, cycles: int = 1) -> None:
    """Hold a signal high for the next `cycles` clock edges."""
    signal.value = 1
    await ClockCycles(dut.clk_i, cycles)
    signal.value = 0


async def start(dut: Handle) -> None:
    """Drive every input low, start the clock, and reset the design if it has a reset."""
    for name, port in dut._items():
        if name.endswith("_i") and name != "clk_i":
            port.value = [0] * len(port) if isinstance(port, ArrayObject) else 0
    Clock(dut.clk_i, CLOCK_NS, "ns", impl="gpi").start(start_high=False)
    if hasattr(dut, "rst_i"):
        await pulse(dut, dut.rst_i, 2)
    else:
        await RisingEdge(dut.clk_i)


class Source:
    """Drives a valid/ready stream: `Source(clk, valid, ready, data=dut.data_i, last=dut.last_i)`.

    Before each beat it idles, with noise on the fields, for as long as a draw falls below `gaps`.
    """

    def __init__(
        self, clock: Handle, valid: Handle, ready: Handle, *, gaps: float = 0.0, **fields: Handle
    ) -> None:
        self.gaps = gaps
        self._edge = RisingEdge(clock)
        self._valid, self._ready, self._fields = valid, ready, fields
        self.idle()

    def idle(self) -> None:
        """Withdraw any offer, as is needed after cancelling `send`."""
        self._valid.value = 0
        for field in self._fields.values():
            field.value = 0

    async def send(self, beats: Iterable[Beat]) -> None:
        """Return at the clock edge that takes the last beat."""
        for beat in beats:
            while random.random() < self.gaps:
                self._valid.value = 0
                for field in self._fields.values():
                    field.value = random.getrandbits(len(field))
                await self._edge
            self._valid.value = 1
            for name, field in self._fields.items():
                field.value = beat[name]
            await self._edge
            while not self._ready.value:
                await self._edge
        self.idle()


class Sink:
    """Takes beats from a valid/ready stream, stalling each cycle with probability `stalls`.

    It is ready only during `receive`, and fails the test if an offer changes before it is taken.
    """

    def __init__(
        self, clock: Handle, valid: Handle, ready: Handle, *, stalls: float = 0.0, **fields: Handle
    ) -> None:
        self.stalls = stalls
        self._edge = RisingEdge(clock)
        self._valid, self._ready, self._fields = valid, ready, fields
        self.idle()

    def idle(self) -> None:
        """Stop being ready, as is needed after cancelling `receive`."""
        self._ready.value = 0

    async def receive(self) -> dict[str, int]:
        """Return the next beat, at the clock edge that takes it."""
        held = None
        while True:
            ready = random.random() >= self.stalls
            self._ready.value = int(ready)
            await self._edge
            offer = None
            if self._valid.value:
                offer = {name: int(field.value) for name, field in self._fields.items()}
            assert held is None or offer == held, f"the offer {held} changed to {offer}"
            if ready and offer is not None:
                self.idle()
                return offer
            held = offer

    async def receive_packet(self) -> list[dict[str, int]]:
        """Return the beats up to and including one whose field `last` is set."""
        beats = [await self.receive()]
        while not beats[-1]["last"]:
            beats.append(await self.receive())
        return beats


def dump_state(handle: Handle) -> dict[str, str]:
    """Return every register, wire and memory word below a handle, by its full name."""
    if not isinstance(handle, HierarchyObject | HierarchyArrayObject | ArrayObject):
        return {handle._path: str(handle.value)}
    state: dict[str, str] = {}
    for child in handle:
        if not NO_STATE.search(child._path):
            state.update(dump_state(child))
    return state


def state_differences(first: Mapping[str, str], second: Mapping[str, str]) -> list[str]:
    """Return the names at which two dumps differ."""
    return [name for name in {**first, **second} if first.get(name) != second.get(name)]
