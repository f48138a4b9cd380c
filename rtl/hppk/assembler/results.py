"""A program's results, and the marks that tell the sender when each is ready."""

from dataclasses import dataclass
from itertools import accumulate, combinations

from rtl.hppk.assembler.isa import MARKS, Op
from rtl.hppk.assembler.tasks import Instruction
from rtl.hppk.assembler.values import Limb


@dataclass
class Send:
    """The low `count` bytes of a limb in one lane."""

    limb: Limb
    lane: int
    count: int
    is_secret: bool
    ends_field: bool
    mark: int = 0


def place_marks(code: list[Instruction], sends: list[Send]) -> None:
    """Mark the instructions of the last block that let the sender finish soonest.

    The first mark follows all input and every check, since a verdict must precede its results.
    """
    if not sends:
        return
    decides = (Op.TAKE, Op.CHECK, Op.CHECK_DRAW)
    decided = max((k for k, one in enumerate(code) if one.op in decides), default=0)
    written = {one.d: k for k, one in enumerate(code)}
    needs = list(accumulate((max(decided, written.get(send.limb, 0)) for send in sends), max))
    issued = [0, *accumulate(1 + one.pause for one in code)]

    def mark_for(need: int, marks: tuple[int, ...]) -> int:
        return next(k for k, position in enumerate(marks) if position >= need)

    def end(marks: tuple[int, ...]) -> int:
        now = 0
        for need in needs:
            now = max(now, issued[marks[mark_for(need, marks)]]) + 1
        return now

    *earlier, final = sorted(set(needs))
    choices = combinations(earlier, min(MARKS - 1, len(earlier)))
    best = min(((*choice, final) for choice in choices), key=end)
    for position in best:
        code[position].marks = True
    for send, need in zip(sends, needs, strict=True):
        send.mark = mark_for(need, best)
