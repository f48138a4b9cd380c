"""Loading a private key, which has the same form in all three schemes."""

from dataclasses import dataclass

from api.protocol import Cause
from api.schemes.hppk import HPPK_DS
from rtl.hppk.assembler import barrett
from rtl.hppk.assembler.barrett import Modulus
from rtl.hppk.assembler.isa import ALL_LANES, BASE, PRIVATE_SLOT
from rtl.hppk.assembler.program import Program, Region
from rtl.hppk.assembler.routines import at_least, is_nonzero
from rtl.hppk.assembler.values import Number
from rtl.hppk.microcode.context import SIDE_LANE, SIDES, SetProgram

# The largest key leaves the rest of its slot unused.
KEY_WORDS = PRIVATE_SLOT[:40]


@dataclass(frozen=True)
class HiddenRing:
    modulus: Number
    unmask: Number  # W / S as a fraction: Barrett's constant, with W already in it

    def times_w(self, program: Program, x: Number) -> Number:
        """x * W mod S."""
        ring = Modulus(program, self.modulus, self.modulus.bound // 2 + 1)
        return ring.remainder(x * self.unmask)


@dataclass(frozen=True)
class PrivateKey:
    """As every lane holds it. The coefficients of f and h are fractions of p."""

    f: list[Number]
    h: list[Number]
    rings: list[HiddenRing]


def are_independent(program: SetProgram, polynomial: list[Number]) -> Number:
    """In lane 0, the flag f_0 * h_top != f_top * h_0 mod p, from f and h on their sides."""
    f_0, f_top = polynomial[0], polynomial[-1]
    h_0, h_top = (program.copy(x, {SIDE_LANE[1]: 1}) for x in (f_0, f_top))
    return is_nonzero(program, program.field.reduce(f_0 * h_top - f_top * h_0))


def load_private(program: SetProgram) -> PrivateKey:
    entry, field, work = program.set, program.field, program.work
    program.wipe("erase the old private key", KEY_WORDS)

    with program.block("read a private key"):
        sizes = [entry.w] * (entry.degree + 1)
        polynomial = [work.keep(x) for x in program.take_each(sizes, SIDES)]
        modulus, w = (work.variable(program.any_ring_element) for _ in range(2))
        for side, lanes in enumerate(SIDES):
            if side < entry.rings:
                program.take(entry.r, lanes if side else ALL_LANES, into=modulus)
            program.take(entry.r, lanes, into=w)
        barrett.start_division(program, modulus, SIDE_LANE[0])

    with program.block("check a private key"):
        for coefficient in polynomial:
            program.require(at_least(program, entry.p - 1, coefficient), Cause.KEY_ELEMENT)
        program.require_odd(modulus, Cause.KEY_MODULUS)
        program.require(at_least(program, modulus, modulus.bound // 2 + 1), Cause.KEY_MODULUS)
        program.require(is_nonzero(program, w), Cause.KEY_UNIT)
        program.require(at_least(program, modulus, program.compute(w + 1)), Cause.KEY_UNIT)
        program.require(are_independent(program, polynomial), Cause.KEY_PROPORTIONAL, lanes=1)
        quotient = work.variable(BASE - 1)
        barrett.finish_division(program, quotient)

    if entry.rings == 2:
        with program.block("divide by the second modulus"):
            barrett.start_division(program, modulus, SIDE_LANE[1])
            barrett.finish_division(program, quotient, SIDES[1])

    # What W and the coefficients will be multiplied by.
    signs = entry.scheme is HPPK_DS
    ring_gain = entry.p if signs else program.any_sum
    field_gain = program.any_element if signs else program.any_ring_element

    with program.block("make Barrett's constants"):
        ring = barrett.run_time_modulus(program, modulus, quotient, w.bound * ring_gain)
        unmask = work.keep(ring.fraction(ring.over(w), ring_gain))

    with program.block("store a private key", last=True):
        slot = Region(KEY_WORDS)

        def to_all_lanes(x: Number, lane: int) -> Number:
            return slot.keep(program.copy(x, {lane: ALL_LANES}))

        rings = [HiddenRing(to_all_lanes(modulus, k), to_all_lanes(unmask, k)) for k in SIDE_LANE]
        fractions = [field.fraction(field.over(x), field_gain) for x in polynomial]
        f, h = ([to_all_lanes(x, lane) for x in fractions] for lane in SIDE_LANE)
    return PrivateKey(f, h, rings)
