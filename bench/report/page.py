"""The report as Markdown: three pages for the manual, or all of them as one."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from bench.report import (
    hardware,
    headline,
    hppk_paper,
    limits,
    links,
    papers,
    round4,
    signing,
    soft_cpu,
    software,
    streams,
    summary,
)
from bench.report.compare import Row
from bench.report.data import Report

WIDTH = 120


class Page(NamedTuple):
    name: str
    title: str
    sections: Callable[[Report, list[Row]], Iterator[str]]


def at_a_glance() -> Iterator[str]:
    yield "## Where the FPGA wins and loses"
    yield "![glance]"
    yield (
        "Each cell sets the FPGA against the fastest CPU code of this run, ours or a peer's, that "
        "does the same work on one core. A cell is empty if the core has no such mode, or no tuned "
        "CPU code does. That plot has a typical set of each scheme, and the next one the range "
        "over all sets, at the core's ports."
    )
    yield "![ranking]"


def fpga_sections(report: Report, rows: list[Row]) -> Iterator[str]:
    yield from at_a_glance()
    yield from hardware.latency(rows)
    yield from signing.mean_and_tail(rows)
    yield from hardware.one_key_streams(rows)
    yield from streams.fresh_keys(rows)
    yield from links.section(report, rows)
    yield from soft_cpu.section(report)
    yield from limits.section(rows)
    yield from streams.other_machines(report, rows)
    yield from hardware.areas(report)
    yield from hardware.every_operation(rows)
    yield from summary.conditions(report)


def software_sections(report: Report, rows: list[Row]) -> Iterator[str]:
    yield from software.beside_peers(rows)
    yield from software.every_operation(report, rows)
    yield from software.peers(report)
    yield from software.sizes(report)


def paper_sections(report: Report, rows: list[Row]) -> Iterator[str]:
    yield from papers.own_schemes(rows)
    yield from papers.other_cores(report, rows)
    yield from round4.section(report)
    yield from hppk_paper.section(report)
    yield from papers.ntru_and_rainbow(rows)
    yield from papers.ntru_phases(report)
    yield from papers.smes_and_rivals(report, rows)


PAGES = (
    Page("results.md", "Results on the FPGA", fpga_sections),
    Page("software.md", "Results on the CPU", software_sections),
    Page("papers.md", "Comparisons with papers", paper_sections),
)


class Paths(NamedTuple):
    """The ways from a page to what it refers to."""

    files: str  # the folder of the plots and the CSV files
    method: str
    plots: Mapping[str, str]  # the title of each that was drawn, by its name


def contents(blocks: list[str]) -> str:
    titles = [block.removeprefix("## ") for block in blocks if block.startswith("## ")]
    anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
    return "\n".join(
        f"- [{title}](#{anchor})" for title, anchor in zip(titles, anchors, strict=True)
    )


def wrapped(blocks: Iterable[str]) -> str:
    def wrap(block: str) -> str:
        if block.startswith(("|", "#", "- ", "> ", "![")):
            return block
        return textwrap.fill(block, WIDTH, break_long_words=False, break_on_hyphens=False)

    return "\n\n".join(wrap(block) for block in blocks if block) + "\n"


def render(report: Report, rows: list[Row], paths: Paths, pages: Sequence[Page] = PAGES) -> str:
    def with_plot(block: str) -> str:
        if plot := re.fullmatch(r"!\[(.*)\]", block):
            name = plot[1]
            return f"![{paths.plots[name]}]({paths.files}{name}.png)" if name in paths.plots else ""
        return block

    machine = report.machine
    is_whole = len(pages) > 1
    sections = [block for page in pages for block in page.sections(report, rows)]
    blocks = [
        f"# {'Results' if is_whole else pages[0].title}",
        f"`make bench` wrote this page on {machine.date}, for pqaccel {machine.version} at commit "
        f"`{machine.commit}`. **Nothing was measured on a board.** [The method]({paths.method}) "
        f"defines its terms. [operations.csv]({paths.files}operations.csv) has a row for each of "
        f"our operations, and [timings.csv]({paths.files}timings.csv) one for each CPU task.",
        *(f"> **Warning.** {text}" for text in summary.warnings(report)),
        *(headline.blocks(report, rows) if is_whole else ()),
        contents(sections),
        *sections,
    ]
    return wrapped(map(with_plot, blocks))
