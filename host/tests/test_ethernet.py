"""The command and the udp device, against the virtual board on a cable that misbehaves.

Every datagram goes to a loopback socket that the test itself holds.
"""

import json
import random
import signal
import subprocess
import threading
from contextlib import contextmanager

import pytest

from api import ethernet, sets
from api.ethernet import Signal
from api.packets import request
from api.protocol import STATUS, Cause, Opcode
from golden import model
from host.tests.support import BUILD, COMMANDS, ENVIRONMENT, FLAVOURS, KEM, SIGNER, Workspace, run
from sim.ethernet import rates
from sim.ethernet.tools import (
    LAST,
    LOOPBACK,
    PDI,
    RDI,
    SDI,
    SECRET,
    Record,
    Reply,
    Request,
    device_name,
    loopback_socket,
    relay,
    unchanged,
    virtual_board,
)

COINS = random.Random(7).randbytes(1 << 17)
ENCAPS = f"encaps {KEM} --pk pk --coins coins --ct ct2 --ss ss2"
DECAPS = f"decaps {KEM} --sk sk --ct ct --ss out"
sanitized = pytest.mark.parametrize("cli", ["sanitized"], indirect=True)


@pytest.fixture(scope="module")
def shared_board():
    with virtual_board("hppk") as started:
        yield started


@pytest.fixture
def board(shared_board):
    """It has no host, however the last test left it."""
    shared_board.press_reset()
    return shared_board


def on(name, timeout=120):
    return f"--timeout {timeout} --device {name}"


def has_port(raw, port):
    return any(record.port == port for record in Request.unpack(raw).records)


def run_case(case, name, board, flavour="release"):
    environment = ENVIRONMENT | {"BOARD_PROCESS": str(board.process.pid)}
    run(BUILD / "host-tests" / flavour / "cases", case, name, env=environment)


# Between them: a streamed key, coins that are read ahead, a secret message, and a long one.
@pytest.mark.parametrize(
    ("name", "line", "outputs"),
    [
        ("smes-80", "encaps --pk pk", ("ct", "ss")),
        ("ntru-ees1087ep1", "encrypt --pk pk --in short", ("out",)),
        ("ml-dsa-44", "sign --sk sk --in long", ("sig",)),
        ("hqc-1", "encaps --pk pk", ("ct", "ss")),
    ],
)
def test_other_cores_give_the_cpus_bytes(tmp_path, name, line, outputs):
    space = Workspace(tmp_path, COMMANDS["release"])
    space["coins"], space["long"], space["short"] = COINS, COINS[:20_000], COINS[:101]
    space.run(f"keygen {name} --pk pk --sk sk --device cpu")
    line = line.replace(" ", f" {name} --coins coins --json ", 1)
    space.run(line + "".join(f" --{o} {o}" for o in outputs) + " --device cpu")
    with virtual_board(sets.BY_NAME[name].core) as started:
        done = space.run(line + "".join(f" --{o} {o}2" for o in outputs) + f" {on(started.name)}")
    assert json.loads(done.stdout)["ran_on"] == "rtl"
    assert all(space[f"{o}2"] == space[o] for o in outputs)


@sanitized
def test_the_command_treats_it_as_a_board(cli, board):
    cli["msg"] = b"another message"
    cli.run(f"verify {SIGNER} --pk ds.pk --in msg --sig sig {on(board.name)}", status=1)
    result = json.loads(cli.run(f"{DECAPS} --json {on(f'udp:localhost:{board.port}')}").stdout)
    assert result["cycles_include_waits"] and cli["out"] == cli["ss"]
    cli.fail(f"selftest ml-kem-512 {on(board.name)}", "make program CORE=mlkem", status=3)


# ---- A bad cable ----


def flipped(raw, chance):
    at = chance.randrange(len(raw))
    return raw[:at] + bytes([raw[at] ^ 1 << chance.randrange(8)]) + raw[at + 1 :]


FAULTS = {
    "lost": lambda raw, chance: [],
    "repeated": lambda raw, chance: [(0, raw), (0, raw), (chance.random() / 4, raw)],
    "late": lambda raw, chance: [(chance.random() / 4, raw)],
    "damaged": lambda raw, chance: [(0, flipped(raw, chance))],
    "cut short": lambda raw, chance: [(0, raw[: chance.randrange(len(raw))])],
}


@pytest.mark.parametrize("direction", ["on_request", "on_reply"])
@pytest.mark.parametrize("fault", FAULTS)
@sanitized
def test_a_fault_in_the_first_of_every_datagram_is_mended(cli, board, fault, direction):
    chance, seen = random.Random(fault + direction), set()

    def meddle(raw):
        if direction == "on_request":
            sent = Request.unpack(raw)
            identity = sent.epoch, sent.signal, sent.records and sent.number + 1, sent.rewind
        else:
            sent = Reply.unpack(raw)
            identity = sent.epoch, sent.outputs and sent.offset + len(sent.outputs)
        is_first = repr(identity) not in seen
        seen.add(repr(identity))
        return FAULTS[fault](raw, chance) if is_first else unchanged(raw)

    with relay(board, **{direction: meddle}) as name:
        cli.run(f"{ENCAPS} {on(name)}")
    assert len(seen) >= 5 and (cli["ct2"], cli["ss2"]) == (cli["ct"], cli["ss"])


@pytest.mark.parametrize(
    ("core", "case"),
    [
        ("mlkem", "long_streams_agree_over_ethernet"),
        ("hppk", "a_shallow_core_agrees_over_ethernet"),
    ],
)
def test_streams_survive_every_fault_at_once(core, case):
    chance, faults = random.Random(core), []

    def meddle(raw):
        if chance.random() > 0.08:
            return unchanged(raw)
        faults.append(chance.choice(list(FAULTS)))
        return FAULTS[faults[-1]](raw, chance)

    with virtual_board(core) as started, relay(started, meddle, meddle) as name:
        run_case(case, name, started, FLAVOURS[-1])
    assert len(faults) >= 5


@sanitized
def test_a_secret_that_never_arrives_whole_is_an_error(cli, board):
    def spoil(raw):
        is_secret = any(tag & SECRET for tag, _ in Reply.unpack(raw).outputs)
        return [(0, raw[:-1] + bytes([raw[-1] ^ is_secret]))]

    with relay(board, on_reply=spoil) as name:
        cli.fail(f"{DECAPS} {on(name, 3)}", "timed out", status=3)


@sanitized
def test_a_board_that_answers_and_does_nothing_else_times_out(cli, board):
    """The waits between its answers count, so the host gives up after few requests."""
    asked = []

    def swallow_the_key(raw):
        asked.append(raw)
        return [] if has_port(raw, SDI) else unchanged(raw)

    with relay(board, swallow_the_key) as name:
        cli.fail(f"{DECAPS} {on(name, 2)}", "timed out", status=3)
    assert len(asked) < 300


@sanitized
def test_coins_that_may_have_run_are_not_sent_again(cli, board):
    """The board is reset once it has answered, and the host never hears that answer."""
    epochs = set()

    def on_request(raw):
        if has_port(raw, RDI):
            epochs.add(Request.unpack(raw).epoch)
        return unchanged(raw)

    def on_reply(raw):
        reply = Reply.unpack(raw)
        if reply.epoch in epochs and any(tag & SECRET for tag, _ in reply.outputs):
            board.press_reset()
        return [] if reply.epoch in epochs else unchanged(raw)

    with relay(board, on_request, on_reply) as name:
        cli.fail(f"{ENCAPS} {on(name)}", "the board wiped itself while in use", status=3)
    assert len(epochs) == 1


# ---- One host at a time ----


class BareHost:
    """Speaks to a board without the library, and so without its zeroise on opening."""

    def __init__(self, opened, board):
        self.socket, self.last = opened, Request()
        opened.connect((LOOPBACK, board.port))
        opened.settimeout(60)

    def hear(self):
        return Reply.unpack(self.socket.recv(ethernet.MOST_BYTES))

    def ask(self, **fields):
        self.last = self.last._replace(stamp=self.last.stamp + 1)
        self.socket.send(self.last._replace(**fields).pack())
        while (reply := self.hear()).stamp != self.last.stamp:
            pass
        self.last = self.last._replace(epoch=reply.epoch, number=reply.number)
        return reply

    def claim(self):
        self.ask()
        assert self.ask(signal=Signal.ABORT).signal == Signal.ABORT

    def run(self, packets):
        records = [Record(PDI, packets.pdi, last=1), Record(SDI, packets.sdi, last=1)]
        outputs = self.ask(records=records).outputs
        while not outputs or outputs[-1][0] & (LAST | SECRET) != LAST:
            outputs = self.hear().outputs
        return Cause(STATUS.unpack(outputs[-1][1])["cause"])


@pytest.mark.parametrize("cause", ["silence", "another host"])
def test_a_key_does_not_outlast_its_host(board, cause):
    entry, keys = sets.BY_NAME[KEM], model.keygen(KEM, COINS)
    decaps = request(Opcode.DECAPS, entry.id, model.encaps(KEM, keys.pk, COINS).ct)
    with loopback_socket() as first, loopback_socket() as second:
        host = BareHost(first, board)
        host.claim()
        assert host.run(request(Opcode.LOAD_PRIVATE, entry.id, keys.sk)) == Cause.NONE
        assert host.run(decaps) == Cause.NONE
        if cause == "silence":
            board.pass_silence()
        else:
            host = BareHost(second, board)
            second.settimeout(0.2)
            for _ in range(600):
                try:
                    host.ask()
                    break
                except TimeoutError:
                    pass
            second.settimeout(60)
        host.claim()
        assert host.run(decaps) == Cause.NO_KEY


@sanitized
def test_a_second_host_is_not_answered_while_the_first_is_at_work(cli, board):
    done = threading.Event()
    with loopback_socket() as first:
        host = BareHost(first, board)
        host.claim()
        epoch = host.last.epoch

        def keep_asking():
            while not done.wait(0.02):
                host.ask()

        asking = threading.Thread(target=keep_asking)
        asking.start()
        try:
            cli.fail(f"list {on(board.name, 3)}", "may be serving another host", status=3)
        finally:
            done.set()
            asking.join()
        assert host.ask().epoch == epoch


@sanitized
def test_the_next_host_carries_on_after_one_died(cli, board):
    reached, signals = threading.Event(), []

    def cut(raw):
        if has_port(raw, SDI):
            reached.set()
        return unchanged(raw)

    with relay(board, cut, lambda raw: [] if reached.is_set() else unchanged(raw)) as name:
        line = [cli.command, *f"{DECAPS} {on(name)}".split()]
        with subprocess.Popen(line, cwd=cli.folder, env=ENVIRONMENT) as host:
            assert reached.wait(60)
            host.send_signal(signal.SIGKILL)
    with relay(
        board, lambda raw: signals.append(Request.unpack(raw).signal) or unchanged(raw)
    ) as name:
        cli.run(f"{DECAPS} {on(name)}")
    assert cli["out"] == cli["ss"]
    assert next(filter(None, signals)) == Signal.ZEROISE and signals[-1] == Signal.RELEASE


def test_the_library_loads_its_key_again_after_a_silence(board):
    run_case("a_key_is_loaded_again_after_the_board_has_wiped_itself", board.name, board)


def test_the_library_learns_that_another_host_took_over():
    with virtual_board("mlkem") as started:
        run_case("a_second_host_wipes_the_first_ones_keys", started.name, started)


# ---- Opening ----


@contextmanager
def impostor(answer):
    """A socket that answers whatever it reads."""
    done = threading.Event()

    def serve():
        while not done.is_set():
            try:
                heard, sender = opened.recvfrom(ethernet.MOST_BYTES)
                opened.sendto(answer(heard), sender)
            except TimeoutError:
                pass

    with loopback_socket() as opened:
        opened.settimeout(0.05)
        thread = threading.Thread(target=serve)
        thread.start()
        try:
            yield device_name(opened.getsockname()[1])
        finally:
            done.set()
            thread.join()


@sanitized
def test_devices_that_cannot_be_used(cli):
    cli.fail(f"list {on('udp:')}", "must be an IPv4 address")
    cli.fail(f"list {on('udp:localhost:http')}", "the port must be")
    with loopback_socket() as deaf, loopback_socket() as other:
        name = device_name(deaf.getsockname()[1])
        cli.fail(f"list {on(name, 1)}", "the board is silent", status=3)
        cli.fail(f"bench {KEM} {on(name)}", "wait")
        deaf.connect(other.getsockname())  # so the kernel refuses everyone else
        cli.fail(f"list {on(name)}", "no board listens there", status=3)
    with impostor(lambda heard: heard) as name:
        cli.fail(f"list {on(name, 1)}", "not a pqaccel link", status=3)
    with impostor(lambda _: Reply(version=ethernet.VERSION + 1).pack()) as name:
        cli.fail(f"list {on(name)}", "wrong bitstream: its link has version 2", status=3)


# ---- The rates ----


def test_a_stream_is_timed_and_checked():
    """Simulated time is the same in every run. `make ethernet-rates` shows the targets."""
    stream = rates.Stream("ml-kem-512", "encaps", "fresh", 16)
    near, far = rates.measure(stream, 0), rates.measure(stream, 100)
    added_us = stream.items * 1e6 * (1 / far["per_second"] - 1 / near["per_second"])
    assert 190 < added_us < 210  # one round trip, since all are in flight at once
    assert (
        800 < near["bytes_to_board"] < 1000 and near["per_second"] * near["bytes_to_board"] < 125e6
    )
    assert near["library_cpu_us"] > 0 and near["host_cpu_us"] > 0
