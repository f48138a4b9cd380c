"""Guide the placer where it would leave a core that cannot be routed.

It gathers all logic in the middle of the chip, at a fixed density. Blocks that lie far from there
then need too many long wires, so a core can pin them, and each lane's logic follows its own. Logic
with few registers and carry chains needs more wires than that density leaves, so a core can keep
some rows empty. On a board, the pins draw the link to their edge of the chip, so a core can pin it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any, NamedTuple

from flow.job import FlowError

DEVICE = "LFE5U-85F"
# They have the same logic in the same places.
DEVICES = (DEVICE, "LFE5UM5G-85F")
# It has its blocks in rows, each of 13 groups of four.
DSP_ROWS = (10, 34, 58)
RAM_ROWS = (22, 46, 70, 82)
GROUP_COLUMNS = (4, 13, 22, 31, 40, 49, 58, 69, 78, 87, 96, 105, 114)
LOGIC_ROWS = tuple(row for row in range(2, 94) if row not in DSP_ROWS + RAM_ROWS)
LOGIC_COLUMNS = range(2, 125)
LUT_SITES = tuple(f"SLICE{name}.K{half}" for name in "ABCD" for half in (0, 1))
BLOCK_TYPES = ("MULT18X18D", "DP16KD")
EMPTY_SITE_PREFIX = "$empty/"

# The start of some cells' names, and a site for each of those cells in the order of their names.
Plan = Iterator[tuple[str, list[str]]]


class Effort(NamedTuple):
    """What a route adds for a design that misses its clock without."""

    goal: float = 8.6  # the spreader repairs longer paths, in ns. It leaves the router a tenth
    # The router reaches the last of a net's many sinks by a detour: 2 ns for the 1,000 of a
    # SHA-256's wipe. The spreader allows for that, with so many ns a sink.
    sink_delay: float = 0
    moves_chains: bool = False  # the spreader also moves carry chains, each as a whole
    recalls_strays: bool = False  # it brings back flip-flops that lie far from their logic
    reroutes: bool = False  # the router tries again on each connection that is too slow
    margin: float = 0  # after the spreader, the router aims this share above each clock


NO_EFFORT = Effort()


def dsp_group(row: int, group: int) -> list[str]:
    return [f"X{GROUP_COLUMNS[group] + k}/Y{DSP_ROWS[row]}/MULT18_{k}" for k in (0, 1, 4, 5)]


def rams(row: int, first: int, count: int) -> list[str]:
    """Neighbours in a row, whose 52 are numbered from the left."""
    places = (divmod(number, 4) for number in range(first, first + count))
    return [f"X{GROUP_COLUMNS[group] + 2 * k}/Y{RAM_ROWS[row]}/EBR{k}" for group, k in places]


def smes() -> Plan:
    """The lanes snake through three bands, round a gap in the middle for the controller.
    Its 20 memories and 6 multipliers need the middle of the top and bottom bands too."""
    groups = (0, 1, 2, 3, 4, 7, 8, 9, 11, 12)
    top = [(dsp_group(0, g), rams(0, 5 * i + 2 * (i >= 5), 5)) for i, g in enumerate(groups)]
    right = [(dsp_group(1, 12 - i), rams(1, 47 - 5 * i, 5)) for i in range(5)]
    left = [(dsp_group(1, 3 - i), rams(1, 15 - 5 * i, 5)) for i in range(4)]
    low = [rams(2, 4 * i, 4) + rams(3, 4 * i + 1, 1) for i in range(13)]
    low[5:8] = rams(2, 20, 2) + rams(3, 20, 3), rams(3, 23, 5), rams(2, 30, 2) + rams(3, 28, 3)
    bottom = [(dsp_group(2, i), memories) for i, memories in enumerate(low)]
    for lane, (multiplier, memories) in enumerate(top + right + left + bottom):
        yield f"u_array.g_lane[{lane}].u_lane.g_rtl.", multiplier
        yield f"u_array.g_lane[{lane}].u_lane.g_key[", memories[:4]
        yield f"u_array.g_lane[{lane}].u_lane.u_work.", memories[4:]
    for row in range(2):
        yield f"u_corrections.g_row[{row}].u_sums.u_multiplier.", dsp_group(0, 5 + row)
    owners = "u_solver", "u_eliminator", "u_scalars", "u_corrections.u_item_sums"
    for group, owner in enumerate(owners, 4):
        yield f"{owner}.u_multiplier.", dsp_group(1, group)


def rainbow_i() -> Plan:
    """Each half of the banks runs down one side of the chip and along the bottom to its middle.
    The contexts and the solvers lie between them."""
    sides = [[rams(row, first, 16) for row in (0, 1)] for first in (0, 36)]
    bottom = [rams(2, first, 8) + rams(3, first, 8) for first in range(2, 50, 8)]
    for bank, sites in enumerate(sides[0] + bottom + sides[1][::-1]):
        yield f"u_core.u_evaluator.g_bank[{bank}].", sites


def rainbow_17_12_12() -> Plan:
    """The banks fill the left of the chip, each half in two rows. A write enters both halves at
    their right, and snakes outwards. The contexts and the solvers have the right of the chip."""
    rows = [[rams(row, 6 * place, 6) for place in range(4 - row % 2)] for row in range(4)]
    for bank, sites in enumerate(rows[0][::-1] + rows[1] + rows[2][::-1] + rows[3]):
        yield f"u_core.u_evaluator.g_bank[{bank}].", sites


def dsps(row: int, first: int, count: int) -> list[str]:
    """Neighbours in a row, whose 52 are numbered from the left."""
    sites = [site for group in range(len(GROUP_COLUMNS)) for site in dsp_group(row, group)]
    return sites[first : first + count]


def hqc() -> Plan:
    """The chain of lanes climbs the left side, crosses the top and comes down on the right. The
    large memories draw the rest of the core below it."""
    lanes = (
        (dsps(2, 0, 15), rams(1, 0, 16)[1::2]),
        (dsps(1, 0, 14) + dsps(2, 15, 1), rams(1, 0, 16)[::2]),
        (dsps(0, 0, 15), rams(0, 3, 8)),
        (dsps(0, 15, 15), rams(0, 18, 8)),
        (dsps(0, 30, 15), rams(0, 33, 8)),
        (dsps(0, 45, 7) + dsps(1, 44, 8), rams(0, 44, 8)),
        (dsps(1, 29, 15), rams(1, 33, 16)[::2]),
        (dsps(1, 14, 15), rams(1, 16, 16)[::2]),
        (dsps(2, 17, 15), rams(1, 16, 16)[1::2]),
        (dsps(2, 35, 15), rams(1, 33, 16)[1::2]),
    )
    for lane, (shifters, banks) in enumerate(lanes):
        window = f"u_engine.u_multiplier.g_lane[{lane}].u_lane.u_window"
        for piece, site in enumerate(shifters):
            yield f"{window}.g_piece[{piece}].", [site]
        yield f"{window}.g_bank[", banks
    yield "u_engine.u_keys.g_slot[0].", rams(2, 4, 8)
    yield "u_engine.u_keys.g_slot[1].", rams(3, 4, 8)
    yield "u_engine.u_reader.", rams(3, 18, 8)
    yield "u_engine.u_intake.", rams(3, 29, 8)
    yield "u_engine.u_bitmap.", rams(2, 33, 4)
    yield "u_engine.u_product_queue.", rams(2, 40, 4)


def mlkem() -> Plan:
    """The arithmetic lies across the middle of the chip, among its blocks: both NTTs along one
    row of DSP blocks, and the product's four columns along the next. The strings' memories lie
    below, between the absorber and the noise's sponge. The matrix's sponges have the top."""
    transform, arithmetic = "u_engine.u_transform", "u_engine.u_arithmetic"
    for stage in range(7):
        yield f"{transform}.u_ntt.g_stage[{stage}].", dsps(1, 46 - 3 * stage, 2)
        count = 4 if stage == 6 else 2  # the last layer also divides by 128
        yield f"{arithmetic}.u_inverse.g_stage[{stage}].", dsps(1, 2 + 3 * stage, count)
    yield f"{transform}.u_vector.", dsps(1, 25, 2)
    yield f"{transform}.u_decoder.", dsp_group(2, 12)
    yield f"{arithmetic}.u_encoder.", dsp_group(2, 9)

    product = f"{arithmetic}.u_product"
    for column in range(4):
        yield f"{product}.g_column[{column}].", rams(1, 13 * column, 13)
        sites = dsps(2, 4 + 12 * column, 8)
        for coefficient in range(4):
            for half in range(2):
                dot = f"{product}.g_coefficient[{coefficient}].u_dot"
                yield f"{dot}.g_product[{2 * column + half}].", [sites[2 * coefficient + half]]
    for coefficient, site in enumerate(dsp_group(2, 6)):
        yield f"{product}.g_coefficient[{coefficient}].u_dot.u_quotient.", [site]

    def in_both_bottom_rows(first: int, count: int) -> list[str]:
        pairs = zip(rams(2, first, count // 2), rams(3, first, count // 2), strict=True)
        return [site for pair in pairs for site in pair]

    yield "u_engine.u_absorber.", in_both_bottom_rows(12, 16)
    yield "u_engine.u_sender.", in_both_bottom_rows(20, 16)
    yield f"{arithmetic}.u_addends.", in_both_bottom_rows(28, 14)
    yield f"{transform}.u_unpacker.", in_both_bottom_rows(35, 8)
    yield "u_engine.u_noise.", in_both_bottom_rows(39, 4)
    yield "u_engine.u_matrix.", rams(0, 24, 4)


def mldsa() -> Plan:
    """The transform's layers cross the top of the chip. Below them the product has the left, and
    what follows the inverse has the right. That leaves most of the bottom to the four sponges."""
    frames = "u_engine.u_frames"
    for step in range(8):
        layer = f"{frames}.u_transform.g_step[{step}].g_layer"
        for half in range(2):
            butterfly, first = f"{layer}.g_butterfly[{half}]", 2 + 6 * step + 3 * half
            yield f"{butterfly}.u_butterfly.", dsps(0, first, 3)
            if step >= 5:  # the others' twiddles are in LUTs
                yield f"{butterfly}.u_twiddles.", rams(0, first + 1, 1)
    for lane, place in enumerate((44, 46, 49, 51)):
        twist = f"{frames}.u_transform.g_twist[{lane}]"
        yield f"{twist}.u_multiplier.", dsps(1, 40 + 3 * lane, 3)
        yield f"{twist}.u_twiddles.", rams(0, place, 1)

    # The product's lanes go round a U. Each block of its memories lies by the bits that it holds.
    for lane, (row, first) in enumerate(((1, 0), (1, 14), (2, 14), (2, 0))):
        yield f"{frames}.u_product.u_dot.g_lane[{lane}].", dsps(row, first, 14)
    block_widths = {f"{frames}.u_product.u_dot.u_sums.": 36}
    for bank in range(4):
        block_widths[f"u_engine.u_matrix.g_bank[{bank}]."] = 9
        for memory in ("u_key", "u_vector"):
            block_widths[f"{frames}.u_product.g_bank[{bank}].{memory}."] = 36
    quad_bits = 92
    blocks = sorted(
        (bit + min(bit + width, quad_bits), memory, str(bit // width))
        for memory, width in block_widths.items()
        for bit in range(0, quad_bits, width)
    )
    sites = rams(0, 0, 33) + rams(1, 0, 38)[::-1]
    in_name_order = sorted(zip((block[1:] for block in blocks), sites, strict=True))
    for memory in block_widths:
        yield memory, [site for (owner, _), site in in_name_order if owner == memory]

    yield "u_engine.u_finisher.u_rounder.", dsps(1, 32, 8)[::2]
    yield "u_engine.u_finisher.u_y.", rams(1, 38, 3)
    yield "u_engine.u_finisher.u_decoder.", rams(1, 42, 1)
    yield "u_engine.u_x.", rams(1, 44, 6)
    yield "u_engine.u_words.", rams(2, 40, 12)


def ntru() -> Plan:
    """A lane's word is 12 blocks wide, and the 8 lanes are added coefficient by coefficient. So the
    blocks that hold the same bits lie together, along the bottom. The hash units and the divider
    have the top."""
    array = "u_engine.u_product.u_multiplier.u_array"
    for block in range(12):
        sites = rams(2, 2 + 4 * block, 4) + rams(3, 2 + 4 * block, 4)
        for lane, site in enumerate(sites):
            yield f"{array}.g_lane[{lane}].u_lane.g_block[{block}].", [site]


def hppk() -> Plan:
    """Each engine has three lanes down one side of the chip, and a fourth in the middle. A lane's
    memories lie in the row below its multiplier, with both copies of a digit together. The ROM
    takes the bottom row and the gaps."""
    engines = (((0, 0), (1, 0), (2, 0), (2, 16)), ((0, 36), (1, 36), (2, 36), (1, 20)))
    for engine, places in enumerate(engines):
        for number, (row, first) in enumerate(places):
            lane = f"gen_engine[{engine}].u_engine.gen_lane[{number}].u_lane"
            below = rams(row, first, 16)
            yield f"{lane}.u_mac.", dsps(row, first, 16)
            yield f"{lane}.gen_port[", below[1::4] + below[2::4]
            yield f"{lane}.u_outbox.", [below[3], below[12]]
    yield "u_exponentiator.", dsps(0, 18, 16)


PLANS: dict[str, Callable[[], Plan]] = {
    "hppk": hppk,
    "smes": smes,
    "rainbow-17-12-12": rainbow_17_12_12,
    "rainbow-i": rainbow_i,
    "hqc": hqc,
    "mlkem": mlkem,
    "mldsa": mldsa,
    "ntru": ntru,
}
# One row of logic in this many gets no LUT. Carry chains run along rows, so none is cut.
EMPTY_ROW_PERIODS = {
    "rainbow-17-12-12": 4,
    "rainbow-i": 4,
    "ntru": 4,
    "hppk": 4,
    "mlkem": 3,
    "mldsa": 4,
    "hqc": 4,
    "smes": 4,
}
# These are too dense to route as nextpnr places them, so flow/spread moves their cells afterwards.
SPREAD_CORES = ("hppk", "mlkem", "hqc", "mldsa", "ntru", "rainbow-i", "rainbow-17-12-12", "smes")
EFFORTS = {
    "mldsa": Effort(recalls_strays=True),
    "rainbow-i": Effort(sink_delay=0.0025),
    "smes": Effort(reroutes=True),
    "hppk": Effort(sink_delay=0.0015, moves_chains=True, reroutes=True),
}
# A large neighbour, the Ethernet link or a SoC, needs the room of some empty rows: with a third
# empty, mlkem and that link would fill 92 %.
LEAST_PERIOD_WITH_NEIGHBOUR = 4
# Where its block RAMs go. Left free, they settle inside the absorber's sponge, which has no wires
# to spare, and draw the link away from the PHY's pins.
NEIGHBOUR_RAMS = {"mlkem": rams(0, 0, 24) + rams(0, 28, 24) + rams(2, 41, 11) + rams(3, 41, 11)}
# Where the lanes leave room. Otherwise the link and the shell's outlet settle at opposite edges.
LINK_PLACES = {"smes": (range(44, 76), range(74, 94))}
LINK_WORDS = re.compile(r"\.u_server\.(g_port\[\d\]\.u_port\.data_o|u_collector\.word_q)$")


def pin_blocks(cells: dict[str, Any], core: str, plan: Plan) -> None:
    blocks = sorted(name for name, cell in cells.items() if cell["type"] in BLOCK_TYPES)
    for prefix, sites in plan:
        names = [name for name in blocks if name.startswith(prefix)]
        if len(names) != len(sites):
            raise FlowError(
                f"flow/floorplan.py has {len(sites)} sites for {prefix}*, "
                f"and {core} has {len(names)} such blocks"
            )
        for name, site in zip(names, sites, strict=True):
            cells[name]["attributes"]["BEL"] = site


def empty_rows(period: int) -> tuple[int, ...]:
    return LOGIC_ROWS[period - 1 :: period]


def keep_rows_empty(cells: dict[str, Any], period: int) -> None:
    """nextpnr cannot forbid a site, so each gets a cell with no pins, which it does not count."""
    for row, column, lut in product(empty_rows(period), LOGIC_COLUMNS, LUT_SITES):
        site = f"X{column}/Y{row}/{lut}"
        cells[f"{EMPTY_SITE_PREFIX}{site}"] = {
            "hide_name": 1,
            "type": "TRELLIS_COMB",
            "attributes": {"BEL": site},
            "parameters": {},
            "port_directions": {},
            "connections": {},
        }


def apply(module: dict[str, Any], core: str, least_period: int = 1) -> None:
    """Add a core's floorplan, if it has one, to its synthesised module."""
    if core in PLANS:
        pin_blocks(module["cells"], core, PLANS[core]())
    if core in EMPTY_ROW_PERIODS:
        keep_rows_empty(module["cells"], max(EMPTY_ROW_PERIODS[core], least_period))


def describe(core: str) -> dict[str, Any]:
    """A core's floorplan as data, for a flow other than ours."""
    period = EMPTY_ROW_PERIODS.get(core)
    return {
        "device": DEVICE,
        "blocks": dict(PLANS[core]()) if core in PLANS else {},
        "empty_rows": empty_rows(period) if period else (),
        "spread": core in SPREAD_CORES,
    }


def pin_neighbour(around: dict[str, Any], core: str) -> None:
    """Pin the block RAMs of a large design around a core, as far as there are sites for them."""
    blocks = sorted(name for name, cell in around["cells"].items() if cell["type"] == "DP16KD")
    for name, site in zip(blocks, NEIGHBOUR_RAMS.get(core, ()), strict=False):
        around["cells"][name]["attributes"]["BEL"] = site


def pin_link(board: dict[str, Any], core: str) -> None:
    """Pin a sample of the bits that the link exchanges with the core, and the shell follows them.

    Each has a tile of an empty row to itself, so its enable and reset clash with no other's."""
    if core not in LINK_PLACES:
        return
    columns, rows = LINK_PLACES[core]
    empty = [row for row in empty_rows(EMPTY_ROW_PERIODS[core]) if row in rows]
    sites = [f"X{column}/Y{row}/SLICEA.FF0" for column, row in product(columns, empty)]
    drivers = {
        cell["connections"]["Q"][0]: cell
        for cell in board["cells"].values()
        if cell["type"] == "TRELLIS_FF"
    }
    words = (net for name, net in sorted(board["netnames"].items()) if LINK_WORDS.search(name))
    registers = [drivers[bit] for word in words for bit in word["bits"] if bit in drivers]
    if len(registers) < len(sites):
        raise FlowError(
            f"flow/floorplan.py has {len(sites)} sites for the link's words, "
            f"and finds {len(registers)} bits of them"
        )
    for number, site in enumerate(sites):
        registers[number * len(registers) // len(sites)]["attributes"]["BEL"] = site
