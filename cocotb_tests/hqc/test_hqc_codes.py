"""The hqc core's encoder and its two decoders against the golden model.

Honest ciphertexts almost never give the outer decoder an error, so only this bench really tests it.
"""

import random

import cocotb
from cocotb.triggers import RisingEdge

from api.packets import to_words
from api.schemes.hqc import HQC_SETS
from cocotb_tests.hqc.hqc_units import begin, choose, run_job, strobe, tick, words_of
from cocotb_tests.support.helpers import cycle, dump_state, state_differences
from cocotb_tests.support.runner import run_bench
from golden import hqc

bench_test = cocotb.test(timeout_time=2, timeout_unit="ms")

CODEWORD_RAM_WORDS = 128
LOOKUP_LATENCY = 4
BLOCK_CYCLES = 8
INNER_LATENCY = 23


async def encode(dut, entry, message):
    for index, word in enumerate(to_words(message)):
        dut.message_index_i.value, dut.message_i.value = index, word
        await strobe(dut, dut.message_valid_i)
    cycles = await run_job(dut, dut.encode_i, dut.encoding_o)
    assert cycles <= entry.k * (2 * entry.t + 6) + 6

    # One copy of each inner codeword. The fields of lookup_t: valid, last use, half, index.
    lookups = [1 << 9 | half << 8 | half << 7 | i for i in range(entry.n1) for half in (0, 1)]
    words = []
    for lookup in [*lookups, *[0] * LOOKUP_LATENCY]:
        words.append(int(dut.codeword_o.value))
        dut.lookup_i.value = lookup
        await tick(dut)
    assert not any(words[:LOOKUP_LATENCY]) and not int(dut.codeword_o.value)
    return words[LOOKUP_LATENCY:]


@bench_test
async def the_encoder_matches_and_erases_its_codeword(dut):
    await begin(dut, CODEWORD_RAM_WORDS)
    for entry in HQC_SETS:
        await choose(dut, entry)
        for message in (b"\xff" * entry.k, random.randbytes(entry.k)):
            expected = b"".join(map(hqc.inner_encode, hqc.outer_encode(entry.name, message)))
            assert await encode(dut, entry, message) == to_words(expected)
            await tick(dut, 2)
            assert not any(words_of(dut.u_encoder.u_codeword.u_ram.words_q))


def with_noise(block, share):
    noise = sum(1 << bit for bit in range(8 * len(block)) if random.random() < share)
    return (int.from_bytes(block, "little") ^ noise).to_bytes(len(block), "little")


def tied(entry):
    """A block as near to one codeword as to another, so that the first must be chosen."""
    one, other = (
        int.from_bytes(hqc.inner_encode(b), "little") for b in random.sample(range(256), 2)
    )
    differing = [bit for bit in range(128) if (one ^ other) >> bit & 1]
    halfway = one ^ sum(1 << bit for bit in random.sample(differing, len(differing) // 2))
    return halfway.to_bytes(16, "little") * entry.copies


async def collect_inner_bytes(dut, found):
    while True:
        await tick(dut)
        if dut.inner_valid_o.value:
            found.append((int(dut.inner_byte_o.value), cycle()))


@bench_test
async def the_inner_decoder_picks_the_first_nearest_codeword(dut):
    await begin(dut, 0)
    found = []
    cocotb.start_soon(collect_inner_bytes(dut, found))
    for entry in HQC_SETS[:2]:  # the third has as many copies as the second
        await choose(dut, entry)
        blocks = [hqc.inner_encode(b) * entry.copies for b in (0, 1, 0x7F, 0x80, 0xFF)]
        blocks += [
            with_noise(hqc.inner_encode(b) * entry.copies, random.uniform(0.1, 0.5))
            for b in range(256)
        ]
        blocks += [tied(entry) for _ in range(40)]
        expected = []
        for number, block in enumerate(blocks):
            for word in to_words(block):
                if number % 4 == 3 and random.random() < 0.3:
                    await tick(dut, random.randint(1, 3))
                dut.inner_word_i.value, sent = word, cycle()
                await strobe(dut, dut.inner_valid_i)
            expected.append((hqc.inner_decode(entry.name, block), sent + INNER_LATENCY))
            if 2 * entry.copies < BLOCK_CYCLES:
                await tick(dut, BLOCK_CYCLES - 2 * entry.copies)
        await tick(dut, INNER_LATENCY + 1)
        assert found == expected
        found.clear()


async def correct(dut, word, gaps=0.0):
    """Return the message, and the cycles from the word's last byte until the unit is idle."""
    await strobe(dut, dut.outer_start_i)
    for byte in word:
        while random.random() < gaps:
            await tick(dut)
        dut.outer_byte_i.value = byte
        await strobe(dut, dut.outer_valid_i)
    dut.outer_byte_i.value, began, message = 0, cycle(), []
    await RisingEdge(dut.outer_valid_o)
    while not message or not dut.outer_last_o.value:
        await tick(dut)
        assert dut.outer_valid_o.value
        message.append(int(dut.outer_byte_o.value))
    await RisingEdge(dut.outer_idle_o)
    await tick(dut)
    return bytes(reversed(message)), cycle() - began


def with_errors(word, places):
    return bytes(b ^ random.randrange(1, 256) if i in places else b for i, b in enumerate(word))


@bench_test
async def the_outer_decoder_corrects_every_count_of_errors_in_equal_time(dut):
    await begin(dut, CODEWORD_RAM_WORDS)
    for entry in HQC_SETS:
        await choose(dut, entry)
        t, n1, times = entry.t, entry.n1, set()
        patterns = [random.sample(range(n1), count) for count in range(t + 1)]
        patterns += [range(t), range(n1 - t, n1), [0], [2 * t], [n1 - 1]]
        for places in patterns:
            message = random.randbytes(entry.k)
            word = with_errors(hqc.outer_encode(entry.name, message), places)
            assert hqc.outer_decode(entry.name, word).m == message
            found, cycles = await correct(dut, word, gaps=random.choice((0, 0.5)))
            assert found == message, (entry.name, list(places))
            times.add(cycles)

        # Beyond the limit the message may be anything, but the time is the same, and so is the
        # state that is left.
        states = []
        for count in (t + 1, t + 2, 2 * t, n1):
            word = hqc.outer_encode(entry.name, random.randbytes(entry.k))
            found, cycles = await correct(dut, with_errors(word, random.sample(range(n1), count)))
            assert len(found) == entry.k
            times.add(cycles)
            await tick(dut, 8)
            states.append(dump_state(dut.u_outer))
        assert all(state_differences(states[0], state) == [] for state in states)
        assert (await correct(dut, bytes(n1)))[0] == bytes(entry.k)
        assert len(times) == 1, times


@bench_test
async def the_outer_decoder_passes_over_a_discrepancy_of_zero(dut):
    """Random errors give one in about 256 iterations. These make the first syndrome used zero."""
    await begin(dut, CODEWORD_RAM_WORDS)
    entry = HQC_SETS[0]
    await choose(dut, entry)
    for count in (2, 3, entry.t - 1, entry.t):
        message = random.randbytes(entry.k)
        sent = hqc.outer_encode(entry.name, message)
        places = [entry.n1 - 1, *random.sample(range(entry.n1 - 1), count - 1)]
        word = sent
        while word == sent or hqc.outer_decode(entry.name, word).syndromes[-1]:
            word = with_errors(sent, places)
        assert (await correct(dut, word))[0] == message


def test_hqc_codes():
    top = "pqa_hqc_codes_top"
    run_bench(__file__, top=top, extra_sources=[f"cocotb_tests/hqc/{top}.sv"])
