"""Calls the parts of the golden model's HQC. Whole operations are also in golden.model.

A polynomial is its N bytes, a list is its positions, and the symbols are those of
docs/schemes/hqc/formats.md.
"""

import ctypes
from collections.abc import Sequence
from ctypes import byref, c_int32, c_size_t, c_uint8, c_uint32, c_void_p, create_string_buffer
from dataclasses import dataclass

from api.schemes.hqc import HQC_SETS, HqcSet
from golden.model import Result, _Coins, _library, _result, _sized, _with_key

SETS = {entry.name: entry for entry in HQC_SETS}
_LARGEST = max(HQC_SETS, key=lambda entry: entry.n)
_Positions = c_uint32 * _LARGEST.r
_SEEDS = "a", "d", "rho", "ek_hash", "theta", "accepted", "rejected"


@dataclass(frozen=True)
class Trace:
    """The values inside an operation. Those that it does not have are zero."""

    result: Result
    # Key generation, which loading a private key repeats.
    a: bytes
    sigma: bytes
    d: bytes
    rho: bytes
    y: list[int]
    x: list[int]
    y_candidates: int  # that each list read
    x_candidates: int
    h: bytes
    s: bytes
    ek_hash: bytes
    # Encryption, which decapsulation repeats.
    m: bytes
    accepted: bytes  # the secret of a ciphertext that encrypts again to itself
    theta: bytes
    r2: list[int]
    e: list[int]
    r1: list[int]
    # Decapsulation.
    noisy: bytes  # v + cut(u y), which the inner decoder is given
    outer_word: bytes  # what it gives the outer decoder
    reencrypted: bytes
    rejected: bytes  # the secret of any other ciphertext


class _Trace(ctypes.Structure):
    _fields_ = (
        *((name, _Positions) for name in ("y", "x")),
        *((name, c_uint32) for name in ("y_candidates", "x_candidates")),
        *((name, _Positions) for name in ("r2", "e", "r1")),
        *((name, c_uint8 * HqcSet.seed_bytes) for name in _SEEDS),
        *((name, c_uint8 * _LARGEST.k) for name in ("sigma", "m")),
        *((name, c_uint8 * _LARGEST.polynomial_bytes) for name in ("h", "s", "noisy")),
        ("outer_word", c_uint8 * _LARGEST.n1),
        ("reencrypted", c_uint8 * _LARGEST.ciphertext_bytes),
    )

    def read(self, entry: HqcSet, result: Result) -> Trace:
        weights = {"y": entry.w, "x": entry.w, "r2": entry.r, "e": entry.r, "r1": entry.r}
        sizes = dict.fromkeys(_SEEDS, entry.seed_bytes) | {
            "sigma": entry.k,
            "m": entry.k,
            "h": entry.polynomial_bytes,
            "s": entry.polynomial_bytes,
            "noisy": entry.code_bytes,
            "outer_word": entry.n1,
            "reencrypted": entry.ciphertext_bytes,
        }
        values = {name: getattr(self, name)[:weight] for name, weight in weights.items()}
        values |= {name: bytes(getattr(self, name))[:size] for name, size in sizes.items()}
        return Trace(
            result, y_candidates=self.y_candidates, x_candidates=self.x_candidates, **values
        )


def trace_keygen(set_name: str, coins: bytes) -> Trace:
    entry = SETS[set_name]
    pk = create_string_buffer(entry.public_key_bytes)
    sk = create_string_buffer(entry.private_key_bytes)
    source, trace = _Coins(bytes(coins), len(coins)), _Trace()
    code = _library().hqc_trace_keygen(entry.id, pk, sk, byref(source), byref(trace))
    return trace.read(entry, _result(code, source, pk=pk, sk=sk))


def trace_encaps(set_name: str, pk: bytes, coins: bytes) -> Trace:
    entry = SETS[set_name]
    ct, ss = create_string_buffer(entry.ciphertext_bytes), create_string_buffer(entry.secret_bytes)
    source, trace = _Coins(bytes(coins), len(coins)), _Trace()

    def run(key: c_void_p) -> Result:
        code = _library().hqc_trace_encaps(key, ct, ss, byref(source), byref(trace))
        return _result(code, source, ct=ct, ss=ss)

    return trace.read(entry, _with_key("public", set_name, pk, run))


def trace_decaps(set_name: str, sk: bytes, ct: bytes) -> Trace:
    entry = SETS[set_name]
    ct = _sized("ciphertext", ct, entry.ciphertext_bytes)
    ss, trace = create_string_buffer(entry.secret_bytes), _Trace()

    def run(key: c_void_p) -> Result:
        return _result(_library().hqc_trace_decaps(key, ss, ct, byref(trace)), ss=ss)

    return trace.read(entry, _with_key("private", set_name, sk, run))


def _call(name: str, set_name: str, *arguments: object, returns: type | None = None) -> int:
    """Calls a function whose first argument is the set."""
    set_of, function = _library()["hqc_parameters_of"], _library()[f"hqc_{name}"]
    set_of.restype, function.restype = c_void_p, returns
    return int(function(c_void_p(set_of(SETS[set_name].id)), *arguments) or 0)


def _written(name: str, set_name: str, size: int, *arguments: object) -> bytes:
    """The same, for one whose second is an output of `size` bytes."""
    out = create_string_buffer(size)
    _call(name, set_name, out, *arguments)
    return out.raw


def expand(set_name: str, rho: bytes) -> bytes:
    seed = _sized("seed", rho, HqcSet.seed_bytes)
    return _written("expand", set_name, SETS[set_name].polynomial_bytes, seed)


def key_list(set_name: str, stream: bytes) -> tuple[list[int], int]:
    """The w positions, and the number of 3-byte candidates that they took."""
    positions, available = _Positions(), c_size_t(len(stream) // 3)
    read = _call("key_list", set_name, positions, bytes(stream), available, returns=c_size_t)
    if read == 0:
        raise ValueError("the stream ends before the list is full")
    return positions[: SETS[set_name].w], read


def noise_list(set_name: str, stream: bytes) -> list[int]:
    """The r positions from 4r bytes."""
    positions, weight = _Positions(), SETS[set_name].r
    _call("noise_list", set_name, positions, _sized("stream", stream, 4 * weight))
    return positions[:weight]


def multiply(set_name: str, dense: bytes, positions: Sequence[int]) -> bytes:
    """The product with a list of any length. The spare bits of `dense` are ignored."""
    entry = SETS[set_name]
    if not all(0 <= position < entry.n for position in positions):
        raise ValueError(f"a position is not below {entry.n}")
    size, listed = entry.polynomial_bytes, (c_uint32 * len(positions))(*positions)
    dense = _sized("polynomial", dense, size)
    return _written("multiply", set_name, size, dense, listed, c_size_t(len(positions)))


def field_multiply(a: int, b: int) -> int:
    return int(_library().hqc_field_multiply(a, b)) & 0xFF


def field_inverse(a: int) -> int:
    """The inverse in GF(256), or 0 for 0."""
    return int(_library().hqc_field_inverse(a)) & 0xFF


@dataclass(frozen=True)
class Correction:
    """What the outer decoder found."""

    # Whether a codeword lies within t bytes. If none does, another decoder may give another m.
    ok: bool
    m: bytes
    syndromes: bytes  # the word's values at alpha to alpha^2t
    locator: bytes  # 2t + 1 coefficients, the lowest first, which is 1
    errors: bytes  # what was added to each byte of the word


class _Correction(ctypes.Structure):
    _fields_ = (
        ("syndromes", c_uint8 * (2 * _LARGEST.t)),
        ("locator", c_uint8 * (2 * _LARGEST.t + 1)),
        ("errors", c_uint8 * _LARGEST.n1),
    )


def outer_encode(set_name: str, m: bytes) -> bytes:
    entry = SETS[set_name]
    return _written("outer_encode", set_name, entry.n1, _sized("message", m, entry.k))


def outer_decode(set_name: str, word: bytes) -> Correction:
    entry = SETS[set_name]
    m, found, word = create_string_buffer(entry.k), _Correction(), _sized("word", word, entry.n1)
    ok = _call("outer_decode", set_name, m, word, byref(found), returns=ctypes.c_bool)
    return Correction(
        bool(ok),
        m.raw,
        bytes(found.syndromes)[: 2 * entry.t],
        bytes(found.locator)[: 2 * entry.t + 1],
        bytes(found.errors)[: entry.n1],
    )


def inner_encode(byte: int) -> bytes:
    """One copy, of 16 bytes."""
    codeword = create_string_buffer(HqcSet.inner_bytes)
    _library().hqc_inner_encode(codeword, byte)
    return codeword.raw


def _block(set_name: str, block: bytes) -> bytes:
    return _sized("block", block, HqcSet.inner_bytes * SETS[set_name].copies)


def inner_transform(set_name: str, block: bytes) -> list[int]:
    """The Hadamard transform F of a block of all the copies."""
    transform = (c_int32 * (8 * HqcSet.inner_bytes))()
    _call("inner_transform", set_name, transform, _block(set_name, block))
    return list(transform)


def inner_decode(set_name: str, block: bytes) -> int:
    return _call("inner_decode", set_name, _block(set_name, block), returns=c_uint8)


def encode(set_name: str, m: bytes) -> bytes:
    """Both codes: k bytes to V."""
    entry = SETS[set_name]
    return _written("encode", set_name, entry.code_bytes, _sized("message", m, entry.k))
