"""The plots. Each function returns None if this run has nothing for it."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bench.report import catalogue, compare, drawing, glance, round4
from bench.report import markdown as md
from bench.report.compare import Row
from bench.report.data import TUNED, Report, Set
from bench.report.drawing import COLD_FPGA, COLD_PEER, FPGA, OURS, PEER, Label, Style

# The operations that each panel shows. A set has the first of them that it supports.
Panels = tuple[tuple[str, ...], ...]
KEMS: Panels = (("keygen",), ("encrypt", "encaps"), ("decrypt", "decaps"))
SIGNATURES: Panels = (("keygen",), ("sign",), ("verify",))
# Within a set's row, so that equal times do not hide each other.
SHIFTS = {OURS: -0.2, FPGA: 0.2, COLD_FPGA: 0.2}
# These lie too close together to be named on the scale of the others.
LATTICE_KEMS = ("ML-KEM", "Kyber", "Saber", "NTRU-HPS", "NTRUEncrypt")
MARKS_OF_OPERATIONS = (
    ("key generation", "^", ("keygen",)),
    ("with the public key", "o", ("encaps", "encrypt", "verify")),
    ("with the private key", "s", ("decaps", "decrypt", "sign")),
)
ONE_CALL = Style("one call", drawing.VERMILION, "D")
BATCH = Style("a stream with one key", drawing.BLUE, "o")
FRESH = Style("a stream with fresh keys", drawing.GREEN, "s")
ROUND_4_COLOURS = {
    "Classic McEliece": drawing.VERMILION,
    "BIKE": drawing.GREEN,
    "HQC": drawing.BLUE,
    round4.OUR_HQC: drawing.SKY,
    "Kyber": drawing.PURPLE,
}


class Entrant(NamedTuple):
    set: Set
    style: Style
    us: list[float | None]  # for each panel


def entrants(report: Report, rows: list[Row], panels: Panels) -> Iterator[Entrant]:
    usual = compare.on_usual_core(rows)
    for entry in (entry for entry in report.sets if entry.name not in catalogue.UNPLOTTED):
        tasks = [
            next((task for task in choices if report.timing(entry.code, entry.name, task)), "")
            for choices in panels
        ]
        if not all(tasks):
            continue
        times = [report.median(entry.code, entry.name, task) for task in tasks]
        if entry.code == TUNED:
            yield Entrant(entry, OURS, times)
            own = [usual[entry.name, task] for task in tasks]
            yield Entrant(entry, FPGA, [row.fpga_us for row in own])
            # A peer's cold call must not stand beside a loaded key alone.
            if any(t.is_cold and t.code != TUNED for t in report.timings_of(entry.name, tasks[-1])):
                yield Entrant(entry, COLD_FPGA, [None, *(row.fpga_cold_us for row in own[1:])])
        else:
            last = report.timing(entry.code, entry.name, tasks[-1])
            yield Entrant(entry, COLD_PEER if last and last.is_cold else PEER, times)


def time_by_operation(report: Report, rows: list[Row], panels: Panels, title: str) -> Figure | None:
    found = list(entrants(report, rows, panels))
    labels = {entrant.set.name: entrant.set.label for entrant in reversed(found)}
    names = list(dict.fromkeys(entrant.set.name for entrant in found))
    if not names:
        return None
    figure = drawing.new_figure(f"{title}: median time by operation", 1.7 + 0.24 * len(names))
    for panel, choices in enumerate(panels):
        axes = figure.add_subplot(1, len(panels), panel + 1)
        for style in (COLD_PEER, PEER, OURS, FPGA, COLD_FPGA):
            own = [entrant for entrant in found if entrant.style is style and entrant.us[panel]]
            axes.plot(
                [entrant.us[panel] or 0 for entrant in own],
                [names.index(entrant.set.name) + SHIFTS.get(style, 0) for entrant in own],
                style.marker,
                color=style.colour,
                markersize=5,
                label=style.label if own else None,
            )
        drawing.log_scale(axes, "x")
        ticks = [f"{name} ({labels[name]})" if labels[name] else name for name in names]
        axes.set_yticks(range(len(names)), ticks if panel == 0 else [], size=9)
        axes.set(title=" or ".join(reversed(choices)), xlabel="µs", ylim=(len(names) - 0.4, -0.6))
    drawing.add_legend(figure)
    return figure


Curves = dict[tuple[str, Style], list[tuple[float, float]]]


def curves_of(report: Report, rows: list[Row], panels: Panels, wire: str) -> Curves:
    curves: Curves = {}
    for entry, style, (_, send, receive) in entrants(report, rows, panels):
        if send and receive:
            size = entry.public_key_bytes + getattr(entry, wire)
            name = entry.scheme + entry.warning.replace(" ", "\n")
            curves.setdefault((name, style), []).append((size, send + receive))
    return {key: sorted(spots) for key, spots in curves.items()}


def draw_curves(axes: Axes, curves: Curves, unnamed: tuple[str, ...] = ()) -> list[Label]:
    for (_, style), spots in curves.items():
        look = f"-{style.marker}"
        axes.plot(*zip(*spots, strict=True), look, c=style.colour, lw=1, ms=4, label=style.label)
    axes.margins(0.15, 0.08)
    return [
        Label("" if name.split("\n")[0] in unnamed else name, style.colour, spots)
        for (name, style), spots in curves.items()
    ]


def size_against_speed(report: Report, rows: list[Row]) -> Figure | None:
    kems = curves_of(report, rows, KEMS, "ciphertext_bytes")
    signers = curves_of(report, rows, SIGNATURES, "signature_bytes")
    if not kems and not signers:
        return None
    figure = drawing.new_figure("Size against speed: a line joins the sets of one scheme", 10.5)
    grid = figure.add_gridspec(2, 2, width_ratios=(3, 2))
    every, near, signing = (figure.add_subplot(at) for at in (grid[0, 0], grid[0, 1], grid[1, :]))
    lattices = {key: spots for key, spots in kems.items() if key[0].split("\n")[0] in LATTICE_KEMS}
    labels = {
        every: draw_curves(every, kems, unnamed=LATTICE_KEMS),
        near: draw_curves(near, lattices),
        signing: draw_curves(signing, signers),
    }
    drawing.log_scale(every, "xy")
    drawing.log_scale(near, "")
    drawing.log_scale(signing, "xy")
    size = "public key + ciphertext, bytes"
    every.set(title="KEMs", xlabel=size, ylabel="encaps + decaps, µs")
    near.set(title="the unnamed cluster: lattice KEMs", xlabel=size, ylim=(0, None))
    signing.set(
        title="signatures", xlabel="public key + signature, bytes", ylabel="sign + verify, µs"
    )
    for axes in [axes for axes, own in labels.items() if not own]:
        axes.remove()  # an empty logarithmic axis cannot be drawn
        del labels[axes]
    drawing.add_legend(figure)
    figure.draw_without_rendering()
    for axes, own in labels.items():
        drawing.place_labels(axes, own)
    return figure


def time_against_area(rows: list[Row]) -> Figure | None:
    cores = sorted({row.routed for row in rows if row.routed}, key=lambda core: core.lut4)
    if not cores:
        return None
    figure = drawing.new_figure("Time against area: every operation of each core on the ECP5", 6.5)
    axes = figure.add_subplot()
    colours = (drawing.VERMILION, drawing.BLUE, drawing.GREEN, drawing.PURPLE, drawing.GREY)
    labels = []
    for index, core in enumerate(cores):
        colour, area = colours[index % len(colours)], core.lut4 / 1000
        own = [(row.fpga_us, row.operation) for row in rows if row.routed == core and row.fpga_us]
        for _, marker, operations in MARKS_OF_OPERATIONS:
            times = [us for us, operation in own if operation in operations]
            axes.plot([area] * len(times), times, marker, color=colour, ms=6, fillstyle="none")
        spots = [(area, us) for us, _ in sorted(own, reverse=True)]
        labels.append(
            Label(f"{core.core}{md.age(core)}\n{core.dsp} DSP, {core.bram} BRAM", colour, spots)
        )
    for name, marker, _ in MARKS_OF_OPERATIONS:
        axes.plot([], [], marker, color="black", fillstyle="none", label=name)
    drawing.log_scale(axes, "y")
    widest = 1.2 * cores[-1].lut4 / 1000
    axes.margins(y=0.1)
    axes.set(xlabel="thousands of LUT4", ylabel="µs", xlim=(0, widest), ylim=axes.get_ylim())
    steps = [widest * step / 100 for step in range(1, 101)]
    for product in (10**power for power in range(6)):
        axes.plot(steps, [product / area for area in steps], ":", color="#BBBBBB", linewidth=1)
    axes.lines[-1].set_label("equal time × area, a factor of 10 apart")
    drawing.add_legend(figure)
    figure.draw_without_rendering()
    drawing.place_labels(axes, labels)
    return figure


def ranking(rows: list[Row]) -> Figure | None:
    standings = compare.ranking(rows, lambda row: row.time_ratio)
    if not standings:
        return None
    views = (
        (ONE_CALL, -0.2, standings),
        (BATCH, 0, compare.ranking(rows, lambda row: row.batch_ratio)),
        (FRESH, 0.2, compare.ranking(compare.with_fresh_keys(rows), lambda r: r.fresh_batch_ratio)),
    )
    places = {standing.name: place for place, standing in enumerate(standings)}
    title = "The FPGA against the fastest CPU code, from the best set to the worst"
    figure = drawing.new_figure(title, 1.7 + 0.3 * len(standings))
    axes = figure.add_subplot()
    for style, shift, view in views:
        for standing in view:
            ends = (standing.best_ratio, standing.worst_ratio)
            height = [places[standing.name] + shift] * 2
            axes.plot(ends, height, f"-{style.marker}", color=style.colour, ms=4, label=style.label)
    drawing.log_scale(axes, "x")
    limits = axes.get_xlim()
    axes.set_xticks([step * 10.0**power for power in range(-2, 3) for step in (1, 2, 5)])
    axes.axvline(1, color="black", linewidth=1)
    axes.set_yticks(
        range(len(standings)),
        [standing.name + md.age(standing.worst.routed) for standing in standings],
        size=9,
    )
    axes.set(xlim=(min(limits[0], 0.5), max(limits[1], 2)), ylim=(len(standings) - 0.4, -0.6))
    axes.set_xlabel("FPGA's time ÷ CPU's time: the FPGA wins left of 1, and loses right of it")
    drawing.add_legend(figure)
    return figure


def round_4_means(report: Report) -> Figure | None:
    found = list(round4.with_ours(report))
    if not found:
        return None
    figure = drawing.new_figure(
        "Round 4 KEMs and Kyber in liboqs, and our HQC: mean times and sizes", 6.5
    )
    titles = [f"{operation}, ms" for operation in catalogue.KEM_OPERATIONS]
    titles += [f"{part}, bytes" for part in ("public key", "private key", "ciphertext")]
    levels, schemes = list(catalogue.ROUND_4), list(ROUND_4_COLOURS)
    for panel, title in enumerate(titles):
        axes = figure.add_subplot(2, 3, panel + 1)
        for level, entry, timings in found:
            values = [*(timing.mean_us / 1000 for timing in timings), *round4.sizes_of(entry)]
            name = round4.name_of(entry)
            at = levels.index(level) + (schemes.index(name) - 2) * 0.17
            axes.bar(at, values[panel], 0.15, color=ROUND_4_COLOURS[name], label=name)
        drawing.log_scale(axes, "y")
        drawing.whole_decades(axes)
        axes.set_xticks(range(len(levels)), [f"level {level}" for level in levels])
        axes.set_title(title)
    drawing.add_legend(figure)
    return figure


def round_4_runs(report: Report) -> Figure | None:
    found = list(round4.measured(report))
    if not found:
        return None
    figure = drawing.new_figure(
        "liboqs's round 4 KEMs and Kyber, run by run: a slow one has fewer", 8
    )
    grid = figure.subplots(3, 3, sharex=True, sharey="col", squeeze=False)
    for level, entry, timings in found:
        for axes, timing in zip(grid[list(catalogue.ROUND_4).index(level)], timings, strict=True):
            ms = [us / 1000 for us in timing.series_us]
            colour = ROUND_4_COLOURS[entry.scheme]
            # Dots, because the lines to a few interrupted runs would hide the other schemes.
            axes.plot(range(1, timing.runs + 1), ms, ".", color=colour, ms=2.5)
            axes.plot([], [], "o", color=colour, label=entry.scheme)
            axes.set_title(f"level {level}, {timing.task}", size=10)
    for axes in grid.flat:
        drawing.log_scale(axes, "y")
        axes.set(xlabel="run" * (axes in grid[-1]), ylabel="ms" * (axes in grid[:, 0]))
    drawing.add_legend(figure)
    return figure


def draw_all(folder: Path, report: Report, rows: list[Row]) -> dict[str, str]:
    """Return the title of each plot that was drawn, by its name."""
    figures = {
        "glance": glance.figure(report, rows),
        "ranking": ranking(rows),
        "time-area": time_against_area(rows),
        "size-speed": size_against_speed(report, rows),
        "time-kems": time_by_operation(report, rows, KEMS, "Key encapsulation and encryption"),
        "time-signatures": time_by_operation(report, rows, SIGNATURES, "Signatures"),
        "round4-means": round_4_means(report),
        "round4-runs": round_4_runs(report),
    }
    drawn = {name: figure for name, figure in figures.items() if figure}
    for name, figure in drawn.items():
        drawing.save(figure, folder / f"{name}.png")
    return {name: figure.get_suptitle() for name, figure in drawn.items()}
