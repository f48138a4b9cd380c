"""What the package uses of pqaccel.h. A test compiles each of these against the header.

ctypes releases the GIL for every call.
"""

import ctypes
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint, c_uint32, c_uint64, c_void_p
from enum import IntEnum
from pathlib import Path
from typing import Any


class Pqa(IntEnum):
    """Each is the constant of this name after PQA_."""

    OK = 0
    REFUSED = 1
    ERR_ARGUMENT = 2
    ERR_LENGTH = 3
    ERR_KEY = 4
    ERR_FEW_COINS = 5
    ERR_BAD_COINS = 6
    ERR_UNSUPPORTED = 7
    ERR_NOT_IN_RTL = 8
    ERR_BUSY = 9
    ERR_UNKNOWN_DEVICE = 10
    ERR_WRONG_CORE = 11
    ERR_TIMEOUT = 12
    ERR_DEVICE = 13
    ERR_SYSTEM = 14
    ERR_INSECURE = 16

    REQUIRE_RTL = 1
    PORTABLE_CPU = 2
    SKIP_KEY_CHECK = 4
    ALLOW_INSECURE = 8

    RAN_NOWHERE = 0
    RAN_ON_RTL = 2

    PUBLIC_KEY = 0
    PRIVATE_KEY = 1
    KEY_PEM = 0
    KEY_DER = 1

    FORM_MESSAGE = 0
    FORM_DIGEST = 1
    FORM_MU = 2
    FORM_FORMATTED = 3
    DETERMINISTIC = 1

    ERROR_BYTES = 256
    KEY_FILE_ERROR_BYTES = 4096


class pqa_set(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("scheme", c_char_p),
        ("core", c_char_p),
        ("security", c_int),
        ("security_note", c_char_p),
        ("operations", c_uint),
        ("public_key_bytes", c_size_t),
        ("private_key_bytes", c_size_t),
        ("ciphertext_bytes", c_size_t),
        ("secret_bytes", c_size_t),
        ("signature_bytes", c_size_t),
        ("no_core_note", c_char_p),
        ("max_message_bytes", c_size_t),
        ("long_private_key_bytes", c_size_t),
        ("seed_bytes", c_size_t),
        ("oid", c_char_p),
        ("max_context_bytes", c_size_t),
    )


class pqa_options(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("flags", c_uint32),
        ("timeout_ms", c_uint32),
        ("trace", c_void_p),
    )


class pqa_report(ctypes.Structure):
    _fields_ = (
        ("ran_on", c_int),
        ("cycles", c_uint64),
        ("key_load_cycles", c_uint64),
        ("key_loads", c_uint64),
        ("coin_bytes", c_uint64),
        ("key_check_cycles", c_uint64),
    )


class pqa_signature_options(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("flags", c_uint32),
        ("form", c_int),
        ("context", c_char_p),
        ("context_len", c_size_t),
        ("prehash", c_char_p),
    )


class pqa_bytes(ctypes.Structure):
    _fields_ = (("data", c_char_p), ("len", c_size_t))


READ = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t, POINTER(c_size_t))
WRITE = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t)


class pqa_io(ctypes.Structure):
    _fields_ = (("context", c_void_p), ("read", READ), ("write", WRITE))


_STATUS = _ENUM = c_int
_DEVICE = _KEY = _VERDICTS = c_void_p
_COUNT = c_size_t
_SPAN = (c_void_p, c_size_t)
_NEW = POINTER(c_void_p)
_LENGTH = POINTER(c_size_t)
_SET = POINTER(pqa_set)
_MESSAGES = POINTER(pqa_bytes)
_OPTIONS = POINTER(pqa_signature_options)

# The result, and then the arguments.
PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "pqa_version": (c_char_p,),
    "pqa_operation_name": (c_char_p, _ENUM),
    "pqa_security_label": (c_char_p, _ENUM),
    "pqa_set_at": (_SET, _COUNT),
    "pqa_wipe": (None, *_SPAN),
    "pqa_device_open": (_STATUS, _NEW, *_SPAN, c_char_p, POINTER(pqa_options)),
    "pqa_device_close": (None, _DEVICE),
    "pqa_device_rtl_operations": (_STATUS, _DEVICE, POINTER(c_uint), _SET),
    "pqa_device_zeroise": (_STATUS, _DEVICE),
    "pqa_device_interrupt": (None, _DEVICE),
    "pqa_device_resume": (None, _DEVICE),
    "pqa_last_error": (c_char_p, _DEVICE),
    "pqa_last_report": (POINTER(pqa_report), _DEVICE),
    "pqa_key_load_public": (_STATUS, _DEVICE, _NEW, _SET, *_SPAN),
    "pqa_key_load_private": (_STATUS, _DEVICE, _NEW, _SET, *_SPAN),
    "pqa_derive_public_key": (_STATUS, _DEVICE, *_SPAN, _SET, *_SPAN),
    "pqa_key_free": (None, _KEY),
    "pqa_key_file_read": (_STATUS, *_SPAN, _LENGTH, *_SPAN, POINTER(_SET), _ENUM, *_SPAN),
    "pqa_key_file_room": (c_size_t, _SET, _ENUM),
    "pqa_key_file_write": (_STATUS, *_SPAN, _LENGTH, *_SPAN, _SET, _ENUM, _ENUM, *_SPAN * 2),
    "pqa_keygen_batch": (_STATUS, _DEVICE, _COUNT, *_SPAN * 2, _SET, *_SPAN),
    "pqa_encaps_batch": (_STATUS, _KEY, _COUNT, *_SPAN * 3),
    "pqa_decaps_batch": (_STATUS, _KEY, _COUNT, _VERDICTS, *_SPAN * 2),
    "pqa_encrypt_batch": (_STATUS, _KEY, _COUNT, *_SPAN, _MESSAGES, *_SPAN),
    "pqa_decrypt_batch": (_STATUS, _KEY, _COUNT, _VERDICTS, *_SPAN, _LENGTH, *_SPAN),
    "pqa_sign_batch_ex": (_STATUS, _KEY, _COUNT, *_SPAN, _MESSAGES, _OPTIONS, *_SPAN),
    "pqa_verify_batch_ex": (_STATUS, _KEY, _COUNT, _VERDICTS, _MESSAGES, *_SPAN, _OPTIONS),
    "pqa_encaps_with_key_batch": (
        _STATUS,
        _DEVICE,
        _COUNT,
        _VERDICTS,
        *_SPAN * 2,
        _SET,
        *_SPAN * 2,
    ),
    "pqa_decaps_with_key_batch": (_STATUS, _DEVICE, _COUNT, _VERDICTS, *_SPAN, _SET, *_SPAN * 2),
    "pqa_verify_with_key_batch": (
        *(_STATUS, _DEVICE, _COUNT, _VERDICTS, _SET),
        *(*_SPAN, _MESSAGES, *_SPAN, _OPTIONS),
    ),
    "pqa_sign_begin_ex": (_STATUS, _KEY, _OPTIONS, *_SPAN),
    "pqa_verify_begin_ex": (_STATUS, _KEY, _OPTIONS),
    "pqa_message_update": (_STATUS, _KEY, *_SPAN),
    "pqa_sign_finish": (_STATUS, _KEY, *_SPAN),
    "pqa_verify_finish": (_STATUS, _KEY, *_SPAN),
    "pqa_message_cancel": (None, _KEY),
    "pqa_sealed_bytes": (c_size_t, _SET, _COUNT),
    "pqa_sealed_set": (_STATUS, POINTER(_SET), *_SPAN * 2),
    "pqa_seal": (_STATUS, _KEY, *_SPAN * 3),
    "pqa_open": (_STATUS, _KEY, *_SPAN, _LENGTH, *_SPAN),
    "pqa_seal_stream": (_STATUS, _KEY, POINTER(pqa_io), *_SPAN),
    "pqa_open_stream": (_STATUS, _KEY, POINTER(pqa_io)),
}


def _load() -> ctypes.CDLL:
    try:
        loaded = ctypes.CDLL(str(Path(__file__).with_name("libpqaccel.so")))
    except OSError as error:
        raise ImportError(
            f"pqaccel cannot load its library: {error}. It must be installed by pip, on x86-64 "
            "Linux with OpenSSL 3's libcrypto.so.3"
        ) from None
    for name, (result, *arguments) in PROTOTYPES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded


library = _load()
