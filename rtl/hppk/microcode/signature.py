"""HPPK DS. Each lane takes one of the four points. The message goes straight to the hash."""

from dataclasses import dataclass

from api.protocol import Cause
from rtl.hppk.assembler.isa import LIMB_BITS, LIMB_BYTES, PUBLIC_SLOT, Source, Turn
from rtl.hppk.assembler.program import Read, Region, Unit
from rtl.hppk.assembler.routines import at_least, is_equal, is_nonzero
from rtl.hppk.assembler.values import Limb, Number, total
from rtl.hppk.microcode.context import EACH_LANE, SIDE_LANE, SetProgram
from rtl.hppk.microcode.keygen import drawing, place_of
from rtl.hppk.microcode.private_key import PrivateKey

ROWS = range(3)


@dataclass(frozen=True)
class PublicSide:
    """s_1 with each (p'_ij, mu_ij), or s_2 with each (q'_ij, nu_ij), by column and then by row."""

    s: Number  # as a fraction of p
    coefficients: list[list[Number]]
    quotients: list[list[Number]]  # over 2^K: their limbs all follow the point


def generate_keys(program: SetProgram) -> None:
    entry, field, keep = program.set, program.field, program.work.keep
    beta = program.work.variable(program.any_element)
    with drawing(program) as secrets:
        masked = [keep(secrets.masked(secrets.plain(0, i))) for i in ROWS]
        quotients = [keep(secrets.ring.scaled_quotient(x, entry.barrett_bits)) for x in masked]
        factors = [
            keep(field.fraction(field.over(x), program.any_element))
            for x in (secrets.ring.value, *masked)
        ]
    with program.block("draw beta"):
        program.take(entry.w, into=beta)
        program.redraw_unless(is_nonzero(program, field.reduce(beta)), Cause.KEY_ELEMENT)
        s, *scaled = (keep(field.remainder(x * beta)) for x in factors)
    with program.block("output the keys", last=True):
        records = []
        for side, lane in enumerate(SIDE_LANE):
            records.append((lane, [(s, entry.w)]))
            for i in ROWS:
                record = [(scaled[i], entry.w), (quotients[i], entry.barrett_bits // 8)]
                records += [(place_of(side, j)[1], record) for j in range(entry.m)]
        program.send_records(records)
        secrets.send_private()


def _take_quotient(program: SetProgram) -> Number:
    """Read mu so that its top byte is the top of a limb: then 2^K is a whole number of limbs."""
    whole_limbs, odd_bytes = divmod(program.set.barrett_bits // 8, LIMB_BYTES)
    limbs: list[Limb] = []
    if odd_bytes:
        limbs += program.compute(program.take(odd_bytes) * (1 << LIMB_BITS - 8 * odd_bytes)).limbs
    limbs += program.take(whole_limbs * LIMB_BYTES).limbs
    return Number(tuple(limbs), (1 << len(limbs) * LIMB_BITS) - 1, point=len(limbs))


def load_public(program: SetProgram) -> list[PublicSide]:
    entry, field, slot = program.set, program.field, Region(PUBLIC_SLOT)

    def take_element() -> Number:
        x = program.take(entry.w)
        program.require(at_least(program, entry.p - 1, x), Cause.KEY_ELEMENT)
        return x

    key = []
    with program.block("read a public key", last=True):
        for _ in range(2):
            gain = len(ROWS) * program.any_ring_element * program.any_element * entry.p
            s = slot.keep(field.fraction(field.over(take_element()), gain))
            pairs = [
                (slot.keep(take_element()), slot.keep(_take_quotient(program)))
                for _ in range(len(ROWS) * entry.m)
            ]
            columns = [pairs[j :: entry.m] for j in range(entry.m)]
            key.append(
                PublicSide(s, *([[p[k] for p in column] for column in columns] for k in (0, 1)))
            )
    return key


def _point(program: SetProgram) -> Number:
    """Each lane's quarter of the digest, not yet reduced."""
    w = program.set.w
    bits = 32 if w % 8 else 64  # the hash gives 32 bits, or an aligned 64
    pieces = [Number.fresh((1 << bits) - 1) for _ in range(8 * w // bits)]
    places = [(piece.limbs[0], lanes) for lanes in EACH_LANE for piece in pieces]
    reads = [Read(*place, Source.MESSAGE_DIGEST, k * bits // 32) for k, place in enumerate(places)]
    # There are four SHA-256 units, and one for the longer hashes.
    turn, cycles = (Turn.PARITY, 58) if w == 8 else (Turn.CORE, 74)
    program.get(Unit("message", turn), cycles, reads)
    if len(pieces) == 1:
        return pieces[0]
    return program.compute(total([piece * (1 << k * bits) for k, piece in enumerate(pieces)]))


def sign(program: SetProgram, key: PrivateKey) -> None:
    with program.block("sign", last=True):
        x = _point(program)
        f, h = (program.field.remainder(c[0] + c[1] * x) for c in (key.f, key.h))
        signature = (key.rings[1].times_w(program, f), key.rings[0].times_w(program, h))
        record = [(value, program.set.r) for value in signature]
        program.send_records([(lane, record) for lane in range(len(EACH_LANE))])


def verify(program: SetProgram, key: list[PublicSide]) -> None:
    """The sum over i of U_ij * x^i is H * p'_j(x) - s_1 * (the quotients' polynomial at x)."""
    entry, field = program.set, program.field
    with program.block("verify", last=True):
        f, h = program.take_each([entry.r] * 2, EACH_LANE)
        x = _point(program)
        square = field.product(x, x)

        def at_point(row: list[Number]) -> Number:
            return program.compute(row[0] + row[1] * x + row[2] * square)

        sides = []
        for side, value in zip(key, (h, f), strict=True):
            gain = len(ROWS) * program.any_element * entry.p
            scale = field.fraction(field.over(value), gain)
            columns = []
            for coefficients, quotients in zip(side.coefficients, side.quotients, strict=True):
                floors = [program.compute(value * quotient) for quotient in quotients]
                columns.append(
                    field.remainder(scale * at_point(coefficients) - side.s * at_point(floors))
                )
            sides.append(columns)
        for u, v in zip(*sides, strict=True):
            program.require(is_equal(program, u, v), Cause.REFUSED)
        values = sides[0][0] if entry.m == 1 else program.compute(total(sides[0]))
        program.require(is_nonzero(program, values), Cause.REFUSED)
