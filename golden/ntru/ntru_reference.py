"""Reads the known answers of libntruencrypt, which have their own field names."""

from pathlib import Path

from golden.known_answers import Case

_FIELDS = {"kseed": "keygen_coins", "pk": "pk", "sk": "sk", "ct": "ct"}
_ENCRYPTION_FIELDS = {"msg": "msg", "b": "encrypt_coins"}


def records(file: Path) -> list[dict[str, str]]:
    found: list[dict[str, str]] = []
    for line in file.read_text(encoding="utf-8").splitlines():
        if line.strip() and not line.startswith("#"):
            name, _, value = (part.strip() for part in line.partition("="))
            if name == "count":
                found.append({})
            found[-1][name] = value
    return found


def read(file: Path) -> list[Case]:
    """Decryption here is strict, so what only the reference accepts is a case to refuse."""
    cases = []
    for record in records(file):
        ok = record["kind"] in ("roundtrip", "retry")
        names = _FIELDS | (_ENCRYPTION_FIELDS if ok else {})
        fields = {new: bytes.fromhex(record[old]) for old, new in names.items() if old in record}
        cases.append(Case(f"ntru-{file.stem}", int(record["count"]), ok, length=None, **fields))
    return cases
