"""Inputs that reach the rare paths of ML-DSA, which random ones and NIST's do not.

Most are constructed. The rest were searched for, and `python -m golden.mldsa.rare_cases` repeats
that search, which takes a few minutes.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import count, product
from typing import NamedTuple

from api.schemes.mldsa import ATTEMPT_LIMIT, MLDSA_SETS, MlDsaSet
from golden import mldsa, model
from golden.known_answers import derive, flipped
from golden.mldsa import ZERO, Attempt, N, Poly, Q

T0_TOP = 1 << MlDsaSet.d - 1


class Signing(NamedTuple):
    """A pure message with an empty context, to be signed with zero coins."""

    title: str
    sk: bytes
    message: bytes


class Verification(NamedTuple):
    """A pure message with an empty context."""

    title: str
    is_valid: bool
    pk: bytes
    message: bytes
    sig: bytes


def common_seed(entry: MlDsaSet) -> bytes:
    return derive(entry.key_seed_bytes, entry.name, "key")


@cache
def common_keys(entry: MlDsaSet) -> model.Result:
    return model.keygen(entry.name, common_seed(entry))


# ---- Key generation ----


def _seeds_of(entry: MlDsaSet, seed: bytes) -> tuple[bytes, bytes]:
    seeds = hashlib.shake_256(seed + bytes([entry.k, entry.l])).digest(96)
    return seeds[:32], seeds[32:]


def _rejects_a_pair(entry: MlDsaSet, seed: bytes) -> bool:
    rho = _seeds_of(entry, seed)[0]
    for row, column in product(range(entry.k), range(entry.l)):
        if mldsa.sample_matrix(rho, row, column)[1] >= N + 2:
            stream = hashlib.shake_128(rho + bytes([column, row])).digest(3 * N)
            values = [int.from_bytes(stream[3 * i : 3 * i + 3], "little") % 2**23 for i in range(N)]
            if any(min(values[i : i + 2]) >= Q for i in range(0, N, 2)):
                return True
    return False


def _has_a_long_secret(entry: MlDsaSet, seed: bytes) -> bool:
    """With eta = 2 half of all polynomials need a second block, but with 4 few need a third."""
    rho_prime, usual_blocks = _seeds_of(entry, seed)[1], entry.eta // 2
    taken = (mldsa.sample_bounded(rho_prime, i, entry.eta)[1] for i in range(entry.l + entry.k))
    return max(taken) > usual_blocks * 2 * 136


SEED_WISHES: dict[str, Callable[[MlDsaSet, bytes], bool]] = {
    "both candidates of a pair in the matrix are rejected": _rejects_a_pair,
    "a polynomial of the secret takes the most blocks": _has_a_long_secret,
}

# ---- Signing ----


def _z_excess(a: Attempt) -> int:
    return int(a.z_norm - (a.entry.gamma1 - a.entry.beta))


def _r0_excess(a: Attempt) -> int:
    return int(a.r0_norm - (a.entry.gamma2 - a.entry.beta))


# What the first attempt must show. A check that is off by one then gives another signature.
ATTEMPT_WISHES: dict[str, Callable[[Attempt], bool]] = {
    "z is just within its bound": lambda a: not a.faults and _z_excess(a) == -1,
    "only z rejects an attempt, on its bound": lambda a: a.faults == {"z"} and _z_excess(a) == 0,
    "r0 is just within its bound": lambda a: not a.faults and _r0_excess(a) == -1,
    "only r0 rejects an attempt, on its bound": lambda a: a.faults == {"r0"} and _r0_excess(a) == 0,
    "there are exactly omega hints": lambda a: not a.faults and a.hints == a.entry.omega,
    "one hint too many rejects an attempt": (
        lambda a: a.faults == {"hints"} and a.hints == a.entry.omega + 1
    ),
    "MakeHint meets -gamma2 where w1 is 0": lambda a: not a.faults and a.wrapped_edges > 0,
}

# How many attempts ML-DSA-44 must take with `stubborn_key`.
LENGTH_WISHES: dict[str, Callable[[int], bool]] = {
    "signing takes more than 821 attempts": lambda taken: 821 < taken < ATTEMPT_LIMIT,
    "signing reaches the limit": lambda taken: taken == ATTEMPT_LIMIT,
}

# The first number that grants each wish: of the first two tables for each set, and of the third.
FOUND: dict[str, tuple[int, ...]] = {
    "ml-dsa-44": (683, 0, 1279, 111, 736, 153, 261, 2605, 16938),
    "ml-dsa-65": (278, 20386, 2902, 4613, 355, 997, 3109, 1431, 120442),
    "ml-dsa-87": (93, 0, 405, 1009, 1560, 607, 88, 2337, 145095),
}
FOUND_LENGTHS = (1, 2)


def _seed(entry: MlDsaSet, number: int) -> bytes:
    return derive(entry.key_seed_bytes, entry.name, "seed", number)


def _message(number: int) -> bytes:
    return f"message {number}".encode()


def _first(items: Iterator[object], is_wanted: Callable[..., bool]) -> int:
    return next(number for number, item in enumerate(items) if is_wanted(item))


def _first_attempts(entry: MlDsaSet, sk: bytes) -> Iterator[Attempt]:
    key = mldsa.private_key(entry.name, sk)
    return (key.attempt(mldsa.pure(_message(number))) for number in count())


def search(entry: MlDsaSet) -> Iterator[int]:
    for seed_wish in SEED_WISHES.values():
        yield _first((_seed(entry, number) for number in count()), partial(seed_wish, entry))
    for wish in ATTEMPT_WISHES.values():
        yield _first(_first_attempts(entry, common_keys(entry).sk), wish)


def seeds(entry: MlDsaSet) -> dict[str, bytes]:
    numbers = FOUND[entry.name][: len(SEED_WISHES)]
    return {title: _seed(entry, n) for title, n in zip(SEED_WISHES, numbers, strict=True)}


def signings(entry: MlDsaSet) -> Iterator[Signing]:
    """With the common key."""
    for title, number in zip(ATTEMPT_WISHES, FOUND[entry.name][len(SEED_WISHES) :], strict=True):
        yield Signing(title, common_keys(entry).sk, _message(number))


def with_t0(entry: MlDsaSet, t0: Sequence[Sequence[int]]) -> bytes:
    """The common private key with another t0. It signs, though its signatures do not verify."""
    packed = b"".join(mldsa.pack(f, entry.d, T0_TOP) for f in t0)
    return common_keys(entry).sk[: -len(packed)] + packed


def ct0_signings(entry: MlDsaSet) -> Iterator[Signing]:
    """c t0 on and within its bound, which only ML-DSA-44 can reach. The keys are `with_t0`.

    c does not depend on t0, so t0 can follow its signs and give c t0 any first coefficient.
    """
    if entry.tau * T0_TOP < entry.gamma2:
        return
    sk = common_keys(entry).sk
    number = _first(_first_attempts(entry, sk), lambda a: not a.faults)
    c = mldsa.private_key(entry.name, sk).attempt(mldsa.pure(_message(number))).c
    places = [i for i in range(N) if c[i]]
    for size, sign in product((entry.gamma2 - 1, entry.gamma2), (1, -1)):
        f = list(ZERO)
        for rank, i in enumerate(places):
            share = sign * ((size + rank) // entry.tau) * mldsa.centred(c[i])
            f[-i] = -share if i else share
        t0 = [*[ZERO] * (entry.k - 1), f]
        yield Signing(f"c t0 reaches {sign * size}", with_t0(entry, t0), _message(number))


def stubborn_key(entry: MlDsaSet) -> bytes:
    """A key `with_t0` so large that few attempts pass, and kappa soon needs its second byte."""
    signs = [derive(N, entry.name, "t0", row) for row in range(entry.k)]
    return with_t0(entry, [[T0_TOP if b & 1 else 1 - T0_TOP for b in row] for row in signs])


def search_lengths() -> Iterator[int]:
    key = mldsa.private_key(MLDSA_SETS[0].name, stubborn_key(MLDSA_SETS[0]))
    for wish in LENGTH_WISHES.values():
        yield _first((len(key.attempts(mldsa.pure(_message(n)))) for n in count()), wish)


def long_signings() -> Iterator[Signing]:
    """For ML-DSA-44."""
    for title, number in zip(LENGTH_WISHES, FOUND_LENGTHS, strict=True):
        yield Signing(title, stubborn_key(MLDSA_SETS[0]), _message(number))


# ---- Verification ----


def open_key(entry: MlDsaSet) -> bytes:
    """A public key whose t1 is zero. w' then ignores c, so any z and hints can be made to pass."""
    return derive(32, entry.name, "rho").ljust(entry.public_key_bytes, b"\0")


def forged(
    entry: MlDsaSet, field: bytes, z: Sequence[Sequence[int]], places: Sequence[Sequence[int]]
) -> bytes:
    """A signature for `open_key` with the right c-tilde. `places` lists each row's hints as given.

    So only the checks of z's norm and of the hints' encoding can refuse it.
    """
    key = mldsa.public_key(entry.name, open_key(entry))
    w = key.approximate(z, bytes(entry.c_tilde_bytes))
    w1 = (
        [mldsa.use_hint(j in hints, r, entry.gamma2) for j, r in enumerate(row)]
        for row, hints in zip(w, places, strict=True)
    )
    commitment = key.mu(field) + b"".join(mldsa.pack(f, entry.w1_bits) for f in w1)
    return (
        hashlib.shake_256(commitment).digest(entry.c_tilde_bytes)
        + b"".join(mldsa.pack(f, entry.z_bits, entry.gamma1) for f in z)
        + bytes(j for hints in places for j in hints).ljust(entry.omega, b"\0")
        + bytes(sum(map(len, places[: i + 1])) for i in range(entry.k))
    )


def _replaced(data: bytes, at: int, value: int) -> bytes:
    changed = bytearray(data)
    changed[at] = value
    return bytes(changed)


def _forgeries(entry: MlDsaSet, field: bytes) -> Iterator[tuple[str, bool, bytes]]:
    k, omega, bound = entry.k, entry.omega, entry.gamma1 - entry.beta
    seed = derive(64, entry.name, "z")
    usual_z = [[c % 1000 for c in mldsa.sample_mask(seed, i, entry.gamma1)] for i in range(entry.l)]

    def signed(
        first: Sequence[int] = (), last: Sequence[int] = (), z: Sequence[Poly] = usual_z
    ) -> bytes:
        return forged(entry, field, z, [first, *[()] * (k - 2), last])

    for (row, column), value, is_valid in (
        ((0, 0), bound - 1, True),
        ((-1, -1), 1 - bound, True),
        ((-1, -1), bound, False),
        ((0, 0), -bound, False),
        ((1, 1), entry.gamma1, False),
        ((2, 2), 1 - entry.gamma1, False),
    ):
        z = [list(f) for f in usual_z]
        z[row][column] = value
        yield f"a coefficient of z is {value}", is_valid, signed([7], [9], z)

    none, full = signed(), signed(last=range(N - omega, N))
    yield "there are no hints", True, none
    yield "the last row has all omega hints", True, full
    yield "the first row has all omega hints", True, signed(range(omega))
    yield "each row has one hint, at 0", True, forged(entry, field, usual_z, [[0]] * k)
    yield "a row starts below the one before", True, signed([0, 255], [0, 255])
    yield "a hint meets r0 = 0, and r1 wraps down", True, signed([3], [4], [list(ZERO)] * entry.l)
    w = mldsa.public_key(entry.name, open_key(entry)).approximate(
        usual_z, none[: entry.c_tilde_bytes]
    )
    top = [[j for j, r in enumerate(row) if r >= Q - 2 * entry.gamma2][: omega // k] for row in w]
    yield "hints meet the wrap at q - 1", True, forged(entry, field, usual_z, top)

    yield "a hint is repeated", False, signed([5, 5])
    yield "the last hint is repeated", False, signed(last=[*range(omega - 1), omega - 2])
    yield "a hint at 0 is repeated", False, signed(last=[0, 0])
    yield "two hints are out of order", False, signed([6, 5])
    yield "the first unused byte is not zero", False, _replaced(signed([1]), 1 - omega - k, 2)
    yield "the last unused byte is not zero", False, _replaced(none, -k - 1, 128)
    yield "a count falls and rises again", False, _replaced(signed([0]), 1 - k, 0)
    yield "the last count falls", False, _replaced(signed([0]), -1, 0)
    yield "the last count is omega + 1", False, _replaced(full, -1, omega + 1)
    # A decoder that reads on takes the first count for a hint, and that one rises too.
    beyond = forged(entry, field, usual_z, [range(omega), *[()] * (k - 2), [omega]])
    yield "a hint is read from the counts", False, beyond[: -k - 1] + beyond[-k:]
    yield "every count is 255", False, none[:-k] + b"\xff" * k
    yield "the last bit of c-tilde is changed", False, flipped(none, 8 * entry.c_tilde_bytes - 1)
    yield "the signature is all zeros", False, bytes(entry.signature_bytes)
    yield "the signature is all ones", False, b"\xff" * entry.signature_bytes


def verifications(entry: MlDsaSet) -> Iterator[Verification]:
    """Signatures at each edge of validity, all for `open_key`."""
    message = _message(0)
    for title, is_valid, sig in _forgeries(entry, mldsa.pure(message)):
        yield Verification(title, is_valid, open_key(entry), message, sig)


if __name__ == "__main__":
    for mldsa_set in MLDSA_SETS:
        print(f'    "{mldsa_set.name}": {tuple(search(mldsa_set))},', flush=True)
    print(f"FOUND_LENGTHS = {tuple(search_lengths())}")
