"""The GF(2^31 - 1) array: random operations, back to back, against the golden model."""

import random

import cocotb

from cocotb_tests.common import m31
from cocotb_tests.common.m31 import ALL_LANES, LANES, ODD_HALF, Op, Q, Selection, element
from golden import model

# A few addresses, so that operations meet. Between them they set and clear every bit.
KEYS = (0, 0x155, 0x2AA, 0x3FF)
WORK = (0, 1, 0xAA, 0x155, 0x100, 0x1FF)
HELD = range(16)
CELLS = [word + half for word in KEYS for half in (0, ODD_HALF)]
# FactorDistance and TermDistance, and from an add_key to the from_key that would share its read.
FACTOR_DISTANCE, TERM_DISTANCE, KEY_PORT_DISTANCE = 11, 6, 5


class Model:
    """The meaning of array_op_t, with no pipeline."""

    def __init__(self, ring):
        self.ring = ring
        self.key, self.work, self.held = {}, {}, {}
        self.x = self.sums = [0] * LANES

    def _held(self, op, lane):
        return self.held[lane, op.held_address[lane % 2]]

    def _x(self, op, lane):
        if op.from_key:
            return self.key[lane, op.x_cell]
        if op.rotate:
            ends_ring = (lane + 1) % self.ring == 0
            return self.x[lane + 1 - self.ring if ends_ring else min(lane + 1, LANES - 1)]
        return self._held(op, lane ^ 1) if op.crosses else 0

    def _sum(self, op, lane):
        y = self._held(op, lane) if op.from_held else 0
        if op.from_pair:
            y = self.key[lane, op.x_cell | ODD_HALF]
        z = self.sums[lane] if op.add_previous else 0
        if op.add_work or op.add_key:
            z = (self.key if op.add_key else self.work)[lane, op.z_cell]
        x = self.x[lane] + op.shared[lane % 2]
        return model.gf31_mul_add(x % Q, (y + op.addend[lane % 2]) % Q, z % Q)

    def _write(self, op, lane):
        result = self.work[lane, op.z_cell] if op.peek else 0 if op.blank else self.sums[lane]
        chosen = op.lanes >> lane & 1
        if chosen or op.everywhere:
            if op.write_work:
                self.work[lane, op.target] = result
            if op.write_key or op.write_pair:
                self.key[lane, op.target] = result
            if op.write_pair:
                self.key[lane, op.target | ODD_HALF] = op.side
        if op.capture or (op.store_side and chosen):
            self.held[lane, op.store_address] = result if op.capture else op.side
        return result

    def step(self, op):
        self.x = [self._x(op, lane) for lane in range(LANES)]
        self.sums = [self._sum(op, lane) for lane in range(LANES)]
        results = [self._write(op, lane) for lane in range(LANES)]
        for lane, result in enumerate(results):
            if op.lanes >> lane & 1 and (self.sums[lane] or not op.nonzero_only):
                return Selection(lane, result)
        return None


def fill():
    yield from (Op(store_side=True, store_address=at, side=1, lanes=ALL_LANES) for at in HELD)
    yield from (Op(write_work=True, everywhere=True, target=at) for at in WORK)
    yield from (Op(write_pair=True, everywhere=True, target=at) for at in KEYS)
    yield from [Op()] * FACTOR_DISTANCE


def random_op():
    x, y = random.choice(("key", "rotate", "crosses", None)), random.choice(("pair", "held", None))
    z = random.choice(("work", "key", "previous", None))
    bypass = random.choice(("peek", "blank", None, None)) if z in ("previous", None) else None
    write = random.choice(("work", "work", "key", "pair", None))
    store = random.choice(("side", "capture", None))
    return Op(
        shared=[element() * random.getrandbits(1) for _ in range(2)],
        addend=[element() * random.getrandbits(1) for _ in range(2)],
        from_key=x == "key",
        rotate=x == "rotate",
        crosses=x == "crosses",
        x_cell=random.choice(CELLS) if x == "key" else 0,
        from_pair=y == "pair" and x == "key",
        from_held=y == "held",
        held_address=random.choices(HELD, k=2),
        add_work=z == "work",
        add_key=z == "key",
        add_previous=z == "previous",
        z_cell=random.choice(CELLS if z == "key" else WORK),
        peek=bypass == "peek",
        blank=bypass == "blank",
        write_work=write == "work",
        write_key=write == "key",
        write_pair=write == "pair",
        everywhere=random.random() < 0.5,
        target=random.choice({"key": CELLS, "pair": KEYS}.get(write, WORK)),
        capture=store == "capture" and write != "pair",
        report=random.random() < 0.9,
        nonzero_only=random.random() < 0.5,
        store_side=store == "side" and write != "key",
        store_address=random.choice(HELD),
        side=element(),
        lanes=random.getrandbits(LANES) << random.randrange(LANES) & ALL_LANES,
    )


def may_follow(op, older, distance):
    """Whether the rules of array_op_t let `op` come this many cycles after `older`."""

    def wrote_key(cell):
        return (older.write_key or older.write_pair) and not (older.target ^ cell) % ODD_HALF

    wrote_held = (older.capture or older.store_side) and older.store_address in op.held_address
    wrote_factor = (op.from_key and wrote_key(op.x_cell)) or (
        (op.from_held or op.crosses) and wrote_held
    )
    wrote_term = (op.add_key and wrote_key(op.z_cell)) or (
        (op.add_work or op.peek) and older.write_work and older.target == op.z_cell
    )
    return not (
        (wrote_factor and distance < FACTOR_DISTANCE)
        or (wrote_term and distance < TERM_DISTANCE)
        or (op.from_key and older.add_key and distance == KEY_PORT_DISTANCE)
        or ((older.peek or older.blank) and distance == 1 and not op.add_previous)
    )


@cocotb.test(timeout_time=1, timeout_unit="ms")
@cocotb.parametrize(ring=[7, 8, 9])
async def random_operations_match_the_model(dut, ring):
    await m31.start(dut)
    dut.ring_i.value = 1 << ring - 7
    ops = list(fill())
    while len(ops) < 1000:
        op = random_op()
        if all(may_follow(op, ops[-back], back) for back in range(1, FACTOR_DISTANCE)):
            ops.append(op)
    ops.append(Op(add_previous=True))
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
        start = Op([first] * 2, [1] * 2)
        search = Op([second] * 2, [1] * 2, add_previous=True, report=True, nonzero_only=True)
        total = (first + second) % Q
        expected = Selection(0, total) if total else None
        assert await m31.run_ops(dut, [start, search._replace(lanes=1)]) == [expected]


def test_m31_array():
    m31.run_on_top(__file__)
