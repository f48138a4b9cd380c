"""The packets of the hardware API as lists of words: building requests and reading replies."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from api.protocol import (
    HEADER,
    INSTRUCTION,
    KEY_WORD_BYTES,
    RUNS_ALONE,
    SEGMENT_BYTES,
    SHAPES,
    WORD_BYTES,
    Opcode,
    Segment,
)

# The fields of each opcode that has any, with its key in a slot.
INPUTS = {
    opcode: (shape.sdi,) if shape.sdi else shape.pdi
    for opcode, shape in SHAPES.items()
    if shape.sdi or shape.pdi
}
PUBLIC_OUTPUT = {opcode: shape.pdo for opcode, shape in SHAPES.items() if shape.pdo}
SECRET_OUTPUT = {opcode: shape.sdo for opcode, shape in SHAPES.items() if shape.sdo}

# Gives the lengths of the segments that carry a field of a given length.
Split = Callable[[int], list[int]]


@dataclass
class Request:
    """One instruction. Each packet's final word is sent with `last`; an empty one is not sent."""

    pdi: list[int]
    sdi: list[int] = field(default_factory=list)
    coins: bytes = b""
    kdi: list[int] = field(default_factory=list)

    @property
    def instruction(self) -> dict[str, int]:
        return INSTRUCTION.unpack(self.pdi[0])

    @property
    def runs_alone(self) -> bool:
        opcode, keeps_key = self.instruction["opcode"], self.instruction["keep_key"]
        return opcode in RUNS_ALONE or (opcode == Opcode.KEYGEN and bool(keeps_key))

    @property
    def overlaps(self) -> bool:
        """Whether a core may take the next instruction before this one's status."""
        return bool(self.instruction["overlap"]) and not self.runs_alone


def to_words(data: bytes, size: int = WORD_BYTES) -> list[int]:
    return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]


def to_bytes(words: Sequence[int]) -> bytes:
    return b"".join(word.to_bytes(WORD_BYTES, "little") for word in words)


def fewest_segments(length: int) -> list[int]:
    whole = max(length - 1, 0) // SEGMENT_BYTES
    return [SEGMENT_BYTES] * whole + [length - whole * SEGMENT_BYTES]


def random_segments(length: int) -> list[int]:
    """Any legal split, with empty segments at either end or within."""
    lengths = []
    while length > SEGMENT_BYTES or random.random() < 0.6:
        most = min(length, SEGMENT_BYTES) // WORD_BYTES
        lengths.append(WORD_BYTES * random.choice([0, most, random.randint(0, most)]))
        length -= lengths[-1]
    return [*lengths, length]


def frame(
    kind: int, data: bytes, *, final: bool = True, split: Split = fewest_segments
) -> list[int]:
    """The segments of one field. `final` says that no field follows it in its packet."""
    words = []
    lengths = split(len(data))
    for number, length in enumerate(lengths, 1):
        ends = number == len(lengths)
        words.append(
            HEADER.pack(kind=kind, end_of_type=ends, last_segment=ends and final, length=length)
        )
        words += to_words(data[:length])
        data = data[length:]
    return words


def request(
    opcode: Opcode,
    set_id: int = 0,
    *fields: bytes,
    coins: bytes = b"",
    split: Split = fewest_segments,
    streamed_key: bytes = b"",
    batch: int = 1,
    with_key: bytes | None = None,
    keep_key: bool = False,
    overlap: bool = False,
) -> Request:
    """A well-framed instruction with its input fields, in order. `with_key` is a key to bring."""
    shape = SHAPES[opcode]
    data = dict(zip(INPUTS.get(opcode, ()), fields, strict=True))
    if with_key is not None:
        assert shape.key, f"{opcode.name} uses no key"
        data[shape.key] = with_key
        shape = shape.with_key()
    kdi = to_words(streamed_key, KEY_WORD_BYTES)
    sdi = frame(shape.sdi, data[shape.sdi], split=split) if shape.sdi else []
    word = INSTRUCTION.pack(
        opcode=opcode,
        set_id=set_id,
        batch=batch,
        has_sdi=bool(sdi),
        has_kdi=bool(kdi),
        with_key=with_key is not None,
        keep_key=keep_key,
        overlap=overlap,
    )
    pdi = [word]
    for kind in shape.pdi:
        pdi += frame(kind, data[kind], final=kind == shape.pdi[-1], split=split)
    return Request(pdi, sdi, coins, kdi)


def unframe(words: Sequence[int], kind: Segment | None) -> bytes:
    """The one field of an output stream, which must be framed exactly as the protocol says."""
    if kind is None:
        assert not words, f"{len(words)} words came on a stream that should carry none"
        return b""
    data = b""
    at = 0
    while at < len(words):
        length = HEADER.unpack(words[at])["length"]
        end = at + 1 + -(-length // WORD_BYTES)
        data += to_bytes(words[at + 1 : end])[:length]
        at = end
    assert list(words) == frame(kind, data), f"the {kind.name} field is badly framed"
    return data
