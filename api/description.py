"""The terms in which a file of api/schemes/ describes its schemes.

A *set* is one choice of a scheme's parameters. A *family* is the schemes that share their code,
and usually holds one. docs/develop/adding-a-scheme.md shows a whole description.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Flag, auto
from typing import Literal, NamedTuple

SECRET_BYTES = 32

Security = Literal["broken", "research", "legacy", "draft", "standard"]


class Operation(Flag):
    """Named as the opcodes of protocol.py, and as pqa_operation in pqaccel.h."""

    KEYGEN = auto()
    ENCAPS = auto()
    DECAPS = auto()
    SIGN = auto()
    VERIFY = auto()
    ENCRYPT = auto()
    DECRYPT = auto()

    @property
    def names(self) -> list[str]:
        return [name for name, member in Operation.__members__.items() if member in self]


NO_OPERATIONS = Operation(0)
KEM = Operation.KEYGEN | Operation.ENCAPS | Operation.DECAPS
SIGNATURE = Operation.KEYGEN | Operation.SIGN | Operation.VERIFY
CIPHER = Operation.ENCRYPT | Operation.DECRYPT


@dataclass(frozen=True, kw_only=True)
class Scheme:
    name: str  # in C and SystemVerilog, such as MLKEM
    title: str  # for people, such as ML-KEM
    security: Security
    security_note: str  # the reason for the label, in one clause
    operations: Operation
    typical_set: str  # stands for the scheme where one set is measured
    signs_without_coins: bool = False
    cpu_only: Operation = NO_OPERATIONS  # those of `operations` that no core has
    # Not 0 if the core cannot hold the public key: this many operations may share one pass of the
    # key through kdi.
    kdi_batch: int = 0
    # Whether a private key can be well formed and yet not match the public key within it.
    needs_pairwise_check: bool = False
    stream_items: int = 64  # the length of the streams that the benchmark measures

    @property
    def rtl_operations(self) -> Operation:
        return self.operations & ~self.cpu_only


class Attempt(NamedTuple):
    """The coins of a single attempt, and which of them a verdict rejects."""

    coin_bytes: int
    first_draw: range = range(0)  # by DRAW_LIMIT
    second_draw: range = range(0)  # by REFUSED
    # With a caller's coins a rejection voids all later attempts. If that is common, a stream keeps
    # only so many in flight.
    most_to_void: int = 0


class ParameterSet:
    """What every set tells. A scheme subclasses it, and overrides the facts that apply to it.

    The number goes on the wire and the name into files, so neither ever changes.
    """

    id: int
    name: str
    scheme: Scheme

    @property
    def core(self) -> str | None:
        """The folder of rtl/ that usually runs the set."""
        return None

    @property
    def no_core_note(self) -> str | None:
        """Why no core runs the set, in one clause."""
        return None if self.core else "it has no core yet"

    @property
    def x509_oid(self) -> str | None:
        """The algorithm's identifier in X.509, with dots."""
        return None

    @property
    def public_key_bytes(self) -> int:
        raise NotImplementedError

    @property
    def private_key_bytes(self) -> int:
        raise NotImplementedError

    @property
    def ciphertext_bytes(self) -> int:
        return 0

    @property
    def secret_bytes(self) -> int:
        return SECRET_BYTES if Operation.ENCAPS in self.scheme.operations else 0

    @property
    def signature_bytes(self) -> int:
        return 0

    @property
    def max_message_bytes(self) -> int:
        """The longest message that ENCRYPT takes."""
        return 0

    @property
    def long_private_key_bytes(self) -> int:
        """A second form of the private key, which the host shortens before it loads it."""
        return 0

    @property
    def key_seed_bytes(self) -> int:
        """The coins of key generation, if they also load as a private key."""
        return 0

    @property
    def encaps_coin_bytes(self) -> int:
        """The coins of an encapsulation, or 0 if their count varies."""
        return 0

    @property
    def sign_coin_bytes(self) -> int:
        """The coins of a signature, or 0 if it takes none or their count varies."""
        return 0

    @property
    def max_context_bytes(self) -> int:
        """The longest context. Not 0 only if messages are framed as FIPS 204 frames them."""
        return 0

    def attempt(self, operation: Operation) -> Attempt | None:
        """One attempt at an operation that draws coins, if the core has single attempts."""
        return None

    @property
    def public_part(self) -> range:
        """The bytes of a private key that are no secret."""
        return range(0)

    def message_field(self, message: bytes) -> bytes:
        """The MESSAGE field that has a core sign or verify a message, with no context."""
        return message


@dataclass(frozen=True, kw_only=True)
class Core:
    name: str  # its folder in rtl/
    id: int  # in IDENTIFY's answer, so it never changes
    sets: Sequence[ParameterSet]
    demo_sets: Sequence[str] = ()  # those that `make demo` runs, if not all
    lacks: Operation = NO_OPERATIONS  # of its schemes' `rtl_operations`
    depth: int = 1  # the most requests in flight
    streams: bool = False  # whether it takes the flags with_key and keep_key

    @property
    def symbol(self) -> str:
        return self.name.upper().replace("-", "_")

    @property
    def operations(self) -> Operation:
        found = NO_OPERATIONS
        for entry in self.sets:
            found |= entry.scheme.rtl_operations
        return found & ~self.lacks


class CTable(NamedTuple):
    """Parameters for a scheme's C code: the macro PQA_<scheme>_SETS(X), with one X per set."""

    scheme: Scheme
    columns: str  # describes what follows each set's number and name
    rows: Mapping[ParameterSet, Sequence[object]]


@dataclass(frozen=True, kw_only=True)
class Family:
    """The `FAMILY` of a file in api/schemes/. The file's name is the family's.

    C code finds it by that name: pqa_<name>_find() in host/cpu/, and <name>_family in golden/.
    """

    sets: Sequence[ParameterSet]
    cores: Sequence[Core] = ()
    c_tables: Sequence[CTable] = ()
    c_constants: Mapping[str, int] = field(default_factory=dict)  # each becomes PQA_<key>
