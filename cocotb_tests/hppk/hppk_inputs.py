"""Inputs for the hppk core's bench: random, at the edges of their ranges, and malformed."""

import random
from collections.abc import Iterator
from hashlib import sha256

from api.protocol import Cause
from api.schemes.hppk import HPPK_DS, HPPK_KEM, HiddenRingSet
from golden import model


def little(value: int, size: int) -> bytes:
    return value.to_bytes(size, "little")


def edgy_bytes(entry: HiddenRingSet, size: int) -> bytes:
    """Bytes in which most field elements are 0, 1, near p or all ones."""
    top = (1 << 8 * entry.w) - 1
    choices = (0, 1, entry.p - 1, entry.p, entry.p + 1, top, random.randint(0, top))
    return b"".join(little(random.choice(choices), entry.w) for _ in range(size))[:size]


def some_bytes(entry: HiddenRingSet, size: int, edgy: bool) -> bytes:
    return edgy_bytes(entry, size) if edgy else random.randbytes(size)


def key_pair(entry: HiddenRingSet) -> model.Result:
    return model.keygen(entry.name, random.randbytes(4096))


def private_key(entry: HiddenRingSet, polynomials: list[int], s: int, w: int) -> bytes:
    rings = (s, w, s, w) if entry.rings == 2 else (s, w, w)
    elements = b"".join(little(x, entry.w) for x in polynomials)
    return elements + b"".join(little(x, entry.r) for x in rings)


def _polynomials(entry: HiddenRingSet) -> list[int]:
    return [random.randrange(1, entry.p) for _ in range(2 * entry.degree + 2)]


def extreme_private_keys(entry: HiddenRingSet) -> Iterator[bytes]:
    """The least and the greatest modulus, where Barrett's constant is at its limits."""
    top = (1 << 8 * entry.r) - 1
    for s, w in ((top // 2 + 2, top // 2 + 1), (top, top - 1), (top, 1)):
        yield private_key(entry, [entry.p - 1, *_polynomials(entry)[1:]], s, w)


def malformed_private_keys(entry: HiddenRingSet) -> Iterator[tuple[bytes, Cause]]:
    """One fault in each place that can have one."""
    top = (1 << 8 * entry.r) - 1
    polynomials = _polynomials(entry)
    good = private_key(entry, polynomials, top - 2, 5)

    def changed(offset: int, value: int, size: int) -> bytes:
        return good[:offset] + little(value, size) + good[offset + size :]

    for index in range(len(polynomials)):
        yield changed(index * entry.w, entry.p, entry.w), Cause.KEY_ELEMENT
    offset = len(polynomials) * entry.w
    for name in "SWSW" if entry.rings == 2 else "SWW":
        for value in (top - 1, top // 2) if name == "S" else (0, top - 2):
            yield (
                changed(offset, value, entry.r),
                Cause.KEY_MODULUS if name == "S" else Cause.KEY_UNIT,
            )
        offset += entry.r
    f = polynomials[: entry.degree + 1]
    yield private_key(entry, f + [3 * x % entry.p for x in f], top, 5), Cause.KEY_PROPORTIONAL


def malformed_public_keys(entry: HiddenRingSet) -> Iterator[bytes]:
    """p in the place of the first field element, and of the last."""
    if entry.scheme is HPPK_KEM:
        return  # it has none
    good = key_pair(entry).pk
    tail = entry.barrett_bits // 8 if entry.scheme is HPPK_DS else 2 * entry.m * entry.r
    for offset in (0, len(good) - tail - entry.w):
        yield good[:offset] + little(entry.p, entry.w) + good[offset + entry.w :]


def quadratic_cases(entry: HiddenRingSet) -> Iterator[tuple[bytes, bytes, bool]]:
    """(sk, ct, accepted) for the corners of MPPK's choice of roots, which chance never reaches.

    With its masked sums zero, a segment (a, b) stands for the equation b * f(x) = a * h(x).
    """
    p = entry.p
    x, y, z = (random.randrange(p) for _ in range(3))

    def with_roots(first: int, second: int) -> list[int]:
        return [first * second % p, -(first + second) % p, 1]

    def check(*secret: int) -> int:
        return int.from_bytes(sha256(b"".join(little(v, 8) for v in secret)).digest()[:8], "little")

    def case(f: list[int], h: list[int], points: list[int], ok: bool) -> tuple[bytes, bytes, bool]:
        values = ((c[0] + c[1] * v + c[2] * v * v) % p for v in points for c in (f, h))
        ct = b"".join(
            little(v, entry.w) + bytes(2 * entry.sum_bytes * (k % 2)) for k, v in enumerate(values)
        )
        return private_key(entry, f + h, (1 << 8 * entry.r) - 1, 1), ct, ok

    other = with_roots(random.randrange(p), random.randrange(p))
    for secret in ([x, x, x, x], [y, x, z, x], [x, y, y, z]):  # x is a double root
        yield case(with_roots(x, x), other, [*secret, check(*secret)], ok=True)
    for choice in (0b0000, 0b0101, 0b1010, 0b0011, 0b1100, 0b1111):
        secret = [(x, y)[choice >> k & 1] for k in range(4)]
        yield case(with_roots(x, y), other, [*secret, check(*secret)], ok=True)
    secret = [x, y, x, x]
    points = [*secret, check(*secret)]
    # Two secrets pass the check; then none does.
    yield case(with_roots(x, y), with_roots(points[4], check(y, y, x, y)), points, ok=False)
    yield case(with_roots(x, y), other, [*secret, z], ok=False)
    # A segment has no root, but what the formula gives in place of one passes the check.
    while True:
        a, b = random.randrange(p), random.randrange(p)
        c_0, c_1, c_2 = ((b * f - a * h) % p for f, h in zip(with_roots(x, y), other, strict=True))
        e = 2 * (c_1 * c_1 - 4 * c_0 * c_2)
        if pow(2 * e, p // 2, p) == p - 1:
            break
    v = pow(e, p // 8, p)
    false_root = (e * v * (e * v * v - 1) - 2 * c_1) * pow(4 * c_2, -1, p) % p
    sk, ct, _ = case(with_roots(x, y), other, [x, x, x, x, check(false_root, x, x, x)], ok=False)
    yield sk, little(a, entry.w) + little(b, entry.w) + ct[2 * entry.w :], False
    # f - h is linear, with its root in the second segment; then in the fifth.
    for root in (y, points[4]):
        yield case([(other[0] - root) % p, (other[1] + 1) % p, 1], other, points, ok=False)


def coins_that_redraw(entry: HiddenRingSet, rejections: tuple[int, int], seed: int = 0) -> bytes:
    """Coins in which each R is rejected so many times. Returns them, with none to spare."""
    rng = random.Random(f"{rejections}{seed}")
    elements = 2 * (entry.degree + 1) + (entry.n + 1) * entry.m
    coins, top = rng.randbytes(elements * entry.w), 1 << 8 * entry.r
    for side, count in enumerate(rejections):
        draws = []
        if side < entry.rings:
            draws.append(6 * rng.randrange(top // 12 + 1, top // 6) + 3)  # an odd multiple of 3
        draws += [3 * rng.randrange(top // 6) for _ in range(count)]
        draws.append(1 << rng.randrange(8 * entry.r))
        coins += b"".join(x.to_bytes(entry.r, "little") for x in draws)
    return coins + (rng.randbytes(entry.w) if entry.signature_bytes else b"")
