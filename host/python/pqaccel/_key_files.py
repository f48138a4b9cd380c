"""PEM and DER, as the command reads and writes them."""

import ctypes
import warnings
from typing import Literal

from ._buffers import Buffer, Bytes
from ._errors import ArgumentError, check
from ._native import Pqa, library, pqa_set
from ._sets import ParameterSet, pointer_to, set_at

KeyFormat = Literal["pem", "der"]
_FORMATS = {"pem": Pqa.KEY_PEM, "der": Pqa.KEY_DER}


def read(data: Bytes, kind: int, expected: ParameterSet | None) -> tuple[ParameterSet, Buffer]:
    file = Buffer.copy_of(data)
    key, length = Buffer(len(file.view)), ctypes.c_size_t()
    message = ctypes.create_string_buffer(Pqa.KEY_FILE_ERROR_BYTES)
    # The library writes to this pointer, so it is a new one.
    found = ctypes.pointer(pointer_to(expected).contents) if expected else ctypes.POINTER(pqa_set)()
    status = library.pqa_key_file_read(
        *key.span, length, message, len(message), found, kind, *file.span
    )
    check(status, message.value)
    if message.value:
        warnings.warn(message.value.decode(), stacklevel=3)
    return set_at(found), Buffer.copy_of(key.view[: length.value])


def write(key: Buffer, kind: int, chosen: ParameterSet, format: KeyFormat) -> bytes:
    if format not in _FORMATS:
        raise ArgumentError(f"the format {format!r} is neither 'pem' nor 'der'")
    file, length = Buffer(library.pqa_key_file_room(pointer_to(chosen), kind)), ctypes.c_size_t()
    error = ctypes.create_string_buffer(Pqa.KEY_FILE_ERROR_BYTES)
    what = pointer_to(chosen), kind, _FORMATS[format], *key.span
    check(
        library.pqa_key_file_write(*file.span, length, error, len(error), *what, None, 0),
        error.value,
    )
    return file.view[: length.value].tobytes()
