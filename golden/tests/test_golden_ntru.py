"""Pins the golden model of NTRUEncrypt to its own known answers and to libntruencrypt's."""

import pytest

from api.protocol import DRAW_LIMIT, Cause
from api.schemes.ntru import NTRU_SETS
from golden import known_answers, model, ntru
from golden.ntru import Fault, make_ntru_answers, ntru_forge, ntru_reference

every_set = pytest.mark.parametrize("entry", NTRU_SETS, ids=lambda entry: entry.name)


@pytest.fixture
def reference_file(entry, outside_vectors):
    return outside_vectors("ntru", f"{entry.name.removeprefix('ntru-')}.rsp")


@every_set
def test_the_known_answers_are_the_models(entry):
    lines = known_answers.path(entry.name).read_text().splitlines()
    assert lines == list(make_ntru_answers.lines_of(entry))


@every_set
def test_outside_answers(entry, reference_file):
    cases = ntru_reference.read(reference_file)
    assert {case.ok for case in cases} == {True, False}
    for case in cases:
        if case.keygen_coins:
            keys = model.keygen(entry.name, case.keygen_coins + bytes(99))
            assert (keys.pk, keys.sk, keys.coin_bytes) == (case.pk, case.sk, 4 * entry.b_bytes)
        if case.ok:
            sent = ntru.encrypt(entry.name, case.pk, case.msg, case.encrypt_coins + bytes(99))
            assert (sent.ct, sent.coin_bytes) == (case.ct, len(case.encrypt_coins)), case
        if len(case.ct) == entry.ciphertext_bytes:
            received = ntru.decrypt(entry.name, case.sk, case.ct)
            assert (received.ok, received.msg) == (case.ok, case.msg or b""), case


@every_set
def test_outside_causes_and_intermediate_values(entry, reference_file):
    records = ntru_reference.records(reference_file)
    for record in records:
        if record.get("cause") != "size":
            sk, ct = bytes.fromhex(record["sk"]), bytes.fromhex(record["ct"])
            faults = ntru.trace_decrypt(entry.name, sk, ct).faults
            lenient = faults & ~(Fault.LAST_TRIT | Fault.SPARE_BITS)
            assert ",".join(fault.name.lower() for fault in lenient) == record.get("cause", "")
    first = records[0]
    pk, sk, msg, b, ct = (bytes.fromhex(first[name]) for name in ("pk", "sk", "msg", "b", "ct"))
    for trace in ntru.trace_encrypt(entry.name, pk, msg, b), ntru.trace_decrypt(entry.name, sk, ct):
        assert trace.sdata.hex() == first["sdata"]
        assert ",".join(map(str, trace.r)) == f"{first['r_plus']},{first['r_minus']}"
        assert ntru.pack(11, trace.rh).hex() == first["R"]
        assert ntru.pack(2, trace.big_r).hex() == first["R4"]
        for name in "mask", "mtrin", "mprime":
            assert "".join(map(str, getattr(trace, name))) == first[name]
        assert ntru.positions(entry.name, trace.sdata, 2 * entry.d) == (trace.r, trace.igf_blocks)
        assert ntru.mask(trace.big_r) == (trace.mask, trace.mgf_blocks)
        h = ntru.unpack(11, pk[5:], entry.n)
        assert ntru.multiply(trace.r[: entry.d], trace.r[entry.d :], h) == trace.rh


@every_set
def test_each_check_refuses_alone(entry):
    keys = known_answers.cases(entry.name)[0]
    for title, (ct, faults) in ntru_forge.refusals(entry, keys.pk).items():
        trace = ntru.trace_decrypt(entry.name, keys.sk, ct)
        assert (trace.result.cause, trace.faults) == (Cause.REFUSED, faults), title
    pk, sk = (ntru_forge.scaled(entry, key, 4) for key in (keys.pk, keys.sk))
    for digit in range(3):
        ct = ntru_forge.unbalanced(entry, pk, digit)
        assert ntru.trace_decrypt(entry.name, sk, ct).faults is Fault.WEIGHT


@every_set
def test_limits(entry):
    keys = known_answers.cases(entry.name)[0]
    too_long = ntru.encrypt(entry.name, keys.pk, bytes(entry.message_bytes + 1), bytes(99))
    assert (too_long.cause, too_long.coin_bytes) == (Cause.TOO_LONG, 0)
    assert ntru.encrypt(entry.name, keys.pk, b"", bytes(entry.b_bytes - 1)).out_of_coins
    message, b, _ = ntru_forge.lopsided(entry, 0)
    stuck = ntru.encrypt(entry.name, ntru_forge.scaled(entry, keys.pk, 4), message, b * 300)
    assert (stuck.cause, stuck.coin_bytes) == (Cause.DRAW_LIMIT, DRAW_LIMIT * len(b))
    for length in 31, 32, 33:
        ct = ntru.encrypt(entry.name, keys.pk, bytes(length), b).ct
        assert model.decaps(entry.name, keys.sk, ct).ok == (length == 32)


@every_set
def test_the_lowest_fault_of_a_private_key_is_reported(entry):
    sk = known_answers.cases(entry.name)[0].sk
    assert model.check_private(entry.name, b"\xff" + sk[1:]).ok
    positions = ntru_forge.private_positions(entry, sk)
    positions[1] = positions[0]
    sk = ntru_forge.with_positions(entry, sk, positions)
    assert model.check_private(entry.name, sk).cause is Cause.KEY_REPEAT
    sk = ntru_forge.with_positions(entry, sk, [*positions[:-1], entry.n])
    assert model.check_private(entry.name, sk).cause is Cause.KEY_POSITION
    assert model.check_private(entry.name, b"\xfe" + sk[1:]).cause is Cause.KEY_HEADER
