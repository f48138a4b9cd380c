"""The parameter sets, as the library describes them."""

from __future__ import annotations

import ctypes
import difflib
import itertools
from dataclasses import dataclass
from typing import Any, Literal

from ._buffers import Bytes, span
from ._errors import UnknownSetError, UnsupportedError, check
from ._native import Pqa, library, pqa_set

Operation = Literal["keygen", "encaps", "decaps", "sign", "verify", "encrypt", "decrypt"]


@dataclass(frozen=True)
class ParameterSet:
    """A scheme with its parameters. A size is 0 where it does not apply."""

    name: str
    scheme: str
    core: str | None
    security: Literal["standard", "draft", "legacy", "research", "broken"]
    security_note: str
    operations: frozenset[Operation]
    public_key_bytes: int
    private_key_bytes: int
    seed_bytes: int
    ciphertext_bytes: int
    secret_bytes: int
    signature_bytes: int
    max_message_bytes: int
    max_context_bytes: int

    @property
    def is_insecure(self) -> bool:
        """Whether a device needs `allow_insecure` for it."""
        return self.security in ("research", "broken")

    def __str__(self) -> str:
        return self.name


def operations_in(mask: int) -> frozenset[Operation]:
    bits = (1 << bit for bit in range(mask.bit_length()) if mask >> bit & 1)
    return frozenset(library.pqa_operation_name(bit).decode() for bit in bits)


def _describe(native: pqa_set) -> ParameterSet:
    sizes = (name for name in ParameterSet.__annotations__ if name.endswith("_bytes"))
    return ParameterSet(
        name=native.name.decode(),
        scheme=native.scheme.decode(),
        core=native.core.decode() or None,
        security=library.pqa_security_label(native.security).decode(),
        security_note=native.security_note.decode(),
        operations=operations_in(native.operations),
        **{name: getattr(native, name) for name in sizes},
    )


_POINTERS = {
    pointer.contents.name.decode(): pointer
    for pointer in itertools.takewhile(bool, map(library.pqa_set_at, itertools.count()))
}
_SETS = {name: _describe(pointer.contents) for name, pointer in _POINTERS.items()}


def pointer_to(chosen: ParameterSet) -> Any:
    return _POINTERS[chosen.name]


def set_at(pointer: Any) -> ParameterSet:
    return _SETS[pointer.contents.name.decode()]


def require(chosen: ParameterSet, operation: Operation) -> None:
    """Comes before any length is judged, since the set then has none."""
    if operation not in chosen.operations:
        has = ", ".join(sorted(chosen.operations))
        raise UnsupportedError(f"{chosen} has no {operation}, only {has}")


def sets(*, allow_insecure: bool = False) -> list[ParameterSet]:
    """The sets, without those that are broken or only for research unless they are asked for."""
    return [each for each in _SETS.values() if allow_insecure or not each.is_insecure]


def find_set(name: str | ParameterSet) -> ParameterSet:
    """The set of this name, in any letter case."""
    wanted = str(name).lower()
    if wanted in _SETS:
        return _SETS[wanted]
    near = difflib.get_close_matches(wanted, _SETS, n=1)
    advice = f"did you mean {near[0]!r}?" if near else "pqaccel.sets() lists them"
    raise UnknownSetError(f"there is no set {name!r}; {advice}")


def sealed_set(start: Bytes) -> ParameterSet:
    """The set that a sealed file names. Its first 261 bytes are always enough."""
    found, error = ctypes.POINTER(pqa_set)(), ctypes.create_string_buffer(Pqa.ERROR_BYTES)
    check(library.pqa_sealed_set(found, error, len(error), *span(start)), error.value)
    return set_at(found)
