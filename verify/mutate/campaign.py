"""Put each fault to the checks in turn until one fails, in as few runs as will do.

A catch is always a failure with that one fault on, of a check that passes with none on. Faults that
have passed some check are likely to pass the next, so they are tried all at once, and singly only
if that fails. Two of them could hide each other, and the `sim` device's random power-up can hide
one that failed a moment before. Either would count against the tests.

To run out of time is no catch. A fault that hangs a program goes on to the benches, which assert
that each answer comes within so many simulated cycles.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import resource
import sys
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from flow.job import FlowError
from flow.sources import ROOT, Design
from verify.mutate.checks import Check
from verify.mutate.faults import Fault

# What a check made of a fault. An idle fault was never activated, so the check could not see it.
# A late one broke a bench's bound on cycles, and a hung one used up the time of the real clock.
IDLE, PASSED, FAILED, LATE, HUNG = "idle", "passed", "failed", "late", "hung"
CLEAN = "clean"  # beside a check's verdicts: the CPU seconds of its run without faults
RESULTS = "results.json"

# A run has hung when it has used this much CPU time more than HANG_FACTOR clean runs.
HANG_FACTOR, HANG_SECONDS = 5, 2
# A bench gets this much more, to reach its own bound on cycles.
BOUND_SECONDS = 120
# Until a check's clean run is needed and timed, it is taken to last this long.
GUESSED_SECONDS = 6
# With fewer new faults than this, a clean run that finds the idle ones saves nothing.
FEWEST_TRIED_SINGLY = 3
_STATUSES = {0: PASSED, 1: FAILED}
_BROKEN = 2
# How the library and the benches say that no answer came.
_TIMED_OUT = re.compile(r"timed out")
_TOO_MANY_CYCLES = re.compile(r"SimTimeoutError|AssertionError: (no status came|still busy)")


class Run(NamedTuple):
    verdict: str
    activated: set[str]
    seconds: float


class Campaign:
    """Saves in `work` each verdict as it comes, to resume from, and the output of each catch."""

    def __init__(self, work: Path, checks: Sequence[Check], faults: Sequence[Fault]) -> None:
        self._work, self._checks, self._faults = work, checks, faults
        self._built: set[Callable[[], None]] = set()
        self._file = work / RESULTS
        saved = json.loads(self._file.read_text()) if self._file.exists() else {}
        self._saved: dict[str, dict[str, str | float]] = saved
        self._results = {check.name: saved.setdefault(_key(check), {}) for check in checks}

    def verdicts(self, fault: Fault) -> dict[str, str]:
        """What each check that has run made of a fault."""
        results = self._results.items()
        return {name: str(found[fault.name]) for name, found in results if fault.name in found}

    def catcher(self, fault: Fault) -> str | None:
        return next((n for n, v in self.verdicts(fault).items() if v in (FAILED, LATE)), None)

    def pending(self, check: Check) -> list[Fault]:
        return [
            fault
            for fault in self._faults
            if ROOT / fault.file in check.files
            and fault.name not in self._results[check.name]
            and not self.catcher(fault)
            and (check.bounds_cycles or HUNG not in self.verdicts(fault).values())
        ]

    def apply(self, check: Check) -> None:
        """Give a verdict on every fault in the check's design that nothing has caught yet."""
        if not (faults := self.pending(check)):
            return
        print(f"{check.name}: {len(faults)} to try", flush=True)
        self._build(check)
        new = [fault for fault in faults if PASSED not in self.verdicts(fault).values()]
        if check.simulated and len(new) >= FEWEST_TRIED_SINGLY:
            self._run_clean(check)
            for fault in self.pending(check):
                if fault in new:
                    self._sift(check, [fault])
        self._sift(check, self.pending(check))

    def _build(self, check: Check) -> None:
        """Build first, so that compiling is neither timed nor taken for a catch."""

        def builds(_: Sequence[Fault]) -> bool:
            check.build()
            return True

        if check.build not in self._built:
            self._run(check._replace(passes=builds), [])
            self._built.add(check.build)

    def _sift(self, check: Check, faults: list[Fault]) -> None:
        results = self._results[check.name]
        if not (faults := [fault for fault in faults if fault.name not in results]):
            return
        clean_seconds = float(results.get(CLEAN, GUESSED_SECONDS))
        spare_seconds = BOUND_SECONDS if check.bounds_cycles else HANG_SECONDS
        run = self._run(check, faults, round(HANG_FACTOR * clean_seconds) + spare_seconds)
        suspects = [f for f in faults if f.name in run.activated or not check.simulated]
        if run.verdict == PASSED:
            self._note(check, {f.name: PASSED if f in suspects else IDLE for f in faults})
            return
        if len(faults) == 1:  # before a clean run overwrites it
            (self._work / "run.log").replace(self._work / f"{faults[0].name}.log")
        if CLEAN not in results:
            self._run_clean(check)
        if run.verdict == HUNG and float(results[CLEAN]) > clean_seconds:
            self._sift(check, faults)  # under the limit that it should have had
        elif not suspects:
            raise FlowError(f"{check.name} failed, although no fault was activated")
        elif len(faults) == 1:
            self._note(check, {faults[0].name: run.verdict})
            print(f"  {run.verdict}: {faults[0]}"[:200], flush=True)
        else:
            first = suspects[: max(1, len(suspects) // 2)]
            self._sift(check, first)
            self._sift(check, [fault for fault in faults if fault not in first])

    def _run_clean(self, check: Check) -> float:
        run = self._run(check, [])
        if run.verdict != PASSED:
            raise FlowError(f"{check.name} fails without a fault. See {self._work / 'run.log'}")
        idle = [f for f in self.pending(check) if check.simulated and f.name not in run.activated]
        self._note(check, {CLEAN: run.seconds, **{fault.name: IDLE for fault in idle}})
        return run.seconds

    def _run(self, check: Check, faults: Sequence[Fault], seconds: int | None = None) -> Run:
        """Run a check in a process of its own, with so much CPU time for each of its programs."""
        log, activated = self._work / "run.log", self._work / "activated"
        activated.write_text("")
        sys.stdout.flush()
        if (child := os.fork()) == 0:
            status = _BROKEN
            try:
                with log.open("w") as sink:
                    os.dup2(sink.fileno(), 1)
                    os.dup2(sink.fileno(), 2)
                os.environ["PQA_FAULTS"] = ",".join(fault.name for fault in faults)
                os.environ["PQA_ACTIVATED"] = str(activated)
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                if seconds and check.simulated:  # a proof has a limit of its own
                    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
                status = 0 if check.passes(faults) else 1
            except Exception:
                traceback.print_exc(file=sys.__stderr__)
            finally:
                os._exit(status)
        _, ending, usage = os.wait4(child, 0)
        used = usage.ru_utime + usage.ru_stime
        status = os.waitstatus_to_exitcode(ending)
        verdict = _STATUSES.get(status)
        output = log.read_text(errors="replace")
        # The kernel checks the limit against sampled ticks, which overcount on a busy machine.
        overran = seconds and check.simulated and used > seconds / 2
        if verdict == FAILED and _TOO_MANY_CYCLES.search(output):
            verdict = LATE
        elif status not in (0, _BROKEN) and (overran or _TIMED_OUT.search(output)):
            verdict = HUNG
        if verdict is None:
            raise FlowError(f"{check.name} could not run. See {log}")
        return Run(verdict, set(activated.read_text().split()), round(used, 2))

    def _note(self, check: Check, news: dict[str, str | float]) -> None:
        self._results[check.name].update(news)
        partial = self._file.with_suffix(".partial")
        partial.write_text(json.dumps({key: found for key, found in self._saved.items() if found}))
        partial.replace(self._file)


def _key(check: Check) -> str:
    design = Design("", "", check.files).text_digest()
    return f"{check.name} {hashlib.sha256((design + check.text).encode()).hexdigest()[:12]}"
