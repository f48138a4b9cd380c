"""Decapsulation of MPPK's quadratic sets: the square root, and the choice among 16 secrets.

An equation is its coefficients modulo p, constant term first.
"""

from api.protocol import Cause
from rtl.hppk.assembler.isa import ALL_LANES, HASH_UNITS, LANES, POWER_EXPONENT
from rtl.hppk.assembler.routines import finish_powers, is_equal, is_nonzero, is_zero
from rtl.hppk.assembler.values import Number, ensure, total
from rtl.hppk.microcode.context import EACH_LANE, SetProgram
from rtl.hppk.microcode.division import finish_quotients, start_quotients

HASH_CYCLES = 68


def hash_secret(program: SetProgram, values: list[Number]) -> None:
    """Hash the secret whose segment k is lane k of values[k]."""
    program.hash_secret([value.limbs[0] for value in values])


def get_check(program: SetProgram, into: Number, lanes: int) -> None:
    program.get_secret_digest(into.limbs[0], lanes, HASH_CYCLES)


def twice_discriminant(program: SetProgram, equation: list[Number]) -> Number:
    c, b, a = equation
    return program.field.reduce(program.compute(b * 2) * b - program.compute(a * 8) * c)


def _solves(program: SetProgram, equation: list[Number], candidates: list[Number]) -> list[Number]:
    """For each candidate, a flag that it is a root."""
    field = program.field
    c, b, a = (field.fraction(field.over(x), program.any_element**2) for x in equation)
    values = (field.remainder(c + b * x + a * program.compute(x * x)) for x in candidates)
    return [is_zero(program, value) for value in values]


def _roots(program: SetProgram, equation: list[Number], e: Number) -> list[Number]:
    """Each lane's two roots, if it has any. The exponentiator must be at work on e.

    With e twice the discriminant D and v = e^((p - 5) / 8), Atkin's root of D is
    e * v * (e * v^2 - 1) / 2. So the roots are (-2b +- (e^2 * v^3 - e * v)) / 4a, and all but v is
    ready before the exponentiator is.
    """
    field = program.field
    ensure(program.set.p == 8 * POWER_EXPONENT + 5, "not the exponentiator's prime")
    _, b, a = equation
    scaled = start_quotients(program, [program.compute(1)], [field.reduce(a * 4)])
    (scale,) = finish_quotients(program, scaled)
    linear = field.product(e, scale)
    cubic = field.product(e, linear)
    middle = field.product(program.compute(-(b * 2) + 2 * field.least), scale)

    v = finish_powers(program)
    middle, linear, cubic = (
        field.fraction(field.over(x), v.bound**degree)
        for x, degree in ((middle, 0), (linear, 1), (cubic, 3))
    )
    spread = field.fraction(cubic * v, v.bound**2) * program.compute(v * v) - linear * v
    return [field.remainder(middle + spread), field.remainder(middle - spread)]


def _checks(program: SetProgram, roots: list[Number]) -> list[Number]:
    """The checks of all 16 secrets, by round.

    Choice n takes root (n >> k) & 1 in lane k. Its check goes to lane n % 4 of round n // 4.
    """
    checks = [Number.fresh(program.any_element) for _ in range(LANES)]
    choices = range(1 << LANES)
    # A secret is always queued, so that a unit can start as soon as its digest has been read.
    for n in range(len(choices) + HASH_UNITS):
        if n in choices:
            hash_secret(program, [roots[n >> k & 1] for k in range(LANES)])
        if (done := n - HASH_UNITS) in choices:
            get_check(program, checks[done // LANES], EACH_LANE[done % LANES])
    return checks


def recover_secret(
    program: SetProgram, equation: list[Number], radicand: Number, fifth: list[Number]
) -> None:
    """Output the one secret, made of a root from each lane, whose check solves the fifth segment.

    `radicand` is twice the discriminant of `equation`, and its power must have been started.
    """
    roots = _roots(program, equation, radicand)
    program.require(is_nonzero(program, fifth[2]), Cause.REFUSED)
    matches = _solves(program, fifth, _checks(program, roots))
    program.require(_solves(program, equation, roots[:1])[0], Cause.REFUSED)

    def in_every_lane(x: Number) -> list[Number]:
        return [program.copy(x, {lane: ALL_LANES}) for lane in range(LANES)]

    by_lane = in_every_lane(program.compute(total(matches)))
    by_round = [program.compute(total(in_every_lane(match))) for match in matches]
    # A double root doubles the choices that give one and the same secret.
    factors = in_every_lane(program.compute(is_zero(program, radicand) + 1))
    halves = [program.compute(factors[k] * factors[k + 1]) for k in (0, 2)]
    expected = program.compute(halves[0] * halves[1])
    program.require(is_equal(program, program.compute(total(by_lane)), expected), Cause.REFUSED)

    votes = Number.fresh(1 << LANES)  # for the second root
    counts = [tally[k] + tally[3] for tally in (by_lane, by_round) for k in (1, 2)]
    for lanes, count in zip(EACH_LANE, counts, strict=True):
        program.compute(count, into=votes, lanes=lanes)
    second = is_nonzero(program, votes)
    secret = roots[0] + second * roots[1] - second * roots[0]
    program.send_secret([program.compute_within(secret, program.field.least - 1)])
