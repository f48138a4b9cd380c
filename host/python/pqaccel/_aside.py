"""Long calls of the library, in a way that an exception can end.

Python raises KeyboardInterrupt only in the main thread, and only while that runs Python code. If
that code is a callback, ctypes drops the exception and gives the library an arbitrary result, which
could pass for the end of a file. So a long call gets a thread of its own. The caller's thread waits
for it, and does its reading and writing.
"""

from __future__ import annotations

import contextlib
import ctypes
import io
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, Protocol

from ._buffers import view_of
from ._errors import ArgumentError
from ._native import READ, WRITE, Pqa, pqa_io


class Source(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Sink(Protocol):
    def write(self, data: bytes, /) -> int | None: ...


def read_piece(source: Source, most: int) -> bytes:
    piece: object = source.read(most)
    if not isinstance(piece, bytes | bytearray | memoryview):
        raise TypeError(
            f"read() gave {type(piece).__name__}: the file must be binary, and blocking"
        )
    if len(view_of(piece)) > most:
        raise ArgumentError("read() gave more bytes than it was asked for")
    return bytes(piece)


def _write_all(sink: Sink, data: bytes) -> None:
    while data:
        taken = sink.write(data)
        # From a raw file, None means that it would block. Other writers just do not count.
        if taken == 0 or (taken is None and isinstance(sink, io.RawIOBase)):
            raise BlockingIOError("write() took nothing: the file must be blocking")
        data = b"" if taken is None else data[taken:]


class Aside:
    """One call."""

    def __init__(self) -> None:
        self._errands: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._outcomes: SimpleQueue[bool] = SimpleQueue()
        self._working = threading.Lock()
        self._is_over = False

    def _ask(self, errand: Callable[[], None]) -> int:
        """In the call's thread. Gives 0 if the caller's thread has done the errand."""
        self._errands.put(errand)
        return 0 if not self._is_over and self._outcomes.get() else 1

    def files(self, source: Source, sink: Sink) -> pqa_io:
        def read(data: int, room: int, got: Any) -> None:
            piece = read_piece(source, room)
            ctypes.memmove(data, piece, len(piece))
            got[0] = len(piece)

        def write(data: int, size: int) -> None:
            _write_all(sink, ctypes.string_at(data, size))

        return pqa_io(
            read=READ(lambda _, *rest: self._ask(lambda: read(*rest))),
            write=WRITE(lambda _, *rest: self._ask(lambda: write(*rest))),
        )

    def run(self, call: Callable[[], int], stop: Callable[[], None]) -> int:
        """However this ends, the call has ended, so its buffers may go."""
        results: list[int | BaseException] = [Pqa.ERR_SYSTEM]

        def work() -> None:
            with self._working:
                try:
                    if not self._is_over:
                        results[0] = call()
                except BaseException as failure:
                    results[0] = failure
            self._errands.put(None)

        try:
            threading.Thread(target=work, name="pqaccel", daemon=True).start()
            while errand := self._errands.get():
                errand()
                self._outcomes.put(True)
        except BaseException:
            self._abandon(stop)
            raise
        if isinstance(results[0], BaseException):
            raise results[0]
        return results[0]

    def _abandon(self, stop: Callable[[], None]) -> None:
        while True:
            with contextlib.suppress(KeyboardInterrupt):  # a second Ctrl-C
                self._is_over = True
                stop()
                self._outcomes.put(False)
                with self._working:
                    return
