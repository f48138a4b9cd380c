"""A program for pqa_engine, written as blocks of straight-line arithmetic.

    with program.block("square"):
        x = program.take(8)
        program.send(Stream.PUBLIC, program.compute(x * x), 16, lane=0, last=True)

Every lane does the arithmetic, on its own numbers. The order within a block is the scheduler's,
except that input, output, checks and each unit keep theirs. A number that a later block needs must
be kept in a Region.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

from api.protocol import Cause
from rtl.hppk.assembler import isa, schedule
from rtl.hppk.assembler.isa import ALL_LANES, LATENCY, LIMB_BYTES, MOVE, Action, Op, Stream
from rtl.hppk.assembler.tasks import Chain, Instruction, Task, column_of
from rtl.hppk.assembler.values import ZERO, Limb, Number, Operand, Sum, as_sum, ensure


class Region:
    """Addresses for numbers that outlive their block, handed out in order."""

    def __init__(self, addresses: range) -> None:
        self._free = iter(addresses)

    def keep(self, number: Number) -> Number:
        for limb in number.limbs:
            ensure(limb.address is None and not limb.is_constant, "only a new number can be kept")
            limb.address = next(self._free, None)
            ensure(limb.address is not None, "a region is full")
        return number

    def variable(self, bound: int) -> Number:
        return self.keep(Number.fresh(bound))


@dataclass
class Block:
    name: str
    action: Action
    code: list[Instruction]
    addresses: dict[Limb, int]


class Program:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._dirty: set[int] = set()
        self._kept: set[int] = set()
        self._begin()

    def _begin(self) -> None:
        self._tasks: list[Task] = []
        self._writers: dict[Limb, list[Task]] = defaultdict(list)
        self._readers: dict[Limb, list[Task]] = defaultdict(list)
        self._data_from: dict[Task, set[Task]] = {}
        self._latest: dict[str, Task] = {}
        # The last SEND of each message to hash, and the GET that releases each digest.
        self._messages: list[Task] = []
        self._releases: list[Task] = []
        self._action = Action.CONTINUE

    @contextmanager
    def block(self, name: str, *, last: bool = False) -> Iterator[None]:
        """Collect one block. The last also wipes all the working memory that the program used."""
        self._begin()
        yield
        code, idle = schedule.order(self._tasks, self._data_from)
        self._kept |= {limb.address for limb in self._writers if limb.address is not None}
        addresses = schedule.allocate(code, self._kept)
        self._dirty |= {addresses[one.d] for one in code if one.d} & set(isa.SCRATCH)
        if last:
            ensure(self._action is Action.CONTINUE, "the last block cannot repeat")
            code, self._action = (
                schedule.with_wipes(code, idle, addresses, self._dirty),
                Action.FINISH,
            )
        self.blocks.append(Block(name, self._action, code, addresses))

    def wipe(self, name: str, addresses: range, *, last: bool = False) -> None:
        """A block that zeroes a range of addresses."""
        code = [schedule.wipe(address) for address in reversed(addresses)]
        self.blocks.append(Block(name, Action.FINISH if last else Action.CONTINUE, code, {}))

    def _add(self, task: Task, results: Iterable[Limb | None], in_turn: str = "") -> Task:
        reads = {limb for instruction in task.instructions for limb in instruction.reads}
        writes = [limb for limb in results if limb]
        ensure(reads.isdisjoint(writes), "a sum overwrites its own operand")
        for limb in writes:
            for earlier in self._readers[limb] + self._writers[limb]:
                task.after.setdefault(earlier, 1)
        if in_turn in self._latest:
            task.after.setdefault(self._latest[in_turn], 1)
        if in_turn:
            self._latest[in_turn] = task
        sources = {writer for limb in reads for writer in self._writers.get(limb, [])}
        self._data_from[task] = sources - task.after.keys()
        task.after.update(dict.fromkeys(self._data_from[task], LATENCY))
        for limb in reads:
            self._readers[limb].append(task)
        for limb in writes:
            self._writers[limb].append(task)
        self._tasks.append(task)
        return task

    # Arithmetic.

    def accumulate(
        self,
        value: Sum,
        result: Number,
        column: int,
        *,
        biased: bool = False,
        lanes: int = ALL_LANES,
    ) -> Number:
        """Write the columns of a sum from `column` upwards. Lower ones only pass their carries up.

        With `biased`, the sum starts one column lower, at 2^BIAS_LOG2 units of the result.
        """
        first = min([column - biased, *(term.column for term in value.terms)])
        ensure(not biased or first == column - 1, "a biased sum has terms below its bias")
        span = range(first, column + len(result.limbs))
        columns = [column_of([term for term in value.terms if term.column == k]) for k in span]
        results: list[Limb | None] = [*[None] * (column - first), *result.limbs]
        self._add(Chain(columns, results=results, lanes=lanes, biased=biased), results)
        return result

    def compute(self, value: Operand, into: Number | None = None, lanes: int = ALL_LANES) -> Number:
        """The whole part of a sum whose terms' bounds show that it is not negative."""
        value = as_sum(value)
        ensure(value.low >= 0, "a sum might be negative")
        result = into or Number.fresh(math.floor(value.high))
        ensure(value.high < result.bound + 1, "a sum might not fit its place")
        return self.accumulate(value, result, 0, lanes=lanes)

    def compute_within(self, value: Operand, bound: int, into: Number | None = None) -> Number:
        """The whole part of a sum that the caller knows to lie in 0..bound."""
        ensure(into is None or bound <= into.bound, "a sum might not fit its place")
        return self.accumulate(as_sum(value), into or Number.fresh(bound), 0)

    # Moves.

    def _move(
        self,
        op: Op,
        in_turn: str,
        b: Limb = ZERO,
        d: Limb | None = None,
        lanes: int = 0,
        **move: int,
    ) -> Task:
        return self._add(Task([[Instruction(op, MOVE.pack(**move), b, d, lanes)]]), [d], in_turn)

    def take(self, size: int, lanes: int = ALL_LANES, into: Number | None = None) -> Number:
        """The next `size` bytes of input, little-endian."""
        result = into or Number.fresh((1 << 8 * size) - 1)
        ensure(result.bound == (1 << 8 * size) - 1, "input does not match its place")
        for k, limb in enumerate(result.limbs):
            count = min(LIMB_BYTES, size - k * LIMB_BYTES)
            self._move(Op.TAKE, "input", d=limb, lanes=lanes, index=count)
        return result

    def take_each(self, sizes: list[int], masks: Iterable[int]) -> list[Number]:
        """A record of numbers for each mask of lanes in turn, so that the lanes differ."""
        record = [Number.fresh((1 << 8 * size) - 1) for size in sizes]
        for lanes in masks:
            for size, number in zip(sizes, record, strict=True):
                self.take(size, lanes, into=number)
        return record

    def copy(self, number: Number, routes: Mapping[int, int], into: Number | None = None) -> Number:
        """Move a number between lanes: `routes` maps a lane to the mask of its receivers."""
        result = into or replace(number, limbs=tuple(Limb(limb.bound) for limb in number.limbs))
        ensure(number.bound <= result.bound, "a copy might not fit its place")
        for source, limb in zip(number.limbs, result.limbs, strict=True):
            for lane, lanes in routes.items():
                self._move(Op.COPY, "", source, limb, lanes, lane=lane)
        return result

    def send(
        self, stream: Stream, number: Number, size: int, lane: int, last: bool = False
    ) -> None:
        """Output one lane's number in `size` bytes. `last` ends the field."""
        ensure(number.bound >> 8 * size == 0, "a number might not fit its bytes")
        for k in range(-(-size // LIMB_BYTES)):
            left = size - k * LIMB_BYTES
            port = stream | (last and left <= LIMB_BYTES) << isa.END_OF_FIELD_BIT
            limb = number.limbs[k] if k < len(number.limbs) else ZERO
            task = self._move(
                Op.SEND, "output", limb, lane=lane, port=port, index=min(LIMB_BYTES, left)
            )
            # Coins may run out, and nothing may leave before the operation is sure to succeed.
            if stream is Stream.SECRET and "input" in self._latest:
                task.after.setdefault(self._latest["input"], 1)
        if stream is Stream.HASH and last:
            self._messages.append(task)

    def require(self, flag: Number, cause: Cause, lanes: int = ALL_LANES) -> None:
        """Fail with `cause` unless the flag is 1 in each of the lanes. Later output is dropped."""
        ensure(flag.bound == 1, "only a flag can be checked")
        self.require_odd(flag, cause, lanes)

    def require_odd(self, number: Number, cause: Cause, lanes: int = ALL_LANES) -> None:
        check = Instruction(Op.CHECK, int(cause), number.limbs[0], lanes=lanes)
        self._add(Task([[check]]), [], "output")

    def redraw_unless(self, flag: Number, lanes: int = ALL_LANES) -> None:
        """Run this block again unless the flag is 1 in each of the lanes.

        Lane 0 may hold one draw and other lanes the next. Each has its own count to the draw limit.
        """
        self.require(flag, Cause.DRAW_LIMIT, lanes)
        self._action = Action.REDRAW

    def put(self, unit: str, sink: isa.Sink, limb: Limb, lane: int = 0, index: int = 0) -> None:
        self._latest[f"{unit} start"] = self._move(
            Op.PUT, unit, limb, lane=lane, port=sink, index=index
        )

    def get(
        self, unit: str, busy_cycles: int, limb: Limb, lanes: int, port: isa.Source, index: int = 0
    ) -> None:
        """Read a unit that stays busy for about `busy_cycles` after it is started."""
        task = self._move(Op.GET, unit, d=limb, lanes=lanes, port=port, index=index)
        if started := self._latest.get(f"{unit} start"):
            task.after[started] = LATENCY  # by then the unit shows that it is busy
            task.waits_for[started] = LATENCY + busy_cycles

    def get_digest(self, limb: Limb, lanes: int, piece: int, *, cycles: int, release: bool) -> None:
        """Read the oldest digest from a 32-bit piece, as wide as `limb`.

        A hash takes about `cycles`. A read keeps its turn among the sends. Leave at most one more
        message unread than there are hash units, or the queue may block.
        """
        flags = (limb.bound >> 32 != 0) << isa.DIGEST_WIDE_BIT | release << isa.DIGEST_RELEASE_BIT
        is_first = "output" not in self._latest
        task = self._move(
            Op.GET, "output", d=limb, lanes=lanes, lane=flags, port=isa.Source.DIGEST, index=piece
        )
        number = len(self._releases)
        if is_first:
            task.not_before = cycles
        if number < len(self._messages):
            task.waits_for[self._messages[number]] = LATENCY + cycles
        if self._releases:
            task.after[self._releases[-1]] = LATENCY  # by then the old digest is gone
        if number >= isa.HASH_UNITS:
            task.waits_for[self._releases[-isa.HASH_UNITS]] = cycles
        if release:
            self._releases.append(task)
