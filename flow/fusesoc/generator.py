"""The FuseSoC generator: hands over sources, a core's wrappers, a testbench or a script.

FuseSoC runs it with whichever python3 is on PATH, so it uses only the standard library. It writes
nothing into the checkout, and installs no tool.
"""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from api.render import write_whole  # noqa: E402
from flow import job, soc  # noqa: E402
from flow.fusesoc import vectors  # noqa: E402
from flow.sources import ROOT  # noqa: E402

Files = dict[str, dict[str, str]]
RTL = {"file_type": "systemVerilogSource"}


def _top_file(core: str) -> Path:
    return ROOT / "rtl" / core / f"pqa_{core.replace('-', '_')}.sv"


def source(name: str) -> Files:
    # Beside this call's own folder, so that a rule which makes several sources runs once.
    folder = Path.cwd().parent / "pqaccel"
    if " " in str(folder):
        raise job.FlowError(f"make cannot work in a path with a space: '{folder}'")
    command = ["make", "-s", "-C", str(ROOT), f"GEN={folder}", str(folder / name)]
    environment = {**os.environ, "MAKEFLAGS": "", "PYTHONDONTWRITEBYTECODE": "1"}
    if subprocess.run(command, env=environment, check=False).returncode != 0:
        raise job.FlowError(f"make could not generate {name}")
    shutil.copy(folder / name, name)
    return {name: RTL}


def copies(paths: str) -> Files:
    return {Path(shutil.copy(ROOT / path, ".")).name: RTL for path in paths.split("+")}


def wrappers(core: str) -> Files:
    return {soc.write_wrapper(core, _top_file(core), bus, Path()).name: RTL for bus in soc.BUSES}


def bench(core: str) -> Files:
    testbench = ROOT / "flow" / "export_files" / "pqa_replay_tb.sv"
    text = testbench.read_text().replace("`PQA_CORE", _top_file(core).stem)
    write_whole(Path(testbench.name), text.splitlines())
    write_whole(Path("vectors.txt"), list(vectors.lines(core)))
    return {testbench.name: RTL, "vectors.txt": {"file_type": "user", "copyto": "vectors.txt"}}


def unit_bench(name: str) -> Files:
    command = ["make", "-C", str(ROOT), "sim", f"UNIT={name}"]
    write_whole(Path("bench.sh"), [f"exec env MAKEFLAGS= MAKELEVEL=0 {shlex.join(command)}"])
    return {"bench.sh": {"file_type": "user", "copyto": "bench.sh"}}


def script(name: str) -> Files:
    shutil.copy(Path(__file__).with_name(name), name)
    return {name: {"file_type": "user", "copyto": name}}


def main() -> None:
    # The input is YAML, which the standard library lacks. The values needed are one word each.
    given = dict(re.findall(r"\b(job|subject|vlnv): ([^\s,}]+)", Path(sys.argv[1]).read_text()))
    jobs = {each.__name__: each for each in (source, copies, wrappers, bench, unit_bench, script)}
    files = jobs[given["job"]](given["subject"])
    core = {
        "name": given["vlnv"],
        "filesets": {"made": {"files": [{name: kind} for name, kind in files.items()]}},
        "targets": {"default": {"filesets": ["made"]}},
    }
    write_whole(Path("generated.core"), ["CAPI=2:", *(f"{k}: {json.dumps(core[k])}" for k in core)])


if __name__ == "__main__":
    job.main(main)
