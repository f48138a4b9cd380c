"""ML-DSA, of FIPS 204."""

from dataclasses import dataclass
from enum import IntEnum

from api.description import SIGNATURE, Core, CTable, Family, ParameterSet, Scheme

MLDSA = Scheme(
    name="MLDSA",
    title="ML-DSA",
    security="standard",
    security_note="it is FIPS 204, but this implementation is not certified",
    operations=SIGNATURE,
    typical_set="ml-dsa-65",
)

Q = 2**23 - 2**13 + 1
# Signing gives up after this many rejected attempts. FIPS 204 asks for at least 821.
ATTEMPT_LIMIT = 1024


class Form(IntEnum):
    """The first word of a MESSAGE field, which says what the rest of the field is."""

    FORMATTED = 1  # the standard's M', of any length
    MU = 2  # exactly 64 bytes


@dataclass(frozen=True)
class MlDsaSet(ParameterSet):
    """A set of ML-DSA, in the symbols of FIPS 204."""

    id: int
    name: str
    k: int  # rows of the matrix
    l: int  # noqa: E741 - its columns
    eta: int  # the bound on s1 and s2
    tau: int  # the coefficients of c that are not zero
    gamma1: int  # the range of y
    gamma2: int  # the range of a low part
    omega: int  # the most hints
    c_tilde_bytes: int

    scheme = MLDSA
    core = "mldsa"
    n = 256
    q = Q
    d = 13  # the bits dropped from t
    key_seed_bytes = 32
    sign_coin_bytes = 32
    max_context_bytes = 255
    mu_bytes = 64

    @property
    def beta(self) -> int:
        return self.tau * self.eta

    @property
    def s_bits(self) -> int:
        return (2 * self.eta).bit_length()

    @property
    def z_bits(self) -> int:
        return self.gamma1.bit_length()

    @property
    def w1_bits(self) -> int:
        return ((self.q - 1) // (2 * self.gamma2) - 1).bit_length()

    @property
    def public_key_bytes(self) -> int:
        """rho and t1."""
        return 32 + 32 * self.k * (self.q.bit_length() - self.d)

    @property
    def private_key_bytes(self) -> int:
        """rho, K, tr, s1, s2 and t0."""
        return 128 + 32 * ((self.l + self.k) * self.s_bits + self.k * self.d)

    @property
    def signature_bytes(self) -> int:
        """c-tilde, z and the hints."""
        return self.c_tilde_bytes + 32 * self.l * self.z_bits + self.omega + self.k

    @property
    def public_part(self) -> range:
        """rho."""
        return range(32)

    @property
    def x509_oid(self) -> str:
        return f"2.16.840.1.101.3.4.3.{15 + self.k // 2}"

    def message_field(self, message: bytes) -> bytes:
        """The two zeros say that it is not pre-hashed, and that its context is empty."""
        return Form.FORMATTED.to_bytes(8, "little") + bytes(2) + message


MLDSA_SETS = (
    MlDsaSet(52, "ml-dsa-44", 4, 4, 2, 39, 2**17, (Q - 1) // 88, omega=80, c_tilde_bytes=32),
    MlDsaSet(53, "ml-dsa-65", 6, 5, 4, 49, 2**19, (Q - 1) // 32, omega=55, c_tilde_bytes=48),
    MlDsaSet(54, "ml-dsa-87", 8, 7, 2, 60, 2**19, (Q - 1) // 32, omega=75, c_tilde_bytes=64),
)

FAMILY = Family(
    sets=MLDSA_SETS,
    cores=[Core(name="mldsa", id=9, sets=MLDSA_SETS, streams=True)],
    c_tables=[
        CTable(
            MLDSA,
            "k, l, eta, tau, gamma1, gamma2, omega, bytes of c-tilde",
            {
                s: (s.k, s.l, s.eta, s.tau, s.gamma1, s.gamma2, s.omega, s.c_tilde_bytes)
                for s in MLDSA_SETS
            },
        )
    ],
    c_constants={
        "MLDSA_ATTEMPT_LIMIT": ATTEMPT_LIMIT,
        **{f"MLDSA_FORM_{form.name}": form.value for form in Form},
    },
)
