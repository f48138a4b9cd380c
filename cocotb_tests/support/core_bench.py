"""What the benches of all the cores share: a driver, random hindrance, and a record of cycles."""

import random
from collections import defaultdict
from collections.abc import Hashable
from typing import ClassVar, Self

import cocotb

from api.packets import Split, fewest_segments, random_segments
from cocotb_tests.support.api_driver import ApiDriver, Reply
from cocotb_tests.support.helpers import Handle


class CoreBench:
    """A core's bench adds its operations, and checks each against the golden model."""

    CYCLE_LIMIT: ClassVar[int] = 100_000
    # The shares of idle cycles, on inputs and on outputs, among which `jitter` chooses.
    GAPS: ClassVar[tuple[float, ...]] = (0.1, 0.6)
    STALLS: ClassVar[tuple[float, ...]] = (0.1, 0.8)

    def __init__(self, dut: Handle) -> None:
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
