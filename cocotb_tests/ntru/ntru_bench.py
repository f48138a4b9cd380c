"""What the ntru core's benches share: operations checked against the golden model, and phases."""

from __future__ import annotations

import random
from collections import defaultdict
from itertools import pairwise

import cocotb

from api.protocol import Opcode
from api.schemes.ntru import NtruSet
from cocotb_tests.support.api_driver import Reply
from cocotb_tests.support.core_bench import CoreBench
from cocotb_tests.support.helpers import Handle, cycle
from golden import model, ntru
from golden.model import Result

# The fields of steps_t, from bit 0 up.
STEPS = ("text", "ciphertext", "mask", "blind", "recover", "coins", "message", "key")


def key_pair(entry: NtruSet) -> Result:
    while True:
        keys = model.keygen(entry.name, random.randbytes(64 * entry.b_bytes))
        if keys.ok:
            return keys


def some_message(entry: NtruSet) -> bytes:
    return random.randbytes(random.randint(0, entry.message_bytes))


def some_ciphertext(entry: NtruSet, pk: bytes, message: bytes) -> bytes:
    return ntru.encrypt(entry.name, pk, message, random.randbytes(entry.b_bytes)).ct


class Bench(CoreBench):
    """Runs each operation on the core and on the golden model, and notes unhindered cycles."""

    CYCLE_LIMIT = 20_000
    STALLS = (0.1, 0.7)
    pk = sk = b""

    async def _check(
        self, entry: NtruSet, opcode: Opcode, result: Result, *fields: bytes, coins: bytes = b""
    ) -> Reply:
        name = f"{entry.name} {opcode.name}"
        reply = await self.driver.execute(opcode, entry.id, *fields, coins=coins, split=self.split)
        assert reply.cause is result.cause, name
        assert reply.public == result.ct, name
        assert reply.secret == result.ss + result.plaintext, name
        if result.ok:
            assert reply.coin_bytes == result.coin_bytes, name
        # A message's length is public in an encryption, and so is the count of attempts.
        if opcode is Opcode.ENCRYPT:
            name += f" of {len(fields[0])} bytes, with {reply.coin_bytes} coins"
        self.note_cycles(name, reply)
        return reply

    async def load_public(self, entry: NtruSet, pk: bytes) -> Reply:
        self.pk = pk
        return await self._check(entry, Opcode.LOAD_PUBLIC, model.check_public(entry.name, pk), pk)

    async def load_private(self, entry: NtruSet, sk: bytes) -> Reply:
        self.sk = sk
        result = model.check_private(entry.name, sk)
        return await self._check(entry, Opcode.LOAD_PRIVATE, result, sk)

    async def load_new_keys(self, entry: NtruSet) -> None:
        keys = key_pair(entry)
        await self.load_public(entry, keys.pk)
        await self.load_private(entry, keys.sk)

    async def encrypt(self, entry: NtruSet, message: bytes, coins: bytes = b"") -> Reply:
        coins = coins or random.randbytes(2 * entry.b_bytes)
        result = ntru.encrypt(entry.name, self.pk, message, coins)
        return await self._check(entry, Opcode.ENCRYPT, result, message, coins=coins)

    async def decrypt(self, entry: NtruSet, ct: bytes) -> Reply:
        return await self._check(entry, Opcode.DECRYPT, ntru.decrypt(entry.name, self.sk, ct), ct)

    async def encaps(self, entry: NtruSet) -> Reply:
        coins = random.randbytes(entry.secret_bytes + 2 * entry.b_bytes)
        result = model.encaps(entry.name, self.pk, coins)
        return await self._check(entry, Opcode.ENCAPS, result, coins=coins)

    async def decaps(self, entry: NtruSet, ct: bytes) -> Reply:
        return await self._check(entry, Opcode.DECAPS, model.decaps(entry.name, self.sk, ct), ct)

    async def round_trip(self, entry: NtruSet, message: bytes) -> tuple[Reply, Reply]:
        sent = await self.encrypt(entry, message)
        received = await self.decrypt(entry, sent.public)
        assert received.secret[1 : 1 + received.secret[0]] == message
        return sent, received


class Phases:
    """Gives each cycle of an operation to the one thing that the core is waiting for."""

    def __init__(self, dut: Handle) -> None:
        self._marks: list[tuple[int, str]] = []
        self._dut = dut
        polynomials, hasher = dut.u_polynomials, dut.u_streams.u_hasher
        self._passing, self._streaming = polynomials.u_multiplier.passing, hasher.streaming_q
        for signal in (dut.u_sequencer.during_o, self._passing, self._streaming):
            cocotb.start_soon(self._follow(signal))

    def _now(self) -> str:
        steps = int(self._dut.u_sequencer.during_o.value)
        step = STEPS[steps.bit_length() - 1] if steps else "none"
        before = self._marks[-1][1] if self._marks else ""
        if step in ("recover", "blind") and (self._passing.value or before == "multiply"):
            return "multiply"
        if step == "blind":
            return "IGF" if self._streaming.value or before == "IGF" else "H(sData)"
        if step == "mask":
            return "MGF" if self._streaming.value or before == "MGF" else "H(R mod 4)"
        return "input and output"

    async def _follow(self, signal: Handle) -> None:
        while True:
            await signal.value_change
            self._marks.append((cycle(), self._now()))

    def restart(self) -> None:
        self._marks.clear()

    def take(self, reply: Reply) -> dict[str, int]:
        """The cycles of each phase of the one operation since the last call or restart."""
        spent: defaultdict[str, int] = defaultdict(int)
        for (began, phase), (ended, _) in pairwise(self._marks):
            spent[phase] += ended - began
        spent["input and output"] += reply.cycles - sum(spent.values())
        self.restart()
        return dict(spent)
