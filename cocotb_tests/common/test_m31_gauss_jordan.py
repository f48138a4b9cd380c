"""Elimination over GF(2^31 - 1), on the real array, against the golden model."""

import random
from enum import IntEnum

import cocotb
from cocotb.triggers import ClockCycles, RisingEdge

from cocotb_tests.common import m31
from cocotb_tests.common.m31 import LANES, Op, Q, cell_at, element, join
from cocotb_tests.support.helpers import dump_state, pulse, state_differences
from golden import model

bench_test = cocotb.test(timeout_time=5, timeout_unit="ms")
CHUNKS = 6
WAITS = (1, 2, 8, 30)  # for a turn. The last outlasts the array's pipeline
Goal = IntEnum("Goal", "SOLUTIONS KERNEL INVERSE TRANSPOSED", start=0)


def dense(rows, columns):
    return [[element() for _ in range(columns)] for _ in range(rows)]


def sparse(rows, columns):
    """Most pivots need another row, and many columns have none."""
    return [[element() * (random.random() < 2 / rows) for _ in range(columns)] for _ in range(rows)]


def with_free_column(matrix, free):
    weights = [random.randrange(Q) for _ in range(free)]
    return [[*r[:free], sum(map(int.__mul__, r, weights)) % Q, *r[free + 1 :]] for r in matrix]


def ranked(rows, columns):
    return [[random.randrange(Q) for _ in range(columns)] for _ in range(rows)]


async def begin(dut, matrix, unknowns, goal, lanes):
    """Put a row in each of the first `lanes` lanes of a chunk. The others keep their rubbish."""
    last_chunk = (len(matrix) - 1) // lanes
    in_key = random.random() < 0.5
    shelf = random.randrange((12 if in_key else 6) - last_chunk)
    ops = []
    for column, cells in enumerate(zip(*matrix, strict=True)):
        for row, cell in enumerate(cells):
            place = {"target": cell_at(in_key, shelf + row // lanes, column)}
            place |= {"write_key": in_key, "write_work": not in_key, "lanes": 1 << row % lanes}
            ops.append(Op([cell] * 2, [1] * 2, **place))
    await m31.run_ops(dut, ops)
    last_rows = len(matrix) - (goal is Goal.TRANSPOSED) - last_chunk * lanes
    masks = (2**lanes - 1, LANES), (2**last_rows - 1, LANES)
    shape = (len(matrix[0]) - 1, 8), (unknowns - 1, 8), (goal, 2)
    dut.system_i.value = join([(in_key, 1), (shelf, 4), (last_chunk, 3), *masks, *shape])
    await pulse(dut, dut.start_i)
    dut.system_i.value = 0


async def finish(dut, timing, denials):
    """Return what comes out until the unit is idle, and add to `timing` what its ports show."""
    values, denied = [], 0
    while True:
        denied = max(denied - 1, 0) or random.choice(WAITS) * (random.random() < denials)
        dut.denied_i.value = denied > 0
        await RisingEdge(dut.clk_i)
        timing.append((int(dut.wants_o.value), int(dut.value_valid_o.value)))
        if dut.value_valid_o.value:
            values.append(int(dut.value_o.value))
        if not dut.busy_o.value:
            return values


async def ask(dut, timing, denials, row=0):
    dut.row_i.value = row
    await pulse(dut, dut.answer_i)
    return await finish(dut, timing, denials)


async def invert(dut, matrix, goal, denials=0.0):
    """Check the inverse of [M | k]. Return the cycles at which anything showed at the ports."""
    size, timing = len(matrix), []
    stored = list(zip(*matrix, strict=True)) if goal is Goal.TRANSPOSED else matrix
    await begin(dut, stored, size, goal, LANES)
    assert await finish(dut, timing, denials) == []
    assert dut.rank_o.value == size
    joined = [
        [*row[:size], *(int(i == j) for j in range(size)), -row[size] % Q]
        for i, row in enumerate(matrix)
    ]
    for i, row in enumerate(model.gf31_gauss_jordan(joined).reduced):
        assert [cell % Q for cell in await ask(dut, timing, denials, i)] == list(row[size:])
    return tuple(timing)


async def eliminate(dut, matrix, unknowns=None, kernel=False, lanes=LANES, denials=0.0):
    """Check the rank and the answer. Return the cycles at which anything showed at the ports."""
    unknowns, timing = unknowns or len(matrix[0]), []
    await begin(dut, matrix, unknowns, Goal.KERNEL if kernel else Goal.SOLUTIONS, lanes)
    answer = await finish(dut, timing, denials)
    if kernel or unknowns < len(matrix[0]):
        answer += await ask(dut, timing, denials)

    matrix = [[cell % Q for cell in row] for row in matrix]
    left = model.gf31_gauss_jordan([row[:unknowns] for row in matrix])
    assert dut.rank_o.value == left.rank
    assert len(answer) == unknowns * (1 if kernel else len(matrix[0]) - unknowns)
    if kernel and left.rank == unknowns - 1:
        assert answer == [-cell % Q for cell in left.kernel]
    if not kernel and left.rank == unknowns:
        solutions = list(zip(*model.gf31_gauss_jordan(matrix).reduced, strict=True))[unknowns:]
        assert answer == [cell for solution in solutions for cell in solution]
    return tuple(timing)


@bench_test
async def solves_small_systems_in_equal_cycles(dut):
    await m31.start(dut)
    for size, sides in ((1, 1), (2, 0), (5, 2), (9, 9)):
        shape = size, size + sides
        backwards = [[int(i + j == size - 1) for j in range(size + sides)] for i in range(size)]
        zeros = [[random.choice((0, Q)) for _ in range(size + sides)] for _ in range(size)]
        matrices = ranked(*shape), dense(*shape), sparse(*shape), sparse(*shape), backwards, zeros
        assert len({await eliminate(dut, matrix, size) for matrix in matrices}) == 1


@bench_test
async def finds_a_free_variable_in_any_column(dut):
    await m31.start(dut)
    size = 8
    matrices = [with_free_column(ranked(size, size), free) for free in range(size)]
    matrices += [ranked(size, size), with_free_column(matrices[2], 5), sparse(size, size)]
    assert len({await eliminate(dut, matrix, kernel=True, lanes=3) for matrix in matrices}) == 1


@bench_test
async def finds_a_pivot_in_any_row(dut):
    await m31.start(dut)
    rows = CHUNKS * LANES
    for row in (0, 3, 4, 15, 16, 31, 32, 64, 127, 191):
        matrix = (
            [[0, 0]] * row + [[random.randrange(1, Q), element()]] + [[0, 0]] * (rows - row - 1)
        )
        await eliminate(dut, matrix, kernel=True)


@bench_test
async def eliminates_a_system_whose_passes_outlast_the_inverter(dut):
    await m31.start(dut)
    size = 40
    staircase = [
        [cell * (i + j >= size - 2) for j, cell in enumerate(row)]
        for i, row in enumerate(ranked(size, size))
    ]
    matrices = [
        with_free_column(m, random.randrange(size)) for m in (ranked(size, size), staircase)
    ]
    assert len({await eliminate(dut, matrix, kernel=True, lanes=14) for matrix in matrices}) == 1


@bench_test
@cocotb.parametrize(goal=[Goal.INVERSE, Goal.TRANSPOSED])
async def inverts_in_place_whatever_the_order_of_the_pivots(dut, goal):
    await m31.start(dut)
    for size in (2, 6):
        triangle = [
            [cell * (j >= i) for j, cell in enumerate(row)]
            for i, row in enumerate(ranked(size, size + 1))
        ]
        matrices = ranked(size, size + 1), triangle[::-1], random.sample(triangle, size)
        assert len({await invert(dut, matrix, goal) for matrix in matrices}) == 1


@bench_test
async def denied_turns_change_no_answer(dut):
    await m31.start(dut)
    for denials in (0.05, 0.3):
        matrix = with_free_column(ranked(7, 7), random.randrange(7))
        await eliminate(dut, matrix, kernel=True, lanes=3, denials=denials)
        await invert(dut, ranked(4, 5), Goal.INVERSE, denials)


@bench_test
async def a_clear_stops_it_and_leaves_no_trace(dut):
    await m31.start(dut)
    dumps = []
    for _ in range(2):
        await begin(dut, ranked(6, 7), 6, Goal.INVERSE, LANES)
        await ClockCycles(dut.clk_i, random.randrange(1, 300))
        await pulse(dut, dut.clear_i, 40)
        await ClockCycles(dut.clk_i, 12)
        assert not dut.busy_o.value
        # The selection comes from the array, whose memories are its owner's to wipe.
        state = dump_state(dut.u_eliminator)
        dumps.append({k: v for k, v in state.items() if k.rsplit(".")[-1] != "selection_i"})
    assert state_differences(*dumps) == []
    await eliminate(dut, with_free_column(ranked(6, 6), 3), kernel=True)


def test_m31_gauss_jordan():
    m31.run_on_top(__file__)
