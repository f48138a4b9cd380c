"""Routes the example SoC for the ULX3S, with its firmware in ROM, and writes a bitstream."""

from __future__ import annotations

import argparse
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from litex.build.generic_platform import IOStandard, Misc, Pins, Subsignal
from litex.build.lattice import LatticeECP5Platform
from litex.gen import LiteXModule
from litex.soc.cores.clock import ECP5PLL
from litex.soc.integration.common import get_mem_data
from migen import ClockDomain, Instance

from flow import bitstream, board, job, pnr, sources, synth
from flow.soc import top_file
from flow.sources import Design
from flow.synth import Netlist
from litex_soc.accelerator import Accelerator
from litex_soc.example import ROM_BYTES, TOP, ExampleSoC, add_arguments

BOARD = "ulx3s"
DEFAULT_MHZ = 40
LVCMOS33 = IOStandard("LVCMOS33")
PINS = [
    ("clk25", 0, Pins("G2"), LVCMOS33),
    ("button", 0, Pins("R1"), LVCMOS33, Misc("PULLMODE=DOWN")),
    ("serial", 0, Subsignal("tx", Pins("L4")), Subsignal("rx", Pins("M1")), LVCMOS33),
    ("verdict", 0, Pins("B2 C2"), LVCMOS33),  # LEDs 0 and 1
    # Which of the two pins it is depends on the board's revision.
    ("wifi_gpio0", 0, Pins("L2 F1"), LVCMOS33, Misc("DRIVE=4")),
]


class Clock(LiteXModule):  # type: ignore[misc]
    def __init__(self, platform: Any, reference_hertz: int, hertz: int) -> None:
        self.cd_sys = ClockDomain("sys")
        self.pll = ECP5PLL()
        self.comb += self.pll.reset.eq(platform.request("button"))
        self.pll.register_clkin(platform.request("clk25"), reference_hertz)
        self.pll.create_clkout(self.cd_sys, hertz, margin=0)


class AcceleratorWithoutCore(Accelerator):
    """Leaves a black box for the core, whose own netlist has the names that its floorplan pins."""

    def __init__(self, soc: Any, core: str, *, black_box: Path, **options: Any) -> None:
        self._core, self._black_box = sources.core(core), black_box
        soc.platform.add_source(str(black_box))
        super().__init__(soc, core, **options)

    def _instantiate(
        self, design: Design, parameters: dict[str, int], ports: dict[str, Any]
    ) -> None:
        if design.top == self._core.top:
            self.specials += Instance(design.top, **ports)
            return
        whole_core = top_file(self._core)
        files = tuple(self._black_box if path == whole_core else path for path in design.files)
        super()._instantiate(design._replace(files=files), parameters, ports)


def surround(
    netlist: Netlist, core: Design, link: str, firmware: Path, mhz: int, folder: Path
) -> Netlist:
    """Synthesise the SoC, and put the core's netlist in it. Also writes the pins, as TOP.lpf."""
    black_box = folder / "core.sv"
    black_box.write_text(pnr.black_box(core.top, netlist["modules"][core.top]["ports"]))
    target = board.find(BOARD)
    platform = LatticeECP5Platform(target.device + "-6BG381C", PINS, toolchain="trellis")
    rom = get_mem_data(str(firmware), endianness="little")
    accelerator = partial(AcceleratorWithoutCore, black_box=black_box)
    soc = ExampleSoC(
        platform, mhz * 10**6, core.name, link, folder, rom=rom, accelerator=accelerator
    )
    reference_hertz = int(target.reference_mhz * 10**6)
    soc.crg = Clock(platform, reference_hertz, mhz * 10**6)
    # While it floats, the board's ESP32 may replace the bitstream.
    soc.comb += platform.request("wifi_gpio0").eq(0b11)
    platform.add_period_constraint(platform.lookup_request("clk25"), 1e9 / reference_hertz)
    try:
        soc.build(build_dir=str(folder), build_name=TOP, run=False)
    except ValueError as error:  # LiteX's word for a clock that the PLL cannot make
        raise job.FlowError(f"MHZ={mhz}: {error}") from error

    # Yosys's result is kept by its commands, and these do not show a change of the sources.
    (folder / "netlist-whole.json").unlink(missing_ok=True)
    paths = (Path(source[0]) for source in platform.sources)
    commands = [
        *(f"read_verilog {'-sv ' if path == black_box else ''}{path}" for path in paths),
        *synth.ecp5_commands(TOP, shallow=core.name in synth.SHALLOW_CORES),
    ]
    whole = synth.run_yosys(f"synthesising {TOP}", commands, folder / "netlist-whole")
    bitstream.insert_core(whole, TOP, netlist, core)
    return whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--firmware", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="where the cores' netlists are")
    parser.add_argument("--mhz", type=int, default=DEFAULT_MHZ)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    if not 0 < given.firmware.stat().st_size <= ROM_BYTES:
        raise job.FlowError(f"{given.firmware} must have 1 to {ROM_BYTES} bytes")
    core, core_folder = job.snapshot(sources.core(given.core), given.work)
    netlist = synth.synthesise(core, core_folder, "ecp5")
    folder = given.into.resolve() / f"{core.name}-{given.link}"
    output = folder.with_name(f"{folder.name}.bit")
    with job.locked(folder / "lock"):
        whole = surround(netlist, core, given.link, given.firmware, given.mhz, folder)
        print(f"around the core: {synth.describe(synth.area(whole, TOP, 'ecp5'))}", flush=True)
        clock = board.Clock(Fraction(given.mhz), 0, 0)  # LiteX has set the PLL
        target = board.find(BOARD)
        bitstream.apply_floorplan(whole, TOP, core, target, is_large=True)
        entry = bitstream.route_and_pack(
            whole, core, target, f"{TOP}.lpf", clock, given.seed, folder, is_large=True
        )
        (folder / "packed.bit").replace(output)
    with job.locked(given.work / "lock"):
        bitstream.record(f"{BOARD}-litex-{given.link}", core.name, entry)
    print(f"{output}: {bitstream.summary(entry)}")


if __name__ == "__main__":
    job.main(main)
