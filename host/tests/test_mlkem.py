"""ML-KEM through the command: NIST's answers, refusals, and the benchmark."""

import json
import re

import pytest

from api.schemes.mlkem import MLKEM_SETS
from golden import known_answers, model
from golden.mlkem import mlkem_reference
from golden.mlkem.make_mlkem_answers import flipped, with_coefficient
from host.tests.support import COMMANDS, DEVICES, Workspace, run

every_set = pytest.mark.parametrize("entry", MLKEM_SETS, ids=lambda entry: entry.name)
every_device = pytest.mark.parametrize("device", DEVICES)
OPTIONS = {"sim": "--require-rtl", "cpu": "--device cpu"}
SET = "ml-kem-768"
FIELDS = "keygen_coins", "pk", "sk", "encaps_coins", "ct", "ss"


@pytest.fixture
def space(cli):
    """The files of one exchange."""
    case = known_answers.cases(SET)[0]
    cli["seed"], cli["m"] = case.keygen_coins, case.encaps_coins
    cli["pk"], cli["sk"], cli["ct"], cli["ss"] = case.pk, case.sk, case.ct, case.ss
    return cli


@every_device
@every_set
def test_nist_answers(entry, device, outside_vectors):
    files = [outside_vectors("ml-kem", name) for name in mlkem_reference.FILES]
    lines = []
    for case in (case for file in files for case in mlkem_reference.read(file, entry.name)):
        given = [f"{name} = {value.hex()}" for name in FIELDS if (value := getattr(case, name))]
        lines += [f"count = {case.count}", *given, "result = ok"]
    command = COMMANDS["release"], "kat", entry.name, "-", "--json", *OPTIONS[device].split()
    report = json.loads(run(*command, input="\n".join(lines).encode()).stdout)
    assert (report["cases"], report["failed"]) == (60, 0)


@every_device
def test_a_key_fault_is_status_2_and_a_changed_ciphertext_is_not_a_fault(space, device):
    space["bad.pk"] = with_coefficient(space["pk"], 767, 3329)
    space["bad.sk"] = flipped(space["sk"], 8 * (2400 - 33))
    space["bad.ct"] = flipped(space["ct"], 0)
    on = OPTIONS[device]
    for line in f"encaps {SET} --ct a --ss b", f"seal {SET} --in msg --out a":
        space.fail(f"{line} --pk bad.pk {on}", "bad.pk: malformed key", "not below the prime")
    space.fail(f"decaps {SET} --sk bad.sk --ct ct --ss a {on}", "bad.sk: malformed key", "hash")
    good, bad = (
        space.run(f"decaps {SET} --sk sk --ct {ct} --ss a --force {on}") for ct in ("ct", "bad.ct")
    )
    assert (good.stdout, good.stderr) == (bad.stdout, bad.stderr)
    assert space["a"] == model.decaps(SET, space["sk"], space["bad.ct"]).ss != space["ss"]


def test_a_key_that_is_used_once_travels_with_its_request(space):
    sent = space.run(f"encaps {SET} --pk pk --coins m --ct new.ct --ss sent --json")
    found = space.run(f"decaps {SET} --sk sk --ct ct --ss found")
    assert (space["new.ct"], space["sent"], space["found"]) == (space["ct"], *[space["ss"]] * 2)
    report = json.loads(sent.stdout)
    assert report["cycles"] > 0 and report["key_load_cycles"] == 0
    assert re.search(rb"on rtl in \d+ cycles and \d+ to check the key;", found.stdout)


@every_device
def test_only_the_tag_refuses_a_sealed_file(space, device):
    on = OPTIONS[device]
    assert not space.run(f"seal {SET} --pk pk --in msg --out sealed {on}").stderr
    space.run(f"open --sk seed --in sealed --out opened {on}")
    assert space["opened"] == space["msg"]
    space["other"], space["changed"] = bytes(64), flipped(space["sealed"], 8 * 100)
    space.fail(f"open --sk other --in sealed --out a {on}", "sealed: ", status=1)
    space.fail(f"open --sk sk --in changed --out a {on}", "changed: ", status=1)


def test_a_refused_public_key_is_a_known_answer_that_can_fail(space):
    case = f"count = 0\npk = {space['pk'].hex()}\nencaps_coins = {space['m'].hex()}\nresult = fail"
    space["file"] = case.encode()
    space.fail(f"kat {SET} file --device cpu", "encaps accepted what it must refuse", status=1)


def test_the_benchmark_sets_its_rivals_beside_the_key_load(tmp_path):
    cli = Workspace(tmp_path, COMMANDS["release"])
    rows = json.loads(cli.run(f"bench {SET} --runs 1 --json --require-rtl").stdout)["rows"]
    assert [row["ran_on"] for row in rows] == ["rtl"] * 3
    quoted = [[(rival["name"], rival["cycles"]) for rival in row["rivals"]] for row in rows]
    assert quoted[1] == [("HOPE-MLKEM", 3251)]
    text = cli.run(f"bench {SET} --runs 1").stdout.decode()
    for row, (hope,) in zip(rows, quoted, strict=True):
        cold = round(row["cold"]["cycles"])
        assert re.search(rf"{row['op']} +\| +{cold} .*\| HOPE-MLKEM +{hope[1]} ", text)
    assert "expands the key in every call" in text
