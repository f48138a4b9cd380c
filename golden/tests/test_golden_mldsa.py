"""Pins the golden model of ML-DSA to NIST's answers, and holds each rare case to its title."""

import random

import pytest

from api.protocol import Cause
from api.schemes.mldsa import ATTEMPT_LIMIT, MLDSA_SETS
from golden import known_answers, mldsa, model
from golden.mldsa import N, Q, make_mldsa_answers, mldsa_reference, rare_cases

every_set = pytest.mark.parametrize("entry", MLDSA_SETS, ids=lambda entry: entry.name)


@every_set
def test_nist_answers(entry, outside_vectors):
    keygens, signings, verifications = (
        mldsa_reference.read(outside_vectors("ml-dsa", file), entry.name)
        for file in (mldsa_reference.KEYGEN, mldsa_reference.SIGN, mldsa_reference.VERIFY)
    )
    assert (len(keygens), len(signings), len(verifications)) == (10, 40, 40)
    for case in keygens:
        keys = model.keygen(entry.name, case.seed + bytes(9))
        assert (keys.pk, keys.sk, keys.coin_bytes) == (case.pk, case.sk, 32), case.number
    for case in signings:
        signed = mldsa.sign(entry.name, case.sk, case.field, case.coins or mldsa.NO_COINS)
        assert signed.sig == case.sig, case.number
    for case in verifications:
        verdict = mldsa.verify(entry.name, case.pk, case.field, case.sig)
        assert verdict.ok == case.is_valid, case.number


@every_set
def test_the_known_answers_are_the_models(entry):
    lines = known_answers.path(entry.name).read_text().splitlines()
    assert lines == list(make_mldsa_answers.lines_of(entry))


@every_set
def test_a_plain_message_is_pure_with_no_context(entry):
    keys, coins = rare_cases.common_keys(entry), bytes(range(40))
    signed = model.sign(entry.name, keys.sk, b"abc", coins)
    assert signed == mldsa.sign(entry.name, keys.sk, mldsa.pure(b"abc"), coins)
    assert model.verify(entry.name, keys.pk, b"abc", signed.sig).ok
    assert model.sign(entry.name, keys.sk, b"abc", coins[:31]).out_of_coins
    assert model.keygen(entry.name, coins[:31]).out_of_coins


def test_a_field_must_state_its_form():
    for field, cause in (
        (mldsa.external(bytes(63)), Cause.BAD_LENGTH),
        (mldsa.external(bytes(65)), Cause.BAD_LENGTH),
        (mldsa.formatted(b"")[:-1], Cause.BAD_LENGTH),
        (bytes(72), Cause.BAD_TYPE),
        (known_answers.flipped(mldsa.pure(b""), 63), Cause.BAD_TYPE),
    ):
        assert mldsa.mu_of(bytes(64), field) is cause


@every_set
def test_what_was_searched_for_grants_its_wish(entry):
    for title, seed in rare_cases.seeds(entry).items():
        assert rare_cases.SEED_WISHES[title](entry, seed), title
    for title, sk, message in rare_cases.signings(entry):
        attempts = mldsa.private_key(entry.name, sk).attempts(mldsa.pure(message))
        assert rare_cases.ATTEMPT_WISHES[title](attempts[0]), title
        assert all(a.is_accepted != bool(a.faults) for a in attempts)


def test_ct0_is_the_only_fault_on_its_bound():
    entry = MLDSA_SETS[0]
    attempts = [
        mldsa.private_key(entry.name, case.sk).attempt(mldsa.pure(case.message))
        for case in rare_cases.ct0_signings(entry)
    ]
    bound = entry.gamma2
    assert [mldsa.centred(a.ct0[-1][0]) for a in attempts] == [bound - 1, 1 - bound, bound, -bound]
    assert [a.faults for a in attempts] == [set(), set(), {"ct0"}, {"ct0"}]
    assert [a.is_accepted for a in attempts] == [1, 1, 0, 0]


def test_signing_ends_at_its_limit():
    entry = MLDSA_SETS[0]
    (_, sk, late), (_, _, never) = rare_cases.long_signings()
    assert 821 < len(mldsa.private_key(entry.name, sk).attempts(mldsa.pure(late))) < ATTEMPT_LIMIT
    assert mldsa.sign(entry.name, sk, mldsa.pure(never)).cause is Cause.DRAW_LIMIT


@every_set
def test_signatures_at_the_edges(entry):
    for case in rare_cases.verifications(entry):
        verdict = model.verify(entry.name, case.pk, case.message, case.sig)
        assert verdict.cause is (Cause.NONE if case.is_valid else Cause.REFUSED), case.title


@every_set
def test_rounding_at_its_edges(entry):
    gamma2 = entry.gamma2
    top = (Q - 1) // (2 * gamma2) - 1
    assert mldsa.decompose(gamma2, gamma2) == (0, gamma2)
    assert mldsa.decompose(gamma2 + 1, gamma2) == (1, 1 - gamma2)
    assert mldsa.decompose(Q - 1 - gamma2, gamma2) == (top, gamma2)
    assert mldsa.decompose(Q - gamma2, gamma2) == (0, -gamma2)
    assert mldsa.decompose(Q - 1, gamma2) == (0, -1)
    edges = 0, 1, Q - 1, Q - 1 - gamma2
    assert [mldsa.use_hint(1, r, gamma2) for r in edges] == [top, 1, top, 0]
    assert [mldsa.make_hint(-gamma2, r, gamma2) for r in (0, 2 * gamma2)] == [0, 1]
    assert [mldsa.power2round(r) for r in (4096, 4097, Q - 1)] == [(0, 4096), (1, -4095), (1023, 0)]


@every_set
def test_the_parts_rebuild_a_key_and_a_signature(entry):
    key, keys = mldsa.generate(entry.name, bytes(32)), model.keygen(entry.name, bytes(32))
    assert key.rho + b"".join(mldsa.pack(f, 10) for f in key.t1) == keys.pk
    assert key.a_hat[1][0] == mldsa.sample_matrix(key.rho, 1, 0)[0]
    assert key.s2[0] == mldsa.sample_bounded(key.rho_prime, entry.l, entry.eta)[0]
    assert key.s1[0] == mldsa.unpack(keys.sk[128:][: 32 * entry.s_bits], entry.s_bits, entry.eta)
    last, sig = (
        key.attempts(mldsa.pure(b""))[-1],
        model.sign(entry.name, keys.sk, b"", bytes(32)).sig,
    )
    z = b"".join(mldsa.pack(f, entry.z_bits, entry.gamma1) for f in last.z)
    assert last.c_tilde + z + mldsa.pack_hints(entry.name, last.h) == sig
    assert last.h == mldsa.unpack_hints(entry.name, sig[-entry.omega - entry.k :])
    assert last.c == mldsa.sample_in_ball(entry.name, last.c_tilde)[0]


def test_the_ntt_multiplies_modulo_x_to_the_256_plus_1():
    f, g = ([random.Random(seed * N + i).randrange(Q) for i in range(N)] for seed in range(2))
    product = [sum(f[j] * g[i - j] * (1 if j <= i else -1) for j in range(N)) % Q for i in range(N)]
    assert mldsa.inverse_ntt(mldsa.multiply(mldsa.ntt(f), mldsa.ntt(g))) == product
    assert mldsa.ntt(f, layers=1)[0] == (f[0] + pow(1753, 128, Q) * f[128]) % Q
    assert mldsa.inverse_ntt(f, layers=1)[0] == (f[0] + f[1]) % Q
