"""Pins the golden model of HQC to its authors' answers, and its parts to their definitions."""

import hashlib
import random
from functools import reduce
from operator import xor

import pytest

from api.protocol import Cause
from api.schemes.hqc import HQC_SETS
from golden import hqc, known_answers, model
from golden.hqc import hqc_reference, make_hqc_answers

every_set = pytest.mark.parametrize("entry", HQC_SETS, ids=lambda entry: entry.name)


def check(case):
    if case.keygen_coins:
        keys = model.keygen(case.set_name, case.keygen_coins + bytes(9))
        assert (keys.pk, keys.sk, keys.coin_bytes) == (case.pk, case.sk, 32), case
    if case.encaps_coins:
        sent = model.encaps(case.set_name, case.pk, case.encaps_coins + bytes(9))
        assert (sent.ct, sent.ss) == (case.ct, case.ss), case
        assert sent.coin_bytes == len(case.encaps_coins)
    assert model.decaps(case.set_name, case.sk, case.ct).ss == case.ss, case


def integer(poly):
    return int.from_bytes(poly, "little")


def ones_at(positions):
    return reduce(xor, (1 << position for position in positions))


@every_set
@pytest.mark.parametrize(("suffix", "count"), [("", 10), ("-edge", 8)])
def test_outside_answers(entry, suffix, count, outside_vectors):
    cases = hqc_reference.read(outside_vectors("hqc", f"{entry.name}{suffix}.rsp"), entry.name)
    assert len(cases) == count
    for case in cases:
        check(case)


@every_set
def test_the_digests_of_all_the_authors_answers(entry, outside_vectors):
    records = hqc_reference.read_digests(outside_vectors("hqc", f"{entry.name}-digests.txt"))
    assert len(records) == 100
    for record in records:
        pk = model.keygen(entry.name, record.sk).pk
        sent = model.encaps(entry.name, pk, record.encaps_coins)
        assert hashlib.sha256(pk).digest() == record.pk_sha256
        assert hashlib.sha256(sent.ct).digest() == record.ct_sha256
        assert sent.ss == record.ss == model.decaps(entry.name, record.sk, sent.ct).ss


@every_set
def test_the_known_answers_are_the_models(entry):
    lines = known_answers.path(entry.name).read_text().splitlines()
    assert lines == list(make_hqc_answers.lines_of(entry))


@every_set
def test_coins_can_run_out(entry):
    assert model.keygen(entry.name, bytes(31)).out_of_coins
    pk = model.keygen(entry.name, bytes(32)).pk
    assert model.encaps(entry.name, pk, bytes(entry.k + 15)).out_of_coins


@every_set
def test_only_a_spare_bit_spoils_a_public_key(entry):
    for bit in range(entry.n - 1, 8 * entry.polynomial_bytes):
        pk = bytes(32) + (1 << bit).to_bytes(entry.polynomial_bytes, "little")
        expected = Cause.KEY_SPARE_BIT if bit >= entry.n else Cause.NONE
        assert model.check_public(entry.name, pk).cause is expected


@every_set
def test_the_traces_hold_the_formats_values(entry):
    name, rng = entry.name, random.Random(entry.id)
    seed, m, salt = rng.randbytes(32), rng.randbytes(entry.k), rng.randbytes(16)
    made = hqc.trace_keygen(name, seed)
    assert made.a + made.sigma == hashlib.shake_256(seed + bytes([entry.k])).digest(32 + entry.k)
    assert made.d + made.rho == hashlib.sha3_512(made.a + b"\2").digest()
    stream = hashlib.shake_256(made.d).digest(1000)
    assert hqc.key_list(name, stream) == (made.y, made.y_candidates)
    assert hqc.key_list(name, stream[3 * made.y_candidates :]) == (made.x, made.x_candidates)
    assert made.h == hqc.expand(name, made.rho)
    assert integer(made.s) == ones_at(made.x) ^ integer(hqc.multiply(name, made.h, made.y))
    assert made.ek_hash == hashlib.sha3_256(made.rho + made.s + b"\1").digest()

    sent = hqc.trace_encaps(name, made.result.pk, m + salt)
    ct = sent.result.ct
    assert sent.accepted + sent.theta == hashlib.sha3_512(made.ek_hash + m + salt + b"\0").digest()
    stream = hashlib.shake_256(sent.theta).digest(8 * entry.r)
    assert sent.e == hqc.noise_list(name, stream[4 * entry.r :])
    u = ct[: entry.polynomial_bytes]
    assert integer(u) == ones_at(sent.r1) ^ integer(hqc.multiply(name, made.h, sent.r2))

    changed = ct[:-17] + bytes([ct[-17] ^ 1]) + salt
    received = hqc.trace_decaps(name, seed, changed)
    masked = integer(hqc.multiply(name, u, made.y)[: entry.code_bytes])
    assert integer(received.noisy) == integer(changed[len(u) : -16]) ^ masked
    assert hqc.outer_decode(name, received.outer_word).m == received.m == m
    assert (received.reencrypted, received.accepted) == (ct, sent.result.ss)
    rejected = hashlib.sha3_256(made.ek_hash + made.sigma + changed + b"\3").digest()
    assert received.result.ss == received.rejected == rejected


@every_set
def test_the_samplers_skip_and_replace(entry):
    n, limit = entry.n, entry.candidate_limit
    candidates = [limit, limit - 1, n - 1, 0xFFFFFF, n, 0, *range(1, entry.w - 1)]
    stream = b"".join(z.to_bytes(3, "little") for z in candidates)
    assert hqc.key_list(entry.name, stream) == ([n - 1, *range(entry.w - 1)], entry.w + 4)
    with pytest.raises(ValueError, match="ends before"):
        hqc.key_list(entry.name, stream[:-1])
    assert hqc.noise_list(entry.name, b"\xff" * 4 * entry.r) == [*range(entry.r - 1), n - 1]


@every_set
def test_the_product_rotates(entry):
    dense, ring = random.Random(entry.id).randbytes(entry.polynomial_bytes), (1 << entry.n) - 1
    value, positions = integer(dense) & ring, (0, 1, 64, entry.n - 1)
    rotated = ((value << at | value >> entry.n - at) & ring for at in positions)
    assert integer(hqc.multiply(entry.name, dense, positions)) == reduce(xor, rotated)


def test_the_field():
    assert hqc.field_multiply(0x57, 0x83) == 0xC1  # FIPS 197 has the same field
    assert {hqc.field_multiply(a, hqc.field_inverse(a)) for a in range(1, 256)} == {1}
    assert hqc.field_inverse(0) == 0


@every_set
def test_the_outer_decoder_with_every_count_of_errors(entry):
    rng = random.Random(entry.id)
    for count in [*range(entry.n1 + 1)] * 3:
        m = rng.randbytes(entry.k)
        errors = [rng.randrange(1, 256) for _ in range(count)] + [0] * (entry.n1 - count)
        rng.shuffle(errors)
        found = hqc.outer_decode(
            entry.name, bytes(map(xor, hqc.outer_encode(entry.name, m), errors))
        )
        assert found.ok == (count <= entry.t)
        assert any(found.syndromes) == (count > 0)
        if found.ok:
            assert (found.m, list(found.errors)) == (m, errors)
            assert len(found.locator.rstrip(b"\0")) == count + 1


def test_the_inner_codewords():
    examples = {0x01: "55" * 16, 0x08: "00ff" * 8, 0x40: "00" * 8 + "ff" * 8, 0x80: "ff" * 16}
    assert {byte: hqc.inner_encode(byte).hex() for byte in examples} == examples


@every_set
def test_the_inner_decoder(entry):
    rng, bits = random.Random(entry.id), 128 * entry.copies
    for byte in range(256):
        # Two codewords differ in at least half their bits.
        noise = ones_at(rng.sample(range(bits), bits // 4 - 1))
        block = (integer(hqc.inner_encode(byte) * entry.copies) ^ noise).to_bytes(
            bits // 8, "little"
        )
        assert hqc.inner_decode(entry.name, block) == byte
        assert abs(hqc.inner_transform(entry.name, block)[byte % 128]) == bits // 2 + 2
    # Halfway between 0x01 and 0x02: the first wins.
    tie = hqc.inner_encode(0x02)[:8] + hqc.inner_encode(0x01)[8:]
    assert hqc.inner_decode(entry.name, tie * entry.copies) == 0x01


@every_set
def test_encoding_joins_the_codes(entry):
    m = random.Random(entry.id).randbytes(entry.k)
    blocks = (hqc.inner_encode(byte) * entry.copies for byte in hqc.outer_encode(entry.name, m))
    assert hqc.encode(entry.name, m) == b"".join(blocks)
