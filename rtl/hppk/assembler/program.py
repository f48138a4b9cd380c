"""A program for pqa_engine, written as blocks of straight-line arithmetic.

    with program.block("square"):
        x = program.take(8)
        program.send(program.compute(x * x), 16, lane=0, last=True)

Every lane does the arithmetic, on its own numbers. The order within a block is the scheduler's,
except that input, checks and each unit keep theirs. A number that a later block needs must be kept
in a Region. Results take no instruction: they stay where they are, and the sender gets their list.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

from api.protocol import Cause
from rtl.hppk.assembler import isa, schedule
from rtl.hppk.assembler.isa import ALL_LANES, LATENCY, LIMB_BYTES, MOVE, Action, Op, Turn
from rtl.hppk.assembler.results import Send, place_marks
from rtl.hppk.assembler.tasks import Chain, Instruction, Task, column_of
from rtl.hppk.assembler.values import ZERO, Limb, Number, Operand, Sum, as_sum, ensure


class Unit(NamedTuple):
    """Something beside the lanes. Its PUTs and GETs keep their order."""

    name: str
    turn: Turn


class Read(NamedTuple):
    limb: Limb
    lanes: int
    source: isa.Source
    part: int = 0  # the index of the GET


SECRET_HASHES = Unit("hashes", Turn.ENGINE)


class Region:
    """Addresses for numbers that outlive their block, handed out in order."""

    def __init__(self, addresses: range) -> None:
        self._free = iter(addresses)
        self.used: set[int] = set()

    def keep(self, number: Number) -> Number:
        for limb in number.limbs:
            ensure(limb.address is None and not limb.is_constant, "only a new number can be kept")
            limb.address = next(self._free, None)
            ensure(limb.address is not None, "a region is full")
            assert limb.address is not None
            self.used.add(limb.address)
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
        self.sends: list[Send] = []
        self.work = Region(isa.OUTBOX)
        self.last_word = 0
        self._begin()

    def _begin(self) -> None:
        self._tasks: list[Task] = []
        self._writers: dict[Limb, list[Task]] = defaultdict(list)
        self._readers: dict[Limb, list[Task]] = defaultdict(list)
        self._data_from: dict[Task, set[Task]] = {}
        self._latest: dict[str, Task] = {}
        # The last PUT of each message to hash, and the GET that releases each digest.
        self._messages: list[Task] = []
        self._releases: list[Task] = []
        self._action = Action.CONTINUE

    @contextmanager
    def block(self, name: str, *, last: bool = False) -> Iterator[None]:
        """Collect one block."""
        self._begin()
        yield
        for position, send in enumerate(self.sends):
            for writer in self._writers.get(send.limb, []):
                writer.tail = max(writer.tail, len(self.sends) - position)
        code = schedule.order(self._tasks, self._data_from)
        addresses = schedule.allocate(code, self.work.used)
        written = (addresses[one.d] for one in code if one.d)
        self.last_word = max([self.last_word, *(k for k in written if k in isa.SCRATCH)])
        ensure(not last or self._action is Action.CONTINUE, "the last block cannot repeat")
        self.blocks.append(Block(name, Action.FINISH if last else self._action, code, addresses))
        if last:
            place_marks(code, self.sends)
            self._share_units()

    def _share_units(self) -> None:
        """Wait for each turn at its first use, and pass it on at its last."""
        code = [one for block in self.blocks for one in block.code]
        for turn in {one.turn for one in code} - {Turn.NONE}:
            users = [one for one in code if one.turn is turn]
            ensure(users[-1].op is Op.GET, "a unit is started and never read")
            users[0].waits, users[-1].op = True, Op.GET_AND_PASS

    def wipe(self, name: str, addresses: range) -> None:
        """A block that zeroes a range of addresses."""
        code = [Instruction(Op.NOP, d=Limb(0, address=k), lanes=ALL_LANES) for k in addresses]
        self.blocks.append(Block(name, Action.CONTINUE, code, {}))

    def without_redraws(self) -> list[Block]:
        """The blocks of a single attempt, or of a program that never redraws.

        The count of input is then fixed, and the engine can start its next request once it is in.
        So the input of the blocks that follow the last use of a unit moves ahead of that use.
        """
        early: list[Block] = []
        late: list[Block] = []
        for block in self.blocks:
            action = Action.CONTINUE if block.action is Action.REDRAW else block.action
            count = sum(one.op is Op.TAKE for one in block.code)
            has_turn = any(one.turn for one in block.code)
            if count and block.action is Action.REDRAW and (late or has_turn):
                takes = block.code[:count]
                ensure(
                    all(one.op is Op.TAKE and one.d and one.d.address is not None for one in takes),
                    "a draw must be kept, and begin its block",
                )
                early.append(replace(block, action=action, code=takes))
                late.append(replace(block, action=action, code=block.code[count:]))
            else:
                ensure(not (late and count), "input follows a draw that moved ahead")
                (late or early).append(replace(block, action=action))
        blocks = early + late
        takes = [one for block in blocks for one in block.code if one.op is Op.TAKE]
        if not takes:
            return blocks
        assert isinstance(takes[-1].a, int)
        ending = replace(takes[-1], a=takes[-1].a | MOVE.pack(port=1 << isa.END_OF_INPUT_BIT))
        return [
            replace(block, code=[ending if one is takes[-1] else one for one in block.code])
            for block in blocks
        ]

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
        terms = [term for term in value.terms if term.column in span]
        columns = [column_of([term for term in terms if term.column == k]) for k in span]
        is_one_product = [(term.column, term.negative) for term in terms] == [(column - 1, False)]
        if is_one_product and len(span) == 2 and not biased:
            high = replace(columns[0][0], op=Op.HIGH, d=result.limbs[0], lanes=lanes)
            self._add(Task([[high]]), result.limbs)
            return result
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
        turn: Turn = Turn.NONE,
        **move: int,
    ) -> Task:
        instruction = Instruction(op, MOVE.pack(**move), b, d, lanes, turn=turn)
        return self._add(Task([[instruction]], is_awaited=op is not Op.COPY), [d], in_turn)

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
        self, number: Number, size: int, lane: int, *, secret: bool = False, last: bool = False
    ) -> None:
        """Output one lane's number in `size` bytes. `last` ends the field."""
        ensure(number.bound >> 8 * size == 0, "a number might not fit its bytes")
        ensure(len(number.limbs) * LIMB_BYTES >= size, "a number has too few limbs for its bytes")
        for k, limb in enumerate(number.limbs):
            if limb.address is None:
                ensure(limb in self._writers, "a temporary of an earlier block was not kept")
                self.work.keep(number.limb(k))
            left = size - k * LIMB_BYTES
            count = min(LIMB_BYTES, left)
            self.sends.append(Send(limb, lane, count, secret, last and count == left))

    def require(self, flag: Number, cause: Cause, lanes: int = ALL_LANES) -> None:
        """Fail with `cause` unless the flag is 1 in each of the lanes. No result then leaves."""
        ensure(flag.bound == 1, "only a flag can be checked")
        self.require_odd(flag, cause, lanes)

    def require_odd(self, number: Number, cause: Cause, lanes: int = ALL_LANES) -> None:
        check = Instruction(Op.CHECK, int(cause), number.limbs[0], lanes=lanes)
        self._add(Task([[check]]), [], "checks")

    def redraw_unless(self, flag: Number, cause: Cause, lanes: int = ALL_LANES) -> None:
        """Run this block again unless the flag is 1 in each of the lanes. A single attempt fails
        with `cause` instead.

        Lane 0 may hold one draw and other lanes the next. Each has its own count to the draw limit,
        and a single attempt in which only the second is rejected fails with REFUSED.
        """
        ensure(
            flag.bound == 1 and self._action is Action.CONTINUE, "a block has one flag to redraw"
        )
        check = Instruction(Op.CHECK_DRAW, int(cause), flag.limbs[0], lanes=lanes)
        self._add(Task([[check]], is_awaited=True), [], "checks")
        self._action = Action.REDRAW

    def hold_back(self, unit: Unit, number: Number) -> None:
        """Take a unit's turn only once the number that it will work on is under way."""
        if writers := self._writers.get(number.limbs[0]):
            self._latest[unit.name] = writers[-1]

    def put(self, unit: Unit, sink: isa.Sink, limb: Limb, lane: int = 0, index: int = 0) -> None:
        self._latest[f"{unit.name} start"] = self._move(
            Op.PUT, unit.name, limb, turn=unit.turn, lane=lane, port=sink, index=index
        )

    def get(self, unit: Unit, cycles: int, reads: list[Read]) -> None:
        """Read all of a unit's results, about `cycles` after its start, and so release it."""
        for position, read in enumerate(reads):
            is_wide = read.limb.bound >> 32 != 0
            flags = is_wide << isa.WIDE_BIT | (position == len(reads) - 1) << isa.RELEASE_BIT
            task = self._move(
                *(Op.GET, unit.name, ZERO, read.limb, read.lanes, unit.turn),
                lane=flags,
                port=read.source,
                index=read.part,
            )
            if position == 0:
                self._await_result(task, unit, cycles)
        self._latest[f"{unit.name} release"] = task

    def _await_result(self, task: Task, unit: Unit, cycles: int) -> None:
        task.instructions[0].waits = True
        if released := self._latest.get(f"{unit.name} release"):
            task.after[released] = LATENCY  # by then the old result no longer shows as ready
        if started := self._latest.get(f"{unit.name} start"):
            task.waits_for[started] = LATENCY + cycles
        elif not self.blocks:
            task.not_before = cycles  # a message's hash starts with the program
        else:
            task.is_awaited = False  # nothing says how long it will stall the block

    def hash_secret(self, words: list[Limb]) -> None:
        """Give the next SHA-256 unit a message, of which lane k has word k.

        The units' queue has no way to refuse a word, so at most one message may wait there.
        """
        number = len(self._messages)
        ensure(number - len(self._releases) <= isa.HASH_UNITS, "too many digests are unread")
        for lane, word in enumerate(words):
            index = number % isa.HASH_UNITS | (lane == len(words) - 1) << isa.END_OF_SECRET_BIT
            self.put(SECRET_HASHES, isa.Sink.HASH, word, lane, index)
        self._messages.append(self._latest[f"{SECRET_HASHES.name} start"])

    def get_secret_digest(self, limb: Limb, lanes: int, cycles: int) -> None:
        """The first 8 bytes of the oldest unread digest. A hash takes about `cycles`."""
        number = len(self._releases)
        self._latest[f"{SECRET_HASHES.name} start"] = self._messages[number]
        read = Read(limb, lanes, isa.Source.SECRET_DIGEST, number % isa.HASH_UNITS)
        self.get(SECRET_HASHES, cycles, [read])
        task = self._latest[SECRET_HASHES.name]
        if number >= isa.HASH_UNITS:
            task.waits_for[self._releases[-isa.HASH_UNITS]] = cycles
        self._releases.append(task)
