"""Division modulo p for every segment of a ciphertext, with one inversion between them."""

from api.protocol import Cause
from rtl.hppk.assembler.routines import finish_inversion, start_inversion
from rtl.hppk.assembler.values import Number, ensure
from rtl.hppk.microcode.context import SetProgram
from rtl.hppk.microcode.private_key import PrivateKey

NEIGHBOUR = {0: 0b0010, 1: 0b0001, 2: 0b1000, 3: 0b0100}
OTHER_PAIR = {0: 0b1100, 2: 0b0011}


def start_quotients(
    program: SetProgram, numerators: list[Number], denominators: list[Number]
) -> list[Number]:
    """Start to invert the product of all denominators, of one or two rounds.

    Returns each numerator times all the other denominators, as a fraction of p.
    """
    field = program.field
    ensure(len(denominators) <= 2, "more than two rounds")
    in_lane = denominators[0]
    if len(denominators) == 2:
        in_lane = field.product(*denominators)
        numerators = [
            field.product(*pair) for pair in zip(numerators, denominators[::-1], strict=True)
        ]
    neighbour = program.copy(in_lane, NEIGHBOUR)
    in_pair = field.product(in_lane, neighbour)
    other_pair = program.copy(in_pair, OTHER_PAIR)
    start_inversion(program, field.product(in_pair, other_pair), field.value)
    others = field.product(neighbour, other_pair)
    scaled = (field.product(x, others) for x in numerators)
    return [field.fraction(field.over(x), 3 * program.set.p) for x in scaled]


def finish_quotients(program: SetProgram, scaled: list[Number]) -> list[Number]:
    """The quotients. A zero denominator in any segment refuses the ciphertext."""
    inverse, is_unit = finish_inversion(program, program.field.value)
    program.require(is_unit, Cause.REFUSED)
    return [program.field.remainder(x * inverse) for x in scaled]


def linear_roots(
    program: SetProgram, key: PrivateKey, ratios: list[tuple[Number, Number]]
) -> list[Number]:
    """For each round's (a, b), the x with f(x) / h(x) = a / b."""
    (f_0, f_1), (h_0, h_1) = key.f, key.h
    denominators = [program.field.remainder(h_1 * a - f_1 * b) for a, b in ratios]
    numerators = [program.field.remainder(f_0 * b - h_0 * a) for a, b in ratios]
    return finish_quotients(program, start_quotients(program, numerators, denominators))
