"""Drives any core through the ports of the hardware API, and checks the protocol as it goes.

    driver = ApiDriver(dut, gaps=0.3, stalls=0.3)
    await driver.start()
    await driver.execute(Opcode.LOAD_PUBLIC, set_id, public_key)
    reply = await driver.execute(Opcode.ENCAPS, set_id, coins=coins)
    replies = await driver.run_stream(
        [request(Opcode.ENCAPS, set_id, with_key=key, coins=coins, overlap=True) for key in keys]
    )

`run` sends any packets, malformed ones too. `interrupt` and `interrupt_stream` cut work short.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import Literal

import cocotb
from cocotb.triggers import FallingEdge, RisingEdge

from api.packets import Request, Split, fewest_segments, request, to_words
from api.protocol import Opcode
from cocotb_tests.support import helpers
from cocotb_tests.support.api_ledger import Ledger, Reply, framed, most_in_flight, span
from cocotb_tests.support.api_ports import InputPort, OutputPort
from cocotb_tests.support.helpers import Handle

__all__ = ["STOPS", "WIPE_LIMIT", "ApiDriver", "Reply", "Stop", "most_in_flight", "span"]

# The protocol allows a wipe about 2,100 cycles.
WIPE_LIMIT = 2100

Stop = Literal["abort", "zeroise", "rst"]
STOPS: tuple[Stop, ...] = ("abort", "zeroise", "rst")


class _Purse:
    """Offers a stream's coins as a host does, and checks that each request takes only its own.

    The coins of the request after one with `overlap` wait right behind that one's. Any others wait
    for the status before them. What a request has left at its status is withdrawn.
    """

    def __init__(self, rdi: InputPort, requests: Sequence[Request]) -> None:
        self._rdi, self._requests = rdi, requests
        self._owners: deque[int] = deque()  # of each word at the port
        self._offered = 0  # requests
        self.settle(answered=0)

    def settle(self, answered: int) -> None:
        spare = sum(owner < answered for owner in self._owners)
        self._rdi.drop(spare)
        for _ in range(spare):
            self._owners.popleft()
        while self._offered < len(self._requests) and (
            self._offered == answered or self._requests[self._offered - 1].instruction["overlap"]
        ):
            words = to_words(self._requests[self._offered].coins)
            self._rdi.add(words)
            self._owners.extend([self._offered] * len(words))
            self._offered += 1

    def took(self, youngest: int) -> None:
        owner = self._owners.popleft()
        assert owner == youngest, f"request {youngest} takes a coin of request {owner}"


class ApiDriver:
    """`gaps` and `stalls` are the chances that an input idles or an output waits in a cycle.

    A request that has no status `limit` cycles after the one before fails the test. Coins are
    padded with zeros to a whole word.
    """

    def __init__(
        self, dut: Handle, *, gaps: float = 0.0, stalls: float = 0.0, limit: int = 100_000
    ) -> None:
        self.gaps, self.stalls, self.limit = gaps, stalls, limit
        self._dut = dut
        self._edge = RisingEdge(dut.clk_i)
        names = ("pdi", "sdi", "rdi", "kdi")
        self._inputs = {n: InputPort(dut, n) for n in names if hasattr(dut, f"{n}_valid_i")}
        self._pdo, self._sdo = OutputPort(dut, "pdo"), OutputPort(dut, "sdo")
        self._may_wipe = False  # a core may stay busy after a load that failed

    async def start(self) -> None:
        """Start the clock, reset the core and wait until it is ready."""
        await helpers.start(self._dut)
        await self._wait_for_wipe()

    async def execute(
        self,
        opcode: Opcode,
        set_id: int = 0,
        *fields: bytes,
        coins: bytes = b"",
        split: Split = fewest_segments,
        with_key: bytes | None = None,
        keep_key: bool = False,
    ) -> Reply:
        """Run one well-framed instruction with its input fields, in order."""
        packets = request(
            opcode, set_id, *fields, coins=coins, split=split, with_key=with_key, keep_key=keep_key
        )
        return await self.run(packets)

    async def run(self, packets: Request) -> Reply:
        return (await self.run_stream([packets]))[0]

    async def run_stream(self, requests: Sequence[Request]) -> list[Reply]:
        """Run instructions whose packets all wait at the ports from the start."""
        return await self._serve(requests)

    async def interrupt(self, packets: Request, cycles: int, how: Stop) -> Reply | None:
        """Serve an instruction for `cycles` edges, then `stop`. Return its reply, if it had one."""
        return next(iter(await self.interrupt_stream([packets], cycles, how)), None)

    async def interrupt_stream(
        self, requests: Sequence[Request], cycles: int, how: Stop
    ) -> list[Reply]:
        """Serve a stream for `cycles` edges, then `stop`. Return the replies that came before."""
        replies = await self._serve(requests, cycles)
        await self.stop(how)
        return replies

    async def abort_at_status(self, packets: Request) -> None:
        """Raise abort_i at the very edge that takes the status, which `interrupt` cannot do."""
        dut = self._dut
        served = cocotb.start_soon(self.run(packets))
        while not (dut.pdo_valid_o.value and dut.pdo_last_o.value and dut.pdo_ready_i.value):
            await FallingEdge(dut.clk_i)
        dut.abort_i.value = 1
        await served
        dut.abort_i.value = 0
        await self._wait_for_wipe()

    async def stop(self, how: Stop) -> int:
        """Pulse abort_i, zeroise_i or rst_i. Return the cycles until the core is ready again."""
        for source in self._inputs.values():
            source.flush()
        for sink in (self._pdo, self._sdo):
            sink.drive(stalls=1.0)
        await helpers.pulse(self._dut, self._dut[f"{how}_i"])
        return await self._wait_for_wipe()

    async def wait_until_idle(self) -> int:
        """Return the cycles for which the core is still busy, as it may be after a failed load."""
        self._may_wipe = False
        for sink in (self._pdo, self._sdo):
            sink.begin()
            sink.ended = True
        for cycles in range(WIPE_LIMIT):
            await self._edge
            self._pdo.sample()
            self._sdo.sample()
            busy = bool(self._dut.busy_o.value)
            ready = {name for name, source in self._inputs.items() if source.ready.value}
            assert ready <= {"pdi"}, "a closed port is ready"
            assert bool(ready) != busy, "pdi must open as busy_o falls"
            if not busy:
                return cycles
        raise AssertionError(f"still busy after {WIPE_LIMIT} cycles")

    async def _wait_for_wipe(self) -> int:
        cycles = await self.wait_until_idle()
        assert cycles > 0, "busy_o did not rise"
        return cycles

    async def _serve(self, requests: Sequence[Request], cycles: int | None = None) -> list[Reply]:
        inputs, pdo, sdo = self._inputs, self._pdo, self._sdo
        for packets in requests:
            for name, words in framed(packets).items():
                inputs[name].add(words)
        ledger, purse = Ledger(requests), _Purse(inputs["rdi"], requests)
        pdo.begin()
        sdo.begin()
        now, deadline = 0, self.limit
        while len(ledger.replies) < len(requests) and now != cycles:
            assert cycles or now < deadline, f"no status came within {self.limit} cycles"
            for source in inputs.values():
                source.drive(self.gaps)
            pdo.drive(self.stalls)
            sdo.drive(self.stalls)
            await self._edge

            busy = bool(self._dut.busy_o.value)
            self._may_wipe &= busy
            assert busy == (bool(ledger.flights) or self._may_wipe), "busy_o is wrong"
            self._watch_outputs(ledger, now)
            for name, source in inputs.items():
                if source.sample():
                    assert not self._may_wipe, f"{name} is read during a wipe"
                    ledger.took(name, now)
                    if name == "rdi":
                        purse.took(youngest=len(requests) - len(ledger.waiting) - 1)
            if pdo.ended:
                self._take_status(ledger)
                purse.settle(answered=len(ledger.replies))
                deadline = now + self.limit
            now += 1
        return ledger.replies

    def _watch_outputs(self, ledger: Ledger, now: int) -> None:
        pdo, sdo = self._pdo, self._sdo
        sdo.sample()
        pdo.sample()
        if pdo.offer or sdo.offer:
            ledger.saw_output()
        if pdo.offer and pdo.offer[1]:
            assert not sdo.offer and (sdo.ended or not sdo.words), "the status overtook sdo"
            sdo.ended = True
            ledger.saw_status(now)

    def _take_status(self, ledger: Ledger) -> None:
        packets = ledger.flights[0].packets
        ledger.took_status(self._pdo.words, self._sdo.words)
        self._may_wipe = packets.runs_alone and bool(ledger.replies[-1].cause)
        self._pdo.begin()
        self._sdo.begin()
