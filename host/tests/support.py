"""Where the programs under test are, and how to run them."""

import os
import subprocess
from pathlib import Path
from typing import Any

from api.sets import SETS

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("PQA_BUILD", "build")
TOOLS = ROOT / ".tools/build"
COMPILER = TOOLS / "bin/x86_64-conda-linux-gnu-gcc"
VECTORS = ROOT / "vectors"
FLAVOURS = tuple(os.environ.get("PQA_FLAVOURS", "release sanitized").split())
DEVICES = ("sim", "cpu")
COMMANDS = {"release": BUILD / "bin/pqaccel", "sanitized": BUILD / "host-tests/sanitized/pqaccel"}
KEM = "hppk-kem-64-m2"
SIGNER = "hppk-ds-64"
ONE_SET_OF_EACH_SCHEME = sorted({s.scheme: s.name for s in reversed(SETS) if s.core}.values())

# A sanitizer's usual status, 1, would pass for a refusal.
ENVIRONMENT = {**os.environ, "ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99"}


def run(*command: object, status: int = 0, **options: Any) -> subprocess.CompletedProcess[bytes]:
    """Run a program, and check its exit status."""
    words = [str(word) for word in command]
    defaults: dict[str, Any] = {
        "env": ENVIRONMENT,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.PIPE,
    }
    if "input" not in options:
        defaults["stdin"] = subprocess.DEVNULL
    done = subprocess.run(words, timeout=300, check=False, **(defaults | options))
    assert done.returncode == status, f"{' '.join(words)}\n{done.stderr.decode(errors='replace')}"
    return done


class Workspace:
    """A folder in which to run the command. A line of arguments is split at its spaces."""

    def __init__(self, folder: Path, command: Path) -> None:
        self.folder = folder
        self.command = command

    def __getitem__(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def __setitem__(self, name: str, data: bytes) -> None:
        (self.folder / name).write_bytes(data)

    def contents(self) -> dict[str, bytes | None]:
        return {p.name: p.read_bytes() if p.is_file() else None for p in self.folder.iterdir()}

    def mode(self, name: str) -> int:
        return (self.folder / name).stat().st_mode & 0o777

    def run(self, line: str, **options: Any) -> subprocess.CompletedProcess[bytes]:
        return run(self.command, *line.split(), cwd=self.folder, **options)

    def start(self, line: str, **options: Any) -> subprocess.Popen[bytes]:
        """Start a command, with a pipe as its standard input."""
        defaults: dict[str, Any] = {"env": ENVIRONMENT, "stdin": subprocess.PIPE}
        words = [str(self.command), *line.split()]
        return subprocess.Popen(words, cwd=self.folder, **(defaults | options))

    def fail(self, line: str, *words: str, status: int = 2, **options: Any) -> None:
        """Check that a command fails with these words, and that no file appears or changes."""
        before = self.contents()
        message = self.run(line, status=status, **options).stderr.decode()
        assert all(word in message for word in words), message
        assert self.contents() == before
