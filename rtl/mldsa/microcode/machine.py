"""The core's operations: how each is encoded, and what it reads and writes."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from enum import Enum

from api.schemes.mldsa import MlDsaSet
from rtl.mldsa.microcode.schedule import Counter, Effect, Event, Fields, Schedule

BANKS = 4
# The bank of the key memory that holds each vector's transform.
S1_BANK, S2_BANK, T0_BANK, T1_BANK = range(BANKS)
# In each bank of the vector memory, slots 0 and 1 hold columns, and this one the signer's c.
CHALLENGE_SLOT = 2


@dataclass(frozen=True)
class Words:
    """A run of 64-bit words in one of the memories `store`, `inbox` and `outbox`."""

    memory: str
    start: int
    length: int

    def part(self, offset: int, length: int) -> Words:
        if offset + length > self.length:
            raise ValueError(f"{self} has no {length} words at {offset}")
        return Words(self.memory, self.start + offset, length)

    def item(self, index: int, length: int) -> Words:
        return self.part(index * length, length)

    def rest(self, offset: int) -> Words:
        return self.part(offset, self.length - offset)

    @property
    def end(self) -> int:
        return self.start + self.length

    @property
    def places(self) -> list[Hashable]:
        return [(self.memory, address) for address in range(self.start, self.end)]

    @property
    def places_and_port(self) -> list[Hashable]:
        return [*self.places, (self.memory, "write port")]


@dataclass(frozen=True)
class Stream:
    """Words that come from no memory. With no name they are zeros."""

    name: str | None
    length: int


class Format(Enum):
    S1 = "FormatS1"
    S2 = "FormatS2"
    T0 = "FormatT0"
    T1 = "FormatT1"
    Z = "FormatZ"


# Each of these is a message's last word, with SHAKE's padding.
END = Stream("padding", 1)
NONCE = Stream("nonce", 1)  # two bytes, which count up from zero in each request
SHAPE = Stream("shape", 1)  # the bytes k and l

X_READ_PORT, X_WRITE_PORT = ("x", "read port"), ("x", "write port")
PACKER = ("outbox", "write port")  # the packer counts its own addresses, so it holds the port


def _mask(banks: Iterable[int]) -> int:
    return sum(1 << bank for bank in banks)


class Machine:
    """Writes one block for one set. Each method is one operation, unless it says otherwise."""

    def __init__(self, parameters: MlDsaSet) -> None:
        self.set = parameters
        self.schedule = Schedule()
        self._last_frame: tuple[bool, Event] | None = None

    # ---- The mover ----

    def move(
        self, source: Words | Stream, *sinks: Words | str, erases: bool = False, **flags: int
    ) -> None:
        """Copy words to any of one memory, hash, public, secret, check, matrix and hints."""
        fields: dict[str, int | str] = {"length": source.length, "erases": erases, **flags}
        reads: list[Hashable] = []
        writes: list[Hashable] = []
        if isinstance(source, Words):
            fields |= {f"from_{source.memory}": True, "source": source.start}
            reads += source.places
            writes += source.places if erases else []
        elif source.name:
            fields[f"from_{source.name}"] = True
        for sink in sinks:
            if isinstance(sink, Words):
                fields |= {f"to_{sink.memory}": True, "target": sink.start}
                writes += sink.places_and_port
            else:
                fields[f"to_{sink}"] = True

        effects = [Effect(Counter.MOVER, reads, writes)]
        if "matrix" in sinks:
            rows = range(self.set.k)
            effects += [Effect(Counter.MATRIX, writes=[("matrix", row)]) for row in rows]
        if "hints" in sinks:
            effects.append(Effect(Counter.HINTS, writes=["hints"]))
        self.schedule.issue(Counter.MOVER, fields, *effects)

    def absorb(self, *parts: Words | Stream) -> None:
        """An operation for each part."""
        for part in parts:
            self.move(part, "hash")

    def absorb_message(self, mu: Words) -> None:
        """The message, to its end. Its first words also go to `mu`, in case they are one."""
        self.move(Stream("port", 0), "hash", mu, is_message=True)

    def erase(self, words: Words) -> None:
        self.move(Stream(None, words.length), words)

    def compare(self, stored: Words, made: Words) -> None:
        """Refuse unless the store and the outbox agree, at the same addresses."""
        fields = {"from_store": True, "from_outbox": True, "to_check": True}
        self.schedule.issue(
            Counter.MOVER,
            {**fields, "source": stored.start, "length": stored.length},
            Effect(Counter.MOVER, stored.places + made.places),
        )

    # ---- The drainer: each operation takes the output of the oldest message ----

    def squeeze(self, words: Words, is_mu: bool = False) -> None:
        """With `is_mu`, nothing is written if the request brought its own mu."""
        fields = {f"to_{words.memory}": True, "target": words.start, "length": words.length}
        effect = Effect(Counter.DRAINER, writes=words.places_and_port)
        self.schedule.issue(Counter.DRAINER, {**fields, "is_mu": is_mu}, effect)

    def sample_challenge(self) -> None:
        self.schedule.issue(Counter.DRAINER, {"to_ball": True}, Effect(Counter.DRAINER, (), ["c"]))

    def sample_secret(self, slot: int) -> None:
        """It also goes to the packer. Its words are written once the next seek has ended."""
        effect = Effect(Counter.DRAINER, writes=[("x", slot), X_WRITE_PORT, PACKER])
        self.schedule.issue(Counter.DRAINER, {"to_eta": True, "slot": slot}, effect)

    # ---- The codec ----

    def unpack(self, words: Words, form: Format, slot: int) -> None:
        fields: Fields = {"unpacks": True, "format": form.value, "address": words.start}
        effect = Effect(Counter.CODEC, words.places, [("x", slot), X_WRITE_PORT])
        self.schedule.issue(Counter.CODEC, {**fields, "slot": slot}, effect)

    def pack(self, slot: int, form: Format, words: Words) -> None:
        """Pack t0 or z, and erase its slot."""
        fields: Fields = {"packs": True, "format": form.value, "address": words.start}
        writes = [("x", slot), X_READ_PORT, *words.places_and_port]
        effect = Effect(Counter.CODEC, [("x", slot)], writes)
        self.schedule.issue(Counter.CODEC, {**fields, "slot": slot}, effect)

    def seek(self, words: Words) -> None:
        """The secrets or the rows' high bits that follow go to `words`, one after another."""
        effect = Effect(Counter.CODEC, writes=[PACKER])
        self.schedule.issue(Counter.CODEC, {"seeks": True, "address": words.start}, effect)

    def scrub(self, slots: int, keys: bool = False) -> None:
        """After their last use, zero `slots` times 64 words in each half of X, Y, V and the inbox.

        With `keys`, also zero the transforms of the private key.
        """
        fields = {"scrubs": True, "scrubs_keys": keys, "slot": slots - 1}
        users = [event for event in self.schedule.events if event.counter is not Counter.MATRIX]
        self.schedule.issue(Counter.CODEC, fields, Effect(Counter.CODEC), after=users)

    # ---- Frames ----

    def _frame(self, fields: Fields, operands: Effect, results: Effect) -> None:
        inverse = "rounding" in fields
        # The transform must be empty before it turns round.
        turns = [self._last_frame[1]] if self._last_frame and self._last_frame[0] != inverse else []
        fields = {**fields, "inverse": inverse}
        end = self.schedule.issue(Counter.FRAMES, fields, operands, results, after=turns)
        self._last_frame = inverse, end

    def _forward(self, slot: int | None, fields: Fields, writes: list[Hashable]) -> None:
        """Transform a slot of X, or with none the challenge."""
        if slot is None:
            source, operands = {"takes_challenge": 1}, Effect(Counter.OPERANDS, ["c"])
        else:
            source, operands = (
                {"slot": slot},
                Effect(Counter.OPERANDS, [("x", slot)], [X_READ_PORT]),
            )
        self._frame({**fields, **source}, operands, Effect(Counter.FRAMES, writes=writes))

    def _to_vector(self, slot: int | None, banks: Iterable[int], vector_slot: int) -> None:
        banks = list(banks)
        fields = {"vector_banks": _mask(banks), "vector_slot": vector_slot}
        self._forward(slot, fields, [("vector", bank, vector_slot) for bank in banks])

    def transform_column(self, slot: int, column: int) -> None:
        self._to_vector(slot, [column % BANKS], column // BANKS)

    def transform_signers_challenge(self) -> None:
        self._to_vector(None, range(BANKS), CHALLENGE_SLOT)

    def transform_verifiers_challenge(self) -> None:
        """It becomes the vector's eighth column, which no set's matrix has, and meets t1 there."""
        self._to_vector(None, [T1_BANK], 1)

    def transform_key(self, slot: int, bank: int, row: int) -> None:
        self._forward(slot, {"key_banks": 1 << bank, "row": row}, [("key", bank, row)])

    def _matrix_row(self, row: int, fields: Fields, results: Effect, with_t1: bool = False) -> None:
        """A row of the matrix times the vector. It takes two frames if it has over four columns."""
        wide = self.set.l > BANKS or with_t1
        banks = range(self.set.l - BANKS * wide)
        fields = {**fields, "row": row, "wide": wide, "vector_slot": wide}
        reads: list[Hashable] = [("matrix", row), ("key", T1_BANK, row)]
        reads += [("vector", bank, slot) for bank in range(BANKS) for slot in range(1 + wide)]
        masks = {"matrix_banks": _mask(banks), "key_banks": with_t1 << T1_BANK}
        self._frame({**fields, **masks}, Effect(Counter.OPERANDS, reads), results)

    def _challenge_row(self, row: int, banks: list[int], fields: Fields, results: Effect) -> None:
        """c times the sum of a row of some vectors of the private key."""
        reads: list[Hashable] = [("key", bank, row) for bank in banks]
        reads += [("vector", bank, CHALLENGE_SLOT) for bank in banks]
        fields = {**fields, "row": row, "key_banks": _mask(banks), "vector_slot": CHALLENGE_SLOT}
        self._frame(fields, Effect(Counter.OPERANDS, reads), results)

    def key_row(self, row: int, slot: int, t1: Words) -> None:
        """t = A s1 + s2. t0 takes the place of s2, in `slot`."""
        writes = [("x", slot), X_READ_PORT, X_WRITE_PORT, *t1.places_and_port]
        fields: Fields = {"rounding": "RoundKey", "uses_x": True, "slot": slot}
        self._matrix_row(row, fields, Effect(Counter.FRAMES, [("x", slot)], writes))

    def commitment_row(self, row: int, w1: Words) -> None:
        """w = A y, which stays in Y."""
        results = Effect(Counter.FRAMES, writes=[("y", row), *w1.places_and_port])
        self._matrix_row(row, {"rounding": "RoundCommitment", "is_private": True}, results)

    def verify_row(self, row: int, w1: Words) -> None:
        """A z - c t1 2^d, where c is the vector's last column."""
        results = Effect(Counter.FRAMES, ["hints"], w1.places_and_port)
        self._matrix_row(row, {"rounding": "RoundVerify"}, results, with_t1=True)

    def response_row(self, row: int, slot: int | None) -> None:
        """w - c s2 takes the place of w, and y + c s1 that of y, if the row has one in `slot`."""
        fields: dict[str, int | str] = {"rounding": "RoundResponse"}
        places: list[Hashable] = [("y", row)]
        banks, ports = [S2_BANK], []
        if slot is not None:
            fields |= {"uses_x": True, "slot": slot}
            places.append(("x", slot))
            banks, ports = [S1_BANK, S2_BANK], [X_READ_PORT, X_WRITE_PORT]
        self._challenge_row(row, banks, fields, Effect(Counter.FRAMES, places, [*places, *ports]))

    def hint_row(self, row: int) -> None:
        results = Effect(Counter.FRAMES, [("y", row)])
        self._challenge_row(row, [T0_BANK], {"rounding": "RoundHint"}, results)
