"""NTRUEncrypt SVES, of IEEE 1363.1."""

from dataclasses import dataclass

from api.description import (
    CIPHER,
    KEM,
    Attempt,
    Core,
    CTable,
    Family,
    Operation,
    ParameterSet,
    Scheme,
)

NTRU = Scheme(
    name="NTRU",
    title="NTRUEncrypt",
    security="legacy",
    security_note=(
        "it is IEEE 1363.1, with no break that we know of, but NIST did not standardise it"
    ),
    operations=KEM | CIPHER,
    typical_set="ntru-ees1087ep1",
)


@dataclass(frozen=True)
class NtruSet(ParameterSet):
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

    scheme = NTRU
    core = "ntru"
    q = 2048
    bits = 11  # of a coefficient, and of a position in a private key
    candidate_bits = 13  # c
    header_bytes = 5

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

    @property
    def max_message_bytes(self) -> int:
        return self.message_bytes

    def attempt(self, operation: Operation) -> Attempt | None:
        """An encapsulation draws its secret once, and then attempts to encrypt it."""
        if operation not in Operation.ENCAPS | Operation.ENCRYPT:
            return None
        before = self.secret_bytes if operation is Operation.ENCAPS else 0
        return Attempt(before + self.b_bytes, range(before, before + self.b_bytes))

    @property
    def public_part(self) -> range:
        return range(self.public_key_bytes)


NTRU_SETS = (
    NtruSet(44, "ntru-ees1087ep1", 1087, 0x000505, 63, 362, 24, 178, igf_blocks=10, mgf_blocks=9),
    NtruSet(45, "ntru-ees1499ep1", 1499, 0x000605, 79, 499, 32, 247, igf_blocks=12, mgf_blocks=12),
)

FAMILY = Family(
    sets=NTRU_SETS,
    cores=[Core(name="ntru", id=5, sets=NTRU_SETS, depth=4)],
    c_tables=[
        CTable(
            NTRU,
            "N, OID, d, dg, B, L, IGF and MGF blocks",
            {
                s: (s.n, f"{s.oid:#08x}", s.d, s.dg, s.b_bytes, s.message_bytes)
                + (s.igf_blocks, s.mgf_blocks)
                for s in NTRU_SETS
            },
        )
    ],
)
