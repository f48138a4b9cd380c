"""Link programs into one ROM image, and write it as SystemVerilog or as a listing."""

from __future__ import annotations

from collections import Counter

from rtl.hppk.assembler import isa
from rtl.hppk.assembler.isa import CODE, MOVE, SEND, STEP, Action, Op, Turn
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
        self.sends: list[int] = []
        self.constants = {0: 0}
        self._labels: dict[int, str] = {}

    def add(self, program: Program, *, redraws: bool = False) -> dict[str, int]:
        """Return the fields of isa.PROGRAM that say where the program is."""
        blocks = program.blocks if redraws else program.without_redraws()
        ensure(blocks[-1].action is Action.FINISH, "a program has no last block")
        steps = [step for block in blocks for step in self._steps(block)]
        sends = [
            SEND.pack(
                mark=send.mark,
                lane=send.lane,
                address=send.limb.address or 0,
                count=send.count,
                is_secret=send.is_secret,
                ends_field=send.ends_field,
                in_last_field=send.is_secret == program.sends[-1].is_secret,
            )
            for send in program.sends
        ]
        first_send = _place(self.sends, sends) if sends else 0
        return {
            "first_step": steps[0],
            "redraws": redraws,
            "entry": _place(self.steps, steps),
            "last_word": program.last_word,
            "first_send": first_send,
            "last_send": first_send + max(0, len(sends) - 1),
        }

    def _steps(self, block: Block) -> list[int]:
        words = [self._encode(instruction, block) for instruction in block.code]
        first = _place(self.code, words)
        self._labels.setdefault(first, block.name)
        starts = range(0, len(words), LONGEST_STEP)
        ensure(len(starts) == 1 or block.action is Action.CONTINUE, "a block is too long")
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
            holds=instruction.holds,
            marks=instruction.marks,
            waits=instruction.waits,
            turn=instruction.turn,
        )

    def sv_module(self, name: str, programs: list[int]) -> list[str]:
        """The tables of the dispatcher and the sender, and each engine's ports to the others."""
        program_bits = (len(programs) - 1).bit_length()
        lines = [
            f"module {name}",
            "  import pqa_isa_pkg::*;",
            "(",
            "    input  logic                        clk_i,",
            f"    input  logic [{program_bits - 1}:0]                  program_address_i,",
            "    output program_t                    program_o,",
            "    input  send_address_t               send_address_i,",
            "    output send_t                       send_o,",
            "    input  step_address_t [Engines-1:0] step_address_i,",
            "    output step_t         [Engines-1:0] step_o,",
            "    input  code_address_t [Engines-1:0] code_address_i,",
            "    output code_t         [Engines-1:0] code_o,",
            "    input  address_t      [Engines-1:0] constant_address_i,",
            "    output limb_t         [Engines-1:0] constant_o",
            ");",
            "",
            *_sv_table("programs", isa.width(isa.PROGRAM), 1 << program_bits, programs),
            *_sv_table("sends", isa.width(SEND), 1 << isa.SEND_ADDRESS_BITS, self.sends),
        ]
        reads = ["program_o <= programs[program_address_i];", "send_o <= sends[send_address_i];"]
        # Each engine has its own copy of the small tables, which then lies beside it.
        for e in range(isa.ENGINES):
            lines += _sv_table(f"steps{e}", isa.width(STEP), 1 << isa.STEP_ADDRESS_BITS, self.steps)
            lines += _sv_table(
                f"constants{e}", isa.LIMB_BITS, isa.ONE_ADDRESS + 1, [*self.constants]
            )
            reads.append(f"step_o[{e}] <= steps{e}[step_address_i[{e}]];")
            reads.append(f"constant_o[{e}] <= constants{e}[constant_address_i[{e}]];")
        banks = [self.code[k : k + BANK_WORDS] for k in range(0, len(self.code), BANK_WORDS)]
        for k, bank in enumerate(banks):
            lines += _sv_table(f"bank{k}", isa.width(CODE), BANK_WORDS, bank)
        for e in range(isa.ENGINES):
            declarations, port_reads = _sv_code_port(e, len(banks))
            lines += declarations
            reads += port_reads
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
    names = {Op.TAKE: "input"}
    counts = Counter(
        "multiply" if instruction.op >= Op.ADD else names.get(instruction.op, "other")
        for block in program.blocks
        for instruction in block.code
    )
    return ", ".join(f"{counts[kind]} {kind}" for kind in ("multiply", "input", "other"))


def _sv_code_port(engine: int, banks: int) -> tuple[list[str], list[str]]:
    """One of the block RAMs' two ports, with a latency of 4: its registers, and their updates."""
    low = BANK_WORDS.bit_length() - 1
    bank_bits = STEP.fields["first"].width - low
    bank = f"code_address_i[{engine}][{low}+:{bank_bits}]"
    lines = [f"  logic [{bank_bits - 1}:0] addressed{engine}_q;"]
    reads = [f"addressed{engine}_q <= {bank};"]
    for k in range(banks):
        port = f"{engine}_{k}_q"
        lines += [
            f"  logic [{low - 1}:0] address{port};",
            f"  logic unread{port};",
            f"  code_t read{port}, chosen{port};",
        ]
        # One address register for all the block RAMs would be the core's longest path.
        reads += [
            f"address{port} <= {bank} == {k} ? code_address_i[{engine}][{low - 1}:0] : '0;",
            f"read{port} <= bank{k}[address{port}];",
            f"unread{port} <= addressed{engine}_q != {k};",
            f"chosen{port} <= unread{port} ? '0 : read{port};",
        ]
    joined = " | ".join(f"chosen{engine}_{k}_q" for k in range(banks))
    return [*lines, ""], [*reads, f"code_o[{engine}] <= {joined};"]


def _sv_table(name: str, bits: int, depth: int, words: list[int]) -> list[str]:
    ensure(len(words) <= depth, f"the table of {name} is full")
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
    is_check = op in (Op.CHECK, Op.CHECK_DRAW)
    b = f"{constants[code['b']]:#x}" if code["b_is_constant"] else f"[{code['b']}]"
    if op >= Op.ADD:
        operands = b if code["a"] == isa.ONE_ADDRESS else f"[{code['a']}] * {b}"
    elif is_check:
        operands = f"{b}, cause {code['a']}, lanes {code['lanes']:04b}"
    elif op is Op.NOP:
        operands = ""
    else:
        move = ", ".join(f"{key} {value}" for key, value in MOVE.unpack(code["a"]).items())
        operands = f"{b}, {move}" if op in (Op.PUT, Op.COPY) else move
    text = f"{op.name.lower():13}{operands:44}"
    if code["lanes"] and not is_check:
        text += f"-> [{code['d']}] lanes {code['lanes']:04b}"
    notes = [flag for flag in ("waits", "marks") if code[flag]]
    notes += [f"turn {Turn(code['turn']).name.lower()}"] if code["turn"] else []
    notes += [f"pause {code['pause']}"] if code["pause"] else []
    return "  ".join([text, *notes]).rstrip()
