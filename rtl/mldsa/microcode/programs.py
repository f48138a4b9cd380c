"""The algorithms of FIPS 204, as blocks of straight-line code. pqa_mldsa_sequencer chains them.

Each block reads as if its operations ran one after another. The threads overlap them as far as
their data allows, but two users of one memory port keep the order that they have here.
"""

from collections.abc import Callable, Iterator
from functools import partial

from api.schemes.mldsa import MlDsaSet
from rtl.mldsa.microcode.layout import (
    DIGEST,
    HALF,
    HEAD,
    KEY_SEEDS,
    LOADED_TR,
    MASK_SEED,
    MU,
    PRIVATE_SLOT,
    RHO,
    SECRET_SEED,
    SEED,
    SEEDS,
    SIGNING_SEED_AND_TR,
    TR,
    Layout,
)
from rtl.mldsa.microcode.machine import (
    BANKS,
    END,
    NONCE,
    S1_BANK,
    S2_BANK,
    SHAPE,
    T0_BANK,
    T1_BANK,
    Format,
    Machine,
    Stream,
    Words,
)

COINS = Stream("coins", SEED)
# Of each attempt's y, so many polynomials are hashed two attempts ahead, and the rest one ahead.
# The sponge is then at work while the transform is, and free when the commitment is due.
EARLY_MASKS = 2
# So many rows of t0 are packed while tr is hashed, and the rest while the private key leaves.
EARLY_T0 = 2


def port(length: int) -> Stream:
    return Stream("port", length)


class Program(Machine):
    def __init__(self, parameters: MlDsaSet) -> None:
        super().__init__(parameters)
        self.at = Layout(parameters)
        self.rows, self.columns = range(parameters.k), range(parameters.l)

    def _private_vectors(self, words: Words) -> Iterator[tuple[Format, int, int, Words]]:
        """Each polynomial of a private key: its format, its bank and row, and its words."""
        for form, bank, rows, length in (
            (Format.S1, S1_BANK, self.columns, self.at.s),
            (Format.S2, S2_BANK, self.rows, self.at.s),
            (Format.T0, T0_BANK, self.rows, self.at.t0),
        ):
            for row in rows:
                yield form, bank, row, words.item(row, length)
            words = words.rest(len(rows) * length)

    # ---- Key generation (algorithm 6) ----

    def generate(self) -> None:
        """Send the public key. Leave the private one among the seeds, in the outbox and in X."""
        at = self.at
        self.absorb(COINS, SHAPE)
        self.squeeze(KEY_SEEDS)

        # s2 takes the slots of s1, and t0 those of s2, so packing t0 leaves X zero.
        self.seek(at.vectors_out)
        for n, slot in enumerate((*self.columns, *self.rows)):
            self.absorb(SECRET_SEED, NONCE)
            self.sample_secret(slot)
            if n == 0:  # the samplers are the slower in the smallest set, so they start first
                self.move(RHO, "matrix")
            if n in self.columns:
                self.transform_column(slot, n)

        self.seek(at.t1_out)
        self.move(RHO, "hash", "public")
        for row in self.rows:
            self.key_row(row, row, at.t1_out.item(row, at.t1))
            self.move(at.t1_out.item(row, at.t1), "hash", "public", erases=True)
        self.absorb(END)
        self.squeeze(TR)
        self._pack_t0(self.rows[:EARLY_T0])

    def _pack_t0(self, rows: range) -> None:
        for row in rows:
            self.pack(row, Format.T0, self.at.t0_out.item(row, self.at.t0))

    def send_private_key(self) -> None:
        at = self.at
        self._pack_t0(self.rows[EARLY_T0:])
        self.scrub(-(-self.set.l // BANKS))  # for the transform of s1
        self.move(RHO, "secret")
        self.move(SIGNING_SEED_AND_TR, "secret")
        self.erase(SEEDS.part(0, TR.end - SEEDS.start))
        packed = at.t0_out.item(EARLY_T0, at.t0).start - at.vectors_out.start
        self.move(at.vectors_out.part(0, packed), "secret", erases=True)
        for row in self.rows[EARLY_T0:]:
            self.move(at.t0_out.item(row, at.t0), "secret", erases=True)

    def keep_private_key(self) -> None:
        key = self.at.private_key
        self._pack_t0(self.rows[EARLY_T0:])
        self._forget_private_key()
        self.move(RHO, key.item(0, SEED))
        self.move(SIGNING_SEED_AND_TR, key.part(SEED, SEED + DIGEST))
        self.move(self.at.vectors_out, key.rest(HEAD), erases=True)
        self.erase(SEEDS)

    # ---- Loads. A slot holds a key's bytes, and its expansion can be made again from them ----

    def _forget_private_key(self) -> None:
        """What a smaller key would not overwrite."""
        self.scrub(HALF, keys=True)
        self.erase(PRIVATE_SLOT.rest(self.at.private_key.length))

    def take_private_key(self) -> None:
        self._forget_private_key()
        self.move(port(self.at.private_key.length), self.at.private_key)

    def expand_private_key(self) -> None:
        key = self.at.private_key
        slots = [half + row for half in (0, HALF) for row in self.rows]
        self.move(key.part(0, SEED), "matrix", is_private=True)
        stored = self._private_vectors(key.rest(HEAD))
        for n, (form, bank, row, words) in enumerate(self._private_vectors(self.at.vectors_in)):
            self.move(next(stored)[-1], words)
            self.unpack(words, form, slots[n % len(slots)])
            self.transform_key(slots[n % len(slots)], bank, row)
        self.scrub(self.at.scratch_slots)

    def take_public_key(self) -> None:
        self.move(port(self.at.public_key.length), self.at.public_key, "hash")
        self.absorb(END)
        self.squeeze(LOADED_TR)

    def _transform_t1(self, row: int) -> None:
        self.unpack(self.at.t1_in.item(row, self.at.t1), Format.T1, row)
        self.transform_key(row, T1_BANK, row)

    def expand_public_key(self) -> None:
        at = self.at
        self.move(at.public_key.part(0, SEED), "matrix")
        for row in self.rows:
            self.move(at.public_key.rest(SEED).item(row, at.t1), at.t1_in.item(row, at.t1))
            self._transform_t1(row)

    # ---- Verification (algorithm 8) ----

    def verify_with_key(self) -> None:
        self.move(port(SEED), "hash", "matrix")
        for row in self.rows:
            self.move(port(self.at.t1), "hash", self.at.t1_in.item(row, self.at.t1))
            self._transform_t1(row)
        self.absorb(END)
        self.squeeze(TR)
        self.verify(TR)

    def verify(self, tr: Words = LOADED_TR) -> None:
        at = self.at
        self.absorb(tr)
        self.absorb_message(MU)
        # Ahead of mu's squeeze, so that the signature need not wait for the store's port.
        self.move(port(at.given_commitment.length), at.given_commitment, "hash")
        self.absorb(END)
        self.squeeze(MU, is_mu=True)
        self.sample_challenge()

        for column in self.columns:
            self.move(port(at.z), at.z_in.item(column, at.z))
            self.unpack(at.z_in.item(column, at.z), Format.Z, HALF + column)
            self.transform_column(HALF + column, column)
            if column == 0:  # c is ready about now
                self.transform_verifiers_challenge()
        self.move(port(at.hints), "hints")

        self.seek(at.w1_out)
        self._commit(self.verify_row)
        self.compare(at.given_commitment, at.commitment)

    def _commit(self, make_row: Callable[[int, Words], None]) -> None:
        """c~ = H(mu, w1)."""
        at = self.at
        self.absorb(MU)
        for row in self.rows:
            make_row(row, at.w1_out.item(row, at.w1))
            self.move(at.w1_out.item(row, at.w1), "hash", erases=True)
        self.absorb(END)
        self.squeeze(at.commitment)

    # ---- Signing (algorithm 7). Even and odd attempts keep their y in different halves of X ----

    def _hash_mask(self, column: int) -> None:
        self.absorb(MASK_SEED, NONCE)
        self.squeeze(self.at.y_in.item(column, self.at.z))

    def _unpack_mask(self, column: int, half: int) -> None:
        self.unpack(self.at.y_in.item(column, self.at.z), Format.Z, half + column)

    def begin_signing(self) -> None:
        key = self.at.private_key
        self.absorb(key.item(1, DIGEST))
        self.absorb_message(MU)
        self.squeeze(MU, is_mu=True)
        self.absorb(key.item(1, SEED), COINS, MU, END)
        self.squeeze(MASK_SEED)
        for column in self.columns:
            self._hash_mask(column)
            self._unpack_mask(column, 0)
            self.transform_column(column, column)
        for column in self.columns[:EARLY_MASKS]:
            self._hash_mask(column)

    def attempt(self, half: int) -> None:
        """As far as the bounds on z and r0. It also makes the next attempt's y ready."""
        at, next_half = self.at, HALF - half
        self.seek(at.w1_out)
        for column in self.columns:
            if column >= EARLY_MASKS:
                self._hash_mask(column)
            self._unpack_mask(column, next_half)
        self._commit(self.commitment_row)
        for column in self.columns:
            self.transform_column(next_half + column, column)

        self.absorb(at.commitment, END)
        self.sample_challenge()
        self.transform_signers_challenge()
        for row in self.rows:
            self.response_row(row, half + row if row in self.columns else None)
        for column in self.columns[:EARLY_MASKS]:
            self._hash_mask(column)

    def make_hints(self, half: int) -> None:
        """The rest of an attempt that is within those bounds."""
        for row in self.rows:
            self.hint_row(row)
        for column in self.columns:
            self.pack(half + column, Format.Z, self.at.z_out.item(column, self.at.z))

    def send_signature(self) -> None:
        self.scrub(self.at.scratch_slots)
        self.move(self.at.commitment, "public", erases=True)
        self.move(self.at.z_out, "public", erases=True)
        self.move(Stream("hints", self.at.hints), "public")
        self.erase(SEEDS.part(MU.start - SEEDS.start, MASK_SEED.end - MU.start))


# By their names in pqa_mldsa_control_pkg.
BLOCKS: dict[str, Callable[[Program], None]] = {
    "Generate": Program.generate,
    "SendPrivateKey": Program.send_private_key,
    "KeepPrivateKey": Program.keep_private_key,
    "TakePrivateKey": Program.take_private_key,
    "ExpandPrivateKey": Program.expand_private_key,
    "TakePublicKey": Program.take_public_key,
    "ExpandPublicKey": Program.expand_public_key,
    "Verify": Program.verify,
    "VerifyWithKey": Program.verify_with_key,
    "BeginSigning": Program.begin_signing,
    "EvenAttempt": partial(Program.attempt, half=0),
    "OddAttempt": partial(Program.attempt, half=HALF),
    "EvenHints": partial(Program.make_hints, half=0),
    "OddHints": partial(Program.make_hints, half=HALF),
    "SendSignature": Program.send_signature,
}
