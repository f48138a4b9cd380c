"""Reads outside answers for HQC v5.1.0, which the repository does not hold."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from api.schemes.hqc import HqcSet
from golden.known_answers import Case


@dataclass(frozen=True)
class Digests:
    """A record of the authors' file: the coins that its seed gives, and what they must make."""

    sk: bytes
    encaps_coins: bytes
    pk_sha256: bytes
    ct_sha256: bytes
    ss: bytes


def read_digests(file: Path) -> list[Digests]:
    """Each line is: count, seed, sk, m, salt, SHA-256 of pk, SHA-256 of ct, and ss."""
    rows = (map(bytes.fromhex, line.split()[2:]) for line in _lines(file))
    return [Digests(sk, m + salt, pk, ct, ss) for sk, m, salt, pk, ct, ss in rows]


def read(file: Path, set_name: str) -> list[Case]:
    """The cases of a file in NIST's form. A changed ciphertext is `ok`: it has its own secret."""
    records: list[dict[str, str]] = []
    for line in _lines(file):
        name, _, value = line.partition(" = ")
        if name == "count":
            records.append({})
        records[-1][name] = value
    return [_case(set_name, int(record.pop("count")), record) for record in records]


def _lines(file: Path) -> Iterator[str]:
    lines = file.read_text(encoding="utf-8").splitlines()
    return (line for line in lines if line and not line.startswith("#"))


def _case(set_name: str, count: int, record: dict[str, str]) -> Case:
    fields = {name: bytes.fromhex(value) for name, value in record.items()}
    sk, ct = fields["sk"], fields["ct"]
    return Case(
        set_name,
        count,
        ok=True,
        keygen_coins=sk if "pk" in fields else None,
        pk=fields.get("pk"),
        sk=sk,
        encaps_coins=fields["m"] + ct[-HqcSet.salt_bytes :] if "m" in fields else None,
        ct=ct,
        ss=fields["ss"],
    )
