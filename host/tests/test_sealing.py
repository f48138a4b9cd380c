"""`pqaccel seal` and `open`. seal_cases.c tries every way of damaging a file."""

import json
import os
import pty
import random
import resource

import pytest

from api.sets import SETS
from golden import known_answers
from host.tests.support import DEVICES, KEM, SIGNER

CHUNK, TAG = 65536, 16
SEAL = f"seal {KEM} --insecure --pk pk --device cpu"
OPEN = "open --sk sk --device cpu"
TEXT = random.Random(4).randbytes(3 * CHUNK + 100)
HEADER = 6 + len(KEM) + 208


@pytest.fixture
def files(cli):
    cli["plain"], cli["old"] = TEXT, b"an earlier file"
    cli.run(f"{SEAL} --in plain --out sealed")
    return cli


@pytest.mark.parametrize("entry", [s for s in SETS if s.ciphertext_bytes], ids=lambda s: s.name)
def test_every_kem_seals_on_one_device_and_opens_on_the_other(release, entry):
    release["plain"] = TEXT[: CHUNK + 1]
    release.run(f"keygen {entry.name} --pk pk --sk sk --device cpu")
    for sealer, opener in DEVICES, DEVICES[::-1]:
        line = f"seal {entry.name} --insecure --pk pk --in plain --out sealed --device {sealer}"
        sealed = json.loads(release.run(f"{line} --json --force").stdout)
        line = f"open --sk sk --in sealed --out opened --device {opener}"
        opened = json.loads(release.run(f"{line} --json --force").stdout)
        assert release["opened"] == release["plain"] and release.mode("opened") == 0o600
        assert {sealed["ran_on"], opened["ran_on"]} == {"rtl" if entry.core else "cpu", "cpu"}
        assert (opened["set"], opened["cipher_ran_on"]) == (entry.name, "cpu")


@pytest.mark.parametrize("device", DEVICES)
def test_known_files(cli, device):
    for case in known_answers.read(known_answers.SEALED / f"{KEM}.rsp"):
        if case.sealed is not None:
            cli["sk"] = case.sk
            line = f"open --sk sk --in - --out - --device {device}"
            done = cli.run(line, input=case.sealed, status=0 if case.ok else 1)
            assert done.stdout == b"a" * (case.length or 0)


@pytest.mark.parametrize("length", [0, 1, 260, 261, 262, CHUNK, len(TEXT)])
def test_pipes(cli, length):
    first, second = (cli.run(f"{SEAL} --in - --out -", input=TEXT[:length]) for _ in range(2))
    assert first.stdout != second.stdout
    result = f"{KEM} seal: ok, ran on cpu; AES-256-GCM ran on cpu; security: broken\n"
    assert first.stderr == result.encode()
    assert cli.run(f"{OPEN} --in - --out -", input=first.stdout).stdout == TEXT[:length]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda s: b"", "found an empty one"),
        (lambda s: TEXT, "does not start with PQAE"),
        (lambda s: s[:4] + b"\3" + s[5:], "format version 3"),
        (lambda s: s[:4] + b"\1" + s[5:], "does not open"),
        (lambda s: s.replace(b"hppk-", b"HPPK\33", 1), "names 'HPPK?kem-64-m2'"),
        (lambda s: s.replace(b"hppk", b"HPPK", 1), "no KEM of this library"),
        (lambda s: s.decode("cp437").encode("utf-16"), "was turned into UTF-16"),
        (lambda s: s[: HEADER - 1], "ends inside its header"),
        (lambda s: s[:HEADER], "nothing follows its header"),
        (lambda s: s[: HEADER + 2 * (CHUNK + TAG)], "does not open"),
        (lambda s: s[: HEADER + CHUNK + 2 * TAG], "last chunk has only 16 bytes"),
        (lambda s: s + b"\n", "does not open"),
        (lambda s: s[:-1] + bytes([s[-1] ^ 1]), "does not open"),
    ],
)
def test_a_damaged_file_leaves_no_output(files, damage, words):
    files["bad"] = damage(files["sealed"])
    for out in "new", "old":
        files.fail(f"{OPEN} --in bad --out {out} --force", "bad: ", words, status=1)
    report = json.loads(files.run(f"{OPEN} --in bad --out new --json", status=1).stdout)
    assert report["result"] == "refused"


def test_a_pipe_receives_only_chunks_that_verified(files):
    done = files.run(f"{OPEN} --in - --out -", input=files["sealed"][:-1], status=1)
    assert done.stdout == TEXT[: 3 * CHUNK]


def test_the_wrong_key_or_set(files):
    files.run(f"keygen {KEM} --pk other.pk --sk other.sk --device cpu")
    files.fail("open --sk other.sk --in sealed --out new", "key is the wrong one", status=1)
    files.fail("open mppk-115 --sk sk --in sealed --out new", f"with {KEM}, not mppk", status=1)
    files.fail("open --sk pk --in sealed --out new", f"pk: expected a private key of {KEM}")
    files.run(f"open {KEM.upper()} --sk sk --in sealed --out old --force")
    assert files["old"] == TEXT


@pytest.mark.parametrize("device", DEVICES)
def test_a_malformed_streamed_key_is_named_and_nothing_is_written(cli, device):
    cli["bad.pk"] = known_answers.cases("smes-80")[0].pk[:-4] + b"\xff\xff\xff\x7f"
    line = f"seal smes-80 --insecure --pk bad.pk --in msg --out - --device {device}"
    done = cli.run(line, status=2)
    assert done.stdout == b"" and b"bad.pk: malformed key" in done.stderr


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"seal {KEM} --pk pk --in plain --out new", "labelled broken"),
        ("seal smes-80 --pk pk --in plain --out new", "--insecure"),
        (f"{SEAL} --in plain --out new --coins coins", "would reveal each other"),
        (f"seal {SIGNER} --insecure --pk ds.pk --in plain --out new", "signature scheme"),
        (f"{SEAL} --in plain --out ./plain", "is the same file as --in"),
        (f"{OPEN} --in sealed --out sealed", "is the same file as --in"),
        (f"{OPEN} --in sealed --out sk", "is the same file as --sk"),
        (f"{OPEN} --in sealed --out pk", "--force overwrites it"),
        (f"{SEAL} --in missing --out old --force", "missing: cannot open it"),
        (f"{SEAL} --in . --out old --force", "Is a directory"),
        (f"{SEAL} --in plain --out - --json", "both write to standard output"),
        (f"{SEAL} --in plain --out /dev/full", "No space left"),
        (f"{OPEN} --in sealed --out /dev/full", "No space left"),
        (f"{SEAL} --in plain --out new --require-rtl", "would run on the CPU"),
    ],
)
def test_wrong_usage(files, line, words):
    files.fail(line, words)


def test_a_redirection_cannot_feed_a_file_into_itself(files):
    with (files.folder / "plain").open("rb") as source:
        files.fail(f"{SEAL} --in - --out plain", "is the same file", stdin=source)
    with (files.folder / "plain").open("ab") as sink:
        files.fail(f"{SEAL} --in plain --out -", "is the same file", stdout=sink)


@pytest.mark.parametrize("line", [f"{SEAL} --in plain", f"{OPEN} --in sealed"])
@pytest.mark.parametrize("out", ["new", "old"])
def test_room_that_runs_out_half_way(files, line, out):
    def confine():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2 * CHUNK, 2 * CHUNK))

    files.fail(f"{line} --out {out} --force", f"{out}: cannot write it", preexec_fn=confine)


def test_a_file_larger_than_memory(release):
    limit = 64 << 20
    with (release.folder / "large").open("wb") as large:
        large.truncate(2 * limit)
    release.run("keygen smes-128 --pk pk --sk sk --device cpu")
    confined = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit))}
    release.run("seal smes-128 --insecure --pk pk --in large --out sealed", **confined)
    release.run("open --sk sk --in sealed --out /dev/null", **confined)
    (release.folder / "sealed").unlink()


@pytest.mark.parametrize(
    ("line", "words"), [(f"{SEAL} --in plain", b"sealing: "), (f"{OPEN} --in sealed", b"opening: ")]
)
def test_progress_shows_only_on_a_terminal(files, line, words):
    assert files.run(f"{line} --out new").stderr == b""
    screen, terminal = pty.openpty()
    files.run(f"{line} --out new --force", stderr=terminal)
    os.write(terminal, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert words in shown and b"of 0.2 MB" in shown and shown.endswith(b"\r\33[Kend")
