"""Calls the C golden model. Nothing is computed here."""

import ctypes
import os
from collections.abc import Callable, Sequence
from ctypes import byref, c_bool, c_char_p, c_size_t, c_uint32, c_void_p, create_string_buffer
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from api.protocol import Cause
from api.schemes.smes import SimpleMatrixSet
from api.sets import BY_NAME

_OUT_OF_COINS = -1


@dataclass(frozen=True)
class Result:
    """How an operation ended. Outputs that it lacks, and all after a failure, are empty."""

    cause: Cause | None  # None if the coins ran out, which has no cause on the wire
    coin_bytes: int = 0
    pk: bytes = b""
    sk: bytes = b""
    ct: bytes = b""
    ss: bytes = b""
    sig: bytes = b""
    preimages: bytes = b""
    plaintext: bytes = b""  # the PLAINTEXT field: a length byte, the message, and zeros

    @property
    def msg(self) -> bytes:
        return self.plaintext[1 : 1 + self.plaintext[0]] if self.plaintext else b""

    @property
    def ok(self) -> bool:
        return self.cause is Cause.NONE

    @property
    def out_of_coins(self) -> bool:
        return self.cause is None


class _Coins(ctypes.Structure):
    _fields_ = (("bytes", c_char_p), ("len", c_size_t), ("used", c_size_t))


@cache
def _library() -> ctypes.CDLL:
    build = Path(__file__).resolve().parent.parent / os.environ.get("PQA_BUILD", "build")
    path = build / "lib" / "libpqa_golden.so"
    if not path.exists():
        raise FileNotFoundError(f"{path} is missing: `make test` builds it")
    library = ctypes.CDLL(str(path))
    library.golden_divmod.restype = library.golden_inverse.restype = c_bool
    library.golden_gf31_kernel.restype = c_bool
    library.golden_tower_solve.restype = c_bool
    library.golden_tower_multiply.restype = library.golden_tower_inverse.restype = ctypes.c_uint8
    library.golden_gf31_reduce.restype = c_size_t
    return library


def _sized(what: str, data: bytes, size: int) -> bytes:
    if len(data) != size:
        raise ValueError(f"the {what} has {len(data)} bytes, not {size}")
    return bytes(data)


def _result(
    code: int, coins: _Coins | None = None, **outputs: ctypes.Array[ctypes.c_char]
) -> Result:
    cause = None if code == _OUT_OF_COINS else Cause(code)
    values = {name: out.raw for name, out in outputs.items() if cause is Cause.NONE}
    return Result(cause, coins.used if coins else 0, **values)


def _with_key(kind: str, set_name: str, data: bytes, use: Callable[[c_void_p], Result]) -> Result:
    entry = BY_NAME[set_name]
    size = entry.public_key_bytes if kind == "public" else entry.private_key_bytes
    key = c_void_p()
    code = _library()[f"golden_load_{kind}"](
        byref(key), entry.id, _sized(f"{kind} key", data, size)
    )
    try:
        return use(key) if code == Cause.NONE else _result(code)
    finally:
        _library()[f"golden_free_{kind}"](key)


def keygen(set_name: str, coins: bytes) -> Result:
    entry = BY_NAME[set_name]
    pk = create_string_buffer(entry.public_key_bytes)
    sk = create_string_buffer(entry.private_key_bytes)
    source = _Coins(bytes(coins), len(coins))
    return _result(_library().golden_keygen(entry.id, pk, sk, byref(source)), source, pk=pk, sk=sk)


def check_public(set_name: str, pk: bytes) -> Result:
    return _with_key("public", set_name, pk, lambda _: Result(Cause.NONE))


def check_private(set_name: str, sk: bytes) -> Result:
    return _with_key("private", set_name, sk, lambda _: Result(Cause.NONE))


def encaps(set_name: str, pk: bytes, coins: bytes) -> Result:
    ct = create_string_buffer(BY_NAME[set_name].ciphertext_bytes)
    ss = create_string_buffer(BY_NAME[set_name].secret_bytes)
    source = _Coins(bytes(coins), len(coins))

    def run(key: c_void_p) -> Result:
        return _result(_library().golden_encaps(key, ct, ss, byref(source)), source, ct=ct, ss=ss)

    return _with_key("public", set_name, pk, run)


def decaps(set_name: str, sk: bytes, ct: bytes) -> Result:
    ct = _sized("ciphertext", ct, BY_NAME[set_name].ciphertext_bytes)
    ss = create_string_buffer(BY_NAME[set_name].secret_bytes)

    def run(key: c_void_p) -> Result:
        return _result(_library().golden_decaps(key, ss, ct), ss=ss)

    return _with_key("private", set_name, sk, run)


def sign(set_name: str, sk: bytes, message: bytes, coins: bytes = b"") -> Result:
    sig = create_string_buffer(BY_NAME[set_name].signature_bytes)
    source = _Coins(bytes(coins), len(coins))

    def run(key: c_void_p) -> Result:
        length = c_size_t(len(message))
        code = _library().golden_sign(key, sig, bytes(message), length, byref(source))
        return _result(code, source, sig=sig)

    return _with_key("private", set_name, sk, run)


def verify(set_name: str, pk: bytes, message: bytes, sig: bytes) -> Result:
    sig = _sized("signature", sig, BY_NAME[set_name].signature_bytes)

    def run(key: c_void_p) -> Result:
        return _result(_library().golden_verify(key, sig, bytes(message), c_size_t(len(message))))

    return _with_key("public", set_name, pk, run)


def _smes_set(set_name: str) -> SimpleMatrixSet:
    entry = BY_NAME[set_name]
    if not isinstance(entry, SimpleMatrixSet):
        raise TypeError(f"{set_name} is not a set of SMES")
    return entry


def smes_map(set_name: str, pk: bytes, x: bytes) -> Result:
    """`ct` is P(x), with no tag."""
    entry = _smes_set(set_name)
    x = _sized("plaintext", x, entry.w * entry.n)
    c = create_string_buffer(entry.w * entry.m)
    return _with_key(
        "public", set_name, pk, lambda key: _result(_library().golden_smes_map(key, c, x), ct=c)
    )


def smes_invert(set_name: str, sk: bytes, c: bytes) -> Result:
    """`preimages` holds the two solutions of P(x) = c, one after the other."""
    entry = _smes_set(set_name)
    c = _sized("ciphertext", c, entry.w * entry.m)
    both = create_string_buffer(2 * entry.w * entry.n)

    def run(key: c_void_p) -> Result:
        return _result(_library().golden_smes_invert(key, both, c), preimages=both)

    return _with_key("private", set_name, sk, run)


def gf31_mul_add(a: int, b: int, c: int = 0) -> int:
    """a * b + c in GF(2^31 - 1)."""
    return int(_library().golden_gf31_mul_add(c_uint32(a), c_uint32(b), c_uint32(c)))


def gf31_inverse(a: int) -> int:
    """The inverse in GF(2^31 - 1), or 0 for 0."""
    return int(_library().golden_gf31_inverse(c_uint32(a)))


@dataclass(frozen=True)
class Elimination:
    reduced: list[list[int]]  # the reduced row echelon form
    rank: int
    # The solution of M v = 0 whose first free variable is 1 and whose others are 0, if one is free.
    kernel: list[int] | None


def gf31_gauss_jordan(matrix: Sequence[Sequence[int]]) -> Elimination:
    """Eliminates a matrix of any shape over GF(2^31 - 1)."""
    rows, columns = len(matrix), len(matrix[0])
    if any(len(row) != columns for row in matrix):
        raise ValueError("the rows differ in length")
    shape = c_size_t(rows), c_size_t(columns)
    cells = (c_uint32 * (rows * columns))(*(cell for row in matrix for cell in row))
    v = (c_uint32 * columns)()
    rank = _library().golden_gf31_reduce(cells, *shape)
    has_kernel = _library().golden_gf31_kernel(v, cells, *shape)
    reduced = [cells[row * columns : (row + 1) * columns] for row in range(rows)]
    return Elimination(reduced, rank, list(v) if has_kernel else None)


def tower_multiply(a: int, b: int) -> int:
    """The product in Rainbow's GF(256), whose values below 16 are its GF(16)."""
    return int(_library().golden_tower_multiply(a, b))


def tower_inverse(a: int) -> int:
    """The inverse in GF(256) or GF(16), or 0 for 0."""
    return int(_library().golden_tower_inverse(a))


def tower_solve(matrix: Sequence[Sequence[int]], y: Sequence[int]) -> list[int] | None:
    """The x with M x = y over GF(256) or GF(16), or None if M is singular."""
    if any(len(row) != len(matrix) for row in matrix):
        raise ValueError("the matrix is not square")
    rows = b"".join(bytes([*row, value]) for row, value in zip(matrix, y, strict=True))
    x = create_string_buffer(len(y))
    solved = _library().golden_tower_solve(x, create_string_buffer(rows), c_size_t(len(y)))
    return list(x.raw) if solved else None


def _arithmetic(name: str, result_count: int, *operands: int) -> list[int] | None:
    """Returns None if the C function returns false."""
    size = sum(operand.bit_length() for operand in operands) // 8 + 2  # room for any result
    results = [create_string_buffer(size) for _ in range(result_count)]
    encoded = (operand.to_bytes(size, "little", signed=True) for operand in operands)
    if getattr(_library(), name)(*results, *encoded, c_size_t(size)) is False:
        return None
    return [int.from_bytes(result.raw, "little", signed=True) for result in results]


def mul_add(a: int, b: int, c: int = 0) -> int:
    """a * b + c, for operands of either sign."""
    results = _arithmetic("golden_mul_add", 1, a, b, c)
    assert results is not None
    return results[0]


def divmod(dividend: int, divisor: int) -> tuple[int, int]:
    """The quotient, rounded down, and the remainder."""
    results = _arithmetic("golden_divmod", 2, dividend, divisor)
    if results is None:
        raise ZeroDivisionError("the divisor is 0")
    return results[0], results[1]


def inverse(value: int, modulus: int) -> int | None:
    """The inverse in [0, modulus), or None if the value is not a unit."""
    results = _arithmetic("golden_inverse", 1, value, modulus)
    return None if results is None else results[0]
