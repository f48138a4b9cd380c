"""Spread a placed design where nextpnr has packed it too tightly to route.

annealer.h describes the method. This module tells it the ECP5's rules, and which cells may move.
"""

from __future__ import annotations

import hashlib
import os
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from api.render import write_whole
from flow import floorplan
from flow.floorplan import Effort
from flow.job import FlowError
from flow.sources import ROOT

Cell = dict[str, Any]  # of a netlist that nextpnr has placed and written

PROGRAM = ROOT / os.environ.get("PQA_BUILD", "build") / "fpga" / "spread"
WIDTH, HEIGHT = 127, 96
# As in design.h.
LUT, FLIP_FLOP, BLOCK = range(3)
CLOSED_TILE, LOGIC_TILE, RAM_TILE, DSP_TILE = range(4)
KINDS = {"TRELLIS_COMB": LUT, "TRELLIS_FF": FLIP_FLOP}
# In ns at speed grade 8: through a cell of logic, or from the clock to any other cell's output.
DELAYS = {"TRELLIS_COMB": 0.18, "TRELLIS_FF": 0.4, "DP16KD": 4.3, "MULT18X18D": 2.9}
CARRY_DELAY = 0.05
# Where chains move, a path's count of them matters, so entering and leaving one has its price.
MOVING_CARRY_DELAY, CHAIN_ENTRY_DELAY = 0.056, 0.57
# The spreader knows one clock. A board's only other is its PHY's, whose period is about this much
# shorter, so that clock's paths start so much later.
OTHER_CLOCK_DELAY = 4.5
# These inputs have wires of their own.
DIRECT_PORTS = ("DI", "FCI", "F1", "FXA", "FXB")
CLOCK_PORT = re.compile(r"CLK[AB0-3]?|WCK")
# Reset, then enable: what the flip-flops of a tile, and of a slice, must have in common.
RESET = ("CLK", "LSR"), ("CLKMUX", "LSRMUX", "SRMODE", "GSR")
ENABLE = ("CE",), ("CEMUX",)


def _tile_of(site: str) -> tuple[int, int]:
    x, y, _ = site.split("/")
    return int(x[1:]), int(y[1:])


GROUPS = range(len(floorplan.GROUP_COLUMNS))
RAM_SITES = [
    site
    for row in range(len(floorplan.RAM_ROWS))
    for site in floorplan.rams(row, 0, 4 * len(GROUPS))
]
DSP_SITES = [
    site
    for row, group in product(range(len(floorplan.DSP_ROWS)), GROUPS)
    for site in floorplan.dsp_group(row, group)
]
BLOCK_SITES = {_tile_of(site): site for site in RAM_SITES + DSP_SITES}


def place_of(cell: Cell) -> tuple[int, int, int]:
    """Return a cell's column and row, and for a LUT or a flip-flop its site in the tile."""
    place = cell["attributes"]["NEXTPNR_BEL"]
    name = place.rpartition("/")[2]
    site = 2 * "ABCD".index(name[5]) + int(name[-1]) if cell["type"] in KINDS else 0
    return *_tile_of(place), site


def move(cell: Cell, x: int, y: int, site: int) -> None:
    if cell["type"] in KINDS:
        part = "K" if KINDS[cell["type"]] == LUT else "FF"
        name = f"SLICE{'ABCD'[site // 2]}.{part}{site % 2}"
        cell["attributes"]["NEXTPNR_BEL"] = f"X{x}/Y{y}/{name}"
    elif cell["type"] in floorplan.BLOCK_TYPES:
        cell["attributes"]["NEXTPNR_BEL"] = BLOCK_SITES[x, y]


def _uses(cell: Cell, *ports: str) -> bool:
    return any(cell["connections"].get(port) for port in ports)


def _clock_of(flip_flop: Cell) -> str:
    return repr(flip_flop["connections"].get("CLK"))


def _is_carry(cell: Cell) -> bool:
    return bool(cell["parameters"].get("MODE") == "CCU2")


def _is_constant(cell: Cell) -> bool:
    is_plain_lut = cell["type"] == "TRELLIS_COMB" and not _is_carry(cell)
    return is_plain_lut and not _uses(cell, *"ABCD")


def _closes_its_tile(cell: Cell) -> bool:
    """LUT RAMs and wide LUTs take inputs that a flip-flop beside them might need."""
    if cell["type"] == "TRELLIS_COMB":
        return cell["parameters"].get("MODE", "LOGIC") not in ("LOGIC", "CCU2") or _uses(cell, "M")
    return bool(cell["type"] == "TRELLIS_RAMW")


def _cell_lines(
    cells: list[Cell], tiles: dict[tuple[int, int], int], fanouts: Counter[int], effort: Effort
) -> Iterator[str]:
    luts = {place_of(cell): n for n, cell in enumerate(cells) if cell["type"] == "TRELLIS_COMB"}
    partners: dict[int, int] = {}
    for number, cell in enumerate(cells):
        if cell["type"] == "TRELLIS_FF" and _uses(cell, "DI"):
            lut = luts[place_of(cell)]
            partners |= {number: lut, lut: number}

    clocks = Counter(_clock_of(cell) for cell in cells if cell["type"] == "TRELLIS_FF")
    other_clocks = {clock for clock, _ in clocks.most_common()[1:]}
    classes: dict[str, int] = {}

    def class_of(cell: Cell, ports: tuple[str, ...], parameters: tuple[str, ...]) -> int:
        nets = [cell["connections"].get(port) or [] for port in ports]
        key = repr((nets, [cell["parameters"].get(name) for name in parameters]))
        return classes.setdefault(key, len(classes))

    for number, cell in enumerate(cells):
        x, y, site = place_of(cell)
        kind, partner = KINDS.get(cell["type"], BLOCK), partners.get(number, -1)
        in_chain = _is_carry(cell) or (partner >= 0 and _is_carry(cells[partner]))
        if kind == BLOCK:
            movable = cell["type"] in floorplan.BLOCK_TYPES
        else:
            movable = (x, y) in tiles and not in_chain
        controls = (
            (class_of(cell, *RESET), class_of(cell, *ENABLE)) if kind == FLIP_FLOP else (0, 0)
        )
        delay, entry = DELAYS.get(cell["type"], 0), 0.0
        if _is_carry(cell):
            delay, entry = (
                (MOVING_CARRY_DELAY, CHAIN_ENTRY_DELAY) if effort.moves_chains else (CARRY_DELAY, 0)
            )
        delay += effort.sink_delay * fanouts[number]
        if kind == FLIP_FLOP and _clock_of(cell) in other_clocks:
            delay += OTHER_CLOCK_DELAY
        yield " ".join(map(str, (kind, x, y, site, int(movable), partner, *controls, delay, entry)))


def _chain_lines(cells: list[Cell]) -> Iterator[str]:
    """Yield each carry chain's first cell, and the count of tiles in the row that it takes."""
    carries = {n: cell for n, cell in enumerate(cells) if _is_carry(cell)}
    takers = {
        cell["connections"]["FCI"][0]: cell for cell in carries.values() if _uses(cell, "FCI")
    }
    for number, first in carries.items():
        if _uses(first, "FCI"):
            continue
        last = first
        while _uses(last, "FCO") and last["connections"]["FCO"][0] in takers:
            last = takers[last["connections"]["FCO"][0]]
        yield f"{number} {place_of(last)[0] - place_of(first)[0] + 1}"


def _nets(cells: list[Cell]) -> Iterator[tuple[int, list[str]]]:
    """Yield each net's driver, and its sinks as the spreader reads them."""
    drivers: dict[int, int] = {}
    sinks: defaultdict[int, list[str]] = defaultdict(list)
    for number, cell in enumerate(cells):
        for port, bits in cell["connections"].items():
            for bit in bits:
                if cell["port_directions"][port] == "output":
                    drivers[bit] = number
                elif not CLOCK_PORT.fullmatch(port):
                    sinks[bit].append(f"{number} {int(port in DIRECT_PORTS)}")
    for bit, driver in drivers.items():
        if bit in sinks and not _is_constant(cells[driver]):
            yield driver, sinks[bit]


def describe(cells: list[Cell], effort: Effort) -> str:
    """Return the spreader's input: the tiles, the cells, the nets, and the chains that may move."""
    closed = {place_of(cell)[:2] for cell in cells if _closes_its_tile(cell)}
    logic = set(product(floorplan.LOGIC_COLUMNS, floorplan.LOGIC_ROWS)) - closed
    tiles = dict.fromkeys(logic, LOGIC_TILE)
    tiles |= dict.fromkeys(map(_tile_of, RAM_SITES), RAM_TILE)
    tiles |= dict.fromkeys(map(_tile_of, DSP_SITES), DSP_TILE)
    grid = (str(tiles.get((x, y), CLOSED_TILE)) for y, x in product(range(HEIGHT), range(WIDTH)))
    nets, fanouts = [], Counter[int]()
    for driver, sinks in _nets(cells):
        nets.append(f"{driver} {len(sinks)} {' '.join(sinks)}")
        fanouts[driver] = max(fanouts[driver], len(sinks))
    lines = [f"{WIDTH} {HEIGHT} {effort.goal}", " ".join(grid), str(len(cells))]
    lines += _cell_lines(cells, tiles, fanouts, effort)
    chains = list(_chain_lines(cells)) if effort.moves_chains else []
    return "\n".join([*lines, str(len(nets)), *nets, str(len(chains)), *chains]) + "\n"


def _run(design: str, arguments: list[str], folder: Path) -> tuple[str, str]:
    """Return the program's places and summary. Both are kept in `folder`, for a like run."""
    asked = hashlib.sha256(PROGRAM.read_bytes() + f"{arguments}\n{design}".encode())
    places = folder / f"spread-{asked.hexdigest()[:10]}.txt"
    summary = places.with_suffix(".log")
    if not places.exists():
        command = [str(PROGRAM), *arguments]
        done = subprocess.run(command, input=design, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise FlowError(f"{PROGRAM} failed: {done.stderr}")
        summary.write_text(done.stderr)
        write_whole(places, done.stdout.splitlines())
    return places.read_text(), summary.read_text()


def spread(
    module: dict[str, Any], seed: int, folder: Path, effort: Effort = floorplan.NO_EFFORT
) -> str:
    """Free a placed module's empty rows, and move its cells. Returns the program's summary."""
    module["cells"] = {
        name: cell
        for name, cell in module["cells"].items()
        if floorplan.EMPTY_SITE_PREFIX not in name
    }
    cells = list(module["cells"].values())
    arguments = [str(seed), *(["recall"] if effort.recalls_strays else [])]
    places, summary = _run(describe(cells, effort), arguments, folder)
    for cell, line in zip(cells, places.splitlines(), strict=True):
        move(cell, *map(int, line.split()))
    return summary
