"""Runs each operation on the mldsa core and on the golden model, and looks at what it leaves."""

import random
from collections.abc import Sequence

from api.packets import Request, request
from api.protocol import Cause, Opcode
from api.schemes.mldsa import MlDsaSet
from cocotb_tests.support.api_driver import Reply
from cocotb_tests.support.core_bench import KeySlotBench
from cocotb_tests.support.helpers import Handle
from golden import mldsa, model
from rtl.mldsa.microcode.layout import PRIVATE_SLOT, PUBLIC_SLOT, SEEDS
from rtl.mldsa.microcode.machine import T1_BANK, Words


def random_keys(entry: MlDsaSet) -> model.Result:
    return model.keygen(entry.name, random.randbytes(entry.key_seed_bytes))


def random_field() -> bytes:
    return mldsa.pure(random.randbytes(32))


def field_taking(entry: MlDsaSet, sk: bytes, attempts: int) -> bytes:
    """A random message whose deterministic signature takes exactly so many attempts."""
    key = mldsa.private_key(entry.name, sk)
    while len(key.attempts(field := random_field())) != attempts:
        pass
    return field


def signing(entry: MlDsaSet, field: bytes) -> Request:
    return request(Opcode.SIGN, entry.id, field, coins=mldsa.NO_COINS)


def words_of(memory: Handle) -> list[int]:
    """The contents of a pqa_mldsa_memory."""
    block = memory.g_erasing if int(memory.Erases.value) else memory.g_plain
    return [int(word) for word in block.u_ram.words_q.value]


class Bench(KeySlotBench):
    CYCLE_LIMIT = 200_000
    GAPS = STALLS = (0.2, 0.7)

    async def _check(
        self,
        entry: MlDsaSet,
        opcode: Opcode,
        expected: model.Result,
        fields: Sequence[bytes] = (),
        coins: bytes = b"",
        with_key: bytes | None = None,
        keep_key: bool = False,
    ) -> Reply:
        name = f"{entry.name} {opcode.name}"
        reply = await self.driver.execute(
            opcode,
            entry.id,
            *fields,
            coins=coins,
            split=self.split,
            with_key=with_key,
            keep_key=keep_key,
        )
        assert reply.cause is expected.cause, name
        assert reply.public == expected.pk + expected.sig, name
        assert reply.secret == (b"" if keep_key else expected.sk), name
        assert reply.coin_bytes == expected.coin_bytes, name
        return reply

    async def keygen(self, entry: MlDsaSet, seed: bytes, keep_key: bool = False) -> Reply:
        expected = model.keygen(entry.name, seed)
        return await self._check(entry, Opcode.KEYGEN, expected, coins=seed, keep_key=keep_key)

    async def load_public(self, entry: MlDsaSet, pk: bytes) -> Reply:
        return await self._check(entry, Opcode.LOAD_PUBLIC, model.Result(Cause.NONE), [pk])

    async def load_private(self, entry: MlDsaSet, sk: bytes) -> Reply:
        return await self._check(entry, Opcode.LOAD_PRIVATE, model.Result(Cause.NONE), [sk])

    async def sign(
        self, entry: MlDsaSet, sk: bytes, field: bytes, coins: bytes = mldsa.NO_COINS
    ) -> Reply:
        expected = mldsa.sign(entry.name, sk, field, coins)
        return await self._check(entry, Opcode.SIGN, expected, [field], coins)

    async def verify(
        self, entry: MlDsaSet, pk: bytes, field: bytes, sig: bytes, brings_key: bool = False
    ) -> Reply:
        expected = mldsa.verify(entry.name, pk, field, sig)
        with_key = pk if brings_key else None
        return await self._check(entry, Opcode.VERIFY, expected, [field, sig], with_key=with_key)

    async def load_keys(self, entry: MlDsaSet) -> model.Result:
        keys = random_keys(entry)
        await self.load_public(entry, keys.pk)
        await self.load_private(entry, keys.sk)
        return keys

    async def sign_and_verify(self, entry: MlDsaSet, keys: model.Result) -> None:
        field = field_taking(entry, keys.sk, 1)
        signed = await self.sign(entry, keys.sk, field)
        assert (await self.verify(entry, keys.pk, field, signed.public)).cause is Cause.NONE

    def stored(self, words: Words) -> list[int]:
        return words_of(self.dut.u_engine.u_words.u_store)[words.start : words.end]

    def slots(self) -> tuple[list[int], list[int]]:
        return self.stored(PUBLIC_SLOT), self.stored(PRIVATE_SLOT)

    def key_transforms(self) -> list[list[int]]:
        return [words_of(bank.u_key) for bank in self.dut.u_engine.u_frames.u_product.g_bank]

    def check_scratch_is_zero(self) -> None:
        """Holds after a wipe, and from then on until a public key or a signature comes in."""
        engine = self.dut.u_engine
        memories = [engine.u_x, engine.u_finisher.u_y, engine.u_frames.u_challenge]
        memories += [engine.u_words.u_inbox, engine.u_words.u_outbox]
        memories += [bank.u_vector for bank in engine.u_frames.u_product.g_bank]
        assert [memory._path for memory in memories if any(words_of(memory))] == []
        assert not any(self.stored(SEEDS))

    def check_wiped(self) -> None:
        """A wipe leaves nothing but the slots, not even public data."""
        self.check_scratch_is_zero()
        assert not any(map(any, self.key_transforms()))
        assert not any(any(words_of(bank.u_memory)) for bank in self.dut.u_engine.u_matrix.g_bank)

    def holds_a_public_key(self) -> bool:
        return any(self.stored(PUBLIC_SLOT))

    def holds_a_private_key(self) -> bool:
        return any(map(any, [self.stored(PRIVATE_SLOT), *self.key_transforms()[:T1_BANK]]))
