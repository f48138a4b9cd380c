"""Puts the library into the wheel. pip and `make wheel` both come here, through pyproject.toml."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LibraryHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise SystemExit("pqaccel cannot be installed as editable. Leave out pip's -e")
        if not shutil.which("make"):
            raise SystemExit("building pqaccel needs GNU make 4.3 or later")
        self._parts = tempfile.TemporaryDirectory()
        # pip sets PYTHONPATH to hide all installed packages, but make needs pip to get its tools.
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        command = ["make", "-C", self.root, "wheel-parts", f"WHEEL_PARTS={self._parts.name}"]
        status = subprocess.run(command, env=environment, check=False).returncode
        if status != 0 or not Path(self._parts.name, "libpqaccel.so").is_file():
            raise SystemExit("make could not build pqaccel's library, as shown above")
        for part in Path(self._parts.name).iterdir():
            build_data["force_include"][str(part)] = f"pqaccel/{part.name}"
        # It serves any Python. It is not manylinux, because it uses the system's OpenSSL.
        build_data.update(pure_python=False, tag="py3-none-linux_x86_64")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._parts.cleanup()
