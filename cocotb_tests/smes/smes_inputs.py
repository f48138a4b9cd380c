"""Keys and ciphertexts for the SMES core's bench, some built to fail at one chosen check."""

from __future__ import annotations

import hashlib
import random
import struct
from collections.abc import Iterator, Sequence

from api.schemes.smes import SimpleMatrixSet
from golden import model

Q = SimpleMatrixSet.q
Matrix = list[list[int]]


def pack(elements: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(elements)}I", *elements)


def unpack(data: bytes) -> list[int]:
    return list(struct.unpack(f"<{len(data) // 4}I", data))


def with_element(data: bytes, index: int, value: int) -> bytes:
    return data[: 4 * index] + pack([value]) + data[4 * index + 4 :]


def _random(rows: int, columns: int) -> Matrix:
    return [[random.randrange(Q) for _ in range(columns)] for _ in range(rows)]


def _times(left: Matrix, right: Matrix) -> Matrix:
    columns = list(zip(*right, strict=True))
    return [[sum(map(int.__mul__, row, column)) % Q for column in columns] for row in left]


def _flat(matrix: Matrix) -> list[int]:
    return [cell for row in matrix for cell in row]


def _affine_identity(size: int) -> Matrix:
    return [[int(i == j) for j in range(size + 1)] for i in range(size)]


class OpenKey:
    """A private key whose S and T are the identity, so that a test can choose y and u."""

    def __init__(self, entry: SimpleMatrixSet) -> None:
        self.entry = entry
        self.b, self.c = _random(entry.n, entry.n), _random(entry.n, entry.n)

    @property
    def sk(self) -> bytes:
        parts = _affine_identity(self.entry.m), self.b, self.c, _affine_identity(self.entry.n)
        return b"".join(pack(_flat(part)) for part in parts)

    def _square(self, vector: list[int]) -> Matrix:
        s = self.entry.s
        return [vector[at : at + s] for at in range(0, len(vector), s)]

    def ciphertext(self, u: list[int], left: Matrix | None = None) -> bytes:
        """F(u) and u's tag. Another `left` in place of A(u) leaves u the linear system's root."""
        column = [[element] for element in u]
        factors = (self._square(_flat(_times(m, column))) for m in (self.b, self.c))
        y = [cell for factor in factors for cell in _flat(_times(left or self._square(u), factor))]
        return pack(y) + hashlib.sha256(pack(u) + b"\0").digest()


def only_the_algebra_refuses(entry: SimpleMatrixSet) -> Iterator[tuple[str, bytes, bytes]]:
    """Names, keys and ciphertexts whose tag is that of the x that a careless core would find."""
    s, n = entry.s, entry.n
    key, (u,) = OpenKey(entry), _random(1, n)
    assert model.decaps(entry.name, key.sk, key.ciphertext(u)).ok
    a = [u[at : at + s] for at in range(0, n, s)]
    yield "k^2 has no root", key.sk, key.ciphertext(u, [[Q - x for x in row] for row in a])
    yield "F(kv) is not y", key.sk, key.ciphertext(u, [*a[:-1], *_random(1, s)])

    # With equal first and last columns, and u zero in the last, u is one of a plane of solutions.
    for matrix in (key.b, key.c):
        for row in matrix:
            row[0] = row[-1]
    yield "the kernel is a plane", key.sk, key.ciphertext([*u[:-1], 0])

    key = OpenKey(entry)
    key.b[:s] = key.c[s : 2 * s] = [[0] * n] * s
    yield "E_1 and E_2 are singular", key.sk, key.ciphertext(u)
