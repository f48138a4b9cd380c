"""Decapsulation of MPPK's quadratic sets: the square root, and the choice among 16 secrets.

An equation is its coefficients modulo p, constant term first.
"""

from api.protocol import Cause
from rtl.common.assembler.isa import ALL_LANES, LANES, Stream
from rtl.common.assembler.routines import is_equal, is_nonzero, is_zero
from rtl.common.assembler.values import Number, ensure, total
from rtl.hppk.microcode.context import EACH_LANE, SetProgram
from rtl.hppk.microcode.division import finish_quotients, start_quotients

HASH_CYCLES = 68
# What Modulus.fold leaves of a product of two such numbers is again below this, for 2^64 - 59.
FOLDED = (1 << 88) - 1
# Each step of a block overlaps the next. Longer blocks would gain little, and cost ROM.
STEPS_PER_BLOCK = 3


def hash_secret(program: SetProgram, values: list[Number]) -> None:
    """Hash the secret whose segment k is lane k of values[k]."""
    for lane, value in enumerate(values):
        program.send(Stream.HASH, value, program.set.w, lane, last=lane == LANES - 1)


def get_check(program: SetProgram, into: Number, lanes: int) -> None:
    program.get_digest(into.limbs[0], lanes, 0, cycles=HASH_CYCLES, release=True)


def _atkin_power(program: SetProgram, x: Number) -> Number:
    """x^((p - 5) / 8). The exponent is 2^3 + 2^4 + ... + 2^60: multiply up the repeated squares."""
    field = program.field
    ensure((program.set.p - 5) // 8 == sum(1 << k for k in range(3, 61)), "another prime")
    square, power = (program.work.variable(FOLDED) for _ in range(2))
    with program.block("start the square root"):
        for _ in range(3):
            x = field.fold(x * x)
        program.compute(x, into=power)
        field.fold(x * x, into=square)
    with program.block("square and multiply", times=57 // STEPS_PER_BLOCK):
        x, product = square, power
        for step in range(1, STEPS_PER_BLOCK + 1):
            last = step == STEPS_PER_BLOCK
            product = field.fold(product * x, power if last else None)
            x = field.fold(x * x, square if last else None)
    return power


def _roots(program: SetProgram, equation: list[Number]) -> tuple[list[Number], Number]:
    """Each lane's two roots, and a flag that they are the same. No root refuses the ciphertext."""
    field, keep = program.field, program.work.keep
    c, b, a = equation
    with program.block("form the discriminant"):
        discriminant = keep(field.reduce(b * b - program.compute(a * 4) * c))
        doubled = keep(program.compute(discriminant * 2))
        scaled = start_quotients(program, [program.compute(1)], [field.reduce(a * 2)])
        keep(scaled[0])
    v = _atkin_power(program, doubled)
    with program.block("finish the roots"):
        (half_reciprocal,) = finish_quotients(program, scaled)
        # Atkin's root of D, for p = 5 mod 8, is D * v * (2 * D * v^2 - 1).
        partial = field.product(v, discriminant)
        root = field.product(
            partial, program.compute(partial * program.compute(v * 2) + (field.least - 1))
        )
        program.require(is_equal(program, field.product(root, root), discriminant), Cause.REFUSED)
        scale = field.fraction(field.over(half_reciprocal), 2 * field.least)
        numerators = (root - b + field.least, -(root + b) + 2 * field.least)
        roots = [keep(field.remainder(scale * program.compute(x))) for x in numerators]
        return roots, keep(is_zero(program, discriminant))


def recover_secret(program: SetProgram, equation: list[Number], fifth: list[Number]) -> None:
    """Output the one secret, made of a root from each lane, whose check solves the fifth segment.

    Choice n takes root (n >> k) & 1 in lane k. It is tested in lane n % 4, in round n // 4.
    """
    field = program.field
    roots, is_double = _roots(program, equation)
    with program.block("choose the roots", last=True):
        program.require(is_nonzero(program, fifth[2]), Cause.REFUSED)
        checks = [Number.fresh(program.any_element) for _ in range(LANES)]
        choices = range(1 << LANES)
        for n in range(len(choices) + 1):  # each secret is queued while the one before is hashed
            if n in choices:
                hash_secret(program, [roots[n >> k & 1] for k in range(LANES)])
            if n:
                get_check(program, checks[(n - 1) // LANES], EACH_LANE[(n - 1) % LANES])

        c, b, a = (field.fraction(field.over(x), program.any_element**2) for x in fifth)
        values = (field.remainder(c + b * x + a * program.compute(x * x)) for x in checks)
        matches = [is_zero(program, value) for value in values]

        def in_every_lane(x: Number) -> list[Number]:
            return [program.copy(x, {lane: ALL_LANES}) for lane in range(LANES)]

        by_lane = in_every_lane(program.compute(total(matches)))
        by_round = [program.compute(total(in_every_lane(match))) for match in matches]
        # A double root doubles the choices that give one and the same secret.
        factors = in_every_lane(program.compute(is_double + 1))
        halves = [program.compute(factors[k] * factors[k + 1]) for k in (0, 2)]
        expected = program.compute(halves[0] * halves[1])
        program.require(is_equal(program, program.compute(total(by_lane)), expected), Cause.REFUSED)

        votes = Number.fresh(len(choices))  # for the second root
        counts = [tally[k] + tally[3] for tally in (by_lane, by_round) for k in (1, 2)]
        for lanes, count in zip(EACH_LANE, counts, strict=True):
            program.compute(count, into=votes, lanes=lanes)
        second = is_nonzero(program, votes)
        secret = roots[0] + second * roots[1] - second * roots[0]
        program.send_secret([program.compute_within(secret, field.least - 1)])
