"""Rainbow, the signature scheme of NIST's third round."""

from dataclasses import dataclass

from api.description import (
    SIGNATURE,
    Attempt,
    Core,
    CTable,
    Family,
    Operation,
    ParameterSet,
    Scheme,
)

RAINBOW = Scheme(
    name="RAINBOW",
    title="Rainbow",
    security="broken",
    security_note="a practical attack recovers its keys (Beullens, 2022)",
    operations=SIGNATURE,
    typical_set="rainbow-17-12-12",
    cpu_only=Operation.KEYGEN,
)


def _pairs(variables: int) -> int:
    return variables * (variables + 1) // 2


@dataclass(frozen=True)
class RainbowSet(ParameterSet):
    """A set of Rainbow, in the symbols of docs/schemes/rainbow/formats.md."""

    id: int
    name: str
    bits: int  # of a field element
    v: int  # vinegar variables
    o1: int  # oil variables, and equations, of the first layer
    o2: int  # and of the second
    hash_bytes: int
    has_core: bool  # the array is sized by its set, so each core runs one

    scheme = RAINBOW
    seed_bytes = 32
    salt_bytes = 16
    # Draws of u and of a salt share one count. The draw that brings it to this number is taken
    # from the coins, and signing then fails with DRAW_LIMIT, whatever that draw would have given.
    attempt_limit = 128

    @property
    def core(self) -> str | None:
        return self.name if self.has_core else None

    @property
    def no_core_note(self) -> str | None:
        return None if self.has_core else "its keys do not fit in the FPGA's memory"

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

    @property
    def attempt_coin_bytes(self) -> int:
        """u and the salt."""
        return self.bytes_of(self.v) + self.salt_bytes

    def attempt(self, operation: Operation) -> Attempt | None:
        if operation is not Operation.SIGN or not self.has_core:
            return None
        size, u = self.attempt_coin_bytes, self.bytes_of(self.v)
        # The last that the core's queue could hold would only wait there.
        return Attempt(size, range(u), range(u, size), most_to_void=DEPTHS[self.name] - 1)


DEPTHS = {"rainbow-17-12-12": 4, "rainbow-i": 3}
RAINBOW_SETS = (
    RainbowSet(40, "rainbow-17-12-12", 8, 17, 12, 12, hash_bytes=32, has_core=True),
    RainbowSet(41, "rainbow-i", 4, 36, 32, 32, hash_bytes=32, has_core=True),
    RainbowSet(42, "rainbow-iii", 8, 68, 32, 48, hash_bytes=48, has_core=False),
    RainbowSet(43, "rainbow-v", 8, 96, 36, 64, hash_bytes=64, has_core=False),
)

FAMILY = Family(
    sets=RAINBOW_SETS,
    cores=[
        Core(name=entry.name, id=number, sets=[entry], depth=DEPTHS[entry.name])
        for number, entry in zip((3, 4), RAINBOW_SETS[:2], strict=True)
    ],
    c_tables=[
        CTable(
            RAINBOW,
            "bits of an element, v, o1, o2, bytes of the hash",
            {s: (s.bits, s.v, s.o1, s.o2, s.hash_bytes) for s in RAINBOW_SETS},
        )
    ],
    c_constants={
        "RAINBOW_SEED_BYTES": RainbowSet.seed_bytes,
        "RAINBOW_SALT_BYTES": RainbowSet.salt_bytes,
        "RAINBOW_ATTEMPT_LIMIT": RainbowSet.attempt_limit,
    },
)
