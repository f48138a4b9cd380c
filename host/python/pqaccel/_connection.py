"""An open device of the library, which one thread at a time may use."""

from __future__ import annotations

import ctypes
import os
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from ._aside import Aside
from ._buffers import Buffer, c_string
from ._errors import BusyError, ClosedError, check
from ._native import Pqa, library, pqa_options

# A message or a piece of one that is longer may keep a device busy for seconds.
PIECE_BYTES = 1 << 16


@dataclass(frozen=True)
class Report:
    """Where a call ran. Cycles are the core's own count, and 0 on the CPU."""

    ran_on: Literal["rtl", "cpu"]
    cycles: int
    key_load_cycles: int
    key_check_cycles: int
    key_loads: int
    coin_bytes: int


class _PerThread(threading.local):
    report: Report | None = None
    has_turn = False


class Connection:
    def __init__(self, name: str, flags: int, timeout_ms: int) -> None:
        self.handle = ctypes.c_void_p()
        self.thread = _PerThread()
        self.secrets: weakref.WeakSet[Buffer] = weakref.WeakSet()
        self._is_cpu = name == "cpu"
        self._process = os.getpid()
        self._lock = threading.Lock()
        self._chores: deque[Callable[[], None]] = deque()
        options = pqa_options(ctypes.sizeof(pqa_options), flags, timeout_ms)
        error = ctypes.create_string_buffer(Pqa.ERROR_BYTES)
        check(
            library.pqa_device_open(self.handle, error, len(error), c_string(name), options),
            error.value,
        )

    @property
    def is_inherited(self) -> bool:
        """A forked child must not speak to its parent's board, even to close it."""
        return os.getpid() != self._process

    @contextmanager
    def turn(self, *, even_if_closed: bool = False) -> Iterator[None]:
        """Holds the device. Every use of it or of a key's handle needs this."""
        if self.is_inherited:
            raise ClosedError("the device belongs to the parent process: open one in this process")
        if self.thread.has_turn:
            raise BusyError("the device is in the middle of a call of this same thread")
        try:
            self.thread.has_turn = True
            with self._lock:
                if not self.handle and not even_if_closed:
                    raise ClosedError("the device has been closed")
                yield
        finally:
            self.thread.has_turn = False
            self._do_chores()

    def when_idle(self, chore: Callable[[], None]) -> None:
        """For the garbage collector, which may run in any thread, even in the middle of a call."""
        if not self.is_inherited:
            self._chores.append(chore)
            self._do_chores()

    def _do_chores(self) -> None:
        # Whoever holds the lock comes here after releasing it.
        while self._chores and self._lock.acquire(blocking=False):
            try:
                if self._chores:
                    self._chores.popleft()()
            finally:
                self._lock.release()

    def close(self) -> None:
        library.pqa_device_close(self.handle)
        self.handle.value = None
        for secret in self.secrets:
            secret.wipe()

    def manage(self, function: Callable[..., int], *arguments: object) -> None:
        """For a call that is no operation, and so leaves the last one's report."""
        with self.turn():
            status = function(self.handle, *arguments)
            check(status, library.pqa_last_error(self.handle))

    def call(
        self,
        function: Callable[..., int],
        *arguments: object,
        items: int = 1,
        size: int = 0,
        aside: Aside | None = None,
        may_refuse: bool = False,
    ) -> bool:
        """Gives false for a refusal, if one may come. `items` and `size` tell a long call."""
        # On the CPU the time of a stream is of interest, and a new thread would add to it.
        if not aside and not self._is_cpu and (items > 1 or size > PIECE_BYTES):
            aside = Aside()
        self.thread.report = None
        status = self._call_aside(aside, function, arguments) if aside else function(*arguments)
        last = library.pqa_last_report(self.handle).contents
        if last.ran_on != Pqa.RAN_NOWHERE:
            self.thread.report = Report(
                "rtl" if last.ran_on == Pqa.RAN_ON_RTL else "cpu",
                last.cycles,
                last.key_load_cycles,
                last.key_check_cycles,
                last.key_loads,
                last.coin_bytes,
            )
        if status != Pqa.OK and not (may_refuse and status == Pqa.REFUSED):
            check(status, library.pqa_last_error(self.handle))
        return status == Pqa.OK

    def _call_aside(
        self, aside: Aside, function: Callable[..., int], arguments: tuple[object, ...]
    ) -> int:
        try:
            return aside.run(
                lambda: function(*arguments), lambda: library.pqa_device_interrupt(self.handle)
            )
        finally:
            library.pqa_device_resume(self.handle)
