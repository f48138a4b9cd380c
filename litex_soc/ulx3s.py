"""Routes the example SoC for the ULX3S, with its firmware in ROM, and writes a bitstream."""

from __future__ import annotations

import argparse
import shutil
from fractions import Fraction
from pathlib import Path
from typing import Any

from litex.build.generic_platform import IOStandard, Misc, Pins, Subsignal
from litex.build.lattice import LatticeECP5Platform
from litex.gen import LiteXModule
from litex.soc.cores.clock import ECP5PLL
from litex.soc.integration.common import get_mem_data
from migen import ClockDomain

from flow import bitstream, board, job, pnr, sources, synth
from litex_soc.example import ROM_BYTES, TOP, ExampleSoC, add_arguments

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


def synthesise(
    target: board.Board, core: str, link: str, firmware: Path, mhz: int, folder: Path
) -> synth.Netlist:
    """Also writes the pins, as TOP.lpf."""
    if not 0 < firmware.stat().st_size <= ROM_BYTES:
        raise job.FlowError(f"{firmware} must have 1 to {ROM_BYTES} bytes")
    platform = LatticeECP5Platform(target.device + "-6BG381C", PINS, toolchain="trellis")
    rom = get_mem_data(str(firmware), endianness="little")
    soc = ExampleSoC(platform, mhz * 10**6, core, link, folder, rom=rom)
    reference_hertz = int(target.reference_mhz * 10**6)
    soc.crg = Clock(platform, reference_hertz, mhz * 10**6)
    # While it floats, the board's ESP32 may replace the bitstream.
    soc.comb += platform.request("wifi_gpio0").eq(0b11)
    platform.add_period_constraint(platform.lookup_request("clk25"), 1e9 / reference_hertz)
    soc.build(build_dir=str(folder), build_name=TOP, run=False)

    # Yosys's result is kept by its commands, and these do not show a change of the sources.
    (folder / "netlist-whole.json").unlink(missing_ok=True)
    commands = [
        *(f"read_verilog {source[0]}" for source in platform.sources),
        *synth.ecp5_commands(TOP, shallow=core in synth.SHALLOW_CORES),
    ]
    return synth.run_yosys(f"synthesising {TOP}", commands, folder / "netlist-whole")


def route(target: board.Board, netlist: synth.Netlist, mhz: int, seed: int, folder: Path) -> Path:
    options = [
        *(f"--{bitstream.NEXTPNR_DEVICES[target.device]}", "--package", target.package),
        *("--speed", str(target.speed_grade), "--lpf", f"{TOP}.lpf"),
    ]
    outputs = ["--textcfg", "routed.config"]
    lut4, report = pnr.run_nextpnr(netlist, folder, seed, options, outputs=outputs)
    achieved = bitstream.check_timing(report, board.Clock(Fraction(mhz), 0, 0))
    pack = ["yowasp-ecppack", "--compress", "routed.config", "packed.bit"]
    job.run("packing", pack, folder / "ecppack.log")
    print(f"{lut4:,} LUT4; runs at {mhz} MHz, routed to {achieved} MHz")
    return folder / "packed.bit"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--firmware", type=Path, required=True)
    parser.add_argument("--mhz", type=int, default=DEFAULT_MHZ)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    core, target = sources.core(given.core).name, board.find("ulx3s")
    folder = given.into.resolve() / f"{core}-{given.link}"
    output = folder.with_name(f"{folder.name}.bit")
    with job.locked(folder / "lock"):
        try:
            netlist = synthesise(target, core, given.link, given.firmware, given.mhz, folder)
        except ValueError as error:  # LiteX's word for a clock that the PLL cannot make
            raise job.FlowError(f"MHZ={given.mhz}: {error}") from error
        print(f"synthesised: {synth.describe(synth.area(netlist, TOP, 'ecp5'))}", flush=True)
        shutil.move(route(target, netlist, given.mhz, given.seed, folder), output)
    print(f"wrote {output}")


if __name__ == "__main__":
    job.main(main)
