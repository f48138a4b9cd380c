"""HQC-KEM, as its authors' code has it at v5.1.0. FIPS 207 may change the bytes."""

from dataclasses import dataclass

from api.description import KEM, Core, CTable, Family, ParameterSet, Scheme

HQC = Scheme(
    name="HQC",
    title="HQC v5.1.0",
    security="draft",
    security_note="NIST has chosen it, but this is its authors' v5.1.0, and FIPS 207 may differ",
    operations=KEM,
    typical_set="hqc-1",
)


@dataclass(frozen=True)
class HqcSet(ParameterSet):
    """A set of HQC, in the symbols of docs/schemes/hqc/formats.md."""

    id: int
    name: str
    n: int  # the ring's length
    w: int  # the weight of x and y
    r: int  # and of r1, r2 and e
    k: int  # bytes of a message
    n1: int  # and of its outer codeword
    copies: int  # of an inner codeword

    scheme = HQC
    core = "hqc"
    seed_bytes = 32
    salt_bytes = 16
    inner_bytes = 16  # of one inner codeword
    # Key generation always examines 2w and this many candidates. They fall short once in 2^94.
    spare_candidates = 24
    private_key_bytes = seed_bytes

    @property
    def t(self) -> int:
        """Wrong bytes that the outer code corrects."""
        return (self.n1 - self.k) // 2

    @property
    def candidate_limit(self) -> int:
        """T: a key's candidate at or above it is skipped."""
        return (1 << 24) // self.n * self.n

    @property
    def polynomial_bytes(self) -> int:
        """N."""
        return -(-self.n // 8)

    @property
    def code_bytes(self) -> int:
        """V, the bytes of an encoded message."""
        return self.inner_bytes * self.copies * self.n1

    @property
    def public_key_bytes(self) -> int:
        """rho and s."""
        return self.seed_bytes + self.polynomial_bytes

    @property
    def ciphertext_bytes(self) -> int:
        """u, v and the salt."""
        return self.polynomial_bytes + self.code_bytes + self.salt_bytes

    @property
    def encaps_coin_bytes(self) -> int:
        """m and the salt."""
        return self.k + self.salt_bytes


HQC_SETS = (
    HqcSet(49, "hqc-1", n=17669, w=67, r=76, k=16, n1=46, copies=3),
    HqcSet(50, "hqc-3", n=35851, w=101, r=114, k=24, n1=56, copies=5),
    HqcSet(51, "hqc-5", n=57637, w=132, r=150, k=32, n1=90, copies=5),
)

FAMILY = Family(
    sets=HQC_SETS,
    cores=[Core(name="hqc", id=8, sets=HQC_SETS)],
    c_tables=[
        CTable(
            HQC,
            "n, w, r, k, n1, copies",
            {s: (s.n, s.w, s.r, s.k, s.n1, s.copies) for s in HQC_SETS},
        )
    ],
    c_constants={
        "HQC_SEED_BYTES": HqcSet.seed_bytes,
        "HQC_SALT_BYTES": HqcSet.salt_bytes,
        "HQC_INNER_BYTES": HqcSet.inner_bytes,
        "HQC_SPARE_CANDIDATES": HqcSet.spare_candidates,
    },
)
