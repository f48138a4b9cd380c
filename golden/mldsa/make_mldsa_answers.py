"""Write vectors/mldsa/ with the golden model, from the inputs of rare_cases.py."""

from collections.abc import Iterator

from api.render import write_whole
from api.schemes.mldsa import MLDSA_SETS, MlDsaSet
from golden import mldsa, model
from golden.known_answers import VECTORS, derive, flipped
from golden.mldsa import rare_cases

# A title, whether the signature is valid, and the fields.
Case = tuple[str, bool, dict[str, bytes]]


def signed(entry: MlDsaSet, sk: bytes, message: bytes, coins: bytes) -> dict[str, bytes]:
    sig = model.sign(entry.name, sk, message, coins).sig
    return {"msg": message, "sign_coins": coins, "sig": sig}


def cases(entry: MlDsaSet) -> Iterator[Case]:
    sk, coins = rare_cases.common_keys(entry).sk, derive(32, entry.name, "coins")
    first = signed(entry, sk, derive(32, entry.name, "message"), coins)
    yield "a hedged signature", True, {"keygen_coins": rare_cases.common_seed(entry)} | first
    yield "the message is changed", False, {"msg": flipped(first["msg"], 0), "sig": first["sig"]}
    yield "an empty message", True, signed(entry, sk, b"", coins)
    for title, _, message in rare_cases.signings(entry):
        yield title, True, signed(entry, sk, message, mldsa.NO_COINS)


def lines_of(entry: MlDsaSet) -> Iterator[str]:
    keys = rare_cases.common_keys(entry)
    yield f"# {entry.name}"
    yield "# Made with this project's golden model, by golden/mldsa/make_mldsa_answers.py."
    yield from ("", f"pk = {keys.pk.hex()}", f"sk = {keys.sk.hex()}")
    for number, (title, ok, fields) in enumerate(cases(entry)):
        yield from ("", f"# {title}", f"count = {number}")
        yield from (f"{name} = {value.hex()}".rstrip() for name, value in fields.items())
        yield f"result = {'ok' if ok else 'fail'}"


if __name__ == "__main__":
    for mldsa_set in MLDSA_SETS:
        write_whole(VECTORS / "mldsa" / f"{mldsa_set.name}.rsp", list(lines_of(mldsa_set)))
