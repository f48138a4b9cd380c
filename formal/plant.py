"""Plant one fault for each claim, and demand a trace from reset that breaks that very claim.

This shows that the claims can fail. The faults go into copies; rtl/ is never changed.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from flow import sources
from formal.faults import FAULTS, Fault
from formal.prove import ProofError, claim_alone, harness_of, harness_sources, jobs, prove


def plant(fault: Fault, folder: Path) -> list[Path]:
    """The sources of the fault's proof, with a faulty copy in `folder` in place of its unit."""
    good = sources.find(f"pqa_{fault.unit}")
    text = good.read_text()
    if (count := text.count(fault.right)) != 1:
        raise ProofError(f"{good.name} must have '{fault.right}' once, but has it {count} times")
    files = harness_sources(harness_of(jobs()[fault.proof]))
    if good not in files:
        raise ProofError(f"the proof {fault.proof} does not read {good.name}")
    folder.mkdir(parents=True, exist_ok=True)
    broken = folder / good.name
    broken.write_text(text.replace(fault.right, fault.wrong))
    return [broken if path == good else path for path in files]


def is_caught(fault: Fault, folder: Path) -> bool:
    """Whether the fault breaks its claim. A search that gives no verdict raises ProofError."""
    files = plant(fault, folder)
    job = claim_alone(jobs()[fault.proof], fault.task, fault.claim, fault.depth, folder)
    try:
        prove(job, folder, files)
    except ProofError as error:
        if "DONE (FAIL" in str(error):
            return True
        raise
    return False


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder for the faulty copies and the logs")
    parser.add_argument("--proof", choices=sorted({fault.proof for fault in FAULTS.values()}))
    arguments = parser.parse_args(argv)
    missed = 0
    for name, fault in FAULTS.items():
        if arguments.proof not in (None, fault.proof):
            continue
        try:
            caught = is_caught(fault, arguments.work.resolve() / name)
        except ProofError as error:
            print(f"{name}: {error}", file=sys.stderr)
            return 2
        missed += not caught
        verdict = "breaks" if caught else "DOES NOT BREAK"
        print(f"{name} {verdict} {fault.proof}: {fault.claim}", flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
