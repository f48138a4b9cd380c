"""Calls the golden model's NTRUEncrypt. Keys, `encaps` and `decaps` are in golden.model."""

import ctypes
from collections.abc import Sequence
from ctypes import byref, c_size_t, c_uint8, c_uint16, c_uint32, c_void_p, create_string_buffer
from dataclasses import dataclass
from enum import Flag, auto

from api.schemes.ntru import NTRU_SETS, NtruSet
from golden.model import Result, _Coins, _library, _result, _sized, _with_key

SETS = {entry.name: entry for entry in NTRU_SETS}
_LARGEST = max(NTRU_SETS, key=lambda entry: entry.n)


class Fault(Flag):
    """The checks of decryption. The reference software lacks the last two."""

    WEIGHT = auto()
    PAIR = auto()
    LENGTH = auto()
    PADDING = auto()
    REENCRYPT = auto()
    LAST_TRIT = auto()
    SPARE_BITS = auto()


@dataclass(frozen=True)
class Trace:
    """The values inside a decryption, or inside the last attempt of an encryption."""

    result: Result
    faults: Fault
    igf_blocks: int  # the counter blocks that were needed
    mgf_blocks: int
    sdata: bytes
    r: list[int]  # as drawn: the positions of +1, then those of -1
    rh: list[int]
    a: list[int]  # decryption only: e + 3 F e, in 0..2047
    big_r: list[int]  # the source of the mask: r h, or in decryption e - m'
    mask: list[int]
    mtrin: list[int]
    mprime: list[int]


class _Trace(ctypes.Structure):
    _fields_ = (
        *((name, c_uint32) for name in ("faults", "igf_blocks", "mgf_blocks", "sdata_len")),
        ("r", c_uint16 * (2 * _LARGEST.d)),
        *((name, c_uint16 * _LARGEST.n) for name in ("rh", "a", "big_r")),
        ("sdata", c_uint8 * (3 + _LARGEST.message_bytes + 2 * _LARGEST.b_bytes)),
        *((name, c_uint8 * _LARGEST.n) for name in ("mask", "mtrin", "mprime")),
    )

    def read(self, entry: NtruSet, result: Result) -> Trace:
        polynomials = self.rh, self.a, self.big_r, self.mask, self.mtrin, self.mprime
        return Trace(
            result,
            Fault(self.faults),
            self.igf_blocks,
            self.mgf_blocks,
            bytes(self.sdata[: self.sdata_len]),
            self.r[: 2 * entry.d],
            *(polynomial[: entry.n] for polynomial in polynomials),
        )


def trace_encrypt(set_name: str, pk: bytes, message: bytes, coins: bytes) -> Trace:
    ct = create_string_buffer(SETS[set_name].ciphertext_bytes)
    source, trace = _Coins(bytes(coins), len(coins)), _Trace()

    def run(key: c_void_p) -> Result:
        arguments = ct, bytes(message), c_size_t(len(message)), byref(source), byref(trace)
        return _result(_library().golden_encrypt(key, *arguments), source, ct=ct)

    return trace.read(SETS[set_name], _with_key("public", set_name, pk, run))


def trace_decrypt(set_name: str, sk: bytes, ct: bytes) -> Trace:
    ct = _sized("ciphertext", ct, SETS[set_name].ciphertext_bytes)
    plaintext, trace = create_string_buffer(SETS[set_name].plaintext_bytes), _Trace()

    def run(key: c_void_p) -> Result:
        code = _library().golden_decrypt(key, plaintext, ct, byref(trace))
        return _result(code, plaintext=plaintext)

    return trace.read(SETS[set_name], _with_key("private", set_name, sk, run))


def encrypt(set_name: str, pk: bytes, message: bytes, coins: bytes) -> Result:
    return trace_encrypt(set_name, pk, message, coins).result


def decrypt(set_name: str, sk: bytes, ct: bytes) -> Result:
    """`plaintext` is the wire's field, and `msg` the message in it."""
    return trace_decrypt(set_name, sk, ct).result


def _words(values: Sequence[int]) -> ctypes.Array[c_uint16]:
    return (c_uint16 * len(values))(*values)


def pack(width: int, values: Sequence[int]) -> bytes:
    """The low `width` bits of each value, the most significant first."""
    packed = create_string_buffer(-(-width * len(values) // 8))
    _library().ntru_pack(packed, c_size_t(width), _words(values), c_size_t(len(values)))
    return packed.raw


def unpack(width: int, packed: bytes, count: int) -> list[int]:
    if 8 * len(packed) < width * count:
        raise ValueError(f"{len(packed)} bytes do not hold {count} values of {width} bits")
    values = (c_uint16 * count)()
    _library().ntru_unpack(values, c_size_t(width), bytes(packed), c_size_t(count))
    return list(values)


def positions(set_name: str, seed: bytes, count: int) -> tuple[list[int], int]:
    """IGF-2: `count` distinct positions, and the counter blocks that they took."""
    n, found = SETS[set_name].n, (c_uint16 * count)()
    if count > n:
        raise ValueError(f"{set_name} has only {n} positions")
    seed_arguments = bytes(seed), c_size_t(len(seed))
    blocks = _library().ntru_positions(found, c_size_t(count), *seed_arguments, c_size_t(n))
    return list(found), blocks


def mask(big_r: Sequence[int]) -> tuple[list[int], int]:
    """MGF-TP-1: a trit for each coefficient, and the counter blocks that they took."""
    if len(big_r) > _LARGEST.n:
        raise ValueError(f"no set has {len(big_r)} coefficients")
    trits = (c_uint8 * len(big_r))()
    blocks = _library().ntru_mask(trits, _words(big_r), c_size_t(len(big_r)))
    return list(trits), blocks


def multiply(plus: Sequence[int], minus: Sequence[int], v: Sequence[int]) -> list[int]:
    """v times the polynomial with +1 and -1 at these distinct positions, modulo q."""
    if len(v) > _LARGEST.n:
        raise ValueError(f"no set has {len(v)} coefficients")
    if max((*plus, *minus), default=0) >= len(v):
        raise ValueError("a position is beyond the polynomial")
    n, u, product = c_size_t(len(v)), _words(v), _words(v)
    counts = c_size_t(len(plus)), c_size_t(len(minus))
    _library().ntru_ternary(u, _words((*plus, *minus)), *counts, n)
    _library().ntru_multiply(product, u, _words(v), n)
    return list(product)
