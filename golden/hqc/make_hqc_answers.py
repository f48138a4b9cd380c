"""Write vectors/hqc/ with the golden model. Every input comes from SHAKE256 of a label."""

import hashlib
from collections.abc import Callable, Iterator
from itertools import count

from api.render import write_whole
from api.schemes.hqc import HQC_SETS, HqcSet
from golden import hqc, model
from golden.known_answers import VECTORS, derive, flipped

# A title, whether the keys are good, and the fields.
Case = tuple[str, bool, dict[str, bytes]]


def find(entry: HqcSet, label: str, size: int, wanted: Callable[[bytes], bool]) -> bytes:
    return next(filter(wanted, (derive(size, entry.name, label, i) for i in count())))


def skips_both_ways(entry: HqcSet, seed: bytes) -> bool:
    """Whether key generation skips a candidate that is too large, and one that is a repeat."""
    made = hqc.trace_keygen(entry.name, seed)
    read = made.y_candidates + made.x_candidates
    stream = hashlib.shake_256(made.d).digest(3 * read)
    candidates = (int.from_bytes(stream[3 * i : 3 * i + 3], "little") for i in range(read))
    return 0 < sum(z >= entry.candidate_limit for z in candidates) < read - 2 * entry.w


def replaces_in_every_list(entry: HqcSet, pk: bytes, coins: bytes) -> bool:
    """Whether r2, e and r1 each have a position that equals its index, as a replaced one does."""
    theta = hashlib.sha3_512(hashlib.sha3_256(pk + b"\1").digest() + coins + b"\0").digest()[32:]
    size = 4 * entry.r
    stream = hashlib.shake_256(theta).digest(3 * size)
    lists = (hqc.noise_list(entry.name, stream[at : at + size]) for at in (0, size, 2 * size))
    return all(any(i == position for i, position in enumerate(found)) for found in lists)


def encapsulated(entry: HqcSet, pk: bytes, coins: bytes) -> dict[str, bytes]:
    sent = model.encaps(entry.name, pk, coins)
    return {"encaps_coins": coins, "ct": sent.ct, "ss": sent.ss}


def cases(entry: HqcSet, seed: bytes, pk: bytes) -> Iterator[Case]:
    size = entry.encaps_coin_bytes
    coins = find(entry, "noise", size, lambda coins: replaces_in_every_list(entry, pk, coins))
    sent = encapsulated(entry, pk, coins)
    title = "the key skips a large candidate and a repeat, and r2, e and r1 each replace a position"
    yield title, True, {"keygen_coins": seed} | sent
    yield "m and the salt are all zeros", True, encapsulated(entry, pk, bytes(size))

    # One wrong bit leaves the message as it was, so only the comparison can notice.
    ct = sent["ct"]
    for title, other in {
        "a spare bit of u is set": flipped(ct, entry.n),
        "the last bit of v is changed": flipped(ct, 8 * (len(ct) - entry.salt_bytes) - 1),
        "the ciphertext is all ones": b"\xff" * len(ct),
    }.items():
        rejection = {"ct": other, "ss": model.decaps(entry.name, seed, other).ss}
        yield f"{title}, which gives the rejection secret", True, rejection

    fields = {"pk": flipped(pk, 8 * entry.seed_bytes + entry.n), "encaps_coins": coins}
    yield "a spare bit of the public key is set", False, fields


def lines_of(entry: HqcSet) -> Iterator[str]:
    seed = find(entry, "key", entry.seed_bytes, lambda seed: skips_both_ways(entry, seed))
    keys = model.keygen(entry.name, seed)
    yield f"# {entry.name}, of {entry.scheme.title}"
    yield "# Made with this project's golden model, by golden/hqc/make_hqc_answers.py."
    yield from ("", f"pk = {keys.pk.hex()}", f"sk = {keys.sk.hex()}")
    for number, (title, ok, fields) in enumerate(cases(entry, seed, keys.pk)):
        yield from ("", f"# {title}", f"count = {number}")
        yield from (f"{name} = {value.hex()}" for name, value in fields.items())
        yield f"result = {'ok' if ok else 'fail'}"


if __name__ == "__main__":
    for hqc_set in HQC_SETS:
        write_whole(VECTORS / "hqc" / f"{hqc_set.name}.rsp", list(lines_of(hqc_set)))
