"""Runs a Rainbow core beside the golden model, and makes coins that force its retries."""

from __future__ import annotations

import os
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from api.packets import Request, request
from api.protocol import ONE_ATTEMPT, WORD_BYTES, Cause, Opcode
from api.schemes.rainbow import RAINBOW_SETS, RainbowSet
from cocotb_tests.support.api_driver import Reply
from cocotb_tests.support.core_bench import CoreBench
from cocotb_tests.support.helpers import Handle
from golden import model

SET_VARIABLE = "RAINBOW_SET"
# The words of the key memory that belong to each key.
PRIVATE_WORDS, PUBLIC_WORDS = range(252), range(256, 512)
# And those that hold a context's inverse while it signs.
INVERSE_WORDS = range(252, 256)


def set_under_test() -> RainbowSet:
    return next(entry for entry in RAINBOW_SETS if entry.name == os.environ[SET_VARIABLE])


def flipped(data: bytes, bit: int) -> bytes:
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


class Item(NamedTuple):
    """A request, and the golden model's answer to it."""

    packets: Request
    cause: Cause | None  # None if the model ran out of coins
    sig: bytes = b""
    coin_bytes: int = 0


class Bench(CoreBench):
    """Checks each instruction against the golden model, and notes its cycles."""

    CYCLE_LIMIT = 200_000

    def __init__(self, dut: Handle) -> None:
        super().__init__(dut)
        self.entry = set_under_test()
        self.core = dut.u_core
        self.u_bytes = self.entry.bytes_of(self.entry.v)
        self.pk = self.sk = b""

    # ---- Requests ----

    def _request(
        self, opcode: Opcode, *fields: bytes, coins: bytes = b"", batch: int = 1
    ) -> Request:
        """With `overlap`, unless it reads coins ahead: the next request's must then wait."""
        overlap = opcode is not Opcode.SIGN or batch == ONE_ATTEMPT
        number, split = self.entry.id, self.split
        return request(
            opcode, number, *fields, coins=coins, split=split, batch=batch, overlap=overlap
        )

    def signing(self, message: bytes, coins: bytes) -> Item:
        """The core gets only the coins that the model uses, so it hangs if it wants more."""
        expected = model.sign(self.entry.name, self.sk, message, coins)
        assert not expected.out_of_coins
        packets = self._request(Opcode.SIGN, message, coins=coins[: expected.coin_bytes])
        return Item(packets, expected.cause, expected.sig, expected.coin_bytes)

    def attempt(self, message: bytes, coins: bytes) -> Item:
        """Only the first u and salt of the coins. It fails where the model would draw again."""
        coins = coins[: self.entry.attempt_coin_bytes]
        expected = model.sign(self.entry.name, self.sk, message, coins)
        padding = random.randbytes(-len(coins) % WORD_BYTES)
        packets = self._request(Opcode.SIGN, message, coins=coins + padding, batch=ONE_ATTEMPT)
        if expected.ok:
            return Item(packets, Cause.NONE, expected.sig, len(packets.coins))
        keeps_u = self._keeps(coins[: self.u_bytes], message)
        return Item(
            packets, Cause.REFUSED if keeps_u else Cause.DRAW_LIMIT, b"", len(packets.coins)
        )

    def _keeps(self, u: bytes, message: bytes) -> bool:
        """Whether u's system is regular. If not, the model goes on to u's of zero, to its limit."""
        zeros = bytes(self.entry.attempt_limit * self.u_bytes)
        signed = model.sign(self.entry.name, self.sk, message, u + zeros)
        return signed.coin_bytes < len(zeros)

    def verifying(self, message: bytes, sig: bytes) -> Item:
        expected = model.verify(self.entry.name, self.pk, message, sig)
        return Item(self._request(Opcode.VERIFY, message, sig), expected.cause)

    def signature(self, message: bytes) -> bytes:
        return model.sign(self.entry.name, self.sk, message, random.randbytes(4096)).sig

    def coins(self, message: bytes, bad_us: int = 0, bad_salts: int = 0) -> bytes:
        """Coins that give the first layer, and then the second, so many singular systems."""

        def find(before: bytes, size: int, succeeds: bool) -> bytes:
            while True:
                drawn = random.randbytes(size)
                if model.sign(self.entry.name, self.sk, message, before + drawn).ok == succeeds:
                    return drawn

        first_try = find(b"", self.entry.attempt_coin_bytes, succeeds=True)
        u, salt = first_try[: self.u_bytes], first_try[self.u_bytes :]
        bad_salt = find(u, len(salt), succeeds=False) if bad_salts else b""
        return bytes(self.u_bytes * bad_us) + u + bad_salt * bad_salts + salt

    def random_item(self) -> Item:
        """Any operation with any verdict. An attempt to sign may fail in either layer."""
        message = random.randbytes(random.choice((0, 32, random.randrange(200))))
        if random.random() < 0.4:
            sig = self.signature(message)
            spoilt = flipped(sig, random.randrange(8 * len(sig)))
            return self.verifying(message, random.choice((sig, spoilt)))
        coins = self.coins(message, *random.choice(((0, 0), (0, 0), (1, 0), (0, 1))))
        return (self.attempt if random.random() < 0.75 else self.signing)(message, coins)

    # ---- Running them ----

    async def stream(self, items: Sequence[Item]) -> list[Reply]:
        replies = await self.driver.run_stream([item.packets for item in items])
        for number, (item, reply) in enumerate(zip(items, replies, strict=True)):
            found = reply.cause, reply.public, reply.coin_bytes, reply.secret
            assert found == (item.cause, item.sig, item.coin_bytes, b""), f"item {number}"
        return replies

    async def run(self, item: Item) -> Reply:
        (reply,) = await self.stream([item])
        self.note_cycles(Opcode(item.packets.instruction["opcode"]), reply)
        return reply

    async def load(self, pk: bytes = b"", sk: bytes = b"") -> None:
        for opcode, key in (Opcode.LOAD_PUBLIC, pk), (Opcode.LOAD_PRIVATE, sk):
            if key:
                await self.run(Item(self._request(opcode, key), Cause.NONE))
        self.pk, self.sk = pk or self.pk, sk or self.sk

    async def new_keys(self) -> None:
        keys = model.keygen(self.entry.name, random.randbytes(self.entry.seed_bytes))
        await self.load(keys.pk, keys.sk)

    async def new_private_key(self) -> None:
        """Any bytes are a private key."""
        await self.load(sk=random.randbytes(self.entry.private_key_bytes))

    async def round_trip(self, message: bytes) -> None:
        signed = await self.run(self.signing(message, random.randbytes(4096)))
        assert (await self.run(self.verifying(message, signed.public))).cause is Cause.NONE

    # ---- What the core holds ----

    def _words(self, addresses: range) -> Iterator[int]:
        lanes = [lane for bank in self.core.u_evaluator.g_bank for lane in bank.u_bank.g_lane]
        return (int(lane.u_keys.words_q[i].value) for lane in lanes for i in addresses)

    def key_words(self, addresses: range) -> list[int]:
        return list(self._words(addresses))

    def holds_key(self, addresses: range) -> bool:
        return any(self._words(addresses))

    def working_secrets(self) -> list[str]:
        """The parts that are not zero, of all that a request must leave zero."""
        core, evaluator = self.core, self.core.u_evaluator
        held = [word for stash in evaluator.g_stash for word in stash.u_columns.words_q]
        held += [evaluator.combination_o, evaluator.unweighted_q, evaluator.addends_o]
        held += [evaluator.scalars_q, evaluator.key_vector_q]
        held += [core.u_loader.u_unpacker.buffer_q, core.coin]
        for bank in evaluator.g_bank:
            held += [bank.u_bank.vector_o]
            for lane in bank.u_bank.g_lane:
                held += [lane.stored_q, *(lane.u_keys.words_q[i] for i in INVERSE_WORDS)]
        for context in (entry.u_context for entry in core.g_context):
            held += [context.u_q, context.a_q, context.b_q, context.salt_q, context.sums_q]
            held += [context.u_hash.digest_q, context.u_hash.word_q]
        for solver in (layer.u_solver for layer in core.g_layer):
            stages = [entry.u_stage for entry in solver.g_stage]
            held += [solver.solution_o, *(s.columns_q for s in stages)]
            held += [s.factors_q for s in stages]
            if int(solver.Inverts.value):
                held += [solver.g_queue.waited_q, solver.returned]
        return [handle._path for handle in held if int(handle.value)]
