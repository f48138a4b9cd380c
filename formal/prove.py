"""Run a SymbiYosys job with the pinned tools.

Paths under a job's [files] are relative to the checkout. A job X.sby that has a harness
pqa_X_proof.sv beside it need list nothing but `sources.f $PQA_SOURCES`: that file names the
harness and all that it uses, for `read_slang -f sources.f`.
"""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from flow import sources
from flow.sources import ROOT

FORMAL = ROOT / "formal"
SBY = (
    *("yowasp-sby", "--yosys", "yosys", "--smtbmc", "yosys-smtbmc"),
    *("--witness", "yosys-witness", "--abc", "yosys-abc"),
)
# Many times what any proof needs, so that only a solver that is lost reaches it.
TIMEOUT_SECONDS = 600
LOG_TAIL_LINES = 25


class ProofError(Exception):
    """An assertion failed, a cover was not reached, or the job did not run."""


def jobs() -> dict[str, Path]:
    """Every job, by the name that make's PROOF takes."""
    return dict(sorted((job.stem, job) for job in FORMAL.glob("*/*.sby")))


def harness_of(job: Path) -> Path:
    return job.with_name(f"pqa_{job.stem}_proof.sv")


def harness_sources(harness: Path) -> list[Path]:
    """The harness, after the cores, checkers and shared units that it names."""
    text = harness.read_text()
    # Cores that share a design, such as rainbow-i, have its name before their first hyphen.
    named = (name for name in sources.core_names() if f"pqa_{name.split('-')[0]}" in text)
    cores = [sources.core(name) for name in named]
    checkers = [path for path in sorted(FORMAL.glob("*/pqa_*_checker.sv")) if path.stem in text]
    files = [path for core in cores for path in core.files]
    return list(sources.with_dependencies([*files, *checkers, harness]))


def _sby(arguments: list[str | Path], listing: Path) -> subprocess.CompletedProcess[str]:
    environment = {
        **os.environ,
        "PATH": f"{FORMAL / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PQA_SOURCES": str(listing),
        "MAKEFLAGS": "",  # the job server of the make that started pytest is not ours to use
    }
    # `timeout` lets SymbiYosys end its solvers, which subprocess's kill would leave running.
    return subprocess.run(
        ["timeout", "--foreground", str(TIMEOUT_SECONDS), *SBY, *arguments],
        cwd=ROOT,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )


def claim_alone(job: Path, task: str, claim: str, depth: int, work: Path) -> Path:
    """Write a job that searches `depth` cycles from reset for a breach of one assertion of a task.

    A failed induction shows only that a proof is broken. This shows that the claim itself is.
    """
    text = _sby(["--dumpcfg", job, task], work / "sources.f").stdout
    script, found, files = text.partition("[script]")[2].partition("[files]")
    if not found:
        raise ProofError(f"{job.name} has no task '{task}' with a script and files:\n{text}")
    # ABC is the quicker over many cycles, but refuses a design with no register.
    engine = "abc bmc3" if depth > 1 else "smtbmc bitwuzla"
    search = work / job.name
    search.write_text(
        f"[options]\nmode bmc\ndepth {depth}\naigsmt none\n[engines]\n{engine}\n[script]{script}"
        f"chformal -assert -remove c:* c:*{claim} %d\n[files]{files}"
    )
    return search


def prove(job: Path, work: Path, files: list[Path] | None = None) -> None:
    """Run every task of `job` in `work`, one at a time. `files` replaces the harness's sources."""
    __tracebackhide__ = True
    harness = harness_of(job)
    if files is None:
        files = harness_sources(harness) if harness.exists() else []
    work.mkdir(parents=True, exist_ok=True)
    listing = work / "sources.f"
    listing.write_text("".join(f'"{path}"\n' for path in files))
    # A task that fails may keep a job slot. With one for each CPU, the next could wait for ever.
    done = _sby(["--sequential", "-j", "8", "-f", "--prefix", work / job.stem, job], listing)
    log = work / "sby.log"
    log.write_text(done.stdout)
    if done.returncode != 0 or "DONE (PASS" not in done.stdout:
        lines = done.stdout.splitlines()
        verdicts = [
            line for line in lines if "summary:" in line or "rror" in line or "DONE" in line
        ]
        shown = "\n".join(verdicts or lines[-LOG_TAIL_LINES:])
        raise ProofError(f"{job.name} failed with status {done.returncode}; see {log}\n{shown}")
