"""Requests with the jobs that answer them, and a bench that runs streams of them on the shell."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import replace

import cocotb

from api.packets import INPUTS, Request, Split, fewest_segments, random_segments, request
from api.protocol import INSTRUCTION, SHAPES, WORD_BYTES, Cause, Opcode, Segment
from cocotb_tests.common.queue_model import Job, QueueModel
from cocotb_tests.common.shell_model import COIN_WORDS, FIXED, SETS
from cocotb_tests.support.api_driver import ApiDriver, Reply
from cocotb_tests.support.helpers import Handle

LOADS = (Opcode.LOAD_PUBLIC, Opcode.LOAD_PRIVATE)
KEYED = tuple(opcode for opcode, shape in SHAPES.items() if shape.key)
# Enough for the shell to read ahead where the count is not fixed.
SPARE_COIN_WORDS = 4


def _some_bytes(set_id: int, kind: Segment | None) -> bytes:
    if kind == Segment.MESSAGE:
        return random.randbytes(random.randrange(34))
    return random.randbytes(getattr(SETS[set_id], kind.name.lower())) if kind else b""


class Item:
    """A good request on random data, with `overlap` unless told otherwise, and its job."""

    def __init__(
        self,
        opcode: Opcode,
        set_id: int,
        *,
        with_key: bool = False,
        keep_key: bool = False,
        overlap: bool = True,
        split: Split = fewest_segments,
        cause: Cause = Cause.NONE,
        latency: int = 0,
        hasty: bool = False,
    ) -> None:
        shape = SHAPES[opcode]
        data = {kind: _some_bytes(set_id, kind) for kind in (shape.key, shape.sdi, *shape.pdi)}
        coin_words = COIN_WORDS if shape.draws_coins else 0
        spare = SPARE_COIN_WORDS if coin_words and set_id not in FIXED else 0
        self.request = request(
            opcode,
            set_id,
            *(data[kind] for kind in INPUTS.get(opcode, ())),
            coins=random.randbytes(WORD_BYTES * (coin_words + spare)),
            split=split,
            with_key=data[shape.key] if with_key and shape.key else None,
            keep_key=keep_key,
            overlap=overlap,
        )
        self.cause = cause
        self.job: Job | None = Job(
            public=_some_bytes(set_id, shape.pdo),
            secret=b"" if keep_key else _some_bytes(set_id, shape.sdo),
            coin_words=coin_words,
            cause=cause,
            latency=latency,
            hasty=hasty,
        )
        shape = shape.with_key() if with_key else shape
        self._is_cancelled = False
        self._fields = [
            [(kind == Segment.MESSAGE, data[kind]) for kind in kinds if kind]
            for kinds in (shape.pdi, [shape.sdi])
        ]

    def refused(self, cause: Cause, **fields: int) -> Item:
        """Change the instruction word so that the shell refuses it, and never starts the core."""
        word = INSTRUCTION.pack(**{**self.request.instruction, **fields})
        self.request = replace(self.request, pdi=[word, *self.request.pdi[1:]])
        self.cause, self.job = cause, None
        return self

    def misframed(self, cause: Cause, packets: Request) -> Item:
        """Send these packets, whose fault the shell finds after it has started the core."""
        self.request, self.cause, self._is_cancelled = packets, cause, True
        return self

    def check(self, reply: Reply) -> None:
        job = self.job
        assert reply.cause == self.cause
        results = (job.public, job.secret) if job and not self.cause else (b"", b"")
        assert (reply.public, reply.secret) == results
        coin_words = job.coin_words if job else 0
        if job is None or self.request.instruction["set_id"] in FIXED:
            assert (reply.coin_words, reply.coin_bytes) == (coin_words, WORD_BYTES * coin_words)
        if job and not self._is_cancelled:
            assert [job.fields, job.secret_fields] == self._fields
            assert job.coins == self.request.coins[: WORD_BYTES * coin_words]
            assert reply.coin_bytes == len(job.coins)


def any_item(loaded_set: int, sets: Sequence[int] = FIXED, overlap: bool = True) -> Item:
    """Any operation that leaves the slots alone, with any verdict and any timing."""
    opcode = random.choice([Opcode.KEYGEN, *KEYED])
    with_key = opcode in KEYED and random.random() < 0.7
    set_id = random.choice(sets) if with_key or opcode == Opcode.KEYGEN else loaded_set
    return Item(
        opcode,
        set_id,
        with_key=with_key,
        overlap=overlap,
        split=random.choice([fewest_segments, random_segments]),
        cause=random.choice([Cause.NONE] * 3 + [Cause.REFUSED, Cause.KEY_HASH]),
        latency=random.choice([0, 0, 1, 2, 3, random.randrange(150)]),
        hasty=set_id in FIXED and random.random() < 0.2,
    )


class QueueBench:
    def __init__(self, dut: Handle) -> None:
        self.depth = int(dut.Depth.value)
        self.driver = ApiDriver(dut, limit=5_000)
        self.core = QueueModel(dut, capacity=self.depth)

    @classmethod
    async def start(cls, dut: Handle, keys: int | None = None) -> QueueBench:
        bench = cls(dut)
        cocotb.start_soon(bench.core.run())
        await bench.driver.start()
        if keys:
            await bench.load_keys(keys)
        return bench

    def shuffle_timing(self) -> None:
        self.driver.gaps, self.driver.stalls, self.core.pauses = random.choices([0, 0.3, 0.7], k=3)

    def submit(self, items: Sequence[Item]) -> list[Request]:
        self.core.jobs = [item.job for item in items if item.job]
        return [item.request for item in items]

    async def run(self, *items: Item) -> list[Reply]:
        replies = await self.driver.run_stream(self.submit(items))
        for item, reply in zip(items, replies, strict=True):
            item.check(reply)
        return replies

    async def load_keys(self, set_id: int) -> None:
        await self.run(*(Item(opcode, set_id) for opcode in LOADS))

    async def has_keys(self, set_id: int, *, public: bool, private: bool) -> None:
        """Assert which of the slots hold a key of this set."""
        items = Item(Opcode.ENCAPS, set_id), Item(Opcode.DECAPS, set_id)
        await self.run(
            *(
                item if is_loaded else item.refused(Cause.NO_KEY)
                for item, is_loaded in zip(items, (public, private), strict=True)
            )
        )
