"""Write faults into a copy of the sources.

For simulation, all the faults of a draw go into one copy, each behind a switch (switch.h), so that
each model is built once. A solver cannot read the switches, and gets its faults written plainly.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from verify.mutate.faults import Fault

SWITCH = Path(__file__).with_name("switch.h")
WIDE_ZERO = "64'sd0"


def plain(fault: Fault) -> str:
    return f"({fault.new})" if fault.new else "begin end"


def switched(fault: Fault) -> str:
    def is_on(changes_a_value: str) -> str:
        return f'$c1("pqa_fault<0x{fault.name}>::is_on(", {changes_a_value}, ")")'

    if not fault.new:
        return f"begin if (!{is_on('1')}) {fault.old} end"
    old, new = f"({fault.old})", f"({fault.new})"
    # Unless it is widened, the comparison could miss a carry that the real context keeps.
    return f"({is_on(f'({new} | {WIDE_ZERO}) != {old}')} ? {new} : {old})"


def planted(source: bytes, faults: Iterable[Fault], form: Callable[[Fault], str]) -> bytes:
    """A file's text with its faults, which must not overlap, each written in the given form."""
    for fault in sorted(faults, key=lambda fault: -fault.start):
        source = source[: fault.start] + form(fault).encode() + source[fault.end :]
    return source


def _update(path: Path, text: bytes) -> None:
    """An unchanged file keeps its date, so that make keeps the models built from it."""
    if not path.exists() or path.read_bytes() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text)


def write_overlay(folder: Path, sources: Mapping[str, bytes], faults: list[Fault]) -> None:
    """Copy the sources with switched faults, beside the options that Verilator needs for them."""
    for file, source in sources.items():
        _update(folder / file, planted(source, (f for f in faults if f.file == file), switched))
    _update(folder / "verilator.f", f"--compiler-include {SWITCH}\n".encode())
