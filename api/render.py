"""Helpers for the scripts that write SystemVerilog and C from a Python description."""

import os
import re
from enum import IntEnum
from pathlib import Path

BANNER = "// Generated from api/. Do not edit."


def camel(name: str) -> str:
    return name.title().replace("_", "")


def snake(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


def sv_enum(members: type[IntEnum], width: int) -> list[str]:
    prefix = members.__name__
    rows = ",\n".join(f"    {prefix}{camel(m.name)} = {width}'d{m.value}" for m in members)
    return [f"  typedef enum logic [{width - 1}:0] {{", rows, f"  }} {snake(prefix)}_e;", ""]


def c_header(guard: str, body: list[str]) -> list[str]:
    return [BANNER, f"#ifndef {guard}", f"#define {guard}", "", *body, "#endif"]


def c_rows(macro: str, columns: str, rows: list[tuple[object, ...]]) -> list[str]:
    calls = [f"    X({', '.join(map(str, row))})" for row in rows]
    return [f"// X({columns})", " \\\n".join([f"#define {macro}(X)", *calls]), ""]


def write_whole(path: Path, lines: list[str]) -> None:
    """Replace `path` in one step, so that an interrupted build leaves no half-written source."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    partial.write_text("\n".join(lines) + "\n")
    partial.replace(path)
