"""For tests and measurements: frames in Python, a virtual board, and a relay in its cable."""

from __future__ import annotations

import os
import select
import signal
import subprocess
import threading
import tty
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from api import link
from api.packets import Request
from api.protocol import STATUS, WORD_BYTES, Cause, Layout
from flow.sources import ROOT

BUILD = ROOT / os.environ.get("PQA_BUILD", "build")
PROGRAM = BUILD / "sim" / f"board-{os.environ.get('CLOCKS_PER_BIT', 2)}" / "virtual-board"
# A longer key keeps the simulated UART busy for minutes.
MOST_KEY_BYTES = 70_000
FILLER = bytes([link.FILLER]) * link.FILLER_BYTES


class Frame(NamedTuple):
    header: dict[str, int]
    words: list[int]
    raw: bytes


def pack(layout: Layout, words: Sequence[int] = (), **fields: int) -> bytes:
    sync = link.REQUEST_SYNC if layout is link.REQUEST else link.REPLY_SYNC
    header = layout.pack(sync=sync, words=len(words), **fields)
    body = b"".join(word.to_bytes(WORD_BYTES, "little") for word in (header, *words))
    return body + zlib.crc32(body).to_bytes(link.CRC_BYTES, "little")


def take_frame(layout: Layout, line: bytearray) -> Frame | None:
    """Remove the first frame, once it is whole, from a line that has only frames and filler."""
    del line[: len(line) - len(line.lstrip(FILLER[:1]))]
    header = layout.unpack(int.from_bytes(line[:WORD_BYTES], "little"))
    size = (1 + header["words"]) * WORD_BYTES
    if len(line) < size + link.CRC_BYTES:
        return None
    raw = bytes(line[: size + link.CRC_BYTES])
    del line[: len(raw)]
    words = [
        int.from_bytes(raw[at : at + WORD_BYTES], "little")
        for at in range(WORD_BYTES, size, WORD_BYTES)
    ]
    fields = {name: value for name, value in header.items() if name not in ("sync", "words")}
    if pack(layout, words, **fields) != raw:
        raise ValueError(f"a damaged frame: {raw.hex()}")
    return Frame(header, words, raw)


class Board(NamedTuple):
    process: subprocess.Popen[str]
    path: Path

    def pass_silence(self) -> None:
        """Let as much time pass, at once, as makes the board wipe itself."""
        self.process.send_signal(signal.SIGUSR2)


@contextmanager
def virtual_board(core: str) -> Iterator[Board]:
    with subprocess.Popen([PROGRAM, core], stdout=subprocess.PIPE, text=True) as process:
        try:
            name = process.stdout.readline() if process.stdout else ""
            if not name.startswith("serial:"):
                raise RuntimeError(f"{PROGRAM} did not start")
            yield Board(process, Path(name.strip().removeprefix("serial:")))
        finally:
            process.kill()


class BareHost:
    """Speaks to a board without the library, and so without its zeroise on opening."""

    def __init__(self, port: int) -> None:
        self._port, self._number = port, 0

    def ask(self, kind: link.Request, words: Sequence[int] = (), *, last: bool = True) -> Frame:
        self._number += 1
        os.write(self._port, pack(link.REQUEST, words, kind=kind, last=last, number=self._number))
        line = bytearray()
        while not (reply := take_frame(link.REPLY, line)):
            line += os.read(self._port, 4096)
        return reply

    def run(self, packets: Request) -> Cause:
        """Run an instruction that needs no coins, and whose packets fit in a frame each."""
        unsent = {link.Request.PDI: packets.pdi, link.Request.SDI: packets.sdi}
        while True:
            kind = next((kind for kind, words in unsent.items() if words), link.Request.PDI)
            reply = self.ask(kind, unsent[kind])
            unsent[kind] = unsent[kind][reply.header["taken"] :]
            if reply.header["last"] and not reply.header["secret"]:
                return Cause(STATUS.unpack(reply.words[-1])["cause"])


@contextmanager
def bare_host(board: Board) -> Iterator[BareHost]:
    port = os.open(board.path, os.O_RDWR | os.O_NOCTTY)
    try:
        tty.setraw(port)  # which also drops what an earlier host has left unread
        yield BareHost(port)
    finally:
        os.close(port)


# Gives the bytes to pass on in a frame's place.
Meddler = Callable[[Frame], bytes]


def unchanged(frame: Frame) -> bytes:
    return frame.raw


@contextmanager
def relay(
    board: Board, on_request: Meddler = unchanged, on_reply: Meddler = unchanged
) -> Iterator[Path]:
    """A second port, which leads to the board through two functions."""
    host_end, port = os.openpty()
    tty.setraw(port)
    board_end = os.open(board.path, os.O_RDWR | os.O_NOCTTY)
    stop, failures = threading.Event(), []
    routes = {
        host_end: (link.REQUEST, bytearray(), on_request, board_end),
        board_end: (link.REPLY, bytearray(), on_reply, host_end),
    }

    def pass_on(source: int) -> None:
        layout, line, meddle, sink = routes[source]
        line += os.read(source, 4096)
        while True:
            if filler := len(line) - len(line.lstrip(FILLER[:1])):
                os.write(sink, line[:filler])
            if not (frame := take_frame(layout, line)):
                return
            os.write(sink, meddle(frame))

    def serve() -> None:
        try:
            while not stop.is_set():
                for source in select.select(list(routes), [], [], 0.05)[0]:
                    pass_on(source)
        except Exception as failure:
            failures.append(failure)

    thread = threading.Thread(target=serve)
    thread.start()
    try:
        yield Path(os.ttyname(port))
    finally:
        stop.set()
        thread.join()
        for descriptor in host_end, port, board_end:
            os.close(descriptor)
    if failures:
        raise failures[0]
