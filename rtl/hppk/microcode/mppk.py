"""MPPK KEM. Each lane takes a segment; the quadratic sets' fifth segment is in every lane."""

from dataclasses import dataclass

from api.protocol import Cause
from rtl.hppk.assembler.isa import ALL_LANES, PUBLIC_SLOT
from rtl.hppk.assembler.program import Region
from rtl.hppk.assembler.routines import at_least, start_powers
from rtl.hppk.assembler.values import Number, total
from rtl.hppk.microcode import quadratic
from rtl.hppk.microcode.context import EACH_LANE, SIDES, SetProgram
from rtl.hppk.microcode.division import linear_roots
from rtl.hppk.microcode.keygen import drawing, place_of
from rtl.hppk.microcode.private_key import PrivateKey


@dataclass(frozen=True)
class PublicKey:
    middle: list[list[list[Number]]]  # p and q, by row from 1 to d - 1, by column
    ends: list[list[Number]]  # N_0 and N_n, by column


def _middle_rows(program: SetProgram) -> range:
    return range(1, program.set.n + program.set.degree)


def generate_keys(program: SetProgram) -> None:
    entry, keep = program.set, program.work.keep
    middle, ends = [], []
    with drawing(program) as secrets:
        for pair, column in enumerate(secrets.base):
            middle.append({i: keep(secrets.plain(pair, i)) for i in _middle_rows(program)})
            end = Number.fresh(program.any_element)
            for lanes, row in zip(SIDES, (column[0], column[-1]), strict=True):
                program.compute(row, into=end, lanes=lanes)
            ends.append(keep(secrets.masked(program.field.reduce(end))))
    with program.block("output the keys", last=True):
        sides = [[place_of(side, j) for j in range(entry.m)] for side in (0, 1)]
        records = [
            (lane, [(middle[pair][i], entry.w)])
            for side in sides
            for i in _middle_rows(program)
            for pair, lane in side
        ]
        records += [(lane, [(ends[pair], entry.r)]) for side in sides for pair, lane in side]
        program.send_records(records)
        secrets.send_private()


def load_public(program: SetProgram) -> PublicKey:
    entry, slot = program.set, Region(PUBLIC_SLOT)

    def take_row(size: int) -> list[Number]:
        return [slot.keep(program.take(size)) for _ in range(entry.m)]

    with program.block("read a public key", last=True):
        middle = [[take_row(entry.w) for _ in _middle_rows(program)] for _ in range(2)]
        for x in (x for side in middle for row in side for x in row):
            program.require(at_least(program, entry.p - 1, x), Cause.KEY_ELEMENT)
        return PublicKey(middle, [take_row(entry.r) for _ in range(2)])


def _segment(
    program: SetProgram, key: PublicKey, x: Number, noise: list[Number]
) -> list[tuple[Number, int]]:
    """Phi, Psi and the two masked sums, with their sizes."""
    entry, field = program.set, program.field

    def dot(row: list[Number], values: list[Number]) -> Number:
        return program.compute(total([c * v for c, v in zip(row, values, strict=True)]))

    # Modulo p, x^i can be taken out of the sum over j.
    top = entry.n + entry.degree
    powers = {1: x}
    for i in range(2, top):
        powers[i] = field.product(powers[i // 2], powers[i - i // 2])
    gain = top * entry.m * program.any_element**2
    fractions = {i: field.fraction(field.over(power), gain) for i, power in powers.items()}
    plain = [
        field.remainder(total([fractions[i] * dot(row, noise) for i, row in enumerate(side, 1)]))
        for side in key.middle
    ]
    highest = field.fraction(fractions[top // 2] * powers[top - top // 2], program.any_element)
    v = ([field.reduce(u) for u in noise], [field.remainder(highest * u) for u in noise])
    masked = [dot(row, values) for row, values in zip(key.ends, v, strict=True)]
    return [(value, entry.w) for value in plain] + [(value, entry.sum_bytes) for value in masked]


def encapsulate(program: SetProgram, key: PublicKey) -> None:
    entry = program.set
    with program.block("encapsulate", last=True):
        x, *noise = program.take_each([entry.w] * (1 + entry.m), EACH_LANE)
        secret = program.field.reduce(x)
        record = _segment(program, key, x, noise)
        records = [(lane, record) for lane in range(len(EACH_LANE))]
        if entry.degree == 2:
            noise = [program.take(entry.w) for _ in range(entry.m)]
            check = Number.fresh(program.any_element)
            quadratic.hash_secret(program, [secret] * len(EACH_LANE))
            quadratic.get_check(program, check, ALL_LANES)
            records.append((0, _segment(program, key, check, noise)))
        program.send_secret([secret])
        program.send_records(records)


def _ratio(program: SetProgram, key: PrivateKey, masks: tuple[int, ...]) -> tuple[Number, Number]:
    """Read a round of segments, and return a and b with f(x) / h(x) = a / b."""
    entry, field = program.set, program.field
    phi, psi, *masked = program.take_each([entry.w] * 2 + [entry.sum_bytes] * 2, masks)
    low, high = (ring.times_w(program, x) for ring, x in zip(key.rings, masked, strict=True))
    a, b = (
        field.remainder(c[0] * low + field.over(plain) + c[-1] * high)
        for c, plain in ((key.f, phi), (key.h, psi))
    )
    return a, b


def decapsulate(program: SetProgram, key: PrivateKey) -> None:
    if program.set.degree == 1:
        with program.block("decapsulate", last=True):
            program.send_secret(linear_roots(program, key, [_ratio(program, key, EACH_LANE)]))
        return

    def equation(masks: tuple[int, ...]) -> list[Number]:
        a, b = _ratio(program, key, masks)
        return [program.field.remainder(f * b - h * a) for f, h in zip(key.f, key.h, strict=True)]

    # The first block is only what the square root waits for. The rest is done beside that.
    with program.block("unmask four segments"):
        four = [program.work.keep(x) for x in equation(EACH_LANE)]
        radicand = program.work.keep(quadratic.twice_discriminant(program, four))
    with program.block("find and choose the roots", last=True):
        start_powers(program, radicand)
        fifth = equation((ALL_LANES,))
        quadratic.recover_secret(program, four, radicand, fifth)
