"""What the plots share: colours, axes, labels that keep clear of each other, and small files."""

from __future__ import annotations

import io
import math
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator
from matplotlib.transforms import Bbox
from PIL import Image

# From Okabe and Ito's palette, for colour-blind readers. Shapes differ as well.
VERMILION, BLUE, GREEN, PURPLE, GREY = "#D55E00", "#0072B2", "#009E73", "#CC79A7", "#555555"
SKY = "#56B4E9"
WIDTH_INCHES, DPI, COLOURS = 11, 100, 64


class Style(NamedTuple):
    label: str
    colour: str
    marker: str


FPGA = Style("FPGA (simulated, routed), key loaded", VERMILION, "D")
COLD_FPGA = Style("FPGA, from the key's bytes", PURPLE, "P")
OURS = Style("our cpu device, key loaded", BLUE, "o")
PEER = Style("peer, key loaded", GREEN, "^")
COLD_PEER = Style("peer, from the key's bytes", GREY, "s")


class Label(NamedTuple):
    text: str
    colour: str
    spots: Sequence[tuple[float, float]]  # along its line; it may stand beside any of them


def new_figure(title: str, height: float) -> Figure:
    figure = Figure(figsize=(WIDTH_INCHES, height), dpi=DPI, layout="constrained")
    FigureCanvasAgg(figure)
    figure.suptitle(title, fontweight="bold")
    return figure


def short(value: float, _position: object = None) -> str:
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:g}"


def log_scale(axes: Axes, which: str) -> None:
    for letter in which:
        axes.set(**{f"{letter}scale": "log"})
        axis = axes.xaxis if letter == "x" else axes.yaxis
        axis.set_major_formatter(FuncFormatter(short))
        axis.set_minor_locator(NullLocator())
    axes.grid(color="#E4E4E4")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)


def whole_decades(axes: Axes) -> None:
    """So that the least bar shows, and the axis has a tick at each end."""
    low, high = map(math.log10, axes.get_ylim())
    axes.set_ylim(10 ** math.floor(low), 10 ** math.ceil(high))


def add_legend(figure: Figure) -> None:
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    columns = len(entries) if len(entries) <= 4 else 3
    figure.legend(
        entries.values(), entries, loc="outside lower center", ncols=columns, frameon=False
    )


def place_labels(axes: Axes, labels: Sequence[Label]) -> None:
    """Give each label the nearest place that covers no point, line or earlier label.

    It prefers the spot that is farthest from other labels' spots. The figure must be laid out.
    """
    directions = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))
    gaps, marker = (8, 14, 26, 42), 5  # pixels
    steps = 20  # along each stretch of a line
    frame = axes.get_window_extent()
    pixels = [[axes.transData.transform(spot) for spot in label.spots] for label in labels]
    taken = [
        Bbox.from_bounds(x - marker, y - marker, 2 * marker, 2 * marker)
        for spots in pixels
        for x, y in spots
    ]
    taken += [
        Bbox([start + (end - start) * step / steps] * 2).padded(0.5)
        for spots in pixels
        for start, end in pairwise(spots)
        for step in range(steps)
    ]
    for label, spots in zip(labels, pixels, strict=True):
        if not label.text:
            continue
        others = [spot for each in pixels if each is not spots for spot in each]
        loneliest = sorted(
            spots, key=lambda own: -min((math.dist(own, spot) for spot in others), default=0)
        )
        text = axes.text(0, 0, label.text, color=label.colour, size=9, in_layout=False)
        text.set_transform(axes.transAxes)
        width, height = text.get_window_extent().size
        places = [
            (
                Bbox.from_bounds(
                    x + right * gap + (right - 1) * width / 2,
                    y + up * gap + (up - 1) * height / 2,
                    width,
                    height,
                ),
                (x, y),
                gap,
            )
            for gap in gaps
            for x, y in loneliest
            for right, up in directions
        ]
        box, spot, gap = min(
            places,
            key=lambda place: (
                not all(frame.contains(*corner) for corner in place[0].get_points()),
                place[0].count_overlaps(taken),
            ),
        )
        taken.append(box.padded(1))
        to_axes = axes.transAxes.inverted().transform
        text.set(position=to_axes(box.p0), verticalalignment="bottom")
        if gap > gaps[0]:
            nearest = (min(max(spot[0], box.x0), box.x1), min(max(spot[1], box.y0), box.y1))
            ends = to_axes([spot, nearest]).T
            axes.plot(*ends, color=label.colour, linewidth=0.5, transform=axes.transAxes)


def save(figure: Figure, path: Path) -> None:
    """With a palette, which makes the file a third of the size."""
    whole = io.BytesIO()
    figure.savefig(whole, format="png", pil_kwargs={"compress_level": 0})
    picture = Image.open(whole).convert("RGB")
    picture.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        path, optimize=True
    )
