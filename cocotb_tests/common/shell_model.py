"""A stand-in for a scheme behind the shell. It keeps to the core's side of the contract.

It does no cryptography: it records what the shell gives it, and sends what the bench asks for.
"""

from __future__ import annotations

import random
from dataclasses import dataclass, field
from typing import NamedTuple

from cocotb.triggers import RisingEdge

from api.packets import INPUTS, to_bytes, to_words
from api.protocol import KEY_WORD_BYTES, WORD_BYTES, Cause, Opcode
from cocotb_tests.support.helpers import Handle

SIZE_BITS = 24
WIPE_CYCLES = 12
BATCHED_SET, MAX_BATCH = 9, 5


class Sizes(NamedTuple):
    """A set's sizes in bytes, in the order of profile_t."""

    public_key: int
    private_key: int
    ciphertext: int
    secret: int
    signature: int

    @property
    def plaintext(self) -> int:
        return self.secret


KEM_ONLY, ODD, EVEN, TINY, HUGE = 1, 2, 77, 128, 255
# Each set of FIXED takes COIN_WORDS words in every operation that draws.
FIXED_ODD, FIXED_EVEN, FIXED_TINY = FIXED = (20, 21, 22)
COIN_WORDS = 3
SETS = {
    FIXED_ODD: Sizes(51, 37, 19, 11, 27),
    FIXED_EVEN: Sizes(64, 96, 40, 32, 16),
    FIXED_TINY: Sizes(2, 3, 4, 5, 6),
    BATCHED_SET: Sizes(100, 8, 12, 4, 8),
    KEM_ONLY: Sizes(24, 16, 16, 8, 0),
    ODD: Sizes(43, 29, 21, 9, 35),
    EVEN: Sizes(48, 32, 24, 16, 40),
    TINY: Sizes(1, 7, 8, 1, 2),
    HUGE: Sizes(0xFFF8 + 1, 0xFFF8, 8, 8, 8),
}
SET_MASK = sum(1 << set_id for set_id in SETS)


def shell_parameters(*, encrypts: bool = False, **others: object) -> dict[str, object]:
    """For a shell around the stand-in."""
    absent = () if encrypts else (Opcode.ENCRYPT, Opcode.DECRYPT)
    operations = sum(1 << opcode for opcode in Opcode if opcode not in absent)
    return {"SetMask": f"256'h{SET_MASK:x}", "Operations": f"16'h{operations:x}", **others}


class Command(NamedTuple):
    """command_t."""

    opcode: int
    set_id: int
    batch: int
    with_key: bool
    keep_key: bool

    @classmethod
    def of(cls, dut: Handle) -> Command:
        bits = int(dut.command_o.value)
        return cls(bits >> 18, bits >> 10 & 0xFF, bits >> 2 & 0xFF, bool(bits & 2), bool(bits & 1))


def profile(command: Command) -> int:
    """profile_t. KEM_ONLY cannot sign, and has neither with_key nor keep_key."""
    opcode, set_id, batch = command[:3]
    sizes = SETS.get(set_id, Sizes(0, 0, 0, 0, 0))
    batched = set_id == BATCHED_SET and opcode == Opcode.ENCAPS and 1 <= batch <= MAX_BATCH
    if batched:
        sizes = sizes._replace(ciphertext=batch * sizes.ciphertext, secret=batch * sizes.secret)
    has_opcode = set_id != KEM_ONLY or opcode not in (Opcode.SIGN, Opcode.VERIFY)
    has_flags = set_id != KEM_ONLY
    bits = 0
    for flag in (set_id in SETS, has_opcode, batched or batch == 1, has_flags, has_flags):
        bits = bits << 1 | flag
    bits = bits << 8 | (COIN_WORDS if set_id in FIXED else 0)
    for size in sizes:
        bits = bits << SIZE_BITS | size
    return bits


class FieldReader:
    """Joins the words of one of the shell's field ports, and appends each field to a list."""

    def __init__(self, dut: Handle, name: str) -> None:
        self._word, self._valid = dut[f"{name}_o"], dut[f"{name}_valid_o"]
        self._ready = dut[f"{name}_ready_i"]
        self._partial = b""

    def sample(self, fields: list[tuple[bool, bytes]]) -> None:
        if not (self._valid.value and self._ready.value):
            return
        word = int(self._word.value)
        data, count, last, is_message = word >> 6, word >> 2 & 15, word & 2, word & 1
        assert count == WORD_BYTES or (last and count < WORD_BYTES)
        self._partial += data.to_bytes(count, "little")  # raises unless the padding is zero
        if last:
            fields.append((bool(is_message), self._partial))
            self._partial = b""


@dataclass
class Job:
    """What the core is to do in one instruction, and then what it was given."""

    public: bytes = b""
    secret: bytes = b""
    secret_first: bool = False
    coin_words: int = 0
    streams_key: bool = False
    cause: Cause = Cause.NONE
    gives_up_after: int | None = None  # cycles, after which it is done, whatever is left
    hasty: bool = False  # offer results without waiting for the input

    fields: list[tuple[bool, bytes]] = field(default_factory=list)  # each with its is_message
    coins: bytes = b""
    coins_used: int = 0
    key: bytes = b""  # from kdi, with its padding
    key_ended: bool = False


class CoreModel:
    """Runs `jobs` in order, one for each start_o, hesitating in a cycle with chance `pauses`."""

    def __init__(self, dut: Handle) -> None:
        self.jobs: list[Job] = []
        self.pauses = 0.0
        self.pulses = dict.fromkeys(("start", "clear", "cancel", "zeroise"), 0)
        self._dut = dut
        self._wipe_left = 0
        self._drop()

    def _drop(self) -> None:
        self._job: Job | None = None
        self._age = self._field_count = 0
        self._reader = FieldReader(self._dut, "field")
        self._results: list[tuple[bool, int]] = []
        self._offering = False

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
                self._sample(command.opcode)
            self._drive()

    def _sample(self, opcode: int) -> None:
        dut = self._dut
        high = {name for name in self.pulses if dut[f"{name}_o"].value}
        for name in high:
            self.pulses[name] += 1
        assert not (high & {"start", "cancel"} and dut.wiping_i.value), "the core is still wiping"
        assert not {"start", "zeroise"} <= high, "a zeroise must not start the core"
        self._wipe_left = max(self._wipe_left - 1, 0)
        if high & {"cancel", "zeroise"}:
            assert "clear" in high
            self._wipe_left = WIPE_CYCLES
        if "clear" in high:
            self._drop()
        elif "start" in high:
            assert self._job is None, "a second start_o came before clear_o"
            self._job = job = self.jobs.pop(0)
            self._field_count = len(INPUTS.get(Opcode(opcode), ()))
            outputs = [(False, job.public), (True, job.secret)][:: -1 if job.secret_first else 1]
            self._results = [(secret, word) for secret, data in outputs for word in to_words(data)]
        elif self._job:
            self._take(self._job)

    def _take(self, job: Job) -> None:
        dut = self._dut
        self._age += 1
        job.coins_used += int(dut.coins_used_i.value)
        if dut.coin_valid_o.value and dut.coin_ready_i.value:
            job.coins += to_bytes([int(dut.coin_data_o.value)])
        self._reader.sample(job.fields)
        if dut.key_valid_o.value and dut.key_ready_i.value:
            assert not job.key_ended, "a word came after the key's last"
            word = int(dut.key_o.value)
            job.key += (word >> 1).to_bytes(KEY_WORD_BYTES, "little")
            job.key_ended = bool(word & 1)
        if self._offering and dut.result_ready_o.value:
            self._results.pop(0)
            self._offering = False

    def _willing(self) -> bool:
        return random.random() >= self.pauses

    def _drive(self) -> None:
        dut, job = self._dut, self._job or Job()
        gave_up = job.gives_up_after is not None and self._age >= job.gives_up_after
        working = self._job is not None and not gave_up
        wants_coins = len(job.coins) < job.coin_words * WORD_BYTES
        fed = not wants_coins and len(job.fields) == self._field_count
        fed &= job.key_ended or not job.streams_key
        may_offer = bool(self._results) and (fed or job.hasty) and self._willing()
        self._offering = working and (self._offering or may_offer)
        noise = random.random() < 0.5, random.getrandbits(64)
        secret, word = self._results[0] if self._offering else noise

        dut.wiping_i.value = self._wipe_left > 0
        dut.field_ready_i.value = working and self._willing()
        dut.key_ready_i.value = working and job.streams_key and self._willing()
        dut.coin_ready_i.value = working and wants_coins and self._willing()
        dut.coins_used_i.value = random.randint(0, 9) if working and wants_coins else 0
        dut.result_data_i.value = word
        dut.result_secret_i.value = secret
        dut.result_valid_i.value = self._offering
        dut.cause_i.value = job.cause if gave_up or fed or job.hasty or self._offering else 0
        dut.done_i.value = gave_up or (working and fed and not self._results)
