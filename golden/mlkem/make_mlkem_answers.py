"""Write vectors/mlkem/ with the golden model. Every input comes from SHAKE256 of a label."""

import hashlib
from collections.abc import Callable, Iterator
from itertools import count, product

from api.render import write_whole
from api.schemes.mlkem import MLKEM_SETS, MlKemSet
from golden import mlkem, model
from golden.known_answers import VECTORS, derive, flipped

THREE_BLOCKS = 3 * mlkem.BLOCK_CANDIDATES

# A title, whether the keys are good, and the fields.
Case = tuple[str, bool, dict[str, bytes]]


def find_seed(entry: MlKemSet, label: str, wanted: Callable[[list[int]], bool]) -> bytes:
    """The first seed whose matrix, row by row, takes the wanted numbers of candidates."""

    def candidates(seed: bytes) -> list[int]:
        rho = hashlib.sha3_512(seed[:32] + bytes([entry.k])).digest()[:32]
        return [mlkem.sample_matrix(rho, *at)[1] for at in product(range(entry.k), repeat=2)]

    seeds = (derive(entry.seed_bytes, entry.name, label, i) for i in count())
    return next(seed for seed in seeds if wanted(candidates(seed)))


def with_coefficient(key: bytes, index: int, value: int) -> bytes:
    """Replaces one of the 12-bit values at the start of a key."""
    number = int.from_bytes(key, "little") & ~(0xFFF << 12 * index) | value << 12 * index
    return number.to_bytes(len(key), "little")


def encapsulated(entry: MlKemSet, pk: bytes, m: bytes) -> dict[str, bytes]:
    sent = model.encaps(entry.name, pk, m)
    return {"encaps_coins": m, "ct": sent.ct, "ss": sent.ss}


def matrix_cases(entry: MlKemSet) -> Iterator[Case]:
    wishes: dict[str, Callable[[list[int]], bool]] = {
        "an entry of the matrix ends with the last candidate of the third block": (
            lambda taken: max(taken) == THREE_BLOCKS
        ),
        "the first entry takes one candidate from a fourth block": (
            lambda taken: taken[0] == THREE_BLOCKS + 1
        ),
        "the last entry and one other need a fourth block": (
            lambda taken: min(taken[-1], max(taken[:-1])) > THREE_BLOCKS
        ),
    }
    for number, (title, wanted) in enumerate(wishes.items()):
        seed = find_seed(entry, f"matrix {number}", wanted)
        keys = model.keygen(entry.name, seed)
        sent = encapsulated(entry, keys.pk, derive(32, entry.name, "m", number))
        yield title, True, {"keygen_coins": seed, "pk": keys.pk, "sk": keys.sk} | sent


def cases(entry: MlKemSet, seed: bytes, pk: bytes, sk: bytes) -> Iterator[Case]:
    m = derive(32, entry.name, "m")
    sent = encapsulated(entry, pk, m)
    ct = sent["ct"]
    yield "every entry of the matrix comes from three blocks", True, {"keygen_coins": seed} | sent
    yield "m is all zeros", True, encapsulated(entry, pk, bytes(32))
    yield "m is all ones", True, encapsulated(entry, pk, b"\xff" * 32)

    # A low bit leaves the message as it was, so only the comparison can notice.
    for title, other in {
        "the lowest bit of u's first coefficient is changed": flipped(ct, 0),
        "the lowest bit of v's last coefficient is changed": flipped(ct, 8 * len(ct) - entry.dv),
        "the ciphertext is all zeros": bytes(len(ct)),
        "the ciphertext is all ones": b"\xff" * len(ct),
    }.items():
        rejection = {"ct": other, "ss": model.decaps(entry.name, sk, other).ss}
        yield f"{title}, which gives the rejection secret", True, rejection

    yield from matrix_cases(entry)

    wrong_hash = flipped(sk, 8 * (len(sk) - 32) - 1)
    yield "the last bit of the stored hash is wrong", False, {"sk": wrong_hash, "ct": ct}
    for title, index, value in ("first", 0, 4095), ("last", entry.k * entry.n - 1, entry.q):
        fields = {"pk": with_coefficient(pk, index, value), "encaps_coins": m}
        yield f"the {title} coefficient of the public key is {value}", False, fields


def lines_of(entry: MlKemSet) -> Iterator[str]:
    seed = find_seed(entry, "common", lambda taken: max(taken) < THREE_BLOCKS)
    keys = model.keygen(entry.name, seed)
    yield f"# {entry.name}"
    yield "# Made with this project's golden model, by golden/mlkem/make_mlkem_answers.py."
    yield from ("", f"pk = {keys.pk.hex()}", f"sk = {keys.sk.hex()}")
    for number, (title, ok, fields) in enumerate(cases(entry, seed, keys.pk, keys.sk)):
        yield from ("", f"# {title}", f"count = {number}")
        yield from (f"{name} = {value.hex()}" for name, value in fields.items())
        yield f"result = {'ok' if ok else 'fail'}"


if __name__ == "__main__":
    for mlkem_set in MLKEM_SETS:
        write_whole(VECTORS / "mlkem" / f"{mlkem_set.name}.rsp", list(lines_of(mlkem_set)))
