"""An exported core passes its own testbench outside the checkout, and fails a wrong vector."""

import os
import re
import shutil
import subprocess

import pytest

from api.sets import SETS
from flow import export, sources

CORE = "hppk"
# The first set of each scheme.
SET_NAMES = list(
    {entry.scheme: entry.name for entry in reversed(SETS) if entry.core == CORE}.values()
)


def build(folder, *files):
    command = ["verilator", "--binary", "--top-module", "pqa_replay_tb", *files, "pqa_replay_tb.sv"]
    # Compiling costs far more than running, so make one file and do not optimise it.
    quick = ["--output-split", "0", "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0"]
    shutil.rmtree(folder / "obj_dir", ignore_errors=True)
    subprocess.run(command + quick, cwd=folder, env=os.environ | {"MAKEFLAGS": ""}, check=True)


def replay(folder, vectors, *options):
    command = ["obj_dir/Vpqa_replay_tb", f"+vectors={vectors}", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def check_passes(folder, *options, names=SET_NAMES):
    for name in names:
        vectors = folder / "vectors" / f"{name}.txt"
        done = replay(folder, vectors, *options)
        assert done.returncode == 0, done.stdout
        assert f"PASS: {vectors.read_text().count('status ')} instructions" in done.stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return export.export(sources.core(CORE), tmp_path_factory.mktemp("export"))


def test_the_sources_pass_and_a_changed_word_fails(folder):
    build(folder, "-f", "sources.f")
    check_passes(folder)
    check_passes(folder, "+stalls")
    good = (folder / "vectors" / f"{SET_NAMES[0]}.txt").read_text()
    for tag, stream in (("pdo", "pdo"), ("sdo", "sdo"), ("status", "pdo")):
        bad = re.sub(rf"^{tag} .", f"{tag} 0", good, count=1, flags=re.MULTILINE)
        (folder / "bad.txt").write_text(bad)
        done = replay(folder, "bad.txt")
        assert done.returncode != 0
        assert f"keygen: {stream} gave" in done.stdout


def test_the_flat_verilog_passes(folder):
    build(folder, "-Wno-fatal", f"pqa_{CORE}.v")
    check_passes(folder)


def test_a_core_with_a_key_port_passes(tmp_path):
    folder = export.export(sources.core("smes"), tmp_path)
    build(folder, "-f", "sources.f")
    check_passes(folder, "+stalls", names=["smes-80"])


def test_the_core_from_hls_passes(tmp_path):
    folder = export.export(sources.core("hppk-hls"), tmp_path)
    build(folder, "-f", "sources.f")
    check_passes(folder, "+stalls", names=["hppk-kem-32-m2", "hppk-kem-32-m3-thr"])
