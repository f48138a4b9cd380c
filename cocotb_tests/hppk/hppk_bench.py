"""Runs the hppk core beside the golden model, and looks into its memories."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cocotb.triggers import ClockCycles

from api.description import Attempt, Operation
from api.packets import Request, request
from api.protocol import ONE_ATTEMPT, WORD_BYTES, Cause, Opcode
from api.schemes.hppk import HIDDEN_RING_SETS, HPPK_DS, HiddenRingSet
from cocotb_tests.hppk import hppk_inputs as inputs
from cocotb_tests.support.api_driver import Reply
from cocotb_tests.support.core_bench import CoreBench
from cocotb_tests.support.helpers import Handle, dump_state
from golden import model
from rtl.hppk.assembler import isa

SET = {entry.name: entry for entry in HIDDEN_RING_SETS}
# One of each shape of program.
SAMPLE = [
    SET[name]
    for name in (
        *("hppk-kem-32-m2", "hppk-kem-48-m3-thr", "hppk-kem-64-m2"),
        *("hppk-ds-64", "hppk-ds-96-m2-k240", "hppk-ds-128-m2-k544", "mppk-416", "mppk-325"),
    )
]
DEPTH = isa.ENGINES * isa.THREADS
# Words of a lane's file. Each quarter has a thread's working memory, and then a part of the keys.
QUARTER = 256
SCRATCH_WORDS = [QUARTER * thread + k for thread in range(isa.THREADS) for k in isa.SCRATCH]
PRIVATE_WORDS = list(range(len(isa.SCRATCH), QUARTER))
PUBLIC_WORDS = [QUARTER * quarter + k for quarter in (1, 2, 3) for k in PRIVATE_WORDS]
# From a lone request's status until its working memory is zero.
ERASING_CYCLES = len(isa.SCRATCH) + 8


class Item(NamedTuple):
    """A request of a stream, and the golden model's answer to it."""

    packets: Request
    cause: Cause
    public: bytes = b""
    secret: bytes = b""


def _item(packets: Request, expected: model.Result) -> Item:
    assert expected.cause is not None
    public = expected.pk + expected.ct + expected.sig
    return Item(packets, expected.cause, public, expected.sk + expected.ss)


def attempt_at(entry: HiddenRingSet, operation: Operation) -> Attempt:
    attempt = entry.attempt(operation)
    assert attempt
    return attempt


def operations(entry: HiddenRingSet, keys: model.Result) -> list[Request]:
    """A request for each of the set's operations."""
    made = [request(Opcode.KEYGEN, entry.id, coins=random.randbytes(2048))]
    if entry.scheme is HPPK_DS:
        sig = model.sign(entry.name, keys.sk, b"message").sig
        made.append(request(Opcode.SIGN, entry.id, b"message"))
        return [*made, request(Opcode.VERIFY, entry.id, b"message", sig)]
    coins = random.randbytes(400)
    ct = model.encaps(entry.name, keys.pk, coins).ct
    made.append(request(Opcode.ENCAPS, entry.id, coins=coins))
    return [*made, request(Opcode.DECAPS, entry.id, ct)]


class Bench(CoreBench):
    """Runs each operation on the core and on the golden model, and notes the cycles."""

    def __init__(self, dut: Handle) -> None:
        super().__init__(dut)
        self.engines = [dut.gen_engine[e].u_engine for e in range(isa.ENGINES)]

    # ---- One request at a time ----

    async def _check(
        self,
        opcode: Opcode,
        entry: HiddenRingSet,
        expected: model.Result,
        *fields: bytes,
        coins: bytes = b"",
    ) -> model.Result:
        reply = await self.driver.execute(opcode, entry.id, *fields, coins=coins)
        what = f"{entry.name} {opcode.name} of {[field.hex() for field in (*fields, coins)]}"
        assert reply.cause is expected.cause, what
        assert reply.public == expected.pk + expected.ct + expected.sig, what
        assert reply.secret == expected.sk + expected.ss, what
        assert reply.coin_bytes == expected.coin_bytes, what
        self.note_cycles((entry.name, opcode), reply)
        return expected

    async def keygen(self, entry: HiddenRingSet, coins: bytes) -> model.Result:
        expected = model.keygen(entry.name, coins)
        return await self._check(Opcode.KEYGEN, entry, expected, coins=coins)

    async def load(self, entry: HiddenRingSet, pk: bytes = b"", sk: bytes = b"") -> None:
        if pk:
            await self._check(Opcode.LOAD_PUBLIC, entry, model.check_public(entry.name, pk), pk)
        if sk:
            await self._check(Opcode.LOAD_PRIVATE, entry, model.check_private(entry.name, sk), sk)

    async def encaps(self, entry: HiddenRingSet, pk: bytes, coins: bytes) -> model.Result:
        expected = model.encaps(entry.name, pk, coins)
        return await self._check(Opcode.ENCAPS, entry, expected, coins=coins)

    async def decaps(self, entry: HiddenRingSet, sk: bytes, ct: bytes) -> model.Result:
        return await self._check(Opcode.DECAPS, entry, model.decaps(entry.name, sk, ct), ct)

    async def sign(self, entry: HiddenRingSet, sk: bytes, message: bytes) -> model.Result:
        return await self._check(Opcode.SIGN, entry, model.sign(entry.name, sk, message), message)

    async def verify(
        self, entry: HiddenRingSet, pk: bytes, message: bytes, sig: bytes
    ) -> model.Result:
        expected = model.verify(entry.name, pk, message, sig)
        return await self._check(Opcode.VERIFY, entry, expected, message, sig)

    async def use(
        self, entry: HiddenRingSet, keys: model.Result, edgy: bool = False
    ) -> model.Result:
        """Both operations of a loaded pair. Returns the result of the second."""
        if entry.scheme is HPPK_DS:
            message = random.randbytes(32)
            signed = await self.sign(entry, keys.sk, message)
            return await self.verify(entry, keys.pk, message, signed.sig)
        sent = await self.encaps(entry, keys.pk, inputs.some_bytes(entry, 400, edgy))
        return await self.decaps(entry, keys.sk, sent.ct)

    async def new_keys(self, entry: HiddenRingSet) -> model.Result:
        keys = inputs.key_pair(entry)
        await self.load(entry, keys.pk, keys.sk)
        return keys

    # ---- Streams ----

    def _attempt(self, opcode: Opcode, entry: HiddenRingSet, coins: bytes) -> Request:
        coins += random.randbytes(-len(coins) % WORD_BYTES)
        return request(opcode, entry.id, coins=coins, batch=ONE_ATTEMPT, overlap=True)

    def keygen_attempt(self, entry: HiddenRingSet, coins: bytes, cause: Cause) -> Item:
        """It takes the first of the coins, which must give that cause."""
        coins = coins[: attempt_at(entry, Operation.KEYGEN).coin_bytes]
        packets, expected = (
            self._attempt(Opcode.KEYGEN, entry, coins),
            model.keygen(entry.name, coins),
        )
        assert expected.ok == (cause is Cause.NONE)
        return _item(packets, expected) if expected.ok else Item(packets, cause)

    def item(
        self, opcode: Opcode, entry: HiddenRingSet, keys: model.Result, good: bool = True
    ) -> Item:
        """A request that may overlap. Unless it is good, the core refuses it if it can."""
        name = entry.name

        def overlapping(*fields: bytes) -> Request:
            return request(opcode, entry.id, *fields, split=self.split, overlap=True)

        if opcode is Opcode.KEYGEN:
            rejections, cause = (0, 0), Cause.NONE
            if not good:
                rejections, cause = random.choice(
                    (
                        ((1, 0), Cause.DRAW_LIMIT),
                        ((2, 1), Cause.DRAW_LIMIT),
                        ((0, 1), Cause.REFUSED),
                    )
                )
            coins = inputs.coins_that_redraw(entry, rejections, seed=random.getrandbits(32))
            return self.keygen_attempt(entry, coins, cause)
        if entry.scheme is HPPK_DS:
            message = random.randbytes(random.choice((0, 32, 300)) if self.is_hindered else 32)
            signed = model.sign(name, keys.sk, message)
            if opcode is Opcode.SIGN:
                return _item(overlapping(message), signed)
            sig = signed.sig if good else signed.sig[::-1]
            return _item(overlapping(message, sig), model.verify(name, keys.pk, message, sig))
        coins = random.randbytes(attempt_at(entry, Operation.ENCAPS).coin_bytes)
        sent = model.encaps(name, keys.pk, coins)
        if opcode is Opcode.ENCAPS:
            assert sent.coin_bytes == len(coins)
            return _item(self._attempt(opcode, entry, coins), sent)
        ct = sent.ct if good else bytes(len(sent.ct))
        return _item(overlapping(ct), model.decaps(name, keys.sk, ct))

    async def stream(self, items: Sequence[Item]) -> list[Reply]:
        replies = await self.driver.run_stream([item.packets for item in items])
        for number, (item, reply) in enumerate(zip(items, replies, strict=True)):
            assert (reply.cause, reply.public, reply.secret) == item[1:], f"item {number}"
        return replies

    # ---- What the core holds ----

    def _lanes(self) -> Iterator[Handle]:
        """One of each engine, at random. To read them all would take most of the bench's time."""
        return (engine.gen_lane[random.randrange(isa.LANES)].u_lane for engine in self.engines)

    def holds(self, words: list[int]) -> bool:
        files = [lane.gen_port[random.randrange(2)].u_file.words_q for lane in self._lanes()]
        return any(int(file[k].value) for file in files for k in words)

    def check_wiped(self) -> None:
        assert not self.holds(SCRATCH_WORDS)
        assert not any(int(w.value) for lane in self._lanes() for w in lane.u_outbox.words_q)

    async def check_erased_soon(self) -> None:
        await ClockCycles(self.dut.clk_i, ERASING_CYCLES)
        self.check_wiped()

    async def quiet_state(self, settling_cycles: int = 2) -> dict[str, str]:
        """All but the ROM, which holds no secret, and takes long to read."""
        for stream in ("pdi", "sdi", "rdi"):
            self.dut[f"{stream}_data_i"].value = 0
        await ClockCycles(self.dut.clk_i, settling_cycles)
        parts = (part for part in self.dut if part._name != "u_rom")
        return {name: value for part in parts for name, value in dump_state(part).items()}


def opcodes_of(entry: HiddenRingSet) -> list[Opcode]:
    return [Opcode[name] for name in entry.scheme.operations.names]
