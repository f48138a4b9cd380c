"""Numbers and tables as the report prints them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from bench.report.data import PORTABLE, TUNED, Artix, Quoted, Routed, Set, Timing

NONE = "–"
OUT_OF_DATE = "†"
# A factor below this is no win.
LEVEL = 1.05


def number(value: float | None) -> str:
    """Three significant digits, or the whole number."""
    if not value:
        return NONE
    magnitude = math.floor(math.log10(abs(float(f"{value:.3g}"))))
    return f"{value:,.{max(0, 2 - magnitude)}f}"


def count(value: float | None) -> str:
    return NONE if value is None else f"{value:,.0f}"


def times(value: float | None) -> str:
    return NONE if value is None else f"{value:,.{1 if value < 9.95 else 0}f}×"


def winner(fpga_over_cpu: float | None, other: str = "CPU") -> str:
    if fpga_over_cpu is None:
        return NONE
    factor = max(fpga_over_cpu, 1 / fpga_over_cpu)
    if factor < LEVEL:
        return "level"
    return f"{other if fpga_over_cpu > 1 else 'FPGA'}, {times(factor)}"


def spread(timing: Timing | None) -> str:
    """The median, then the quartiles if there are runs enough to have them."""
    if not timing:
        return NONE
    if timing.runs < 4:
        return number(timing.median_us)
    return f"{number(timing.median_us)} ({number(timing.q1_us)}–{number(timing.q3_us)})"


def runs(*timings: Timing | None) -> str:
    return " / ".join(count(timing.runs) for timing in timings if timing) or NONE


def author(timing: Timing) -> str:
    return {TUNED: "ours", PORTABLE: "ours, portable"}.get(timing.code, timing.code)


def code_of(timing: Timing | None) -> str:
    return NONE if not timing else author(timing) + ", cold" * timing.is_cold


def time_and_code(timing: Timing | None) -> str:
    return f"{number(timing.median_us)} ({author(timing)})" if timing else NONE


def age(entry: Routed | Artix | None) -> str:
    """The mark for each figure that comes from this entry."""
    return OUT_OF_DATE if entry and not entry.is_current else ""


def mark(quote: Quoted) -> str:
    return {"about": "≈", "under": "&lt;"}.get(quote.precision, "")


def code(name: str) -> str:
    return f"`{name}`"


def set_name(entry: Set) -> str:
    return code(entry.name) + entry.warning


def table(heading: str, rows: Iterable[Sequence[str]]) -> str:
    """A bar parts the heading's columns. One that starts with ">" is set to the right."""
    columns = [column.strip() for column in heading.split("|")]
    body = [
        "| " + " | ".join(cell for cell, _ in zip(r, columns, strict=True)) + " |" for r in rows
    ]
    if not body:
        return "*Nothing for this table was measured in this run.*"
    titles = "| " + " | ".join(column.removeprefix(">") for column in columns) + " |"
    rule = "|" + "".join("--:|" if column.startswith(">") else "---|" for column in columns)
    return "\n".join([titles, rule, *body])
