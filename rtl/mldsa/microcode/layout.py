"""Where the programs keep things. Sizes are in 64-bit words."""

from api.schemes.mldsa import MlDsaSet
from rtl.mldsa.microcode.machine import Words

SEED = 4
DIGEST = 8
HEAD = 2 * SEED + DIGEST  # a private key's rho, K and tr

# The store: the two slots, which outlive an abort, and between them a request's seeds.
PUBLIC_SLOT = Words("store", 0, 336)
SEEDS = Words("store", PUBLIC_SLOT.end, 48)
PRIVATE_SLOT = Words("store", SEEDS.end, 640)

LOADED_TR = PUBLIC_SLOT.rest(PUBLIC_SLOT.length - DIGEST)
KEY_SEEDS = SEEDS.part(0, 16)
RHO, SECRET_SEED = KEY_SEEDS.part(0, SEED), KEY_SEEDS.part(SEED, DIGEST)
SIGNING_SEED_AND_TR = SEEDS.part(SEED + DIGEST, SEED + DIGEST)
TR, MU, MASK_SEED, GIVEN_COMMITMENT = (SEEDS.item(n, DIGEST) for n in range(2, 6))

# X has two halves of this many polynomials.
HALF = 8


class Layout:
    """The sizes and places that depend on the set."""

    def __init__(self, s: MlDsaSet) -> None:
        def words(bits: int) -> int:
            return s.n * bits // 64

        self.s, self.t0, self.z, self.w1 = map(words, (s.s_bits, s.d, s.z_bits, s.w1_bits))
        self.t1 = words(s.q.bit_length() - s.d)
        self.hints = -(-(s.omega + s.k) // 8)

        self.public_key = PUBLIC_SLOT.part(0, s.public_key_bytes // 8)
        self.private_key = PRIVATE_SLOT.part(0, s.private_key_bytes // 8)
        self.given_commitment = GIVEN_COMMITMENT.part(0, s.c_tilde_bytes // 8)

        self.t1_in = Words("inbox", 0, s.k * self.t1)
        self.z_in = Words("inbox", self.t1_in.end, s.l * self.z)
        self.y_in = Words("inbox", 0, s.l * self.z)
        self.vectors_in = Words("inbox", 0, self.private_key.length - HEAD)

        self.t1_out = Words("outbox", 0, s.k * self.t1)
        self.w1_out = Words("outbox", 0, s.k * self.w1)
        self.commitment = Words("outbox", GIVEN_COMMITMENT.start, self.given_commitment.length)
        self.z_out = Words("outbox", GIVEN_COMMITMENT.end, s.l * self.z)
        self.vectors_out = Words("outbox", GIVEN_COMMITMENT.end, self.vectors_in.length)
        self.t0_out = self.vectors_out.rest((s.l + s.k) * self.s)

        # A scrub of so many slots reaches all that the programs write to X, Y, V and the inbox.
        inbox_slots = -(-max(self.vectors_in.end, self.y_in.end) // 64)
        self.scratch_slots = min(HALF, max(s.k, inbox_slots))
