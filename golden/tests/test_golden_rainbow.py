"""Pins the golden model of Rainbow to its own known answers and to PQClean's."""

import random

import pytest

from api.protocol import Cause
from api.schemes.rainbow import RAINBOW_SETS
from golden import known_answers, model

every_set = pytest.mark.parametrize("entry", RAINBOW_SETS, ids=lambda entry: entry.name)


def check(entry, cases):
    assert {case.ok for case in cases} == {True, False}
    for case in cases:
        if case.ok:
            signed = model.sign(entry.name, case.sk, case.msg, case.sign_coins + bytes(99))
            assert (signed.sig, signed.coin_bytes) == (case.sig, len(case.sign_coins)), case
        verdict = model.verify(entry.name, case.pk, case.msg, case.sig)
        assert verdict.cause is (Cause.NONE if case.ok else Cause.REFUSED), case


@every_set
def test_known_answers(entry):
    check(entry, known_answers.cases(entry.name))


@every_set
def test_outside_answers(entry, outside_vectors):
    check(entry, known_answers.read(outside_vectors("rainbow", f"{entry.name}.rsp")))


def test_the_field():
    for a, b, product in (2, 2, 3), (4, 4, 6), (0x10, 0x10, 0x18), (0x53, 0xCA, 0x0D):
        assert model.tower_multiply(a, b) == product
    assert model.tower_inverse(0) == 0
    for a in range(1, 256):
        inverse = model.tower_inverse(a)
        assert model.tower_multiply(a, inverse) == 1 and (inverse < 16) == (a < 16)


@pytest.mark.parametrize("order", [16, 256])
def test_solving(order):
    source = random.Random(order)
    x = [source.randrange(order) for _ in range(5)]
    # Only the last row can be the first pivot.
    matrix = [[source.randrange(1, order) * (i + j >= 4) for j in range(5)] for i in range(5)]
    y = [0] * 5
    for i, row in enumerate(matrix):
        for a, b in zip(row, x, strict=True):
            y[i] ^= model.tower_multiply(a, b)
    assert model.tower_solve(matrix, y) == x
    # Consistent, but singular.
    assert model.tower_solve([*matrix[:4], matrix[3]], [*y[:4], y[3]]) is None
