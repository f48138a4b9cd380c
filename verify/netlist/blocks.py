"""Put behavioural models in the place of a netlist's block RAMs and multipliers.

Yosys has no simulation model of DP16KD or MULT18X18D. Ours keep each block's wiring and contents,
and know only the modes that the cores use. A block in any other mode is refused by name.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from flow.job import FlowError

Cell = dict[str, Any]  # in Yosys's JSON format
Bits = list[int | str]  # nets by number, and constants as "0", "1" or "x"

# What each setting may be, if the cell has it at all.
RAM_PARAMETERS = {
    "GSR": ("DISABLED",),
    **dict.fromkeys(("RESETMODE", "ASYNC_RESET_RELEASE"), ("SYNC", "ASYNC")),
    **dict.fromkeys(("REGMODE_A", "REGMODE_B"), ("NOREG",)),
    **dict.fromkeys(("WRITEMODE_A", "WRITEMODE_B"), ("READBEFOREWRITE",)),
    **dict.fromkeys(("CSDECODE_A", "CSDECODE_B"), ("0b000",)),
    "CLKAMUX": ("CLKA",),
    "CLKBMUX": ("CLKB",),
}
RAM_TIES = dict.fromkeys(
    ("RSTA", "RSTB", "WEB", *(f"CS{port}{bit}" for port in "AB" for bit in range(3))), "0"
)
OPERAND_REGISTERS = ("INPUTA", "INPUTB")
OTHER_REGISTERS = ("INPUTC", "PIPELINE", "OUTPUT")
MULTIPLIER_PARAMETERS = {
    "GSR": ("DISABLED",),
    "RESETMODE": ("SYNC",),
    "CAS_MATCH_REG": ("FALSE",),
    "MULT_BYPASS": ("DISABLED",),
    "SOURCEB_MODE": ("B_SHIFT",),
    "HIGHSPEED_CLK": ("NONE",),
    **{f"CLK{clock}_DIV": ("ENABLED",) for clock in range(4)},
    **{f"REG_{register}_CE": ("CE0",) for register in OPERAND_REGISTERS + OTHER_REGISTERS},
    **{f"REG_{register}_RST": ("RST0",) for register in OPERAND_REGISTERS + OTHER_REGISTERS},
    **{f"REG_{register}_CLK": ("NONE", "CLK0") for register in OPERAND_REGISTERS},
    **{f"REG_{register}_CLK": ("NONE",) for register in OTHER_REGISTERS},
}
MULTIPLIER_TIES = {
    "CE0": "1",
    **dict.fromkeys(("RST0", "SIGNEDA", "SIGNEDB", "SOURCEA", "SOURCEB"), "0"),
}
CONTENT_PARAMETERS = [f"INITVAL_{row:02X}" for row in range(64)]
CONTENT_BITS = 320


def _refuse(name: str, setting: str) -> FlowError:
    return FlowError(f"{name}: verify/netlist/ has no model of a block with {setting}")


def _check_mode(
    name: str, cell: Cell, allowed: Mapping[str, tuple[str, ...]], ties: Mapping[str, str]
) -> None:
    for parameter, value in cell["parameters"].items():
        if value.strip() not in allowed.get(parameter, ()):
            raise _refuse(name, f"{parameter} = {value.strip()}")
    for pin, level in ties.items():
        if cell["connections"].get(pin, [level]) != [level]:
            raise _refuse(name, f"{pin} not tied to {level}")


def _bus(cell: Cell, stem: str, width: int) -> Bits:
    return [cell["connections"][f"{stem}{bit}"][0] for bit in range(width)]


def _block_ram(name: str, cell: Cell) -> Cell:
    parameters, pins = cell["parameters"], cell["connections"]
    widths = {f"Width{port}": parameters.pop(f"DATA_WIDTH_{port}") for port in "AB"}
    rows = [parameters.pop(row, "").zfill(CONTENT_BITS) for row in CONTENT_PARAMETERS]
    _check_mode(name, cell, RAM_PARAMETERS, RAM_TIES)
    clocks = {pins[f"CLK{port}"][0] for port in "AB" if pins[f"CE{port}"] != ["0"]}
    if len(clocks) != 1:
        raise _refuse(name, f"{len(clocks)} clocks")
    connections = {"CLK": list(clocks), **{pin: pins[pin] for pin in ("CEA", "CEB", "WEA")}}
    for port in "AB":
        for stem, width in ("AD", 14), ("DI", 18), ("DO", 18):
            connections[stem + port] = _bus(cell, stem + port, width)
    return {
        "type": "pqa_model_block_ram",
        "parameters": widths | {"Contents": "".join(reversed(rows))},
        "connections": connections,
    }


def _multiplier(name: str, cell: Cell) -> Cell:
    _check_mode(name, cell, MULTIPLIER_PARAMETERS, MULTIPLIER_TIES)
    registers = sum(cell["parameters"].get(f"REG_{r}_CLK") == "CLK0" for r in OPERAND_REGISTERS)
    if registers == 1:
        raise _refuse(name, "a register on only one input")
    return {
        "type": "pqa_model_multiplier",
        "parameters": {"Registered": "1" if registers else "0"},
        "connections": {
            "CLK": cell["connections"]["CLK0"] if registers else ["0"],
            **{stem: _bus(cell, stem, width) for stem, width in (("A", 18), ("B", 18), ("P", 36))},
        },
    }


def substitute_models(cells: dict[str, Cell]) -> None:
    for name, cell in cells.items():
        if cell["type"] == "DP16KD":
            cells[name] = _block_ram(name, cell)
        elif cell["type"] == "MULT18X18D":
            cells[name] = _multiplier(name, cell)
