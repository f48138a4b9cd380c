"""The kernels that become Verilog, and how each is scheduled."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from flow.sources import KERNELS, ROOT

SOURCES = ROOT / "hls" / "kernels"
GENERATED = ROOT / KERNELS


class Style(Enum):
    PIPELINE = auto()  # a function in `depth` stages, each ending in a register, with no handshake
    PROC = auto()  # the same with state, a reset, and a valid and a ready for each channel
    LOGIC = auto()  # a function with no register; `depth` only fills in "{depth}" in its name


class Kernel(NamedTuple):
    name: str
    source: str  # a file of hls/kernels/, without .x
    top: str  # a function or proc in it
    style: Style
    depth: int = 0
    # XLS has no model of an FPGA. Its models of ASIC libraries serve to share out the logic.
    delay_model: str = "asap7"

    @property
    def module(self) -> str:
        return f"pqa_xls_{self.name}"

    @property
    def file_name(self) -> str:
        return f"{self.module}.sv"


CATALOGUE = (
    Kernel("m31_multiply", "m31", "multiply", Style.PIPELINE, depth=4),
    Kernel("m31_mac", "m31", "Mac", Style.PROC, depth=5),
    Kernel("barrett", "barrett", "reduce", Style.PIPELINE, depth=5),
    Kernel("gauss_jordan_plan", "gauss_jordan", "plan_step", Style.PIPELINE, depth=2),
    Kernel("gauss_jordan_eliminate", "gauss_jordan", "eliminate_step", Style.LOGIC),
    Kernel("sha256", "sha256", "cycle_{depth}", Style.LOGIC, depth=2),
    Kernel("hppk_monomial", "hppk", "monomial", Style.PIPELINE, depth=13),
    Kernel("hppk_term", "hppk", "term", Style.PIPELINE, depth=3),
    Kernel("hppk_accumulate", "hppk", "accumulate", Style.LOGIC),
)
BY_NAME = {kernel.name: kernel for kernel in CATALOGUE}
