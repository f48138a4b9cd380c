"""Numbers as the assembler knows them: where their limbs are, and how large they can be.

Multiplying and adding them emits no code. It builds a Sum of limb products, which a Program then
evaluates in one pass of the accumulator. Every bound follows along, so that a number that might
not fit, or a reduction that might not be exact, stops the build.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction as Rational
from functools import cache
from typing import NamedTuple

from rtl.hppk.assembler.isa import BASE, LIMB_BITS


class AssemblyError(Exception):
    """A program breaks a bound or a rule of the engine."""


def ensure(condition: bool, complaint: str) -> None:
    if not condition:
        raise AssemblyError(complaint)


@dataclass(eq=False)
class Limb:
    """A constant, or a word of every lane's file. A temporary gets its address when scheduled."""

    bound: int
    is_constant: bool = False  # then `bound` is its value
    address: int | None = None


@cache
def constant_limb(value: int) -> Limb:
    return Limb(value, is_constant=True)


ZERO = constant_limb(0)
ONE = constant_limb(1)


def limbs_for(bound: int) -> int:
    return max(1, -(-bound.bit_length() // LIMB_BITS))


class Error(NamedTuple):
    """The range of (what is held) - (what it stands for)."""

    low: Rational = Rational(0)
    high: Rational = Rational(0)

    def plus(self, other: Error) -> Error:
        return Error(self.low + other.low, self.high + other.high)

    def times_up_to(self, factor: Rational) -> Error:
        return Error(min(self.low, Rational(0)) * factor, max(self.high, Rational(0)) * factor)


class Term(NamedTuple):
    """+-a * b * BASE^column."""

    a: Limb
    b: Limb
    column: int
    negative: bool = False

    @property
    def size(self) -> Rational:
        return self.a.bound * self.b.bound * Rational(BASE) ** self.column


@dataclass(frozen=True)
class Sum:
    """A sum of limb products that lies between `low` and `high`."""

    terms: tuple[Term, ...] = ()
    low: Rational = Rational(0)
    high: Rational = Rational(0)
    error: Error = Error()

    def __add__(self, other: Operand) -> Sum:
        that = as_sum(other)
        error = self.error.plus(that.error)
        return Sum(self.terms + that.terms, self.low + that.low, self.high + that.high, error)

    def __neg__(self) -> Sum:
        terms = tuple(term._replace(negative=not term.negative) for term in self.terms)
        return Sum(terms, -self.high, -self.low, Error(-self.error.high, -self.error.low))

    def __sub__(self, other: Operand) -> Sum:
        return self + -as_sum(other)

    def shifted(self, columns: int) -> Sum:
        """This sum times BASE^columns."""
        scale = Rational(BASE) ** columns
        terms = tuple(term._replace(column=term.column + columns) for term in self.terms)
        return Sum(terms, self.low * scale, self.high * scale, self.error.times_up_to(scale))


@dataclass(frozen=True)
class Number:
    """An unsigned number of at most `bound` units, with `point` of its limbs after the point."""

    limbs: tuple[Limb, ...]
    bound: int
    point: int = 0
    error: Error = Error()

    @staticmethod
    def fresh(bound: int) -> Number:
        """New temporary limbs, lowest first."""
        count = limbs_for(bound)
        return Number(
            tuple(Limb(min(BASE - 1, bound >> k * LIMB_BITS)) for k in range(count)), bound
        )

    @staticmethod
    def constant(value: int) -> Number:
        digits = (value >> k * LIMB_BITS & BASE - 1 for k in range(limbs_for(value)))
        return Number(tuple(map(constant_limb, digits)), value)

    @property
    def high(self) -> Rational:
        return Rational(self.bound, BASE**self.point)

    @property
    def low(self) -> Rational:
        return self.high if all(limb.is_constant for limb in self.limbs) else Rational(0)

    def as_fraction(self, point: int, error: Error) -> Number:
        return replace(self, point=point, error=error)

    def limb(self, index: int) -> Number:
        return Number((self.limbs[index],), self.limbs[index].bound)

    def __mul__(self, other: Number | int) -> Sum:
        that = Number.constant(other) if isinstance(other, int) else other
        ensure(Error() in (self.error, that.error), "both factors are approximate")
        terms = tuple(
            Term(a, b, i + j - self.point - that.point)
            for i, a in enumerate(self.limbs)
            for j, b in enumerate(that.limbs)
            if a.bound and b.bound
        )
        error = self.error.times_up_to(that.high).plus(that.error.times_up_to(self.high))
        return Sum(terms, self.low * that.low, self.high * that.high, error)

    def __add__(self, other: Operand) -> Sum:
        return as_sum(self) + other

    def __sub__(self, other: Operand) -> Sum:
        return as_sum(self) - other


Operand = Sum | Number | int


def as_sum(operand: Operand) -> Sum:
    if isinstance(operand, Sum):
        return operand
    number = Number.constant(operand) if isinstance(operand, int) else operand
    return replace(number * 1, error=number.error)


def total(operands: Iterable[Operand]) -> Sum:
    return sum(map(as_sum, operands), Sum())
