"""For tests: the Ethernet link's datagrams in Python, a virtual board, and a relay in its cable.

Every socket here is on the loopback interface.
"""

from __future__ import annotations

import select
import signal
import socket
import struct
import subprocess
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from api import ethernet
from api.ethernet import GROUP_WORDS, LAYOUTS, TAG_BITS
from sim.board_tools import BUILD

PROGRAM = BUILD / "sim" / "ethernet" / "virtual-board"
LOOPBACK = "127.0.0.1"
PDI, SDI, RDI, KDI = range(4)
SECRET, LAST, ENDS_ROUND = (1 << bit for bit in ethernet.TAGS.values())


def seal(words: Sequence[int]) -> bytes:
    body = struct.pack(f"<{len(words)}Q", *words)
    return body + struct.pack("<I", zlib.crc32(body))


def unseal(raw: bytes) -> list[int]:
    words = list(struct.unpack_from(f"<{len(raw) // 8}Q", raw))
    if seal(words) != raw:
        raise ValueError(f"a damaged datagram: {raw.hex()}")
    return words


class Record(NamedTuple):
    port: int
    words: Sequence[int]
    last: int = 0
    round: int = 0


class Request(NamedTuple):
    epoch: int = 0
    stamp: int = 0
    number: int = 0
    received: int = 0
    signal: int = 0
    rewind: int = 0
    records: Sequence[Record] = ()

    def pack(self) -> bytes:
        fields = {name: getattr(self, name) for name in ("number", "received", "signal", "rewind")}
        words = [
            LAYOUTS["command"].pack(sync=ethernet.COMMAND_SYNC, **fields),
            LAYOUTS["session"].pack(epoch=self.epoch, stamp=self.stamp),
        ]
        for port, data, last, its_round in self.records:
            head = LAYOUTS["record"].pack(port=port, words=len(data), last=last, round=its_round)
            words += [head, *data]
        return seal(words)

    @classmethod
    def unpack(cls, raw: bytes) -> Request:
        first, second, *body = unseal(raw)
        fields = LAYOUTS["command"].unpack(first) | LAYOUTS["session"].unpack(second)
        del fields["sync"]
        records = []
        while body:
            head = LAYOUTS["record"].unpack(body[0])
            data, body = body[1 : 1 + head["words"]], body[1 + head["words"] :]
            records.append(Record(head["port"], data, head["last"], head["round"]))
        return cls(**fields, records=records)


class Reply(NamedTuple):
    epoch: int = 0
    stamp: int = 0
    number: int = 0
    offset: int = 0
    signal: int = 0
    busy: int = 0
    version: int = ethernet.VERSION
    taken: Sequence[int] = (0, 0, 0, 0)
    outputs: Sequence[tuple[int, int]] = ()  # each word's tag, and the word

    def pack(self) -> bytes:
        names = "number", "offset", "signal", "busy", "version"
        fields = {name: getattr(self, name) for name in names}
        words = [
            LAYOUTS["answer"].pack(sync=ethernet.ANSWER_SYNC, words=len(self.outputs), **fields),
            LAYOUTS["session"].pack(epoch=self.epoch, stamp=self.stamp),
            sum(count << 16 * port for port, count in enumerate(self.taken)),
        ]
        for at in range(0, len(self.outputs), GROUP_WORDS):
            tags, group = zip(*self.outputs[at : at + GROUP_WORDS], strict=True)
            words += [*group, sum(tag << TAG_BITS * n for n, tag in enumerate(tags))]
        return seal(words)

    @classmethod
    def unpack(cls, raw: bytes) -> Reply:
        first, second, _, *body = unseal(raw)
        fields = LAYOUTS["answer"].unpack(first) | LAYOUTS["session"].unpack(second)
        del fields["sync"], fields["words"]
        outputs = []
        for at in range(0, len(body), GROUP_WORDS + 1):
            *group, tags = body[at : at + GROUP_WORDS + 1]
            outputs += [(tags >> TAG_BITS * n & 0xF, word) for n, word in enumerate(group)]
        reply = cls(**fields, taken=struct.unpack_from("<4H", raw, 16), outputs=outputs)
        if reply.pack() != raw:
            raise ValueError(f"a malformed reply: {raw.hex()}")
        return reply


class Board(NamedTuple):
    process: subprocess.Popen[str]
    port: int

    @property
    def name(self) -> str:
        return device_name(self.port)

    def press_reset(self) -> None:
        self.process.send_signal(signal.SIGUSR1)

    def pass_silence(self) -> None:
        """Let as much time pass, at once, as makes the board wipe itself."""
        self.process.send_signal(signal.SIGUSR2)


def device_name(port: int) -> str:
    return f"udp:{LOOPBACK}:{port}"


@contextmanager
def virtual_board(core: str) -> Iterator[Board]:
    with subprocess.Popen([PROGRAM, core], stdout=subprocess.PIPE, text=True) as process:
        try:
            name = process.stdout.readline() if process.stdout else ""
            if not name.startswith(f"udp:{LOOPBACK}:"):
                raise RuntimeError(f"{PROGRAM} did not start")
            yield Board(process, int(name.rpartition(":")[2]))
        finally:
            process.kill()


def loopback_socket() -> socket.socket:
    opened = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    opened.bind((LOOPBACK, 0))
    return opened


# Gives what to pass on in a datagram's place: any number of datagrams, each after its own seconds.
Meddler = Callable[[bytes], Iterable[tuple[float, bytes]]]


def unchanged(raw: bytes) -> list[tuple[float, bytes]]:
    return [(0, raw)]


@contextmanager
def relay(
    board: Board, on_request: Meddler = unchanged, on_reply: Meddler = unchanged
) -> Iterator[str]:
    """The name of a second device, which leads to the board through two functions."""
    stop, failures = threading.Event(), []

    def serve(front: socket.socket, back: socket.socket) -> None:
        waiting: list[tuple[float, bool, bytes]] = []
        host = None
        while not stop.is_set():
            wait = min([0.05, *(due - time.monotonic() for due, _, _ in waiting)])
            for source in select.select([front, back], [], [], max(wait, 0))[0]:
                raw, sender = source.recvfrom(2 * ethernet.MOST_BYTES)
                host = sender if source is front else host
                for delay, passed in (on_request if source is front else on_reply)(raw):
                    waiting.append((time.monotonic() + delay, source is front, passed))
            waiting.sort(key=lambda entry: entry[0])
            while waiting and waiting[0][0] <= time.monotonic():
                _, is_request, raw = waiting.pop(0)
                if is_request:
                    back.send(raw)
                elif host:
                    front.sendto(raw, host)

    def guarded(front: socket.socket, back: socket.socket) -> None:
        try:
            serve(front, back)
        except Exception as failure:
            failures.append(failure)

    with loopback_socket() as front, loopback_socket() as back:
        back.connect((LOOPBACK, board.port))
        thread = threading.Thread(target=guarded, args=(front, back))
        thread.start()
        try:
            yield device_name(front.getsockname()[1])
        finally:
            stop.set()
            thread.join()
    if failures:
        raise failures[0]
