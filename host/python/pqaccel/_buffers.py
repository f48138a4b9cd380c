"""Python's bytes as the library's arguments, and back."""

from __future__ import annotations

import ctypes
import operator
import os
from collections.abc import Iterable, Sequence
from typing import Literal, TypeVar

from ._errors import ArgumentError, LengthError, SystemFailure
from ._native import Pqa, library, pqa_bytes, pqa_signature_options

Bytes = bytes | bytearray | memoryview
Span = tuple[object, int]
MessageForm = Literal["message", "digest", "mu", "formatted"]
Item = TypeVar("Item")

_FORMS = {
    "message": Pqa.FORM_MESSAGE,
    "digest": Pqa.FORM_DIGEST,
    "mu": Pqa.FORM_MU,
    "formatted": Pqa.FORM_FORMATTED,
}
_libc = ctypes.CDLL(None, use_errno=True)


def view_of(data: Bytes) -> memoryview:
    """Whatever has a buffer will do, but not a str, which ctypes would take for wide characters."""
    view = memoryview(data)
    return view.cast("B") if view.c_contiguous and view.nbytes else memoryview(view.tobytes())


class Buffer:
    """Bytes that are wiped when they are dropped. ctypes passes it as a pointer."""

    # The module's names may be gone when the last buffers are.
    _wipe = library.pqa_wipe
    _as_parameter_ = (ctypes.c_char * 0)()

    def __init__(self, size: int) -> None:
        self._as_parameter_ = ctypes.create_string_buffer(size)
        self.view = memoryview(self._as_parameter_).cast("B") if size else memoryview(bytearray())

    @classmethod
    def copy_of(cls, data: Bytes) -> Buffer:
        view = view_of(data)
        copy = cls(len(view))
        copy.view[:] = view
        return copy

    @classmethod
    def random(cls, size: int) -> Buffer:
        """os.urandom() would leave a copy that cannot be wiped."""
        drawn = cls(size)
        if _libc.getentropy(drawn, ctypes.c_size_t(size)) != 0:
            cause = os.strerror(ctypes.get_errno())
            raise SystemFailure(f"the system gave no random bytes: {cause}")
        return drawn

    @property
    def span(self) -> Span:
        return self, len(self.view)

    def items(self, size: int) -> list[bytes]:
        return [self.view[at : at + size].tobytes() for at in range(0, len(self.view), size or 1)]

    def wipe(self) -> None:
        self._wipe(self._as_parameter_, len(self._as_parameter_))

    __del__ = wipe


def span(data: Bytes) -> Span:
    return (data, len(data)) if isinstance(data, bytes) else Buffer.copy_of(data).span


def coin_span(coins: Bytes | None) -> Span:
    return (None, 0) if coins is None else span(coins)


def joined(items: Sequence[Bytes], size: int, what: str) -> Span:
    """Each is measured, or a long item and a short one would pass for two good ones."""
    whole = Buffer(len(items) * size)
    for index, view in enumerate(map(view_of, items)):
        if len(view) != size:
            place = f"item {index}: " if len(items) > 1 else ""
            raise LengthError(f"{place}{what} has {size} bytes, and this one has {len(view)}")
        whole.view[index * size : (index + 1) * size] = view
    return whole.span


class Messages:
    """A list of messages of any lengths. ctypes passes it as an array of pqa_bytes."""

    def __init__(self, messages: Iterable[Bytes]) -> None:
        texts = [each if isinstance(each, bytes) else view_of(each).tobytes() for each in messages]
        self.count = len(texts)
        self.size = sum(map(len, texts))
        self._texts = texts
        self._array = (pqa_bytes * len(texts))(*(pqa_bytes(text, len(text)) for text in texts))
        self._as_parameter_ = ctypes.cast(self._array, ctypes.POINTER(pqa_bytes))


class Verdicts:
    """The status of each item of a stream."""

    def __init__(self, count: int) -> None:
        self._as_parameter_ = (ctypes.c_int * count)()

    def keep(self, results: Iterable[Item]) -> list[Item | None]:
        pairs = zip(results, self._as_parameter_, strict=True)
        return [result if verdict == Pqa.OK else None for result, verdict in pairs]


class Signatures:
    """A signature of the wrong length is one that does not verify, and spoils no other."""

    def __init__(self, signatures: Iterable[Bytes], size: int, messages: Messages) -> None:
        views = [view_of(signature) for signature in signatures]
        check_counts(signatures=len(views), messages=messages.count)
        self._fit = [len(view) == size for view in views]
        self.span = joined(
            [v if len(v) == size else bytes(size) for v in views], size, "a signature"
        )
        self.verdicts = Verdicts(len(views))

    def are_valid(self) -> list[bool]:
        return [bool(fits) for fits in self.verdicts.keep(self._fit)]


def check_counts(**counts: int) -> None:
    if len(set(counts.values())) > 1:
        found = " and ".join(f"{count} {name}" for name, count in counts.items())
        raise ArgumentError(f"the lists must be equally long, but there are {found}")


def checked_count(count: int) -> int:
    """ctypes would cut a larger one short in silence."""
    if not 0 <= operator.index(count) < 1 << 31:
        raise ArgumentError(f"the count must be from 0 to 2**31 - 1, and is {count}")
    return operator.index(count)


def c_string(text: str) -> bytes:
    if "\0" in text:
        raise ArgumentError(f"{text!r} has a zero character")
    return os.fsencode(text)


def signature_options(
    context: Bytes | None, prehash: str | None, form: MessageForm, deterministic: bool = False
) -> pqa_signature_options:
    if form not in _FORMS:
        raise ArgumentError(f"the form {form!r} is none of {', '.join(_FORMS)}")
    text = b"" if context is None else view_of(context).tobytes()
    return pqa_signature_options(
        size=ctypes.sizeof(pqa_signature_options),
        flags=Pqa.DETERMINISTIC if deterministic else 0,
        form=_FORMS[form],
        context=text,
        context_len=len(text),
        prehash=None if prehash is None else c_string(prehash),
    )
