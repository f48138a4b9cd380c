"""What the benches of the GF(2^31 - 1) units share: the types of pqa_m31_pkg, and operands."""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cocotb.triggers import ClockCycles, RisingEdge

from cocotb_tests.support import helpers
from cocotb_tests.support.helpers import Handle
from cocotb_tests.support.runner import run_bench

Q = 2**31 - 1
BITS = 31
LANES = 32
ALL_LANES = 2**LANES - 1
MULTIPLIER_LATENCY = 4
CANDIDATE_DELAY = MULTIPLIER_LATENCY + 5
SELECTION_DELAY = CANDIDATE_DELAY + 5
SHELF_WORDS = 85
ODD_HALF = 1 << 10  # of a cell_t
EDGES = (0, 1, 2, Q - 1, Q, 2**15, 2**16 - 1, 2**16, 2**30, 2**30 - 1, Q - 2**16 + 1)


def element() -> int:
    """Any 31-bit word, and often one at an edge."""
    return random.choice(EDGES) if random.random() < 0.3 else random.getrandbits(BITS)


def join(fields: Iterable[tuple[int, int]]) -> int:
    """A packed struct from its values and widths, the first on top."""
    word = 0
    for value, width in fields:
        assert not value >> width
        word = word << width | value
    return word


class Op(NamedTuple):
    """array_op_t. In the sequences, index 0 comes first."""

    shared: Sequence[int] = (0, 0)
    addend: Sequence[int] = (0, 0)
    from_key: bool = False
    rotate: bool = False
    crosses: bool = False
    x_cell: int = 0
    from_pair: bool = False
    from_held: bool = False
    held_address: Sequence[int] = (0, 0)
    add_work: bool = False
    add_key: bool = False
    add_previous: bool = False
    z_cell: int = 0
    peek: bool = False
    blank: bool = False
    write_work: bool = False
    write_key: bool = False
    write_pair: bool = False
    everywhere: bool = False
    target: int = 0
    capture: bool = False
    report: bool = False
    nonzero_only: bool = False
    store_side: bool = False
    store_address: int = 0
    side: int = 0
    lanes: int = 0

    def pack(self) -> int:
        widths = {"shared": BITS, "addend": BITS, "side": BITS, "lanes": LANES}
        widths |= {"x_cell": 11, "z_cell": 11, "target": 11, "held_address": 4, "store_address": 4}
        return join(
            (part, widths.get(name, 1))
            for name, value in self._asdict().items()
            for part in ([value] if isinstance(value, int) else reversed(value))
        )


def cell_at(in_key: bool, shelf: int, column: int) -> int:
    return SHELF_WORDS * shelf + (column // 2 + column % 2 * ODD_HALF if in_key else column)


class Selection(NamedTuple):
    lane: int
    value: int


async def start(dut: Handle) -> None:
    """Bring pqa_m31_top from any state to rest."""
    await helpers.start(dut)
    await helpers.pulse(dut, dut.clear_i, 258)
    await ClockCycles(dut.clk_i, SELECTION_DELAY)


async def run_ops(dut: Handle, ops: Sequence[Op]) -> list[Selection | None]:
    """Give the array an operation a cycle. Return the selections of those that report."""
    selections: list[Selection | None] = []
    padded = [*ops, *[Op()] * SELECTION_DELAY]
    for now, op in enumerate(padded):
        dut.op_i.value = op.pack()
        await RisingEdge(dut.clk_i)
        assert dut.reported_o.value == padded[now - SELECTION_DELAY].report
        if dut.reported_o.value:
            word = int(dut.selection_o.value)
            found = word >> BITS + 5
            assert found or not word & Q
            selections.append(Selection(word >> BITS & LANES - 1, word & Q) if found else None)
    return selections


def run_on_top(bench_file: str) -> None:
    run_bench(bench_file, top="pqa_m31_top", extra_sources=["cocotb_tests/common/pqa_m31_top.sv"])
