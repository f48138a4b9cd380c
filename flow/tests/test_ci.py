"""A skipped test fails in CI, and only there."""

import os
import shutil
import subprocess
import sys

import pytest

from flow.sources import ROOT


@pytest.mark.parametrize("ci", ["", "true"])
@pytest.mark.parametrize(
    "skip",
    ["def test_b(): pytest.skip('no data')", "pytest.skip('no data', allow_module_level=True)"],
    ids=["test", "module"],
)
def test_a_skip(tmp_path, skip, ci):
    shutil.copy(ROOT / "conftest.py", tmp_path)
    (tmp_path / "test_a.py").write_text("def test_a(): pass\n")
    (tmp_path / "test_b.py").write_text(f"import pytest\n{skip}\n")
    command = [sys.executable, "-m", "pytest", "-q"]
    environment = os.environ | {"CI": ci}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode != 0) == bool(ci)
    assert ("a skip is a failure in CI: Skipped: no data" in done.stdout) == bool(ci)
