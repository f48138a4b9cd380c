"""Link programs into one ROM image, and write it as SystemVerilog or as a listing."""

from __future__ import annotations

from collections import Counter

from rtl.hppk.assembler import isa
from rtl.hppk.assembler.isa import CODE, MOVE, STEP, Action, Op
from rtl.hppk.assembler.program import Block, Program
from rtl.hppk.assembler.tasks import Instruction
from rtl.hppk.assembler.values import ONE, Limb, ensure

# At this depth a block RAM is 4 bits wide, and wastes little of a code word.
BANK_WORDS = 4096
LONGEST_STEP = (1 << STEP.fields["length"].width) - 1


class Rom:
    """Code that several blocks have in common is stored once, and so are whole programs."""

    def __init__(self) -> None:
        self.code: list[int] = []
        self.steps: list[int] = []
        self.constants = {0: 0}
        self._labels: dict[int, str] = {}
        wiping = Program()
        wiping.wipe("wipe the keys", isa.KEYS)
        wiping.wipe("wipe working memory", isa.SCRATCH, last=True)
        self.add(wiping)  # at WIPE_KEYS_STEP and WIPE_SCRATCH_STEP

    def add(self, program: Program) -> int:
        """Return the program's first step."""
        ensure(program.blocks[-1].action is Action.FINISH, "a program has no last block")
        steps = [step for block in program.blocks for step in self._steps(block)]
        entry = _place(self.steps, steps)
        ensure(len(self.steps) <= 1 << isa.STEP_ADDRESS_BITS, "too many steps")
        return entry

    def _steps(self, block: Block) -> list[int]:
        words = [self._encode(instruction, block) for instruction in block.code]
        first = _place(self.code, words)
        self._labels.setdefault(first, block.name)
        starts = range(0, len(words), LONGEST_STEP)
        ensure(len(starts) == 1 or block.action is not Action.REDRAW, "a redraw is too long")
        return [
            STEP.pack(
                action=block.action if start == starts[-1] else Action.CONTINUE,
                length=min(LONGEST_STEP, len(words) - start),
                first=first + start,
            )
            for start in starts
        ]

    def _encode(self, instruction: Instruction, block: Block) -> int:
        def address(limb: Limb) -> int:
            if limb.is_constant:
                return self.constants.setdefault(limb.bound, len(self.constants))
            return block.addresses[limb] if limb.address is None else limb.address

        a = instruction.a
        return CODE.pack(
            op=instruction.op,
            a=isa.ONE_ADDRESS if a is ONE else address(a) if isinstance(a, Limb) else a,
            b_is_constant=instruction.b.is_constant,
            b=address(instruction.b),
            d=address(instruction.d) if instruction.d else 0,
            lanes=instruction.lanes,
            pause=instruction.pause,
        )

    def sv_module(self, name: str) -> list[str]:
        """A module with the ROM ports of pqa_engine."""
        banks = [self.code[k : k + BANK_WORDS] for k in range(0, len(self.code), BANK_WORDS)]
        low = BANK_WORDS.bit_length() - 1
        bank_bits = STEP.fields["first"].width - low
        bank_of_address = f"code_address_i[{low}+:{bank_bits}]"
        lines = [
            f"module {name}",
            "  import pqa_isa_pkg::*;",
            "(",
            "    input  logic          clk_i,",
            "    input  step_address_t step_address_i,",
            "    output step_t         step_o,",
            "    input  code_address_t code_address_i,",
            "    output code_t         code_o,",
            "    input  address_t      constant_address_i,",
            "    output limb_t         constant_o",
            ");",
            "",
            f"  logic [{bank_bits - 1}:0] addressed_q, bank_q;",
            *(f"  code_t read{k}_q, chosen{k}_q;" for k in range(len(banks))),
            f"  assign code_o = {' | '.join(f'chosen{k}_q' for k in range(len(banks)))};",
            "",
            *_sv_table("steps", isa.width(STEP), 1 << isa.STEP_ADDRESS_BITS, self.steps),
            *_sv_table("constants", isa.LIMB_BITS, isa.ONE_ADDRESS + 1, list(self.constants)),
        ]
        reads = [
            "step_o <= steps[step_address_i];",
            "constant_o <= constants[constant_address_i];",
            f"addressed_q <= {bank_of_address};",
            "bank_q <= addressed_q;",
        ]
        for k, bank in enumerate(banks):
            bits = max(1, (len(bank) - 1).bit_length())
            lines += _sv_table(f"bank{k}", isa.width(CODE), 1 << bits, bank)
            # One address register for all the block RAMs would be the core's longest path.
            lines.append(f"  logic [{bits - 1}:0] address{k}_q;")
            offset = f"code_address_i[{bits - 1}:0]"
            reads.append(f"address{k}_q <= {bank_of_address} == {k} ? {offset} : '0;")
            reads.append(f"read{k}_q <= bank{k}[address{k}_q];")
            reads.append(f"chosen{k}_q <= bank_q == {k} ? read{k}_q : '0;")
        lines += ["  always_ff @(posedge clk_i) begin", *(f"    {read}" for read in reads), "  end"]
        return [*lines, "", "endmodule"]

    def listing(self) -> list[str]:
        constants = list(self.constants)
        lines = []
        for position, word in enumerate(self.code):
            if position in self._labels:
                lines.append(f"\n{self._labels[position]}:")
            lines.append(f"{position:6}  {_disassemble(CODE.unpack(word), constants)}")
        return lines


def instruction_counts(program: Program) -> str:
    """How many instructions of each kind a program issues, if it redraws nothing."""
    names = {Op.TAKE: "input", Op.SEND: "output"}
    counts = Counter(
        "multiply" if instruction.op >= Op.ADD else names.get(instruction.op, "other")
        for block in program.blocks
        for instruction in block.code
    )
    return ", ".join(f"{counts[kind]} {kind}" for kind in ("multiply", "input", "output", "other"))


def _sv_table(name: str, bits: int, depth: int, words: list[int]) -> list[str]:
    literals = [f"{bits}'h{word:x}" for word in words + [0] * (depth - len(words))]
    rows = (", ".join(literals[k : k + 4]) for k in range(0, depth, 4))
    opening = f'  (* rom_style = "block" *) logic [{bits - 1}:0] {name}[{depth}] = \'{{'
    return [opening, ",\n".join(f"    {row}" for row in rows), "  };", ""]


def _place(table: list[int], run: list[int]) -> int:
    """The position of a run in a table, which gains it unless it is there already."""
    position = -1
    try:
        while True:
            position = table.index(run[0], position + 1)
            if table[position : position + len(run)] == run:
                return position
    except ValueError:
        table += run
        return len(table) - len(run)


def _disassemble(code: dict[str, int], constants: list[int]) -> str:
    op = Op(code["op"])
    b = f"{constants[code['b']]:#x}" if code["b_is_constant"] else f"[{code['b']}]"
    if op >= Op.ADD:
        operands = b if code["a"] == isa.ONE_ADDRESS else f"[{code['a']}] * {b}"
    elif op is Op.CHECK:
        operands = f"{b}, cause {code['a']}, lanes {code['lanes']:04b}"
    elif op is Op.NOP:
        operands = ""
    else:
        move = ", ".join(f"{key} {value}" for key, value in MOVE.unpack(code["a"]).items())
        operands = move if op in (Op.TAKE, Op.GET) else f"{b}, {move}"
    text = f"{op.name.lower():9}{operands:44}"
    if code["lanes"] and op is not Op.CHECK:
        text += f"{'wipe' if op <= Op.PUT else '->'} [{code['d']}] lanes {code['lanes']:04b}"
    return (text + (f"  pause {code['pause']}" if code["pause"] else "")).rstrip()
