"""Fuzz each parser for a time. What a run learns is kept for the next."""

from __future__ import annotations

import argparse
import math
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

TARGETS = sorted(path.stem for path in (Path(__file__).parent / "targets").glob("*.c"))


class Outcome(NamedTuple):
    passed: bool
    inputs: int
    edges_from_seeds: int
    edges: int
    log: str


def fuzz(built: Path, target: str, work: Path, *options: str) -> Outcome:
    """New inputs go to `work`/corpus, and one that fails to `work` itself."""
    corpus = work / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    command = [built / "bin" / target, corpus, built / "seeds" / target]
    settings = [f"-artifact_prefix={work}/{target}-", "-print_final_stats=1", "-reload=0"]
    done = subprocess.run(
        [*map(str, command), *settings, *options],
        env=os.environ | {"UBSAN_OPTIONS": "print_stacktrace=1"},
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    edges = [int(count) for count in re.findall(r" cov: (\d+)", done.stderr)] or [0]
    seeded = re.search(r"INITED cov: (\d+)", done.stderr)
    inputs = re.search(r"number_of_executed_units: (\d+)", done.stderr)
    return Outcome(
        done.returncode == 0,
        int(inputs[1]) if inputs else 0,
        int(seeded[1]) if seeded else 0,
        edges[-1],
        re.sub(r"(?m)^#\d+\t.*\n", "", done.stderr),
    )


def campaign(built: Path, target: str, seconds: int) -> Outcome:
    """Fuzz until `seconds` of CPU time are spent. libFuzzer's own limit is by the wall clock."""
    # An input that keeps a parser busy for long is a fault too.
    options = "-timeout=30", "-entropic_scale_per_exec_time=1"
    end, inputs = _cpu_seconds() + seconds, 0
    while True:
        left = max(1, math.ceil(end - _cpu_seconds()))  # 0 would mean no limit
        outcome = fuzz(built, target, built, f"-max_total_time={left}", *options)
        inputs += outcome.inputs
        if not outcome.passed or _cpu_seconds() >= end:
            return outcome._replace(inputs=inputs)


def _cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("built", type=Path, help="the folder with bin/ and seeds/")
    parser.add_argument("targets", nargs="*")
    parser.add_argument("--seconds", type=int, required=True, help="of CPU time, for each target")
    arguments = parser.parse_intermixed_args()
    if arguments.seconds < 1:
        sys.exit("SECONDS must be at least 1")
    if unknown := [target for target in arguments.targets if target not in TARGETS]:
        sys.exit(f"there is no target '{unknown[0]}'. The targets are: {', '.join(TARGETS)}")
    for target in arguments.targets or TARGETS:
        outcome = campaign(arguments.built, target, arguments.seconds)
        if not outcome.passed:
            program = arguments.built / "bin" / target
            sys.exit(f"{outcome.log}\n{target}: failed. To repeat it, give {program} the input")
        print(
            f"{target}: no fault in {outcome.inputs:,} inputs, {outcome.edges:,} edges", flush=True
        )


if __name__ == "__main__":
    main()
