"""A new virtual environment of the system's Python, with the wheel in it."""

import os
import sys

from host.tests.support import BUILD, run
from host.tests.test_install import ENVIRONMENT, HEADER

VERSION = HEADER.split('#define PQA_VERSION "')[1].split('"')[0]
WHEEL = BUILD / f"dist/pqaccel-{VERSION}-py3-none-linux_x86_64.whl"
SYSTEM_PYTHON = os.environ.get("SYSTEM_PYTHON", sys.executable)


def install_wheel(folder):
    run(SYSTEM_PYTHON, "-m", "venv", "--without-pip", folder, env=ENVIRONMENT)
    pip = sys.executable, "-m", "pip", "--isolated", "--python", folder / "bin/python"
    run(*pip, "install", "--no-index", WHEEL, env=ENVIRONMENT)
    return folder


def run_script(environment, script, **options):
    """Away from the checkout, and with the system's OpenSSL."""
    python = environment / "bin/python"
    return run(python, "-I", "-Werror", "-c", script, cwd=environment, env=ENVIRONMENT, **options)
