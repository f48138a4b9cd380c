"""Plant seeded single faults in the RTL, and report how many the tests catch.

`plant` writes the copy of rtl/ that has the faults. Once make has built the programs from it, `run`
tries them. It fails if too few are caught, or if survivors.toml does not explain one that is not.
"""

from __future__ import annotations

import argparse
import os
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import tomllib

from cocotb_tests.support.runner import BenchError
from flow import job
from flow.sources import ROOT, handwritten
from verify.mutate import plant
from verify.mutate.campaign import LATE, PASSED, RESULTS, Campaign
from verify.mutate.checks import all_checks
from verify.mutate.faults import Fault, draw, find

SURVIVORS = Path(__file__).with_name("survivors.toml")
LEAST_PERCENT = 97


def rtl_sources() -> dict[str, bytes]:
    return {str(path.relative_to(ROOT)): path.read_bytes() for path in handwritten()}


def _table(title: str, group: Callable[[Fault], str], caught: Mapping[Fault, bool]) -> None:
    print(f"\n{title:20} faults  caught")
    for name, total in sorted(Counter(map(group, caught)).items()):
        print(f"{name:20} {total:6} {sum(hit for f, hit in caught.items() if group(f) == name):7}")


def report(campaign: Campaign, faults: Sequence[Fault], reasons: Mapping[str, str]) -> None:
    catchers = {fault: campaign.catcher(fault) for fault in faults}
    caught = {fault: catcher is not None for fault, catcher in catchers.items()}
    _table("folder", lambda fault: fault.folder, caught)
    _table("operator", lambda fault: fault.operator, caught)
    survivors = [fault for fault in faults if not caught[fault]]
    for fault in survivors:
        verdicts = list(campaign.verdicts(fault).values())
        print(f"\nsurvived: {fault}")
        print(f"  passed {len(verdicts)} checks, and was activated in {verdicts.count(PASSED)}")
        print(f"  {' '.join(reasons.get(fault.name, 'NOT EXPLAINED').split())}")
    kinds = Counter(catcher.split()[0] for catcher in catchers.values() if catcher)
    late = sum(LATE in campaign.verdicts(fault).values() for fault in faults)
    print(f"\nfirst caught by: {', '.join(f'{kind} {n}' for kind, n in kinds.most_common())}")
    print(f"of those, by a bench's bound on simulated cycles: {late}")
    print(f"caught {kinds.total()} of {len(faults)}: {100 * kinds.total() / len(faults):.1f} %")
    if unexplained := [fault.name for fault in survivors if fault.name not in reasons]:
        raise job.FlowError(
            f"add a test, or a reason in {SURVIVORS.relative_to(ROOT)}, for {' '.join(unexplained)}"
        )
    if 100 * kinds.total() < LEAST_PERCENT * len(faults):
        raise job.FlowError(f"the tests catch under {LEAST_PERCENT} % of the faults")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"must be a whole number above 0, not '{text}'")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("plant", "run"))
    parser.add_argument("--work", type=Path, required=True, help="for the copy, models and results")
    parser.add_argument("--seed", type=_positive, required=True)
    parser.add_argument("--count", type=_positive, required=True, help="the fewest faults to draw")
    parser.add_argument("--checks", type=re.compile, default="", help="run only those that match")
    parser.add_argument("--resume", action="store_true", help="keep the verdicts of the last run")
    arguments = parser.parse_args()
    work, sources = arguments.work.resolve(), rtl_sources()
    possible = find(sources)
    faults = draw(possible, arguments.seed, arguments.count)
    if arguments.step == "plant":
        plant.write_overlay(work, sources, faults)
        print(f"mutate: seed {arguments.seed} draws {len(faults)} of {len(possible)} faults")
        return
    # The tests' own seed is fixed, so that a verdict holds for every draw that has its fault.
    os.environ.update(PQA_BUILD=str(work), PQA_OVERLAY=str(work), SEED="1", WAVES="")
    try:
        checks = all_checks(work)
    except BenchError as error:
        raise job.FlowError(error) from error
    # A saved verdict knows its design and its test's text, but not the helpers that the test calls.
    if not arguments.resume:
        (work / RESULTS).unlink(missing_ok=True)
    campaign = Campaign(work, checks, faults)
    for check in checks:
        if arguments.checks.search(check.name):
            campaign.apply(check)
    entries = tomllib.loads(SURVIVORS.read_text())
    report(campaign, faults, {name: entry["reason"] for name, entry in entries.items()})


if __name__ == "__main__":
    job.main(main)
