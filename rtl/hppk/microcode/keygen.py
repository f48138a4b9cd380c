"""The part of key generation that all three schemes share: the draws, and the private key.

The two lanes of a side take alternate columns j of the base polynomial, so the public key is made
a pair of columns at a time.
"""

from dataclasses import dataclass, replace

from api.sets import Scheme
from rtl.common.assembler import barrett
from rtl.common.assembler.barrett import Modulus
from rtl.common.assembler.isa import BASE, Stream
from rtl.common.assembler.program import Region
from rtl.common.assembler.routines import (
    at_least,
    finish_inversion,
    is_nonzero,
    low_bits,
    start_inversion,
)
from rtl.common.assembler.values import Number, total
from rtl.hppk.microcode.context import BASE_POLYNOMIAL, SIDE_LANE, SIDES, SetProgram
from rtl.hppk.microcode.private_key import are_independent


@dataclass(frozen=True)
class Secrets:
    """What the public key is made from, each side in its lanes."""

    program: SetProgram
    polynomial: list[Number]  # f or h, as fractions of p
    base: list[list[Number]]  # c, by pair of columns and then by row, not yet reduced
    ring: Modulus
    mask: Number  # R / S as a fraction
    beta: Number | None

    def plain(self, pair: int, row: int) -> Number:
        """p_ij or q_ij: a coefficient of the polynomial times the base polynomial."""
        column = self.base[pair]
        terms = [
            x * column[row - s] for s, x in enumerate(self.polynomial) if 0 <= row - s < len(column)
        ]
        return self.program.field.remainder(total(terms))

    def masked(self, x: Number) -> Number:
        """R * x mod S."""
        return self.ring.remainder(self.mask * x)


def place_of(side: int, column: int) -> tuple[int, int]:
    """The pair and the lane that hold a column of one side."""
    return column // 2, SIDE_LANE[side] + column % 2


def _draw_polynomials(program: SetProgram) -> list[Number]:
    with program.block("draw f and h"):
        drawn = program.take_each([program.set.w] * (program.set.degree + 1), SIDES)
        polynomial = [program.work.keep(program.field.reduce(x)) for x in drawn]
        program.redraw_unless(are_independent(program, polynomial), lanes=1)
    return polynomial


def _draw_base(program: SetProgram) -> list[list[Number]]:
    entry, region = program.set, Region(BASE_POLYNOMIAL)
    rows, pairs = range(entry.n + 1), range((entry.m + 1) // 2)
    base = [[region.variable(program.any_element) for _ in rows] for _ in pairs]
    with program.block("draw c"):
        for row in rows:
            for column in range(entry.m):
                program.take(entry.w, 0b0101 << column % 2, into=base[column // 2][row])
    return base


def _draw_rings(program: SetProgram) -> list[Number]:
    """Each side's S, R, a number congruent to W, and the divider's quotient for S."""
    size, top = program.set.r, program.any_ring_element
    half = top // 2 + 1
    drawn, by_side = ([program.work.variable(x) for x in (top, top, 3 * top)] for _ in range(2))
    modulus, unit, inverse = drawn
    quotient = program.work.variable(BASE - 1)
    for side, lanes in enumerate(SIDES):
        if side < program.set.rings:
            with program.block("draw S"):
                x = program.take(size)
                own_bits = low_bits(program, x, 1) + at_least(program, x, half) * half
                program.compute_within(x - own_bits + (half + 1), top, into=modulus)
                barrett.start_division(program, modulus, lane=0)
        with program.block("draw and invert R"):
            x = program.take(size)  # below 2S, since S has its top bit
            program.compute_within(x - at_least(program, x, modulus) * modulus, top, into=unit)
            start_inversion(program, unit, modulus)
            program.redraw_unless(finish_inversion(program, modulus, into=inverse)[1])
        with program.block("move a ring to its side"):
            barrett.finish_division(program, quotient, lanes)
            for source, place in zip(drawn, by_side, strict=True):
                program.copy(source, {0: lanes}, into=place)
    return [*by_side, quotient]


def generate_private(program: SetProgram) -> Secrets:
    """Make every draw, and output the private key."""
    entry, field, keep = program.set, program.field, program.work.keep
    polynomial = _draw_polynomials(program)
    base = _draw_base(program)
    modulus, unit, inverse, quotient = _draw_rings(program)

    beta, largest = None, unit.bound * entry.p
    if entry.scheme is Scheme.HPPK_DS:
        with program.block("draw beta"):
            beta = keep(field.reduce(program.take(entry.w)))
            program.redraw_unless(is_nonzero(program, beta))
        largest = modulus.bound**3  # 2^K * P for the largest K, so that all sets share the code

    with program.block("make Barrett's constants"):
        ring = barrett.run_time_modulus(program, modulus, quotient, largest)
        assert ring.reciprocal
        ring = replace(ring, reciprocal=keep(ring.reciprocal))
        w = keep(ring.reduce(inverse))
        mask = keep(ring.fraction(ring.over(unit), entry.p))
        fractions = [keep(field.fraction(field.over(x), program.any_element)) for x in polynomial]

    with program.block("output the private key"):
        for lane in SIDE_LANE:
            for coefficient in polynomial:
                program.send(Stream.SECRET, coefficient, entry.w, lane)
        for side, lane in enumerate(SIDE_LANE):
            if side < entry.rings:
                program.send(Stream.SECRET, modulus, entry.r, lane)
            program.send(Stream.SECRET, w, entry.r, lane, last=side == 1)
    return Secrets(program, fractions, base, ring, mask, beta)
