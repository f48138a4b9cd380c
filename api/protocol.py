"""Encodings of the hardware API. docs/integrate/hardware-api.md explains the protocol.

These numbers are a public interface: add to them, and never change or reuse one.
"""

from enum import IntEnum
from typing import NamedTuple

from api.sets import CORES

VERSION = 1
WORD_BYTES = 8
KEY_WORD_BYTES = 16  # of kdi
IDENTITY_MAGIC = 0x5051  # "PQ"
# One word with the fields of IDENTITY, then a bitmap in which bit n stands for set n.
IDENTITY_BYTES = WORD_BYTES + 256 // 8
# The most that a segment can carry when another of the same type follows it.
SEGMENT_BYTES = 0xFFF8
# A draw that is rejected this many times in a row fails the operation.
DRAW_LIMIT = 256
# The batch count that asks for a single attempt at an operation whose draws may be rejected.
ONE_ATTEMPT = 0


class Opcode(IntEnum):
    IDENTIFY = 1
    LOAD_PUBLIC = 2
    LOAD_PRIVATE = 3
    KEYGEN = 4
    ENCAPS = 5
    DECAPS = 6
    SIGN = 7
    VERIFY = 8
    ZEROISE = 9
    ENCRYPT = 10
    DECRYPT = 11


class Segment(IntEnum):
    """Segment types. 0xE and 0xF are never used, so a header cannot be taken for a status."""

    IDENTITY = 1
    PUBLIC_KEY = 2
    PRIVATE_KEY = 3
    CIPHERTEXT = 4
    SECRET = 5
    MESSAGE = 6
    SIGNATURE = 7
    PLAINTEXT = 8  # a byte that holds the message's length, the message, and zeros


class Shape(NamedTuple):
    """What an opcode needs, reads and writes. Each stream but pdi carries at most one field."""

    key: Segment | None = None  # from its slot, or with `with_key` from the request
    pdi: tuple[Segment, ...] = ()
    sdi: Segment | None = None
    draws_coins: bool = False  # SIGN does only on a core whose signatures are random
    pdo: Segment | None = None
    sdo: Segment | None = None

    def with_key(self) -> "Shape":
        """The shape of a request that brings its key: first on pdi if public, or else on sdi."""
        if self.key == Segment.PUBLIC_KEY:
            return self._replace(key=None, pdi=(self.key, *self.pdi))
        if self.key == Segment.PRIVATE_KEY:
            return self._replace(key=None, sdi=self.key)
        raise ValueError("this opcode uses no key")


SHAPES = {
    Opcode.IDENTIFY: Shape(pdo=Segment.IDENTITY),
    Opcode.LOAD_PUBLIC: Shape(pdi=(Segment.PUBLIC_KEY,)),
    Opcode.LOAD_PRIVATE: Shape(sdi=Segment.PRIVATE_KEY),
    Opcode.KEYGEN: Shape(draws_coins=True, pdo=Segment.PUBLIC_KEY, sdo=Segment.PRIVATE_KEY),
    Opcode.ENCAPS: Shape(
        key=Segment.PUBLIC_KEY, draws_coins=True, pdo=Segment.CIPHERTEXT, sdo=Segment.SECRET
    ),
    Opcode.DECAPS: Shape(key=Segment.PRIVATE_KEY, pdi=(Segment.CIPHERTEXT,), sdo=Segment.SECRET),
    Opcode.SIGN: Shape(
        key=Segment.PRIVATE_KEY, pdi=(Segment.MESSAGE,), draws_coins=True, pdo=Segment.SIGNATURE
    ),
    Opcode.VERIFY: Shape(key=Segment.PUBLIC_KEY, pdi=(Segment.MESSAGE, Segment.SIGNATURE)),
    Opcode.ZEROISE: Shape(),
    Opcode.ENCRYPT: Shape(
        key=Segment.PUBLIC_KEY, sdi=Segment.MESSAGE, draws_coins=True, pdo=Segment.CIPHERTEXT
    ),
    Opcode.DECRYPT: Shape(
        key=Segment.PRIVATE_KEY, pdi=(Segment.CIPHERTEXT,), sdo=Segment.PLAINTEXT
    ),
}
# These wait for every earlier status, and ignore `overlap`. So does a KEYGEN with `keep_key`.
RUNS_ALONE = (Opcode.IDENTIFY, Opcode.LOAD_PUBLIC, Opcode.LOAD_PRIVATE, Opcode.ZEROISE)


class Outcome(IntEnum):
    SUCCESS = 0xE
    FAILURE = 0xF


class Cause(IntEnum):
    NONE = 0
    # Found by the shell.
    BAD_OPCODE = 1
    BAD_SET = 2
    BAD_BATCH = 3
    BAD_FLAGS = 4  # a flag does not suit the opcode or the core, or a reserved bit is set
    BAD_TYPE = 5
    BAD_LENGTH = 6  # also a packet that ends early or late
    NO_KEY = 7
    # Found by the scheme.
    REFUSED = 16  # a ciphertext that does not decapsulate, or a signature that does not verify
    DRAW_LIMIT = 17
    TOO_LONG = 18  # a message to encrypt
    # A key with several faults reports the one with the lowest number.
    KEY_ELEMENT = 32  # a field element is not below p
    KEY_MODULUS = 33  # a hidden modulus is even, or lacks its top bit
    KEY_UNIT = 34  # W is 0, or not below its modulus
    KEY_PROPORTIONAL = 35  # f is proportional to h
    KEY_HEADER = 36  # the key's first bytes name another format or set
    KEY_POSITION = 37  # a position is beyond the polynomial
    KEY_REPEAT = 38  # a position is listed twice
    KEY_HASH = 39  # the stored hash is not that of the public key
    KEY_SPARE_BIT = 40  # a bit beyond the last coefficient of a polynomial is set


# The cores' numbers stand with their schemes, in api/schemes/.
Core = IntEnum("Core", {core.symbol: core.id for core in CORES.values()})  # type: ignore[misc]


class Field(NamedTuple):
    lsb: int
    width: int


class Layout:
    """The fields of a 64-bit word. Bits outside them are reserved, and zero."""

    def __init__(self, **fields: Field) -> None:
        self.fields = fields

    def pack(self, **values: int) -> int:
        word = 0
        for name, value in values.items():
            field = self.fields[name]
            if value >> field.width:
                raise ValueError(f"{name} = {value} does not fit in {field.width} bits")
            word |= value << field.lsb
        return word

    def unpack(self, word: int) -> dict[str, int]:
        return {name: word >> f.lsb & (1 << f.width) - 1 for name, f in self.fields.items()}


INSTRUCTION = Layout(
    opcode=Field(60, 4),
    set_id=Field(52, 8),
    batch=Field(44, 8),
    has_sdi=Field(43, 1),
    has_kdi=Field(42, 1),
    with_key=Field(41, 1),  # the key travels with the request, and touches no slot
    keep_key=Field(40, 1),  # KEYGEN fills the private slot, and sends nothing on sdo
    overlap=Field(39, 1),  # the next instruction may be taken before this one's status
)
HEADER = Layout(
    kind=Field(60, 4),
    end_of_type=Field(59, 1),
    last_segment=Field(58, 1),
    length=Field(0, 16),
)
# Both counts stop at their largest value rather than wrap.
STATUS = Layout(
    outcome=Field(60, 4),
    cause=Field(52, 8),
    coin_bytes=Field(32, 20),
    cycles=Field(0, 32),
)
# A core of release 0.1.0 has zeros below `core`. It runs one request at a time, and refuses the
# three flags of streams, `overlap` too.
IDENTITY = Layout(
    magic=Field(48, 16),
    version=Field(40, 8),
    core=Field(32, 8),
    depth=Field(24, 8),  # the most requests in flight
    has_with_key=Field(23, 1),
    has_keep_key=Field(22, 1),
    has_fixed_coins=Field(21, 1),  # every request takes a known count, and none is read ahead
    operations=Field(0, 16),  # bit n says that some set of the core runs opcode n
)
