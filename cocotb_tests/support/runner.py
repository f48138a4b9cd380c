"""Build a design under Verilator and run a bench file's cocotb tests on it.

A bench file holds cocotb tests, whose names do not begin with `test`, and a pytest entry:

    def test_fifo():
        run_bench(__file__, unit="fifo", parameters={"Depth": 4})

The environment may set SEED, TEST (a pattern for the cocotb tests to run) and WAVES=1.
"""

from __future__ import annotations

import hashlib
import os
import re
import secrets
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree import ElementTree

import cocotb_tools.config
from cocotb_tools.runner import get_runner

from flow import sources
from flow.job import locked
from flow.sources import ROOT, Design

CONTRACT_MONITOR = (
    "formal/support/pqa_contract_checker.sv",
    "formal/support/pqa_duplex_contract_checker.sv",
    "cocotb_tests/support/pqa_contract_monitor.sv",
)


class BenchError(Exception):
    """A bench did not build, ran no test, or had a test fail."""


def _work_folder() -> Path:
    return ROOT / os.environ.get("PQA_BUILD", "build") / "cocotb"


def _short_hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:10]


def _run(command: Sequence[str | Path], folder: Path) -> None:
    # The job server of the make that started pytest is not ours to use.
    environment = {**os.environ, "MAKEFLAGS": ""}
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise BenchError(f"{command[0]} failed in {folder}:\n{done.stderr}")


def _tool_identity() -> str:
    verilator = shutil.which("verilator")
    if verilator is None:
        raise BenchError("verilator is not on PATH. Run the bench with `make sim` or `make test`")
    return _short_hash(verilator, Path(verilator).stat().st_mtime, cocotb_tools.config.libs_dir)


def _compile(folder: Path, runtime: Path, optimise: bool) -> None:
    """Compile a model. Verilator's runtime costs more than most units, so all models share one."""
    rules = ROOT / "sim" / "compile_model.mk"
    make = ["make", "-f", str(rules), "MODEL=Vtop", f"-j{os.cpu_count()}", "OPT_GLOBAL=-O1"]
    names = re.findall(r"^\s+(verilated\w*) \\$", (folder / "Vtop_classes.mk").read_text(), re.M)
    objects = [f"{name}.o" for name in names]
    with locked(runtime / "lock"):
        missing = [name for name in objects if not (runtime / name).exists()]
        if missing:
            _run([*make, *missing], folder)
        for name in missing:
            (folder / name).replace(runtime / name)
        for name in objects:
            shutil.copyfile(runtime / name, folder / name)
    _run([*make, f"OPT_FAST={'-O1' if optimise else '-O0'}"], folder)


def _overlaid(design: Design, overlay: Path) -> Design:
    """Take each handwritten file from the copy in which `make mutate` has planted its faults."""
    copied = set(sources.handwritten())
    files = (overlay / path.relative_to(ROOT) if path in copied else path for path in design.files)
    return design._replace(files=tuple(files))


def _coverage_options(design: Design) -> list[str]:
    if not os.environ.get("PQA_COVERAGE"):
        return []
    # A core's toggles make it many times slower, and its soak counts them.
    return [
        "--coverage-line",
        *([] if design.name in sources.core_names() else ["--coverage-toggle"]),
    ]


def _build(design: Design, parameters: Mapping[str, object], waves: bool, optimise: bool) -> Path:
    """Return a folder that holds an up-to-date simulator, named after the top module."""
    libraries = cocotb_tools.config.libs_dir
    options = [
        *("--cc", "--exe", "--vpi", "--public-flat-rw", "--assert", "--timescale", "1ns/1ps"),
        *("--prefix", "Vtop", "--top-module", design.top, "-o", design.top, "-Mdir", "."),
        *("-LDFLAGS", f"-Wl,-rpath,{libraries} -L{libraries} -lcocotbvpi_verilator"),
        *_coverage_options(design),
        "-Wno-fatal",  # `make lint` judges warnings
        *(["--trace", "--trace-structs"] if waves else []),
        *(f"-G{name}={value}" for name, value in sorted(parameters.items())),
    ]
    if overlay := os.environ.get("PQA_OVERLAY"):
        design = _overlaid(design, Path(overlay))
        options += ["-f", f"{overlay}/verilator.f"]
    main = cocotb_tools.config.share_dir / "lib" / "verilator" / "verilator.cpp"
    tools = _tool_identity()
    folder = _work_folder() / f"{design.top}-{_short_hash(options, optimise, tools)}"
    with locked(folder / "lock"):
        stamp, digest = folder / "sources.sha256", design.text_digest()
        if not stamp.exists() or stamp.read_text() != digest:
            stamp.unlink(missing_ok=True)
            _run(["verilator", *options, main, *design.files], folder)
            _compile(folder, _work_folder() / f"runtime-{_short_hash(tools, waves)}", optimise)
            stamp.write_text(digest)
    return folder


def _check_results(results: Path, seed: str) -> None:
    if not results.exists():
        raise BenchError(f"the simulator stopped early (SEED={seed})")
    cases = [c for c in ElementTree.parse(results).iter("testcase") if c.find("skipped") is None]
    failed = [
        case.get("name", "")
        for case in cases
        if case.find("failure") is not None or case.find("error") is not None
    ]
    if failed:
        raise BenchError(f"failed with SEED={seed}: {', '.join(failed)}")
    if not cases:
        raise BenchError("no cocotb test ran")


def choose_seed(design: Design) -> str:
    """SEED, or a fresh one. In CI it follows from the design, so that a verdict can be repeated."""
    drawn = int(design.digest(), 16) if os.environ.get("CI") else secrets.randbits(30)
    seed = os.environ.get("SEED") or str(drawn % (1 << 30))
    if not seed.isdecimal():
        raise BenchError(f"SEED must be a whole number, not '{seed}'")
    return seed


def module_name(bench_file: str) -> str:
    return ".".join(Path(bench_file).resolve().relative_to(ROOT).with_suffix("").parts)


def bench_design(
    extra_sources: Sequence[str | Path], *, core: str = "", unit: str = "", top: str = ""
) -> Design:
    design = Design(top, top, ()) if top and not (core or unit) else sources.choose(core, unit)
    monitor = CONTRACT_MONITOR if core else ()
    extra = sources.with_dependencies(map(Path, (*extra_sources, *monitor)))
    files = tuple(dict.fromkeys(design.files + extra))
    return design._replace(top=top or design.top, files=files)


def run_bench(
    bench_file: str,
    *,
    core: str = "",
    unit: str = "",
    parameters: Mapping[str, object] | None = None,
    extra_sources: Sequence[str | Path] = (),
    top: str = "",
    tests: str = "",
    env: Mapping[str, str] | None = None,
    random_power_up: bool = True,
    optimise: bool = True,
) -> None:
    """Run the cocotb tests of `bench_file`, and raise BenchError unless some ran and all passed.

    `extra_sources` are relative to the checkout, and `top` names a bench top among them; with
    both, `core` and `unit` may be left out. `tests` is a pattern for the names of the tests to
    run, and `env` is added to their environment. Registers, memories and undriven inputs start
    with random values unless `random_power_up` is false. A core's model is compiled with
    optimisation unless `optimise` is false, which suits a large core with short operations.
    A core that breaks its contract with the shell stops the bench.
    """
    __tracebackhide__ = True
    design = bench_design(extra_sources, core=core, unit=unit, top=top)

    waves = os.environ.get("WAVES") == "1"
    seed = choose_seed(design)
    build = _build(design, parameters or {}, waves, optimise=optimise and bool(core))
    entry = os.environ.get("PYTEST_CURRENT_TEST", "run").split("::")[-1].removesuffix(" (call)")
    folder = build / re.sub(r"\W+", "_", entry)
    results = folder / "results.xml"
    patterns = (tests, os.environ.get("TEST", ""))
    power_up = ["+verilator+rand+reset+2", f"+verilator+seed+{int(seed) % (1 << 30) + 1}"]
    plusargs = power_up if random_power_up else []
    if counts := os.environ.get("PQA_COVERAGE"):  # random state would reach lines by itself
        plusargs = [f"+verilator+coverage+file+{counts}/{build.name}-{folder.name}.dat"]

    print(f"\n{design.top}: SEED={seed}", flush=True)
    try:
        get_runner("verilator").test(
            test_module=module_name(bench_file),
            hdl_toplevel=design.top,
            hdl_toplevel_lang="verilog",
            build_dir=build,
            test_dir=folder,
            results_xml=str(results),
            seed=seed,
            # Names are matched as <module>.<test>, and each pattern must match within <test>.
            test_filter=r"\.test_\w+\." + "".join(f"(?=.*(?:{p}))" for p in patterns if p),
            plusargs=plusargs,
            extra_env={"GPI_LOG_LEVEL": "WARNING", **(env or {})},
            waves=waves,
        )
    except (SystemExit, RuntimeError) as stop:  # cocotb's ways to report a failure
        _check_results(results, seed)
        raise BenchError(f"the simulator failed (SEED={seed})") from stop
    finally:
        if waves:
            print(f"waveform: {folder / 'dump.vcd'}")
    _check_results(results, seed)
