"""Reads the known-answer files, whose format vectors/README.md gives."""

from dataclasses import dataclass
from pathlib import Path

VECTORS = Path(__file__).resolve().parent.parent / "vectors"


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
    sig: bytes | None = None

    def __str__(self) -> str:
        return f"{self.set_name}-{self.count}"


def path(set_name: str) -> Path:
    for found in VECTORS.glob(f"*/{set_name}.rsp"):
        return found
    raise FileNotFoundError(f"{VECTORS} has no known answers for {set_name}")


def read(file: Path) -> list[Case]:
    records: list[dict[str, str]] = []
    for line in file.read_text(encoding="utf-8").splitlines():
        if line.strip() and not line.startswith("#"):
            name, value = (part.strip() for part in line.split("="))
            if name == "count":
                records.append({})
            records[-1][name] = value
    return [_case(file.stem, record) for record in records]


def cases(set_name: str | None = None) -> list[Case]:
    """The cases of one set, or of every set."""
    files = [path(set_name)] if set_name else sorted(VECTORS.glob("*/*.rsp"))
    return [case for file in files for case in read(file)]


def _case(set_name: str, record: dict[str, str]) -> Case:
    count = int(record.pop("count"))
    ok = {"ok": True, "fail": False}[record.pop("result")]
    return Case(set_name, count, ok, **{name: bytes.fromhex(v) for name, v in record.items()})
