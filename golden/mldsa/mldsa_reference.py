"""Reads NIST's ACVP files for ML-DSA, which the repository does not hold."""

import gzip
import json
from pathlib import Path
from typing import Any, NamedTuple

from golden import mldsa

KEYGEN, SIGN, VERIFY = "keyGen.json.gz", "sigGen.json.gz", "sigVer.json.gz"


class Case(NamedTuple):
    """What a case does not give is empty."""

    number: int
    seed: bytes
    pk: bytes
    sk: bytes
    message: bytes
    context: bytes
    prehash: str
    mu: bytes
    is_internal: bool  # the message is M'
    coins: bytes
    sig: bytes
    is_valid: bool

    @property
    def field(self) -> bytes:
        """The MESSAGE field."""
        if self.is_internal:
            return mldsa.external(self.mu) if self.mu else mldsa.formatted(self.message)
        if self.prehash:
            return mldsa.prehashed(self.message, self.prehash, self.context)
        return mldsa.pure(self.message, self.context)


def read(file: Path, set_name: str) -> list[Case]:
    return [
        _case(group | test)
        for group in json.loads(gzip.decompress(file.read_bytes()))["testGroups"]
        if group["parameterSet"].lower() == set_name
        for test in group["tests"]
    ]


def _case(test: dict[str, Any]) -> Case:
    def field(name: str) -> bytes:
        return bytes.fromhex(test.get(name, ""))

    return Case(
        number=int(test["tcId"]),
        seed=field("seed"),
        pk=field("pk"),
        sk=field("sk"),
        message=field("message"),
        context=field("context"),
        prehash=test["hashAlg"].lower() if test.get("preHash") == "preHash" else "",
        mu=field("mu"),
        is_internal=test.get("signatureInterface") == "internal",
        coins=field("rnd"),
        sig=field("signature"),
        is_valid=test.get("testPassed", True),
    )
