"""Calls the golden model's ML-DSA and its parts, and frames messages as the core takes them.

The symbols are those of FIPS 204. A polynomial is a list of 256 coefficients. Those that go in may
be negative, and those that come out are in 0..q-1. golden.model signs and verifies a plain message;
here a message is a whole MESSAGE field, as `pure`, `prehashed`, `formatted` or `external` makes it.
"""

import ctypes
import hashlib
from collections.abc import Sequence
from ctypes import byref, c_bool, c_int32, c_uint8, c_void_p, create_string_buffer
from functools import cache
from typing import Any

from api.protocol import WORD_BYTES, Cause
from api.schemes.mldsa import ATTEMPT_LIMIT, MLDSA_SETS, Form, MlDsaSet
from golden.model import Result, _library, _sized

SETS = {entry.name: entry for entry in MLDSA_SETS}
N, Q = MlDsaSet.n, MlDsaSet.q
LAYERS = 8
ZERO = (0,) * N
NO_COINS = bytes(MlDsaSet.sign_coin_bytes)  # of a deterministic signature
_K, _L = max(entry.k for entry in MLDSA_SETS), max(entry.l for entry in MLDSA_SETS)
_Poly = c_int32 * N

Poly = list[int]

# ---- Messages ----

# Each pre-hash, with its name in hashlib and its bytes, in the order of NIST's identifiers.
PREHASHES = {
    "sha2-256": ("sha256", 32),
    "sha2-384": ("sha384", 48),
    "sha2-512": ("sha512", 64),
    "sha2-224": ("sha224", 28),
    "sha2-512/224": ("sha512_224", 28),
    "sha2-512/256": ("sha512_256", 32),
    "sha3-224": ("sha3_224", 28),
    "sha3-256": ("sha3_256", 32),
    "sha3-384": ("sha3_384", 48),
    "sha3-512": ("sha3_512", 64),
    "shake-128": ("shake_128", 32),
    "shake-256": ("shake_256", 64),
}
_HASH_ARC = bytes.fromhex("06096086480165030402")


def formatted(m_prime: bytes) -> bytes:
    return Form.FORMATTED.to_bytes(WORD_BYTES, "little") + m_prime


def external(mu: bytes) -> bytes:
    return Form.MU.to_bytes(WORD_BYTES, "little") + mu


def pure(message: bytes, context: bytes = b"") -> bytes:
    """Algorithm 2."""
    return formatted(bytes([0, len(context)]) + context + message)


def digest(message: bytes, prehash: str) -> bytes:
    name, size = PREHASHES[prehash]
    state: Any = hashlib.new(name, message)
    return bytes(state.digest() if state.digest_size else state.digest(size))


def prehashed(message: bytes, prehash: str, context: bytes = b"") -> bytes:
    """Algorithm 4."""
    oid = _HASH_ARC + bytes([1 + list(PREHASHES).index(prehash)])
    return formatted(bytes([1, len(context)]) + context + oid + digest(message, prehash))


def mu_of(tr: bytes, field: bytes) -> bytes | Cause:
    """What a MESSAGE field stands for, or why the core refuses it."""
    if len(field) < WORD_BYTES:
        return Cause.BAD_LENGTH
    form, body = int.from_bytes(field[:WORD_BYTES], "little"), field[WORD_BYTES:]
    if form == Form.FORMATTED:
        return hashlib.shake_256(tr + body).digest(MlDsaSet.mu_bytes)
    if form == Form.MU:
        return body if len(body) == MlDsaSet.mu_bytes else Cause.BAD_LENGTH
    return Cause.BAD_TYPE


# ---- Keys and attempts ----


@cache
def _set(set_name: str) -> c_void_p:
    find = _library().mldsa_find_set
    find.restype = c_void_p
    return c_void_p(find(SETS[set_name].id))


class _Values(ctypes.Structure):
    """A struct of mldsa.h. Its member `_x` reads as `x`: bytes, or lists of the set's size."""

    entry: MlDsaSet

    def __getattr__(self, name: str) -> Any:
        value = object.__getattribute__(self, f"_{name}")
        if name == "c_tilde":
            return bytes(value)[: self.entry.c_tilde_bytes]
        if name == "a_hat":
            return [[list(f) for f in row[: self.entry.l]] for row in value[: self.entry.k]]
        if value._type_ is _Poly:
            return [list(f) for f in value[: self.entry.l if len(value) == _L else self.entry.k]]
        return bytes(value) if value._type_ is c_uint8 else list(value)


class Attempt(_Values):
    """One pass of the signing loop, with every value whichever check fails."""

    _fields_ = (
        ("_y", _Poly * _L),
        *((name, _Poly * _K) for name in ("_w", "_w1")),
        ("_c", _Poly),
        ("_z", _Poly * _L),
        *((name, _Poly * _K) for name in ("_r0", "_ct0", "_h")),
        *((name, c_int32) for name in ("z_norm", "r0_norm", "ct0_norm", "hints")),
        *((name, c_int32) for name in ("wrapped_edges", "is_accepted")),
        ("_c_tilde", c_uint8 * 64),
    )

    @property
    def faults(self) -> set[str]:
        """The checks that reject it."""
        entry = self.entry
        checks = {
            "z": self.z_norm >= entry.gamma1 - entry.beta,
            "r0": self.r0_norm >= entry.gamma2 - entry.beta,
            "ct0": self.ct0_norm >= entry.gamma2,
            "hints": self.hints > entry.omega,
        }
        return {name for name, fails in checks.items() if fails}


class Key(_Values):
    """A decoded key, with its matrix. What its kind lacks is zero."""

    _fields_ = (
        ("_set", c_void_p),
        *((name, c_uint8 * 32) for name in ("_rho", "_key")),
        *((name, c_uint8 * 64) for name in ("_tr", "_rho_prime")),
        ("_a_hat", _Poly * _L * _K),
        ("_s1", _Poly * _L),
        *((name, _Poly * _K) for name in ("_s2", "_t0", "_t1")),
    )

    def __init__(self, set_name: str) -> None:
        super().__init__()
        self.entry = SETS[set_name]

    def mu(self, field: bytes) -> bytes:
        mu = mu_of(self.tr, field)
        if isinstance(mu, Cause):
            raise ValueError(f"the core refuses this MESSAGE field with {mu.name}")
        return mu

    def attempt(self, field: bytes, coins: bytes = NO_COINS, number: int = 0) -> Attempt:
        made = Attempt()
        made.entry = self.entry
        rnd = _sized("coins", coins, self.entry.sign_coin_bytes)
        _library().mldsa_try(byref(made), byref(self), self.mu(field), rnd, number)
        return made

    def attempts(self, field: bytes, coins: bytes = NO_COINS) -> list[Attempt]:
        """Up to the first that is accepted, or to the limit."""
        made = [self.attempt(field, coins)]
        while not made[-1].is_accepted and len(made) < ATTEMPT_LIMIT:
            made.append(self.attempt(field, coins, len(made)))
        return made

    def approximate(self, z: Sequence[Sequence[int]], c_tilde: bytes) -> list[Poly]:
        """The verifier's A z - c t1 2^d."""
        w = (_Poly * self.entry.k)()
        c_tilde = _sized("seed", c_tilde, self.entry.c_tilde_bytes)
        _library().mldsa_approximate(w, byref(self), _vector(z, self.entry.l), c_tilde)
        return [list(f) for f in w]


def generate(set_name: str, seed: bytes) -> Key:
    """The values inside key generation. golden.model.keygen() gives the bytes."""
    key, entry = Key(set_name), SETS[set_name]
    pk, sk = map(create_string_buffer, (entry.public_key_bytes, entry.private_key_bytes))
    seed = _sized("seed", seed, entry.key_seed_bytes)
    _library().mldsa_generate(byref(key), pk, sk, _set(set_name), seed)
    return key


def public_key(set_name: str, pk: bytes) -> Key:
    key = Key(set_name)
    pk = _sized("public key", pk, key.entry.public_key_bytes)
    _library().mldsa_decode_public(byref(key), _set(set_name), pk)
    return key


def private_key(set_name: str, sk: bytes) -> Key:
    key = Key(set_name)
    sk = _sized("private key", sk, key.entry.private_key_bytes)
    _library().mldsa_decode_private(byref(key), _set(set_name), sk)
    return key


def sign(set_name: str, sk: bytes, field: bytes, coins: bytes = NO_COINS) -> Result:
    """What the core answers. It takes its coins whatever the verdict."""
    key = private_key(set_name, sk)
    count = key.entry.sign_coin_bytes
    if len(coins) < count:
        return Result(None)
    mu, sig = mu_of(key.tr, field), create_string_buffer(key.entry.signature_bytes)
    if isinstance(mu, Cause):
        return Result(mu, count)
    cause = Cause(_library().mldsa_sign(byref(key), sig, mu, bytes(coins)))
    return Result(cause, count, sig=sig.raw if cause is Cause.NONE else b"")


def verify(set_name: str, pk: bytes, field: bytes, sig: bytes) -> Result:
    key = public_key(set_name, pk)
    mu, sig = mu_of(key.tr, field), _sized("signature", sig, key.entry.signature_bytes)
    if isinstance(mu, Cause):
        return Result(mu)
    return Result(Cause(_library().mldsa_verify(byref(key), sig, mu)))


# ---- Parts ----


def centred(value: int) -> int:
    """The residue modulo q that is nearest to 0."""
    return int(_library().mldsa_centred(value % Q, Q))


def _poly(f: Sequence[int]) -> ctypes.Array[c_int32]:
    if len(f) != N:
        raise ValueError(f"the polynomial has {len(f)} coefficients, not {N}")
    return _Poly(*(c % Q for c in f))


def _vector(v: Sequence[Sequence[int]], count: int) -> ctypes.Array[ctypes.Array[c_int32]]:
    if len(v) != count:
        raise ValueError(f"the vector has {len(v)} polynomials, not {count}")
    return (_Poly * count)(*map(_poly, v))


def _changed(name: str, f: Sequence[int], *arguments: object) -> tuple[Poly, int]:
    poly = _poly(f)
    returned = _library()[f"mldsa_{name}"](poly, *arguments)
    return list(poly), returned


def pack(f: Sequence[int], bits: int, top: int | None = None) -> bytes:
    """SimpleBitPack, or with `top` BitPack, whose fields are `top` less each coefficient."""
    packed = create_string_buffer(32 * bits)
    if top is None:
        _library().mldsa_simple_pack(packed, _poly(f), bits)
    else:
        _library().mldsa_pack(packed, _poly(f), top, bits)
    return packed.raw


def unpack(packed: bytes, bits: int, top: int | None = None) -> Poly:
    packed = _sized("polynomial", packed, 32 * bits)
    if top is None:
        return _changed("simple_unpack", ZERO, packed, bits)[0]
    return _changed("unpack", ZERO, packed, top, bits)[0]


def pack_hints(set_name: str, h: Sequence[Sequence[int]]) -> bytes:
    entry = SETS[set_name]
    if sum(c != 0 for f in h for c in f) > entry.omega:
        raise ValueError(f"a signature of {set_name} holds at most {entry.omega} hints")
    packed = create_string_buffer(entry.omega + entry.k)
    _library().mldsa_pack_hints(packed, _vector(h, entry.k), _set(set_name))
    return packed.raw


def unpack_hints(set_name: str, packed: bytes) -> list[Poly] | None:
    """None if the bytes are malformed."""
    entry, decode = SETS[set_name], _library().mldsa_unpack_hints
    decode.restype = c_bool
    h, packed = (_Poly * entry.k)(), _sized("hints", packed, entry.omega + entry.k)
    return [list(f) for f in h] if decode(h, packed, _set(set_name)) else None


def sample_matrix(rho: bytes, row: int, column: int) -> tuple[Poly, int]:
    """One entry of the matrix, and the number of 3-byte candidates that it took."""
    return _changed("sample_matrix", ZERO, _sized("seed", rho, 32), row, column)


def sample_bounded(rho_prime: bytes, index: int, eta: int) -> tuple[Poly, int]:
    """One polynomial of s1 or s2, and the number of half bytes that it took."""
    return _changed("sample_bounded", ZERO, _sized("seed", rho_prime, 64), index, eta)


def sample_in_ball(set_name: str, c_tilde: bytes) -> tuple[Poly, int]:
    """c, and the number of bytes that it took after the 8 of its signs."""
    c_tilde = _sized("seed", c_tilde, SETS[set_name].c_tilde_bytes)
    return _changed("sample_in_ball", ZERO, c_tilde, _set(set_name))


def sample_mask(seed: bytes, index: int, gamma1: int) -> Poly:
    return _changed("sample_mask", ZERO, _sized("seed", seed, 64), index, gamma1)[0]


class _Split(ctypes.Structure):
    _fields_ = (("high", c_int32), ("low", c_int32))


def _split(name: str, *arguments: int) -> tuple[int, int]:
    function = getattr(_library(), f"mldsa_{name}")
    function.restype = _Split
    parts = function(*arguments)
    return parts.high, parts.low


def power2round(r: int) -> tuple[int, int]:
    """The high part, and the low part with its sign."""
    return _split("power2round", r % Q)


def decompose(r: int, gamma2: int) -> tuple[int, int]:
    """The high part, and the low part with its sign."""
    return _split("decompose", r % Q, gamma2)


def make_hint(z: int, r: int, gamma2: int) -> int:
    return int(_library().mldsa_make_hint(z % Q, r % Q, gamma2))


def use_hint(hint: int, r: int, gamma2: int) -> int:
    return int(_library().mldsa_use_hint(hint, r % Q, gamma2))


def ntt(f: Sequence[int], layers: int = LAYERS) -> Poly:
    return _changed("ntt", f, layers)[0]


def inverse_ntt(f: Sequence[int], layers: int = LAYERS) -> Poly:
    """Only the whole transform is scaled by 1/256."""
    return _changed("inverse_ntt", f, layers)[0]


def multiply(f: Sequence[int], g: Sequence[int], plus: Sequence[int] = ZERO) -> Poly:
    """f g + plus, in the NTT domain."""
    return _changed("multiply_add", plus, _poly(f), _poly(g))[0]
