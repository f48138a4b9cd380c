"""The files of docs/develop/adding-a-scheme.md, added to a copy of the tree, give a new scheme."""

import json
import os
import re
import shutil
import subprocess
import sys
from textwrap import dedent

import pytest

from flow import sources
from flow.sources import ROOT

PAGE = (ROOT / "docs/develop/adding-a-scheme.md").read_text()
FILES = dict(re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))
ANSWERS = "vectors/toy/toy-32.rsp"
# The command without the simulator, unoptimised: the Verilated models would take minutes.
QUICK_COMMAND = """
HOST_CC_quick = $(PINNED_CC) -O0
$(eval $(call host_flavour_rules,quick,))
QUICK := $(call host_objects,quick,$(LIBRARY_SOURCES) $(COMMAND_SOURCES) sim/absent.c)
$(QUICK): $(GEN)/pqa_builtin_answers.h
pqaccel: $(QUICK)
\t@$(TOOL_CC) $^ $(GOLDEN_LDLIBS) $(JSON_LDLIBS) -o $@
"""
GOLDEN_CHECK = """
from golden import known_answers, model

good, bad = known_answers.cases("toy-32")
assert model.keygen("toy-32", good.keygen_coins).pk == good.pk
assert model.encaps("toy-32", good.pk, good.encaps_coins).ct == good.ct
assert model.decaps("toy-32", good.sk, good.ct).ss == good.ss
assert not model.decaps("toy-32", bad.sk, bad.ct).ok
"""


def add(tree, name, text):
    assert not (ROOT / name).exists()
    (tree / name).parent.mkdir(parents=True, exist_ok=True)
    (tree / name).write_text(text)


def run(tree, *command):
    environment = os.environ | {"MAKEFLAGS": "", "PQA_BUILD": str(tree / "build"), "CI": "true"}
    done = subprocess.run(command, cwd=tree, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def make(tree, *goals):
    """The copy borrows the checkout's tools, and must never install any."""
    marks = (f"--old-file={mark}" for mark in (ROOT / ".tools").glob("*.done"))
    return run(tree, "make", "-j1", f"TOOLS={ROOT / '.tools'}", *marks, *goals)


@pytest.fixture
def tree(tmp_path):
    copy = tmp_path / "pqaccel"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "build", "build-*", "__py*"))
    for name, text in FILES.items():
        add(copy, name, text)
    return copy


def test_the_golden_model_and_the_command_run_it(tree):
    add(tree, "quick.mk", QUICK_COMMAND)
    make(tree, "-f", "Makefile", "-f", "quick.mk", "pqaccel", "build/lib/libpqa_golden.so")

    *_, listed = json.loads(run(tree, "./pqaccel", "list", "--device=cpu", "--json"))
    assert (listed["name"], listed["security"]) == ("toy-32", "broken")
    report = json.loads(run(tree, "./pqaccel", "kat", "toy-32", ANSWERS, "--device=cpu", "--json"))
    assert (report["cases"], report["ran_on"]) == (2, "cpu")
    run(tree, sys.executable, "-c", GOLDEN_CHECK)


def test_the_flow_finds_its_core(tree):
    description = FILES["api/schemes/toy.py"].replace("CTable, Family", "Core, CTable, Family")
    (cores,) = re.findall(r"`(cores=\[.*?\])`", PAGE)
    description = description.replace("scheme = TOY\n", 'scheme = TOY\n    core = "toy"\n')
    add(tree, "api/schemes/toy.py", description.replace("= Family(", f"= Family({cores},"))
    (listing,) = re.findall(r"^   ```text\n(.*?)^   ```", PAGE, re.MULTILINE | re.DOTALL)
    add(tree, "rtl/toy/sources.f", dedent(listing))
    # The smallest core under the new name. Its inner modules are found in their own folder.
    top = (ROOT / "rtl/hppk-hls/pqa_hppk_hls.sv").read_text()
    top = top.replace("pqa_hppk_ids_pkg::CoreHppkHls", "pqa_toy_ids_pkg::CoreToy")
    add(tree, "rtl/toy/pqa_toy.sv", top.replace("module pqa_hppk_hls\n", "module pqa_toy\n"))
    add(tree, "cocotb_tests/toy/test_toy.py", "")

    make(tree, "lint-core/toy", "lint-soc/toy")
    for core in sources.core_names():
        assert sources.core(core, tree).digest() == sources.core(core).digest()
    assert "cocotb_tests/toy/test_toy.py" in make(tree, "--dry-run", "sim", "CORE=toy")
    assert run(tree, sys.executable, "-m", "api.sets", "--demo", "toy") == "toy-32\n"
    assert "--top-module pqa_toy" in make(tree, "--dry-run", "build/sim/toy/verilated.done")
