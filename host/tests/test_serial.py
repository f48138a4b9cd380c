"""The command and its serial driver, against the virtual board and against ports that misbehave."""

import ctypes
import fcntl
import itertools
import json
import os
import random
import signal
import subprocess
import threading
from contextlib import contextmanager

import pytest

from api import link, sets
from api.link import REPLY, Request
from api.packets import request
from api.protocol import Cause, Opcode
from golden import model
from host.tests.support import BUILD, COMMANDS, ENVIRONMENT, KEM, SIGNER, Workspace, run
from sim.board_tools import MOST_KEY_BYTES, PROGRAM, bare_host, pack, relay, virtual_board

COINS = random.Random(7).randbytes(1 << 17)
DECAPS = f"decaps {KEM} --sk sk --ct ct --ss out"


@pytest.fixture(scope="module")
def board():
    with virtual_board("hppk") as started:
        yield started


def on(port, timeout=120):
    return f"--timeout {timeout} --device serial:{port}"


def smallest_of_each_scheme():
    ordered = sorted(sets.SETS, key=lambda s: -s.private_key_bytes)
    quick = (s for s in ordered if s.core and s.private_key_bytes <= MOST_KEY_BYTES)
    chosen = {(s.core, s.scheme): s.name for s in quick}
    return sorted((core, name) for (core, _), name in chosen.items())


@pytest.mark.parametrize(("core", "name"), smallest_of_each_scheme())
def test_each_scheme_gives_the_cpus_bytes(tmp_path, core, name):
    space = Workspace(tmp_path, COMMANDS["release"])
    space["coins"], space["msg"], space["short"] = COINS, COINS[:1500], COINS[:101]
    (entry,) = (e for e in json.loads(space.run("list --json").stdout) if e["name"] == name)
    steps = {
        "keygen": ("public", "--coins coins", ["pk", "sk"]),
        "encaps": ("public", "--pk pk --coins coins", ["ct", "ss"]),
        "decaps": ("private", "--sk sk --ct ct", ["ss"]),
        "encrypt": ("public", "--pk pk --in short --coins coins", ["out"]),
        "decrypt": ("private", "--sk sk --in ct", ["out"]),
        "sign": ("private", "--sk sk --in msg --coins coins", ["sig"]),
        "verify": ("public", "--pk pk --in msg --sig sig", []),
    }
    on_board = []
    with virtual_board(core) as started:
        listed = json.loads(space.run(f"list --json {on(started.path)}").stdout)
        assert entry in listed
        for step, (key, inputs, outputs) in steps.items():
            if step not in entry["operations"]:
                continue
            line = f"{step} {name} {inputs} {'--force' * bool(outputs)} --json"
            space.run(line + "".join(f" --{o} {o}" for o in outputs) + " --device cpu")
            too_large = entry[f"{key}_key_bytes"] > MOST_KEY_BYTES
            if step not in entry["rtl_operations"] or too_large:
                continue
            line += "".join(f" --{o} {o}.board" for o in outputs)
            assert json.loads(space.run(f"{line} {on(started.path)}").stdout)["ran_on"] == "rtl"
            assert all(space[f"{o}.board"] == space[o] for o in outputs)
            on_board.append(step)
            if step == "encrypt":
                space["ct"] = space["out"]
    assert on_board


def test_a_refusal_and_a_selftest(cli, board):
    cli["msg"] = b"another message"
    cli.run(f"verify {SIGNER} --pk ds.pk --in msg --sig sig {on(board.path)}@115200", status=1)
    assert b"ran on rtl" in cli.run(f"selftest {KEM} {on(board.path)}").stdout


# ---- Noise ----

FAULTS = {
    "dropped": lambda raw, at: raw[:at] + raw[at + 1 :],
    "repeated": lambda raw, at: raw[: at + 1] + raw[at:],
    "changed": lambda raw, at: raw[:at] + bytes([raw[at] ^ 1 << at % 8]) + raw[at + 1 :],
    "lost frame": lambda raw, at: b"",
    "repeated frame": lambda raw, at: raw + raw,
}


@pytest.mark.parametrize("direction", ["on_request", "on_reply"])
@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("cli", ["sanitized"], indirect=True)
def test_a_fault_in_every_frame_of_data_is_mended(cli, board, fault, direction):
    chance, seen = random.Random(fault + direction), set()

    def meddle(frame):
        if len(frame.words) < 2 or frame.header["number"] in seen:
            return frame.raw
        seen.add(frame.header["number"])
        return FAULTS[fault](frame.raw, chance.randrange(len(frame.raw)))

    with relay(board, **{direction: meddle}) as port:
        cli.run(f"encaps {KEM} --pk pk --coins coins --ct ct2 --ss ss2 {on(port)}")
    assert len(seen) >= 2 and (cli["ct2"], cli["ss2"]) == (cli["ct"], cli["ss"])


@pytest.mark.parametrize("cli", ["sanitized"], indirect=True)
def test_a_secret_that_never_arrives_whole_is_an_error(cli, board):
    def spoil(frame):
        return FAULTS["changed"](frame.raw, 20) if frame.header["secret"] else frame.raw

    with relay(board, on_reply=spoil) as port:
        cli.fail(f"{DECAPS} {on(port)}", "too noisy", status=3)
    cli.run(f"{DECAPS} {on(board.path)}")
    assert cli["out"] == cli["ss"]


@pytest.mark.parametrize("cli", ["release"], indirect=True)
def test_a_reply_that_pauses_is_not_taken_for_noise(cli, board):
    """As from a virtual board on a loaded machine: its end comes only after the host's retry."""
    paused = set()

    def pause(frame):
        if not frame.header["secret"]:
            return frame.raw
        is_repeat = frame.header["number"] in paused
        paused.add(frame.header["number"])
        return frame.raw[20:] if is_repeat else frame.raw[:20]

    with relay(board, on_reply=pause) as port:
        cli.run(f"{DECAPS} {on(port)}")
    assert paused and cli["out"] == cli["ss"]


# ---- The library ----


def run_case(name, board):
    environment = ENVIRONMENT | {"BOARD_PROCESS": str(board.process.pid)}
    run(BUILD / "host-tests/release/cases", name, f"serial:{board.path}", env=environment)


def test_the_library_loads_its_key_again_after_a_silence(board):
    run_case("a_key_is_loaded_again_after_the_board_has_wiped_itself", board)


def test_streams_use_the_queue_of_a_board():
    with virtual_board("mlkem") as started:
        run_case("streams_agree_over_the_serial_link", started)


# ---- A host or a board that stops ----


@pytest.mark.parametrize("cut", ["between frames", "within a frame", "before the secret"])
@pytest.mark.parametrize("cli", ["release"], indirect=True)
def test_the_next_host_carries_on_after_one_died(cli, board, cut):
    reached, requests = threading.Event(), []

    def on_request(frame):
        if reached.is_set():
            return b""
        if frame.header["kind"] == Request.SDI and cut != "before the secret":
            reached.set()
            return frame.raw[:30] if cut == "within a frame" else b""
        return frame.raw

    def on_reply(frame):
        if frame.header["secret"]:
            reached.set()
        return b"" if reached.is_set() else frame.raw

    with relay(board, on_request, on_reply) as port:
        line = [cli.command, *f"{DECAPS} {on(port)}".split()]
        with subprocess.Popen(line, cwd=cli.folder, env=ENVIRONMENT) as host:
            assert reached.wait(60)
            host.kill()
    with relay(board, lambda frame: requests.append(frame) or frame.raw) as port:
        cli.run(f"{DECAPS} {on(port)}")
    assert cli["out"] == cli["ss"]
    assert requests[0].header["kind"] == requests[-1].header["kind"] == Request.ZEROISE


def test_a_reset_in_mid_operation(cli, board):
    presses = itertools.count()

    def press(frame):
        if frame.header["kind"] == Request.SDI and next(presses) == 0:
            board.process.send_signal(signal.SIGUSR1)
            return b""
        return frame.raw

    with relay(board, press) as port:
        cli.fail(f"{DECAPS} {on(port)}", "the board was reset", status=3)


def test_a_silent_link_wipes_the_dead_hosts_key(board):
    entry = sets.BY_NAME[KEM]
    keys = model.keygen(KEM, COINS)
    load = request(Opcode.LOAD_PRIVATE, entry.id, keys.sk)
    decaps = request(Opcode.DECAPS, entry.id, model.encaps(KEM, keys.pk, COINS).ct)
    with bare_host(board) as host:
        host.ask(Request.ZEROISE)
        assert host.run(load) == host.run(decaps) == Cause.NONE
        board.pass_silence()
        reply = host.ask(Request.PDI, decaps.pdi)
        assert [reply.header[name] for name in ("was_reset", "was_wiped", "taken")] == [1, 1, 0]
        assert not host.ask(Request.ABORT).header["was_wiped"]
        assert host.run(decaps) == Cause.NO_KEY


def test_silence_in_mid_operation(cli, board):
    with relay(board, lambda f: b"" if f.header["kind"] == Request.SDI else f.raw) as port:
        cli.fail(f"{DECAPS} {on(port, 3)}", "timed out", status=3)


@pytest.mark.parametrize("cli", ["release"], indirect=True)
def test_a_board_that_stays_silent_is_still_told_to_zeroise(cli, board):
    unanswered = []

    def fall_silent(frame):
        if not unanswered and frame.header["kind"] != Request.SDI:
            return frame.raw
        unanswered.append(frame.header["kind"])
        return b""

    with relay(board, fall_silent) as port:
        cli.fail(f"{DECAPS} {on(port, 3)}", "did not answer for 3000 ms", status=3)
    assert Request.ABORT in unanswered and unanswered[-1] == Request.ZEROISE


def test_an_unplugged_cable(cli):
    cli["msg"] = bytes(1 << 20)
    with virtual_board("hppk") as doomed:
        line = f"sign {SIGNER} --sk ds.sk --in - --sig out {on(doomed.path)}"
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen([cli.command, *line.split()], cwd=cli.folder, **pipes) as host:
            # More than the pipe holds, so this returns once the host has the port and is signing.
            room = fcntl.fcntl(host.stdin, fcntl.F_SETPIPE_SZ, 4096)
            host.stdin.write(bytes(2 * room))
            host.stdin.flush()
            cli.fail(f"list {on(doomed.path)}", "in use by another", status=3)
            doomed.process.kill()
            _, message = host.communicate(cli["msg"])
    assert host.returncode == 3 and b"unplugged" in message and "out" not in cli.contents()


# ---- Opening ----


@contextmanager
def impostor(answer):
    """A port whose other end answers whatever it reads."""
    far_end, port = os.openpty()

    def serve():
        try:
            while True:
                os.write(far_end, answer(os.read(far_end, 4096)))
        except OSError:  # the port was closed
            os.close(far_end)

    thread = threading.Thread(target=serve)
    thread.start()
    try:
        yield os.ttyname(port)
    finally:
        os.close(port)
        thread.join()


def test_ports_that_cannot_be_used(cli):
    def as_an_ordinary_user():  # drops root's CAP_DAC_OVERRIDE, with PR_CAPBSET_DROP
        ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)

    cli.fail(f"list {on('absent')}", "absent: no such port", status=3)
    cli.fail(f"list {on('pk')}", "pk: not a serial port", status=3)
    cli.fail(f"list {on('')}", "needs the path")
    cli.fail(f"list {on('absent@9')}", "9 baud is not supported", "115200, 230400")
    cli.fail(f"list {on('absent@3M')}", "3M baud is not supported")
    cli.fail(f"list {on('absent@115200k')}", "115200k baud is not supported")
    cli.fail(f"list {on('usb@2/absent')}", "usb@2/absent: no such port", status=3)
    with impostor(lambda heard: b"") as port:
        cli.fail(f"list {on(port, 1)}", "the board is silent", status=3)
        os.chmod(port, 0)
        cli.fail(f"list {on(port)}", "no permission", status=3, preexec_fn=as_an_ordinary_user)


@pytest.mark.parametrize("answer", [lambda heard: heard, lambda heard: b"login: "])
@pytest.mark.parametrize("cli", ["sanitized"], indirect=True)
def test_another_design_answers(cli, answer):
    with impostor(answer) as port:
        cli.fail(f"list {on(port, 1)}", "wrong bitstream or baud rate", status=3)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": link.VERSION + 1}, "wrong bitstream: its link has version"),
        ({"taken": 200}, "took 200 words"),
        ({}, "not a pqaccel core"),
    ],
)
def test_a_link_that_answers_wrongly(cli, board, change, words):
    def rewrite(frame):
        fields = {k: v for k, v in frame.header.items() if k not in ("sync", "words")}
        body = [word ^ (n == 1) << 63 for n, word in enumerate(frame.words)]  # the magic
        return pack(REPLY, body, **fields | change)

    with relay(board, on_reply=rewrite) as port:
        cli.fail(f"list {on(port)}", words, status=3)


def test_the_bitstream_of_another_core(cli, board):
    name = "rainbow-17-12-12"
    cli["other.sk"] = model.keygen(name, COINS).sk
    line = f"sign {name} --sk other.sk --in msg --sig out {on(board.path)}"
    cli.fail(line, "wrong bitstream", f"make program CORE={name}", status=3)


def test_a_set_that_no_core_runs_falls_to_the_cpu(cli, board):
    line = f"selftest rainbow-iii {on(board.path)}"
    assert json.loads(cli.run(f"{line} --json").stdout)["ran_on"] == "cpu"
    assert b"would run on the CPU" in cli.run(f"{line} --require-rtl", status=2).stderr


def test_the_virtual_board_names_its_cores():
    assert b" hppk" in run(PROGRAM, "absent", status=2).stderr
