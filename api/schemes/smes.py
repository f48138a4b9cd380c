"""SMES, the simple matrix encryption scheme, as a KEM."""

from dataclasses import dataclass

from api.description import KEM, Core, CTable, Family, ParameterSet, Scheme

SMES = Scheme(
    name="SMES",
    title="SMES",
    security="research",
    security_note=(
        "its family has structural attacks, and no independent estimate covers this field"
    ),
    operations=KEM,
    typical_set="smes-80",
    kdi_batch=16,
)


@dataclass(frozen=True)
class SimpleMatrixSet(ParameterSet):
    """A set of SMES, in the symbols of docs/schemes/smes/formats.md."""

    id: int
    name: str
    s: int  # side of the matrices A, B and C

    scheme = SMES
    core = "smes"
    q = 2**31 - 1
    w = 4  # bytes of a field element
    tag_bytes = 32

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


SMES_SETS = (
    SimpleMatrixSet(37, "smes-80", s=7),
    SimpleMatrixSet(38, "smes-112", s=8),
    SimpleMatrixSet(39, "smes-128", s=9),
)

FAMILY = Family(
    sets=SMES_SETS,
    cores=[Core(name="smes", id=2, sets=SMES_SETS, depth=3)],
    c_tables=[CTable(SMES, "s", {entry: (entry.s,) for entry in SMES_SETS})],
)
