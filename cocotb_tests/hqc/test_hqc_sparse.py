"""The hqc core's sampler and multiplier against the golden model.

The random bytes are chosen here, so the sampler meets repeats that no hash would give it. The
multiplier has three lanes; the core's bench has the usual ten.
"""

import random
from enum import IntEnum

import cocotb
from cocotb.triggers import FallingEdge

from api.packets import to_words
from api.schemes.hqc import HQC_SETS
from cocotb_tests.hqc.hqc_units import begin, choose, run_job, strobe, tick, words_of
from cocotb_tests.support.runner import run_bench
from golden import hqc

bench_test = cocotb.test(timeout_time=2, timeout_unit="ms")

# As in pqa_hqc_pkg.sv.
KEY_MARGIN = 32
Sample = IntEnum("Sample", "LIST_Y COUNT_X MARK_X LIST_R2 MARK_E MARK_R1 REPLACED UNMARK", start=0)
KEY_TIMES_FIRST, NOISE_TIMES_FIRST, ERASE_LIST = 0, 2, 4

LANES = 3
WINDOW_BITS = 224
SWEPT_WORDS = 1024
READ_LATENCY = 4


class Sampler:
    """Runs the program's jobs on given bytes, and notes the cycles of each."""

    def __init__(self, dut):
        self.dut, self.cycles, self.listed = dut, set(), []
        cocotb.start_soon(self._watch())

    async def _watch(self):
        while True:
            await tick(self.dut)
            if self.dut.listed_valid_o.value:
                self.listed.append(int(self.dut.listed_o.value))

    async def load(self, entry, stream):
        await choose(self.dut, entry)
        for address, word in enumerate(to_words(stream)):
            self.dut.stream_address_i.value, self.dut.word_i.value = address, word
            await strobe(self.dut, self.dut.stream_valid_i)

    async def run(self, *jobs):
        """Return the positions that the jobs listed."""
        self.listed.clear()
        for job in jobs:
            self.dut.job_i.value = job
            self.cycles.add(await run_job(self.dut, self.dut.sample_i, self.dut.sampling_o))
        await tick(self.dut, 2)
        return list(self.listed)

    async def take_marks(self):
        """The positions in the bitmap, whose words it then clears as the combiner would."""
        words = words_of(self.dut.u_bitmap.u_ram.words_q)
        marked = {at: word for at, word in enumerate(words) if word}
        found = []
        for at in [*marked, *[None] * READ_LATENCY]:
            found.append(int(self.dut.bitmap_o.value))
            self.dut.probe_i.value = 0 if at is None else 1 << 17 | at << 6
            await tick(self.dut)
        assert found[READ_LATENCY:] == list(marked.values())
        return {64 * at + i for at, word in marked.items() for i in range(64) if word >> i & 1}


def key_stream(entry, skips):
    """Candidates with `skips` useless ones among them: too large, or a repeat from 1 to 6 back."""
    limit, n = entry.candidate_limit, entry.n
    # Neighbours share a word of the bitmap, and x repeats some of y.
    y = [0, n - 1, *random.sample(range(64, 192), 20), *random.sample(range(192, n - 1), entry.w)]
    y = y[: entry.w]
    x = [y[-1], *y[:5], *random.sample(sorted(set(range(n)) - set(y)), entry.w - 6)]
    before = random.randint(0, skips)
    candidates = []
    for positions, count in ((y, before), (x, skips - before)):
        drawn = [
            p + n * random.choice((0, limit // n - 1, random.randrange(limit // n)))
            for p in positions
        ]
        for _ in range(count):
            at = random.randrange(1, len(drawn))
            repeat = drawn[max(at - random.randint(1, 6), 0)]
            drawn.insert(at, random.choice((limit, 2**24 - 1, repeat, repeat)))
        candidates += drawn
    stream = b"".join(z.to_bytes(3, "little") for z in candidates)
    return stream + random.randbytes(3 * KEY_MARGIN)


@bench_test
async def keys_skip_large_and_repeated_candidates_in_equal_time(dut):
    await begin(dut, SWEPT_WORDS)
    sampler = Sampler(dut)
    for entry in HQC_SETS:
        sampler.cycles.clear()
        for skips in (0, random.randint(1, KEY_MARGIN), KEY_MARGIN, KEY_MARGIN + 1):
            stream = key_stream(entry, skips)
            y, read = hqc.key_list(entry.name, stream)
            x, _ = hqc.key_list(entry.name, stream[3 * read :])
            await sampler.load(entry, stream)
            listed = await sampler.run(
                Sample.LIST_Y, Sample.UNMARK, Sample.COUNT_X, Sample.UNMARK, Sample.MARK_X
            )
            marks = await sampler.take_marks()
            assert bool(dut.starved_o.value) == (skips > KEY_MARGIN)
            assert skips > KEY_MARGIN or (listed, marks) == (y, set(x))
        assert len(sampler.cycles) == 1


def noise_bytes(entry, position_for):
    """Bytes with which item i draws position_for(i), which must be from i to n - 1."""
    draws = (-(-((position_for(i) - i) << 32) // (entry.n - i)) for i in range(entry.r))
    return b"".join(z.to_bytes(4, "little") for z in draws)


def noise_streams(entry):
    n, r = entry.n, entry.r
    yield random.randbytes(4 * r)
    yield b"\xff" * (4 * r)
    yield bytes(4 * r)
    # Each item is replaced only because the one a few places on was.
    for step in (1, 2, 3):
        yield noise_bytes(entry, lambda i, step=step: i + step if i < r - 4 else n - 1)
    yield noise_bytes(entry, lambda i: i + random.randrange(6))
    yield noise_bytes(entry, lambda i: random.randrange(i, r + 2))
    yield noise_bytes(entry, lambda i: random.choice((r - 2, n - 1)) if i < r - 2 else n - 1)


@bench_test
async def noise_replaces_repeats_in_equal_time(dut):
    await begin(dut, SWEPT_WORDS)
    sampler = Sampler(dut)
    for entry in HQC_SETS:
        sampler.cycles.clear()
        streams = list(noise_streams(entry))
        random.shuffle(streams)
        for r2, e, r1 in zip(streams[::3], streams[1::3], streams[2::3], strict=True):
            await sampler.load(entry, r2 + e + r1)
            listed = await sampler.run(Sample.LIST_R2, Sample.UNMARK)
            assert listed[::-1] == hqc.noise_list(entry.name, r2)
            for job, stream in ((Sample.MARK_R1, r1), (Sample.MARK_E, e)):
                assert await sampler.run(job, Sample.REPLACED) == []
                assert await sampler.take_marks() == set(hqc.noise_list(entry.name, stream))
        assert len(sampler.cycles) == 1


async def multiply(dut, entry, dense, positions):
    """The whole product waits in the queue before it is read."""
    await strobe(dut, dut.fill_i)
    for word in to_words(dense):
        if random.random() < 0.1:
            await tick(dut)
        dut.word_i.value = word
        await strobe(dut, dut.operand_valid_i)
    for position in positions:
        dut.position_i.value = position
        await strobe(dut, dut.position_valid_i)
    assert not dut.filling_o.value

    dut.job_i.value = KEY_TIMES_FIRST if len(positions) == entry.w else NOISE_TIMES_FIRST
    cycles = await run_job(dut, dut.multiply_i, dut.multiplying_o)
    assert cycles == -(-entry.n // WINDOW_BITS) * -(-len(positions) // LANES)
    dut.job_i.value = ERASE_LIST
    await run_job(dut, dut.multiply_i, dut.multiplying_o)
    await tick(dut, 10)

    count, product = len(to_words(dense)), 0
    for step in range(count + READ_LATENCY):
        assert bool(dut.product_ready_o.value) == (step < count)
        if step >= READ_LATENCY:
            product |= int(dut.product_o.value) << 64 * (step - READ_LATENCY)
        dut.pop_i.value = step < count
        await tick(dut)
    if dut.queue_busy_o.value:
        await FallingEdge(dut.queue_busy_o)
    await tick(dut, 2)
    assert not any(words_of(dut.u_queue.u_memory.u_ram.words_q))
    return (product % (1 << entry.n)).to_bytes(entry.polynomial_bytes, "little")


@bench_test
async def products_match_at_every_shift_and_wrap(dut):
    await begin(dut, SWEPT_WORDS)
    small, medium, large = HQC_SETS
    for entry, weight in ((large, large.w), (small, small.r), (medium, medium.w), (small, small.w)):
        await choose(dut, entry)
        n = entry.n
        # Position 1 makes the first window start at the operand's very last bit.
        edges = [0, 1, WINDOW_BITS - 1, WINDOW_BITS, WINDOW_BITS + 1, n - WINDOW_BITS, n - 1]
        shifts = [256 * random.randrange(1, n // 256 - 1) + 17 * i for i in range(16)]
        positions = edges + shifts
        positions += random.sample(sorted(set(range(n)) - set(positions)), weight - len(positions))
        random.shuffle(positions)
        dense = random.randbytes(entry.polynomial_bytes - 1) + b"\xff"  # spare bits are ignored
        found = await multiply(dut, entry, dense, positions)
        assert found == hqc.multiply(entry.name, dense, positions), entry.name


def test_hqc_sparse():
    top = "pqa_hqc_sparse_top"
    files = [f"cocotb_tests/hqc/{top}.sv"]
    run_bench(__file__, top=top, extra_sources=files, parameters={"Lanes": LANES})
