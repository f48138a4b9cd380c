"""Pins the golden model of SMES to the known answers, and to the rules that they do not reach."""

import random

import pytest

from api.protocol import DRAW_LIMIT, Cause
from api.schemes.smes import SMES_SETS
from golden import known_answers, model

every_set = pytest.mark.parametrize("entry", SMES_SETS, ids=lambda entry: entry.name)
SMALL = SMES_SETS[0]
Q = SMALL.q


def stored(elements):
    return b"".join(element.to_bytes(4, "little") for element in elements)


@every_set
def test_known_answers(entry):
    cases = known_answers.cases(entry.name)
    assert {case.ok for case in cases} == {True, False}
    for case in cases:
        if case.encaps_coins is not None:
            sent = model.encaps(entry.name, case.pk, case.encaps_coins)
            assert (sent.ct, sent.ss) == (case.ct, case.ss), case
        received = model.decaps(entry.name, case.sk, case.ct)
        assert received.cause is (Cause.NONE if case.ok else Cause.REFUSED), case
        assert not case.ok or received.ss == case.ss, case


@every_set
def test_the_basic_map_has_two_preimages(entry):
    keys = known_answers.cases(entry.name)[0]
    source = random.Random(entry.id)
    x = stored(source.randrange(Q) for _ in range(entry.n))
    c = model.smes_map(entry.name, keys.pk, x).ct
    both = model.smes_invert(entry.name, keys.sk, c).preimages
    (other,) = {both[: len(x)], both[len(x) :]} - {x}
    assert model.smes_map(entry.name, keys.pk, other).ct == c
    assert model.smes_map(entry.name, keys.pk, stored([Q]) + x[4:]).cause is Cause.REFUSED


def test_singular_maps_are_drawn_again_up_to_the_limit():
    keys = known_answers.cases(SMALL.name)[0]
    coins = keys.keygen_coins
    t_bytes = 4 * SMALL.n * (SMALL.n + 1)

    def with_singular_draws(count):
        return model.keygen(
            SMALL.name, coins[:-t_bytes] + bytes(count * t_bytes) + coins[-t_bytes:]
        )

    assert with_singular_draws(DRAW_LIMIT - 1).sk == keys.sk
    assert with_singular_draws(DRAW_LIMIT).cause is Cause.DRAW_LIMIT
    assert model.keygen(SMALL.name, coins[:-1]).out_of_coins


def test_keys_hold_only_elements_below_q():
    keys = known_answers.cases(SMALL.name)[0]
    for check, key in (model.check_public, keys.pk), (model.check_private, keys.sk):
        assert check(SMALL.name, key[:-4] + stored([Q - 1])).ok
        assert check(SMALL.name, key[:-4] + stored([Q])).cause is Cause.KEY_ELEMENT


def test_the_field_agrees_with_python():
    values = [0, 1, 2, Q - 1, Q, 2**32 - 1, 123456789]
    for a in values:
        assert model.gf31_inverse(a) == pow(a, Q - 2, Q)
        for b in values:
            assert model.gf31_mul_add(a, b, a) == (a * b + a) % Q


@pytest.mark.parametrize("free", range(5))
def test_the_free_variable_may_be_in_any_column(free):
    source = random.Random(free)
    v = [source.randrange(Q) for _ in range(free)] + [1] + [0] * (4 - free)
    matrix = [[source.randrange(Q) for _ in v] for _ in v]
    matrix[0][0] = 0
    for row in matrix:
        row[free] = -sum(a * b for a, b in zip(row[:free], v, strict=False)) % Q
    result = model.gf31_gauss_jordan(matrix)
    assert (result.rank, result.kernel) == (4, v)
    assert model.gf31_gauss_jordan([[0, 2], [3, 0]]) == model.Elimination([[1, 0], [0, 1]], 2, None)
