"""`pqaccel kat` and `selftest`."""

import json
import re

import pytest

from api.sets import SETS
from golden import known_answers
from host.tests.support import DEVICES, KEM, SIGNER

OPTIONS = {"sim": "--require-rtl", "cpu": "--device cpu"}


def answers(set_name):
    if set_name == "sealed":
        return (known_answers.SEALED / f"{KEM}.rsp").read_text()
    return known_answers.path(set_name).read_text()


def edited(set_name, pattern, replacement):
    text, count = re.subn(pattern, replacement, answers(set_name), count=1, flags=re.MULTILINE)
    assert count == 1
    return text.encode()


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("entry", SETS, ids=lambda entry: entry.name)
def test_every_vector(cli, entry, device):
    text = answers(entry.name)
    options = OPTIONS[device] if entry.core else f"--device {device}"
    done = cli.run(f"kat {entry.name} - --json {options}", input=text.encode())
    report = json.loads(done.stdout)
    assert (report["cases"], report["failed"]) == (text.count("\ncount = "), 0)
    assert report["ran_on"] == ("rtl" if device == "sim" and entry.core else "cpu")


@pytest.mark.parametrize("options", [*OPTIONS.values(), "--device cpu --portable"])
def test_selftest(cli, options):
    cases = sum(2 for entry in SETS if entry.core or "--require-rtl" not in options)
    assert f"{cases} of {cases} cases".encode() in cli.run(f"selftest {options}").stdout


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").upper().encode(),
        lambda text: text.replace(" = ", "\t=").replace("\n\n", "\n").rstrip().encode("utf-16"),
        lambda text: ("[cases]\n" + text.replace("\n", "  # é\n\n  ")).encode("latin-1"),
    ],
)
def test_a_file_as_people_save_it(cli, save):
    cli["file"] = save(answers(SIGNER))
    count = answers(SIGNER).count("\ncount = ")
    assert f"{count} of {count} cases".encode() in cli.run(f"kat {SIGNER} file --device cpu").stdout


@pytest.mark.parametrize(
    ("set_name", "pattern", "replacement", "words"),
    [
        (KEM, r"^pk = ....", "pk = 0000", "file:5: keygen gave another pk"),
        (KEM, r"^sk = ....", "sk = 0000", "file:6: keygen gave another sk"),
        (KEM, r"^ct = ....", "ct = 0000", "file:8: encaps gave another ct"),
        (KEM, r"^ss = ....", "ss = 0000", "file:9: encaps gave another ss"),
        (KEM, r"^keygen_coins = .*", "keygen_coins =", "file:3: keygen failed: too few coins"),
        (KEM, r"= ok", "= fail", "file:3: decaps accepted what it must refuse"),
        (SIGNER, r"^sig = ....", "sig = 0000", "sign gave another sig"),
        (SIGNER, r"= ok", "= fail", "verify accepted what it must refuse"),
        (SIGNER, r"= fail", "= ok", "verify failed"),
    ],
)
def test_a_wrong_answer_fails(cli, set_name, pattern, replacement, words):
    cli["file"] = edited(set_name, pattern, replacement)
    cli.fail(f"kat {set_name} file --device cpu", words, status=1)


@pytest.mark.parametrize(
    ("pattern", "replacement", "words"),
    [
        (r"^pk = .", "pk = z", "file:5: pk must be hex, but has 'z'"),
        (r"^pk = .", "pk = ", "file:5: pk has an odd number"),
        (r"^pk = ..", "pk = ", "file:5: expected a public key"),
        (r"^pk =", "pk", "file:5: expected `name = value`"),
        (
            r"^keygen_",
            "keygen ",
            "file:4: unknown field 'keygen coins'. Did you mean keygen_coins?",
        ),
        (r"^keygen_coins", "seed", "file:4: 'seed' is for NIST's own generator"),
        (r"^ss = .*", "", "file:3: this case has no ss"),
        # The keys before it are then taken as those of every case.
        (r"^count = 0", "", "file:7: expected `count = N`"),
        (r"^count = 1", "", "a second keygen_coins"),
        (r"= ok", "= maybe", "file:10: result must be ok or fail"),
        (r"^ct = [\s\S]*", "", "file:3: this case has no result line"),
        (r"^keygen_coins[\s\S]*?^result", "result", "file:3: this case has nothing to check"),
        (r"^result", "msg = 00\nresult", "can use this case's msg"),
        (r"^count[\s\S]*", "", "found no case"),
        (r"[\s\S]*", "", "an empty file"),
    ],
)
def test_a_fault_in_the_file_is_named(cli, pattern, replacement, words):
    cli["file"] = edited(KEM, pattern, replacement)
    cli.fail(f"kat {KEM} file --device cpu", words)


@pytest.mark.parametrize("device", DEVICES)
def test_sealed_vectors(cli, device):
    done = cli.run(f"kat {KEM} - {OPTIONS[device]}", input=answers("sealed").encode())
    assert b"9 of 9 cases passed" in done.stdout


@pytest.mark.parametrize(
    ("source", "pattern", "replacement", "status", "words"),
    [
        ("smes-80", r"^pk_sha256 = ..", "pk_sha256 = 00", 1, "file:5: keygen gave another pk"),
        ("smes-80", r"^sk_sha256 = ..", "sk_sha256 = 00", 1, "file:6: keygen gave another sk"),
        ("smes-80", r"= 67816", "= 67817", 1, "file:4: keygen does not use 67817 coins"),
        ("smes-80", r"= 67816", "= 67,816", 2, "file:4: keygen_coins_used must be a decimal"),
        ("smes-80", r"= 67816", "= " + "9" * 30, 2, "must be a decimal number up to"),
        ("smes-80", r"^sk_sha256 = .*", "", 2, "all of keygen_coins_used"),
        ("smes-112", r"^#", "#", 2, "544 bytes is the size of a ciphertext of"),
        ("sealed", r"^length = 1", "length = 2", 1, "seal gave another file"),
        ("sealed", r"^sealed_sha256 = ..", "sealed_sha256 = 00", 1, "seal gave another file"),
        ("sealed", r"^sk = ..", "sk = 00", 1, "open failed"),
        ("sealed", r"^length = .*", "", 2, "must have exactly pk, sk, length"),
        ("sealed", r"^length[\s\S]*?^(sealed.*\n).*", r"\1result = fail", 1, "open accepted"),
    ],
)
def test_common_keys_and_sealed_cases_can_fail(cli, source, pattern, replacement, status, words):
    cli["file"] = edited(source, pattern, replacement)
    set_name = KEM if source == "sealed" else "smes-80"
    cli.fail(f"kat {set_name} file --device cpu", words, status=status)


def test_an_endless_file(cli):
    cli.fail(f"kat {KEM} /dev/zero", "more than 64 MiB")
