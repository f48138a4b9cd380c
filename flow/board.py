"""What a bitstream is made from: a board, its clock, and the sources around a core.

A board is constraints/<name>.lpf with a `# board:` line, and the top rtl/board/pqa_<name>.sv.
As a command, this prints Verilator's arguments for the board's top around a core.
"""

from __future__ import annotations

import argparse
import re
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from flow import job, sources
from flow.sources import ROOT, Design

SETTINGS = re.compile(r"^# board: device=(\S+) package=(\S+) speed=(\d) loader=(\S+)\s*$", re.M)
REFERENCE = re.compile(r'^FREQUENCY PORT "clk_i" ([\d.]+) MHZ;', re.M)
# A board with Ethernet has a second clock, from its PHY.
PHY_CLOCK = "phy_clk_i"
PHY = re.compile(rf'^FREQUENCY PORT "{PHY_CLOCK}" ([\d.]+) MHZ;', re.M)
OSCILLATOR_MHZ = (400, 800)
LARGEST_DIVIDER = 128


class Board(NamedTuple):
    name: str
    device: str
    package: str
    speed_grade: int
    loader: str  # its name in openFPGALoader
    reference_mhz: Fraction
    pins: Path
    phy_mhz: Fraction | None  # None if the link is serial

    def design(self) -> Design:
        """The top and all that it uses, except the core."""
        top = "pqa_" + self.name.replace("-", "_")
        return Design(self.name, top, sources.with_dependencies([sources.BOARD / f"{top}.sv"]))


class Clock(NamedTuple):
    mhz: Fraction
    multiplier: int
    divider: int


def find(name: str) -> Board:
    texts = {path: path.read_text() for path in sorted(ROOT.glob("constraints/*.lpf"))}
    boards = {path.stem: path for path, text in texts.items() if "# board:" in text}
    if name not in boards:
        raise job.FlowError(f"there is no board '{name}'. The boards are: {', '.join(boards)}")
    pins = boards[name]
    settings, reference = SETTINGS.search(texts[pins]), REFERENCE.search(texts[pins])
    if not settings or not reference:
        raise job.FlowError(
            f"{pins} needs the lines `# board: device=D package=P speed=N loader=L` "
            'and `FREQUENCY PORT "clk_i" N MHZ;`'
        )
    device, package, speed, loader = settings.groups()
    phy = PHY.search(texts[pins])
    phy_mhz = Fraction(phy[1]) if phy else None
    return Board(name, device, package, int(speed), loader, Fraction(reference[1]), pins, phy_mhz)


def slowest_clock(reference_mhz: Fraction, least_mhz: Fraction) -> Clock:
    """The slowest setting of pqa_ecp5_pll that reaches `least_mhz`, on its fastest oscillator."""
    low, high = OSCILLATOR_MHZ
    clocks = [
        Clock(reference_mhz * multiplier / divider, multiplier, divider)
        for multiplier in range(LARGEST_DIVIDER, 0, -1)
        for divider in range(2, LARGEST_DIVIDER + 1)
        if low <= reference_mhz * multiplier <= high
        and reference_mhz * multiplier / divider >= least_mhz
    ]
    if not clocks:
        raise job.FlowError(f"the PLL cannot make {float(least_mhz):g} MHz")
    return min(clocks, key=lambda clock: clock.mhz)


def defines(core: Design) -> list[str]:
    """The macros with which pqa_board.sv picks its core."""
    (top,) = (path for path in core.files if path.stem == core.top)
    has_kdi = re.search(r"^\s*input\b.*\bkdi_data_i\b", top.read_text(), re.M)
    return [f"-DPQA_CORE={core.top}", *(["-DPQA_CORE_HAS_KDI"] if has_kdi else [])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("board")
    parser.add_argument("core")
    arguments = parser.parse_args()
    core, around = sources.core(arguments.core), find(arguments.board).design()
    files = (path.relative_to(ROOT) for path in dict.fromkeys(core.files + around.files))
    print("--top-module", around.top, *defines(core), *files)


if __name__ == "__main__":
    job.main(main)
