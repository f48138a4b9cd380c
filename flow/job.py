"""What the flow's commands share: a frozen copy of the sources, running a tool, and errors."""

from __future__ import annotations

import argparse
import fcntl
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from flow import sources
from flow.sources import Design

PROGRESS_SECONDS = 30


class FlowError(Exception):
    """A tool failed, or a request cannot be met."""


def parser(description: str | None) -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(description=description)
    sources.add_design_arguments(result)
    result.add_argument("--work", type=Path, required=True, help="where netlists and logs go")
    result.add_argument("--parameters", default="", help="a unit's parameters: 'A=1 B=2'")
    return result


@contextmanager
def locked(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def snapshot(design: Design, work: Path, variant: str = "") -> tuple[Design, Path]:
    """Copy a design into a folder named after its hash, so that editing cannot disturb a run."""
    work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=work) as staging, locked(work / "lock"):
        copies = Path(staging) / "src"
        copies.mkdir()
        files = tuple(Path(shutil.copy(path, copies)) for path in design.files)
        digest = design._replace(files=files).text_digest()
        folder = work.resolve() / "-".join([design.name, digest[:10], *variant.split()])
        folder.mkdir(exist_ok=True)
        if not (folder / "src").exists():
            copies.rename(folder / "src")
    return design._replace(files=tuple(folder / "src" / path.name for path in files)), folder


def _log_lines(log: Path) -> list[str]:
    return [line for line in log.read_text(errors="replace").splitlines() if line.strip()]


def run(step: str, command: Sequence[str], log: Path) -> None:
    """Run a tool in its log's folder, and show the log's last line at intervals."""
    print(f"{step}: log in {log}", flush=True)
    began = time.monotonic()
    with log.open("w") as output:
        tool = subprocess.Popen(command, cwd=log.parent, stdout=output, stderr=subprocess.STDOUT)
    try:
        while tool.returncode is None:
            try:
                tool.wait(PROGRESS_SECONDS)
            except subprocess.TimeoutExpired:
                minutes, seconds = divmod(round(time.monotonic() - began), 60)
                last = "".join(_log_lines(log)[-1:]).removeprefix("Info:").strip()
                print(f"  {minutes:3}:{seconds:02}  {last[:88]}", flush=True)
    finally:
        tool.kill()
        tool.wait()
    if tool.returncode != 0:
        lines = _log_lines(log)
        causes = [line for line in lines if re.search("error:|ERROR:|^Warning:", line)]
        raise FlowError("\n".join([*(causes or lines)[-20:], f"{step} failed. See {log}"]))


def main(command: Callable[[], None]) -> None:
    """Run a command, turning the failures that a user can act on into a message and a status."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        command()
    except (FlowError, sources.SourceError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        sys.exit(130)
