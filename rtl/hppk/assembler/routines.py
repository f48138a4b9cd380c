"""Comparisons, bit operations, inverses and powers, with no branch. A flag is a Number 0 or 1."""

from collections.abc import Sequence

from rtl.hppk.assembler import isa
from rtl.hppk.assembler.isa import ALL_LANES, BASE, LIMB_BITS, Sink, Source, Turn
from rtl.hppk.assembler.program import Program, Read, Unit
from rtl.hppk.assembler.values import ZERO, Number, as_sum, constant_limb, ensure, limbs_for

BOTH_INVERTERS = Unit("inverters", Turn.ENGINE)
OWN_INVERTER = Unit("inverters", Turn.PARITY)
EXPONENTIATOR = Unit("exponentiator", Turn.CORE)


def at_least(program: Program, x: Number | int, y: Number | int) -> Number:
    """x >= y: the carry out of x - y + BASE^n."""
    n = max(limbs_for(v if isinstance(v, int) else v.bound) for v in (x, y))
    if isinstance(y, int):
        difference = as_sum(x) + (BASE**n - y)
    elif isinstance(x, int):
        difference = as_sum(x + BASE**n) - y
    else:
        difference = x - y + BASE**n
    return program.accumulate(difference, Number.fresh(1), n)


def is_nonzero(program: Program, x: Number) -> Number:
    return at_least(program, x, 1)


def is_zero(program: Program, x: Number) -> Number:
    return at_least(program, 0, x)


def is_equal(program: Program, x: Number, y: Number) -> Number:
    return program.compute(at_least(program, x, y) * at_least(program, y, x))


def low_bits(program: Program, x: Number, bits: int) -> Number:
    """x mod 2^bits, for less than a limb: shift the rest out at the top, and shift back."""
    raised = program.accumulate(x.limb(0) * (BASE >> bits), Number.fresh(BASE - 1), 0)
    return program.accumulate(raised * (1 << bits), Number.fresh((1 << bits) - 1), 1)


def divsteps_for(bits: int) -> int:
    """The steps that invert any value modulo any odd number below 2^bits. See pqa_modinv.sv."""
    return -(-(9437 * bits + 1) // 4096)


def _inverters(count: int) -> tuple[Unit, list[int]]:
    """The unit of so many inverters, and the index of each one's first limb."""
    ensure(count in (1, isa.INVERTERS), "more lanes than inverters")
    if count == 1:
        return OWN_INVERTER, [1 << isa.OWN_INVERTER_BIT]
    return BOTH_INVERTERS, [n * isa.INVERTER_LIMBS for n in range(count)]


def start_inversion(
    program: Program, value: Number, modulus: Number, lanes: Sequence[int] = (0,)
) -> None:
    """Give each lane's value to an inverter of its own. It must not exceed its odd modulus."""
    bits = modulus.bound.bit_length()
    room = isa.INVERTER_LIMBS * LIMB_BITS - isa.INVERTER_STEPS_BITS - 2
    ensure(bits <= room and value.bound <= modulus.bound, "too large for the inverter")
    unit, firsts = _inverters(len(lanes))
    program.hold_back(unit, value)
    for sink, number in ((Sink.MODULUS, modulus), (Sink.VALUE, value)):
        for k, limb in enumerate(number.limbs):
            for first, lane in zip(firsts, lanes, strict=True):
                program.put(unit, sink, limb, lane, first + k)
    program.put(unit, Sink.INVERT, constant_limb(divsteps_for(bits)), index=firsts[0])


def finish_inversion(
    program: Program, modulus: Number, masks: Sequence[int] = (ALL_LANES,)
) -> tuple[Number, Number]:
    """An inverse below three times the modulus, and a flag that it exists.

    Each inverter's results go to its mask of lanes.
    """
    inverse, is_unit = Number.fresh(3 * modulus.bound), Number.fresh(1)
    cycles = divsteps_for(modulus.bound.bit_length())
    cycles += isa.INVERTER_STEPS_BITS + isa.INVERTER_LIMBS
    unit, firsts = _inverters(len(masks))
    # An inverter's limbs become whole two cycles apart, and only the other's reads fill the gaps.
    ensure(len(masks) > 1 or len(inverse.limbs) == 1, "a lone inverter gives only one limb")
    reads = [
        Read(limb, lanes, source, first + k)
        for source, number in ((Source.IS_UNIT, is_unit), (Source.INVERSE, inverse))
        for k, limb in enumerate(number.limbs)
        for first, lanes in zip(firsts, masks, strict=True)
    ]
    program.get(unit, cycles, reads)
    return inverse, is_unit


def start_powers(program: Program, value: Number) -> None:
    """Give each lane's value to the exponentiator."""
    ensure(value.bound >> isa.POWER_BITS == 0, "too large for the exponentiator")
    for lane in range(isa.LANES):
        program.put(EXPONENTIATOR, Sink.BASE, value.limbs[0], lane)
    program.put(EXPONENTIATOR, Sink.RAISE, ZERO)


def finish_powers(program: Program) -> Number:
    """In each lane, a number congruent to its value to the power of POWER_EXPONENT."""
    power = Number.fresh((1 << isa.POWER_BITS) - 1)
    cycles = 2 * isa.LANES * (isa.POWER_EXPONENT.bit_length() + 1)
    reads = [Read(power.limbs[0], 1 << lane, Source.POWER, lane) for lane in range(isa.LANES)]
    program.get(EXPONENTIATOR, cycles, reads)
    return power
