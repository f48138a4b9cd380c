"""Pins the golden model to the known answers, and to the rules that they do not reach."""

import math
import random

import pytest

from api.protocol import DRAW_LIMIT, Cause
from api.schemes.hppk import HIDDEN_RING_SETS, HPPK_DS, HPPK_KEM
from golden import known_answers, model

every_set = pytest.mark.parametrize("entry", HIDDEN_RING_SETS, ids=lambda entry: entry.name)


def replace(data, offset, width, value):
    return data[:offset] + value.to_bytes(width, "little") + data[offset + width :]


@every_set
def test_known_answers(entry):
    cases = known_answers.cases(entry.name)
    assert {case.ok for case in cases} == {True, False}
    for case in cases:
        if case.keygen_coins is not None:
            keys = model.keygen(entry.name, case.keygen_coins)
            assert (keys.pk, keys.sk) == (case.pk, case.sk), case
        if case.encaps_coins is not None:
            sent = model.encaps(entry.name, case.pk, case.encaps_coins)
            assert sent.ct == case.ct, case
            assert not case.ok or sent.ss == case.ss, case
        if entry.scheme is HPPK_DS:
            if case.ok and case.sk is not None:
                assert model.sign(entry.name, case.sk, case.msg).sig == case.sig, case
            assert model.verify(entry.name, case.pk, case.msg, case.sig).ok == case.ok, case
        else:
            received = model.decaps(entry.name, case.sk, case.ct)
            assert received.ok == case.ok, case
            assert not case.ok or received.ss == case.ss, case


@every_set
def test_coins_are_counted_and_can_run_out(entry):
    coins = random.Random(entry.id).randbytes(4096)
    keys = model.keygen(entry.name, coins)
    assert model.keygen(entry.name, coins[: keys.coin_bytes]) == keys
    assert model.keygen(entry.name, coins[: keys.coin_bytes - 1]).out_of_coins
    if entry.scheme is not HPPK_DS:
        sent = model.encaps(entry.name, keys.pk, coins)
        assert model.encaps(entry.name, keys.pk, coins[: sent.coin_bytes]) == sent
        assert model.encaps(entry.name, keys.pk, coins[: sent.coin_bytes - 1]).out_of_coins


@every_set
def test_constant_coins_reach_the_draw_limit(entry):
    attempt_bytes = 2 * (entry.degree + 1) * entry.w
    result = model.keygen(entry.name, b"\x5a" * 20000)
    assert (result.cause, result.coin_bytes) == (Cause.DRAW_LIMIT, DRAW_LIMIT * attempt_bytes)


@every_set
def test_the_lowest_fault_of_a_private_key_is_reported(entry):
    sk = known_answers.cases(entry.name)[0].sk
    half = (entry.degree + 1) * entry.w
    assert model.check_private(entry.name, sk).ok
    sk = sk[:half] * 2 + sk[2 * half :]
    assert model.check_private(entry.name, sk).cause is Cause.KEY_PROPORTIONAL
    sk = replace(sk, len(sk) - entry.r, entry.r, 0)
    assert model.check_private(entry.name, sk).cause is Cause.KEY_UNIT
    sk = replace(sk, 2 * half, 1, 2)
    assert model.check_private(entry.name, sk).cause is Cause.KEY_MODULUS
    sk = replace(sk, 0, entry.w, entry.p)
    assert model.check_private(entry.name, sk).cause is Cause.KEY_ELEMENT


@every_set
def test_only_field_elements_of_a_public_key_are_checked(entry):
    pk = known_answers.cases(entry.name)[0].pk
    expected = Cause.NONE if entry.scheme is HPPK_KEM else Cause.KEY_ELEMENT
    assert model.check_public(entry.name, replace(pk, 0, entry.w, entry.p)).cause is expected
    assert model.check_public(entry.name, replace(pk, 0, entry.w, entry.p - 1)).ok
    assert model.check_public(entry.name, pk[: -entry.r] + b"\xff" * entry.r).ok


def test_arithmetic_agrees_with_python():
    values = [0, 1, -1, 127, 128, -128, 255, 2**64 - 59, -(2**64), 2**272 - 1, -(3**300)]
    for a in values:
        for b in values:
            assert model.mul_add(a, b, -a) == a * b - a
            if b:
                assert model.divmod(a, b) == divmod(a, b)
            if b > 1:
                assert model.inverse(a, b) == (pow(a, -1, b) if math.gcd(a, b) == 1 else None)
    with pytest.raises(ZeroDivisionError):
        model.divmod(1, 0)
