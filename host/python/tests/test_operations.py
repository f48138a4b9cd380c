"""Every operation of the installed package, against known answers and the command."""

import hashlib
import io
import json
import pickle
import random

import pytest

from api.sets import SETS
from golden import known_answers
from golden.known_answers import flipped
from host.tests.support import (
    COMMANDS,
    DEVICES,
    KEM,
    ONE_SET_OF_EACH_SCHEME,
    SIGNER,
    TOOLS,
    Workspace,
    run,
)

MLKEM, MLDSA, NTRU = "ml-kem-768", "ml-dsa-44", "ntru-ees1087ep1"
COINS = random.Random(1).randbytes(1 << 19)
LONG = random.Random(2).randbytes(200_000)


@pytest.fixture
def command(tmp_path):
    return Workspace(tmp_path, COMMANDS["release"])


def round_trip(key):
    """Gives what the public key checked or made."""
    if "sign" in key.set.operations:
        signature = key.sign(b"a message", coins=COINS)
        key.public_key().verify(signature, b"a message")
        return signature
    secret, ciphertext = key.public_key().encapsulate(coins=COINS)
    assert key.decapsulate(ciphertext) == secret
    return ciphertext


@pytest.mark.parametrize("name", [entry.name for entry in SETS])
def test_every_set_works_and_so_do_its_files(cpu, name):
    key = cpu.generate(name, coins=COINS)
    made = round_trip(key)
    assert cpu.load_public_key(key.public_key().public_bytes("der")) == key.public_key()
    again = cpu.load_private_key(key.private_bytes())
    if "sign" in key.set.operations:
        assert again.sign(b"a message", coins=COINS) == made
    else:
        assert again.decapsulate(made) == key.decapsulate(made)


@pytest.mark.parametrize("name", ONE_SET_OF_EACH_SCHEME)
def test_sim_gives_the_bytes_of_the_cpu_and_says_where_it_ran(cpu, sim, name):
    assert round_trip(sim.generate(name, coins=COINS)) == round_trip(
        cpu.generate(name, coins=COINS)
    )
    assert sim.rtl_operations(name) and not cpu.rtl_operations(name)
    assert sim.last_report.ran_on == "rtl" and sim.last_report.cycles > 0
    assert (cpu.last_report.ran_on, cpu.last_report.cycles) == ("cpu", 0)


@pytest.mark.parametrize("name", [MLKEM, NTRU])
def test_the_command_and_the_package_share_keys_sealed_files_and_cycles(
    pqaccel, sim, command, name
):
    command["coins"], command["plain"] = COINS, LONG
    key = sim.generate(name, coins=COINS)
    for form in "pem", "der":
        command.run(
            f"keygen {name} --pk pk --sk sk --coins coins --format {form} --force --device cpu"
        )
        assert (command["pk"], command["sk"]) == (
            key.public_key().public_bytes(form),
            key.private_bytes(form),
        )
    command.run(f"seal {name} --pk pk --in plain --out sealed --device cpu")
    assert pqaccel.sealed_set(command["sealed"][:261]) == key.set
    opened = io.BytesIO()
    sim.load_private_key(command["sk"]).unseal_file(io.BytesIO(command["sealed"]), opened)
    assert opened.getvalue() == key.unseal(command["sealed"]) == LONG
    ours = sim.last_report
    theirs = json.loads(command.run("open --sk sk --in sealed --out out --json").stdout)
    assert ours.cycles == theirs["cycles"] and ours.ran_on == theirs["ran_on"]

    sealed = io.BytesIO()
    key.public_key().seal_file(io.BytesIO(LONG), sealed)
    for data, plain in (sealed.getvalue(), LONG), (key.public_key().seal(b""), b""):
        assert command.run("open --sk sk --in - --out - --device cpu", input=data).stdout == plain


def test_raw_keys_seeds_and_any_kind_of_bytes(pqaccel, cpu):
    case = known_answers.cases(MLKEM)[0]
    spread = memoryview(bytes(byte for byte in case.ct for _ in range(2)))[::2]
    for raw in case.sk, bytearray(case.keygen_coins):
        key = cpu.from_private_bytes(MLKEM, raw)
        assert key.private_bytes_raw() == raw
        assert key.decapsulate(memoryview(case.ct).cast("I")) == key.decapsulate(spread) == case.ss
        assert {key.public_key()} == {cpu.from_public_bytes(MLKEM, case.pk)}
    assert cpu.generate(MLKEM).public_key() != cpu.generate(MLKEM).public_key()
    with pytest.raises(pqaccel.UnsupportedError, match="does not determine"):
        cpu.load_private_key(cpu.generate(KEM).private_bytes()).public_key()


def test_a_certificate_gives_its_key_and_a_warning(cpu, tmp_path):
    public = cpu.generate(MLKEM).public_key()
    (tmp_path / "pk").write_bytes(public.public_bytes())
    openssl = Workspace(tmp_path, TOOLS / "bin/openssl")
    openssl.run("genpkey -algorithm ed25519 -out ca")
    certificate = openssl.run("x509 -new -force_pubkey pk -subj /CN=a -key ca").stdout
    with pytest.warns(UserWarning, match="were not checked") as warnings:
        assert cpu.load_public_key(certificate.decode().encode("utf-16")) == public
    assert warnings[0].filename == __file__


# ---- Streams ----


def test_a_stream_fills_the_queue(sim):
    key = sim.generate(MLKEM)
    key.public_key().encapsulate()
    alone = sim.last_report.cycles
    secrets, ciphertexts = zip(*key.public_key().encapsulate_many(8), strict=True)
    assert sim.last_report.cycles < 0.8 * 8 * alone and len(set(secrets)) == 8
    assert key.decapsulate_many(iter(ciphertexts)) == list(secrets)
    assert key.decapsulate_many([]) == key.public_key().encapsulate_many(0) == []


@pytest.mark.parametrize("name", DEVICES)
def test_a_bad_key_fails_only_its_own_item(pqaccel, name):
    with pqaccel.Device(name) as device:
        (pk, sk), _ = device.generate_many(MLKEM, 2)
        bad, sent = device.encapsulate_each(MLKEM, [b"\xff" * len(pk), pk])
        found = device.decapsulate_each(MLKEM, [sk, flipped(sk, 8 * 300)], [sent.ciphertext] * 2)
        assert (bad, found) == (None, [sent.secret, None])


def test_a_refused_ciphertext_fails_only_its_own_item(pqaccel, cpu):
    key = cpu.generate(NTRU)
    messages = [b"", b"noon\0", bytes(key.set.max_message_bytes)]
    first, *rest = key.public_key().encrypt_many(messages)
    assert key.decrypt_many([first, flipped(first, 0), *rest]) == [b"", None, *messages[1:]]
    assert key.decrypt(key.public_key().encrypt(b"noon")) == b"noon"
    for refuse in key.decrypt, key.decapsulate:
        with pytest.raises(pqaccel.InvalidCiphertext):
            refuse(flipped(first, 0))


@pytest.mark.parametrize("name", [MLDSA, SIGNER])
def test_a_bad_signature_fails_only_its_own_item(pqaccel, cpu, name):
    key = cpu.generate(name)
    public, messages = key.public_key(), [b"", b"one", bytearray(b"two"), b"three"]
    a, b, c, d = key.sign_many(messages)
    signatures, expected = [a, a, c[:-1], d], [True, False, False, True]
    assert public.verify_many(signatures, messages) == expected
    assert cpu.verify_each(name, [public.public_bytes_raw()] * 4, signatures, messages) == expected
    for signature, words in (a, "does not verify"), (b + b"\0", "this one has"):
        with pytest.raises(pqaccel.InvalidSignature, match=words):
            public.verify(signature, b"one")
        with pytest.raises(pqaccel.InvalidSignature, match=words):
            public.verify_file(signature, io.BytesIO(b"one"))


# ---- ML-DSA ----


@pytest.mark.parametrize("name", DEVICES)
def test_openssl_makes_the_same_signature(pqaccel, tmp_path, name):
    with pqaccel.Device(name) as device:
        key = device.generate(MLDSA)
        (tmp_path / "sk").write_bytes(key.private_bytes())
        (tmp_path / "message").write_bytes(LONG[:70_000])
        options = "-pkeyopt deterministic:1 -pkeyopt context-string:here"
        line = f"pkeyutl -sign -inkey sk -in message {options}"
        theirs = run(TOOLS / "bin/openssl", *line.split(), cwd=tmp_path).stdout
        assert key.sign_file(io.BytesIO(LONG[:70_000]), b"here", deterministic=True) == theirs
        key.public_key().verify(theirs, LONG[:70_000], b"here")


def test_every_form_of_a_message_gives_one_signature(pqaccel, cpu):
    key = cpu.generate(MLDSA)
    public, formatted = key.public_key(), b"\0\2cttext"
    mu = hashlib.shake_256(hashlib.shake_256(public.public_bytes_raw()).digest(64) + formatted)
    pure = key.sign(b"text", b"ct", deterministic=True)
    assert pure == key.sign(b"text", b"ct", coins=bytes(32)) != key.sign(b"text", b"ct")
    for form, data in ("formatted", formatted), ("mu", mu.digest(64)):
        assert key.sign(data, form=form, deterministic=True) == pure
        public.verify(pure, data, form=form)
    digest = hashlib.sha512(b"text").digest()
    hashed = key.sign(digest, b"ct", prehash="sha2-512", form="digest")
    public.verify_file(hashed, io.BytesIO(b"text"), b"ct", prehash="sha2-512")
    assert public.verify_many([pure, hashed], [b"text"] * 2, b"ct") == [True, False]
    assert public.verify_many([pure], [b"text"]) == [False]


# ---- Failures ----


def test_an_exception_names_the_cause_and_the_device_goes_on(pqaccel, cpu):
    key, signer, other = cpu.generate(MLKEM), cpu.generate(MLDSA), cpu.generate(SIGNER)
    public, sealed = key.public_key(), key.public_key().seal(LONG)
    ct, pem = public.encapsulate().ciphertext, key.private_bytes()
    safe, strict = pqaccel.Device("cpu"), pqaccel.Device("sim:hppk", require_rtl=True)
    for kind, words, call in (
        ("UnknownDeviceError", "has sim, cpu", lambda: pqaccel.Device("fpga")),
        ("ArgumentError", "zero character", lambda: pqaccel.Device("cpu\0")),
        ("ArgumentError", "timeout", lambda: pqaccel.Device("cpu", timeout=0)),
        ("DeviceError", "absent", lambda: pqaccel.Device("serial:absent")),
        ("UnknownSetError", f"did you mean '{MLKEM}'", lambda: cpu.generate("mlkem768")),
        ("InsecureSetError", "allow_insecure", lambda: safe.generate(KEM)),
        ("InsecureSetError", SIGNER, lambda: safe.load_private_key(other.private_bytes())),
        ("InsecureSetError", KEM, lambda: safe.encapsulate_each(KEM, [])),
        ("NotInRtlError", "would run on the CPU", lambda: strict.generate(MLKEM)),
        ("UnsupportedError", "has no sign, only decaps", lambda: key.sign(b"")),
        ("UnsupportedError", "has no decaps", lambda: signer.decapsulate(ct)),
        ("UnsupportedError", "context", lambda: other.sign(b"", b"context")),
        ("LengthError", "255", lambda: signer.sign(b"", bytes(256))),
        ("ArgumentError", "none of message", lambda: signer.sign(b"", form="hash")),
        (
            "LengthError",
            "item 0: .* 1088 .* 1087",
            lambda: key.decapsulate_many([ct[1:], ct + b"0"]),
        ),
        ("LengthError", "1184", lambda: cpu.from_public_bytes(MLKEM, b"")),
        ("ArgumentError", "0 signatures and 1", lambda: signer.public_key().verify_many([], [b""])),
        ("ArgumentError", "the count", lambda: public.encapsulate_many(-1)),
        ("CoinsError", "coins", lambda: cpu.generate(MLKEM, coins=bytes(63))),
        ("CoinsError", "coins", lambda: cpu.generate(MLKEM, coins=b"")),
        ("CoinsError", "coins", lambda: public.encapsulate(coins=bytearray())),
        ("InvalidKey", "not below the prime", lambda: cpu.from_public_bytes(MLKEM, b"\xff" * 1184)),
        ("InvalidKey", "found a private key of", lambda: cpu.load_public_key(pem)),
        ("InvalidKey", "key of hqc-1, but", lambda: cpu.load_private_key(pem, set="hqc-1")),
        ("InvalidKey", "2 keys", lambda: cpu.load_private_key(pem + signer.private_bytes())),
        ("InvalidKey", "neither PEM", lambda: cpu.load_private_key(b"")),
        ("ArgumentError", "neither 'pem'", lambda: public.public_bytes("raw")),
        ("InvalidCiphertext", "", lambda: key.unseal(flipped(sealed, 8 * 100_000))),
        ("InvalidCiphertext", "", lambda: key.unseal_file(io.BytesIO(sealed[:-1]), io.BytesIO())),
        ("InvalidCiphertext", "sealed", lambda: pqaccel.sealed_set(LONG)),
    ):
        with pytest.raises(pqaccel.Error, match=words or ".") as caught:
            call()
        assert caught.type is getattr(pqaccel, kind), caught.value
    assert key.unseal(sealed) == LONG


def test_text_is_not_taken_for_bytes(cpu):
    key, signer = cpu.generate(MLKEM), cpu.generate(MLDSA)
    for call in (
        lambda: signer.sign("text"),
        lambda: signer.sign(5),
        lambda: signer.sign_many(b"text"),
        lambda: signer.sign_file(io.StringIO("")),
        lambda: key.public_key().seal("text"),
        lambda: key.public_key().seal(None),
        lambda: key.public_key().seal_file(io.StringIO("text"), io.BytesIO()),
        lambda: cpu.load_private_key("key.pem"),
    ):
        with pytest.raises(TypeError, match="bytes-like|binary"):
            call()
    round_trip(signer)


def test_no_secret_is_shown_or_pickled(cpu):
    key = cpu.generate(MLKEM)
    for thing in key, key.public_key().encapsulate(), cpu.generate_many(MLKEM, 1):
        assert "\\x" not in repr(thing) and len(repr(thing)) < 80
    for thing in key, cpu:
        with pytest.raises(TypeError, match="cannot be copied"):
            pickle.dumps(thing)


def test_the_setting_chooses_the_device(pqaccel, monkeypatch):
    monkeypatch.setenv("PQACCEL_DEVICE", "cpu")
    assert (pqaccel.Device().name, pqaccel.Device("sim").name) == ("cpu", "sim")
    monkeypatch.setenv("PQACCEL_DEVICE", "")
    assert pqaccel.Device().name == "sim"
