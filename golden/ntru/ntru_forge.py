"""Keys and ciphertexts of NTRUEncrypt that chance would never give, for tests."""

import random
from collections.abc import Sequence
from itertools import count

from api.schemes.ntru import NtruSet
from golden import ntru
from golden.ntru import Fault


def scaled(entry: NtruSet, key: bytes, factor: int) -> bytes:
    """A public or private key with h multiplied. It still decrypts, if the factor is small."""
    start, end = entry.header_bytes, entry.public_key_bytes
    h = ntru.unpack(entry.bits, key[start:end], entry.n)
    return key[:start] + ntru.pack(entry.bits, [factor * x % entry.q for x in h]) + key[end:]


def private_positions(entry: NtruSet, sk: bytes) -> list[int]:
    return ntru.unpack(entry.bits, sk[entry.public_key_bytes :], 2 * entry.d)


def with_positions(entry: NtruSet, sk: bytes, positions: Sequence[int]) -> bytes:
    return sk[: entry.public_key_bytes] + ntru.pack(entry.bits, positions)


def trits_of(entry: NtruSet, m: bytes) -> list[int]:
    """Mtrin, for any M."""
    numbers = ntru.unpack(3, m.ljust(entry.n, b"\0"), (entry.n + 1) // 2)
    return [trit for number in numbers for trit in divmod(number, 3)][: entry.n]


def ciphertext(entry: NtruSet, big_r: Sequence[int], mtrin: Sequence[int]) -> bytes:
    """The last steps of encryption, with no check."""
    mprime = [(x + y) % 3 for x, y in zip(mtrin, ntru.mask(big_r)[0], strict=True)]
    e = [(x + (0, 1, -1)[trit]) % entry.q for x, trit in zip(big_r, mprime, strict=True)]
    return ntru.pack(entry.bits, e)


def lopsided(entry: NtruSet, digit: int, seed: int = 0) -> tuple[bytes, bytes, bytes]:
    """A longest message, a b that leaves `digit` dm0 - 1 times in m', and one that gives dm0.

    They hold for any key that is scaled by 4: R mod 4 is then zero, and the mask a constant.
    """
    source, mask = random.Random(seed), ntru.mask([0] * entry.n)[0]

    def occurrences(b: bytes, message: bytes) -> int:
        mtrin = trits_of(entry, b + bytes([len(message)]) + message)
        return sum((x + y) % 3 == digit for x, y in zip(mtrin, mask, strict=True))

    # The message avoids the digit but for a few pairs, and b brings about a third of its trits.
    def number(j: int) -> int:
        avoiding = [
            v for v in range(8) if digit not in ((v // 3 + mask[j]) % 3, (v + mask[j + 1]) % 3)
        ]
        return source.choice(avoiding if source.random() > 0.04 else range(8))

    while True:
        m = ntru.pack(3, [number(j) for j in range(0, entry.n - 1, 2)])
        message = m[entry.b_bytes + 1 :][: entry.message_bytes]
        draws = (source.randbytes(entry.b_bytes) for _ in range(30))
        by_count = {occurrences(b, message): b for b in draws}
        if entry.d - 1 in by_count and entry.d in by_count:
            return message, by_count[entry.d - 1], by_count[entry.d]


def unbalanced(entry: NtruSet, pk_times_4: bytes, digit: int) -> bytes:
    """A ciphertext whose only fault is that `digit` occurs dm0 - 1 times in m'."""
    message, b, _ = lopsided(entry, digit)
    attempt = ntru.trace_encrypt(entry.name, pk_times_4, message, b)
    return ciphertext(entry, attempt.big_r, attempt.mtrin)


def refusals(entry: NtruSet, pk: bytes, seed: int = 0) -> dict[str, tuple[bytes, Fault]]:
    """Ciphertexts for an honest key that each fail as few checks as can be, by title."""
    source = random.Random(seed)
    b, longest = source.randbytes(entry.b_bytes), source.randbytes(entry.message_bytes)
    short = ntru.trace_encrypt(entry.name, pk, longest[:32], b)
    full = ntru.trace_encrypt(entry.name, pk, longest, b)
    other = ntru.trace_encrypt(entry.name, pk, longest, source.randbytes(entry.b_bytes))

    def with_m(honest: ntru.Trace, length: int, rest: bytes) -> bytes:
        return ciphertext(entry, honest.big_r, trits_of(entry, b + bytes([length]) + rest))

    def with_trit(at: int, trit: int) -> bytes:
        return ciphertext(entry, full.big_r, [*full.mtrin[:at], trit, *full.mtrin[at + 1 :]])

    def with_offset(at: int) -> bytes:
        # 12 changes neither R mod 4 nor m'.
        big_r = [(x + 12 * (i == at)) % entry.q for i, x in enumerate(full.big_r)]
        return ciphertext(entry, big_r, full.mtrin)

    seven = next(j for j in count(0, 2) if full.mtrin[j : j + 2] == [2, 1])
    # The last trit's bits lie within M in ees1087ep1, and partly beyond it in ees1499ep1.
    beyond = 3 * (entry.n + 1) // 2 > 8 * (entry.b_bytes + entry.message_bytes + 2)
    last_one = Fault.LAST_TRIT | (Fault(0) if beyond else Fault.PADDING)
    ct = full.result.ct
    return {
        "a pair (2, 1) made (2, 2)": (with_trit(seven + 1, 2), Fault.PAIR),
        "a length of L + 1": (with_m(full, len(longest) + 1, longest), Fault.LENGTH),
        "a length of 255": (with_m(full, 255, longest), Fault.LENGTH),
        "a bit just after the message": (with_m(short, 32, longest[:32] + b"\x80"), Fault.PADDING),
        "a bit in the last byte of M": (
            with_m(full, len(longest), longest + b"\x80"),
            Fault.PADDING,
        ),
        "a last trit of 1": (with_trit(entry.n - 1, 1), last_one),
        "a last trit of 2": (with_trit(entry.n - 1, 2), Fault.LAST_TRIT | Fault.PADDING),
        "an r from another b": (ciphertext(entry, other.big_r, full.mtrin), Fault.REENCRYPT),
        "a changed first coefficient of R": (with_offset(0), Fault.REENCRYPT),
        "a changed last coefficient of R": (with_offset(entry.n - 1), Fault.REENCRYPT),
        "a spare bit set": (ct[:-1] + bytes([ct[-1] | 1]), Fault.SPARE_BITS),
    }
