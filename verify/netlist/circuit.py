"""A netlist as LUTs, registers, memories and multipliers, in the order that simulates it.

circuit.cpp reads the text that this writes. Nets are numbers, and 0 and 1 are the constants.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from graphlib import TopologicalSorter
from typing import NamedTuple

# As in circuit.cpp.
LUT, MULTIPLIER, LUT_RAM_READ = range(3)


class Gate(NamedTuple):
    """An element whose outputs follow its inputs within the cycle."""

    kind: int
    setting: int  # a LUT's table, or the number of a LUT RAM
    inputs: list[int]
    outputs: list[int]


def table_of(function: Callable[[int, int, int, int], int]) -> int:
    """The truth table of a LUT. Its first input is the lowest bit of a row's number."""
    return sum(function(*(row >> pin & 1 for pin in range(4))) << row for row in range(16))


def _counted(rows: Sequence[Sequence[int]]) -> Iterator[str]:
    yield str(len(rows))
    yield from (" ".join(map(str, row)) for row in rows)


class Circuit:
    def __init__(self, nets: int, clock: int, inputs: list[int], outputs: list[int]) -> None:
        self.clock = clock
        self._gates: list[Gate] = []
        self._nets, self._inputs, self._outputs = nets, inputs, outputs
        self._registers: list[list[int]] = []
        self._lut_rams: list[list[int]] = []
        self._block_rams: list[list[int]] = []

    def new_net(self) -> int:
        self._nets += 1
        return self._nets - 1

    def _driven(self, outputs: Sequence[int]) -> list[int]:
        """An open output must not overwrite the constant 0."""
        return [net or self.new_net() for net in outputs]

    def add_lut(self, table: int, inputs: list[int], output: int) -> None:
        self._gates.append(Gate(LUT, table, [*inputs, 0, 0][:4], self._driven([output])))

    def add_multiplier(self, operands: list[int], product: list[int]) -> None:
        self._gates.append(Gate(MULTIPLIER, 0, operands, self._driven(product)))

    def add_register(self, data: int, state: int, first_value: int) -> None:
        self._registers.append([data, state, first_value])

    def add_lut_ram(
        self, contents: int, write_port: list[int], address: list[int], word: list[int]
    ) -> None:
        self._gates.append(Gate(LUT_RAM_READ, len(self._lut_rams), address, self._driven(word)))
        self._lut_rams.append([contents, *write_port])

    def add_block_ram(
        self, ports: list[int], data: list[int], outputs: list[int], rows: list[int]
    ) -> None:
        """`ports` has each port's width, enable, write enable and address."""
        self._block_rams.append([*ports, *data, *self._driven(outputs), *rows])

    def _in_order(self) -> list[Gate]:
        """Each gate after those that drive it, and like gates together where that allows."""
        drivers = {net: n for n, gate in enumerate(self._gates) for net in gate.outputs}
        needs = {
            n: [drivers[net] for net in gate.inputs if net in drivers]
            for n, gate in enumerate(self._gates)
        }
        depths: defaultdict[int, int] = defaultdict(int)
        for n in TopologicalSorter(needs).static_order():
            depths[n] = 1 + max((depths[other] for other in needs[n]), default=0)
        return [
            self._gates[n] for n in sorted(needs, key=lambda n: (depths[n], self._gates[n].kind))
        ]

    def text(self) -> str:
        gates, reached, behind_inputs = self._in_order(), set(self._inputs), []
        for gate in gates:
            if not reached.isdisjoint(gate.inputs):
                reached.update(gate.outputs)
                behind_inputs.append(gate)
        tables = [
            *([[net] for net in ports] for ports in (self._inputs, self._outputs)),
            *(self._registers, self._lut_rams, self._block_rams),
            *(
                [[gate.kind, gate.setting, *gate.inputs, *gate.outputs] for gate in some]
                for some in (behind_inputs, gates)
            ),
        ]
        return "\n".join([str(self._nets), *(line for t in tables for line in _counted(t)), ""])
