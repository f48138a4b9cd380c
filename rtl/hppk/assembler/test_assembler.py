"""The assembler refuses what it cannot show to be right. The benches run what it accepts."""

import pytest

from api.protocol import Cause
from rtl.hppk.assembler.barrett import Modulus
from rtl.hppk.assembler.isa import LATENCY, MOVE, Action, Op, Turn
from rtl.hppk.assembler.program import Program, Region
from rtl.hppk.assembler.rom import Rom
from rtl.hppk.assembler.routines import finish_inversion, is_nonzero, start_inversion
from rtl.hppk.assembler.values import AssemblyError, Number, total

P = 2**64 - 59


def imprecise_fraction(program, x):
    field = Modulus.constant(program, P)
    field.remainder(field.fraction(field.over(x), gain=1) * x)


@pytest.mark.parametrize(
    ("write", "complaint"),
    [
        (imprecise_fraction, "might not be exact"),
        (lambda program, x: program.compute(x - 1), "might be negative"),
        (lambda program, x: program.compute(x + 1, into=Number.fresh(x.bound)), "fit its place"),
        (lambda program, x: program.send(x, 7, lane=0), "fit its bytes"),
        (lambda program, x: program.compute(x * 1, into=x), "its own operand"),
        (lambda program, x: program.compute(total([x * x] * 128)), "overflow the accumulator"),
        (lambda program, x: program.require(x, 1), "only a flag"),
        (lambda program, x: Region(range(1)).keep(program.compute(x * x)), "region is full"),
        (lambda program, x: start_inversion(program, x, Number.constant(2**64 + 1)), "never read"),
        (lambda program, x: [program.hash_secret(x.limbs) for _ in range(4)], "are unread"),
    ],
)
def test_a_broken_bound_stops_the_build(write, complaint):
    program = Program()
    with pytest.raises(AssemblyError, match=complaint), program.block("faulty", last=True):
        write(program, program.take(8))


def test_a_temporary_does_not_outlive_its_block():
    program = Program()
    with program.block("first"):
        x = program.take(8)
    with pytest.raises(AssemblyError, match="was not kept"), program.block("second", last=True):
        program.send(x, 8, lane=0)


def square():
    program = Program()
    with program.block("square", last=True):
        x = program.take(8)
        program.send(program.compute(x * x), 16, lane=0)
    return program


def test_a_result_is_used_as_soon_as_it_is_written_and_no_sooner():
    now, first_issue = 0, {}
    for instruction in square().blocks[0].code:
        first_issue.setdefault(instruction.op, now)
        now += 1 + instruction.pause
    assert [first_issue[op] for op in (Op.TAKE, Op.LOAD)] == [0, LATENCY]


def test_equal_programs_share_the_rom():
    rom = Rom()
    entry, size = rom.add(square()), len(rom.code)
    assert (rom.add(square()), len(rom.code)) == (entry, size)


def test_no_result_is_marked_before_it_is_written_or_before_the_last_check():
    program = Program()
    with program.block("send early and check late", last=True):
        x = program.take(8)
        program.send(x, 8, lane=0)
        program.require(is_nonzero(program, program.compute(x * x)), Cause.REFUSED)
        cube = program.compute(program.compute(program.compute(x * x) * x) * 1)
        program.send(cube, 24, lane=0, last=True)
    code = program.blocks[0].code
    marks = [k for k, one in enumerate(code) if one.marks]
    assert marks[0] >= next(k for k, one in enumerate(code) if one.op is Op.CHECK)
    for send in program.sends:
        assert marks[send.mark] >= next(k for k, one in enumerate(code) if one.d is send.limb)


def test_an_attempt_takes_all_its_input_before_its_turn():
    program, modulus = Program(), Number.constant(2**64 + 1)
    first, second = (program.work.variable(2**64 - 1) for _ in range(2))
    with program.block("invert"):
        start_inversion(program, program.take(8, into=first), modulus)
        program.redraw_unless(finish_inversion(program, modulus)[1], Cause.DRAW_LIMIT)
    with program.block("draw again"):
        program.redraw_unless(is_nonzero(program, program.take(8, into=second)), Cause.KEY_ELEMENT)
    with program.block("end", last=True):
        program.send(program.compute(first * second), 16, lane=0, last=True)
    blocks = program.without_redraws()
    assert all(block.action is not Action.REDRAW for block in blocks)
    code = [one for block in blocks for one in block.code]
    assert [(one.d, MOVE.unpack(one.a)["port"]) for one in code[:2]] == [
        (first.limbs[0], 0),
        (second.limbs[0], 1),
    ]
    users = [one for one in code if one.turn is Turn.PARITY]
    assert users[0].waits
    assert [one for one in code if one.op is Op.GET_AND_PASS] == users[-1:]
