"""HQC through the command: its authors' answers, its keys, and the manual's example."""

import hashlib
import json
import os
import random
import re

import pytest

from api.schemes.hqc import HQC_SETS
from golden import known_answers, model
from golden.hqc import hqc_reference
from golden.known_answers import Case, flipped
from host.tests.support import BUILD, COMMANDS, DEVICES, ENVIRONMENT, ROOT, run

every_set = pytest.mark.parametrize("entry", HQC_SETS, ids=lambda entry: entry.name)
every_device = pytest.mark.parametrize("device", DEVICES)
SET = "hqc-1"
FIELDS = "keygen_coins", "pk", "sk", "encaps_coins", "ct", "ss"


@pytest.fixture
def space(cli):
    """The files of one exchange."""
    case = known_answers.cases(SET)[0]
    cli["pk"], cli["sk"], cli["ct"], cli["ss"] = case.pk, case.sk, case.ct, case.ss
    return cli


def check_answers(entry, cases, options):
    lines = []
    for count, case in enumerate(cases):
        given = [f"{name} = {value.hex()}" for name in FIELDS if (value := getattr(case, name))]
        lines += [f"count = {count}", *given, "result = ok"]
    command = COMMANDS["release"], "kat", entry.name, "-", "--json", *options.split()
    report = json.loads(run(*command, input="\n".join(lines).encode()).stdout)
    assert (report["cases"], report["failed"]) == (len(cases), 0)


@every_device
@every_set
def test_outside_answers(entry, device, outside_vectors):
    files = [outside_vectors("hqc", f"{entry.name}{suffix}.rsp") for suffix in ("", "-edge")]
    cases = [case for file in files for case in hqc_reference.read(file, entry.name)]
    assert len(cases) == 10 + 8
    check_answers(entry, cases, f"--device {device}")


@pytest.mark.parametrize("options", ["", "--portable"])
@every_set
def test_all_the_authors_answers(entry, options, outside_vectors):
    """The file has only digests of keys and ciphertexts, so the golden model supplies the bytes."""
    cases = []
    for record in hqc_reference.read_digests(outside_vectors("hqc", f"{entry.name}-digests.txt")):
        pk = model.keygen(entry.name, record.sk).pk
        ct = model.encaps(entry.name, pk, record.encaps_coins).ct
        assert hashlib.sha256(pk).digest() == record.pk_sha256
        assert hashlib.sha256(ct).digest() == record.ct_sha256
        fields = record.sk, pk, record.sk, record.encaps_coins, ct, record.ss
        cases.append(Case(entry.name, len(cases), True, *fields))
    assert len(cases) == 100
    check_answers(entry, cases, f"--device cpu {options}")


@every_set
def test_the_core_agrees_with_the_golden_model(entry):
    """On extreme and random coins, with a changed and a random ciphertext for each key."""
    draw, cases = random.Random(entry.id).randbytes, []
    for coins_of in (bytes, lambda size: b"\xff" * size, draw, draw):
        seed, coins = coins_of(entry.seed_bytes), coins_of(entry.encaps_coin_bytes)
        pk = model.keygen(entry.name, seed).pk
        sent = model.encaps(entry.name, pk, coins)
        cases.append(Case(entry.name, len(cases), True, seed, pk, seed, coins, sent.ct, sent.ss))
        bit = int.from_bytes(draw(4)) % (8 * entry.ciphertext_bytes)
        for ct in (flipped(sent.ct, bit), draw(entry.ciphertext_bytes)):
            ss = model.decaps(entry.name, seed, ct).ss
            cases.append(Case(entry.name, len(cases), True, None, None, seed, None, ct, ss))
    check_answers(entry, cases, "--device sim --require-rtl")


def test_the_manuals_exchange(tmp_path):
    page = (ROOT / "docs/schemes/hqc/formats.md").read_text()
    (text,) = re.findall(r"^```sh\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    environment = ENVIRONMENT | {"PATH": f"{BUILD / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    done = run("sh", "-ec", text, cwd=tmp_path, env=environment)
    assert done.stdout.count(b": ok, ran on") == 3 and not done.stderr
    assert len((tmp_path / "received.bin").read_bytes()) == 32


def test_the_list_gives_the_label_and_the_version(cli):
    listed = [row for row in json.loads(cli.run("list --json").stdout) if "hqc" in row["name"]]
    assert [row["name"] for row in listed] == [entry.name for entry in HQC_SETS]
    for row in listed:
        assert row["security"] == "draft" and "v5.1.0" in row["scheme"]
    assert b"v5.1.0" in cli.run("list").stdout


@every_device
def test_a_public_key_with_a_spare_bit_is_refused(space, device):
    space["file"] = flipped(space["pk"], 8 * len(space["pk"]) - 1)
    space.fail(f"encaps {SET} --pk file --ct a --ss b --device {device}", "spare bit")


@every_device
def test_a_changed_ciphertext_gives_the_rejection_secret(space, device):
    space["file"] = flipped(space["ct"], 0)
    space.run(f"decaps {SET} --sk sk --ct file --ss out --device {device}")
    assert space["ss"] != space["out"] == model.decaps(SET, space["sk"], space["file"]).ss


@pytest.mark.parametrize("size", [2305, 2321])
def test_a_private_key_of_another_version_is_refused(space, size):
    space["file"] = hashlib.shake_256().digest(size)
    space.fail(f"decaps {SET} --sk file --ct ct --ss out", "32 bytes", f"{size} bytes")


@every_set
def test_a_file_is_sealed_without_a_warning(cli, entry):
    cli["plain"] = b"a draft is fit to seal"
    for line in (
        f"keygen {entry.name} --pk new.pk --sk new.sk",
        f"seal {entry.name} --pk new.pk --in plain --out sealed",
        "open --sk new.sk --in sealed --out opened",
    ):
        assert not cli.run(line).stderr
    assert cli["opened"] == cli["plain"]
