"""The example SoC: a VexRiscv, its memories, a UART and one core. Writes it for the simulator."""

from __future__ import annotations

import argparse
import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from litex.build.generic_platform import Pins, Subsignal
from litex.build.sim import SimPlatform
from litex.gen import LiteXModule
from litex.soc.integration import export
from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import wishbone
from litex.soc.interconnect.csr import CSRStatus, CSRStorage
from migen import ClockDomain, If, Signal

from api.render import write_whole
from flow import board, job, sources
from flow.soc import top_file
from litex_soc.accelerator import Accelerator

TOP = "pqa_soc"
LINKS = ("mmio", "dma")
ROM_BYTES = 0x10000
UNCACHED_BYTES = 0x2000
# Only the firmware's timeouts depend on it, and a slow clock makes them cheap to reach.
SIMULATED_HZ = 1_000_000
STAND_IN = Path(__file__).with_name("simulator") / "pqa_core_stand_in.sv"
SIMULATED_PINS = [
    ("clk", 0, Pins(1)),
    ("rst", 0, Pins(1)),
    ("verdict", 0, Pins(2)),
    (
        "serial",
        0,
        *(Subsignal(f"{end}_data", Pins(8)) for end in ("source", "sink")),
        *(Subsignal(f"{e}_{s}", Pins(1)) for e in ("source", "sink") for s in ("valid", "ready")),
    ),
]


class Monitor(LiteXModule):  # type: ignore[misc]
    """The firmware's two clocks, and its verdict: 1 for passed and 2 for failed."""

    def __init__(self, hertz: int, verdict: Any) -> None:
        self.cycles = CSRStatus(32, name="cycles")
        self.ms = CSRStatus(32, name="ms")
        self.verdict = CSRStorage(2, name="verdict")
        period = hertz // 1000
        phase = Signal(max=period, name="ms_phase")
        self.comb += verdict.eq(self.verdict.storage)
        self.sync += [
            self.cycles.status.eq(self.cycles.status + 1),
            phase.eq(phase + 1),
            If(phase == period - 1, phase.eq(0), self.ms.status.eq(self.ms.status + 1)),
        ]


class ExampleSoC(SoCCore):  # type: ignore[misc]
    """The caller adds the clock domain `sys`. Every build has the same addresses."""

    csr_map = {"monitor": 0, "uart": 1}

    def __init__(
        self,
        platform: Any,
        hertz: int,
        core: str,
        link: str,
        folder: Path,
        uart: str = "serial",
        rom: Sequence[int] = (),
        accelerator: Callable[..., Accelerator] = Accelerator,
    ) -> None:
        super().__init__(
            platform,
            hertz,
            cpu_type="vexriscv",
            cpu_variant="standard",
            bus_bursting=True,
            # The simulator loads its firmware later. On a chip, spare ROM would cost block RAM.
            integrated_rom_size=4 << (len(rom) - 1).bit_length() if rom else ROM_BYTES,
            integrated_rom_init=list(rom or [0]),
            integrated_sram_size=0x8000,
            integrated_main_ram_size=0x8000,
            uart_name=uart,
            with_timer=False,
            with_ctrl=False,
        )
        # For what the DMA engine writes: a VexRiscv can only invalidate its whole data cache.
        self.uncached = wishbone.SRAM(
            UNCACHED_BYTES, bus=wishbone.Interface(bursting=True), name="uncached"
        )
        region = SoCRegion(0x9000_0000, UNCACHED_BYTES, cached=False)
        self.bus.add_slave("uncached", self.uncached.bus, region)
        self.monitor = Monitor(hertz, platform.request("verdict"))
        accelerator(self, core, origin=0x8000_0000, dma=link == "dma", folder=folder)


def addresses(soc: ExampleSoC) -> dict[str, int]:
    found: dict[str, int] = {}
    for name, region in soc.bus.regions.items():
        found |= {f"{name}_base": region.origin, f"{name}_size": region.size}
    for name, region in soc.csr.regions.items():
        found |= {f"{name}_{csr.name}": region.origin + 4 * i for i, csr in enumerate(region.obj)}
    return {f"SOC_{name.upper()}": value for name, value in found.items()}


def write_for_simulator(core: str, link: str, folder: Path) -> None:
    """whole.f lists the SoC's sources. In model.f, the sim device's model runs the core."""
    platform = SimPlatform("SIM", list(SIMULATED_PINS))
    soc = ExampleSoC(platform, SIMULATED_HZ, core, link, folder, uart="sim")
    soc.cd_sys = ClockDomain("sys")
    soc.comb += soc.cd_sys.clk.eq(platform.request("clk"))
    soc.comb += soc.cd_sys.rst.eq(platform.request("rst"))
    soc.finalize()
    verilog = platform.get_verilog(soc.get_fragment(), name=TOP)
    for name, contents in verilog.data_files.items():
        write_whole(folder / name, [contents])
    # The simulator may then be started in any folder.
    text = verilog.main_source.replace('$readmemh("', f'$readmemh("{folder}/')
    write_whole(folder / f"{TOP}.v", [text])

    values = addresses(soc).items()
    write_whole(folder / "soc_map.h", [f"#define {name} {value:#x}u" for name, value in values])
    write_whole(folder / "soc_map.ld", [export.get_linker_regions(soc.bus.regions)])
    design = sources.core(core)
    files = [*(Path(source[0]) for source in platform.sources), folder / f"{TOP}.v"]
    write_whole(folder / "whole.f", list(map(str, files)))
    around = (STAND_IN if path == top_file(design) else path for path in files)
    write_whole(folder / "model.f", [*board.defines(design), *map(str, around)])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--core", required=True)
    parser.add_argument("--link", choices=LINKS, required=True)
    parser.add_argument("--into", type=Path, required=True)
    logging.disable(logging.INFO)  # LiteX describes every bus and register


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    given = parser.parse_args()
    write_for_simulator(given.core, given.link, given.into.resolve())


if __name__ == "__main__":
    job.main(main)
