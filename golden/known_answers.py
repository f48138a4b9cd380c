"""Reads the known-answer files, whose format docs/use/command-line.md gives."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from golden import model

VECTORS = Path(__file__).resolve().parent.parent / "vectors"
SEALED = VECTORS / "sealed"


@dataclass(frozen=True)
class Case:
    """One case. A field that it does not give is None."""

    set_name: str
    count: int
    ok: bool  # False if the operation on these inputs must be refused
    keygen_coins: bytes | None = None
    pk: bytes | None = None
    sk: bytes | None = None
    encaps_coins: bytes | None = None
    ct: bytes | None = None
    ss: bytes | None = None
    msg: bytes | None = None
    sign_coins: bytes | None = None
    sig: bytes | None = None
    encrypt_coins: bytes | None = None
    # Of a sealed file, whose message is `length` times the letter a.
    length: int | None = None
    sealed: bytes | None = None
    sealed_sha256: bytes | None = None

    def __str__(self) -> str:
        return f"{self.set_name}-{self.count}"


def derive(length: int, *label: object) -> bytes:
    """Bytes that depend only on a label, for the scripts that make known answers."""
    return hashlib.shake_256(" ".join(map(str, label)).encode()).digest(length)


def flipped(data: bytes, bit: int) -> bytes:
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


def _files(pattern: str) -> list[Path]:
    return sorted(file for file in VECTORS.glob(f"*/{pattern}.rsp") if file.parent != SEALED)


def path(set_name: str) -> Path:
    for found in _files(set_name):
        return found
    raise FileNotFoundError(f"{VECTORS} has no known answers for {set_name}")


def read(file: Path) -> list[Case]:
    """Every case also gets the keys that stand before the first."""
    records: list[dict[str, str]] = [{}]
    for line in file.read_text(encoding="utf-8").splitlines():
        if line.strip() and not line.startswith("#"):
            name, value = (part.strip() for part in line.split("="))
            if name == "count":
                records.append({})
            records[-1][name] = value
    common = records.pop(0)
    if "pk_sha256" in common:
        keys = _derived_keys(file.stem, **common)
    else:
        keys = {name: bytes.fromhex(value) for name, value in common.items()}
    return [_case(file.stem, keys, record) for record in records]


def cases(set_name: str | None = None) -> list[Case]:
    """The cases of one set, or of every set. Those of sealed files are in SEALED."""
    files = [path(set_name)] if set_name else _files("*")
    return [case for file in files for case in read(file)]


@cache
def _derived_keys(
    set_name: str,
    pk_sha256: str,
    sk_sha256: str,
    keygen_coins: str = "",
    keygen_coins_used: str = "0",
) -> dict[str, bytes]:
    """Remakes a key pair that is too large to print, and holds it to its hashes."""
    from_name = hashlib.shake_256(set_name.encode()).digest(int(keygen_coins_used))
    coins = bytes.fromhex(keygen_coins) or from_name
    keys = model.keygen(set_name, coins)
    hashes = [hashlib.sha256(key).hexdigest() for key in (keys.pk, keys.sk)]
    if hashes != [pk_sha256, sk_sha256] or keys.coin_bytes != len(coins):
        raise ValueError(f"the golden model does not reproduce the known keys of {set_name}")
    return {"keygen_coins": coins, "pk": keys.pk, "sk": keys.sk}


def _case(set_name: str, keys: dict[str, bytes], record: dict[str, str]) -> Case:
    count = int(record.pop("count"))
    ok = {"ok": True, "fail": False}[record.pop("result")]
    length = int(record.pop("length")) if "length" in record else None
    fields = keys | {name: bytes.fromhex(value) for name, value in record.items()}
    if "msg" in fields and "encaps_coins" in fields:
        # With `ss` the case is also an encapsulation, whose first coins are that secret.
        coins = fields["encaps_coins"] if "ss" in fields else fields.pop("encaps_coins")
        fields["encrypt_coins"] = coins[len(fields.get("ss", b"")) :]
    return Case(set_name, count, ok, length=length, **fields)
