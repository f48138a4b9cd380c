"""Rainbow through the command: outside answers, PQClean itself, where it runs, and bad input."""

import ctypes
import json
import os
import random

import pytest

from api.schemes.rainbow import RAINBOW_SETS
from api.sets import BY_NAME
from golden import known_answers, model
from host.tests.support import BUILD, DEVICES

SMALL = "rainbow-17-12-12"
TOO_LARGE = "its keys do not fit in the FPGA's memory"
PQCLEAN_LEVELS = {SMALL: "SMALL", "rainbow-i": "I", "rainbow-iii": "III", "rainbow-v": "V"}
SIGN = "--sk sk --in msg --sig"
VERIFY = "--pk pk --in msg --sig"

every_set = pytest.mark.parametrize("entry", RAINBOW_SETS, ids=lambda entry: entry.name)
every_device = pytest.mark.parametrize("device", DEVICES)


def place(entry, device):
    return "rtl" if device == "sim" and entry.core else "cpu"


def report_of(space, line, **options):
    return json.loads(space.run(f"{line} --json", **options).stdout)


def with_known_case(space, set_name):
    case = known_answers.cases(set_name)[0]
    for name in "pk", "sk", "msg", "sig":
        space[name] = getattr(case, name)
    space["coins"] = case.sign_coins
    return space


class PQClean:
    """One set of the live outside implementation."""

    def __init__(self, entry):
        self.entry = entry
        self.library = ctypes.CDLL(str(BUILD / "peers/libpqclean_rainbow.so"))

    def call(self, name, *arguments):
        level = PQCLEAN_LEVELS[self.entry.name]
        return self.library[f"PQCLEAN_RAINBOW{level}CLASSIC_CLEAN_crypto_sign_{name}"](*arguments)

    def keygen(self, seed):
        (ctypes.c_char * len(seed)).in_dll(self.library, "pqclean_seed").raw = seed
        pk = ctypes.create_string_buffer(self.entry.public_key_bytes)
        sk = ctypes.create_string_buffer(self.entry.private_key_bytes)
        assert self.call("keypair", pk, sk) == 0
        return pk.raw, sk.raw

    def sign(self, sk, msg):
        sig, length = ctypes.create_string_buffer(self.entry.signature_bytes), ctypes.c_size_t()
        assert not self.call(
            "signature", sig, ctypes.byref(length), msg, ctypes.c_size_t(len(msg)), sk
        )
        return sig.raw[: length.value]

    def accepts(self, pk, msg, sig):
        lengths = ctypes.c_size_t(len(sig)), ctypes.c_size_t(len(msg))
        return self.call("verify", sig, lengths[0], msg, lengths[1], pk) == 0


@every_set
def test_pqclean_in_both_directions(release, entry):
    peer = PQClean(entry)
    source = random.Random(os.environ.get("SEED") or entry.id)
    release["seed"] = seed = source.randbytes(entry.seed_bytes)
    release.run(f"keygen {entry.name} --pk pk --sk sk --coins seed --format raw")
    pk, sk = peer.keygen(seed)
    keys = model.keygen(entry.name, seed)
    assert (release["pk"], release["sk"]) == (pk, sk) == (keys.pk, keys.sk)

    for device in "sim", "cpu", "cpu --portable":
        release["msg"] = msg = source.randbytes(source.randrange(300))
        signed = report_of(release, f"sign {entry.name} {SIGN} ours --force --device {device}")
        assert peer.accepts(pk, msg, release["ours"]), release["ours"].hex()
        assert not peer.accepts(pk, msg + b"!", release["ours"])
        release["theirs"] = peer.sign(sk, msg)
        verified = report_of(release, f"verify {entry.name} {VERIFY} theirs --device {device}")
        assert signed["ran_on"] == verified["ran_on"] == place(entry, device)


@every_device
@every_set
def test_outside_answers(release, entry, device, outside_vectors):
    path = outside_vectors("rainbow", f"{entry.name}.rsp")
    report = report_of(release, f"kat {entry.name} - --device {device}", input=path.read_bytes())
    assert (report["cases"], report["failed"]) == (path.read_text().count("\ncount = "), 0)
    assert report["ran_on"] == place(entry, device)


def test_keys_are_made_on_the_cpu_and_say_so(cli):
    line = f"keygen {SMALL} --pk new.pk --sk new.sk"
    cli.fail(f"{line} --require-rtl", "keygen of rainbow-17-12-12 would run on the CPU")
    done = cli.run(line)
    assert b"ran on cpu because this device's hardware lacks the operation" in done.stdout
    assert done.stderr.count(b"\n") == 1 and b"is broken" in done.stderr
    assert "cpu_reason" not in report_of(cli, f"{line} --force --device cpu")
    cli["short"] = bytes(range(31))
    cli.fail(f"{line} --force --coins short", "short: too few coins")


@pytest.mark.parametrize("name", ["rainbow-iii", "rainbow-v"])
def test_the_large_sets_say_why_they_run_on_the_cpu(release, name):
    with_known_case(release, name)
    assert TOO_LARGE in release.run(f"sign {name} {SIGN} out --coins coins").stdout.decode()
    assert release["out"] == release["sig"]
    report = report_of(release, f"verify {name} {VERIFY} sig")
    assert (report["ran_on"], report["cpu_reason"]) == ("cpu", TOO_LARGE)
    release.fail(f"verify {name} {VERIFY} sig --require-rtl", TOO_LARGE)
    assert TOO_LARGE in release.run(f"selftest {name}").stdout.decode()


def test_signatures_differ_without_coins(cli):
    with_known_case(cli, SMALL)
    for out in "first", "second":
        cli.run(f"sign {SMALL} {SIGN} {out}")
        cli.run(f"verify {SMALL} {VERIFY} {out}")
    assert cli["first"] != cli["second"]


def test_constant_coins_that_succeed_get_a_warning(cli):
    with_known_case(cli, SMALL)
    cli["ones"] = b"\xff" * 99
    for line in f"keygen {SMALL} --pk new.pk --sk new.sk", f"sign {SMALL} {SIGN} out":
        assert b"ones: the coins are constant" in cli.run(f"{line} --coins ones --force").stderr
    assert cli.run(f"sign {SMALL} {SIGN} out --coins coins --force").stderr == b""


@every_device
@pytest.mark.parametrize("name", [SMALL, "rainbow-i"])
def test_bad_input(release, name, device):
    entry, space = BY_NAME[name], with_known_case(release, name)
    sign, verify = (f"{op} {name} --device {device}" for op in ("sign", "verify"))
    for file, at in ("sig", 0), ("sig", -1), ("msg", 0):
        whole = space[file]
        changed = bytearray(whole)
        changed[at] ^= 0x80
        space[file] = changed
        space.fail(f"{verify} {VERIFY} sig", "does not verify", status=1)
        space[file] = whole

    for file in "sig", "pk", "sk":
        whole = space[file]
        for wrong in whole[:-1], whole + b"\xff":
            space[file] = wrong
            line = f"{sign} {SIGN} out" if file == "sk" else f"{verify} {VERIFY} sig"
            space.fail(line, f"{file}: expected", f"has {len(whole)} bytes", str(len(wrong)))
        space[file] = whole
    space["other"] = known_answers.cases("rainbow-v")[0].sig
    space.fail(f"{verify} {VERIFY} other", "212 bytes is the size of a signature of rainbow-v")

    space.fail(f"{sign} {SIGN} out --coins /dev/zero", "/dev/zero: ", "limit of 128 attempts")
    space["few"] = bytes(entry.bytes_of(entry.v) * 3)
    space.fail(f"{sign} {SIGN} out --coins few", "few: too few coins", "constant")


@pytest.mark.parametrize(
    ("old", "new", "status", "words"),
    [
        ("keygen_coins = ", "keygen_coins = 00", 1, "file:4: keygen does not use 33 coins"),
        ("pk_sha256 = ", "pk_sha256 = 00", 1, "file:5: keygen gave another pk"),
        ("sk_sha256", "#", 2, "keygen_coins may stand"),
        ("sk_sha256", "keygen_coins_used = 32\nsk_sha256", 2, "keygen_coins may stand"),
        ("sign_coins = ", "sign_coins = 01", 1, "sign gave another sig"),
        ("sign_coins = ", "#", 1, "sign failed: too few coins"),
        ("result = ok", "result = fail", 2, "can use this case's sign_coins"),
    ],
)
def test_a_fault_in_the_answers_is_named(cli, old, new, status, words):
    cli["file"] = known_answers.path(SMALL).read_text().replace(old, new, 1).encode()
    cli.fail(f"kat {SMALL} file --device cpu", words, status=status)


def test_the_benchmark(release):
    line = f"bench {SMALL} rainbow-iii --runs 1"
    rows = {(row["set"], row["op"]): row for row in report_of(release, line)["rows"]}
    assert [row["ran_on"] for row in rows.values()] == ["cpu", "rtl", "rtl", "cpu", "cpu", "cpu"]
    paper = rows[SMALL, "sign"]["paper"]
    assert (paper["cycles"], paper["us"]) == (198, None)
    text = release.run(line).stdout.decode()
    assert TOO_LARGE in text and "has no ratio" in text
    assert "fewer" not in text and "MORE" not in text
