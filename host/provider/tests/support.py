"""The pinned `openssl`, with the provider and without, and the provider's log."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from host.tests.support import BUILD, ROOT, TOOLS, run

OPENSSL = TOOLS / "bin/openssl"
OLDEST_OPENSSL = ROOT / ".tools/openssl/bin/openssl"
MODULE = BUILD / "lib/ossl-modules/pqaccel.so"
CASES = BUILD / "host-tests/provider/cases"
KEMS = ("ML-KEM-512", "ML-KEM-768", "ML-KEM-1024")
HYBRID = "X25519MLKEM768"
SIGNERS = ("ML-DSA-44", "ML-DSA-65", "ML-DSA-87")

STOCK = {
    "PATH": f"{OPENSSL.parent}:{os.environ['PATH']}",
    "OPENSSL_CONF": os.devnull,
    "LSAN_OPTIONS": f"suppressions={Path(__file__).with_name('leaks.supp')}",
}
CONFIGURATION = """
config_diagnostics = 1
openssl_conf = start
[start]
providers = providers
alg_section = algorithms
[algorithms]
default_properties = ?provider=pqaccel
[providers]
default = default_provider
pqaccel = pqaccel_provider
[default_provider]
activate = 1
[pqaccel_provider]
activate = 1
"""
LOG_LINE = re.compile(
    r"pqaccel\[(\d+)\]: (\w+) (\S+) ran on (rtl|cpu) \(\S+\)"
    r"(?:, (\d+) cycles for a batch of (\d+))?"
)


class Entry(NamedTuple):
    process: int
    operation: str
    set: str
    ran_on: str
    cycles: int
    batch: int


def read_log(text: str) -> list[Entry]:
    rows = (LOG_LINE.fullmatch(line).groups("0") for line in text.splitlines())
    return [Entry(int(row[0]), *row[1:4], int(row[4]), int(row[5])) for row in rows]


class OpenSsl:
    """Runs `openssl` in a folder. A line of arguments is split at its spaces."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.program = OPENSSL
        self.environment = dict(STOCK)

    def with_provider(self, module: Path = MODULE, **settings: object) -> "OpenSsl":
        # A loaded machine can keep a virtual board silent for long.
        defaults = {"device": "sim", "timeout_ms": 120_000}
        section = defaults | {"module": module, "log": self.folder / "log"} | settings
        lines = "".join(f'{name} = "{value}"\n' for name, value in section.items() if value)
        (self.folder / "pqaccel.cnf").write_text(CONFIGURATION + lines)
        other = OpenSsl(self.folder)
        other.environment["OPENSSL_CONF"] = str(self.folder / "pqaccel.cnf")
        return other

    def __getitem__(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def run(self, line: str, program: Path | None = None, **options: Any) -> str:
        """Gives all that it printed."""
        program = program or self.program
        done = run(program, *line.split(), cwd=self.folder, env=self.environment, **options)
        return (done.stdout + done.stderr).decode()

    def take_log(self) -> list[Entry]:
        log = self.folder / "log"
        text = log.read_text() if log.exists() else ""
        log.unlink(missing_ok=True)
        return read_log(text)

    @contextmanager
    def server(self, line: str = "") -> Iterator[str]:
        """Serves cert.pem on a free port of loopback, and gives the client's line for it."""
        words = f"s_server -accept 127.0.0.1:0 -www -cert cert.pem -key key.pem {line}".split()
        with started([self.program, *words], cwd=self.folder, env=self.environment) as address:
            checks = "-CAfile cert.pem -verify_return_error"
            yield f"s_client -connect {address} {checks} -brief -ign_eof"


@contextmanager
def started(server: list[Any], **options: Any) -> Iterator[str]:
    """Runs an s_server, and gives its address once it listens."""
    with subprocess.Popen(server, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            ready = next(line for line in process.stdout if line.startswith("ACCEPT"))
            yield ready.removeprefix("ACCEPT").strip()
        finally:
            process.kill()
