"""The mlkem core's datapath units against the golden model.

The units that only move words or give orders are tested in the whole core.
"""

import hashlib
import random
from collections import deque
from itertools import batched, product

import cocotb
from cocotb.triggers import ClockCycles, FallingEdge

from api.packets import to_bytes, to_words
from cocotb_tests.mlkem.mlkem_inputs import Q
from cocotb_tests.support.helpers import pulse, start
from cocotb_tests.support.runner import run_bench
from flow import sources
from golden import mlkem

bench_test = cocotb.test(timeout_time=1, timeout_unit="ms")

# As in pqa_mlkem_pkg.sv.
FORMATS = [1, 4, 5, 10, 11, 12, "eta2", "eta3"]
TO_ADDENDS, TO_MESSAGE, TO_ADDENDS_WITH_MESSAGE = 1, 2, 3
LOG_START, LOG_LATENCY = 16, 3
IN_ORDER = list(range(64))
ALTERNATING = [cycle // 2 + cycle % 2 * 32 for cycle in range(64)]
NTT_LATENCY = 127


def pack(coefficients):
    return sum(value << 12 * n for n, value in enumerate(coefficients))


def frame(polynomial, order):
    return [pack(polynomial[4 * at : 4 * at + 4]) for at in order]


def polynomials_of(values):
    return [[*some, *[0] * (256 - len(some))] for some in batched(values, 256)]


async def begin(dut):
    """Flush the random state out, as a wipe does. Benches act between rising edges."""
    await start(dut)
    await pulse(dut, dut.clear_i, 2)
    await ClockCycles(dut.clk_i, 2 * NTT_LATENCY)
    await pulse(dut, dut.clear_i)
    await ClockCycles(dut.clk_i, 2)
    await FallingEdge(dut.clk_i)


async def strobe(dut, signal):
    signal.value = 1
    await FallingEdge(dut.clk_i)
    signal.value = 0


async def stream(dut, quads, *outputs):
    """Send quads, or None for a gap, then drain. Return the outputs' values in each cycle."""
    quads, seen = [None, *quads, *[None] * (NTT_LATENCY + 2)], []
    for quad, following in zip(quads, [*quads[1:], None], strict=True):
        dut.quad_i.value, dut.valid_i.value = quad or 0, following is not None
        await FallingEdge(dut.clk_i)
        seen.append([int(output.value) for output in outputs])
    return seen


@bench_test
async def products_are_reduced(dut):
    await begin(dut)
    edges = (0, 1, 2, Q // 2, Q - 2, Q - 1)
    cases = [([a] * 8, [b] * 8) for a, b in product(edges, edges)]
    cases += [([Q - 1, *[4095] * 7],) * 2]
    for low in (0, 3000):
        for _ in range(1000):
            cases.append(
                [[random.randrange(low, Q), *random.choices(range(low, 4096), k=7)] for _ in "ab"]
            )
    seen = []
    for a, b in cases + [([0], [0])] * 10:
        dut.a_i.value, dut.b_i.value = pack(a), pack(b)
        await FallingEdge(dut.clk_i)
        seen.append((int(dut.product_o.value), int(dut.dot_o.value)))
    for n, (a, b) in enumerate(cases):
        assert seen[n + 5][0] == a[0] * b[0] * pow(4096, -1, Q) % Q
        assert seen[n + 9][1] == sum(x * y for x, y in zip(a, b, strict=True)) % Q


@bench_test
async def transforms_take_frames_at_any_distance(dut):
    await begin(dut)

    def negated_inverse(f):
        return [-x % Q for x in mlkem.inverse_ntt(f)]

    for transform, orders, ports in (
        (mlkem.ntt, (ALTERNATING, IN_ORDER), (dut.forward_valid_o, dut.forward_o)),
        (mlkem.inverse_ntt, (IN_ORDER, ALTERNATING), (dut.inverse_valid_o, dut.inverse_o)),
        (negated_inverse, (IN_ORDER, ALTERNATING), (dut.inverse_valid_o, dut.inverse_o)),
    ):
        dut.negate_i.value = transform is negated_inverse
        edges = [[Q - 1] * 256, [0] * 255 + [1], [0, 0, Q - 1, Q - 1] * 64]
        randoms = [random.choices(range(Q), k=256) for _ in range(4)]
        quads, expected = [], []
        for f, gap in zip(edges + randoms, (0, 1, 0, 31, 2, 33, 0), strict=True):
            quads += frame(f, orders[0]) + [None] * gap
            expected += frame(transform(f), orders[1]) + [None] * gap
        seen = await stream(dut, quads, *ports)
        for n, quad in enumerate([*expected, None], NTT_LATENCY):
            assert (seen[n - 1][0], seen[n][1]) == (quad is not None, quad or 0)


@bench_test
async def every_coefficient_compresses_and_encodes(dut):
    await begin(dut)
    for bits in FORMATS[:6]:
        polynomials = polynomials_of(random.sample(range(Q), Q))
        dut.format_i.value, dut.times_i.value = FORMATS.index(bits), len(polynomials)
        await strobe(dut, dut.encode_i)
        quads = [quad for f in polynomials for quad in frame(f, ALTERNATING)]
        log, cursor = {}, 0
        for (write,) in await stream(dut, quads, dut.word_o):
            if write:
                place = cursor + (write >> 64) % 32
                log[place] = write % 2**64
                cursor = place + 1 if write >> 69 & 1 else cursor
                assert cursor - 1 in log
        assert to_bytes([log[at] for at in range(cursor)]) == b"".join(
            mlkem.encode(f if bits == 12 else mlkem.compress(f, bits), bits) for f in polynomials
        )


async def decode(dut, data, layout, count, target=TO_ADDENDS):
    """Decode from a log that is written meanwhile, and is all ones beyond. Return the addends."""
    dut.format_i.value, dut.times_i.value = FORMATS.index(layout), count
    dut.target_i.value, dut.filled_i.value = target, LOG_START
    await strobe(dut, dut.decode_i)
    words, filled, quads, idle = [0] * LOG_START + to_words(data), LOG_START, [], 0
    in_flight = deque([0] * LOG_LATENCY)
    while idle < 100:
        filled = min(filled + (random.random() < 0.6), len(words))
        address = int(dut.read_address_o.value)
        in_flight.append(words[address] if address < filled else 2**64 - 1)
        dut.filled_i.value, dut.word_i.value = filled, in_flight.popleft()
        await FallingEdge(dut.clk_i)
        idle = 0 if dut.addend_valid_o.value or filled < len(words) else idle + 1
        if dut.addend_valid_o.value:
            quads.append(int(dut.addend_o.value))
    return quads


@bench_test
async def every_field_decodes_and_decompresses(dut):
    await begin(dut)
    for bits in FORMATS[:6]:
        values = random.sample(range(2**bits), min(2**bits, 2048)) * max(1, 256 >> bits)
        polynomials = polynomials_of(values)
        data = b"".join(mlkem.encode(f, bits) for f in polynomials)
        wanted = [f if bits == 12 else mlkem.decompress(f, bits) for f in polynomials]
        quads = await decode(dut, data, bits, len(polynomials))
        assert quads == [quad for f in wanted for quad in frame(f, ALTERNATING)]


@bench_test
async def noise_is_sampled_with_and_without_a_message(dut):
    await begin(dut)
    message = random.randbytes(32)
    assert await decode(dut, message, 1, 1, TO_MESSAGE) == []
    for eta in (2, 3):
        data = mlkem.encode([n % 4**eta for n in range(256)], 2 * eta)
        noise = mlkem.sample_cbd(data, eta)
        assert await decode(dut, data, f"eta{eta}", 1) == frame(noise, ALTERNATING)
    data = random.randbytes(128)
    pairs = zip(
        mlkem.sample_cbd(data, 2), mlkem.decompress(mlkem.decode(message, 1), 1), strict=True
    )
    wanted = frame([(e + mu) % Q for e, mu in pairs], ALTERNATING)
    assert await decode(dut, data, "eta2", 1, TO_ADDENDS_WITH_MESSAGE) == wanted


async def sample(dut, data):
    """Return the quads that the sampler writes, and whether it says that they are enough."""
    words = [word for three in batched(to_words(data), 3) for word in (*three, None)]
    quads, verdicts = [], []
    for n, word in enumerate(words + [None] * 8):
        dut.word_i.value, dut.sample_i.value = word or 0, word is not None
        dut.last_i.value = n == len(words) - 2
        await FallingEdge(dut.clk_i)
        if write := int(dut.sampled_o.value):
            assert (write >> 48) % 64 == len(quads)
            quads.append(write % 2**48)
        if dut.ended_o.value:
            verdicts.append(bool(dut.filled_o.value))
    (filled,) = verdicts
    return quads, filled


@bench_test
async def the_matrix_is_sampled_to_the_last_candidate(dut):
    await begin(dut)
    rho = random.randbytes(32)
    quads, filled = await sample(dut, hashlib.shake_128(rho + b"\2\1").digest(5 * 168))
    assert filled
    assert quads == frame(mlkem.sample_matrix(rho, 1, 2)[0], IN_ORDER)
    total = 3 * mlkem.BLOCK_CANDIDATES
    for good in (0, 255, 256, 257, total):
        candidates = random.choices((0, 1, Q - 1, 1234), k=good)
        candidates += random.choices((Q, 4095), k=total - good)
        last = candidates.pop(0)
        candidates = [*random.sample(candidates, total - 1), last]
        quads, filled = await sample(dut, pack(candidates).to_bytes(3 * total // 2, "little"))
        assert filled == (good >= 256)
        assert quads == frame([x for x in candidates if x < Q], range(min(good // 4, 64)))


def test_mlkem_units():
    top = "pqa_mlkem_units_top"
    files = [*sources.core("mlkem").files, f"cocotb_tests/mlkem/{top}.sv"]
    run_bench(__file__, top=top, extra_sources=files)
