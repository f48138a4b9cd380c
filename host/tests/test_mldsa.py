"""ML-DSA: NIST's answers and the rare cases on every device, the command's options, and OpenSSL."""

import hashlib
import json
import os
from contextlib import closing

import pytest

from api.schemes.mldsa import MLDSA_SETS
from golden import known_answers, mldsa, model
from golden.mldsa import NO_COINS, mldsa_reference, rare_cases
from host.tests import signing_library as library
from host.tests.support import DEVICES, TOOLS, run

every_set = pytest.mark.parametrize("entry", MLDSA_SETS, ids=lambda entry: entry.name)
every_variant = pytest.mark.parametrize("variant", ["sim", "cpu", "portable"])
SMALLEST = MLDSA_SETS[0]
SET = SMALLEST.name
SIGN = f"sign {SET} --sk sk --in msg"
VERIFY = f"verify {SET} --pk pk --in msg"


def opened(variant, entry, flags=0):
    if variant == "sim":
        return closing(library.Device("sim", flags | library.REQUIRE_RTL, entry))
    flags |= library.PORTABLE_CPU if variant == "portable" else 0
    return closing(library.Device("cpu", flags, entry))


# ---- The library ----


def given(case):
    """A case's message and options."""
    if case.mu:
        return case.mu, library.options(library.FORM_MU)
    if case.is_internal:
        return case.message, library.options(library.FORM_FORMATTED)
    return case.message, library.options(context=case.context, prehash=case.prehash)


@every_variant
@every_set
def test_nist_answers(entry, variant, outside_vectors):
    keygens, signings, verifications = (
        mldsa_reference.read(outside_vectors("ml-dsa", file), entry.name)
        for file in (mldsa_reference.KEYGEN, mldsa_reference.SIGN, mldsa_reference.VERIFY)
    )
    assert len(keygens + signings + verifications) == 90
    with opened(variant, entry) as device:
        for case in keygens:
            assert device.keygen(case.seed) == (case.pk, case.sk), case.number
        for case in signings:
            message, how = given(case)
            made = device.sign(case.sk, message, case.coins or NO_COINS, how)
            assert made == (library.OK, case.sig), case.number
        for case in verifications:
            message, how = given(case)
            status = device.verify(case.pk, message, case.sig, how)
            assert status == (library.OK if case.is_valid else library.REFUSED), case.number


@every_variant
@every_set
def test_rare_keys_and_signatures_at_the_edges(entry, variant):
    """The rare attempts of signing are known answers, in vectors/mldsa/."""
    with opened(variant, entry) as device:
        for title, seed in rare_cases.seeds(entry).items():
            keys = model.keygen(entry.name, seed)
            assert device.keygen(seed) == (keys.pk, keys.sk), title
        cases = list(rare_cases.verifications(entry))
        wanted = {
            title: library.OK if is_valid else library.REFUSED for title, is_valid, *_ in cases
        }
        assert {title: device.verify(*inputs) for title, _, *inputs in cases} == wanted
        # In a stream, a malformed signature must not disturb the requests around it.
        verdicts = device.verify_stream([inputs for _, _, *inputs in cases])
        assert dict(zip(wanted, verdicts, strict=True)) == wanted


@every_variant
def test_rejections_that_only_a_made_up_key_reaches(variant):
    cases = list(rare_cases.ct0_signings(SMALLEST))
    with opened(variant, SMALLEST) as device:
        assert device.sign(cases[0].sk, b"", NO_COINS)[0] == library.ERR_KEY
    # The simulator needs over a million cycles for each of these.
    cases += rare_cases.long_signings() if variant != "sim" or os.environ.get("ALL_CASES") else ()
    with opened(variant, SMALLEST, library.SKIP_KEY_CHECK) as device:
        for title, sk, message in cases:
            sig = model.sign(SET, sk, message, NO_COINS).sig
            failure = library.ERR_BAD_COINS, bytes(SMALLEST.signature_bytes)
            assert device.sign(sk, message, NO_COINS) == ((library.OK, sig) if sig else failure), (
                title
            )


def test_every_prehash_has_its_identifier_and_length():
    sk = rare_cases.common_keys(SMALLEST).sk
    with opened("cpu", SMALLEST) as device:
        for name in mldsa.PREHASHES:
            wanted = library.OK, mldsa.sign(SET, sk, mldsa.prehashed(b"abc", name, b"c" * 255)).sig
            forms = (
                (library.FORM_MESSAGE, b"abc"),
                (library.FORM_DIGEST, mldsa.digest(b"abc", name)),
            )
            for form, message in forms:
                how = library.options(form, b"c" * 255, name)
                assert device.sign(sk, message, NO_COINS, how) == wanted, name


# ---- The command ----


@pytest.fixture
def space(cli):
    keys = rare_cases.common_keys(SMALLEST)
    cli["pk"], cli["sk"], cli["ctx"] = keys.pk, keys.sk, b"firmware"
    cli["msg"] = known_answers.derive(70000, "a message of two segments")
    (cli.folder / "sig").unlink()
    return cli


@pytest.mark.parametrize("device", DEVICES)
def test_the_options_of_sign_and_verify(space, device):
    message, context = space["msg"], space["ctx"]
    prehashed = mldsa.prehashed(message, "sha2-512", context)
    space["digest"] = hashlib.sha512(message).digest()
    space["mu"] = mldsa.public_key(SET, space["pk"]).mu(prehashed)
    for options, field in (
        ("--in msg --context ctx", mldsa.pure(message, context)),
        ("--in msg --context ctx --prehash sha2-512", prehashed),
        ("--in digest --context ctx --prehash sha2-512 --digest", prehashed),
        ("--in mu --external-mu", prehashed),
    ):
        common = f"{SET} {options} --sig sig --device {device}"
        done = space.run(f"sign {common} --sk sk --deterministic --force --json")
        assert space["sig"] == mldsa.sign(SET, space["sk"], field).sig and not done.stderr
        is_hashed_here = options.endswith("sha2-512")
        assert json.loads(done.stdout).get("prehash_ran_on") == ("cpu" if is_hashed_here else None)
        assert (
            b"sha2-512 ran on cpu" in space.run(f"verify {common} --pk pk").stdout
        ) == is_hashed_here
    space.fail(f"{VERIFY} --sig sig --device cpu", "sig: ", "does not verify", status=1)


def test_the_command_hedges_and_reads_a_pipe(space):
    for name in "a", "b":
        space.run(f"sign {SET} --sk sk --in - --sig {name} --device cpu", input=space["msg"])
        assert model.verify(SET, space["pk"], space["msg"], space[name]).ok
    assert space["a"] != space["b"]


def test_wrong_options_are_named(space):
    space["long"], space["hex"] = bytes(256), b"ab" * 32 + b"  msg\n"
    space["bad.sk"] = known_answers.flipped(space["sk"], 8 * 2000)
    sign = f"{SIGN} --sig sig --device cpu"
    space.fail(f"{sign} --context long", "long: the context is too long", "255")
    space.fail(f"{sign} --context /dev/zero", "too long")
    space.fail(f"{sign} --context absent", "absent")
    space.fail(f"{sign} --prehash sha256", "unknown hash 'sha256'", "sha2-256", "shake-256")
    space.fail(f"{sign} --digest", "--digest needs --prehash")
    space.fail(f"{sign} --external-mu --context ctx", "already covers")
    space.fail(f"{sign} --external-mu", "msg: an external mu has exactly 64")
    space.fail(f"{sign} --deterministic --coins coins", "takes no --coins")
    space.fail(f"{VERIFY} --sig sig --deterministic", "verify does not take --deterministic")
    space.fail(f"{SIGN} --context ctx --sig ctx --force", "same file")
    space.fail(sign.replace("msg", "hex --prehash sha2-256 --digest"), "hex: ", "32 raw bytes")
    space.fail(sign.replace("--sk sk", "--sk bad.sk"), "bad.sk: malformed key")
    space.fail("sign hppk-ds-64 --sk ds.sk --in msg --sig sig --context ctx", "is for ML-DSA")


def test_what_an_editor_adds_to_a_context_is_named(space):
    space.run(f"{SIGN} --sig sig --context ctx --device cpu")
    for saved, words in (
        (b"firmware\n", "line break"),
        (b"firmware\r\n", "line break"),
        (b"firmware ", "blank"),
        ("firmware".encode("utf-8-sig"), "byte-order mark"),
        ("firmware".encode("utf-16"), "byte-order mark"),
    ):
        space["ctx"] = saved
        space.fail(f"{VERIFY} --sig sig --context ctx --device cpu", "ctx: ", words, status=1)


# ---- OpenSSL ----


def openssl(space, line):
    return run(TOOLS / "bin/openssl", *line.split(), cwd=space.folder).stdout


@every_set
def test_keys_and_signatures_go_to_and_from_openssl(release, entry):
    seed, ours = bytes(range(32)), f"{entry.name} --device cpu"
    release["seed"], release["msg"], release["ctx"] = seed, b"firmware" * 999, b"update"
    release.run(f"keygen {ours} --coins seed --pk pk --sk sk")
    openssl(release, f"genpkey -algorithm {entry.name} -pkeyopt hexseed:{seed.hex()} -out their.sk")
    assert release["sk"] == release["their.sk"]
    assert release["pk"] == openssl(release, "pkey -in sk -pubout")

    release["mu"] = mldsa.generate(entry.name, seed).mu(mldsa.pure(release["msg"]))
    release["m"] = mldsa.prehashed(release["msg"], "sha2-512")[8:]
    for options, their_options in (
        ("--in msg", "-in msg"),
        ("--in msg --context ctx", "-in msg -pkeyopt context-string:update"),
        ("--in mu --external-mu", "-in mu -pkeyopt mu:1"),
        ("--in msg --prehash sha2-512", "-in m -pkeyopt message-encoding:0"),
    ):
        theirs = f"pkeyutl -rawin {their_options}"
        release.run(f"sign {ours} --sk their.sk {options} --sig sig --force")
        openssl(release, f"{theirs} -verify -pubin -inkey pk -sigfile sig")
        release["sig"] = openssl(release, f"{theirs} -sign -inkey sk")
        release.run(f"verify {ours} --pk pk {options} --sig sig")
        release.run(f"sign {ours} --sk sk {options} --sig sig --force --deterministic")
        assert release["sig"] == openssl(
            release, f"{theirs} -sign -inkey sk -pkeyopt deterministic:1"
        )


@pytest.mark.parametrize("layout", ["seed-priv", "seed-only", "priv-only"])
def test_openssls_private_keys_and_certificates_load(release, layout):
    ours = f"{SET} --device cpu"
    openssl(release, f"genpkey -algorithm {SET} -provparam ml-dsa.output_formats={layout} -out sk")
    openssl(release, "req -x509 -key sk -subj /CN=test -config /dev/null -out certificate")
    release.run(f"pubkey {ours} --sk sk --pk pk")
    assert release["pk"] == openssl(release, "pkey -in sk -pubout")
    release.run(f"pubkey {ours} --sk sk --pk raw --format raw")
    assert release["raw"] == openssl(release, "pkey -in sk -pubout -outform DER")[-1312:]
    release.run(f"sign {ours} --sk sk --in pk --sig sig")
    release.run(f"verify {ours} --pk certificate --in pk --sig sig")
    release.fail("verify ml-dsa-65 --device cpu --pk certificate --in pk --sig sig", SET)
