"""Pins the golden model of ML-KEM to NIST's answers, and its traces to the standard's equations."""

import hashlib
import random

import pytest

from api.protocol import Cause
from api.schemes.mlkem import MLKEM_SETS, MlKemSet
from golden import known_answers, mlkem, model
from golden.mlkem import make_mlkem_answers, mlkem_reference

every_set = pytest.mark.parametrize("entry", MLKEM_SETS, ids=lambda entry: entry.name)
N, Q = MlKemSet.n, MlKemSet.q


def check(case):
    if case.keygen_coins:
        keys = model.keygen(case.set_name, case.keygen_coins + bytes(9))
        assert (keys.pk, keys.sk, keys.coin_bytes) == (case.pk, case.sk, 64), case
    if case.encaps_coins:
        sent = model.encaps(case.set_name, case.pk, case.encaps_coins + bytes(9))
        assert (sent.ct, sent.ss, sent.coin_bytes) == (case.ct, case.ss, 32), case
    if case.ct and case.sk:
        received = model.decaps(case.set_name, case.sk, case.ct)
        assert received.ss == case.ss, case


@every_set
def test_nist_answers(entry, outside_vectors):
    files = [outside_vectors("ml-kem", name) for name in mlkem_reference.FILES]
    cases = [case for file in files for case in mlkem_reference.read(file, entry.name)]
    assert len(cases) == 25 + 25 + 10
    for case in cases:
        check(case)


@every_set
def test_the_known_answers_are_the_models(entry):
    lines = known_answers.path(entry.name).read_text().splitlines()
    assert lines == list(make_mlkem_answers.lines_of(entry))


@every_set
def test_the_known_answers_reach_a_fourth_block(entry):
    seeds = [case.keygen_coins for case in known_answers.cases(entry.name) if case.keygen_coins]
    taken = [mlkem.trace_keygen(entry.name, seed).candidates for seed in seeds]
    assert max(map(max, taken[0])) < 336 == max(map(max, taken[1]))
    assert taken[2][0][0] == 337 and taken[3][-1][-1] > 336


@every_set
def test_coins_can_run_out(entry):
    assert model.keygen(entry.name, bytes(63)).out_of_coins
    assert model.encaps(entry.name, model.keygen(entry.name, bytes(64)).pk, bytes(31)).out_of_coins


@every_set
def test_the_checks_on_keys(entry):
    keys = model.keygen(entry.name, bytes(64))
    last = entry.polynomial_bytes * (entry.k - 1)
    for start, f in (0, [Q] + [0] * (N - 1)), (last, [0] * (N - 1) + [Q]):
        for value, cause in (Q - 1, Cause.NONE), (Q, Cause.KEY_ELEMENT), (4095, Cause.KEY_ELEMENT):
            part = mlkem.encode([value if c else 0 for c in f])
            pk = keys.pk[:start] + part + keys.pk[start + len(part) :]
            assert model.check_public(entry.name, pk).cause is cause
    ek, z = entry.polynomial_bytes * entry.k, entry.private_key_bytes - 32
    for at in ek - 1, ek, z - 33, z - 32, z - 1, z:
        sk = keys.sk[:at] + bytes([keys.sk[at] ^ 1]) + keys.sk[at + 1 :]
        expected = Cause.KEY_HASH if ek <= at < z else Cause.NONE
        assert model.check_private(entry.name, sk).cause is expected


@every_set
def test_the_traces_hold_the_standards_values(entry):
    coins = random.Random(entry.id).randbytes(96)
    made = mlkem.trace_keygen(entry.name, coins)
    pk, sk = made.result.pk, made.result.sk
    assert made.rho + made.sigma == hashlib.sha3_512(coins[:32] + bytes([entry.k])).digest()
    assert (made.a_hat[0][1], made.candidates[0][1]) == mlkem.sample_matrix(made.rho, 0, 1)
    noise = hashlib.shake_256(made.sigma + bytes([entry.k])).digest(64 * entry.eta1)
    assert made.e[0] == mlkem.sample_cbd(noise, entry.eta1) == mlkem.inverse_ntt(made.e_hat[0])
    assert made.s_hat[0] == mlkem.ntt(made.s[0]) == mlkem.decode(sk[:384])
    assert b"".join(map(mlkem.encode, made.t_hat)) + made.rho == pk

    sent = mlkem.trace_encaps(entry.name, pk, coins[64:])
    ct = sent.result.ct
    assert sent.accepted + sent.r == hashlib.sha3_512(coins[64:] + made.h).digest()
    parts = [*((u, entry.du) for u in sent.u), (sent.v, entry.dv)]
    assert b"".join(mlkem.encode(mlkem.compress(f, bits), bits) for f, bits in parts) == ct

    changed = bytes([ct[0] ^ 1]) + ct[1:]
    received = mlkem.trace_decaps(entry.name, sk, changed)
    assert mlkem.encode(mlkem.compress(received.w, 1), 1) == received.m == coins[64:]
    assert (received.reencrypted, received.accepted) == (ct, sent.result.ss)
    rejected = hashlib.shake_256(coins[32:64] + changed).digest(32)
    assert received.result.ss == received.rejected == rejected


def test_the_ntt_multiplies_modulo_x_to_the_256_plus_1():
    f, g = ([random.Random(seed * N + i).randrange(Q) for i in range(N)] for seed in range(2))
    product = [sum(f[j] * g[i - j] * (1 if j <= i else -1) for j in range(N)) % Q for i in range(N)]
    assert mlkem.inverse_ntt(mlkem.multiply(mlkem.ntt(f), mlkem.ntt(g))) == product
    assert mlkem.ntt(f, layers=1)[0] == (f[0] + pow(17, 64, Q) * f[128]) % Q
    assert mlkem.inverse_ntt(f, layers=1)[0] == (f[0] + f[2]) % Q


@pytest.mark.parametrize("bits", [1, 4, 5, 10, 11])
def test_compression_undoes_decompression(bits):
    for start in range(0, 1 << bits, N):
        f = [(start + i) % (1 << bits) for i in range(N)]
        assert mlkem.compress(mlkem.decompress(f, bits), bits) == f
