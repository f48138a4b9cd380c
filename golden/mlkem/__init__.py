"""Calls the parts of the golden model's ML-KEM. Whole operations are also in golden.model.

A polynomial is a list of 256 coefficients in 0..3328, and the symbols are those of FIPS 203.
"""

import ctypes
from collections.abc import Sequence
from ctypes import byref, c_uint8, c_uint16, c_uint32, c_void_p, create_string_buffer
from dataclasses import dataclass

from api.schemes.mlkem import MLKEM_SETS, MlKemSet
from golden.model import Result, _Coins, _library, _result, _sized, _with_key

SETS = {entry.name: entry for entry in MLKEM_SETS}
LAYERS = 7
# The 12-bit candidates in one block of SHAKE128.
BLOCK_CANDIDATES = 112
_LARGEST = max(MLKEM_SETS, key=lambda entry: entry.k)
_Poly = c_uint16 * MlKemSet.n
_VECTORS = "s", "e", "s_hat", "e_hat", "t_hat", "y", "e1", "y_hat", "u"
_POLYS = "e2", "v", "w"
_SEEDS = "rho", "sigma", "h", "m", "r", "accepted", "rejected"

Poly = list[int]


@dataclass(frozen=True)
class Trace:
    """The values inside an operation. Those that it does not have are zero."""

    result: Result
    candidates: list[list[int]]  # that each entry of the matrix took
    a_hat: list[list[Poly]]  # by row, then column
    s: list[Poly]
    e: list[Poly]
    s_hat: list[Poly]
    e_hat: list[Poly]
    t_hat: list[Poly]
    # Encryption, which decapsulation repeats. u and v are not yet compressed.
    y: list[Poly]
    e1: list[Poly]
    y_hat: list[Poly]
    u: list[Poly]
    e2: Poly
    v: Poly
    w: Poly  # decryption: the message before it is rounded
    rho: bytes
    sigma: bytes
    h: bytes
    m: bytes
    r: bytes
    accepted: bytes  # the secret of a ciphertext that encrypts again to itself
    rejected: bytes  # and that of any other
    reencrypted: bytes


class _Trace(ctypes.Structure):
    _fields_ = (
        ("candidates", c_uint32 * _LARGEST.k * _LARGEST.k),
        ("a_hat", _Poly * _LARGEST.k * _LARGEST.k),
        *((name, _Poly * _LARGEST.k) for name in _VECTORS),
        *((name, _Poly) for name in _POLYS),
        *((name, c_uint8 * 32) for name in _SEEDS),
        ("reencrypted", c_uint8 * _LARGEST.ciphertext_bytes),
    )

    def read(self, entry: MlKemSet, result: Result) -> Trace:
        k = entry.k
        values: dict[str, object] = {
            "candidates": [row[:k] for row in self.candidates[:k]],
            "a_hat": [[list(f) for f in row[:k]] for row in self.a_hat[:k]],
            **{name: [list(f) for f in getattr(self, name)[:k]] for name in _VECTORS},
            **{name: list(getattr(self, name)) for name in _POLYS},
            **{name: bytes(getattr(self, name)) for name in _SEEDS},
            "reencrypted": bytes(self.reencrypted)[: entry.ciphertext_bytes],
        }
        return Trace(result, **values)  # type: ignore[arg-type]


def trace_keygen(set_name: str, coins: bytes) -> Trace:
    entry = SETS[set_name]
    pk = create_string_buffer(entry.public_key_bytes)
    sk = create_string_buffer(entry.private_key_bytes)
    source, trace = _Coins(bytes(coins), len(coins)), _Trace()
    code = _library().mlkem_trace_keygen(entry.id, pk, sk, byref(source), byref(trace))
    return trace.read(entry, _result(code, source, pk=pk, sk=sk))


def trace_encaps(set_name: str, pk: bytes, coins: bytes) -> Trace:
    entry = SETS[set_name]
    ct, ss = create_string_buffer(entry.ciphertext_bytes), create_string_buffer(entry.secret_bytes)
    source, trace = _Coins(bytes(coins), len(coins)), _Trace()

    def run(key: c_void_p) -> Result:
        code = _library().mlkem_trace_encaps(key, ct, ss, byref(source), byref(trace))
        return _result(code, source, ct=ct, ss=ss)

    return trace.read(entry, _with_key("public", set_name, pk, run))


def trace_decaps(set_name: str, sk: bytes, ct: bytes) -> Trace:
    entry = SETS[set_name]
    ct = _sized("ciphertext", ct, entry.ciphertext_bytes)
    ss, trace = create_string_buffer(entry.secret_bytes), _Trace()

    def run(key: c_void_p) -> Result:
        return _result(_library().mlkem_trace_decaps(key, ss, ct, byref(trace)), ss=ss)

    return trace.read(entry, _with_key("private", set_name, sk, run))


def _poly(f: Sequence[int]) -> ctypes.Array[c_uint16]:
    if len(f) != MlKemSet.n:
        raise ValueError(f"the polynomial has {len(f)} coefficients, not {MlKemSet.n}")
    return _Poly(*f)


def _changed(name: str, f: Sequence[int], *arguments: object) -> Poly:
    poly = _poly(f)
    _library()[f"mlkem_{name}"](poly, *arguments)
    return list(poly)


_ZERO = (0,) * MlKemSet.n


def encode(f: Sequence[int], bits: int = 12) -> bytes:
    """The low `bits` bits of each coefficient, which need not be below q."""
    packed = create_string_buffer(32 * bits)
    _library().mlkem_encode(packed, _poly(f), bits)
    return packed.raw


def decode(packed: bytes, bits: int = 12) -> Poly:
    """Twelve bits are reduced modulo q."""
    return _changed("decode", _ZERO, _sized("polynomial", packed, 32 * bits), bits)


def compress(f: Sequence[int], bits: int) -> Poly:
    return _changed("compress", f, bits)


def decompress(f: Sequence[int], bits: int) -> Poly:
    return _changed("decompress", f, bits)


def sample_matrix(rho: bytes, row: int, column: int) -> tuple[Poly, int]:
    """One entry of the matrix, and the number of 12-bit candidates that it took."""
    entry = _Poly()
    candidates = _library().mlkem_sample_matrix(entry, _sized("seed", rho, 32), row, column)
    return list(entry), candidates


def sample_cbd(stream: bytes, eta: int) -> Poly:
    return _changed("sample_cbd", _ZERO, _sized("stream", stream, 64 * eta), eta)


def ntt(f: Sequence[int], layers: int = LAYERS) -> Poly:
    return _changed("ntt", f, layers)


def inverse_ntt(f: Sequence[int], layers: int = LAYERS) -> Poly:
    """Only the whole transform is scaled by 1/128."""
    return _changed("inverse_ntt", f, layers)


def multiply(f: Sequence[int], g: Sequence[int], plus: Sequence[int] = _ZERO) -> Poly:
    """f g + plus, in the NTT domain."""
    return _changed("multiply_add", plus, _poly(f), _poly(g))
