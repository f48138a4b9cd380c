"""The part of key generation that all three schemes share: the draws, and the private key.

The two lanes of a side take alternate columns j of the base polynomial, so the public key is made
a pair of columns at a time.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from api.protocol import Cause
from rtl.hppk.assembler import barrett
from rtl.hppk.assembler.barrett import Modulus
from rtl.hppk.assembler.isa import ALL_LANES, BASE, Turn
from rtl.hppk.assembler.routines import (
    at_least,
    finish_inversion,
    low_bits,
    start_inversion,
)
from rtl.hppk.assembler.values import Number, total
from rtl.hppk.microcode.context import SIDE_LANE, SIDES, SetProgram
from rtl.hppk.microcode.private_key import are_independent


@dataclass(frozen=True)
class Secrets:
    """What the keys are made from, each side in its lanes."""

    program: SetProgram
    polynomial: list[Number]  # f or h
    fractions: list[Number]  # the same, over p
    base: list[list[Number]]  # c, by pair of columns and then by row, not yet reduced
    ring: Modulus
    mask: Number  # R / S as a fraction
    inverse: Number  # congruent to W

    def plain(self, pair: int, row: int) -> Number:
        """p_ij or q_ij: a coefficient of the polynomial times the base polynomial."""
        column = self.base[pair]
        terms = [
            x * column[row - s] for s, x in enumerate(self.fractions) if 0 <= row - s < len(column)
        ]
        return self.program.field.remainder(total(terms))

    def masked(self, x: Number) -> Number:
        """R * x mod S."""
        return self.ring.remainder(self.mask * x)

    def send_private(self) -> None:
        program, entry = self.program, self.program.set
        w = self.ring.reduce(self.inverse)
        for lane in SIDE_LANE:
            for coefficient in self.polynomial:
                program.send(coefficient, entry.w, lane, secret=True)
        for side, lane in enumerate(SIDE_LANE):
            if side < entry.rings:
                program.send(self.ring.value, entry.r, lane, secret=True)
            program.send(w, entry.r, lane, secret=True, last=side == 1)


def place_of(side: int, column: int) -> tuple[int, int]:
    """The pair and the lane that hold a column of one side."""
    return column // 2, SIDE_LANE[side] + column % 2


def _draw_polynomials(program: SetProgram) -> list[Number]:
    with program.block("draw f and h"):
        drawn = program.take_each([program.set.w] * (program.set.degree + 1), SIDES)
        polynomial = [program.work.keep(program.field.reduce(x)) for x in drawn]
        program.redraw_unless(are_independent(program, drawn), Cause.KEY_PROPORTIONAL, lanes=1)
    return polynomial


def _draw_base(program: SetProgram) -> list[list[Number]]:
    entry = program.set
    rows, pairs = range(entry.n + 1), range((entry.m + 1) // 2)
    base = [[program.work.variable(program.any_element) for _ in rows] for _ in pairs]
    for row in rows:
        for column in range(entry.m):
            program.take(entry.w, 0b0101 << column % 2, into=base[column // 2][row])
    return base


def _draw_ahead(program: SetProgram) -> tuple[Number, Number]:
    """The coins for each side's S and R, all but R_2."""
    size = program.set.r
    for_modulus, for_unit = (program.work.variable(program.any_ring_element) for _ in range(2))
    program.take(size, into=for_modulus)
    program.take(size, into=for_unit)
    if program.set.rings == 2:
        program.take(size, SIDES[1], into=for_modulus)
    return for_modulus, for_unit


def _move_up_unless(program: SetProgram, is_unit: Number, coins: tuple[Number, Number]) -> None:
    """If R_1 was rejected, each later draw's coins were those of the draw before it."""
    for_modulus, for_unit = coins
    later_side = {SIDE_LANE[1]: ALL_LANES}
    moves = [(for_unit, SIDES[0], program.copy(for_unit, later_side))]
    if program.set.rings == 2:
        moves = [
            (for_unit, SIDES[0], program.copy(for_modulus, later_side)),
            (for_modulus, SIDES[1], moves[0][2]),
        ]
        is_unit = program.copy(is_unit, {SIDE_LANE[0]: ALL_LANES})
    for place, lanes, later in moves:
        kept = program.compute(place)
        program.accumulate(later + is_unit * kept - is_unit * later, place, 0, lanes=lanes)


def _barrett_ring(program: SetProgram, modulus: Number, largest: int) -> Modulus:
    quotient = Number.fresh(BASE - 1)
    # The divider starts before the inverters, and with their turn would keep them waiting. So it
    # has the wider turn of the whole core, unless two divisions would make that the slower one.
    divider = barrett.DIVIDER._replace(turn=Turn.CORE if program.set.rings == 1 else Turn.ENGINE)
    for side in range(program.set.rings):
        barrett.start_division(program, modulus, SIDE_LANE[side], divider)
        barrett.finish_division(program, quotient, SIDES[side] if side else ALL_LANES, divider)
    ring = barrett.run_time_modulus(program, modulus, quotient, largest)
    assert ring.reciprocal
    return replace(ring, reciprocal=program.work.keep(ring.reciprocal))


@contextmanager
def drawing(program: SetProgram) -> Iterator[Secrets]:
    """Make every draw up to R_2. The caller's code runs while both R are inverted.

    R_1 is taken to be a unit, so that the two inversions can run at once. A rejection of either R
    repeats the block, which then takes one more draw.
    """
    entry, field, keep, top = (
        program.set,
        program.field,
        program.work.keep,
        program.any_ring_element,
    )
    polynomial = _draw_polynomials(program)
    with program.block("draw c, S and R_1"):
        base = _draw_base(program)
        for_modulus, for_unit = coins = _draw_ahead(program)
    with program.block("draw R_2, and invert both R"):
        program.take(entry.r, SIDES[1], into=for_unit)
        half = top // 2 + 1
        own_bits = low_bits(program, for_modulus, 1) + at_least(program, for_modulus, half) * half
        modulus = keep(program.compute_within(for_modulus - own_bits + (half + 1), top))
        # The coins are below 2S, since S has its top bit.
        excess = at_least(program, for_unit, modulus) * modulus
        unit = program.compute_within(for_unit - excess, top)
        start_inversion(program, unit, modulus, SIDE_LANE)

        # A signature's key needs 2^K * P over S, for the largest K.
        ring = _barrett_ring(program, modulus, top**3 if entry.signature_bytes else top * entry.p)
        mask = ring.fraction(ring.over(unit), entry.p)
        fractions = [field.fraction(field.over(x), program.any_element) for x in polynomial]
        inverse, is_unit = finish_inversion(program, modulus, SIDES)
        yield Secrets(program, polynomial, fractions, base, ring, mask, keep(inverse))
        program.redraw_unless(is_unit, Cause.DRAW_LIMIT)
        _move_up_unless(program, is_unit, coins)
