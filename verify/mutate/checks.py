"""The project's tests, cut into checks that run alone with some faults on, the cheapest first.

These are the tests of `make test` that aim at the RTL: known answers and the C cases through the
`sim` device, each cocotb test of each bench, and the proofs.
"""

from __future__ import annotations

import contextlib
import importlib
import inspect
import io
import os
import re
import subprocess
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pytest
from cocotb._decorators import Test, TestGenerator

from api.sets import SETS
from cocotb_tests.support import runner
from flow import sources
from flow.sources import ROOT
from formal import prove
from golden import known_answers
from verify.mutate import plant
from verify.mutate.faults import Fault

NO_TEST = "(?!)"


class Check(NamedTuple):
    name: str
    files: tuple[Path, ...]  # the design, without faults
    text: str  # of the test. A result holds while this and the design are unchanged
    # Says whether the test passes. Anything else, such as a failed build, must raise.
    passes: Callable[[Sequence[Fault]], bool]
    build: Callable[[], None] = lambda: None
    # Whether it has the switches, and so reports which faults were activated.
    simulated: bool = True
    # Whether it fails by itself when the design stops answering.
    bounds_cycles: bool = False


def _command_check(name: str, core: str, text: str, *command: str | Path) -> Check:
    def passes(_: Sequence[Fault]) -> bool:
        return subprocess.run(command, stdin=subprocess.DEVNULL, check=False).returncode == 0

    return Check(name, sources.core(core).files, text, passes)


def _known_answers(work: Path) -> Iterator[Check]:
    for entry in SETS:
        if entry.core:
            path = known_answers.path(entry.name)
            command = (work / "bin/pqaccel", "kat", entry.name, path, "--require-rtl")
            yield _command_check(f"kat {entry.name}", entry.core, path.read_text(), *command)


def _library_cases(work: Path) -> Iterator[Check]:
    """The cases that take a set, since the set tells which core they run."""
    cores = {entry.name: entry.core for entry in SETS if entry.core}
    program = work / "host-tests/release/cases"
    texts = [path.read_text() for path in sorted(ROOT.glob("host/tests/*_cases.c"))]
    for name, argument in importlib.import_module("host.tests.test_library").CASES:
        if argument in cores:
            text = next(text for text in texts if re.search(rf"^TEST.*\b{name}\)", text, re.M))
            title = f"case {name} {argument}"
            yield _command_check(title, cores[argument], text, program, name, argument)


def _bench_calls() -> dict[str, tuple[str, dict[str, Any]]]:
    """How each pytest entry calls run_bench. No bench runs."""
    calls, output = {}, io.StringIO()

    def record(bench_file: str, **options: Any) -> None:
        entry = os.environ["PYTEST_CURRENT_TEST"].split("::")[-1].removesuffix(" (call)")
        calls[entry] = bench_file, options

    # One bench tests only the runner, and one needs files from outside the checkout.
    left_out = [f"--ignore-glob=*/test_{name}.py" for name in ("runner", "ntru_reference")]
    with pytest.MonkeyPatch.context() as patch, contextlib.redirect_stdout(output):
        patch.setattr(runner, "run_bench", record)
        status = pytest.main(["-q", "-p", "no:cacheprovider", *left_out, f"{ROOT}/cocotb_tests"])
    if status != pytest.ExitCode.OK:
        raise runner.BenchError(f"the benches could not be listed:\n{output.getvalue()}")
    return calls


def _run_cocotb(bench_file: str, options: dict[str, Any], pattern: str) -> None:
    os.environ["TEST"] = pattern
    runner.run_bench(bench_file, **options)


def _build_bench(bench_file: str, options: dict[str, Any]) -> None:
    try:
        _run_cocotb(bench_file, options, NO_TEST)
    except runner.BenchError as error:
        if not str(error).startswith(("no cocotb test ran", "the simulator stopped early")):
            raise


def _bench_passes(bench_file: str, options: dict[str, Any], test: str, _: Sequence[Fault]) -> bool:
    try:
        _run_cocotb(bench_file, options, rf"(?<=\.){test}(/|$)")
    except runner.BenchError as error:
        if not str(error).startswith(("failed with", "the simulator")):
            raise
        return False
    return True


def _benches() -> Iterator[Check]:
    for entry, (bench_file, options) in _bench_calls().items():
        named = {key: options[key] for key in ("core", "unit", "top") if key in options}
        design = runner.bench_design(options.get("extra_sources", ()), **named)
        module = importlib.import_module(runner.module_name(bench_file))
        build = partial(_build_bench, bench_file, options)
        for test in vars(module).values():
            if isinstance(test, Test | TestGenerator) and re.search(
                options.get("tests", ""), test.name
            ):
                yield Check(
                    f"bench {entry} {test.name}",
                    design.files,
                    inspect.getsource(test.func) + repr(options.get("parameters")),
                    partial(_bench_passes, bench_file, options, test.name),
                    build,
                    bounds_cycles=True,
                )


def _proof_passes(job: Path, files: Sequence[Path], work: Path, faults: Sequence[Fault]) -> bool:
    work.mkdir(parents=True, exist_ok=True)
    copies = [work / path.name for path in files]
    for path, copy in zip(files, copies, strict=True):
        own = (fault for fault in faults if ROOT / fault.file == path)
        copy.write_bytes(plant.planted(path.read_bytes(), own, plant.plain))
    try:
        prove.prove(job, work, copies)
    except prove.ProofError as error:
        if not faults:
            return False
        # Only a counterexample or a missed cover counts: not a failed induction, nor a time limit.
        return "DONE (FAIL" not in str(error)
    return True


def _proofs(work: Path) -> Iterator[Check]:
    for job in prove.jobs().values():
        harness = prove.harness_of(job)
        if harness.exists():
            files = tuple(prove.harness_sources(harness))
            passes = partial(_proof_passes, job, files, work / "formal" / job.stem)
            title, text = f"proof {job.stem}", job.read_text()
            yield Check(title, files, text, passes, simulated=False, bounds_cycles=True)


def _size(check: Check) -> int:
    return sum(path.stat().st_size for path in check.files)


def all_checks(work: Path) -> list[Check]:
    """`work` is the build folder whose programs have the faults."""
    return [
        *_known_answers(work),
        *_library_cases(work),
        *sorted(_benches(), key=_size),
        *sorted(_proofs(work), key=_size),
    ]
