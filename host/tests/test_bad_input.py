"""Bad input gets a message that names the cause, the right status, and no output file."""

import resource

import pytest

from api.sets import BY_NAME
from host.tests.support import DEVICES, KEM, SIGNER

ENCAPS = f"encaps {KEM} --pk pk --ct new.ct --ss new.ss"
DECAPS = f"decaps {KEM} --sk sk --ct ct --ss new.ss"
KEYGEN = f"keygen {KEM} --pk new.pk --sk new.sk"
SIGN = f"sign {SIGNER} --sk ds.sk --in msg --sig new.sig"
VERIFY = f"verify {SIGNER} --pk ds.pk --in msg --sig sig"
READERS = {"pk": ENCAPS, "sk": DECAPS, "ct": DECAPS, "ds.sk": SIGN, "ds.pk": VERIFY, "sig": VERIFY}


@pytest.mark.parametrize("name", READERS)
def test_a_file_of_the_wrong_size(cli, name):
    good, size = cli[name], len(cli[name])
    for data, found in [
        (good[:-1], f"found {size - 1} bytes"),
        (good + b"\n", f"found {size + 1} bytes"),
        (b"", "an empty file"),
        (good[:-1].hex().encode(), f"hex text of {size - 1} bytes"),
        (good.hex()[:-1].encode(), "odd number of digits"),
        (b"\n" + good.hex().encode() + b"g", "line 2 has 'g'"),
    ]:
        cli[name] = data
        cli.fail(READERS[name], f"{name}: ", f"has {size} bytes", found)
    (cli.folder / name).unlink()
    cli.fail(READERS[name], f"{name}: ", "No such file")
    (cli.folder / name).mkdir()
    cli.fail(READERS[name], f"{name}: ", "Is a directory")


def test_a_wrong_size_names_the_sets_that_have_it(cli):
    cli.fail(ENCAPS.replace("64", "32"), f"a public key of {KEM}, {KEM}-thr")
    cli.fail(ENCAPS.replace("--pk pk", "--pk sk"), f"a private key of {KEM}, ", "mppk-115")


def test_hex_cut_to_the_size_of_a_raw_key_is_not_taken_for_one(cli):
    cli["pk"] = cli["pk"].hex()[:204].encode()
    cli.fail(ENCAPS, "hex text of 102 bytes")


def test_an_endless_or_huge_key_is_refused_at_once(cli, tmp_path_factory):
    huge = tmp_path_factory.mktemp("sparse") / "huge"
    with huge.open("wb") as file:
        file.truncate(10**10)
    cli.fail(ENCAPS.replace("--pk pk", f"--pk {huge}"), "found 10000000000 bytes")
    huge.unlink()
    cli.fail(ENCAPS.replace("--pk pk", "--pk /dev/zero"), "/dev/zero", "found more than")


@pytest.mark.parametrize("device", DEVICES)
def test_a_malformed_key(cli, device):
    good, w, r = cli["sk"], BY_NAME[KEM].w, BY_NAME[KEM].r
    for at, data, cause in [
        (0, b"\xff" * w, "not below the prime"),
        (4 * w, b"\x02", "modulus is even"),
        (4 * w + r - 1, b"\x7f", "lacks its top bit"),
        (4 * w + r, bytes(r), "W is 0"),
        (2 * w, good[: 2 * w], "proportional"),
    ]:
        cli["sk"] = good[:at] + data + good[at + len(data) :]
        cli.fail(f"{DECAPS} --device {device}", "sk: malformed key", cause)
    cli["ds.pk"] = b"\xff" * len(cli["ds.pk"])
    cli.fail(f"{VERIFY} --device {device}", "ds.pk: malformed key")


@pytest.mark.parametrize("device", DEVICES)
def test_bad_coins(cli, device):
    for size in (0, 95):
        cli["few"] = cli["coins"][:size]
        for line in (KEYGEN, ENCAPS):
            cli.fail(
                f"{line} --coins few --device {device}", "few: too few coins", f" {size} bytes"
            )
    cli.fail(f"{KEYGEN} --coins /dev/zero --device {device}", "/dev/zero: ", "constant")
    cli.fail(f"{KEYGEN} --coins absent --device {device}", "absent: ", "No such file")


@pytest.mark.parametrize("device", DEVICES)
def test_encapsulation_warns_of_constant_coins(cli, device):
    line = f"{ENCAPS} --force --device {device}"
    assert b"/dev/zero: the coins are constant" in cli.run(f"{line} --coins /dev/zero").stderr
    assert cli.run(f"{line} --coins coins").stderr == cli.run(line).stderr == b""


@pytest.mark.parametrize("device", DEVICES)
def test_refusals(cli, device):
    verify = f"{VERIFY} --device {device}"
    good = cli["sig"]
    cli.run(f"keygen {SIGNER} --pk other.pk --sk other.sk --device {device}")
    cli.fail(verify.replace("ds.pk", "other.pk"), "sig: ", "does not verify", status=1)
    cli.fail(verify.replace("msg", "coins"), "does not verify", status=1)
    for cli["sig"] in (bytes(len(good)), good[:-1] + bytes([good[-1] ^ 1])):
        cli.fail(verify, "does not verify", status=1)
    assert b'"result": "refused"' in cli.run(f"{verify} --json", status=1).stdout
    cli["ct"], cli["new.ss"] = bytes(len(cli["ct"])), b"an older secret"
    cli.fail(f"{DECAPS} --force --device {device}", "ct: ", "does not decapsulate", status=1)


def test_a_silent_device_times_out(cli):
    # Good polynomials and then zeros: the core redraws a unit 256 times without a word of output.
    cli["slow"] = cli["coins"][:64] + bytes(1 << 16)
    cli.fail(f"{KEYGEN} --coins slow --timeout 0.001", "timed out", status=3)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "no command"),
        ("keygn", "Did you mean keygen?"),
        ("keygen", "needs a set"),
        (KEYGEN.replace(KEM, "HPPK_KEM_64_M2"), f"Did you mean {KEM}?"),
        (KEYGEN.replace(KEM, "hppk-kem-64"), f"Did you mean {KEM}?"),
        (KEYGEN.replace(KEM, "rsa"), "unknown set 'rsa'. `pqaccel list`"),
        (SIGN.replace(SIGNER, KEM), "has no sign operation"),
        (f"keygen {KEM} --pk new.pk", "needs --sk"),
        (f"keygen {KEM} --pk --sk new.sk", "--pk needs a value"),
        (f"{KEYGEN} --pk again", "--pk is given twice"),
        (f"{KEYGEN} extra", "unexpected argument 'extra'"),
        (f"{KEYGEN} --forc", "Did you mean --force?"),
        (f"{KEYGEN} --js", "unknown option '--js'"),
        (f"{KEYGEN} --dev=cpu", "Did you mean --device?"),
        (f"{KEYGEN} -hx", "unknown option '-hx'"),
        (f"{KEYGEN} --device", "--device needs a value"),
        (f"{KEYGEN} --device=", "--device needs a value"),
        (f"{KEYGEN} -- --force", "unexpected argument '--force'"),
        (f"{KEYGEN} --format hex", "--format expects pem, der or raw"),
        (f"{ENCAPS} --format raw", "does not take --format"),
        (f"{KEYGEN} --json=yes", "takes no value"),
        (f"{KEYGEN} --timeout soon", "--timeout expects a number"),
        (f"{KEYGEN} --device gpu", "unknown device 'gpu'"),
        (f"{KEYGEN} --device cpu --require-rtl", "would run on the CPU"),
        (f"{KEYGEN} --device cpu --trace new.vcd", "only the sim device"),
        (f"{DECAPS} --sig sig", "does not take --sig"),
        (f"kat {KEM}", "needs a file"),
        ("bench --runs 1.5", "--runs expects a number"),
        (f"keygen {KEM} --pk new.pk --sk sk", "sk: it already exists"),
        (f"keygen {KEM} --pk pk --sk new.sk", "--force"),
        (f"keygen {KEM} --pk new --sk ./new", "same file"),
        (f"keygen {KEM} --pk - --sk -", "same file"),
        (f"keygen {KEM} --pk new.pk --sk coins --coins coins --force", "same file as --coins"),
        (f"keygen {KEM} --pk new.pk --sk absent/new.sk", "absent/new.sk: cannot write"),
        (f"keygen {KEM} --pk new.pk --sk .", "Is a directory"),
        (f"keygen {KEM} --pk new.pk --sk /dev/full", "No space left"),
        (f"keygen {KEM} --pk new.pk --sk - --json", "--json and --sk"),
        (f"encaps {KEM} --pk pk --ct pk --ss new.ss", "same file as --pk"),
        (f"{DECAPS} --trace sk", "same file as --sk"),
        (f"{DECAPS} --trace /dev/full", "cannot write"),
        (f"decaps {KEM} --sk - --ct - --ss new.ss", "cannot both read standard input"),
        (SIGN.replace("new.sig", "msg"), "same file as --in"),
        (SIGN.replace("msg", "absent"), "absent: cannot open"),
    ],
)
def test_wrong_usage(cli, line, words):
    cli.fail(line, words)


def test_a_key_is_safe_under_any_other_name(cli):
    (cli.folder / "soft").symlink_to("sk")
    (cli.folder / "hard").hardlink_to(cli.folder / "sk")
    for alias in ("soft", "hard", f"../{cli.folder.name}/sk"):
        cli.fail(DECAPS.replace("new.ss", alias), "same file as --sk")
    with (cli.folder / "sk").open("rb") as key:
        cli.fail(f"decaps {KEM} --sk - --ct ct --ss sk", "same file as --sk", stdin=key)
    with (cli.folder / "sk").open("ab") as key:
        cli.fail(DECAPS.replace("new.ss", "-"), "same file as --sk", stdout=key)


def test_a_write_that_fails_half_way_keeps_both_old_keys(cli):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    cli.fail(f"keygen {KEM} --pk pk --sk sk --force", "too large", preexec_fn=limit_files)
