"""ML-KEM, of FIPS 203."""

from dataclasses import dataclass

from api.description import KEM, Core, CTable, Family, ParameterSet, Scheme

MLKEM = Scheme(
    name="MLKEM",
    title="ML-KEM",
    security="standard",
    security_note="it is FIPS 203, but this implementation is not certified",
    operations=KEM,
    typical_set="ml-kem-768",
    needs_pairwise_check=True,
)


@dataclass(frozen=True)
class MlKemSet(ParameterSet):
    """A set of ML-KEM, in the symbols of FIPS 203."""

    id: int
    name: str
    k: int  # polynomials of a vector
    eta1: int
    du: int  # bits of a coefficient of u
    dv: int  # and of v

    scheme = MLKEM
    core = "mlkem"
    n = 256
    q = 3329
    eta2 = 2
    polynomial_bytes = 384
    seed_bytes = 64  # d and z, the coins of key generation
    key_seed_bytes = seed_bytes
    encaps_coin_bytes = 32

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

    @property
    def public_part(self) -> range:
        """The public key and its hash."""
        return range(self.polynomial_bytes * self.k, self.private_key_bytes - 32)

    @property
    def x509_oid(self) -> str:
        return f"2.16.840.1.101.3.4.4.{self.k - 1}"


MLKEM_SETS = (
    MlKemSet(46, "ml-kem-512", k=2, eta1=3, du=10, dv=4),
    MlKemSet(47, "ml-kem-768", k=3, eta1=2, du=10, dv=4),
    MlKemSet(48, "ml-kem-1024", k=4, eta1=2, du=11, dv=5),
)

FAMILY = Family(
    sets=MLKEM_SETS,
    cores=[Core(name="mlkem", id=7, sets=MLKEM_SETS, depth=4, streams=True)],
    c_tables=[CTable(MLKEM, "k, eta1, du, dv", {s: (s.k, s.eta1, s.du, s.dv) for s in MLKEM_SETS})],
    c_constants={"MLKEM_SEED_BYTES": MlKemSet.seed_bytes},
)
