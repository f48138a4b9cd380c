"""The FuseSoC core files are up to date, and work in a copy of the sources with nothing built."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from flow import soc, sources
from flow.fusesoc import cores
from flow.sources import ROOT

CHEAPEST = "hppk"


def test_the_core_files_are_up_to_date():
    wanted = {path: "\n".join(lines) + "\n" for path, lines in cores.core_files().items()}
    found = {path: path.read_text() for path in cores.written_files()}
    assert found == wanted, "run `make fusesoc`, and commit what it changes"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fusesoc") / "pqaccel"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "build", "build-*", "__py*"))
    before = sorted(folder.rglob("*"))
    yield folder
    assert sorted(folder.rglob("*")) == before


def fusesoc(library, work, target, name, *options, status=0):
    command = ["fusesoc", "--cores-root", library, "--cores-root", work / "own", "run"]
    (work / "own").mkdir(exist_ok=True)
    # Not the user's own configuration, libraries or cache.
    homes = {f"XDG_{kind}_HOME": str(work / "home") for kind in ("CONFIG", "DATA", "CACHE")}
    done = subprocess.run(
        [*command, f"--target={target}", name, *options],
        cwd=work,
        env=os.environ | homes | {"MAKEFLAGS": ""},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == status, done.stdout
    assert "warning:" not in done.stdout.lower()
    return done.stdout


def compiled(work):
    """The names of the sources that Verilator was given."""
    (options,) = work.glob("build/*/*/*.vc")
    return sorted(Path(word).name for word in options.read_text().split() if word.endswith(".sv"))


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        *(("cores", name) for name in sources.core_names()),
        *(("units", name) for name in cores.reusable_units()),
    ],
)
def test_lint(library, tmp_path, kind, name):
    fusesoc(library, tmp_path, "lint", f"pqaccel:{kind}:{name}")
    design = sources.core(name) if kind == "cores" else sources.unit(name)
    assert compiled(tmp_path) == sorted(path.name for path in design.files)


@pytest.mark.parametrize("bus", soc.BUSES)
def test_lint_of_a_wrapper(library, tmp_path, bus):
    fusesoc(library, tmp_path, f"lint_{bus}", "pqaccel:cores:smes")


def test_synthesis_uses_the_dsp_blocks_own_registers(library, tmp_path):
    fusesoc(library, tmp_path, "synth", "pqaccel:units:dsp")
    (netlist,) = tmp_path.glob("build/*/synth/pqaccel*.json")
    cells = json.loads(netlist.read_text())["modules"]["pqa_dsp"]["cells"].values()
    (block,) = (cell for cell in cells if cell["type"] == "MULT18X18D")
    assert block["parameters"]["REG_INPUTA_CLK"] == "CLK0"


def test_two_cores_share_their_sources_in_a_users_design(library, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "own.core").write_text(
        "CAPI=2:\nname: ::own:1\n"
        "filesets: {rtl: {depend: ['pqaccel:cores:smes', 'pqaccel:cores:rainbow-17-12-12']}}\n"
        "targets: {lint: {filesets: [rtl], toplevel: pqa_rainbow_17_12_12_axil, flow: lint,"
        " flow_options: {tool: verilator}}}\n"
    )
    fusesoc(library, tmp_path, "lint", "::own")
    names = compiled(tmp_path)
    assert len(names) == len(set(names)) and "pqa_smes_axis.sv" in names


def test_simulation_passes_and_a_changed_word_fails(library, tmp_path):
    output = fusesoc(library, tmp_path, "sim", f"pqaccel:cores:{CHEAPEST}")
    (built_in,) = tmp_path.glob("build/*/sim/vectors.txt")
    good = built_in.read_text()
    assert f"PASS: {good.count('status ')} instructions" in output and "-decaps: " in output
    (tmp_path / "bad.txt").write_text(re.sub("^sdo .", "sdo 0", good, count=1, flags=re.MULTILINE))
    output = fusesoc(
        library, tmp_path, "sim", f"pqaccel:cores:{CHEAPEST}", "--vectors=bad.txt", status=1
    )
    assert "decaps: sdo gave" in output


def test_a_units_simulation_runs_its_bench_and_passes_a_failure_on(tmp_path, monkeypatch):
    # The bench needs the pinned tools, so the library is the checkout and not a copy.
    assert "1 passed" in fusesoc(ROOT, tmp_path, "sim", "pqaccel:units:slice")
    monkeypatch.setenv("SEED", "none")
    output = fusesoc(ROOT, tmp_path, "sim", "pqaccel:units:slice", status=1)
    assert "SEED must be a whole number" in output
