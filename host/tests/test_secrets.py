"""The command's secrets reach no screen, no core file and no other user, and end when it does."""

import json
import os
import pty
import random
import resource
import signal
import subprocess
import threading
from contextlib import contextmanager

import pytest

from api.link import Request
from api.sets import BY_NAME
from host.tests.support import KEM, SIGNER
from sim.board_tools import relay, virtual_board

SET = "ml-kem-768"
NTRU = "ntru-ees1087ep1"
PLAIN = random.Random(5).randbytes(400_000)
OPEN = "open --sk sk --in - --out opened --force"
CAUGHT = ["HUP", "INT", "QUIT", "ABRT", "TERM", "ALRM", "USR1", "USR2", "XCPU"]
CAUGHT += ["VTALRM", "PROF", "IO", "PWR", "RTMIN", "RTMAX"]


@pytest.fixture
def files(release):
    release["plain"], release["opened"] = PLAIN, b"an earlier file"
    release.run(f"keygen {KEM} --pk pk --sk sk --device cpu")
    release.run(f"seal {KEM} --insecure --pk pk --in plain --out sealed --device cpu")
    return release


# ---- Signals ----


def as_from_a_shell():
    """The test runner may ignore some signals, and may forbid core files."""
    for name in CAUGHT:
        signal.signal(signal.Signals[f"SIG{name}"], signal.SIG_DFL)
    most = resource.getrlimit(resource.RLIMIT_CORE)[1]
    resource.setrlimit(resource.RLIMIT_CORE, (most, most))


@contextmanager
def opening_half_way(files, options, prepare=as_from_a_shell):
    """The input is far more than a pipe holds, so some chunks have been written when it is in."""
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with files.start(f"{OPEN} {options}", preexec_fn=prepare, **pipes) as process:
        process.stdin.write(files["sealed"][:-1])
        process.stdin.flush()
        yield process


def has_nameless_files(folder):
    try:
        os.close(os.open(folder, os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        return False
    return True


@pytest.mark.parametrize("name", [*CAUGHT, "KILL", "SEGV"])
def test_a_signal_leaves_no_plaintext_and_no_core_file(files, name):
    number, before = signal.Signals[f"SIG{name}"], files.contents()
    with opening_half_way(files, "--device cpu") as process:
        process.send_signal(number)
        ending = os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        assert (ending.si_code, ending.si_status) == (os.CLD_KILLED, number)
        assert process.stderr.read() == b""
    after = files.contents()
    if name not in CAUGHT and not has_nameless_files(files.folder):
        after = {name: data for name, data in after.items() if not name.startswith(".pqaccel-")}
    assert after == before


def test_a_signal_that_is_ignored_stays_ignored(files):
    def as_under_nohup():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    with opening_half_way(files, "--device cpu", as_under_nohup) as process:
        process.send_signal(signal.SIGHUP)
        process.communicate(files["sealed"][-1:], timeout=60)
    assert process.returncode == 0 and files["opened"] == PLAIN


def test_a_signal_ends_a_write_that_waits(files):
    line = "open --sk sk --in sealed --out - --device cpu"
    with files.start(line, stdout=subprocess.PIPE, preexec_fn=as_from_a_shell) as process:
        assert process.stdout.read(1) == PLAIN[:1]
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT


@pytest.fixture(scope="module")
def board():
    with virtual_board("hppk") as started:
        yield started


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP", "PWR"])
def test_a_signal_zeroises_the_board(files, board, name):
    number, requests = signal.Signals[f"SIG{name}"], []

    def note(frame):
        requests.append(frame.header["kind"])
        return frame.raw

    with (
        relay(board, note) as port,
        opening_half_way(files, f"--timeout 120 --device serial:{port}") as process,
    ):
        assert Request.SDI in requests and requests[-1] != Request.ZEROISE
        process.send_signal(number)
        assert process.wait(120) == -number
    assert requests[-1] == Request.ZEROISE


def test_a_signal_zeroises_a_board_that_is_taking_the_key(files, board):
    has_key, requests = threading.Event(), []

    def hold_back(frame):
        """Drops the key's frames, so that the command waits inside the library."""
        requests.append(frame.header["kind"])
        if frame.header["kind"] != Request.SDI:
            return frame.raw
        has_key.set()
        return b""

    with relay(board, hold_back) as port:
        line = f"open --sk sk --in sealed --out new --timeout 600 --device serial:{port}"
        with files.start(line, preexec_fn=as_from_a_shell) as process:
            assert has_key.wait(120)
            process.send_signal(signal.SIGINT)
            assert process.wait(120) == -signal.SIGINT
    assert requests[-1] == Request.ZEROISE and "new" not in files.contents()


# ---- Terminals and modes ----


class Terminal:
    def __init__(self):
        self.screen, self.port = pty.openpty()

    def shown(self):
        os.write(self.port, b"end")
        shown = b""
        while not shown.endswith(b"end"):
            shown += os.read(self.screen, 4096)
        return shown.removesuffix(b"end").replace(b"\r\n", b"\n")


@pytest.fixture
def terminal():
    opened = Terminal()
    yield opened
    os.close(opened.screen)
    os.close(opened.port)


@pytest.mark.parametrize(
    ("line", "word"),
    [
        (f"keygen {SET} --pk new --sk -", "secret"),
        (f"keygen {SET} --pk new --sk /dev/stdout --force", "secret"),
        (f"keygen {SET} --pk - --sk new --format der", "binary"),
        (f"encaps {KEM} --pk pk --ct - --ss new", "binary"),
        (f"decaps {KEM} --sk sk --ct ct --ss -", "secret"),
        (f"decaps {KEM} --sk sk --ct ct --ss new --trace -", "secret"),
        (f"sign {SIGNER} --sk ds.sk --in msg --sig -", "binary"),
        (f"seal {KEM} --insecure --pk pk --in msg --out -", "binary"),
    ],
)
def test_a_terminal_is_refused(cli, terminal, line, word):
    cli.fail(line, f"it is a terminal, and this output is {word}", stdout=terminal.port)
    assert terminal.shown() == b""


def test_a_terminal_takes_a_public_key_in_pem(release, terminal):
    release.run(f"keygen {KEM} --pk - --sk sk --device cpu", stdout=terminal.port)
    release["pk"] = terminal.shown()
    release.run(f"encaps {KEM} --pk pk --ct ct --ss ss --device cpu")


@pytest.mark.parametrize(("hide", "reveal"), [("encrypt", "decrypt"), ("seal", "open")])
def test_a_terminal_takes_a_message_only_if_it_is_text(release, terminal, hide, reveal):
    release.run(f"keygen {NTRU} --pk pk --sk sk --device cpu")
    text = "\tmeet at the café\n".encode()
    for message, status in (text, 0), (b"\x1b[2J", 2), (b"a\0b", 2):
        line = f"{hide} {NTRU} --pk pk --in - --out - --device cpu"
        hidden = release.run(line, input=message).stdout
        line = f"{reveal} {NTRU} --sk sk --in - --out - --device cpu"
        release.run(line, input=hidden, stdout=terminal.port, status=status)
        assert terminal.shown() == (b"" if status else text)


@pytest.mark.parametrize(
    ("line", "mode"),
    [
        (f"keygen {SET} --pk /dev/null --sk -", 0o600),
        (f"keygen {SET} --pk /dev/null --sk /dev/stdout", 0o600),
        (f"keygen {SET} --pk - --sk /dev/null", 0o644),
        ("open --sk sk --in sealed --out -", 0o600),
    ],
)
def test_a_secret_that_the_shell_redirects_is_private(files, line, mode):
    with (files.folder / "redirected").open("wb") as file:
        os.fchmod(file.fileno(), 0o644)
        files.run(f"{line} --device cpu", stdout=file)
    assert files.mode("redirected") == mode and len(files["redirected"]) > 1000


# ---- Labels ----


@pytest.mark.parametrize("name", [KEM, SIGNER, "rainbow-17-12-12", NTRU, SET])
def test_every_result_carries_the_label_of_its_set(release, name):
    label = BY_NAME[name].scheme.security
    release["msg"] = b"a message"
    lines = ["keygen --pk pk --sk sk", "selftest"]
    if BY_NAME[name].signature_bytes:
        lines += ["sign --sk sk --in msg --sig sig", "verify --pk pk --in msg --sig sig"]
    else:
        lines += ["encaps --pk pk --ct ct --ss ss", "decaps --sk sk --ct ct --ss ss"]
        lines += ["seal --insecure --pk pk --in msg --out ct", "open --sk sk --in ct --out ss"]
    for line in lines:
        line = f"{line} {name} --device cpu --force"
        assert release.run(line).stdout.endswith(f"; security: {label}\n".encode())
        assert json.loads(release.run(f"{line} --json").stdout)["security"] == label


def test_a_refusal_carries_the_label_too(cli):
    line = f"verify {SIGNER} --pk ds.pk --in coins --sig sig --device cpu"
    assert cli.run(line, status=1).stdout.endswith(b"refused, ran on cpu; security: research\n")
    report = json.loads(cli.run("open --sk sk --in msg --out new --json", status=1).stdout)
    assert (report["set"], report["security"], report["ran_on"]) == (None, None, None)
