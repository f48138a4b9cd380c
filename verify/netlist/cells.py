"""What each ECP5 cell does, in the few kinds of element that circuit.cpp simulates.

The models know only the modes that the cores use. A cell in any other mode is refused by name.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from flow.job import FlowError
from verify.netlist.circuit import Circuit, table_of

Cell = dict[str, Any]  # in Yosys's JSON format
CLOCK = "clk_i"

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
    ("RSTA", "RSTB", *(f"CS{port}{bit}" for port in "AB" for bit in range(3))), "0"
)
FLIP_FLOP_PARAMETERS = {
    "GSR": ("DISABLED",),
    "CEMUX": ("1", "CE", "INV"),
    "CLKMUX": ("CLK",),
    "LSRMUX": ("LSR",),
    "REGSET": ("RESET", "SET"),
    "SRMODE": ("LSR_OVER_CE",),
}
CARRY_PARAMETERS = dict.fromkeys(("INJECT1_0", "INJECT1_1"), ("NO",))
LUT_RAM_PARAMETERS = {"WCKMUX": ("WCK",), "WREMUX": ("WRE",)}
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
# Each of those holds 16 words of 20 bits, of which the block uses 18.
WORDS_PER_PARAMETER, WORD_BITS, USED_BITS = 16, 20, 18


def _refuse(name: str, setting: str) -> FlowError:
    return FlowError(f"{name}: verify/netlist/ has no model of a cell with {setting}")


def _check_mode(
    name: str, cell: Cell, allowed: Mapping[str, tuple[str, ...]], ties: Mapping[str, str]
) -> None:
    for parameter, value in cell["parameters"].items():
        is_data = parameter.startswith(("INIT", "DATA_WIDTH"))
        if not is_data and value.strip() not in allowed.get(parameter, ()):
            raise _refuse(name, f"{parameter} = {value.strip()}")
    for pin, level in ties.items():
        if cell["connections"].get(pin, [level]) != [level]:
            raise _refuse(name, f"{pin} not tied to {level}")


def _number(cell: Cell, parameter: str) -> int:
    return int(cell["parameters"].get(parameter, "0").replace("x", "0"), 2)


def _nets(cell: Cell, *pins: str) -> list[int]:
    """An open input reads as 0, and so does an undefined one."""
    bits = (bit for pin in pins for bit in cell["connections"].get(pin) or ["0"])
    return [bit if isinstance(bit, int) else int(bit == "1") for bit in bits]


def _bus(cell: Cell, stem: str, width: int) -> list[int]:
    return _nets(cell, *(f"{stem}{bit}" for bit in range(width)))


def _check_clock(circuit: Circuit, name: str, cell: Cell, pin: str) -> None:
    if _nets(cell, pin) != [circuit.clock]:
        raise _refuse(name, f"another clock at {pin}")


def _lut(circuit: Circuit, name: str, cell: Cell) -> None:
    circuit.add_lut(_number(cell, "INIT"), _nets(cell, *"ABCD"), *_nets(cell, "Z"))


def _multiplexer(circuit: Circuit, name: str, cell: Cell) -> None:
    pins = ("BLUT", "ALUT", "C0") if cell["type"] == "PFUMX" else ("D0", "D1", "SD")
    table = table_of(lambda low, high, select, _: high if select else low)
    circuit.add_lut(table, _nets(cell, *pins), *_nets(cell, "Z"))


def _carry(circuit: Circuit, name: str, cell: Cell) -> None:
    """Each half passes its carry on where its LUT gives 1, and else takes one from A and B."""
    _check_mode(name, cell, CARRY_PARAMETERS, {})
    carries = [*_nets(cell, "CIN"), circuit.new_net(), *_nets(cell, "COUT")]
    for half in range(2):
        table, inputs = _number(cell, f"INIT{half}"), _nets(cell, *(f"{p}{half}" for p in "ABCD"))
        propagates = circuit.new_net()
        circuit.add_lut(table, inputs, propagates)
        circuit.add_lut(_XOR, [propagates, carries[half]], *_nets(cell, f"S{half}"))
        carry_inputs = [*inputs[:2], propagates, carries[half]]
        circuit.add_lut(_CARRY_TABLES[table & 0xF], carry_inputs, carries[half + 1])


def _carry_table(generates: int) -> int:
    return table_of(lambda a, b, passes, carry: carry if passes else generates >> a + 2 * b & 1)


def _next_state_table(enable_level: int, reset_value: int) -> int:
    def next_state(data: int, enable: int, reset: int, state: int) -> int:
        return reset_value if reset else data if enable == enable_level else state

    return table_of(next_state)


_XOR = table_of(lambda a, b, *_: a ^ b)
_CARRY_TABLES = [_carry_table(generates) for generates in range(16)]
_NEXT_STATE_TABLES = {(e, r): _next_state_table(e, r) for e in range(2) for r in range(2)}


def _flip_flop(circuit: Circuit, name: str, cell: Cell) -> None:
    _check_mode(name, cell, FLIP_FLOP_PARAMETERS, {})
    _check_clock(circuit, name, cell, "CLK")
    enable_mode = cell["parameters"]["CEMUX"].strip()
    reset_value = int(cell["parameters"]["REGSET"] == "SET")
    data, enable, reset, state = _nets(cell, "DI", "CE", "LSR", "Q")
    if enable_mode != "1" or reset:
        inputs = [data, 1 if enable_mode == "1" else enable, reset, state]
        data = circuit.new_net()
        circuit.add_lut(_NEXT_STATE_TABLES[int(enable_mode != "INV"), reset_value], inputs, data)
    circuit.add_register(data, state, reset_value)


def _lut_ram(circuit: Circuit, name: str, cell: Cell) -> None:
    _check_mode(name, cell, LUT_RAM_PARAMETERS, {})
    _check_clock(circuit, name, cell, "WCK")
    ports = _nets(cell, "WRE", "WAD", "DI"), _nets(cell, "RAD"), _nets(cell, "DO")
    circuit.add_lut_ram(_number(cell, "INITVAL"), *ports)


def _block_ram(circuit: Circuit, name: str, cell: Cell) -> None:
    _check_mode(name, cell, RAM_PARAMETERS, RAM_TIES)
    for port in "AB":
        if _nets(cell, f"CE{port}") != [0]:
            _check_clock(circuit, name, cell, f"CLK{port}")
    words = [
        _number(cell, parameter) >> WORD_BITS * word & (1 << USED_BITS) - 1
        for parameter in CONTENT_PARAMETERS
        for word in range(WORDS_PER_PARAMETER)
    ]
    rows = [high << USED_BITS | low for low, high in zip(words[::2], words[1::2], strict=True)]
    ports = []
    for port in "AB":
        ports += [_number(cell, f"DATA_WIDTH_{port}"), *_nets(cell, f"CE{port}", f"WE{port}")]
        ports += _bus(cell, f"AD{port}", 14)
    data, outputs = (
        _bus(cell, f"{stem}A", USED_BITS) + _bus(cell, f"{stem}B", USED_BITS)
        for stem in ("DI", "DO")
    )
    circuit.add_block_ram(ports, data, outputs, rows)


def _multiplier(circuit: Circuit, name: str, cell: Cell) -> None:
    _check_mode(name, cell, MULTIPLIER_PARAMETERS, MULTIPLIER_TIES)
    operands = []
    for stem in "AB":
        operand = _bus(cell, stem, 18)
        if cell["parameters"].get(f"REG_INPUT{stem}_CLK") == "CLK0":
            _check_clock(circuit, name, cell, "CLK0")
            inputs, operand = operand, [circuit.new_net() for _ in operand]
            for data, state in zip(inputs, operand, strict=True):
                circuit.add_register(data, state, 0)
        operands += operand
    circuit.add_multiplier(operands, _bus(cell, "P", 36))


MODELS: dict[str, Callable[[Circuit, str, Cell], None]] = {
    "LUT4": _lut,
    "PFUMX": _multiplexer,
    "L6MUX21": _multiplexer,
    "CCU2C": _carry,
    "TRELLIS_FF": _flip_flop,
    "TRELLIS_DPR16X4": _lut_ram,
    "DP16KD": _block_ram,
    "MULT18X18D": _multiplier,
}


def port_nets(module: dict[str, Any], direction: str) -> list[int]:
    """The bits of a module's inputs or outputs, from the first port's lowest. Not the clock's."""
    ports = {
        name: port["bits"]
        for name, port in module["ports"].items()
        if port["direction"] == direction and name != CLOCK
    }
    return _nets({"connections": ports}, *ports)


def to_circuit(module: dict[str, Any]) -> Circuit:
    cells = module["cells"]
    used = (net for cell in cells.values() for net in _nets(cell, *cell["connections"]))
    inputs, outputs = port_nets(module, "input"), port_nets(module, "output")
    (clock,) = module["ports"][CLOCK]["bits"]
    circuit = Circuit(max(*used, *inputs, *outputs) + 1, clock, inputs, outputs)
    for name, cell in cells.items():
        if cell["type"] == "$scopeinfo":  # names a module that was flattened
            continue
        if cell["type"] not in MODELS:
            raise _refuse(name, f"the type {cell['type']}")
        MODELS[cell["type"]](circuit, name, cell)
    return circuit
