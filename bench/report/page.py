"""The report as one Markdown page."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Mapping

from bench.report import hardware, papers, round4, software, summary, targets
from bench.report.compare import Row
from bench.report.data import Report

WIDTH = 120


def body(report: Report, rows: list[Row]) -> Iterator[str]:
    yield from summary.conditions(report)
    yield from hardware.rankings(rows)
    yield from hardware.areas(report)
    yield from software.peers(report)
    yield from round4.section(report)
    yield from papers.ntru_and_rainbow(rows)
    yield from papers.smes_and_rivals(report, rows)
    yield from papers.other_cores(report, rows)
    yield from hardware.link(report, rows)
    yield from hardware.every_operation(rows)
    yield from software.every_operation(report, rows)
    yield from targets.section(report, rows)
    yield from software.sizes(report)


def contents(blocks: list[str]) -> str:
    titles = [block.removeprefix("## ") for block in blocks if block.startswith("## ")]
    anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
    return "\n".join(
        f"- [{title}](#{anchor})" for title, anchor in zip(titles, anchors, strict=True)
    )


def render(
    report: Report, rows: list[Row], plots: Mapping[str, str], files: str, manual: str
) -> str:
    """`plots` has the title of each that was drawn, and `files` leads from the page to them."""

    def finish(block: str) -> str:
        if plot := re.fullmatch(r"!\[(.*)\]", block):
            return f"![{plots[plot[1]]}]({files}{plot[1]}.png)" if plot[1] in plots else ""
        if block.startswith(("|", "#", "- ", "> ")):
            return block
        return textwrap.fill(block, WIDTH, break_long_words=False, break_on_hyphens=False)

    machine = report.machine
    sections = list(body(report, rows))
    blocks = [
        "# Results",
        f"`make bench` wrote this page on {machine.date}, for pqaccel {machine.version} at commit "
        f"`{machine.commit}`. **Nothing was measured on a board.** [The manual]({manual}) gives "
        f"the method. [operations.csv]({files}operations.csv) has a row for each of our "
        f"operations, and [timings.csv]({files}timings.csv) one for each task on the CPU.",
        *(f"> **Warning.** {text}" for text in summary.warnings(report)),
        summary.headline(report, rows),
        contents(sections),
        *sections,
    ]
    return "\n\n".join(filter(None, map(finish, blocks))) + "\n"
