"""Keys and seeds with chosen properties, for the mlkem benches."""

from __future__ import annotations

import hashlib
import random

from api.schemes.mlkem import MlKemSet
from golden import mlkem, model

Q = MlKemSet.q


def coins_with_long_entries(entry: MlKemSet, count: int, at: int | None = None) -> bytes:
    """Coins whose matrix has `count` entries that need a fourth block of SHAKE128.

    `at` is one of them, counted by rows.
    """

    def is_long(rho: bytes, index: int) -> bool:
        return mlkem.sample_matrix(rho, *divmod(index, entry.k))[1] > 3 * mlkem.BLOCK_CANDIDATES

    while True:
        coins = random.randbytes(entry.seed_bytes)
        rho = hashlib.sha3_512(coins[:32] + bytes([entry.k])).digest()[:32]
        if at is not None and not is_long(rho, at):
            continue
        if sum(is_long(rho, index) for index in range(entry.k**2)) == count:
            return coins


def usual_keys(entry: MlKemSet) -> model.Result:
    """A key pair whose load takes the usual time."""
    return model.keygen(entry.name, coins_with_long_entries(entry, 0))


def flipped(data: bytes, bit: int) -> bytes:
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


def with_coefficient(key: bytes, index: int, value: int) -> bytes:
    number = int.from_bytes(key, "little") & ~(0xFFF << 12 * index) | value << 12 * index
    return number.to_bytes(len(key), "little")


def with_right_hash(entry: MlKemSet, sk: bytes) -> bytes:
    pk = sk[entry.k * entry.polynomial_bytes : -64]
    return sk[:-64] + hashlib.sha3_256(pk).digest() + sk[-32:]
