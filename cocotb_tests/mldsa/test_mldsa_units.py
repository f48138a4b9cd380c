"""The mldsa core's datapath units against the golden model, on the edges of FIPS 204's ranges."""

import hashlib
import random
from collections import deque
from itertools import batched, product

import cocotb
from cocotb.triggers import ClockCycles, FallingEdge

from api.packets import to_bytes, to_words
from api.schemes.mldsa import MLDSA_SETS, Q
from cocotb_tests.support.helpers import dump_state, start, state_differences
from cocotb_tests.support.runner import run_bench
from golden import mldsa

bench_test = cocotb.test(timeout_time=2, timeout_unit="ms")

# As in the core's packages.
S1, S2, T0, T1, Z, W1 = range(6)
KEY, COMMITMENT, RESPONSE, HINT, VERIFY = range(5)
MULTIPLIER_LATENCY, DOT_LATENCY, ROUNDER_LATENCY, PACKER_LATENCY = 6, 9, 11, 7
FORWARD_LATENCY, INVERSE_LATENCY = 144, 174
MONTGOMERY = 2**23
EDGES = (0, 1, 2, 2**13, 2**18 - 1, 2**18, Q // 2, Q // 2 + 1, 2**22, Q - 2**13, Q - 2, Q - 1)


def order(*bits):
    """Positions by cycle, given the cycle's bit that each bit of a position is, from the top."""
    return [sum((n >> bit & 1) << 5 - at for at, bit in enumerate(bits)) for n in range(64)]


IN_ORDER = order(5, 4, 3, 2, 1, 0)
FORWARD_ORDERS = order(3, 4, 5, 0, 1, 2), order(4, 5, 0, 1, 2, 3)
INVERSE_ORDERS = order(4, 3, 2, 1, 0, 5), IN_ORDER


def joined(values, bits=23):
    return sum(value << bits * n for n, value in enumerate(values))


def frame(polynomial, positions=IN_ORDER, bits=23):
    return [joined((c % Q for c in polynomial[4 * at : 4 * at + 4]), bits) for at in positions]


def padded(words, length):
    return [*words, *[0] * (length - len(words))]


async def halt(dut):
    """Wipe the units as the core does. Benches act between rising edges."""
    dut.halt_i.value = 1
    await ClockCycles(dut.clk_i, 3 * INVERSE_LATENCY, FallingEdge)
    await play(dut, [{"park_i": 1}])
    dut.halt_i.value = 0
    await ClockCycles(dut.clk_i, 20, FallingEdge)


async def choose(dut, entry):
    dut.set_i.value = 1 << MLDSA_SETS.index(entry)
    await ClockCycles(dut.clk_i, 4, FallingEdge)


async def begin(dut):
    await start(dut)
    dut.halt_i.value = 1
    await choose(dut, MLDSA_SETS[0])
    await play(dut, [{"park_i": 1}] * 3)
    await halt(dut)


async def play(dut, beats, *outputs, latency=1):
    """Drive one beat a cycle, with zero for what it leaves out. Return the outputs of each beat."""
    seen, driven = [], {}
    for beat in [*beats, *[{}] * (latency - 1)]:
        for name, value in (dict.fromkeys(driven, 0) | beat).items():
            getattr(dut, name).value = value
        driven = beat
        await FallingEdge(dut.clk_i)
        seen.append(tuple(int(output.value) for output in outputs))
    for name in driven:
        getattr(dut, name).value = 0
    return seen[latency - 1 :]


def expect(seen, wanted, cases):
    for got, right, case in zip(seen, wanted, cases, strict=True):
        assert got == right, case


@bench_test
async def products_are_reduced(dut):
    await begin(dut)
    cases = [*product((*EDGES, Q, 2**23 - 1), EDGES)]
    cases += [(random.getrandbits(23), random.randrange(Q)) for _ in range(1000)]
    beats = [{"a_i": a, "b_i": b} for a, b in cases]
    seen = await play(dut, beats, dut.product_o, latency=MULTIPLIER_LATENCY)
    expect(seen, [(a * b * pow(MONTGOMERY, -1, Q) % Q,) for a, b in cases], cases)


@bench_test
async def rows_are_summed_over_one_frame_or_two(dut):
    await begin(dut)
    draws = (
        lambda: [random.choice(EDGES)] * 16,
        lambda: random.choices(EDGES, k=16),
        lambda: random.choices(range(Q - 2**14, Q), k=16),
        lambda: random.choices(range(Q), k=16),
    )
    beats, wanted, sums = [], [], []
    for draw, (valid, adds, gap) in product(draws, ((1, 0, 0), (0, 0, 0), (1, 1, 3))):
        for _ in range(64):
            a, b = draw(), draw()
            raw = [sum(a[n] * b[n] for n in range(lane, 16, 4)) for lane in range(4)]
            earlier = sums[-64] if adds else [0] * 4
            sums.append(
                [(x * pow(MONTGOMERY, -1, Q) + y) % Q for x, y in zip(raw, earlier, strict=True)]
            )
            beats.append({"dot_i": valid, "adds_i": adds, "a_i": joined(a), "b_i": joined(b)})
            wanted.append((valid, valid * joined(sums[-1])))
        beats += [{}] * gap
        wanted += [(0, 0)] * gap
    expect(await play(dut, beats, dut.dot_valid_o, dut.dot_o, latency=DOT_LATENCY), wanted, beats)


@bench_test
async def the_transform_takes_frames_at_any_distance_and_turns_round(dut):
    await begin(dut)

    def scaled_inverse(f):
        return [c * MONTGOMERY for c in mldsa.inverse_ntt(f)]

    directions = (
        (mldsa.ntt, FORWARD_ORDERS, FORWARD_LATENCY),
        (scaled_inverse, INVERSE_ORDERS, INVERSE_LATENCY),
    )
    for inverse in (0, 1, 0):
        transform, (order_in, order_out), latency = directions[inverse]
        dut.inverse_i.value = inverse
        polynomials = [[Q - 1] * 256, [0] * 255 + [1], random.choices(EDGES, k=256)]
        polynomials += [random.choices(range(Q), k=256) for _ in range(3)]
        beats, wanted = [{}] * 3, [(0, 0)] * (2 + latency)
        for f, gap in zip(polynomials, (0, 1, 31, 2, 33, 0), strict=True):
            beats += [{"transform_i": 1, "quad_i": q} for q in frame(f, order_in)] + [{}] * gap
            wanted += [(1, q) for q in frame(transform(f), order_out)] + [(0, 0)] * gap
        beats += [{}] * (latency - 1)
        assert await play(dut, beats, dut.transformed_valid_o, dut.transformed_o) == wanted


def rounded(entry, rounding, v, x, y, hint):
    """One lane's x_o, y_o, high_o, hint and verdict. For a response, v is the pair c s1, c s2."""
    if rounding == KEY:
        t1, t0 = mldsa.power2round(v + x)
        return t0, 0, t1, 0, False
    if rounding == COMMITMENT:
        return 0, v, mldsa.decompose(v, entry.gamma2)[0], 0, False
    if rounding == VERIFY:
        return 0, 0, mldsa.use_hint(hint, v, entry.gamma2), 0, False
    if rounding == HINT:
        made = mldsa.make_hint(-v, y + v, entry.gamma2)
        return 0, 0, 0, made, abs(mldsa.centred(v)) >= entry.gamma2
    z, r = x + v[0], y - v[1]
    z_fails = abs(mldsa.centred(z)) >= entry.gamma1 - entry.beta
    r_fails = abs(mldsa.decompose(r, entry.gamma2)[1]) >= entry.gamma2 - entry.beta
    return z, r, 0, 0, z_fails or r_fails


def rounder_cases(entry):
    """Each a rounding, v, x and y. The steps of Decompose are at the odd multiples of gamma2."""
    gamma2, near = entry.gamma2, (-1, 0, 1, 2)
    marks = range(0, Q, gamma2)

    def anything():
        return random.randrange(Q)

    def small():
        return random.choice((0, 539, -539, random.randint(-539, 539)))

    for mark, step in product(marks, near):
        for rounding in (COMMITMENT, VERIFY):
            yield rounding, mark + step, anything(), anything()
    for mark, step in product((0, 2**12, 2**13, 2**22, Q - 2**12, Q - 2**13), near):
        for v in (0, Q - 1, anything()):
            yield KEY, v, mark + step - v, anything()
    for mark, step in product((*marks[1:4:2], *marks[-4::2]), near):
        for side in (-entry.beta, entry.beta):
            cs = small(), small()
            yield RESPONSE, cs, 0, mark + side + step + cs[1]
        for v in (1, -1, gamma2 - 1, 1 - gamma2, random.randrange(1 - gamma2, gamma2)):
            yield HINT, v, anything(), mark + step - v
            yield HINT, v, anything(), mark + step
    for sign, step in product((1, -1), near):
        cs = small(), small()
        yield RESPONSE, cs, sign * (entry.gamma1 - entry.beta + step) - cs[0], 0
        yield RESPONSE, cs, step - cs[0], step + cs[1]
        yield HINT, sign * (gamma2 + step), anything(), anything()
    for _ in range(100):
        yield random.choice((KEY, COMMITMENT, VERIFY)), anything(), anything(), anything()
        yield HINT, random.randint(-60 * 2**12, 60 * 2**12), anything(), anything()
        yield RESPONSE, (small(), small()), random.randint(-entry.gamma1, entry.gamma1), anything()


@bench_test
async def rounding_is_right_on_each_side_of_every_edge(dut):
    await begin(dut)
    outputs = dut.x_o, dut.y_o, dut.high_o, dut.made_hints_o, dut.too_large_o
    for entry in MLDSA_SETS:
        await choose(dut, entry)
        cases = [*rounder_cases(entry)]
        random.shuffle(cases)
        beats, wanted = [], []
        for rounding, *case in cases:
            # A case is in two lanes, with and without a hint. The others pass every bound.
            quiet = ((0, 0) if rounding == RESPONSE else 0, 0, 0)
            lanes = random.sample([(*case, 0), (*case, 1), (*quiet, 0), (*quiet, 1)], 4)
            if rounding in (RESPONSE, HINT):  # but one verdict must not hide another
                lanes[lanes.index((*case, 1))] = (*quiet, 1)
            v, x, y, hints = zip(*lanes, strict=True)
            v = [cs1 + 2**11 * cs2 for cs1, cs2 in v] if rounding == RESPONSE else v
            (v,), (x,), (y,) = (frame(values, [0]) for values in (v, x, y))
            beat = {"quad_i": v, "x_i": x, "y_i": y, "hints_i": joined(hints, 1)}
            beats.append({"round_i": 1, "rounding_i": rounding, **beat})
            x, y, high, made, fails = zip(
                *(rounded(entry, rounding, *lane) for lane in lanes), strict=True
            )
            quads = *frame(x, [0]), *frame(y, [0])
            wanted.append((*quads, joined(high, 10), joined(made, 1), any(fails)))
        *seen, idle = await play(dut, [*beats, {}], *outputs, latency=ROUNDER_LATENCY)
        assert not any(idle)
        for got, right, case in zip(seen, wanted, cases, strict=True):
            # The hints of an attempt that fails mean nothing.
            checked = (4,) if case[0] == HINT and right[4] else range(5)
            assert [got[n] for n in checked] == [right[n] for n in checked], (entry.name, case)


def layouts(entry):
    """For each format: its bits, what its fields are taken from, and its scale when unpacked."""
    return {
        S1: (entry.s_bits, entry.eta, 1),
        S2: (entry.s_bits, entry.eta, 2**11),
        T0: (13, 2**12, 1),
        T1: (10, None, -(2**13)),
        Z: (entry.z_bits, entry.gamma1, 1),
        W1: (entry.w1_bits, None, None),
    }


def random_fields(bits):
    fields = random.choices((0, 1, 2**bits - 1, 2 ** (bits - 1)), k=64)
    return random.sample(fields + random.choices(range(2**bits), k=192), 256)


@bench_test
async def every_format_packs(dut):
    await begin(dut)
    for entry in MLDSA_SETS:
        await choose(dut, entry)
        for form, (bits, top, _) in layouts(entry).items():
            strings = [mldsa.pack(random_fields(bits), bits) for _ in range(2)]
            beats, offset = [], top if form in (T0, Z) else None
            for string, gaps in zip(strings, (0, 0.2), strict=True):
                for n, quad in enumerate(frame(mldsa.unpack(string, bits, offset))):
                    rests = form == Z and beats and n % 4 == 0
                    beats += [{}] * (rests or random.random() < gaps)
                    beats.append({"pack_i": 1, "format_i": form, "quad_i": quad})
            beats += [{}] * (PACKER_LATENCY - 1)
            seen = await play(dut, beats, dut.packed_valid_o, dut.packed_o)
            assert to_bytes([word for valid, word in seen if valid]) == b"".join(strings)
            assert not any(word for valid, word in seen if not valid)


async def unpack(dut, form, strings):
    """Start each string as soon as may be. Return the quads with their verdicts, and the cycles."""
    words, on_the_way = deque(to_words(b"".join(strings))), deque([0] * 4)
    dut.format_i.value = form
    started, cycles, quads = 0, 0, []
    while len(quads) < 64 * len(strings):
        starts = started < len(strings) and bool(dut.idle_o.value)
        started, cycles = started + starts, cycles + 1
        on_the_way.append(words.popleft() if dut.read_o.value else 0)
        dut.unpack_i.value, dut.word_i.value = starts, on_the_way.popleft()
        await FallingEdge(dut.clk_i)
        quad = int(dut.unpacked_o.value), int(dut.z_too_large_o.value)
        assert dut.unpacked_valid_o.value or quad == (0, 0)
        quads += [quad] * int(dut.unpacked_valid_o.value)
    assert not words
    return quads, cycles


@bench_test
async def every_format_unpacks_and_z_is_refused_on_its_bound(dut):
    await begin(dut)
    for entry in MLDSA_SETS:
        await choose(dut, entry)
        bound = entry.gamma1 - entry.beta
        for form, (bits, top, scale) in layouts(entry).items():
            if scale is None:
                continue
            strings = [mldsa.pack(random_fields(bits), bits) for _ in range(2)]
            if form == Z:
                sizes = (0, 1, 2**17 - 1 - entry.beta, -(2**17), 256, 257, entry.beta - 1)
                z = [0] * 256
                for n, (sign, short, lane) in enumerate(product((1, -1), sizes, range(4))):
                    z[4 * n + lane] = sign * min(abs(bound - short), entry.gamma1 - 1)
                strings.append(mldsa.pack(z, bits, top))
            wanted = []
            for string in strings:
                for quad in batched(mldsa.unpack(string, bits, top), 4):
                    fails = form == Z and any(abs(mldsa.centred(c)) >= bound for c in quad)
                    wanted.append((joined(c * scale % Q for c in quad), fails))
            quads, cycles = await unpack(dut, form, strings)
            expect(quads, wanted, [(entry.name, form, n) for n in range(len(wanted))])
            assert cycles == len(strings) * (1 + 4 * max(bits, 16)) + 10


async def sample(dut, strobe, stream, gaps):
    """Offer a stream's words, with noise in the gaps. Return the quads, and the cycles to done."""
    words, quads, cycles, done = deque(to_words(stream)), [], 0, None
    await play(dut, [{strobe: 1}])
    while len(quads) < 64:
        offers, cycles = random.random() >= gaps, cycles + 1
        dut.word_valid_i.value = offers
        dut.word_i.value = words[0] if offers else random.getrandbits(64)
        if dut.word_ready_o.value:
            assert done is None
            if offers:
                words.popleft()
        await FallingEdge(dut.clk_i)
        done = cycles if dut.done_o.value else done
        assert dut.sampled_valid_o.value or dut.sampled_o.value == 0
        quads += [int(dut.sampled_o.value)] * int(dut.sampled_valid_o.value)
        if strobe == "eta_i" and dut.sampled_valid_o.value:
            eta = MLDSA_SETS[int(dut.set_i.value).bit_length() - 1].eta
            fields = (int(dut.fields_o.value) >> 4 * lane & 15 for lane in range(4))
            assert joined((eta - field) % Q for field in fields) == quads[-1]
    assert done is not None
    dut.word_valid_i.value = dut.word_i.value = 0
    return quads, done


@bench_test
async def secrets_are_sampled_in_a_time_that_only_rejections_change(dut):
    await begin(dut)
    for entry in MLDSA_SETS:
        await choose(dut, entry)
        for gaps in (0, 0, 0.7):
            seed = random.randbytes(64)
            stream = hashlib.shake_256(seed + bytes(2)).digest(800)
            quads, _ = await sample(dut, "eta_i", stream, gaps)
            assert quads == frame(mldsa.sample_bounded(seed, 0, entry.eta)[0])
        kept = [random.random() < 0.5 for _ in range(1600)]
        times = set()
        for nibble, value in ((0, entry.eta), (8, -4 if entry.eta == 4 else -1)):
            stream = joined((nibble if keeps else 15 for keeps in kept), 4).to_bytes(800, "little")
            quads, cycles = await sample(dut, "eta_i", stream, 0)
            assert quads == frame([value] * 256)
            times.add(cycles)
        assert len(times) == 1
        # With no rejection, the most coefficients have to wait.
        nibbles = random.choices(range(2 * entry.eta + 1), k=400)
        quads, _ = await sample(dut, "eta_i", joined(nibbles, 4).to_bytes(200, "little"), 0)
        assert quads == frame([entry.eta - nibble for nibble in nibbles])


def shuffled_in(signs, places):
    """SampleInBall's loop, for places of the bench's choice, which no hash would give."""
    c = [0] * 256
    for n, j in enumerate(places):
        c[256 - len(places) + n] = c[j]
        c[j] = -1 if signs >> n & 1 else 1
    return c


@bench_test
async def the_challenge_is_right_when_steps_collide(dut):
    await begin(dut)
    for entry in MLDSA_SETS:
        await choose(dut, entry)
        for gaps in (0, 0, 0.7):
            seed = random.randbytes(entry.c_tilde_bytes)
            c, used = mldsa.sample_in_ball(entry.name, seed)
            quads, cycles = await sample(dut, "ball_i", hashlib.shake_256(seed).digest(400), gaps)
            assert quads == frame(c)
            assert gaps or cycles <= used + 5
        steps = range(256 - entry.tau, 256)
        for pick in (
            lambda i: i,
            lambda i: i - 1,
            lambda _: 7,
            *[lambda i: random.choice((0, 0, i, i - 1, i - 1, i - 2, i - 3))] * 4,
        ):
            signs, places = random.getrandbits(64), [pick(i) for i in steps]
            stream = signs.to_bytes(8, "little")
            for i, j in zip(steps, places, strict=True):
                stream += bytes([i + 1, j] if i < 255 and random.random() < 0.2 else [j])
            quads, _ = await sample(dut, "ball_i", stream + bytes(32), 0)
            assert quads == frame(shuffled_in(signs, places))


def hint_patterns(entry):
    """The places of hints among all k rows: few, exactly omega, and bunched at either end."""
    total = 256 * entry.k
    yield from ([], [0], [total - 1], range(entry.omega), range(total - entry.omega, total))
    yield range(3, 4 * entry.omega, 4)
    yield random.sample(range(total), entry.omega)
    yield random.sample(range(200, 320), entry.omega - 1)


def hint_rows(entry, places):
    return [[int(256 * row + n in places) for n in range(256)] for row in range(entry.k)]


def hint_quads(rows):
    return [quad for row in rows for quad in frame(row, bits=1)]


def hint_words(entry):
    return (entry.omega + entry.k + 7) // 8


async def count_hints(dut, rows):
    writes = [{"write_i": 1, "address_i": n, "hints_i": h} for n, h in enumerate(hint_quads(rows))]
    seen = await play(dut, [{"clear_i": 1}, *writes], dut.too_many_o, latency=3)
    return seen[-1][0]


async def encode_hints(dut):
    """Return the words, taken with stalls, and the cycle of the first."""
    await play(dut, [{"encode_i": 1}])
    beats = [{"encoded_ready_i": n % 4 == 0 or random.random() < 0.5} for n in range(240)]
    seen = await play(dut, beats, dut.encoded_valid_o, dut.encoded_o)
    assert not any(word for valid, word in seen if not valid)
    offers = zip(seen[:-1], beats[1:], strict=True)
    words = [word for (valid, word), beat in offers if valid and beat["encoded_ready_i"]]
    return words, [valid for valid, _ in seen].index(1)


@bench_test
async def hints_are_counted_and_encoded_in_a_fixed_time(dut):
    await begin(dut)
    times = set()
    for entry in MLDSA_SETS:
        await choose(dut, entry)
        total = 256 * entry.k
        for places in (range(total - entry.omega - 1, total), range(128), range(total)):
            assert await count_hints(dut, hint_rows(entry, places))
        words, first = await encode_hints(dut)
        assert len(words) == hint_words(entry)
        times.add(first)
        assert await count_hints(dut, hint_rows(entry, range(0, total, 3)))
        for places in hint_patterns(entry):
            rows = hint_rows(entry, set(places))
            assert not await count_hints(dut, rows)
            words, first = await encode_hints(dut)
            assert words == to_words(mldsa.pack_hints(entry.name, rows)), (entry.name, places)
            times.add(first)
    assert len(times) == 1


def malformed_hints(entry):
    omega, k = entry.omega, entry.k

    def string(indices, counts):
        return bytes(padded(indices, omega) + counts + [counts[-1]] * (k - len(counts)))

    yield string([5, 5], [2])
    yield string([0, 0], [2])
    yield string([6, 5], [2])
    yield string([*range(omega - 1), omega - 2], [0] * (k - 1) + [omega])
    yield string([1, 2, 3], [2, 1, 3])
    yield string([1], [1] * (k - 1) + [0])
    yield string([], [1] * (k - 1) + [0])
    yield string([1, 1], [1])
    yield string([*[0] * (omega - 1), 1], [0])
    for count in (omega + 1, omega + k, 128, 128 + omega, 255):
        yield string([*range(omega)], [count])
        yield string([*range(omega)], [omega] * (k - 1) + [count])


@bench_test
async def hints_are_decoded_or_refused_in_a_fixed_time(dut):
    await begin(dut)
    for entry in MLDSA_SETS:
        await choose(dut, entry)
        good = [mldsa.pack_hints(entry.name, hint_rows(entry, {*p})) for p in hint_patterns(entry)]
        bad = [*malformed_hints(entry)]
        assert not any(mldsa.unpack_hints(entry.name, string) for string in bad)
        # One index may be in two rows, and a changed byte may or may not spoil a string.
        others = [bytes(padded([9, 9, 0], entry.omega) + [1, 2] + [3] * (entry.k - 2))]
        for string in good[-2:]:
            at = random.randrange(len(string))
            others.append(string[:at] + random.randbytes(1) + string[at + 1 :])
        strings = good + bad + others
        for string in random.sample(strings, len(strings)):
            beats = []
            for word in to_words(string):
                beats += [{}] * random.randrange(2) + [{"decode_i": 1, "word_i": word}]
            latency = entry.omega + entry.k + 69
            seen = await play(dut, beats + [{}] * latency, dut.decoded_o, dut.malformed_o)
            rows = mldsa.unpack_hints(entry.name, string)
            assert seen.pop(-2) == (1, rows is None), string.hex()
            assert set(seen) == {(0, 0)}
            if rows is not None:
                reads = [{"read_i": 1, "address_i": n} for n in range(64 * entry.k)]
                seen = await play(dut, [*reads, {}], dut.hints_o, latency=3)
                assert [hints for (hints,) in seen] == [*hint_quads(rows), 0]


@bench_test
async def a_halt_in_mid_work_leaves_no_trace(dut):
    await begin(dut)
    await choose(dut, MLDSA_SETS[2])
    await halt(dut)
    clean = dump_state(dut)
    for cycles in (random.randrange(30, 60), random.randrange(70, 130), random.randrange(150, 400)):
        beats = [{"unpack_i": 1, "eta_i": 1, "ball_i": 1}]
        for n in range(cycles):
            beat = dict.fromkeys(("transform_i", "dot_i", "adds_i", "round_i", "pack_i"), 1)
            for name in ("quad_i", "x_i", "y_i", "a_i", "b_i", "word_i", "hints_i"):
                beat[name] = random.getrandbits(len(getattr(dut, name)))
            hints = {"write_i": n < 20, "encode_i": n == 25, "decode_i": n < 11, "address_i": 63}
            beats.append({**beat, **hints, "word_valid_i": 1})
        await play(dut, beats)
        assert state_differences(clean, dump_state(dut))
        await halt(dut)
        assert not state_differences(clean, dump_state(dut))


def test_mldsa_units():
    top = "pqa_mldsa_units_top"
    run_bench(__file__, top=top, extra_sources=[f"cocotb_tests/mldsa/{top}.sv"])
