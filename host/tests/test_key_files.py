"""Key files: what `keygen` and `pubkey` write, and all that `--pk` and `--sk` take or refuse."""

import base64
import json
import random

import pytest

from api.schemes.mlkem import MLKEM_SETS
from api.sets import BY_NAME, SETS
from golden import known_answers
from golden.mlkem.make_mlkem_answers import flipped, with_coefficient
from host.tests.key_formats import armoured, der, named_key
from host.tests.support import DEVICES, KEM, TOOLS, run

SET = "ml-kem-768"
DECAPS = f"decaps {SET} --sk file --ct ct --ss - --device cpu"
ENCAPS = f"encaps {SET} --pk file --coins m --ct /dev/null --ss - --device cpu"
COINS = random.Random(3).randbytes(1 << 20)
# The smallest set of each scheme.
SAMPLES = [*{s.scheme: s for s in sorted(SETS, key=lambda s: -s.public_key_bytes)}.values()]
every_scheme = pytest.mark.parametrize("entry", SAMPLES, ids=lambda entry: entry.name)
every_device = pytest.mark.parametrize("device", DEVICES)


def openssl(space, line):
    return run(TOOLS / "bin/openssl", *line.split(), cwd=space.folder).stdout


def body_of(text):
    return base64.b64decode(b"".join(text.splitlines()[1:-1]))


def keygen(space, name, prefix, options=""):
    line = f"keygen {name} --pk {prefix}pk --sk {prefix}sk --coins - --device cpu {options}"
    space.run(line, input=COINS)


@pytest.fixture
def space(cli):
    """The files of one exchange of ML-KEM, and its keys as OpenSSL writes them."""
    case = known_answers.cases(SET)[0]
    cli["seed"], cli["m"] = case.keygen_coins, case.encaps_coins
    cli["pk"], cli["sk"], cli["ct"], cli["ss"] = case.pk, case.sk, case.ct, case.ss
    cli["sk.pem"] = openssl(cli, f"genpkey -algorithm {SET} -pkeyopt hexseed:{cli['seed'].hex()}")
    cli["pk.pem"] = openssl(cli, "pkey -in sk.pem -pubout")
    return cli


def accepts(space, line, data):
    space["file"] = data
    return space.run(line).stdout == space["ss"]


# ---- Writing ----


@pytest.mark.parametrize("entry", MLKEM_SETS, ids=lambda entry: entry.name)
@every_device
def test_mlkem_keys_are_those_that_openssl_writes_for_the_seed(release, entry, device):
    release.run(f"keygen {entry.name} --pk pk --sk sk --device {device}")
    seed = openssl(release, "pkey -in sk -outform DER -provparam ml-kem.output_formats=bare-seed")
    release["seed"] = seed[-64:]
    made = f"genpkey -algorithm {entry.name} -pkeyopt hexseed:{release['seed'].hex()}"
    assert release["sk"] == openssl(release, made)
    assert release["pk"] == openssl(release, "pkey -in sk -pubout")
    release.run(f"keygen {entry.name} --pk pk.der --sk sk.der --coins seed --format DER")
    assert (release["pk.der"], release["sk.der"]) == (
        body_of(release["pk"]),
        body_of(release["sk"]),
    )


@every_scheme
def test_every_format_holds_the_same_key_and_loads(release, entry):
    for form in "pem", "der", "raw":
        keygen(release, entry.name, f"{form}.", f"--format {form}")
    assert len(release["raw.pk"]) == entry.public_key_bytes
    for name, kind in ("pk", "public"), ("sk", "private"):
        label = f"{kind} key"
        if not entry.x509_oid:
            label = f"pqaccel {entry.name} {label}"
            assert release[f"der.{name}"] == named_key(entry.name, kind, release[f"raw.{name}"])
        assert release[f"pem.{name}"] == armoured(label.upper().encode(), release[f"der.{name}"])

    for first, second in ("pem", "raw"), ("der", "pem"), ("raw", "der"):
        options = f"{entry.name} --device cpu --force"
        if entry.signature_bytes:
            release.run(f"sign {options} --sk {first}.sk --in - --sig sig")
            release.run(f"verify {options} --pk {second}.pk --in - --sig sig")
        else:
            sent = release.run(f"encaps {options} --pk {first}.pk --ct ct --ss -").stdout
            assert release.run(f"decaps {options} --sk {second}.sk --ct ct --ss -").stdout == sent


@every_scheme
@every_device
def test_pubkey_gives_the_public_key_where_the_scheme_allows(release, entry, device):
    line = f"pubkey {entry.name} --device {device} --pk -"
    for form in "pem", "der", "raw":
        keygen(release, entry.name, f"{form}.", f"--format {form}")
    if entry.core == "hppk":
        release.fail(f"{line} --sk pem.sk", "does not determine its public key")
        return
    assert release.run(f"{line} --sk raw.sk").stdout == release["pem.pk"]
    assert release.run(f"{line} --sk pem.sk --format der").stdout == release["der.pk"]
    assert release.run(f"{line} --sk der.sk --format raw").stdout == release["raw.pk"]


@every_scheme
def test_convert_gives_what_keygen_would_have_written(release, entry):
    for form in "pem", "der", "raw":
        keygen(release, entry.name, f"{form}.", f"--format {form}")
    for kind in "pk", "sk":
        for source, form in ("pem", "der"), ("der", "raw"), ("raw", "pem"):
            line = f"convert {entry.name} --{kind} {source}.{kind} --format {form} --device cpu"
            release.run(f"{line} --out out --force", umask=0o022)
            assert release.mode("out") == {"pk": 0o644, "sk": 0o600}[kind]
            if (kind, source) != ("sk", "raw") or not entry.x509_oid:
                assert release["out"] == release[f"{form}.{kind}"]


def test_convert_keeps_a_seed_and_refuses_a_bad_key(space):
    assert space.run(f"convert {SET} --sk seed --out -").stdout == space["sk.pem"]
    done = space.run(f"convert {SET} --sk sk --out -")
    assert b"ran on rtl only to check the key" in done.stderr
    line = "pkey -in sk.pem -provparam ml-kem.output_formats=priv-only"
    assert done.stdout == openssl(space, line)
    space["file"] = flipped(space["sk"], 8 * 300)
    space.fail(f"convert {SET} --sk file --out new", "file: malformed key")
    for keys in "", "--pk pk --sk sk":
        space.fail(f"convert {SET} {keys} --out new", "either --pk or --sk")


# ---- Reading ----


@pytest.mark.parametrize("form", ["PEM", "DER"])
def test_every_key_file_that_openssl_writes(space, form):
    assert accepts(space, ENCAPS, openssl(space, f"pkey -in sk.pem -pubout -outform {form}"))
    for layout in "seed-priv", "seed-only", "priv-only", "oqskeypair", "bare-seed", "bare-priv":
        line = f"pkey -in sk.pem -outform {form} -provparam ml-kem.output_formats={layout}"
        assert accepts(space, DECAPS, openssl(space, line)), layout


def as_people_save_it(text):
    yield text.replace("\n", "\r\n").encode("utf-8-sig")
    yield text.replace("\n", "\r").rstrip().encode("utf-16")
    yield text.replace("\n", "\r\r\n").encode("utf-16-be")
    yield "".join(f"    {row} \n\n" for row in ["key: |", *text.splitlines()]).encode()
    yield f'KEY="{" ".join(text.splitlines())}"\n'.encode()
    yield f"Voilà ma clé\n{'-' * 40}\n{text}\n-- \nZoë\x1a".replace(" ", "\xa0").encode("latin-1")
    yield (text + text).encode()
    yield body_of(text.encode()).hex().encode()


def test_pem_as_people_save_it(space):
    for line, name in (ENCAPS, "pk.pem"), (DECAPS, "sk.pem"):
        for data in as_people_save_it(space[name].decode()):
            assert accepts(space, line, data), data
        assert accepts(space, line, space["pk.pem"] + space["sk.pem"])
        assert accepts(space, line, space["sk.pem"].rstrip() + space["pk.pem"])
    assert accepts(space, DECAPS, openssl(space, "pkey -in sk.pem -text"))


def test_a_named_key_as_people_save_it(cli):
    cli.run(f"keygen {KEM} --pk new.pk --sk new.sk --coins coins --device cpu")
    for data in as_people_save_it(cli["new.sk"].decode()):
        assert accepts(cli, DECAPS.replace(SET, KEM), data), data


@every_device
def test_a_seed_is_expanded_and_any_other_key_is_checked_on_the_chosen_device(space, device):
    def report(line):
        return json.loads(space.run(f"{line} --json --force --device {device}").stdout)

    made = report(f"keygen {SET} --coins seed --pk new.pk --sk new.sk")
    whole = report(f"decaps {SET} --sk sk --ct ct --ss out")
    assert (whole.get("key_check_cycles", 0) > 0) == (device == "sim")
    report(f"seal {SET} --pk pk --in msg --out sealed")
    loaded = report("open --sk sk --in sealed --out out")
    space["seed.hex"] = space["seed"].hex(" ").encode() + b"\r\n"
    for name in "seed", "seed.hex", "sk.pem":
        seeded = report(f"decaps {SET} --sk {name} --ct ct --ss {name}.ss")
        assert space[f"{name}.ss"] == space["ss"] and seeded["ran_on"] == whole["ran_on"]
        if device == "sim":
            assert seeded["key_load_cycles"] == made["cycles"] + loaded["key_load_cycles"]
            assert seeded["key_check_cycles"] == 0


def certify(space, key, name, options=""):
    if "ca.pem" not in space.contents():
        openssl(space, "req -x509 -newkey ed25519 -noenc -keyout ca.key -subj /CN=ca -out ca.pem")
    line = f"x509 -new -force_pubkey {key} -subj /CN={name} -CA ca.pem -CAkey ca.key {options}"
    return openssl(space, line)


def test_a_certificate_gives_its_key_and_a_note(space):
    leaf = certify(space, "pk.pem", "a")
    for data in (
        leaf,
        body_of(leaf),
        certify(space, "pk.pem", "a", "-text -addtrust emailProtection"),
        leaf + space["ca.pem"],
        space["ca.pem"] + leaf + space["sk.pem"],
    ):
        space["file"] = data
        done = space.run(ENCAPS)
        assert done.stdout == space["ss"] and b"chain, names and dates were not" in done.stderr
    assert accepts(space, DECAPS, space["file"])
    space["file"] = leaf
    space.fail(DECAPS, f"found a certificate for a key of {SET} in PEM")


@pytest.mark.parametrize("name", ["ML-KEM-768-seed", "ML-KEM-768-expanded", "ML-KEM-768-both"])
def test_the_ietfs_examples(release, outside_vectors, name):
    public, certificate = (outside_vectors("key-files", f"ML-KEM-768.{e}") for e in ("pub", "crt"))
    release["sk"] = outside_vectors("key-files", f"{name}.der").read_bytes()
    derived = release.run(f"pubkey {SET} --sk sk --pk - --device cpu").stdout
    assert body_of(derived) == body_of(public.read_bytes().strip())
    sent = release.run(f"encaps {SET} --pk {certificate} --ct ct --ss - --device cpu").stdout
    assert release.run(f"decaps {SET} --sk sk --ct ct --ss - --device cpu").stdout == sent


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_the_ietfs_inconsistent_keys(release, outside_vectors, number):
    release["sk"] = outside_vectors("key-files", f"bad-ML-KEM-512-{number}.der").read_bytes()
    release.fail("pubkey ml-kem-512 --sk sk --pk pk", "sk: ", "a damaged key in DER")


# ---- Refusing ----


def test_a_file_with_several_keys_is_refused(space):
    space["other.sk"] = openssl(space, f"genpkey -algorithm {SET}")
    space["other.pk"] = other = openssl(space, "pkey -in other.sk -pubout")
    keygen(space, "ml-kem-1024", "large.")
    keygen(space, KEM, "named.")
    mine, foreign = space["pk.pem"], openssl(space, "genpkey -algorithm X25519")
    for line, data in (
        (ENCAPS, mine + other),
        (ENCAPS, body_of(mine) + body_of(other)),
        (ENCAPS, mine + space["large.pk"]),
        (ENCAPS, space["named.pk"] + mine),
        (ENCAPS, mine + space["other.sk"]),
        (ENCAPS, certify(space, "pk.pem", "a") + certify(space, "other.pk", "b") + space["ca.pem"]),
        (DECAPS, space["sk.pem"] + space["other.sk"]),
        (DECAPS, foreign + space["sk.pem"]),
        (DECAPS.replace(SET, KEM), space["named.sk"] + space["named.pk"]),
    ):
        space["file"] = data
        space.fail(line, "file: ", "found 2 keys")
    space["file"] = mine + other
    space.fail(f"seal {SET} --pk file --in msg --out sealed", f"line 29: a public key of {SET}")
    space["file"] = mine + other[30:]
    space.fail(ENCAPS, "no BEGIN line")
    space["file"] = space["pk"] * 2
    space.fail(ENCAPS, "the size of 2 of them")


@pytest.mark.parametrize("form", ["pem", "der"])
def test_a_key_of_another_set_of_the_same_size_is_refused(release, form):
    assert BY_NAME["mppk-415"].public_key_bytes == BY_NAME["mppk-325"].public_key_bytes
    assert BY_NAME["mppk-415"].private_key_bytes == BY_NAME["mppk-115"].private_key_bytes
    keygen(release, "mppk-415", "", f"--format {form}")
    release.run("encaps mppk-415 --pk pk --ct ct --ss ss --device cpu")
    for line, found in (
        ("seal mppk-325 --insecure --pk pk --in ss --out new", "public key of mppk-415"),
        ("decaps mppk-115 --sk sk --ct ct --ss new", "private key of mppk-415"),
        ("decaps mppk-415 --sk pk --ct ct --ss new", "public key of mppk-415"),
    ):
        release.fail(line, f"but found a {found} in {form.upper()}")


def test_another_key_file_is_named(space):
    encrypted = "pkey -in sk.pem -aes128 -passout pass:word"
    new_key = "-newkey ed25519 -noenc -keyout k -subj /CN=x"
    for line, made_by, words in (
        (DECAPS, "pkey -in sk.pem -pubout", f"found a public key of {SET} in PEM"),
        (ENCAPS, "pkey -in sk.pem -outform DER", f"private key of {SET} in DER; `pqaccel pubkey`"),
        (DECAPS, "genpkey -algorithm ML-KEM-512", "found a private key of ml-kem-512"),
        (DECAPS, "genpkey -algorithm X25519", "found a private key of X25519"),
        (DECAPS, "ecparam -name prime256v1 -genkey", "found a private key of EC in PEM"),
        (DECAPS, encrypted, "found an encrypted private key in PEM; pipe it"),
        (DECAPS, "pkcs8 -topk8 -in sk.pem -passout pass:word -outform DER", "encrypted private"),
        (ENCAPS, f"req -x509 {new_key}", "found a certificate for a key of ED25519"),
        (ENCAPS, f"req -new {new_key}", "no key, only a block of CERTIFICATE REQUEST"),
        (DECAPS.replace(SET, KEM), "pkey -in sk.pem", f"key of {KEM}, but found a private key of"),
    ):
        space["file"] = openssl(space, made_by)
        space.fail(line, "file: expected a p", words)


def test_der_that_has_the_size_of_a_raw_key_is_not_taken_for_one(cli):
    x25519 = der(0x30, der(6, bytes.fromhex("2b656e")))
    cli["file"] = der(0x30, der(2, b"\0"), x25519, der(4, cli["coins"][:69]))
    assert len(cli["file"]) == len(cli["sk"])
    cli.fail(DECAPS.replace(SET, KEM), "found a private key of X25519 in DER")


@pytest.mark.parametrize("name", [KEM, SET])
def test_no_flipped_bit_of_a_private_key_file_goes_unnoticed(release, name):
    keygen(release, name, "", "--format der")
    sent = release.run(f"encaps {name} --pk pk --ct ct --ss - --device cpu").stdout
    line, whole = DECAPS.replace(SET, name), release["sk"]
    release["file"] = whole
    assert release.run(line).stdout == sent
    # The wrapping in full, then every part of the key. PKCS #8's version may be 0 or 1.
    for at in [*range(4), *range(5, 36), *range(36, len(whole), len(whole) // 16), len(whole) - 1]:
        release["file"] = flipped(whole, 8 * at + at % 8)
        release.fail(line, "file: ")


def test_a_damaged_named_key_is_refused_with_the_cause(cli):
    label = f"PQACCEL {KEM} PRIVATE KEY".upper().encode()
    good = named_key(KEM, "private", cli["sk"])
    lines = armoured(label, good).splitlines(keepends=True)
    for data, words in (
        (b"a note\n" + armoured(label, flipped(good, 8 * 60)), "at line 2: its checksum is wrong"),
        (good.replace(b"-m2", b"-m3"), "a damaged key in DER: its checksum is wrong"),
        (armoured(label.replace(b"M2", b"M3"), good), "names another key than the one inside"),
        (b"".join(lines[:-1]), "no END line; is it cut short?"),
        (b"".join(lines[1:]), "no BEGIN line"),
        (b"".join(lines[:2] + lines[3:]), "is a line missing"),
        (b"".join([*lines[:2], b"> ", *lines[2:]]), "not whole base64"),
        (named_key(KEM, "private", cli["sk"], version=2), "from a later release"),
        (named_key(KEM, "private", cli["sk"][1:]), "another size"),
        (named_key("next\x1b-1", "private", cli["sk"]), "a private key of next?-1"),
        (good + b"\n", "and then 1 more byte"),
    ):
        cli["file"] = data
        cli.fail(DECAPS.replace(SET, KEM), "file: expected a private key", words)


def test_a_damaged_key_of_mlkem_is_refused_with_the_cause(space):
    public = body_of(space["pk.pem"])
    bad = public.replace(space["pk"], with_coefficient(space["pk"], 0, 3329))
    for space["file"] in bad, armoured(b"PUBLIC KEY", bad):
        space.fail(ENCAPS, "file: malformed key", "not below the prime")
    space["file"] = public[:-1]
    space.fail(ENCAPS, "found 1205 bytes")
    line = "pkey -in sk.pem -outform DER -provparam ml-kem.output_formats=priv-only"
    expanded = openssl(space, line)
    space["file"] = flipped(expanded, 8 * (len(expanded) - 33))
    space.fail(DECAPS, "a damaged key in DER", "its stored hash")
    space["file"] = armoured(b"PRIVATE KEY", flipped(body_of(space["sk.pem"]), 8 * 40))
    space.fail(DECAPS, "a damaged PEM block at line 1", "seed")


@every_device
def test_a_raw_private_key_with_a_flipped_bit_is_refused_on_every_device(space, device):
    space["file"] = flipped(space["sk"], 8 * 300)
    space.fail(f"decaps {SET} --sk file --ct ct --ss new --device {device}", "file: malformed key")
    space.fail(f"pubkey {SET} --sk file --pk new --device {device}", "file: malformed key")


def test_what_only_looks_like_a_seed_is_refused(space):
    for data, words in (
        (space["ss"].hex().encode(), "hex text of 32 bytes"),
        (space["ss"].hex()[:31].encode("utf-16"), "odd number of digits"),
        (space["seed"] + b"\n", "2400 bytes, or its seed of 64, but found 65 bytes"),
        (b"a lazy passphrase, ".ljust(63, b"z") + b"\n", "64 bytes of text"),
        (space["sk.pem"][:64], "is it cut short?"),
        (space["sk"].decode("cp437").encode("utf-16"), "turned into UTF-16"),
    ):
        space["file"] = data
        space.fail(DECAPS, words)
    space.fail(f"encaps {SET} --pk seed --ct a --ss b", "64 bytes is the size of a private key of")


def test_a_passphrase_is_not_taken_for_a_private_key_that_may_be_any_bytes(release):
    for text in "correct horse battery staple 42\n", "00112233445566778899aabbccddeeff":
        release["sk"] = text.encode()
        assert len(release["sk"]) == BY_NAME["hqc-1"].private_key_bytes
        release.fail("pubkey hqc-1 --sk sk --pk pk --device cpu", "sk: expected", "text")


def test_coins_that_are_text_or_a_key_are_refused(space):
    seed = space["seed"]
    for data, found in (
        (seed.hex().encode() + b"\n", "hex text"),
        (seed.hex().upper().encode("utf-16"), "hex text"),
        (seed.hex(" ").replace(" ", "\xa0").encode("utf-8-sig"), "hex text"),
        (f"# my seed\n{seed.hex()}".encode(), "text"),
        (f"# la clé de Zoë\n{seed.hex()}".encode(), "text"),
        (base64.b64encode(seed), "text"),
        (space["sk.pem"], "text"),
        (body_of(space["sk.pem"]), "a key in DER"),
    ):
        space["file"] = data
        for line in f"keygen {SET} --pk a --sk b", f"encaps {SET} --pk pk --ct a --ss b":
            space.fail(f"{line} --coins file --device cpu", f"random bytes, but found {found}.")
