"""The rows of docs/develop/hls.md's table: each design, its twin, and the depths tried."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple


class Cycles(NamedTuple):
    latency: int
    interval: int


class Side(NamedTuple):
    design: str  # a unit, or a core if the comparison is of cores
    depths: tuple[int, ...]
    cycles: Callable[[int], Cycles]  # at a depth
    parameters: Callable[[int], str] = lambda _depth: ""
    programs: tuple[str, ...] = ()  # patterns for the sources of what it generates


class Comparison(NamedTuple):
    title: str
    kernel: str  # the one whose depth is swept
    hls: Side
    rtl: Side
    of_cores: bool = False


def _pipelined(depth: int) -> Cycles:
    return Cycles(depth, 1)


def _alone(cycles: int) -> Cycles:
    return Cycles(cycles, cycles)


def _solver(depth: int) -> Cycles:
    """From the first of 13 columns to the solution. A pivot is its plan, and one cycle more."""
    return _alone(12 + 12 * (depth + 1) + 2)


COMPARISONS: Mapping[str, Comparison] = {
    "m31_mac": Comparison(
        "GF(2³¹−1) multiply-accumulate",
        "m31_mac",
        Side("hls_m31_mac", (3, 4, 5), _pipelined),
        Side("m31_mac", (6,), _pipelined),
    ),
    "barrett_reducer": Comparison(
        "Barrett, 64 bits by 32",
        "barrett",
        Side("hls_barrett_reducer", (4, 5, 6), _pipelined),
        Side("barrett_reducer", (6,), _pipelined),
    ),
    "sha256": Comparison(
        "SHA-256, one block",
        "sha256",
        Side("hls_sha256_compress", (1, 2), lambda _depth: _alone(66)),
        Side("sha2_compress", (2,), lambda _depth: _alone(66)),
    ),
    "gf_gauss_jordan": Comparison(
        "Gauss-Jordan, 12×12",
        "gauss_jordan_plan",
        Side("hls_gf_gauss_jordan", (2, 3), _solver),
        Side("gf_gauss_jordan", (2,), _solver, lambda depth: f"CyclesPerPivot={depth + 1}"),
    ),
    "hppk-hls": Comparison(
        "`hppk-kem-32-m2` encapsulation",
        "hppk_monomial",
        Side("hppk-hls", (13,), lambda depth: _alone(129 + depth)),
        Side(
            "hppk",
            (0,),
            lambda _depth: Cycles(latency=148, interval=54),
            programs=("rtl/hppk/microcode/*.py", "rtl/hppk/assembler/*.py"),
        ),
        of_cores=True,
    ),
}
