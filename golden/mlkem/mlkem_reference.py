"""Reads NIST's ACVP files for ML-KEM, which the repository does not hold."""

import json
from pathlib import Path

from golden.known_answers import Case

FILES = "acvp-keygen.json", "acvp-encap-decap.json"


def read(file: Path, set_name: str) -> list[Case]:
    """The file's cases for one set. A changed ciphertext is `ok`: it has its rejection secret."""
    return [
        _case(set_name, group | test)
        for group in json.loads(file.read_text(encoding="utf-8"))["testGroups"]
        if group["parameterSet"].lower() == set_name
        for test in group["tests"]
    ]


def _case(set_name: str, test: dict[str, str]) -> Case:
    def field(*names: str) -> bytes | None:
        return bytes.fromhex("".join(test.get(name, "") for name in names)) or None

    return Case(
        set_name,
        int(test["tcId"]),
        ok=True,
        keygen_coins=field("d", "z"),
        pk=field("ek") if field("d", "m") else None,
        sk=field("dk"),
        encaps_coins=field("m"),
        ct=field("c"),
        ss=field("k"),
    )
