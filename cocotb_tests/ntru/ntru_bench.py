"""What the ntru core's benches share: operations checked against the golden model, and phases."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

import cocotb
from cocotb.handle import HierarchyArrayObject, HierarchyObject

from api.packets import Request, request
from api.protocol import DRAW_LIMIT, ONE_ATTEMPT, Opcode
from api.schemes.ntru import NtruSet
from cocotb_tests.support.api_driver import Reply
from cocotb_tests.support.core_bench import CoreBench
from cocotb_tests.support.helpers import Handle, cycle, dump_state
from golden import model, ntru
from golden.model import Result

# The fields of stages_t, from bit 0 up.
STAGES = ("send", "mask", "multiply", "blind", "recover", "load_h", "receive")


def busy_stages(bits: int) -> set[str]:
    return {name for at, name in enumerate(STAGES) if bits >> at & 1}


def state_of(handle: Handle, without: Collection[str] = ()) -> dict[str, str]:
    """Every register and memory below a handle, but for the instances of those names."""
    if not isinstance(handle, HierarchyObject | HierarchyArrayObject):
        return dump_state(handle)
    parts = (state_of(child, without) for child in handle if child._name not in without)
    return {name: bits for part in parts for name, bits in part.items()}


def key_pair(entry: NtruSet) -> Result:
    while True:
        keys = model.keygen(entry.name, random.randbytes(64 * entry.b_bytes))
        if keys.ok:
            return keys


def some_message(entry: NtruSet) -> bytes:
    return random.randbytes(random.randint(0, entry.message_bytes))


def some_ciphertext(entry: NtruSet, pk: bytes, message: bytes) -> bytes:
    return ntru.encrypt(entry.name, pk, message, random.randbytes(entry.b_bytes)).ct


class Item(NamedTuple):
    """A request of a stream, and what the golden model makes of it."""

    packets: Request
    result: Result


class Bench(CoreBench):
    """Runs each operation on the core and on the golden model, and notes unhindered cycles."""

    CYCLE_LIMIT = 40_000
    STALLS = (0.1, 0.7)
    pk = sk = b""

    async def _check(
        self, entry: NtruSet, opcode: Opcode, result: Result, *fields: bytes, coins: bytes = b""
    ) -> Reply:
        name = f"{entry.name} {opcode.name}"
        reply = await self.driver.execute(opcode, entry.id, *fields, coins=coins, split=self.split)
        assert reply.cause is result.cause, name
        assert reply.public == result.ct + result.pk, name
        assert reply.secret == result.ss + result.plaintext + result.sk, name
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

    async def keygen(self, entry: NtruSet) -> Reply:
        coins = random.randbytes(6 * entry.b_bytes)
        return await self._check(entry, Opcode.KEYGEN, model.keygen(entry.name, coins), coins=coins)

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

    def item(
        self, entry: NtruSet, opcode: Opcode, field: bytes | None = None, b: bytes = b""
    ) -> Item:
        """A request that may overlap. An encryption is a single attempt."""
        b = b or random.randbytes(entry.b_bytes)
        secret = random.randbytes(entry.secret_bytes)
        fields: tuple[bytes, ...] = ()
        coins = b""
        if opcode is Opcode.ENCAPS:
            coins = secret + b
            result = model.encaps(entry.name, self.pk, coins)
        elif opcode is Opcode.ENCRYPT:
            fields, coins = (some_message(entry) if field is None else field,), b
            result = ntru.encrypt(entry.name, self.pk, fields[0], b * DRAW_LIMIT)
        else:
            message = secret if opcode is Opcode.DECAPS else some_message(entry)
            fields = (field or some_ciphertext(entry, self.sk_as_pk(entry), message),)
            run = model.decaps if opcode is Opcode.DECAPS else ntru.decrypt
            result = run(entry.name, self.sk, fields[0])
        batch = ONE_ATTEMPT if coins else 1
        packets = request(
            opcode, entry.id, *fields, coins=coins, split=self.split, batch=batch, overlap=True
        )
        return Item(packets, result)

    def sk_as_pk(self, entry: NtruSet) -> bytes:
        return b"\x01" + self.sk[1 : entry.public_key_bytes]

    async def stream(self, items: Sequence[Item]) -> list[Reply]:
        replies = await self.driver.run_stream([item.packets for item in items])
        for number, (reply, (packets, result)) in enumerate(zip(replies, items, strict=True)):
            assert (reply.cause, reply.public) == (result.cause, result.ct), number
            assert reply.secret == result.ss + result.plaintext, number
            assert reply.coin_bytes == len(packets.coins), number
        return replies


class Phases:
    """Gives each cycle of a lone operation to the one thing that the core is waiting for."""

    def __init__(self, dut: Handle) -> None:
        engine = dut.u_engine
        self._marks: list[tuple[int, str]] = []
        self._busy = engine.busy
        self._igf, self._mgf = engine.u_bpgm.u_expander.running_q, engine.u_mgf.u_expander.running_q
        for signal in (self._busy, self._igf, self._mgf):
            cocotb.start_soon(self._follow(signal))

    def _now(self) -> str:
        busy = busy_stages(int(self._busy.value))
        before = self._marks[-1][1] if self._marks else ""
        if busy & {"recover", "multiply"}:
            return "multiply"
        if "blind" in busy:
            return "IGF" if self._igf.value else "H(sData)"
        if "mask" in busy:
            return "MGF" if self._mgf.value or before == "MGF" else "H(R mod 4)"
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
