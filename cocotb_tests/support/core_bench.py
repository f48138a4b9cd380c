"""What the benches of all the cores share: a driver, random hindrance, a record of cycles, and
the scenarios that every core must pass.
"""

import random
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable, Iterable
from typing import ClassVar, Self

import cocotb
from cocotb.handle import HierarchyObject
from cocotb.triggers import ClockCycles

from api.packets import Request, Split, fewest_segments, random_segments
from api.protocol import Cause, Opcode
from cocotb_tests.support.api_driver import ApiDriver, Reply, Stop
from cocotb_tests.support.helpers import MONITOR, Handle, dump_state, state_differences


def _has_monitor(scope: Handle, levels: int) -> bool:
    """Verilator says nothing when a `bind` finds no module to bind to."""
    parts = (part for part in scope if isinstance(part, HierarchyObject)) if levels else ()
    return hasattr(scope, MONITOR) or any(_has_monitor(part, levels - 1) for part in parts)


class CoreBench:
    """A core's bench adds its operations, and checks each against the golden model."""

    CYCLE_LIMIT: ClassVar[int] = 100_000
    # The shares of idle cycles, on inputs and on outputs, among which `jitter` chooses.
    GAPS: ClassVar[tuple[float, ...]] = (0.1, 0.6)
    STALLS: ClassVar[tuple[float, ...]] = (0.1, 0.8)

    def __init__(self, dut: Handle) -> None:
        assert _has_monitor(dut, levels=2), "nothing checks the core's contract with its shell"
        self.dut = dut
        self.driver = ApiDriver(dut, limit=self.CYCLE_LIMIT)
        self.cycles: defaultdict[Hashable, set[int]] = defaultdict(set)

    @classmethod
    async def start(cls, dut: Handle) -> Self:
        bench = cls(dut)
        await bench.driver.start()
        return bench

    def jitter(self, on: bool = True) -> None:
        self.driver.gaps = random.choice(self.GAPS) if on else 0
        self.driver.stalls = random.choice(self.STALLS) if on else 0

    @property
    def is_hindered(self) -> bool:
        return bool(self.driver.gaps or self.driver.stalls)

    @property
    def split(self) -> Split:
        return random_segments if self.is_hindered else fewest_segments

    def note_cycles(self, kind: Hashable, reply: Reply) -> None:
        """Instructions of one kind must take equal cycles, unless the streams hindered them."""
        if not self.is_hindered:
            self.cycles[kind].add(reply.cycles)

    def check_constant_time(self) -> None:
        cocotb.log.info("cycles: %s", dict(self.cycles))
        assert {len(counts) for counts in self.cycles.values()} == {1}, self.cycles

    async def check_refusal(self, packets: Request, cause: Cause) -> None:
        reply = await self.driver.run(packets)
        assert (reply.cause, reply.public, reply.secret) == (cause, b"", b"")

    async def check_refusals(self, *cases: tuple[Request, Cause]) -> None:
        """Each malformed instruction fails with its cause and no output, under fresh hindrance."""
        for packets, cause in cases:
            self.jitter()
            await self.check_refusal(packets, cause)

    async def cut_short(self, packets: Request, moment: int, how: Stop) -> None:
        """Stop an instruction after `moment` cycles, by which it must not have ended."""
        assert await self.driver.interrupt(packets, moment, how) is None, (moment, how)

    async def check_aborts(
        self, spans: Iterable[tuple[Request, int]], check_wiped: Callable[[], None]
    ) -> None:
        """Abort each instruction within the cycles that it surely lasts. Each abort must wipe."""
        for packets, cycles in spans:
            await self.cut_short(packets, random.randrange(1, cycles), "abort")
            check_wiped()

    async def quiet_state(self, settling_cycles: int = 2) -> dict[str, str]:
        """Every register and memory. The driver's own wires are among them, so it clears those."""
        for stream in ("pdi", "sdi", "rdi", "kdi"):
            if hasattr(self.dut, f"{stream}_data_i"):
                self.dut[f"{stream}_data_i"].value = 0
        await ClockCycles(self.dut.clk_i, settling_cycles)
        return dump_state(self.dut)

    async def check_no_trace(
        self, prepare: Callable[[], Awaitable[Request]], moment: int, how: Stop
    ) -> dict[str, str]:
        """Two runs with different secrets, stopped at the same moment, must leave the same state.

        `prepare` loads fresh secrets, and returns the instruction to stop. Returns that state.
        """
        states = []
        for _ in range(2):
            await self.cut_short(await prepare(), moment, how)
            states.append(await self.quiet_state())
        assert state_differences(*states) == [], (moment, how)
        return states[0]


class KeySlotBench(CoreBench, ABC):
    """The bench of a core whose key slots and working memory it can look into."""

    @abstractmethod
    def check_wiped(self) -> None: ...

    @abstractmethod
    def holds_a_public_key(self) -> bool: ...

    @abstractmethod
    def holds_a_private_key(self) -> bool: ...

    async def check_aborted_load_and_zeroise(self, load_public: Request, moment: int) -> None:
        """With both keys loaded, an aborted load empties its own slot, and ZEROISE the other."""
        await self.cut_short(load_public, moment, "abort")
        self.check_wiped()
        assert self.holds_a_private_key() and not self.holds_a_public_key()
        assert (await self.driver.execute(Opcode.ZEROISE)).cause is Cause.NONE
        assert not self.holds_a_private_key()
