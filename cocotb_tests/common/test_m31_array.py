"""The GF(2^31 - 1) array: random operations, back to back, against the golden model."""

import random

import cocotb

from cocotb_tests.common import m31
from cocotb_tests.common.m31 import ALL_LANES, CANDIDATE_DELAY, LANES, Op, Q, Selection, element
from golden import model

# A few addresses, so that operations meet. Between them they set and clear every bit.
KEYS = (0, 0x155, 0x2AA, 0x3FF)
WORK = (0, 1, 0xAA, 0x155, 0x100, 0x1FF)
HELD = range(16)
# The least distances from a write to a read of the same word.
KEY_DISTANCE, WORK_DISTANCE = 3, 5


class Model:
    """The meaning of array_op_t, with no pipeline."""

    def __init__(self, ring):
        self.ring = ring
        self.key, self.work, self.held = {}, {}, {}
        self.x = self.results = [0] * LANES

    def _x(self, op, lane):
        if op.from_key:
            return self.key[lane, op.key_address][op.key_half]
        if op.rotate:
            ends_ring = (lane + 1) % self.ring == 0
            return self.x[lane + 1 - self.ring if ends_ring else min(lane + 1, LANES - 1)]
        return op.shared[lane % 2]

    def _held(self, op, lane):
        if op.store_side and op.lanes >> lane & 1:
            self.held[lane, op.store_address] = op.side
        return self.held[lane, op.held_address[lane % 2]]

    def _step_lane(self, op, lane, held):
        chosen = op.lanes >> lane & 1
        if op.write_key and chosen:
            self.key[lane, op.key_address] = op.shared[lane % 2], op.side
        x = self.x[lane] + op.crosses * held[lane ^ 1]
        y = held[lane] + op.addend[lane % 2]
        z = self.work[lane, op.work_address] if op.add_work else 0
        result = model.gf31_mul_add(x % Q, y % Q, self.results[lane] if op.add_previous else z)
        if op.write_all or (op.write_lanes and chosen):
            self.work[lane, op.work_address] = result
        if op.capture:
            self.held[lane, op.store_address] = result
        return result

    def step(self, op):
        self.x = [self._x(op, lane) for lane in range(LANES)]
        held = [self._held(op, lane) for lane in range(LANES)]
        self.results = [self._step_lane(op, lane, held) for lane in range(LANES)]
        for lane, result in enumerate(self.results):
            if op.lanes >> lane & 1 and (result or not op.nonzero_only):
                return Selection(lane, result)
        return None


def fill():
    yield from (Op(store_side=True, store_address=at, side=1, lanes=ALL_LANES) for at in HELD)
    yield from (Op(write_all=True, work_address=at) for at in WORK)
    yield from (Op(write_key=True, key_address=at, lanes=ALL_LANES) for at in KEYS)
    yield from [Op()] * CANDIDATE_DELAY


def random_op():
    x, z = random.choice(("shared", "key", "rotate", "zero")), random.randrange(3)
    write, store = random.randrange(3), random.choice(("side", "side", "key", "capture", None))
    return Op(
        shared=[element() if x == "shared" else 0 for _ in range(2)],
        from_key=x == "key" and store != "key",
        rotate=x == "rotate",
        key_address=random.choice(KEYS),
        key_half=random.getrandbits(1),
        held_address=random.choices(HELD, k=2),
        crosses=random.random() < 0.5,
        addend=[element() * random.getrandbits(1) for _ in range(2)],
        add_work=z == 1,
        add_previous=z == 2,
        work_address=random.choice(WORK),
        write_all=write == 1,
        write_lanes=write == 2,
        capture=store == "capture",
        report=random.random() < 0.9,
        nonzero_only=random.random() < 0.5,
        store_side=store == "side",
        write_key=store == "key",
        store_address=random.choice(HELD),
        side=element(),
        lanes=random.getrandbits(LANES) << random.randrange(LANES) & ALL_LANES,
    )


def may_follow(op, older, distance):
    """Whether the rules of array_op_t let `op` come this many cycles after `older`."""
    held = [*op.held_address, *[op.store_address] * op.store_side]
    wrote_work = (older.write_all or older.write_lanes) and older.work_address == op.work_address
    wrote_key = older.write_key and older.key_address == op.key_address
    return not (
        (op.add_work and wrote_work and distance < WORK_DISTANCE)
        or (op.from_key and wrote_key and distance < KEY_DISTANCE)
        or (older.capture and older.store_address in held and distance < CANDIDATE_DELAY)
        or (op.store_side and older.capture and distance == CANDIDATE_DELAY)
        or (op.store_side and older.write_key and distance == 1)
    )


@cocotb.test(timeout_time=1, timeout_unit="ms")
@cocotb.parametrize(ring=[7, 8, 9])
async def random_operations_match_the_model(dut, ring):
    await m31.start(dut)
    dut.ring_i.value = 1 << ring - 7
    ops = list(fill())
    while len(ops) < 1000:
        op = random_op()
        if all(may_follow(op, ops[-back], back) for back in range(1, CANDIDATE_DELAY + 1)):
            ops.append(op)
    lanes = Model(ring)
    expected = [lanes.step(op) for op in ops]
    reported = [selection for op, selection in zip(ops, expected, strict=True) if op.report]
    assert await m31.run_ops(dut, ops) == reported


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def every_form_of_zero_is_passed_over(dut):
    """The accumulator may hold 0, q or 2q. Next to them lie 1 and -1."""
    await m31.start(dut)
    await m31.run_ops(dut, list(fill()))
    for first, second in ((0, 0), (0, Q), (Q, Q), (1, Q - 1), (Q, 1), (Q, Q - 1), (0, 1)):
        search = Op([second] * 2, add_previous=True, report=True, nonzero_only=True, lanes=1)
        total = (first + second) % Q
        expected = Selection(0, total) if total else None
        assert await m31.run_ops(dut, [Op([first] * 2), search]) == [expected]


def test_m31_array():
    m31.run_on_top(__file__)
