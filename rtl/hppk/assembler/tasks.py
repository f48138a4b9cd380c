"""The units of scheduling: one move, or one unbroken use of the accumulator."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from rtl.hppk.assembler.isa import GUARD_BITS, Op, Turn
from rtl.hppk.assembler.values import ONE, ZERO, Limb, Term, ensure


@dataclass(eq=False)
class Instruction:
    op: Op
    a: Limb | int = 0  # a limb to multiply, or the bits of a move or a cause
    b: Limb = ZERO
    d: Limb | None = None
    lanes: int = 0
    pause: int = 0
    holds: bool = False
    marks: bool = False
    waits: bool = False
    turn: Turn = Turn.NONE

    @property
    def reads(self) -> list[Limb]:
        return [x for x in (self.a, self.b) if isinstance(x, Limb) and not x.is_constant]


@dataclass(eq=False)
class Task:
    """Instructions that issue together, in columns whose members may come in any order."""

    columns: list[list[Instruction]]
    # Tasks that must issue first, and by how many cycles.
    after: dict[Task, int] = field(default_factory=dict)
    # How long the hardware is expected to hold this task up. It guides the order, never safety.
    waits_for: dict[Task, int] = field(default_factory=dict)
    not_before: int = 0
    # The cycles from its end to the end of the results that depend on it.
    tail: int = 0
    # Other requests wait for it, so it goes before all else that is ready.
    is_awaited: bool = False

    @property
    def instructions(self) -> list[Instruction]:
        return [instruction for column in self.columns for instruction in column]

    def ordered(self, ready: Callable[[Instruction], int]) -> list[Instruction]:
        """The instructions in issue order, given the cycle at which each one's operands exist."""
        return self.instructions


@dataclass(eq=False)
class Chain(Task):
    """A sum of products, a column at a time, that writes one limb of `results` a column."""

    results: list[Limb | None] = field(default_factory=list)
    lanes: int = 0
    biased: bool = False

    def ordered(self, ready: Callable[[Instruction], int]) -> list[Instruction]:
        issued = []
        for index, (column, result) in enumerate(zip(self.columns, self.results, strict=True)):
            terms = sorted(column, key=ready)
            opener = next(term for term in terms if term.op is Op.ADD)
            terms.remove(opener)
            opening = Op.SHIFT if index else Op.BIAS if self.biased else Op.LOAD
            issued.append(Instruction(opening, opener.a, opener.b))
            issued += [Instruction(term.op, term.a, term.b) for term in terms]
            if result:
                issued[-1].d, issued[-1].lanes = result, self.lanes
        for instruction in issued[:-1]:
            instruction.holds = True
        return issued


def column_of(terms: list[Term]) -> list[Instruction]:
    """The products of one column. One must be an addition, since only that can open a column."""
    ensure(len(terms) < 1 << GUARD_BITS - 1, "a column would overflow the accumulator")
    column = []
    for term in terms:
        # Only port b reaches the constants, and only port a has the number 1.
        a, b = (term.b, term.a) if term.a.is_constant or term.b is ONE else (term.a, term.b)
        if b is ONE and a.is_constant:
            a, b = b, a
        ensure(a is ONE or not a.is_constant, "a product of two constants")
        column.append(Instruction(Op.SUBTRACT if term.negative else Op.ADD, a, b))
    if all(term.negative for term in terms):
        column.append(Instruction(Op.ADD, ONE, ZERO))
    return column
