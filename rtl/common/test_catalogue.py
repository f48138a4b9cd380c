"""README.md lists every unit of this folder, with benches and proofs that exist."""

import re
from pathlib import Path

from flow import sources
from flow.fusesoc.cores import reusable_units
from formal import prove

HERE = Path(__file__).resolve().parent
ROW = re.compile(r"^\| \[`(\w+)`\]\((.+?)\) \|.+\|(.*)\|(.*)\|$", re.MULTILINE)
ROWS = ROW.findall((HERE / "README.md").read_text())


def test_each_unit_has_one_row_that_links_to_its_file():
    files = {name: sources.find(f"pqa_{name}") for name in reusable_units()}
    wanted = sorted((name, path) for name, path in files.items() if path.is_relative_to(HERE))
    assert sorted((name, HERE / link) for name, link, _, _ in ROWS) == wanted


def test_each_bench_exists():
    benches = {path.stem for path in sources.ROOT.glob("cocotb_tests/*/test_*.py")}
    assert {f"test_{name}" for row in ROWS for name in re.findall(r"\w+", row[2])} <= benches


def test_each_proof_reads_its_unit():
    for unit, link, _, proofs in ROWS:
        for name in re.findall(r"\w+", proofs):
            assert HERE / link in prove.harness_sources(prove.harness_of(prove.jobs()[name])), unit
