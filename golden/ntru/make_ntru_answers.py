"""Write vectors/ntru/ with the golden model. Every input comes from a fixed seed."""

from collections.abc import Iterator
from hashlib import sha256

from api.render import write_whole
from api.schemes.ntru import NTRU_SETS, NtruSet
from golden import model, ntru
from golden.known_answers import VECTORS, derive
from golden.ntru import ntru_forge

# A title, whether the ciphertext is good, and the fields.
Case = tuple[str, bool, dict[str, bytes]]


def encrypted(entry: NtruSet, pk: bytes, msg: bytes, coins: bytes) -> dict[str, bytes]:
    return {"msg": msg, "encaps_coins": coins, "ct": ntru.encrypt(entry.name, pk, msg, coins).ct}


def cases(entry: NtruSet, pk: bytes, sk: bytes) -> Iterator[Case]:
    coins = derive(entry.secret_bytes + entry.b_bytes, entry.name, "encaps")
    sent = model.encaps(entry.name, pk, coins)
    both = {"msg": sent.ss, "encaps_coins": coins, "ct": sent.ct, "ss": sent.ss}
    yield "an encapsulation, which is the encryption of its secret", True, both

    # SHA-256 pads an sData of 55 bytes modulo 64 within its block, and one of 56 with another.
    last_to_fit = (55 - 3 - 2 * entry.b_bytes) % 64
    for length in entry.message_bytes, 0, last_to_fit, last_to_fit + 1:
        msg, b = derive(length, entry.name, "message"), derive(entry.b_bytes, entry.name, length)
        yield f"a message of {length} bytes", True, encrypted(entry, pk, msg, b)

    times_4 = {"pk": ntru_forge.scaled(entry, pk, 4), "sk": ntru_forge.scaled(entry, sk, 4)}
    msg, short_b, enough_b = ntru_forge.lopsided(entry, 2)
    retried = encrypted(entry, times_4["pk"], msg, short_b + enough_b)
    yield "with h times 4, a digit occurs dm0 - 1 times and then dm0", True, times_4 | retried
    unbalanced = {"sk": times_4["sk"], "ct": ntru_forge.unbalanced(entry, times_4["pk"], 1)}
    yield "with h times 4, a digit occurs dm0 - 1 times", False, unbalanced

    for title, (ct, _) in ntru_forge.refusals(entry, pk).items():
        yield title, False, {"ct": ct}


def lines_of(entry: NtruSet) -> Iterator[str]:
    coins = derive(4 * entry.b_bytes, entry.name)
    keys = model.keygen(entry.name, coins)
    yield f"# {entry.name}"
    yield "# Made with this project's golden model, by golden/ntru/make_ntru_answers.py."
    yield from ("", f"keygen_coins = {coins.hex()}")
    yield from (
        f"{name}_sha256 = {sha256(getattr(keys, name)).hexdigest()}" for name in ("pk", "sk")
    )
    for number, (title, ok, fields) in enumerate(cases(entry, keys.pk, keys.sk)):
        yield from ("", f"# {title}", f"count = {number}")
        yield from (f"{name} = {value.hex()}".rstrip() for name, value in fields.items())
        yield f"result = {'ok' if ok else 'fail'}"


if __name__ == "__main__":
    for ntru_set in NTRU_SETS:
        write_whole(VECTORS / "ntru" / f"{ntru_set.name}.rsp", list(lines_of(ntru_set)))
