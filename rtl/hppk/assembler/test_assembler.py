"""The assembler refuses what it cannot show to be right. The benches run what it accepts."""

import pytest

from rtl.hppk.assembler.barrett import Modulus
from rtl.hppk.assembler.isa import LATENCY, Op, Stream
from rtl.hppk.assembler.program import Program, Region
from rtl.hppk.assembler.rom import Rom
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
        (lambda program, x: program.send(Stream.PUBLIC, x, 7, lane=0), "fit its bytes"),
        (lambda program, x: program.compute(x * 1, into=x), "its own operand"),
        (lambda program, x: program.compute(total([x * x] * 128)), "overflow the accumulator"),
        (lambda program, x: program.require(x, 1), "only a flag"),
        (lambda program, x: Region(range(1)).keep(program.compute(x * x)), "region is full"),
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
        program.send(Stream.PUBLIC, x, 8, lane=0)


def square():
    program = Program()
    with program.block("square", last=True):
        x = program.take(8)
        program.send(Stream.PUBLIC, program.compute(x * x), 16, lane=0)
    return program


def test_a_result_is_used_as_soon_as_it_is_written_and_no_sooner():
    now, first_issue = 0, {}
    for instruction in square().blocks[0].code:
        first_issue.setdefault(instruction.op, now)
        now += 1 + instruction.pause
    assert [first_issue[op] for op in (Op.TAKE, Op.LOAD, Op.SEND)] == [0, LATENCY, 2 * LATENCY]


def test_equal_programs_share_the_rom():
    rom = Rom()
    entry, size = rom.add(square()), len(rom.code)
    assert (rom.add(square()), len(rom.code)) == (entry, size)
