"""The mlkem core's datapath units against the golden model.

The units that only move words or give orders are tested in the whole core, and proved in formal/.
"""

import hashlib
import random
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

# As in the core's two packages.
FORMATS = [4, 5, 10, 11, 12, "eta2", "eta3"]
ROW_MESSAGE, ROW_U, ROW_V, ROW_T = 0, 1, 2, 4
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
    dut.kind_i.value = ROW_U
    await pulse(dut, dut.park_i, 2)
    await pulse(dut, dut.halt_i, 3 * NTT_LATENCY)
    await pulse(dut, dut.park_i)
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
    for transform, orders, ports in (
        (mlkem.ntt, (ALTERNATING, IN_ORDER), (dut.forward_valid_o, dut.forward_o)),
        (mlkem.inverse_ntt, (IN_ORDER, ALTERNATING), (dut.inverse_valid_o, dut.inverse_o)),
    ):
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
    for kind, k, bits in (
        (ROW_V, 2, 4),
        (ROW_V, 4, 5),
        (ROW_U, 3, 10),
        (ROW_U, 4, 11),
        (ROW_T, 3, 12),
    ):
        for polynomials in batched(polynomials_of(random.sample(range(Q), Q)), 5):
            await strobe(dut, dut.halt_i)
            dut.kind_i.value, dut.last_column_i.value = kind, k - 1
            order = IN_ORDER if kind == ROW_T else ALTERNATING
            quads = [quad for f in polynomials for quad in frame(f, order)]
            words = {}
            for write, cursor in await stream(dut, quads, dut.word_o, dut.cursor_o):
                assert set(range(cursor % 256)) <= set(words), "the cursor is ahead of the words"
                if write >> 74:
                    words[(write >> 64) % 256] = write % 2**64
            assert to_bytes([words[at] for at in range(cursor % 256)]) == b"".join(
                mlkem.encode(f if bits == 12 else mlkem.compress(f, bits), bits)
                for f in polynomials
            )


@bench_test
async def every_coefficient_gives_its_bit_of_a_message_whenever_the_bus_is_granted(dut):
    await begin(dut)
    dut.kind_i.value = ROW_MESSAGE
    for number, f in enumerate(polynomials_of(random.sample(range(Q), Q))):
        dut.grant_i.value = number % 2
        seen = await stream(dut, frame(f, ALTERNATING), dut.seed_o)
        dut.grant_i.value = 1
        seen += await stream(dut, [], dut.seed_o)
        words = [((write >> 64) % 4, write % 2**64) for (write,) in seen if write]
        assert to_bytes([word for _, word in sorted(words)]) == mlkem.encode(
            mlkem.compress(f, 1), 1
        )
        assert dut.u_message.words_q.value == 0


async def decode(dut, data, layout):
    """Store a polynomial's bytes anywhere, and return the frame that they give."""
    words = to_words(data)
    first = random.randrange(256 - len(words))
    dut.format_i.value = FORMATS.index(layout)
    for address, word in enumerate(words, first):
        dut.address_i.value, dut.word_i.value = address, word
        await strobe(dut, dut.store_i)
    dut.address_i.value, dut.word_i.value = first, 0
    await strobe(dut, dut.decode_i)
    seen = await stream(dut, [], dut.decoded_valid_o, dut.decoded_o)
    assert not any(quad for valid, quad in seen if not valid)
    memory = dut.u_unpacker.g_string[int(isinstance(layout, str))].u_string.u_memory.u_ram.words_q
    assert not any(int(memory[256 + first + n].value) for n in range(len(words))), "not erased"
    return [quad for valid, quad in seen if valid]


@bench_test
async def every_field_decodes_and_decompresses(dut):
    await begin(dut)
    for bits in FORMATS[:4]:
        values = random.sample(range(2**bits), 2**bits) * max(1, 256 >> bits)
        for f in polynomials_of(values):
            quads = await decode(dut, mlkem.encode(f, bits), bits)
            assert quads == frame(mlkem.decompress(f, bits), ALTERNATING)


@bench_test
async def noise_is_sampled_from_every_pattern_of_coins(dut):
    await begin(dut)
    for eta in (2, 3):
        data = mlkem.encode([n % 4**eta for n in range(256)], 2 * eta)
        noise = mlkem.sample_cbd(data, eta)
        assert await decode(dut, data, f"eta{eta}") == frame(noise, ALTERNATING)


async def sample(dut, data):
    """Return the quads that the sampler writes, and whether it says that they are enough."""
    words = [word for three in batched(to_words(data), 3) for word in (*three, None)]
    quads = []
    for n, word in enumerate(words + [None] * 5):
        dut.word_i.value, dut.sample_i.value = word or 0, word is not None
        dut.last_i.value = n == len(words) - 1
        await FallingEdge(dut.clk_i)
        if dut.sampled_valid_o.value:
            assert dut.position_o.value == len(quads)
            quads.append(int(dut.sampled_o.value))
    return quads, bool(dut.filled_o.value)


@bench_test
async def the_matrix_is_sampled_to_the_last_candidate(dut):
    await begin(dut)
    rho = random.randbytes(32)
    quads, filled = await sample(dut, hashlib.shake_128(rho + b"\2\1").digest(5 * 168))
    assert filled
    assert quads == frame(mlkem.sample_matrix(rho, 1, 2)[0], IN_ORDER)
    for lowest in range(0, 4096, 256):
        candidates = range(lowest, lowest + 256)
        quads, _ = await sample(dut, pack(candidates).to_bytes(384, "little"))
        kept = [x for x in candidates if x < Q]
        assert quads == frame(kept, range(len(kept) // 4))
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
