"""How much of the chip's scarcest resource one item of each operation needs.

A count is for the method that the core uses, with the key loaded. It leaves out hashing, control
and all moving of data, so no core that keeps the method can beat it.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from api.description import ParameterSet
from api.schemes.hppk import HPPK_DS, HPPK_KEM, HiddenRingSet
from api.schemes.hqc import HqcSet
from api.schemes.mldsa import MlDsaSet
from api.schemes.mlkem import MlKemSet
from api.schemes.ntru import NtruSet
from api.schemes.rainbow import RainbowSet
from api.schemes.smes import SimpleMatrixSet


class Resource(NamedTuple):
    name: str
    field: str  # of a routed core, which says how many blocks it has
    blocks: int  # on the LFE5U-85F
    per_block: int  # in a cycle
    unit: str

    @property
    def per_cycle(self) -> int:
        return self.blocks * self.per_block


DSP = Resource("DSP blocks", "dsp", 156, 1, "products of 18 × 18 bits")
RAM = Resource("block RAM", "bram", 208, 36, "bits read")
DSP_BITS = 18


class Work(NamedTuple):
    resource: Resource
    counted: str  # for the report, in the symbols of the scheme's formats
    amounts: dict[str, float]  # by operation

    def least_cycles(self, operation: str) -> float | None:
        amount = self.amounts.get(operation)
        return amount / self.resource.per_cycle if amount else None


def mlkem(entry: MlKemSet) -> Work:
    k, transform, pair = entry.k, 896, 512
    encaps = (2 * k + 1) * transform + k * (k + 1) * pair
    return Work(
        DSP,
        "896 products for a transform, and 512 for a pair of polynomials, each in one block. Key "
        "generation has 2k transforms and k² pairs, and encapsulation 2k + 1 and k(k + 1). "
        "Decapsulation adds k + 1 and k to those",
        {
            "keygen": 2 * k * transform + k * k * pair,
            "encaps": encaps,
            "decaps": encaps + (k + 1) * transform + k * pair,
        },
    )


def mldsa(entry: MlDsaSet) -> Work:
    def products(transforms: int, pairs: int) -> int:
        return 3 * (1024 * transforms + 256 * pairs)

    k, columns = entry.k, entry.l
    attempts = math.exp(entry.n * entry.beta * (columns / entry.gamma1 + k / entry.gamma2))
    return Work(
        DSP,
        "1,024 products for a transform, and 256 for a pair of polynomials, each in three blocks. "
        "Key generation has k + l transforms and kl pairs, and verification k + l + 1 and "
        "k(l + 1). A signature has k and k, and for each attempt 2k + l + 1 and k(l + 1). It makes "
        "exp(256β(l/γ1 + k/γ2)) attempts on average",
        {
            "keygen": products(k + columns, k * columns),
            "sign": attempts * products(2 * k + columns + 1, k * (columns + 1)) + products(k, k),
            "verify": products(k + columns + 1, k * (columns + 1)),
        },
    )


def hqc(entry: HqcSet) -> Work:
    n, w, r = entry.n, entry.w, entry.r
    return Work(
        RAM,
        "The n bits of the dense factor, for each position of the sparse factor. Key generation "
        "has w positions, encapsulation 2r, and decapsulation w + 2r",
        {"keygen": n * w, "encaps": n * 2 * r, "decaps": n * (w + 2 * r)},
    )


def ntru(entry: NtruSet) -> Work:
    product = entry.n * entry.bits * 2 * entry.d
    products = {"keygen": entry.bits, "encaps": 1, "encrypt": 1, "decaps": 2, "decrypt": 2}
    return Work(
        RAM,
        "11N bits for each of a product's 2d positions. Encrypting has one product, decrypting "
        "two, and key generation 11",
        {operation: count * product for operation, count in products.items()},
    )


def rainbow(entry: RainbowSet) -> Work:
    private = entry.private_key_bytes - entry.seed_bytes
    return Work(
        RAM,
        "Each bit of the key once, with no redraw",
        {"sign": 8 * private, "verify": 8 * entry.public_key_bytes},
    )


def smes(entry: SimpleMatrixSet) -> Work:
    s, n, m = entry.s, entry.n, entry.m
    products = {
        "keygen": entry.monomials * m * (m + 2 * s) / 2,
        "encaps": entry.monomials * m / 2,
        "decaps": m * m + (s + 3) * n * n + n**3 / 3,
    }
    return Work(
        DSP,
        "Three blocks for a product, by Karatsuba's method. For each coefficient of the public "
        "key, encapsulation has one term and key generation m + 2s, and Winograd's identity gets "
        "two terms from a product. Decapsulation has m² + (s + 3)n² + n³/3 products",
        {operation: 3 * count for operation, count in products.items()},
    )


def hidden_ring(entry: HiddenRingSet) -> Work:
    def blocks(first_bytes: int, second_bytes: int) -> int:
        return math.ceil(8 * first_bytes / DSP_BITS) * math.ceil(8 * second_bytes / DSP_BITS)

    m, rows = entry.m, entry.n + entry.degree + 1
    field, mixed = blocks(entry.w, entry.w), blocks(entry.w, entry.r)
    monomials = (rows - 1) * m * field
    unhiding = 2 * 2 * blocks(entry.r, entry.r)
    if entry.scheme is HPPK_KEM:
        each = {"encaps": monomials + 2 * rows * m * mixed, "decaps": unhiding + 8 * field}
    elif entry.scheme is HPPK_DS:
        term = blocks(entry.r, entry.barrett_bits // 8) + 3 * field
        each = {"sign": 2 * field + 2 * 2 * mixed, "verify": 2 * rows * m * term}
    else:
        encaps = monomials + 2 * m * ((rows - 2) * field + mixed)
        each = {"encaps": encaps, "decaps": unhiding + 12 * field}
    return Work(
        DSP,
        "The products in the formats' formulas, for each segment or point, cut into pieces of 18 "
        "bits. One modulo S counts twice, and a division as four, since a stream can share its "
        "inversion. A square root counts as a division. Key generation waits for inversions, and "
        "has no count",
        {operation: entry.segments * count for operation, count in each.items()},
    )


def of(entry: ParameterSet) -> Work | None:
    """None for a scheme that has no count here."""
    match entry:
        case MlKemSet():
            return mlkem(entry)
        case MlDsaSet():
            return mldsa(entry)
        case HqcSet():
            return hqc(entry)
        case NtruSet():
            return ntru(entry)
        case RainbowSet():
            return rainbow(entry)
        case SimpleMatrixSet():
            return smes(entry)
        case HiddenRingSet():
            return hidden_ring(entry)
    return None
