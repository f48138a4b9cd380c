"""Threads, signals, forks, files that fail, and the end of a key."""

import gc
import io
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from api.link import Request
from host.python.tests.installing import run_script
from host.tests.support import KEM, SIGNER
from sim.board_tools import relay, virtual_board

MLKEM = "ml-kem-512"
LONG = bytes(range(256)) * 1000


@pytest.fixture(scope="module")
def board():
    with virtual_board("hppk") as started:
        yield started


# ---- Threads ----


def test_a_call_releases_the_gil(pqaccel, board):
    """The relay is a thread of this process, so under the GIL the board would never answer."""
    with (
        relay(board) as port,
        pqaccel.Device(f"serial:{port}", allow_insecure=True, timeout=120) as device,
    ):
        key = device.generate(KEM)
        secret, ciphertext = key.public_key().encapsulate()
        assert key.decapsulate(ciphertext) == secret and device.last_report.ran_on == "rtl"
        with pytest.raises(pqaccel.WrongCoreError, match="make program CORE=mlkem"):
            device.generate(MLKEM)


def test_threads_share_a_device_and_each_has_its_own_report(sim):
    def work(count):
        for _ in range(3):
            key = sim.generate(MLKEM)  # and the last one is dropped, while another thread works
            sent = key.public_key().encapsulate_many(count)
            assert sim.last_report.coin_bytes == 32 * count
            assert key.decapsulate(sent[0].ciphertext) == sent[0].secret

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, (1, 2, 3)))


# ---- Files ----


class Trickle(io.BytesIO):
    """Moves a few bytes at a time, as a pipe may, and calls `hook` first."""

    def __init__(self, data=b"", hook=lambda file: None):
        super().__init__(data)
        self.hook = hook

    def read(self, size):
        self.hook(self)
        return super().read(min(size, 9999))

    def write(self, data):
        self.hook(self)
        return super().write(data[:9999])


def test_files_are_used_in_the_callers_thread_and_in_any_pieces(cpu):
    key, threads = cpu.generate(MLKEM), set()
    sealed = Trickle(hook=lambda _: threads.add(threading.current_thread()))
    key.public_key().seal_file(Trickle(LONG, sealed.hook), sealed)
    assert key.unseal(sealed.getvalue()) == LONG and threads == {threading.current_thread()}


@pytest.mark.parametrize("failure", [OSError("the disk is full"), KeyboardInterrupt()])
def test_a_files_own_exception_comes_through(sim, failure):
    def fail_later(file):
        if file.tell() > 20_000:
            raise failure

    key, signer = sim.generate(MLKEM), sim.generate(SIGNER)
    sealed = key.public_key().seal(LONG)
    for call in (
        lambda: key.public_key().seal_file(Trickle(LONG, fail_later), io.BytesIO()),
        lambda: key.unseal_file(io.BytesIO(sealed), Trickle(hook=fail_later)),
        lambda: signer.sign_file(Trickle(LONG, fail_later)),
    ):
        with pytest.raises(type(failure)) as caught:
            call()
        assert caught.value is failure
        assert key.unseal(sealed) == LONG


def test_a_file_may_drop_a_key_but_not_use_the_device(pqaccel, cpu):
    key, spare = cpu.generate(MLKEM), [cpu.from_private_bytes(MLKEM, bytes(64))]
    handle = spare[0]._handle

    def drop(_):
        spare.clear()
        gc.collect()
        assert handle

    key.public_key().seal_file(Trickle(b"text", drop), io.BytesIO())
    assert not handle
    with pytest.raises(pqaccel.BusyError):
        key.public_key().seal_file(Trickle(b"text", lambda _: cpu.close()), io.BytesIO())


# ---- Signals and forks ----


def test_ctrl_c_ends_a_stream_and_never_passes_for_the_end_of_a_file(environment):
    """Neither call would end within the time limit. The signal comes once it is under way."""
    script = """if True:
        import os, signal, threading, time, pqaccel
        signal.signal(signal.SIGINT, signal.default_int_handler)

        def interrupt():
            while not any(thread.name == "pqaccel" for thread in threading.enumerate()):
                time.sleep(0.01)
            time.sleep(0.05)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

        key = pqaccel.Device("sim").generate("hqc-1")
        public, files = key.public_key(), (open("/dev/zero", "rb"), open(os.devnull, "wb"))
        for call in lambda: public.encapsulate_many(30_000), lambda: public.seal_file(*files):
            threading.Thread(target=interrupt).start()
            try:
                call()
            except KeyboardInterrupt:
                secret, ciphertext = public.encapsulate()
                print(key.decapsulate(ciphertext) == secret)
        for file in files:
            file.close()
    """
    done = run_script(environment, script)
    assert (done.stdout, done.stderr) == (b"True\nTrue\n", b"")


def test_a_child_leaves_its_parents_board_alone_and_the_parents_exit_zeroises_it(
    environment, board
):
    script = """if True:
        import os, sys, pqaccel
        device = pqaccel.Device("serial:%s", allow_insecure=True, timeout=120)
        key = device.generate("%s")
        secret, ciphertext = key.public_key().encapsulate()
        key.decapsulate(ciphertext)
        if os.fork() == 0:
            try:
                key.decapsulate(ciphertext)
            except pqaccel.ClosedError as error:
                print(error)
            pqaccel.Device("cpu").generate("ml-kem-512")
            sys.exit()
        assert os.wait()[1] == 0 and key.decapsulate(ciphertext) == secret
        assert device.last_report.key_loads == 0
    """
    kinds = []

    def note(frame):
        kinds.append(frame.header["kind"])
        return frame.raw

    with relay(board, note) as port:
        assert b"parent process" in run_script(environment, script % (port, KEM)).stdout
    assert kinds[-1] == Request.ZEROISE


# ---- Closing ----


@pytest.mark.parametrize("closed", ["key", "device"])
def test_closing_wipes_a_private_key(pqaccel, cpu, closed):
    key = cpu.generate(MLKEM)
    public, held = key.public_key(), key._raw.view
    ciphertext, file = public.encapsulate().ciphertext, public.public_bytes()
    key.decapsulate(ciphertext)
    assert any(held)
    with key if closed == "key" else cpu:
        pass
    assert not any(held) and public.public_bytes() == file
    for call in lambda: key.decapsulate(ciphertext), key.private_bytes, key.private_bytes_raw:
        with pytest.raises(pqaccel.ClosedError, match=f"the {closed} has been closed"):
            call()
    key.close()
    cpu.close()


def test_a_dropped_key_is_wiped_and_keeps_its_device_open_until_then(pqaccel):
    key = pqaccel.Device("sim").generate(MLKEM)
    secret, ciphertext = key.public_key().encapsulate()
    key.device.zeroise()
    assert key.decapsulate(ciphertext) == secret
    held, connection = key._raw.view, key._connection
    del key
    assert not any(held) and not connection.handle
