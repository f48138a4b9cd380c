"""ML-KEM through the command: NIST's answers, key files, and the manual's own examples."""

import base64
import json
import os
import re

import pytest

from api.schemes.mlkem import MLKEM_SETS
from golden import known_answers, model
from golden.mlkem import mlkem_reference
from golden.mlkem.make_mlkem_answers import flipped, with_coefficient
from host.tests.support import BUILD, COMMANDS, DEVICES, ENVIRONMENT, KEM, ROOT, Workspace, run

every_set = pytest.mark.parametrize("entry", MLKEM_SETS, ids=lambda entry: entry.name)
every_device = pytest.mark.parametrize("device", DEVICES)
OPTIONS = {"sim": "--require-rtl", "cpu": "--device cpu"}
TOOLS = ROOT / ".tools/build/bin"
SET = "ml-kem-768"
FIELDS = "keygen_coins", "pk", "sk", "encaps_coins", "ct", "ss"
DECAPS = f"decaps {SET} --sk file --ct ct --ss out --device cpu"
ENCAPS = f"encaps {SET} --pk file --coins m --ct out.ct --ss out --device cpu"


def openssl(space, line):
    return run(TOOLS / "openssl", *line.split(), cwd=space.folder).stdout


@pytest.fixture
def space(cli):
    """The files of one exchange, and its keys in PEM."""
    case = known_answers.cases(SET)[0]
    cli["seed"], cli["m"] = case.keygen_coins, case.encaps_coins
    cli["pk"], cli["sk"], cli["ct"], cli["ss"] = case.pk, case.sk, case.ct, case.ss
    cli["sk.pem"] = openssl(cli, f"genpkey -algorithm {SET} -pkeyopt hexseed:{cli['seed'].hex()}")
    cli["pk.pem"] = openssl(cli, "pkey -in sk.pem -pubout")
    return cli


def accepts(space, line, data):
    space["file"], space["out"] = data, b""
    space.run(line)
    return space["out"] == space["ss"]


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


def examples(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)
    return [block for block in blocks if "ml-kem" in block]


def run_example(folder, text, path):
    environment = ENVIRONMENT | {"PATH": os.pathsep.join([*map(str, path), os.environ["PATH"]])}
    return run("sh", "-ec", text, cwd=folder, env=environment)


@pytest.mark.parametrize(("number", "operations"), [(0, 3), (1, 2)], ids=["seed", "openssl"])
def test_the_manuals_exchanges(tmp_path, number, operations):
    text = examples("docs/schemes/mlkem/formats.md")[number]
    done = run_example(tmp_path, text, [BUILD / "bin", TOOLS])
    assert done.stdout.count(b"ok, ran on rtl") == operations
    assert text.endswith("cmp sent.bin received.bin\n")
    assert len((tmp_path / "received.bin").read_bytes()) == 32


@every_device
def test_a_seed_is_expanded_on_the_chosen_device(space, device):
    def report(line):
        return json.loads(space.run(f"{line} --json {OPTIONS[device]}").stdout)

    keygen = report(f"keygen {SET} --coins seed --pk new.pk --sk new.sk")
    whole = report(f"decaps {SET} --sk sk --ct ct --ss out")
    space["seed.hex"] = space["seed"].hex(" ").encode() + b"\r\n"
    for name in "seed", "seed.hex", "sk.pem":
        seeded = report(f"decaps {SET} --sk {name} --ct ct --ss {name}.ss")
        assert space[f"{name}.ss"] == space["ss"] and seeded["ran_on"] == whole["ran_on"]
        if device == "sim":
            assert seeded["key_load_cycles"] == keygen["cycles"] + whole["key_load_cycles"]


def test_what_only_looks_like_a_seed_is_refused_and_a_seed_is_not_overwritten(space):
    space["file"] = space["ss"].hex().encode()
    space.fail(DECAPS, "hex text of 32 bytes")
    space["file"] = space["seed"] + b"\n"
    space.fail(DECAPS, "2400 bytes, or its seed of 64", "found 65 bytes")
    space.fail(f"encaps {SET} --pk seed --ct a --ss b", "64 bytes is the size of a private key of")
    space.fail(f"encaps {SET} --pk pk --ct a --ss seed", "seed", "--force")
    space["file"] = b"a lazy passphrase, ".ljust(63, b"z") + b"\n"
    space.fail(DECAPS, "64 bytes of text")
    space["file"] = space["sk.pem"][:64]
    space.fail(DECAPS, "PEM that OpenSSL cannot read")


def test_a_key_in_pem_or_der_is_not_overwritten(space):
    space["sk.der"] = openssl(space, "pkey -in sk.pem -outform DER")
    for name in "sk.pem", "sk.der":
        space.fail(f"encaps {SET} --pk pk --ct a --ss {name} --device cpu", name, "--force")
    space.run(f"encaps {SET} --pk pk --ct a --ss sk.pem --device cpu --force")
    assert len(space["sk.pem"]) == 32


@pytest.mark.parametrize("form", ["PEM", "DER"])
def test_every_key_file_that_openssl_writes(space, form):
    assert accepts(space, ENCAPS, openssl(space, f"pkey -in sk.pem -pubout -outform {form}"))
    for layout in "seed-priv", "seed-only", "priv-only", "oqskeypair", "bare-seed", "bare-priv":
        line = f"pkey -in sk.pem -outform {form} -provparam ml-kem.output_formats={layout}"
        assert accepts(space, DECAPS, openssl(space, line)), layout


def test_pem_as_people_save_it(space):
    both = space["pk.pem"] + space["sk.pem"]
    for line, name in (ENCAPS, "pk.pem"), (DECAPS, "sk.pem"):
        text = space[name].decode()
        for data in (
            text.replace("\n", "\r\n").encode("utf-8-sig"),
            text.replace("\n", "\r").rstrip().encode("utf-16"),
            "".join(f"    {row} \n\n" for row in ["key: |", *text.splitlines()]).encode(),
            both,
            space["sk.pem"] + space["pk.pem"],
        ):
            assert accepts(space, line, data), data
    assert accepts(space, DECAPS, openssl(space, "pkey -in sk.pem -text"))
    assert accepts(
        space, ENCAPS, openssl(space, "pkey -in sk.pem -pubout -outform DER").hex().encode()
    )


def test_another_key_file_is_named(space):
    encrypted = "pkey -in sk.pem -aes128 -passout pass:word"
    for line, made_by, words in (
        (DECAPS, "pkey -in sk.pem -pubout", "found a public key of ML-KEM-768 in PEM"),
        (ENCAPS, "pkey -in sk.pem -outform DER", "private key of ML-KEM-768 in DER; `openssl pkey"),
        (DECAPS, "genpkey -algorithm ML-KEM-512", "found a private key of ML-KEM-512"),
        (DECAPS, "genpkey -algorithm X25519", "found a private key of X25519"),
        (DECAPS, encrypted, "found an encrypted private key in PEM"),
        (DECAPS, "pkcs8 -topk8 -in sk.pem -passout pass:word -outform DER", "encrypted private"),
        (ENCAPS, "req -x509 -newkey ed25519 -noenc -keyout k -subj /CN=x", "found a certificate"),
        (DECAPS, "ecparam -name prime256v1", "OpenSSL cannot read"),
        (DECAPS.replace(SET, KEM), "pkey -in sk.pem", f"key of {KEM}, but found a private key of"),
    ):
        space["file"] = openssl(space, made_by)
        space.fail(line, "file: expected a p", words)


def test_a_damaged_key_file_is_refused(space):
    der = openssl(space, "pkey -in sk.pem -pubout -outform DER")
    bad = der.replace(space["pk"], with_coefficient(space["pk"], 0, 3329))
    pem = b"-----BEGIN PUBLIC KEY-----\n%s-----END PUBLIC KEY-----\n" % base64.encodebytes(bad)
    for space["file"] in bad, pem:
        space.fail(ENCAPS, "file: malformed key", "not below the prime")
    space["file"] = der[:-1]
    space.fail(ENCAPS, "found 1205 bytes")
    line = "pkey -in sk.pem -outform DER -provparam ml-kem.output_formats=priv-only"
    der = openssl(space, line)
    space["file"] = flipped(der, 8 * (len(der) - 33))
    space.fail(DECAPS, "hash mismatch")
    space["file"] = space["sk.pem"][:999]
    space.fail(DECAPS, "PEM that OpenSSL cannot read")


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
        space.run(f"decaps {SET} --sk sk --ct {ct} --ss a {on}") for ct in ("ct", "bad.ct")
    )
    assert (good.stdout, good.stderr) == (bad.stdout, bad.stderr)
    assert space["a"] == model.decaps(SET, space["sk"], space["bad.ct"]).ss != space["ss"]


@every_device
def test_only_the_tag_refuses_a_sealed_file(space, device):
    on = OPTIONS[device]
    assert not space.run(f"seal {SET} --pk pk.pem --in msg --out sealed {on}").stderr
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
        cold = row["cycles"] + row["key_load_cycles"]
        assert re.search(rf"{row['op']} +\| +{cold} .*\| HOPE-MLKEM +{hope[1]} ", text)
    assert "is mlkem-native" in text
