"""Turn a block's tasks into code: order them, give temporaries addresses, and set the pauses."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterable

from rtl.hppk.assembler.isa import ALL_LANES, LATENCY, SCRATCH, Op
from rtl.hppk.assembler.tasks import Instruction, Task
from rtl.hppk.assembler.values import Limb, ensure


def _urgency(tasks: list[Task]) -> dict[Task, int]:
    """The cycles from the start of each task to the end of the block, along its longest path."""
    tail = dict.fromkeys(tasks, 0)
    urgency = {}
    for task in reversed(tasks):
        urgency[task] = len(task.instructions) - 1 + tail[task]
        for earlier, gap in [*task.after.items(), *task.waits_for.items()]:
            tail[earlier] = max(tail[earlier], gap + urgency[task])
    return urgency


class _Timeline:
    """Issues tasks one after another, each instruction as early as its operands allow."""

    def __init__(self, expect_waits: bool) -> None:
        self.expect_waits = expect_waits
        self.now = 0
        self.ended: dict[Task, int] = {}
        self.written: dict[Limb, int] = defaultdict(lambda: -LATENCY)

    def ready(self, instruction: Instruction) -> int:
        return max((self.written[limb] + LATENCY for limb in instruction.reads), default=0)

    def start(self, task: Task, instructions: list[Instruction], data_from: set[Task]) -> int:
        """The first cycle from which the task issues without a gap."""
        gaps = [(earlier, gap) for earlier, gap in task.after.items() if earlier not in data_from]
        if self.expect_waits:
            gaps += task.waits_for.items()
        return max(
            self.now,
            task.not_before if self.expect_waits else 0,
            *(self.ready(instruction) - k for k, instruction in enumerate(instructions)),
            *(self.ended[earlier] + gap for earlier, gap in gaps),
        )

    def issue(self, task: Task, instructions: list[Instruction], start: int) -> None:
        for k, instruction in enumerate(instructions):
            if instruction.d:
                self.written[instruction.d] = start + k
        self.now = start + len(instructions)
        self.ended[task] = self.now - 1


def order(
    tasks: list[Task], data_from: dict[Task, set[Task]]
) -> tuple[list[Instruction], list[int]]:
    """List scheduling: issue what can start soonest, and among those, what is most urgent.

    `data_from` names the tasks that a task follows only for their results, which it may use limb
    by limb as they appear. Returns the instructions, with pauses that are safe even if the hardware
    never waits, and before each one the cycles in which the engine is expected to be idle.
    """
    urgency = _urgency(tasks)
    expected, fastest = _Timeline(expect_waits=True), _Timeline(expect_waits=False)
    blocked = {task: {*task.after, *task.waits_for} for task in tasks}
    code: list[Instruction] = []
    idle: list[int] = []
    while blocked:
        free = {t: t.ordered(expected.ready) for t, earlier in blocked.items() if not earlier}
        starts = {t: expected.start(t, free[t], data_from[t]) for t in free}
        task = min(free, key=lambda t: (starts[t], -urgency[t]))
        instructions = free[task]
        start = fastest.start(task, instructions, data_from[task])
        if code:
            code[-1].pause = start - fastest.now
        idle += [starts[task] - expected.now] + [0] * (len(instructions) - 1)
        code += instructions
        expected.issue(task, instructions, starts[task])
        fastest.issue(task, instructions, start)
        del blocked[task]
        for earlier in blocked.values():
            earlier.discard(task)
    # The next block may use at once whatever this one keeps or starts.
    code[-1].pause = LATENCY - 1
    return code, idle


def allocate(code: list[Instruction], kept: set[int]) -> dict[Limb, int]:
    """Give each temporary an address, from the top of working memory, reusing those that are dead.

    An address may be written by the last instruction that reads it, since the write comes later.
    """
    last_use = {limb: k for k, one in enumerate(code) for limb in (*one.reads, one.d) if limb}
    free = [-address for address in SCRATCH if address not in kept]
    heapq.heapify(free)
    addresses = {limb: limb.address for limb in last_use if limb.address is not None}

    def release(limbs: Iterable[Limb], position: int) -> None:
        for limb in dict.fromkeys(limbs):
            if limb.address is None and last_use[limb] == position:
                ensure(limb in addresses, "a temporary of an earlier block was not kept")
                heapq.heappush(free, -addresses[limb])

    for position, instruction in enumerate(code):
        release(instruction.reads, position)
        if instruction.d:
            if instruction.d not in addresses:
                ensure(bool(free), "working memory is full")
                addresses[instruction.d] = -heapq.heappop(free)
            release([instruction.d], position)
    return addresses


def wipe(address: int) -> Instruction:
    return Instruction(Op.NOP, d=Limb(0, address=address), lanes=ALL_LANES)


def with_wipes(
    code: list[Instruction], idle: list[int], addresses: dict[Limb, int], dirty: set[int]
) -> list[Instruction]:
    """End a program: zero each dirty address after its last use, in spare cycles if there are any.

    The write port is spare during a SEND, and whenever the engine would be idle.
    """
    last_use = dict.fromkeys(sorted(dirty), -1)
    for position, instruction in enumerate(code):
        for limb in (*instruction.reads, instruction.d):
            if limb and addresses[limb] in dirty:
                last_use[addresses[limb]] = position
    waiting = sorted(last_use, key=last_use.__getitem__, reverse=True)

    wiped: list[Instruction] = []
    for position, instruction in enumerate(code):
        for _ in range(idle[position] if wiped else 0):
            if waiting and last_use[waiting[-1]] < position:
                filler = wipe(waiting.pop())
                filler.pause, wiped[-1].pause = max(0, wiped[-1].pause - 1), 0
                wiped.append(filler)
        if instruction.op is Op.SEND and waiting and last_use[waiting[-1]] <= position:
            instruction.d, instruction.lanes = Limb(0, address=waiting.pop()), ALL_LANES
        wiped.append(instruction)
    wiped[-1].pause = 0
    return wiped + [wipe(address) for address in sorted(waiting, reverse=True)]
