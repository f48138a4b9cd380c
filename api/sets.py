"""The table of parameter sets.

A set's number goes on the wire and its name into files, so neither ever changes.
"""

from dataclasses import dataclass
from enum import Enum

SECRET_BYTES = 32
# The prime with w-byte elements is 2^(8w) - PRIME_OFFSET[w], the largest of its size.
PRIME_OFFSET = {4: 5, 6: 59, 8: 59, 12: 17, 16: 159}


class Scheme(Enum):
    HPPK_KEM = "hppk-kem"
    HPPK_DS = "hppk-ds"
    MPPK = "mppk"
    SMES = "smes"
    RAINBOW = "rainbow"
    NTRU = "ntru"
    MLKEM = "ml-kem"


SECURITY = {
    Scheme.HPPK_KEM: "broken",
    Scheme.HPPK_DS: "research",
    Scheme.MPPK: "research",
    Scheme.SMES: "research",
    Scheme.RAINBOW: "broken",
    Scheme.NTRU: "legacy",
    Scheme.MLKEM: "standard",
}


@dataclass(frozen=True)
class HiddenRingSet:
    """A set of the HPPK family, in the symbols of docs/schemes/hppk/formats.md."""

    id: int
    name: str
    scheme: Scheme
    w: int  # bytes of a field element
    m: int  # noise variables
    n: int = 1  # degree of the base polynomial
    degree: int = 1  # degree of f and h, the papers' lambda
    rings: int = 1  # hidden moduli
    barrett_bits: int = 0  # K, for signatures

    core = "hppk"

    @property
    def p(self) -> int:
        return (1 << 8 * self.w) - PRIME_OFFSET[self.w]

    @property
    def r(self) -> int:
        """Bytes of a ring element."""
        return 2 * self.w + (2 if self.scheme is Scheme.HPPK_DS else 1)

    @property
    def sum_bytes(self) -> int:
        """Bytes of an unreduced sum in a ciphertext."""
        return 3 * self.w + 2

    @property
    def segments(self) -> int:
        """Segments of a ciphertext, or points of a signature."""
        if self.scheme is Scheme.HPPK_KEM:
            return -(-SECRET_BYTES // self.w)
        return 5 if self.degree == 2 else 4

    @property
    def public_key_bytes(self) -> int:
        if self.scheme is Scheme.HPPK_KEM:
            return 6 * self.m * self.r
        if self.scheme is Scheme.HPPK_DS:
            return 2 * (self.w + 3 * self.m * (self.w + self.barrett_bits // 8))
        return 2 * self.m * ((self.n + self.degree - 1) * self.w + self.r)

    @property
    def private_key_bytes(self) -> int:
        return 2 * (self.degree + 1) * self.w + (self.rings + 2) * self.r

    @property
    def ciphertext_bytes(self) -> int:
        if self.scheme is Scheme.HPPK_DS:
            return 0
        plain = self.w if self.scheme is Scheme.MPPK else 0
        return self.segments * 2 * (plain + self.sum_bytes)

    @property
    def secret_bytes(self) -> int:
        return 0 if self.scheme is Scheme.HPPK_DS else SECRET_BYTES

    @property
    def signature_bytes(self) -> int:
        return self.segments * 2 * self.r if self.scheme is Scheme.HPPK_DS else 0


@dataclass(frozen=True)
class SimpleMatrixSet:
    """A set of SMES, in the symbols of docs/schemes/smes/formats.md."""

    id: int
    name: str
    s: int  # side of the matrices A, B and C

    scheme = Scheme.SMES
    core = "smes"
    q = 2**31 - 1
    w = 4  # bytes of a field element
    tag_bytes = 32
    secret_bytes = SECRET_BYTES
    signature_bytes = 0

    @property
    def n(self) -> int:
        """Variables."""
        return self.s**2

    @property
    def m(self) -> int:
        """Equations."""
        return 2 * self.n

    @property
    def monomials(self) -> int:
        """Monomials of degree at most 2."""
        return (self.n + 1) * (self.n + 2) // 2

    @property
    def public_key_bytes(self) -> int:
        return self.w * self.m * self.monomials

    @property
    def private_key_bytes(self) -> int:
        return self.w * (self.m * (self.m + 1) + 2 * self.n**2 + self.n * (self.n + 1))

    @property
    def ciphertext_bytes(self) -> int:
        return self.w * self.m + self.tag_bytes


@dataclass(frozen=True)
class RainbowSet:
    """A set of Rainbow, in the symbols of docs/schemes/rainbow/formats.md."""

    id: int
    name: str
    bits: int  # of a field element
    v: int  # vinegar variables
    o1: int  # oil variables, and equations, of the first layer
    o2: int  # and of the second
    hash_bytes: int
    core: str | None  # None if the keys do not fit in the chip's memory

    scheme = Scheme.RAINBOW
    seed_bytes = 32
    salt_bytes = 16
    # Draws of u and of a salt share one count. The draw that brings it to this number is taken
    # from the coins, and signing then fails with DRAW_LIMIT, whatever that draw would have given.
    attempt_limit = 128
    ciphertext_bytes = 0
    secret_bytes = 0

    @property
    def n(self) -> int:
        """Variables."""
        return self.v + self.o1 + self.o2

    @property
    def m(self) -> int:
        """Equations."""
        return self.o1 + self.o2

    def bytes_of(self, elements: int) -> int:
        return elements * self.bits // 8

    @property
    def public_key_bytes(self) -> int:
        return self.bytes_of(_pairs(self.n) * self.m)

    @property
    def private_key_bytes(self) -> int:
        v, o1, o2 = self.v, self.o1, self.o2
        linear = 2 * o1 * o2 + v * self.m
        first = o1 * (_pairs(v) + v * o1)
        second = o2 * (_pairs(v + o1) + (v + o1) * o2)
        return self.seed_bytes + self.bytes_of(linear + first + second)

    @property
    def signature_bytes(self) -> int:
        return self.bytes_of(self.n) + self.salt_bytes


@dataclass(frozen=True)
class NtruSet:
    """A set of NTRUEncrypt SVES, in the symbols of docs/schemes/ntru/formats.md."""

    id: int
    name: str
    n: int  # coefficients
    oid: int  # three bytes, the most significant first
    d: int  # dF, dr and dm0
    dg: int
    b_bytes: int  # B
    message_bytes: int  # L, the longest message
    # Hash blocks that are always computed. Each count falls short less than once in 2^40.
    igf_blocks: int
    mgf_blocks: int

    scheme = Scheme.NTRU
    core = "ntru"
    q = 2048
    bits = 11  # of a coefficient, and of a position in a private key
    candidate_bits = 13  # c
    header_bytes = 5
    secret_bytes = SECRET_BYTES
    signature_bytes = 0

    @property
    def candidate_limit(self) -> int:
        """T: an index candidate at or above it is dropped."""
        return (1 << self.candidate_bits) // self.n * self.n

    @property
    def ciphertext_bytes(self) -> int:
        return -(-self.n * self.bits // 8)

    @property
    def plaintext_bytes(self) -> int:
        """Of the PLAINTEXT field."""
        return self.message_bytes + 1

    @property
    def public_key_bytes(self) -> int:
        return self.header_bytes + self.ciphertext_bytes

    @property
    def private_key_bytes(self) -> int:
        return self.public_key_bytes + -(-2 * self.d * self.bits // 8)

    @property
    def long_private_key_bytes(self) -> int:
        """With F as trits, five to a byte. Only the host takes this form."""
        return self.public_key_bytes + -(-self.n // 5)


@dataclass(frozen=True)
class MlKemSet:
    """A set of ML-KEM, in the symbols of FIPS 203."""

    id: int
    name: str
    k: int  # polynomials of a vector
    eta1: int
    du: int  # bits of a coefficient of u
    dv: int  # and of v

    scheme = Scheme.MLKEM
    core = "mlkem"
    n = 256
    q = 3329
    eta2 = 2
    polynomial_bytes = 384
    seed_bytes = 64  # d and z, the coins of key generation
    secret_bytes = SECRET_BYTES
    signature_bytes = 0

    @property
    def public_key_bytes(self) -> int:
        """t and rho."""
        return self.polynomial_bytes * self.k + 32

    @property
    def private_key_bytes(self) -> int:
        """s, the public key, its hash, and z."""
        return self.polynomial_bytes * self.k + self.public_key_bytes + 64

    @property
    def ciphertext_bytes(self) -> int:
        return self.n * (self.du * self.k + self.dv) // 8


def _pairs(variables: int) -> int:
    return variables * (variables + 1) // 2


def _kem(number: int, bits: int, m: int, rings: int) -> HiddenRingSet:
    name = f"hppk-kem-{bits}-m{m}" + ("-thr" if rings == 2 else "")
    return HiddenRingSet(number, name, Scheme.HPPK_KEM, bits // 8, m, rings=rings)


def _ds(number: int, bits: int, m: int, k: int) -> HiddenRingSet:
    usual_k = 2 * bits + 16 + 64
    name = f"hppk-ds-{bits}" + ("-m2" if m == 2 else "") + (f"-k{k}" if k != usual_k else "")
    return HiddenRingSet(number, name, Scheme.HPPK_DS, bits // 8, m, rings=2, barrett_bits=k)


def _mppk(number: int, n: int, degree: int, m: int) -> HiddenRingSet:
    return HiddenRingSet(number, f"mppk-{n}{degree}{m}", Scheme.MPPK, 8, m, n, degree)


HIDDEN_RING_SETS = (
    _kem(1, bits=32, m=2, rings=1),
    _kem(2, bits=32, m=2, rings=2),
    _kem(3, bits=32, m=3, rings=1),
    _kem(4, bits=32, m=3, rings=2),
    _kem(5, bits=48, m=2, rings=1),
    _kem(6, bits=48, m=2, rings=2),
    _kem(7, bits=48, m=3, rings=1),
    _kem(8, bits=48, m=3, rings=2),
    _kem(9, bits=64, m=2, rings=1),
    _kem(10, bits=64, m=2, rings=2),
    _kem(11, bits=64, m=3, rings=1),
    _kem(12, bits=64, m=3, rings=2),
    _ds(13, bits=64, m=1, k=208),
    _ds(14, bits=64, m=1, k=176),
    _ds(15, bits=64, m=2, k=208),
    _ds(16, bits=64, m=2, k=176),
    _ds(17, bits=64, m=2, k=288),
    _ds(18, bits=96, m=1, k=272),
    _ds(19, bits=96, m=1, k=240),
    _ds(20, bits=96, m=2, k=272),
    _ds(21, bits=96, m=2, k=240),
    _ds(22, bits=96, m=2, k=416),
    _ds(23, bits=128, m=1, k=336),
    _ds(24, bits=128, m=1, k=304),
    _ds(25, bits=128, m=2, k=336),
    _ds(26, bits=128, m=2, k=304),
    _ds(27, bits=128, m=2, k=544),
    _mppk(28, n=1, degree=1, m=5),
    _mppk(29, n=1, degree=1, m=6),
    _mppk(30, n=1, degree=1, m=7),
    _mppk(31, n=4, degree=1, m=5),
    _mppk(32, n=4, degree=1, m=6),
    _mppk(33, n=4, degree=1, m=7),
    _mppk(34, n=3, degree=2, m=5),
    _mppk(35, n=3, degree=2, m=6),
    _mppk(36, n=3, degree=2, m=7),
)
SMES_SETS = (
    SimpleMatrixSet(37, "smes-80", s=7),
    SimpleMatrixSet(38, "smes-112", s=8),
    SimpleMatrixSet(39, "smes-128", s=9),
)
RAINBOW_SETS = (
    RainbowSet(40, "rainbow-17-12-12", 8, 17, 12, 12, hash_bytes=32, core="rainbow-17-12-12"),
    RainbowSet(41, "rainbow-i", 4, 36, 32, 32, hash_bytes=32, core="rainbow-i"),
    RainbowSet(42, "rainbow-iii", 8, 68, 32, 48, hash_bytes=48, core=None),
    RainbowSet(43, "rainbow-v", 8, 96, 36, 64, hash_bytes=64, core=None),
)
NTRU_SETS = (
    NtruSet(44, "ntru-ees1087ep1", 1087, 0x000505, 63, 362, 24, 178, igf_blocks=10, mgf_blocks=9),
    NtruSet(45, "ntru-ees1499ep1", 1499, 0x000605, 79, 499, 32, 247, igf_blocks=12, mgf_blocks=12),
)
MLKEM_SETS = (
    MlKemSet(46, "ml-kem-512", k=2, eta1=3, du=10, dv=4),
    MlKemSet(47, "ml-kem-768", k=3, eta1=2, du=10, dv=4),
    MlKemSet(48, "ml-kem-1024", k=4, eta1=2, du=11, dv=5),
)
SETS: tuple[HiddenRingSet | SimpleMatrixSet | RainbowSet | NtruSet | MlKemSet, ...] = (
    *HIDDEN_RING_SETS,
    *SMES_SETS,
    *RAINBOW_SETS,
    *NTRU_SETS,
    *MLKEM_SETS,
)
BY_NAME = {entry.name: entry for entry in SETS}
