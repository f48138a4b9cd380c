"""`make test-dist` runs this, since pip installs the pinned tools anew and builds every model."""

import os
import shutil
import subprocess
import sys

from host.python.tests.installing import SYSTEM_PYTHON, run_script
from host.tests.support import run
from host.tests.test_dist import USER, clone_of_the_working_tree


def test_pip_installs_from_a_git_url(tmp_path):
    work, environment = tmp_path / "work", tmp_path / "environment"
    work.mkdir()
    clone = clone_of_the_working_tree(work)
    run(SYSTEM_PYTHON, "-m", "venv", "--without-pip", environment)
    # pip keeps the user's settings, which may name a mirror.
    settings = {
        name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS"))
    }
    pip = sys.executable, "-m", "pip", "--python", environment / "bin/python"
    command = [*pip, "install", "--no-cache-dir", f"git+{clone.as_uri()}"]
    subprocess.run(command, cwd=tmp_path, env=settings | USER, check=True)
    shutil.rmtree(work)
    script = (
        "import pqaccel; d = pqaccel.Device('sim'); d.generate('ml-kem-768'); print(d.last_report)"
    )
    assert b"ran_on='rtl'" in run_script(environment, script).stdout
