"""The host's end of one stream of the hardware API, with the checks of its handshake."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Sequence

from cocotb_tests.support.helpers import Handle


class InputPort:
    """One input stream. It holds an offer until it is taken, and shows noise between offers."""

    def __init__(self, dut: Handle, name: str) -> None:
        self._data, self._valid = dut[f"{name}_data_i"], dut[f"{name}_valid_i"]
        self._last = None if name == "rdi" else dut[f"{name}_last_i"]
        self.ready = dut[f"{name}_ready_o"]
        self.queue: deque[tuple[int, bool]] = deque()
        self._offering = False

    def add(self, words: Sequence[int]) -> None:
        self.queue.extend((word, n == len(words)) for n, word in enumerate(words, 1))

    def drop(self, count: int) -> None:
        """Withdraw the first `count` words."""
        for _ in range(count):
            self.queue.popleft()
        if count:
            self._offering = False
            self._valid.value = 0

    def flush(self) -> None:
        self.drop(len(self.queue))

    def drive(self, gaps: float) -> None:
        if self._offering or not self.queue:
            return
        self._offering = random.random() >= gaps
        noise = random.getrandbits(len(self._data)), random.random() < 0.5
        word, last = self.queue[0] if self._offering else noise
        self._data.value = word
        self._valid.value = self._offering
        if self._last is not None:
            self._last.value = last

    def sample(self) -> bool:
        """Whether this edge took a word."""
        if not (self._offering and self.ready.value):
            return False
        self.drop(1)
        return True


class OutputPort:
    """One output stream. An offer must not change, and the data must be zero between offers."""

    def __init__(self, dut: Handle, name: str) -> None:
        self._name = name
        self._data, self._last = dut[f"{name}_data_o"], dut[f"{name}_last_o"]
        self._valid, self._ready = dut[f"{name}_valid_o"], dut[f"{name}_ready_i"]
        self._is_ready = False
        self.begin()

    def begin(self) -> None:
        self.words: list[int] = []
        self.ended = False
        self.offer: tuple[int, bool] | None = None
        self._held = False

    def drive(self, stalls: float) -> None:
        ready = random.random() >= stalls
        if ready != self._is_ready:
            self._ready.value = self._is_ready = ready

    def sample(self) -> None:
        data = int(self._data.value)
        offer = (data, bool(self._last.value)) if self._valid.value else None
        assert not self._held or offer == self.offer, f"{self._name} changed an offer"
        assert offer or not data, f"{self._name} shows data while it is not valid"
        assert not (offer and self.ended), f"{self._name} offers a word outside a packet"
        self.offer, self._held = offer, offer is not None and not self._is_ready
        if offer and self._is_ready:
            self.words.append(data)
            self.ended = offer[1]
