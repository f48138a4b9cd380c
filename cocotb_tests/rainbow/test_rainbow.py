"""The Rainbow cores against the golden model, through their ports.

Both are one design. Loading rainbow-i's keys takes 33,000 cycles, so the tests whose names begin
with `sweep`, which load many keys or retry to the limit, run on the small core alone.
"""

import random
from itertools import chain, count
from typing import NamedTuple

import cocotb
from cocotb.triggers import ClockCycles

from api.packets import request
from api.protocol import ONE_ATTEMPT, WORD_BYTES, Cause, Opcode
from cocotb_tests.rainbow.rainbow_bench import (
    INVERSE_WORDS,
    PRIVATE_WORDS,
    PUBLIC_WORDS,
    SET_VARIABLE,
    Bench,
    flipped,
)
from cocotb_tests.support.api_driver import STOPS, most_in_flight, span
from cocotb_tests.support.helpers import state_differences
from cocotb_tests.support.runner import run_bench
from golden import known_answers, model

STREAM_ITEMS = 16


class Cycles(NamedTuple):
    """For messages of 32 bytes and no retry. docs/schemes/rainbow/core.md accounts for them."""

    sign: int
    verify: int
    signing_stream: int  # of STREAM_ITEMS
    verifying_stream: int


CYCLES = {
    "rainbow-17-12-12": Cycles(239, 149, 1827, 1047),
    "rainbow-i": Cycles(443, 294, 4212, 4119),
}


async def assert_clean(bench):
    await ClockCycles(bench.core.clk_i, 8)
    assert bench.working_secrets() == []


def busy_stream(bench):
    """Requests that fill every context, and last for longer than two signatures."""
    message = random.randbytes(32)
    attempts = [bench.attempt(message, bench.coins(message)) for _ in range(2)]
    retries = bench.signing(message, bench.coins(message, bad_us=1, bad_salts=1))
    items = [attempts[0], bench.verifying(message, attempts[0].sig), attempts[1], retries]
    return [item.packets for item in items]


async def check_known_answers(bench, cases):
    for case in cases:
        if case.sign_coins:
            assert (await bench.run(bench.signing(case.msg, case.sign_coins))).public == case.sig
        if len(case.sig) == bench.entry.signature_bytes:
            reply = await bench.run(bench.verifying(case.msg, case.sig))
            assert (reply.cause is Cause.NONE) == case.ok


async def check_equal_cycles(bench):
    """Whatever the message, the coins and the verdict are."""
    bench.cycles.clear()
    size = 8 * bench.entry.signature_bytes
    for bit in (0, size - 8 * bench.entry.salt_bytes - 1, size - 1):
        message = random.randbytes(32)
        sig = (await bench.run(bench.signing(message, bench.coins(message)))).public
        assert (await bench.run(bench.verifying(message, sig))).cause is Cause.NONE
        assert (await bench.run(bench.verifying(message, flipped(sig, bit)))).cause is Cause.REFUSED
    assert (await bench.run(bench.verifying(flipped(message, 9), sig))).cause is Cause.REFUSED
    bench.check_constant_time()
    expected = CYCLES[bench.entry.name]
    found = bench.cycles[Opcode.SIGN], bench.cycles[Opcode.VERIFY]
    assert found == ({expected.sign}, {expected.verify})


async def check_pace(bench):
    """Items that fail stand at random places, and must move no cycle."""
    messages = [random.randbytes(32) for _ in range(STREAM_ITEMS)]
    faults = [(1, 0), (0, 1)] + [(0, 0)] * (STREAM_ITEMS - 2)
    random.shuffle(faults)
    attempts = [bench.attempt(m, bench.coins(m, *f)) for m, f in zip(messages, faults, strict=True)]
    no_signature = bytes(bench.entry.signature_bytes)
    checks = [
        bench.verifying(message, attempt.sig or no_signature)
        for message, attempt in zip(messages, attempts, strict=True)
    ]
    spans = []
    for items in attempts, checks:
        assert sum(item.cause is not Cause.NONE for item in items) == 2
        replies = await bench.stream(items)
        assert most_in_flight(replies) > len(bench.core.g_context)
        spans.append(span(replies))
        await assert_clean(bench)
    expected = CYCLES[bench.entry.name]
    cocotb.log.info("cycles of a stream that signs, and of one that verifies: %s", spans)
    assert spans == [expected.signing_stream, expected.verifying_stream]


async def check_retries(bench):
    for bad_us, bad_salts in ((1, 0), (0, 1), (2, 2)):
        bench.jitter()
        message = random.randbytes(random.randrange(200))
        coins = bench.coins(message, bad_us, bad_salts)
        signed = await bench.run(bench.signing(message, coins))
        assert (signed.cause, signed.coin_bytes) == (Cause.NONE, len(coins))
        await assert_clean(bench)


async def check_mixed_stream(bench, items):
    await bench.stream([bench.random_item() for _ in range(items)])
    await assert_clean(bench)


async def check_malformed_instructions(bench):
    number, sig = bench.entry.id, bytes(bench.entry.signature_bytes)
    cut_short = request(Opcode.SIGN, number, bytes(64), coins=random.randbytes(64))
    del cut_short.pdi[-1]
    await bench.check_refusals(
        (request(Opcode.KEYGEN, number), Cause.BAD_OPCODE),
        (request(Opcode.ENCAPS, number), Cause.BAD_OPCODE),
        (request(Opcode.SIGN, number ^ 1, b"message"), Cause.BAD_SET),
        (request(Opcode.SIGN, number, b"message", batch=2), Cause.BAD_BATCH),
        (request(Opcode.VERIFY, number, b"message", sig, batch=ONE_ATTEMPT), Cause.BAD_BATCH),
        (request(Opcode.VERIFY, number, b"message", sig[:-1]), Cause.BAD_LENGTH),
        (request(Opcode.VERIFY, number, b"message", sig + b"\0"), Cause.BAD_LENGTH),
        (cut_short, Cause.BAD_LENGTH),
    )
    await bench.round_trip(b"message")


async def check_a_fault_spares_its_neighbours(bench):
    items = [bench.random_item() for _ in range(4)]
    short = bench.verifying(b"message", bytes(bench.entry.signature_bytes))
    packets = request(Opcode.VERIFY, bench.entry.id, b"message", bytes(9), overlap=True)
    items.insert(2, short._replace(packets=packets, cause=Cause.BAD_LENGTH))
    await bench.stream(items)


async def check_aborts(bench, times):
    bench.jitter(False)
    for moment in random.sample(range(1, 2 * CYCLES[bench.entry.name].sign), times):
        await bench.driver.interrupt_stream(busy_stream(bench), moment, "abort")
        assert bench.working_secrets() == [], moment
    await bench.round_trip(b"message")


@cocotb.test()
async def one_key_pair_serves_every_case(dut):
    bench = await Bench.start(dut)
    entry, cases = bench.entry, known_answers.cases(bench.entry.name)
    await bench.load(cases[0].pk, cases[0].sk)
    for opcode, key in (Opcode.LOAD_PUBLIC, bench.pk), (Opcode.LOAD_PRIVATE, bench.sk):
        dut._log.info(f"{entry.name} {opcode.name}: {bench.cycles[opcode]} cycles")
        assert max(bench.cycles[opcode]) <= 1.02 * len(key) / WORD_BYTES + 20
    await assert_clean(bench)
    await check_known_answers(bench, cases)
    await check_equal_cycles(bench)
    await check_pace(bench)
    await check_retries(bench)
    await check_mixed_stream(bench, 12)
    await check_malformed_instructions(bench)
    await check_a_fault_spares_its_neighbours(bench)
    await check_aborts(bench, times=3)


@cocotb.test()
async def secrets_leave_no_trace_after_zeroise_or_reset(dut):
    bench = await Bench.start(dut)
    dumps, moment = [], random.randrange(50, CYCLES[bench.entry.name].sign)
    for how in ("zeroise", "rst"):
        await bench.new_private_key()
        attempts = [bench.attempt(b"", random.randbytes(64)).packets for _ in range(4)]
        assert bench.holds_key(PRIVATE_WORDS)
        await bench.driver.interrupt_stream(attempts, moment, how)
        assert not bench.holds_key(PRIVATE_WORDS)
        await bench.check_refusal(request(Opcode.SIGN, bench.entry.id, b""), Cause.NO_KEY)
        dumps.append(await bench.quiet_state(settling_cycles=8))
    assert state_differences(*dumps) == []


@cocotb.test()
async def sweep_random_keys_and_streams(dut):
    bench = await Bench.start(dut)
    for lengths in (0, 1, 55, 56), (63, 64, 119, 700):
        bench.jitter()
        await bench.new_keys()
        for length in lengths:
            bench.jitter(random.random() < 0.7)
            await bench.round_trip(random.randbytes(length))
        await check_mixed_stream(bench, 20)
        bench.jitter(False)
        await check_mixed_stream(bench, 20)
        await check_equal_cycles(bench)
    keys = bench.key_words(PRIVATE_WORDS), bench.key_words(PUBLIC_WORDS)
    await check_aborts(bench, times=10)
    assert (bench.key_words(PRIVATE_WORDS), bench.key_words(PUBLIC_WORDS)) == keys


@cocotb.test()
async def sweep_every_equation_is_checked(dut):
    """A key that is wrong in one equation only, through the coefficient of its last variable."""
    bench = await Bench.start(dut)
    await bench.new_keys()
    good, m, sig = bench.pk, bench.entry.m, b""
    while not sig[bench.entry.n - 1 :][:1].strip(b"\0"):
        sig = bench.signature(b"")
    for equation in (random.randrange(m // 2), random.randrange(m // 2, m)):
        await bench.load(pk=flipped(good, 8 * (len(good) - m + equation)))
        assert (await bench.run(bench.verifying(b"", sig))).cause is Cause.REFUSED


@cocotb.test()
async def sweep_an_inverse_is_erased_once_used_or_aborted(dut):
    """It lies beside the private key, which an abort spares."""
    bench = await Bench.start(dut)
    await bench.new_private_key()
    message = random.randbytes(32)
    item = bench.attempt(message, bench.coins(message))
    signing, held = cocotb.start_soon(bench.run(item)), []
    for _ in range(CYCLES[bench.entry.name].sign):
        await ClockCycles(dut.clk_i, 1)
        held.append(bench.holds_key(INVERSE_WORDS[:1]))
    await signing
    assert any(held) and not held[-1]
    moments = [moment for moment, holds in enumerate(held) if holds]
    for moment in moments[::5]:
        await bench.driver.interrupt(item.packets, moment, "abort")
        assert bench.working_secrets() == [], moment
    await bench.run(item)


@cocotb.test()
async def sweep_to_the_attempt_limit(dut):
    """The library's tests reach it in the other ways, with a quicker simulator."""
    bench = await Bench.start(dut)
    await bench.new_private_key()
    coins = bytes(bench.entry.attempt_limit * bench.u_bytes)
    signed = await bench.run(bench.signing(b"", coins))
    assert (signed.cause, signed.coin_bytes) == (Cause.DRAW_LIMIT, len(coins))
    await assert_clean(bench)


@cocotb.test()
async def sweep_a_load_that_fails_leaves_no_byte(dut):
    """The key that it was to replace goes too. Only an abort or a fault spares the other."""
    bench = await Bench.start(dut)
    entry = bench.entry
    keys = model.keygen(entry.name, random.randbytes(entry.seed_bytes))
    slots = (
        (Opcode.LOAD_PRIVATE, keys.sk, PRIVATE_WORDS, PUBLIC_WORDS),
        (Opcode.LOAD_PUBLIC, keys.pk, PUBLIC_WORDS, PRIVATE_WORDS),
    )
    await bench.load(keys.pk, keys.sk)
    for opcode, key, words, other_words in slots:
        for how in ("abort", "fault", random.choice(STOPS[1:])):
            if how == "fault":
                await bench.check_refusal(request(opcode, entry.id, key[:-8]), Cause.BAD_LENGTH)
                await bench.driver.wait_until_idle()
            else:
                moment = random.randrange(20, len(key) // WORD_BYTES)
                await bench.cut_short(request(opcode, entry.id, key), moment, how)
            spared = how in ("abort", "fault")
            assert (bench.holds_key(words), bench.holds_key(other_words)) == (False, spared), how
            assert bench.working_secrets() == []
            await bench.load(
                *(each if each is key or not spared else b"" for each in (keys.pk, keys.sk))
            )
            await bench.round_trip(b"message")


@cocotb.test()
async def sweep_an_abort_at_either_end_of_a_load_damages_no_key(dut):
    """The key that it loads is then whole or gone, and the core says which."""
    bench = await Bench.start(dut)
    await bench.new_keys()
    private, public = bench.key_words(PRIVATE_WORDS), bench.key_words(PUBLIC_WORDS)
    load = request(Opcode.LOAD_PRIVATE, bench.entry.id, bench.sk)
    (cycles,) = bench.cycles[Opcode.LOAD_PRIVATE]
    signing = bench.signing(b"", bench.coins(b""))
    for moment in chain(range(6), count(cycles - 1)):
        reply = await bench.driver.interrupt(load, moment, "abort")
        kept = bench.holds_key(PRIVATE_WORDS)
        if kept:
            assert bench.key_words(PRIVATE_WORDS) == private, moment
            await bench.run(signing)
        else:
            assert moment > 0 and not reply, moment
            await bench.check_refusal(signing.packets, Cause.NO_KEY)
        if reply:
            break
    assert bench.key_words(PUBLIC_WORDS) == public


@cocotb.test()
async def sweep_a_key_may_end_with_an_empty_segment(dut):
    bench = await Bench.start(dut)
    keys = model.keygen(bench.entry.name, random.randbytes(bench.entry.seed_bytes))
    for opcode, key in (Opcode.LOAD_PUBLIC, keys.pk), (Opcode.LOAD_PRIVATE, keys.sk):
        packets = request(opcode, bench.entry.id, key, split=lambda size: [size, *[0] * 20])
        assert (await bench.driver.run(packets)).cause is Cause.NONE
    bench.pk, bench.sk = keys.pk, keys.sk
    await bench.round_trip(b"message")


def run(core, tests):
    run_bench(__file__, core=core, tests=tests, env={SET_VARIABLE: core})
