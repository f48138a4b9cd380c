"""Adds a core to a LiteX SoC. docs/integrate/litex.md is the manual."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from litex.build.yosys_nextpnr_toolchain import YosysNextPNRToolchain
from litex.gen import LiteXModule
from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect import wishbone
from migen import Cat, ClockSignal, Constant, Instance, ResetSignal, Signal

from flow import board, job, sources, synth
from flow.soc import wrapped
from flow.sources import GENERATED, ROOT, Design

REGISTER_BYTES = 256
FIFO_DEPTHS = (2, 4, 8, 16, 32, 64, 128)
DMA = Path(__file__).with_name("pqa_wishbone_dma.sv").resolve()
YOSYS = ROOT / ".tools" / "fpga" / "bin" / "yosys"

# The ports between a core and what drives it, with their widths.
_STREAM_PORT = re.compile(
    r"^ +(input|output) +logic *(?:\[ *(\d+):0\])? *((?:abort|zeroise|busy|\wd[io]_\w+))_[io]\b",
    re.MULTILINE,
)


class Accelerator(LiteXModule):  # type: ignore[misc]
    """A core on the bus of `soc`, with its registers at NAME_BASE of the generated mem.h.

    Without `dma` they are those of the AXI4-Lite wrapper, whose FIFOs have `fifo_depth` words, and
    `irq` is that wrapper's. With it they are those of a bus master. Generated sources go to
    `folder`. The module adds itself to `soc`, as the attribute `name`.
    """

    def __init__(
        self,
        soc: Any,
        core: str,
        *,
        name: str = "pqa",
        origin: int | None = None,
        dma: bool = False,
        fifo_depth: int = 32,
        folder: Path | str = "build/pqaccel",
    ) -> None:
        if fifo_depth not in FIFO_DEPTHS:
            raise ValueError(f"fifo_depth is {fifo_depth}, not a power of two from 2 to 128")
        if origin is not None and origin % REGISTER_BYTES:
            raise ValueError(f"origin is {origin:#x}, not a multiple of {REGISTER_BYTES}")
        if hasattr(soc, name):
            raise ValueError(f"the SoC already has a '{name}'. Give this core another name")
        if not (ROOT / GENERATED / "pqa_registers_pkg.sv").exists():
            raise sources.SourceError("generated sources are missing. Run `make litex-sources`")
        design = sources.core(core)
        self._platform, self._name = soc.platform, name
        self._folder = Path(folder).resolve() / name
        self._folder.mkdir(parents=True, exist_ok=True)

        self.bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        if dma:
            self.master = wishbone.Interface(data_width=32, address_width=32, addressing="word")
            self._add_dma(design)
            # A SoC that has a dma_bus keeps its caches coherent with the masters there.
            getattr(soc, "dma_bus", soc.bus).add_master(name, self.master)
        else:
            self.irq = Signal(name=f"{name}_irq")
            self._add_registers(design, fifo_depth)
        soc.bus.add_slave(name, self.bus, SoCRegion(origin, REGISTER_BYTES, cached=False))
        soc.add_module(name, self)

    def _add_registers(self, core: Design, fifo_depth: int) -> None:
        """LiteX's own bridge to AXI4-Lite takes 4 cycles for an access, and this one 2 or 3.

        A write is posted: the wrapper's `fault` bit tells of a refusal.
        """
        bus = self.bus
        written, reading, was_read = (
            Signal(name=f"{self._name}_{wire}") for wire in ("written", "reading", "was_read")
        )
        writing = Signal(name=f"{self._name}_writing")
        address = Cat(Constant(0, 2), bus.adr[:6])
        self.comb += [
            writing.eq(bus.cyc & bus.stb & bus.we),
            reading.eq(bus.cyc & bus.stb & ~bus.we & ~was_read),
            bus.ack.eq(written | was_read),
        ]
        ports = {
            "i_aclk": ClockSignal(),
            "i_aresetn": ~ResetSignal(),
            "o_irq": self.irq,
            "i_s_axil_awaddr": address,
            "i_s_axil_awprot": Constant(0, 3),
            "i_s_axil_awvalid": writing,
            "o_s_axil_awready": written,
            "i_s_axil_wdata": bus.dat_w,
            "i_s_axil_wstrb": bus.sel,
            "i_s_axil_wvalid": writing,
            "i_s_axil_bready": 1,
            "i_s_axil_araddr": address,
            "i_s_axil_arprot": Constant(0, 3),
            "i_s_axil_arvalid": reading,
            "o_s_axil_rdata": bus.dat_r,
            "o_s_axil_rvalid": was_read,
            "i_s_axil_rready": 1,
        }
        self._instantiate(wrapped(core, "axil", self._folder), {"FifoDepth": fifo_depth}, ports)

    def _add_dma(self, core: Design) -> None:
        bus, master = self.bus, self.master
        self.comb += master.stb.eq(master.cyc)
        core_ports = {"i_clk_i": ClockSignal(), "i_rst_i": ResetSignal()}
        dma_ports = {
            **core_ports,
            "i_reg_cyc_i": bus.cyc,
            "i_reg_stb_i": bus.stb,
            "i_reg_we_i": bus.we,
            "i_reg_adr_i": bus.adr[:6],
            "i_reg_dat_i": bus.dat_w,
            "o_reg_dat_o": bus.dat_r,
            "o_reg_ack_o": bus.ack,
            "o_mem_cyc_o": master.cyc,
            "o_mem_we_o": master.we,
            "o_mem_adr_o": master.adr,
            "o_mem_sel_o": master.sel,
            "o_mem_cti_o": master.cti,
            "o_mem_dat_o": master.dat_w,
            "i_mem_dat_i": master.dat_r,
            "i_mem_ack_i": master.ack,
            "i_mem_err_i": master.err,
        }
        has_kdi = "-DPQA_CORE_HAS_KDI" in board.defines(core)
        for direction, top_bit, port in _STREAM_PORT.findall(DMA.read_text()):
            wire = Signal(int(top_bit or 0) + 1, name=f"{self._name}_{port}")
            at_dma, at_core = ("i", "o") if direction == "input" else ("o", "i")
            dma_ports[f"{at_dma}_{port}_{at_dma}"] = wire
            if has_kdi or not port.startswith("kdi"):
                core_ports[f"{at_core}_{port}_{at_core}"] = wire
        mover = Design("dma", DMA.stem, sources.with_dependencies([DMA]))
        self._instantiate(mover, {"HasKdi": int(has_kdi)}, dma_ports)
        self._instantiate(core, {}, core_ports)

    def _instantiate(
        self, design: Design, parameters: dict[str, int], ports: dict[str, Any]
    ) -> None:
        if isinstance(self._platform.toolchain, YosysNextPNRToolchain):
            flat = self._flatten(design, parameters)
            self._platform.add_source(str(flat))
            self.specials += Instance(flat.stem, **ports)
            return
        for path in design.files:
            self._platform.add_source(str(path))
        given = {f"p_{key}": Instance.PreformattedParam(value) for key, value in parameters.items()}
        self.specials += Instance(design.top, **given, **ports)

    def _flatten(self, design: Design, parameters: dict[str, int]) -> Path:
        """LiteX has Yosys read sources with read_verilog, which refuses this SystemVerilog."""
        if not YOSYS.exists():
            raise job.FlowError(f"{YOSYS} is missing. Run `make litex-sources`")
        design, folder = job.snapshot(design, self._folder)
        module = f"{design.top}_{self._name}"
        options = ["--ignore-assertions", *(f"-G {key}={n}" for key, n in parameters.items())]
        if self._platform.device.startswith("LFE5"):
            options += synth.ECP5_OPTIONS
        commands = [
            synth.read_command(design, folder, options),
            *("proc", "bwmuxmap", "opt -nosdff", "memory -nomap -nordff", "opt_clean"),
            f"rename {design.top} {module}",
            f"write_verilog {module}.v",
        ]
        job.run(
            f"flattening {design.top}", [str(YOSYS), "-p", "; ".join(commands)], folder / "flat.log"
        )
        return folder / f"{module}.v"
