"""Look for branches and addresses that depend on a secret, in every set or in those named."""

from __future__ import annotations

import argparse
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from api.sets import SETS
from flow.sources import ROOT

VALGRIND = ROOT / ".tools" / "valgrind" / "bin" / "valgrind"
SUPPRESSIONS = Path(__file__).with_name("openssl.supp")


class Step(NamedTuple):
    set_name: str
    variant: str
    name: str
    reports: int


class Findings(NamedTuple):
    status: int
    steps: list[Step]
    log: str


def examine(program: Path, arguments: Sequence[str], suppress: bool = True) -> Findings:
    command = [str(VALGRIND), "--quiet", "--error-exitcode=1", "--num-callers=30", "--vgdb=no"]
    if suppress:
        command.append(f"--suppressions={SUPPRESSIONS}")
    done = subprocess.run(
        [*command, str(program), *arguments], capture_output=True, text=True, check=False
    )
    rows = map(str.split, done.stdout.splitlines())
    steps = [Step(name, variant, step, int(reports)) for name, variant, step, reports in rows]
    return Findings(done.returncode, steps, done.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("sets", nargs="*", default=[entry.name for entry in SETS])
    arguments = parser.parse_args()
    status, steps, log = examine(arguments.program, arguments.sets)
    print(log, end="", file=sys.stderr)
    for step in steps:
        if step.reports:
            print(f"{step.set_name}, {step.variant} code, {step.name}: {step.reports} reports")
    if status != 0:
        sys.exit("constant-time: failed")
    print(f"constant-time: no leak in {len(steps)} steps of {len(arguments.sets)} sets")


if __name__ == "__main__":
    main()
