"""Write vectors/rainbow/ with the golden model. Every input comes from SHAKE256 of a label."""

import hashlib
from collections.abc import Iterator
from itertools import count

from api.render import write_whole
from api.schemes.rainbow import RAINBOW_SETS, RainbowSet
from golden import model
from golden.known_answers import VECTORS, derive

# Around the ends of the blocks of SHA-256 and SHA-512, after the 32 bytes that benchmarks use.
MESSAGE_LENGTHS = (32, 0, 55, 64, 112, 129)
SPARE_COINS = 1024

Case = tuple[str, dict[str, bytes]]


def signed(entry: RainbowSet, sk: bytes, length: int, us: int, salts: int) -> dict[str, bytes]:
    """The first signature, in the order tried, that takes exactly so many draws."""
    wanted = us * entry.bytes_of(entry.v) + salts * entry.salt_bytes
    msg = derive(length, entry.name, "message", length, us, salts)
    trials = (derive(SPARE_COINS, entry.name, "coins", length, us, salts, i) for i in count())
    coins = next(c for c in trials if model.sign(entry.name, sk, msg, c).coin_bytes == wanted)
    sig = model.sign(entry.name, sk, msg, coins).sig
    return {"msg": msg, "sign_coins": coins[:wanted], "sig": sig}


def flipped(data: bytes, at: int) -> bytes:
    changed = bytearray(data)
    changed[at] ^= 1
    return bytes(changed)


def cases(entry: RainbowSet, sk: bytes) -> Iterator[Case]:
    for length in MESSAGE_LENGTHS:
        yield f"a message of {length} bytes", signed(entry, sk, length, 1, 1)
    yield "the first layer is singular once", signed(entry, sk, 32, 2, 1)
    last = signed(entry, sk, 32, 1, 2)
    yield "the second layer is singular once", last
    msg, sig = last["msg"], last["sig"]
    yield "a changed w", {"msg": msg, "sig": flipped(sig, 0)}
    yield "a changed salt", {"msg": msg, "sig": flipped(sig, -1)}
    yield "a changed message", {"msg": flipped(msg, -1), "sig": sig}
    yield "a signature of zeros", {"msg": msg, "sig": bytes(len(sig))}


def lines_of(entry: RainbowSet) -> Iterator[str]:
    seed = derive(entry.seed_bytes, entry.name)
    keys = model.keygen(entry.name, seed)
    yield f"# {entry.name}"
    yield "# Made with this project's golden model, by golden/rainbow/make_rainbow_answers.py."
    yield ""
    yield f"keygen_coins = {seed.hex()}"
    yield f"pk_sha256 = {hashlib.sha256(keys.pk).hexdigest()}"
    yield f"sk_sha256 = {hashlib.sha256(keys.sk).hexdigest()}"
    for number, (title, fields) in enumerate(cases(entry, keys.sk)):
        yield from ("", f"# {title}", f"count = {number}")
        yield from (f"{name} = {value.hex()}".rstrip() for name, value in fields.items())
        yield f"result = {'ok' if 'sign_coins' in fields else 'fail'}"


if __name__ == "__main__":
    for rainbow_set in RAINBOW_SETS:
        write_whole(VECTORS / "rainbow" / f"{rainbow_set.name}.rsp", list(lines_of(rainbow_set)))
