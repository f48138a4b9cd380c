"""A stand-in for a scheme that works on several requests, under the shell's Duplex contract.

Like shell_model.py it does no cryptography. It is as unhelpful as the contract allows: room_i is
two cycles late and depends on the opcode, and every input that may be noise is noise.
"""

from __future__ import annotations

import random
from collections import deque
from dataclasses import dataclass, field

from cocotb.triggers import RisingEdge

from api.packets import to_bytes, to_words
from api.protocol import SHAPES, WORD_BYTES, Cause, Opcode
from cocotb_tests.common.shell_model import WIPE_CYCLES, Command, FieldReader, profile
from cocotb_tests.support.helpers import Handle


@dataclass
class Job:
    """What the core is to do in one request, and then what it was given."""

    public: bytes = b""
    secret: bytes = b""
    coin_words: int = 0
    cause: Cause = Cause.NONE
    latency: int = 0  # cycles from the end of its input to its first result
    hasty: bool = False  # offer results without waiting for the input

    command: Command | None = None
    fields: list[tuple[bool, bytes]] = field(default_factory=list)  # each with its is_message
    secret_fields: list[tuple[bool, bytes]] = field(default_factory=list)
    coins: bytes = b""
    retired: bool = False


class _Flight:
    """A started job."""

    def __init__(self, job: Job, command: Command) -> None:
        shape = SHAPES[Opcode(command.opcode)]
        self.shape = shape.with_key() if command.with_key else shape
        self.job, job.command = job, command
        self.work_left = job.latency
        self.results = [deque(to_words(job.public)), deque(to_words(job.secret))]

    @property
    def wants_coins(self) -> bool:
        return len(self.job.coins) < self.job.coin_words * WORD_BYTES

    @property
    def is_fed(self) -> bool:
        counts = len(self.job.fields), len(self.job.secret_fields)
        return not self.wants_coins and counts == (len(self.shape.pdi), bool(self.shape.sdi))

    @property
    def has_worked(self) -> bool:
        return self.is_fed and self.work_left == 0


class QueueModel:
    """Runs `jobs` in order, one for each start_o, hesitating in a cycle with chance `pauses`."""

    def __init__(self, dut: Handle, capacity: int) -> None:
        self.jobs: list[Job] = []
        self.pauses = 0.0
        self.capacity = capacity
        self.no_room_for: set[int] = set()  # opcodes
        self.pulses = dict.fromkeys(("start", "retire", "cancel", "zeroise"), 0)
        self.kept_at_cancel: tuple[bool, bool] | None = None  # the public and the private slot
        self._dut = dut
        self._wipe_left = 0
        self._was_cancelled = False
        # room_i of the next cycle, this one and the last, each with the command that it answers.
        self._rooms: deque[Command | None] = deque([None] * 3, maxlen=3)
        self._drop()

    def _drop(self) -> None:
        self._flights: deque[_Flight] = deque()
        self._readers = FieldReader(self._dut, "field"), FieldReader(self._dut, "secret_field")
        self._offering = [False, False]

    async def run(self) -> None:
        dut = self._dut
        while True:
            await RisingEdge(dut.clk_i)
            command = Command.of(dut)
            dut.profile_i.value = profile(command)
            if dut.rst_i.value:
                self._wipe_left = WIPE_CYCLES
                self._drop()
            else:
                self._sample(command)
            has_room = len(self._flights) < self.capacity and command.opcode not in self.no_room_for
            self._rooms.appendleft(command if has_room and self._willing() else None)
            dut.room_i.value = self._rooms[1] is not None
            self._drive()

    def _sample(self, command: Command) -> None:
        dut = self._dut
        high = {name for name in self.pulses if dut[f"{name}_o"].value}
        for name in high:
            self.pulses[name] += 1
        assert not (high & {"start", "cancel"} and dut.wiping_i.value), "the core is still wiping"
        assert not {"start", "zeroise"} <= high, "a zeroise must not start the core"
        if self._was_cancelled:
            self.kept_at_cancel = bool(dut.public_loaded_o.value), bool(dut.private_loaded_o.value)
        self._was_cancelled = "cancel" in high
        self._wipe_left = max(self._wipe_left - 1, 0)
        if high & {"cancel", "zeroise"}:
            self._wipe_left = WIPE_CYCLES
            self._drop()
            return
        if "retire" in high:
            assert dut.done_i.value, "a request is retired before it is done"
            self._flights.popleft().job.retired = True
        if self._flights:
            self._take(command)
        if "start" in high:
            assert self._rooms[2] == command, "start_o did not wait for room for this command"
            assert all(flight.is_fed for flight in self._flights), "start_o comes amid an input"
            self._flights.append(_Flight(self.jobs.pop(0), command))

    def _take(self, command: Command) -> None:
        dut, youngest = self._dut, self._flights[-1]
        for flight in self._flights:
            flight.work_left -= flight.is_fed and flight.work_left > 0
        assert youngest.is_fed or command == youngest.job.command, "command_o changed too early"
        self._readers[0].sample(youngest.job.fields)
        self._readers[1].sample(youngest.job.secret_fields)
        if dut.coin_valid_o.value and dut.coin_ready_i.value:
            youngest.job.coins += to_bytes([int(dut.coin_data_o.value)])
        for stream, ready in enumerate((dut.result_ready_o, dut.secret_result_ready_o)):
            if self._offering[stream] and ready.value:
                self._flights[0].results[stream].popleft()
                self._offering[stream] = False

    def _willing(self) -> bool:
        return random.random() >= self.pauses

    def _drive(self) -> None:
        dut = self._dut
        oldest = self._flights[0] if self._flights else None
        answers = oldest is not None and (oldest.has_worked or oldest.job.hasty)
        results = oldest.results if oldest and answers else [deque(), deque()]
        for stream, name in enumerate(("result", "secret_result")):
            self._offering[stream] |= bool(results[stream]) and self._willing()
            offering = self._offering[stream]
            dut[f"{name}_data_i"].value = results[stream][0] if offering else random.getrandbits(64)
            dut[f"{name}_valid_i"].value = offering
        dut.result_secret_i.value = random.getrandbits(1)
        dut.cause_i.value = oldest.job.cause if oldest and answers else Cause.NONE
        dut.done_i.value = oldest is not None and oldest.has_worked and not any(results)

        draws = bool(self._flights) and self._flights[-1].wants_coins and self._willing()
        took_a_coin = bool(dut.coin_valid_o.value and dut.coin_ready_i.value)
        dut.coin_ready_i.value = draws
        dut.coins_used_i.value = WORD_BYTES if took_a_coin else 0
        dut.field_ready_i.value = self._willing()
        dut.secret_field_ready_i.value = self._willing()
        dut.wiping_i.value = self._wipe_left > 0
