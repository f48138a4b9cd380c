"""HPPK KEM."""

from rtl.hppk.assembler.isa import PUBLIC_SLOT
from rtl.hppk.assembler.program import Region
from rtl.hppk.assembler.values import Number, total
from rtl.hppk.microcode.context import SetProgram
from rtl.hppk.microcode.division import linear_roots
from rtl.hppk.microcode.keygen import drawing, place_of
from rtl.hppk.microcode.private_key import PrivateKey

ROWS = range(3)
PublicKey = list[list[Number]]  # P and Q, each in stored order


def generate_keys(program: SetProgram) -> None:
    with drawing(program) as secrets:
        masked = [
            [program.work.keep(secrets.masked(secrets.plain(pair, i))) for i in ROWS]
            for pair in range(len(secrets.base))
        ]
    with program.block("output the keys", last=True):
        places = [(i, *place_of(s, j)) for s in (0, 1) for i in ROWS for j in range(program.set.m)]
        program.send_records(
            [(lane, [(masked[pair][i], program.set.r)]) for i, pair, lane in places]
        )
        secrets.send_private()


def load_public(program: SetProgram) -> PublicKey:
    slot, count = Region(PUBLIC_SLOT), len(ROWS) * program.set.m
    with program.block("read a public key", last=True):
        return [[slot.keep(program.take(program.set.r)) for _ in range(count)] for _ in range(2)]


def encapsulate(program: SetProgram, key: PublicKey) -> None:
    entry, field = program.set, program.field
    secret, records = [], []
    with program.block("encapsulate", last=True):
        for masks in program.rounds(entry.segments):
            x, *noise = program.take_each([entry.w] * (1 + entry.m), masks)
            secret.append(field.reduce(x))
            # x and its square stay fractions of p, so each v_ij is one product and one remainder.
            x_1 = field.fraction(field.over(x), program.any_element**2)
            x_2 = field.fraction(x_1 * x, program.any_element)
            v = [field.reduce(u) for u in noise]
            v += [field.remainder(power * u) for power in (x_1, x_2) for u in noise]
            sums = (total([c * v_ij for c, v_ij in zip(side, v, strict=True)]) for side in key)
            record = [(program.compute(value), entry.sum_bytes) for value in sums]
            records += [(lane, record) for lane in range(len(masks))]
        program.send_secret(secret)
        program.send_records(records)


def decapsulate(program: SetProgram, key: PrivateKey) -> None:
    ratios = []
    with program.block("decapsulate", last=True):
        for masks in program.rounds(program.set.segments):
            first, second = program.take_each([program.set.sum_bytes] * 2, masks)
            ratios.append(
                (key.rings[0].times_w(program, first), key.rings[1].times_w(program, second))
            )
        program.send_secret(linear_roots(program, key, ratios))
