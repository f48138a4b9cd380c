"""Drives any core through the ports of the hardware API, and checks the protocol as it goes.

    driver = ApiDriver(dut, gaps=0.3, stalls=0.3)
    await driver.start()
    await driver.execute(Opcode.LOAD_PUBLIC, set_id, public_key)
    reply = await driver.execute(Opcode.ENCAPS, set_id, coins=coins)

`run` sends any packets, malformed ones too, and `interrupt` cuts an instruction short.
"""

from __future__ import annotations

import random
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import cocotb
from cocotb.triggers import FallingEdge, RisingEdge

from api.packets import (
    PUBLIC_OUTPUT,
    SECRET_OUTPUT,
    Request,
    Split,
    fewest_segments,
    request,
    to_words,
    unframe,
)
from api.protocol import INSTRUCTION, STATUS, Cause, Opcode, Outcome
from cocotb_tests.support import helpers
from cocotb_tests.support.helpers import Handle

# The protocol allows a wipe about 2,100 cycles.
WIPE_LIMIT = 2100

Stop = Literal["abort", "zeroise", "rst"]
STOPS: tuple[Stop, ...] = ("abort", "zeroise", "rst")


@dataclass(frozen=True)
class Reply:
    cause: Cause
    coin_bytes: int
    cycles: int  # as measured at the ports, and found equal to the status word's count
    public: bytes  # the field on pdo
    secret: bytes  # the field on sdo


def _framed(packets: Request) -> dict[str, list[int]]:
    """The packets that an instruction has, by their streams."""
    streams = {"pdi": packets.pdi, "sdi": packets.sdi, "kdi": packets.kdi}
    return {name: words for name, words in streams.items() if words}


class _Input:
    """One input stream. It holds an offer until it is taken, and shows noise between offers."""

    def __init__(self, dut: Handle, name: str) -> None:
        self._data, self._valid = dut[f"{name}_data_i"], dut[f"{name}_valid_i"]
        self._last = None if name == "rdi" else dut[f"{name}_last_i"]
        self.ready = dut[f"{name}_ready_o"]
        self.queue: deque[tuple[int, bool]] = deque()
        self._offering = False

    def add(self, words: Sequence[int]) -> None:
        self.queue.extend((word, n == len(words)) for n, word in enumerate(words, 1))

    def flush(self) -> None:
        self.queue.clear()
        self._offering = False
        self._valid.value = 0

    def drive(self, gaps: float) -> None:
        if self._offering or not self.queue:
            return
        self._offering = random.random() >= gaps
        noise = random.getrandbits(len(self._data)), random.random() < 0.5
        word, last = self.queue[0] if self._offering else noise
        self._data.value = word
        self._valid.value = self._offering
        if self._last is not None:
            self._last.value = last

    def sample(self) -> bool:
        """Whether this edge took a word."""
        if not (self._offering and self.ready.value):
            return False
        self.queue.popleft()
        self._offering = False
        self._valid.value = 0
        return True


class _Output:
    """One output stream. An offer must not change, and the data must be zero between offers."""

    def __init__(self, dut: Handle, name: str) -> None:
        self._name = name
        self._data, self._last = dut[f"{name}_data_o"], dut[f"{name}_last_o"]
        self._valid, self._ready = dut[f"{name}_valid_o"], dut[f"{name}_ready_i"]
        self._is_ready = False
        self.begin()

    def begin(self) -> None:
        self.words: list[int] = []
        self.ended = False
        self.offer: tuple[int, bool] | None = None
        self._held = False

    def drive(self, stalls: float) -> None:
        ready = random.random() >= stalls
        if ready != self._is_ready:
            self._ready.value = self._is_ready = ready

    def sample(self) -> None:
        data = int(self._data.value)
        offer = (data, bool(self._last.value)) if self._valid.value else None
        assert not self._held or offer == self.offer, f"{self._name} changed an offer"
        assert offer or not data, f"{self._name} shows data while it is not valid"
        assert not (offer and self.ended), f"{self._name} offers a word outside a packet"
        self.offer, self._held = offer, offer is not None and not self._is_ready
        if offer and self._is_ready:
            self.words.append(data)
            self.ended = offer[1]


class ApiDriver:
    """`gaps` and `stalls` are the chances that an input idles or an output waits in a cycle.

    An instruction that has no status after `limit` cycles fails the test. Coins are padded with
    zeros to a whole word, and those left over are flushed at the status.
    """

    def __init__(
        self, dut: Handle, *, gaps: float = 0.0, stalls: float = 0.0, limit: int = 100_000
    ) -> None:
        self.gaps, self.stalls, self.limit = gaps, stalls, limit
        self._dut = dut
        self._edge = RisingEdge(dut.clk_i)
        names = ("pdi", "sdi", "rdi", "kdi")
        self._inputs = {n: _Input(dut, n) for n in names if hasattr(dut, f"{n}_valid_i")}
        self._pdo, self._sdo = _Output(dut, "pdo"), _Output(dut, "sdo")

    async def start(self) -> None:
        """Start the clock, reset the core and wait until it is ready."""
        await helpers.start(self._dut)
        await self._wait_until_idle()

    async def execute(
        self,
        opcode: Opcode,
        set_id: int = 0,
        *fields: bytes,
        coins: bytes = b"",
        split: Split = fewest_segments,
    ) -> Reply:
        """Run one well-framed instruction with its input fields, in order."""
        return await self.run(request(opcode, set_id, *fields, coins=coins, split=split))

    async def run(self, packets: Request) -> Reply:
        return (await self.run_queued([packets]))[0]

    async def run_queued(self, requests: Sequence[Request]) -> list[Reply]:
        """Run instructions whose packets all wait at the ports from the start."""
        for packets in requests:
            self._queue(packets)
        replies = []
        for packets in requests:
            reply = await self._serve(packets, self.limit)
            assert reply, f"no status came within {self.limit} cycles"
            replies.append(reply)
        return replies

    async def interrupt(self, packets: Request, cycles: int, how: Stop) -> Reply | None:
        """Serve an instruction for `cycles` edges, then `stop`. Return its reply, if it had one."""
        self._queue(packets)
        reply = await self._serve(packets, cycles)
        await self.stop(how)
        return reply

    async def abort_at_status(self, packets: Request) -> None:
        """Raise abort_i at the very edge that takes the status, which `interrupt` cannot do."""
        dut = self._dut
        served = cocotb.start_soon(self.run(packets))
        while not (dut.pdo_valid_o.value and dut.pdo_last_o.value and dut.pdo_ready_i.value):
            await FallingEdge(dut.clk_i)
        dut.abort_i.value = 1
        await served
        dut.abort_i.value = 0
        await self._wait_until_idle()

    async def stop(self, how: Stop) -> int:
        """Pulse abort_i, zeroise_i or rst_i. Return the cycles until the core is ready again."""
        for source in self._inputs.values():
            source.flush()
        for sink in (self._pdo, self._sdo):
            sink.drive(stalls=1.0)
        await helpers.pulse(self._dut, self._dut[f"{how}_i"])
        return await self._wait_until_idle()

    def _queue(self, packets: Request) -> None:
        for name, words in _framed(packets).items():
            self._inputs[name].add(words)

    async def _wait_until_idle(self) -> int:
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
                assert cycles > 0, "busy_o did not rise"
                return cycles
        raise AssertionError(f"still busy after {WIPE_LIMIT} cycles")

    async def _serve(self, packets: Request, limit: int) -> Reply | None:
        inputs, rdi, pdo, sdo = self._inputs, self._inputs["rdi"], self._pdo, self._sdo
        pdo.begin()
        sdo.begin()
        rdi.add(to_words(packets.coins))
        taken: Counter[str] = Counter()
        began = cycles = None
        for now in range(limit):
            for source in inputs.values():
                source.drive(self.gaps)
            pdo.drive(self.stalls)
            sdo.drive(self.stalls)
            await self._edge
            for name, source in inputs.items():
                if source.sample():
                    taken[name] += 1
            pdo.sample()
            sdo.sample()
            assert bool(self._dut.busy_o.value) == (began is not None), "busy_o is wrong"
            if began is None:
                assert set(taken) <= {"pdi"} and not (pdo.offer or sdo.offer), "work while idle"
                began = now if taken else None
            elif cycles is None and pdo.offer and pdo.offer[1]:
                cycles = now - began
                assert sdo.ended or not (sdo.words or sdo.offer), "the status overtook sdo"
                sdo.ended = True
            if pdo.ended:
                assert cycles is not None
                del taken["rdi"]
                lengths = {name: len(words) for name, words in _framed(packets).items()}
                assert taken == lengths, "a packet was not read exactly to `last`"
                rdi.flush()
                return self._reply(packets, cycles)
        return None

    def _reply(self, packets: Request, cycles: int) -> Reply:
        *public, word = self._pdo.words
        status = STATUS.unpack(word)
        cause = Cause(status["cause"])
        assert status["outcome"] == (Outcome.FAILURE if cause else Outcome.SUCCESS)
        assert status["cycles"] == cycles, f"the status counts {status['cycles']}, not {cycles}"
        opcode = None if cause else Opcode(INSTRUCTION.unpack(packets.pdi[0])["opcode"])
        return Reply(
            cause=cause,
            coin_bytes=status["coin_bytes"],
            cycles=cycles,
            public=unframe(public, PUBLIC_OUTPUT.get(opcode) if opcode else None),
            secret=unframe(self._sdo.words, SECRET_OUTPUT.get(opcode) if opcode else None),
        )
