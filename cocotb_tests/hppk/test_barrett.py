"""Barrett reduction on pqa_engine, with its constant from the divider, against the golden model.

The bench plays the ROM, the feeder and the sender, so it can run programs of its own.
"""

import random
from io import BytesIO

import cocotb
from cocotb.triggers import ClockCycles, RisingEdge

from api.packets import to_words
from api.schemes.hppk import PRIME_OFFSET
from cocotb_tests.support.helpers import pulse, start
from cocotb_tests.support.runner import run_bench
from golden import model
from rtl.hppk.assembler import barrett
from rtl.hppk.assembler.barrett import Modulus
from rtl.hppk.assembler.isa import BASE, LANES, LATENCY, LIMB_BITS, PROGRAM, THREADS
from rtl.hppk.assembler.program import Program
from rtl.hppk.assembler.rom import Rom
from rtl.hppk.assembler.values import Number

FLUSH_CYCLES = 16
WAIT_CYCLES = 4000  # several times the longest program here, or a wipe
EACH_LANE = [1 << lane for lane in range(LANES)]


class Engine:
    def __init__(self, dut):
        self.dut, self.rom, self.thread = dut, Rom(), 0

    async def start(self):
        dut = self.dut
        await start(dut)
        cocotb.start_soon(self._serve_rom())
        dut.flush_i.value = 1
        await ClockCycles(dut.clk_i, FLUSH_CYCLES)
        dut.flush_i.value = 0
        await self._wait_while(lambda: dut.dirty_o.value, "the wipe")

    async def _wait_while(self, is_busy, work):
        for _ in range(WAIT_CYCLES):
            if not is_busy():
                return
            await RisingEdge(self.dut.clk_i)
        raise AssertionError(f"still busy with {work} after {WAIT_CYCLES} cycles")

    async def _serve_rom(self):
        def word(table, address):
            return table[int(address.value)] if int(address.value) < len(table) else 0

        dut, code = self.dut, [0, 0, 0]
        while True:
            await RisingEdge(dut.clk_i)
            dut.step_i.value = word(self.rom.steps, dut.step_address_o)
            dut.code_i.value, *code = *code, word(self.rom.code, dut.code_address_o)
            dut.constant_i.value = word(list(self.rom.constants), dut.constant_address_o)

    async def _pulse_thread(self, port):
        port.value = 1 << self.thread
        await RisingEdge(self.dut.clk_i)
        port.value = 0

    async def _feed(self, data):
        dut = self.dut
        for word in to_words(data):
            await self._wait_while(
                lambda: not dut.input_room_o.value or random.random() < 0.3, "earlier input"
            )
            dut.word_i.value = word << 5 | 8 << 1  # word_t: a full word, not the last
            await pulse(dut, dut.input_push_i)

    async def _read(self, send):
        dut = self.dut
        dut.result_read_i.value = (THREADS << send.lane | self.thread) << 7 | send.limb.address
        await ClockCycles(dut.clk_i, 5)
        return int(dut.result_o.value).to_bytes(send.count, "little")

    async def run(self, program, records, sizes):
        """Give each lane a record of (value, size), and return each lane's results."""
        dut = self.dut
        dut.program_i.value, dut.has_input_i.value = PROGRAM.pack(**self.rom.add(program)), 1
        await self._pulse_thread(dut.start_i)
        await self._feed(b"".join(x.to_bytes(n, "little") for lane in records for x, n in lane))
        await RisingEdge(dut.clk_i)
        await self._wait_while(lambda: int(dut.u_issue.active_q.value), "the program")
        await ClockCycles(dut.clk_i, LATENCY)
        output = BytesIO(b"".join([await self._read(send) for send in program.sends]))
        await self._pulse_thread(dut.retire_i)
        await ClockCycles(dut.clk_i, 2)
        self.thread = (self.thread + 1) % THREADS
        return [[int.from_bytes(output.read(size), "little") for size in sizes] for _ in records]


def send_all(program, results, sizes):
    for lane in range(LANES):
        for result, size in zip(results, sizes, strict=True):
            program.send(result, size, lane)


def near_multiples(modulus, top):
    """Values whose fraction is nearest to 0 or to 1, where an error would show first."""
    multiples = (0, modulus, top - top % modulus, modulus * random.randint(0, top // modulus))
    return min(top, max(0, random.choice(multiples) + random.choice((-1, 0, 1))))


@cocotb.test(timeout_time=10, timeout_unit="ms")
async def run_time_moduli(dut):
    engine = Engine(dut)
    await engine.start()
    for size in (9, 13, 17, 18, 26, 34):
        bits, program = 8 * size, Program()
        sizes = [size, 2 * size]
        with program.block("reduce and divide", last=True):
            modulus, x = program.take_each(sizes, EACH_LANE)
            quotient = Number.fresh(BASE - 1)
            for lane in range(LANES):
                barrett.start_division(program, modulus, lane)
                barrett.finish_division(program, quotient, 1 << lane)
            ring = barrett.run_time_modulus(program, modulus, quotient, modulus.bound**3)
            remainder = ring.reduce(x)
            send_all(program, [remainder, ring.scaled_quotient(remainder, 2 * bits)], sizes)

        top = (1 << bits) - 1
        # The divider sees one limb: the fourth modulus has the most beyond it.
        edges = [top, top - 2, top // 2 + 2, top // 2 + 1 + (top >> LIMB_BITS) | 1]
        for trial in range(6):
            moduli = edges if trial % 2 else [random.getrandbits(bits) | edges[2] for _ in edges]
            values = [near_multiples(m, (1 << 2 * bits) - 1) for m in moduli]
            values[trial % LANES] = random.getrandbits(2 * bits)
            records = [
                list(zip(pair, sizes, strict=True)) for pair in zip(moduli, values, strict=True)
            ]
            for m, value, got in zip(
                moduli, values, await engine.run(program, records, sizes), strict=True
            ):
                expected = model.divmod(value, m)[1]
                assert got == [expected, -model.divmod(-expected << 2 * bits, m)[0]], (m, value)


@cocotb.test(timeout_time=10, timeout_unit="ms")
async def constant_moduli(dut):
    engine = Engine(dut)
    await engine.start()
    for size, offset in PRIME_OFFSET.items():
        top, program = (1 << 8 * size) - 1, Program()
        p = top + 1 - offset
        field = Modulus.constant(program, p)
        with program.block("multiply", last=True):
            a, b, c = program.take_each([size] * 3, EACH_LANE)
            a_over_p = field.fraction(field.over(a), top)
            results = [
                field.product(a, b),
                field.reduce(a * b),
                field.reduce(c - a * b),
                field.remainder(field.over(c) - a_over_p * b),
            ]
            send_all(program, results, [size] * len(results))
        for _ in range(12):
            choices = (0, 1, p - 1, p, top, random.randint(0, top), random.randint(0, top))
            operands = [random.choices(choices, k=3) for _ in range(LANES)]
            records = [[(x, size) for x in lane] for lane in operands]
            for (x, y, z), got in zip(
                operands, await engine.run(program, records, [size] * 4), strict=True
            ):
                product = model.divmod(model.mul_add(x, y), p)[1]
                difference = model.divmod(model.mul_add(-x, y, z), p)[1]
                assert got == [product, product, difference, difference], (p, x, y, z)


def test_barrett():
    run_bench(__file__, unit="engine")
