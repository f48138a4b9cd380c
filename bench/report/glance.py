"""The report's first plot: who is faster, in each operation and each way of using it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from bench.report import catalogue, compare, contests, drawing, links
from bench.report import markdown as md
from bench.report.compare import Row
from bench.report.data import Report

AT_THE_PORTS = {
    "one call, at the ports": {"cold": contests.cold_call, "key loaded": contests.loaded_call},
    "a stream, at the ports": {
        "fresh keys": contests.fresh_stream,
        "one key": contests.one_key_stream,
    },
}
OVER_A_LINK = "a program, over a link"
GAP = 0.3  # between groups of columns or rows, in cells
# A factor from each of these up gets this much of the winner's colour.
SHADES = ((md.LEVEL, 0.25), (2, 0.55), (4, 0.9))
LEVEL_COLOUR = "#E8E8E8"

Cell = tuple[float | None, str]  # the FPGA's time over the CPU's, and a mark


def tint(colour: str, strength: float) -> tuple[float, float, float]:
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return red, green, blue


def draw_cell(axes: Axes, x: float, y: float, cell: Cell) -> None:
    ratio, mark = cell
    if not ratio:
        return
    factor = max(ratio, 1 / ratio)
    strength = max((shade for least, shade in SHADES if factor >= least), default=0)
    winner = drawing.BLUE if ratio < 1 else drawing.VERMILION
    colour = tint(winner, strength) if strength else to_rgb(LEVEL_COLOUR)
    axes.add_patch(Rectangle((x, y), 1, 1, facecolor=colour, edgecolor="white", linewidth=1.5))
    if factor >= 100:
        factor = round(factor, 1 - math.floor(math.log10(factor)))
    # The sign tells the winner without the colour.
    text = ("×" if ratio < 1 else "÷") + md.times(factor).removesuffix("×") if strength else "level"
    ink = "white" if strength == SHADES[-1][1] else "black"
    axes.text(x + 0.5, y + 0.54, text + mark, ha="center", va="center", size=10, color=ink)


def cells_of(row: Row, model: links.Model) -> Iterator[Cell]:
    for views in AT_THE_PORTS.values():
        for view in views.values():
            contest = view(row)
            yield contest.ratio if contest else None, ""
    for cost in model.costs(row).values():
        yield (cost.ratio, cost.mark) if cost else (None, "")


def draw_headings(axes: Axes) -> list[float]:
    """Return the left edge of each column."""
    groups = {title: list(views) for title, views in AT_THE_PORTS.items()}
    edges: list[float] = []
    for index, (title, names) in enumerate({**groups, OVER_A_LINK: links.NAMES}.items()):
        left = len(edges) + index * GAP / 2
        axes.text(left + len(names) / 2, -1.3, title, ha="center", size=10, weight="bold")
        for place, name in enumerate(names):
            axes.text(left + place + 0.5, -0.3, name, ha="center", size=10)
            edges.append(left + place)
    return edges


def draw_key(plot: Figure, has_old_clock: bool) -> None:
    middling = SHADES[1][1]
    clocks = "DMA and registers assume that the bus runs at the core's clock."
    key: dict[str, tuple[float, float, float] | str] = {
        "×2: the FPGA is twice as fast": tint(drawing.BLUE, middling),
        "÷2: the FPGA is half as fast": tint(drawing.VERMILION, middling),
        f"{links.SIMULATED} A simulated link. The others are calculated, and no board ran.": "none",
        clocks + f" {md.OUT_OF_DATE} An old clock." * has_old_clock: "none",
    }
    handles = [Patch(facecolor=colour, label=text) for text, colour in key.items()]
    plot.legend(handles=handles, loc="outside lower center", ncols=2, frameon=False)


def figure(report: Report, rows: list[Row]) -> Figure | None:
    usual = compare.on_usual_core(compare.by_trust(rows)).values()
    timed = [row for row in usual if row.fpga_us]
    shown = [row for row in timed if row.set.name in catalogue.GLANCED] or timed
    if not shown:
        return None
    title = "The FPGA's speed against the fastest CPU code: blue wins, orange loses"
    plot = drawing.new_figure(title, 1.9 + 0.27 * len(shown))
    axes = plot.add_subplot()
    edges = draw_headings(axes)
    model = links.Model(report, rows)
    left, y = -3.2, 0.0
    for entry, own in groupby(shown, lambda row: row.set):
        for place, row in enumerate(own):
            if place == 0:
                name = entry.name + entry.warning + md.age(row.routed)
                axes.text(left, y + 0.54, name, va="center", size=10, weight="bold")
            axes.text(-0.08, y + 0.54, row.operation, ha="right", va="center", size=10)
            for x, cell in zip(edges, cells_of(row, model), strict=True):
                draw_cell(axes, x, y, cell)
            y += 1
        y += GAP
    axes.set(xlim=(left, edges[-1] + 1), ylim=(y, -2.2))
    axes.set_axis_off()
    draw_key(plot, any(md.age(row.routed) for row in shown))
    return plot
