"""Barrett reduction on the lanes, for a constant modulus or one given at run time.

The method is Barrett's, x / M by a product with a stored reciprocal, but it keeps the fraction of
that quotient where the textbook keeps the whole part. If

    F = (x / M + e) mod 1   with   0 <= e < 1 / M,   then   x mod M = floor(F * M)

exactly, so no comparison or correction follows. Fractions can be multiplied by integers and added
before that last step, which makes a modular dot product cost one reduction, and a factor that is
used often can be stored as its own fraction.

Each Number carries the range of its error. `remainder` checks the condition above for the worst
case, so code that assembles is exact for every input. formal/common/pqa_barrett_proof.sv proves
the same condition on the real divider and multiplier at a small width.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction as Rational

from rtl.hppk.assembler.isa import ALL_LANES, BASE, BIAS_LOG2, LIMB_BITS, Sink, Source, Turn
from rtl.hppk.assembler.program import Program, Read, Unit
from rtl.hppk.assembler.values import (
    Error,
    Number,
    Sum,
    as_sum,
    ensure,
    limbs_for,
)

# A fraction errs by its bias and a little more, and a remainder adds up a few fractions.
SLACK = 8 << BIAS_LOG2
# More limbs of a constant's reciprocal than any product reaches. Only those used are stored.
RECIPROCAL_LIMBS = 16
DIVIDER = Unit("divider", Turn.ENGINE)


def _unit(limbs: int) -> Rational:
    return Rational(1, BASE**limbs)


def _cut(value: Sum, limbs: int) -> tuple[Sum, Error]:
    """Leave out the products too low to matter to `limbs` places, and bound the result's error."""
    kept = tuple(term for term in value.terms if term.column >= -limbs - 1)
    dropped = [term for term in value.terms if term.column < -limbs - 1]
    too_low = sum((term.size for term in dropped if not term.negative), _unit(limbs))
    too_high = sum((term.size for term in dropped if term.negative), Rational(0))
    return replace(value, terms=kept), value.error.plus(Error(-too_low, too_high))


@dataclass(frozen=True)
class Modulus:
    """A modulus, possibly different in each lane, that is known to be at least `least`."""

    program: Program
    value: Number
    least: int
    reciprocal: Number | None = None

    @staticmethod
    def constant(program: Program, modulus: int) -> Modulus:
        digits = Number.constant(BASE**RECIPROCAL_LIMBS // modulus)
        error = Error(-_unit(RECIPROCAL_LIMBS), Rational(0))
        reciprocal = digits.as_fraction(RECIPROCAL_LIMBS, error)
        return Modulus(program, Number.constant(modulus), modulus, reciprocal)

    def over(self, x: Number) -> Sum:
        """x / M, to be cut to a fraction."""
        ensure(self.reciprocal is not None, "this modulus has no reciprocal")
        assert self.reciprocal
        return x * self.reciprocal

    def _limbs(self, gain: int) -> int:
        return limbs_for(gain * self.value.bound * SLACK)

    def fraction(self, value: Sum, gain: int) -> Number:
        """A quotient modulo 1, precise enough to be multiplied by up to `gain` and then reduced."""
        limbs = self._limbs(gain)
        kept, error = _cut(value, limbs)
        bias = _unit(limbs) * (1 << BIAS_LOG2)
        result = Number.fresh(BASE**limbs - 1).as_fraction(limbs, error.plus(Error(bias, bias)))
        return self.program.accumulate(kept, result, -limbs, biased=True)

    def remainder(self, value: Sum) -> Number:
        """x mod M, from a sum that approximates x / M modulo 1."""
        limbs = self._limbs(1)
        if _cut(value, limbs)[1].low + _unit(limbs) * (1 << BIAS_LOG2) < 0:
            value += self._half_step()
        fraction = self.fraction(value, 1)
        low, high = fraction.error
        ensure(low >= 0 and high * self.value.bound < 1, "a reduction might not be exact")
        # The fraction's excess also pays for leaving out the smallest products.
        terms = sorted((fraction * self.value).terms, key=lambda term: term.size, reverse=True)
        spare = low * self.least
        while terms[-1].size <= spare:
            spare -= terms.pop().size
        return self.program.compute_within(Sum(tuple(terms)), self.value.bound - 1)

    def _half_step(self) -> Sum:
        """About 1 / 2M, counted as error. It lifts a sum that may err downwards."""
        limbs = self._limbs(1)
        digits = Number.constant(BASE**limbs >> self.value.bound.bit_length() + 1)
        lift = digits.bound * _unit(limbs)
        return as_sum(digits.as_fraction(limbs, Error(lift, lift)))

    def reduce(self, x: Number | Sum) -> Number:
        """x mod M. A sum may be negative only if M is a constant."""
        if isinstance(x, Sum):
            if x.low < 0:
                ensure(self.least == self.value.bound, "a sum might be negative")
                x += -(x.low // self.least) * self.least
            x = self.program.compute(x)
        return self.remainder(self.over(x))

    def product(self, early: Number, late: Number) -> Number:
        """early * late mod M. The first step needs only `early`."""
        return self.remainder(self.fraction(self.over(early), late.bound) * late)

    def scaled_quotient(self, x: Number, bits: int) -> Number:
        """ceil(2^bits * x / M), for x < M <= 2^bits and M odd.

        The quotient is then 0 or at least 1 / M above an integer, so adding just under 1 to an
        estimate that is low by less than 1 / 2M rounds it up.
        """
        columns, shift = divmod(bits, LIMB_BITS)
        raised = self.program.compute(x * (1 << shift)) if shift else x
        limbs = self._limbs(1)
        kept, error = _cut(self.over(raised).shifted(columns), limbs)
        margin = BASE**limbs >> self.value.bound.bit_length() + 1
        ensure(-error.low <= margin * _unit(limbs) and error.high == 0, "a quotient might be wrong")
        almost_one = Number.constant(BASE**limbs - margin).as_fraction(limbs, Error())
        return self.program.compute_within(kept + almost_one, (1 << bits) - 1)


def start_division(program: Program, modulus: Number, lane: int, divider: Unit = DIVIDER) -> None:
    """Give the divider the leading limb's worth of one lane's modulus, whose top bit is set."""
    bits = modulus.bound.bit_length()
    leading = modulus.limb(len(modulus.limbs) - 1)
    if shift := -bits % LIMB_BITS:
        top = len(modulus.limbs) - 1
        leading = program.accumulate(modulus * (1 << shift), Number.fresh(BASE - 1), top)
    program.put(divider, Sink.DIVIDE, leading.limbs[0], lane)


def finish_division(
    program: Program, into: Number, lanes: int = ALL_LANES, divider: Unit = DIVIDER
) -> None:
    program.get(divider, LIMB_BITS, [Read(into.limbs[0], lanes, Source.QUOTIENT)])


def run_time_modulus(program: Program, modulus: Number, quotient: Number, largest: int) -> Modulus:
    """Extend the divider's quotient to a reciprocal that can reduce numbers up to `largest`.

    With d the leading 72 bits of an L-bit M, the divider gives q = floor((2^71 - 1) * 2^72 / d).
    For y = q / 2^(L + 71), the shortfall E = 1 - M * y lies in [0, 2^-70]: y <= 1 / M because
    (2^71 - 1) / d <= 2^71 / (d + 1). Newton's step y + y * E squares the shortfall, and stays
    below 1 / M however it is cut.
    """
    bits = modulus.bound.bit_length()
    least = 1 << bits - 1
    point = limbs_for(least << LIMB_BITS - 1)
    y = program.compute(quotient * (1 << point * LIMB_BITS - bits - LIMB_BITS + 1))
    shortfall = Rational(1, 1 << LIMB_BITS - 2)
    enough = Rational(1, largest * SLACK)
    while shortfall > enough:
        # The 1 of 1 - M * y lies above the limbs that the shortfall can reach.
        excess = program.compute_within(-(modulus * y), int(shortfall * BASE**point))
        old, excess = y.as_fraction(point, Error()), excess.as_fraction(point, Error())
        point = limbs_for(int(modulus.bound * SLACK / max(shortfall**2, enough)))
        kept, error = _cut(old + old * excess, point)
        y = program.accumulate(kept, Number.fresh(BASE**point // least), -point)
        shortfall = shortfall**2 - error.low * modulus.bound
    reciprocal = y.as_fraction(point, Error(-shortfall / least, Rational(0)))
    return Modulus(program, modulus, least, reciprocal)
