"""Turn a block's tasks into code: order them, give temporaries addresses, and set the pauses."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterable

from rtl.hppk.assembler.isa import LATENCY, SCRATCH
from rtl.hppk.assembler.tasks import Instruction, Task
from rtl.hppk.assembler.values import Limb, ensure


def _urgency(tasks: list[Task]) -> dict[Task, int]:
    """The cycles from the start of each task to the end of the block, along its longest path."""
    tail = {task: task.tail for task in tasks}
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


def order(tasks: list[Task], data_from: dict[Task, set[Task]]) -> list[Instruction]:
    """List scheduling: issue what can start soonest, and among those, what is most urgent.

    `data_from` names the tasks that a task follows only for their results, which it may use limb
    by limb as they appear. The pauses are safe even if the hardware never waits.
    """
    urgency = _urgency(tasks)
    expected, fastest = _Timeline(expect_waits=True), _Timeline(expect_waits=False)
    blocked = {task: {*task.after, *task.waits_for} for task in tasks}
    code: list[Instruction] = []
    while blocked:
        free = {t: t.ordered(expected.ready) for t, earlier in blocked.items() if not earlier}
        starts = {t: expected.start(t, free[t], data_from[t]) for t in free}
        task = min(free, key=lambda t: (starts[t], not t.is_awaited, -urgency[t]))
        instructions = free[task]
        start = fastest.start(task, instructions, data_from[task])
        if code:
            code[-1].pause = start - fastest.now
        code += instructions
        expected.issue(task, instructions, starts[task])
        fastest.issue(task, instructions, start)
        del blocked[task]
        for earlier in blocked.values():
            earlier.discard(task)
    # The next block may use at once whatever this one keeps or starts.
    code[-1].pause = LATENCY - 1
    return code


def allocate(code: list[Instruction], kept: set[int]) -> dict[Limb, int]:
    """Give each temporary the lowest free address, so that little is left to erase.

    An address may be written by the last instruction that reads it, since the write comes later.
    """
    last_use = {limb: k for k, one in enumerate(code) for limb in (*one.reads, one.d) if limb}
    free = [address for address in SCRATCH if address not in kept]
    addresses = {limb: limb.address for limb in last_use if limb.address is not None}

    def release(limbs: Iterable[Limb], position: int) -> None:
        for limb in dict.fromkeys(limbs):
            if limb.address is None and last_use[limb] == position:
                ensure(limb in addresses, "a temporary of an earlier block was not kept")
                heapq.heappush(free, addresses[limb])

    for position, instruction in enumerate(code):
        release(instruction.reads, position)
        if instruction.d:
            if instruction.d not in addresses:
                ensure(bool(free), "working memory is full")
                addresses[instruction.d] = heapq.heappop(free)
            release([instruction.d], position)
    return addresses
