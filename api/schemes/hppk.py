"""HPPK KEM, HPPK DS and MPPK KEM, which all hide polynomials in a secret ring."""

from dataclasses import dataclass

from api.description import (
    KEM,
    SECRET_BYTES,
    SIGNATURE,
    Attempt,
    Core,
    CTable,
    Family,
    Operation,
    ParameterSet,
    Scheme,
)

# The prime with w-byte elements is 2^(8w) - PRIME_OFFSET[w], the largest of its size.
PRIME_OFFSET = {4: 5, 6: 59, 8: 59, 12: 17, 16: 159}

HPPK_KEM = Scheme(
    name="HPPK_KEM",
    title="HPPK KEM",
    security="broken",
    security_note="lattice reduction recovers its secrets from public data",
    operations=KEM,
    typical_set="hppk-kem-64-m2",
    stream_items=128,
)
HPPK_DS = Scheme(
    name="HPPK_DS",
    title="HPPK DS",
    security="research",
    security_note="its keys are built like the broken HPPK KEM's, and its forerunner was forged",
    operations=SIGNATURE,
    typical_set="hppk-ds-64",
    signs_without_coins=True,
    stream_items=128,
)
MPPK = Scheme(
    name="MPPK",
    title="MPPK KEM",
    security="research",
    security_note="it is not IND-CCA, and rests on the hidden ring of the broken HPPK KEM",
    operations=KEM,
    typical_set="mppk-115",
    stream_items=128,
)


@dataclass(frozen=True)
class HiddenRingSet(ParameterSet):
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
        return 2 * self.w + (2 if self.scheme is HPPK_DS else 1)

    @property
    def sum_bytes(self) -> int:
        """Bytes of an unreduced sum in a ciphertext."""
        return 3 * self.w + 2

    @property
    def segments(self) -> int:
        """Segments of a ciphertext, or points of a signature."""
        if self.scheme is HPPK_KEM:
            return -(-SECRET_BYTES // self.w)
        return 5 if self.degree == 2 else 4

    @property
    def public_key_bytes(self) -> int:
        if self.scheme is HPPK_KEM:
            return 6 * self.m * self.r
        if self.scheme is HPPK_DS:
            return 2 * (self.w + 3 * self.m * (self.w + self.barrett_bits // 8))
        return 2 * self.m * ((self.n + self.degree - 1) * self.w + self.r)

    @property
    def private_key_bytes(self) -> int:
        return 2 * (self.degree + 1) * self.w + (self.rings + 2) * self.r

    @property
    def ciphertext_bytes(self) -> int:
        if self.scheme is HPPK_DS:
            return 0
        plain = self.w if self.scheme is MPPK else 0
        return self.segments * 2 * (plain + self.sum_bytes)

    def attempt(self, operation: Operation) -> Attempt | None:
        signs = self.scheme is HPPK_DS
        if operation is Operation.ENCAPS and not signs:
            # Nothing is ever rejected. The fifth segment of a quadratic set draws no x.
            return Attempt((self.segments * (1 + self.m) - (self.degree == 2)) * self.w)
        if operation is not Operation.KEYGEN:
            return None
        first = (2 * (self.degree + 1) + (self.n + 1) * self.m) * self.w + self.r
        second = first + self.rings * self.r
        r_1, r_2 = (range(start, start + self.r) for start in (first, second))
        # The core inverts for two keys at a time. A third can draw meanwhile, but once voided it
        # delays the retry, which costs more than it gains if the keys are for signatures.
        return Attempt(r_2.stop + signs * self.w, r_1, r_2, most_to_void=2 if signs else 3)

    @property
    def signature_bytes(self) -> int:
        return self.segments * 2 * self.r if self.scheme is HPPK_DS else 0


def _kem(number: int, bits: int, m: int, rings: int) -> HiddenRingSet:
    name = f"hppk-kem-{bits}-m{m}" + ("-thr" if rings == 2 else "")
    return HiddenRingSet(number, name, HPPK_KEM, bits // 8, m, rings=rings)


def _ds(number: int, bits: int, m: int, k: int) -> HiddenRingSet:
    usual_k = 2 * bits + 16 + 64
    name = f"hppk-ds-{bits}" + ("-m2" if m == 2 else "") + (f"-k{k}" if k != usual_k else "")
    return HiddenRingSet(number, name, HPPK_DS, bits // 8, m, rings=2, barrett_bits=k)


def _mppk(number: int, n: int, degree: int, m: int) -> HiddenRingSet:
    return HiddenRingSet(number, f"mppk-{n}{degree}{m}", MPPK, 8, m, n, degree)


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


def _c_table(scheme: Scheme) -> CTable:
    return CTable(
        scheme,
        "w, 2^(8w) - p, r, n, lambda, m, rings, K",
        {
            s: (s.w, PRIME_OFFSET[s.w], s.r, s.n, s.degree, s.m, s.rings, s.barrett_bits)
            for s in HIDDEN_RING_SETS
            if s.scheme is scheme
        },
    )


FAMILY = Family(
    sets=HIDDEN_RING_SETS,
    cores=[
        Core(
            name="hppk",
            id=1,
            sets=HIDDEN_RING_SETS,
            depth=8,
            demo_sets=(
                *("hppk-kem-32-m2", "hppk-kem-48-m2", "hppk-kem-64-m2"),
                *("hppk-ds-64", "hppk-ds-96", "hppk-ds-128"),
                *("mppk-115", "mppk-415", "mppk-325"),
            ),
        ),
        Core(
            name="hppk-hls",
            id=6,
            sets=[s for s in HIDDEN_RING_SETS if s.scheme is HPPK_KEM and s.w == 4],
            demo_sets=("hppk-kem-32-m2", "hppk-kem-32-m3"),
            lacks=Operation.KEYGEN | Operation.DECAPS,
        ),
    ],
    c_tables=[_c_table(scheme) for scheme in (HPPK_KEM, HPPK_DS, MPPK)],
)
