"""The Rainbow cores against the golden model, through their ports.

Both are one design. Loading rainbow-i's keys takes 33,000 cycles, so the tests whose names begin
with `sweep`, which load many keys or retry to the limit, run on the small core alone.
"""

import random

import cocotb
from cocotb.triggers import ClockCycles

from api.packets import request
from api.protocol import WORD_BYTES, Cause, Opcode
from cocotb_tests.rainbow.rainbow_bench import SET_VARIABLE, Bench
from cocotb_tests.support.api_driver import STOPS
from cocotb_tests.support.helpers import state_differences
from cocotb_tests.support.runner import run_bench
from golden import known_answers, model

# For a message of 32 bytes and no retry: signing, verifying. docs/schemes/rainbow/core.md accounts
# for them.
CYCLES = {"rainbow-17-12-12": (278, 211), "rainbow-i": (963, 1240)}
BUSY_CYCLES_AT_ONE_A_PIVOT = 176


def flipped(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


def operations(bench):
    """A request to sign with one retry of each layer, and one to verify."""
    message, entry = random.randbytes(32), bench.entry
    coins = bench.coins(message, bad_us=1, bad_salts=1)
    sig = model.sign(entry.name, bench.sk, message, coins).sig
    return [
        request(Opcode.SIGN, entry.id, message, coins=coins),
        request(Opcode.VERIFY, entry.id, message, sig),
    ]


async def assert_clean(bench):
    await ClockCycles(bench.core.clk_i, 8)
    assert not any(bench.working_secrets())


async def check_known_answers(bench, cases):
    for case in cases:
        if case.sign_coins:
            assert (await bench.sign(case.msg, case.sign_coins)).sig == case.sig
        if len(case.sig) == bench.entry.signature_bytes:
            assert (await bench.verify(case.msg, case.sig)).ok == case.ok


async def check_equal_cycles(bench):
    """Whatever the message, the coins and the verdict are."""
    bench.cycles.clear()
    size = 8 * bench.entry.signature_bytes
    for bit in (0, size - 8 * bench.entry.salt_bytes - 1, size - 1):
        message = random.randbytes(32)
        cocotb.start_soon(bench.log_states())
        sig = (await bench.sign(message, bench.coins(message))).sig
        cocotb.start_soon(bench.log_states())
        assert (await bench.verify(message, sig)).ok
        assert (await bench.verify(message, flipped(sig, bit))).cause is Cause.REFUSED
    assert (await bench.verify(flipped(message, 9), sig)).cause is Cause.REFUSED
    found = bench.cycles[Opcode.SIGN], bench.cycles[Opcode.VERIFY]
    assert found == tuple({count} for count in CYCLES[bench.entry.name])


async def check_retries(bench):
    for bad_us, bad_salts in ((1, 0), (0, 1), (2, 2)):
        bench.jitter()
        message = random.randbytes(random.randrange(200))
        coins = bench.coins(message, bad_us, bad_salts)
        signed = await bench.sign(message, coins)
        assert signed.coin_bytes == len(coins)
        await assert_clean(bench)
        assert (await bench.verify(message, signed.sig)).ok
        await assert_clean(bench)


async def check_malformed_instructions(bench):
    number, sig = bench.entry.id, bytes(bench.entry.signature_bytes)
    cut_short = request(Opcode.SIGN, number, bytes(64), coins=random.randbytes(64))
    del cut_short.pdi[-1]
    await bench.check_refusals(
        (request(Opcode.KEYGEN, number), Cause.BAD_OPCODE),
        (request(Opcode.ENCAPS, number), Cause.BAD_OPCODE),
        (request(Opcode.SIGN, number ^ 1, b"message"), Cause.BAD_SET),
        (request(Opcode.VERIFY, number, b"message", sig[:-1]), Cause.BAD_LENGTH),
        (request(Opcode.VERIFY, number, b"message", sig + b"\0"), Cause.BAD_LENGTH),
        (cut_short, Cause.BAD_LENGTH),
    )
    await bench.round_trip(b"message")


async def check_aborts(bench, times):
    for packets in operations(bench):
        bench.jitter(False)
        length = (await bench.driver.run(packets)).cycles
        for moment in random.sample(range(1, length), times):
            await bench.cut_short(packets, moment, "abort")
            assert not any(bench.working_secrets())
        await bench.round_trip(b"message")


@cocotb.test()
async def one_key_pair_serves_every_case(dut):
    bench = await Bench.start(dut)
    entry, cases = bench.entry, known_answers.cases(bench.entry.name)
    await bench.load(cases[0].pk, cases[0].sk)
    for opcode, key in (Opcode.LOAD_PUBLIC, bench.pk), (Opcode.LOAD_PRIVATE, bench.sk):
        dut._log.info(f"{entry.name} {opcode.name}: {bench.cycles[opcode]} cycles")
        assert max(bench.cycles[opcode]) <= 1.2 * len(key) / WORD_BYTES
    await check_known_answers(bench, cases)
    await check_equal_cycles(bench)
    await check_retries(bench)
    await check_malformed_instructions(bench)
    await check_aborts(bench, times=2)


@cocotb.test()
async def secrets_leave_no_trace_after_zeroise_or_reset(dut):
    bench = await Bench.start(dut)
    dumps, moment = [], random.randrange(50, CYCLES[bench.entry.name][0] - 20)
    for how in ("zeroise", "rst"):
        await bench.new_private_key()
        packets = operations(bench)[0]
        assert any(bench.key_words())
        await bench.cut_short(packets, moment, how)
        assert not any(bench.key_words())
        await bench.check_refusal(packets, Cause.NO_KEY)
        dumps.append(await bench.quiet_state(settling_cycles=8))
    assert state_differences(*dumps) == []


@cocotb.test()
async def sweep_random_keys_and_messages(dut):
    bench = await Bench.start(dut)
    for lengths in (0, 1, 55, 56), (63, 64, 119, 700):
        bench.jitter()
        await bench.new_keys()
        for length in lengths:
            bench.jitter(random.random() < 0.7)
            await bench.round_trip(random.randbytes(length))
        bench.jitter(False)
        await check_equal_cycles(bench)
    await check_aborts(bench, times=10)


@cocotb.test()
async def sweep_every_equation_is_checked(dut):
    """A key that is wrong in one equation only, through the coefficient of its last variable."""
    bench = await Bench.start(dut)
    await bench.new_keys()
    good, m, sig = bench.pk, bench.entry.m, b""
    while not sig[bench.entry.n - 1 :][:1].strip(b"\0"):
        sig = model.sign(bench.entry.name, bench.sk, b"", random.randbytes(1024)).sig
    for equation in (random.randrange(m // 2), random.randrange(m // 2, m)):
        await bench.load(pk=flipped(good, 8 * (len(good) - m + equation)))
        assert (await bench.verify(b"", sig)).cause is Cause.REFUSED


@cocotb.test()
async def sweep_to_the_attempt_limit(dut):
    bench = await Bench.start(dut)
    await bench.new_private_key()
    limit = bench.entry.attempt_limit
    for coins, cause in (
        (bytes(limit * bench.u_bytes), Cause.DRAW_LIMIT),
        (bench.coins(b"", bad_us=limit - 4, bad_salts=2), Cause.DRAW_LIMIT),
        (bench.coins(b"", bad_us=limit - 4, bad_salts=1), Cause.NONE),
    ):
        signed = await bench.sign(b"", coins)
        assert (signed.cause, signed.coin_bytes) == (cause, len(coins))
        await assert_clean(bench)


@cocotb.test()
async def sweep_stops_during_a_load(dut):
    bench = await Bench.start(dut)
    entry = bench.entry
    await bench.new_keys()
    for how in STOPS:
        sign, verify = operations(bench)
        load = request(Opcode.LOAD_PRIVATE, entry.id, random.randbytes(entry.private_key_bytes))
        await bench.cut_short(load, random.randrange(5, len(load.sdi)), how)
        await bench.check_refusal(sign, Cause.NO_KEY)
        kept = how == "abort"
        assert (await bench.driver.run(verify)).cause is (Cause.NONE if kept else Cause.NO_KEY)
        await bench.load(b"" if kept else bench.pk, bench.sk)
        await bench.round_trip(b"message")


@cocotb.test()
async def arithmetic_is_brief_at_one_cycle_a_pivot(dut):
    bench = await Bench.start(dut)
    await bench.new_private_key()
    message = random.randbytes(32)
    counter = cocotb.start_soon(bench.count_busy_cycles())
    await bench.sign(message, bench.coins(message))
    dut._log.info(f"signing: {bench.cycles[Opcode.SIGN]} cycles")
    assert await counter == BUSY_CYCLES_AT_ONE_A_PIVOT
    await bench.sign(message, bench.coins(message, bad_us=1, bad_salts=1))
    await assert_clean(bench)


def run(core, tests, **parameters):
    run_bench(__file__, core=core, tests=tests, parameters=parameters, env={SET_VARIABLE: core})


def test_rainbow_at_one_cycle_a_pivot():
    run("rainbow-17-12-12", "arithmetic", CyclesPerPivot=1)
