"""The whole hppk core against the golden model, through its ports."""

import random
from collections import defaultdict
from dataclasses import replace
from itertools import cycle, product

import cocotb
from cocotb.triggers import ClockCycles

from api.description import Operation
from api.packets import request
from api.protocol import ONE_ATTEMPT, Cause, Opcode
from api.schemes.hppk import HIDDEN_RING_SETS, HPPK_DS
from cocotb_tests.hppk import hppk_inputs as inputs
from cocotb_tests.hppk.hppk_bench import (
    DEPTH,
    ERASING_CYCLES,
    PRIVATE_WORDS,
    PUBLIC_WORDS,
    SAMPLE,
    SET,
    Bench,
    Item,
    attempt_at,
    opcodes_of,
    operations,
)
from cocotb_tests.support.api_driver import STOPS, most_in_flight
from cocotb_tests.support.helpers import state_differences
from cocotb_tests.support.runner import run_bench
from golden import known_answers, model


@cocotb.test()
async def a_field_may_end_with_an_empty_segment(dut):
    """Its header can come after the program has taken every byte, or even after it has finished."""
    bench = await Bench.start(dut)
    entry = SET["hppk-kem-32-m2"]
    keys = inputs.key_pair(entry)
    sent = model.encaps(entry.name, keys.pk, random.randbytes(400))

    def late_end(size):
        return [size, *[0] * 400]

    await bench.load(entry, sk=keys.sk)
    packets = request(Opcode.DECAPS, entry.id, sent.ct, split=late_end, overlap=True)
    await bench.stream([Item(packets, Cause.NONE, secret=sent.ss)] * 2)


@cocotb.test()
async def streams_give_each_item_its_verdict(dut):
    """They go round the slots, so each thread's memory is used again after its wipe."""
    bench = await Bench.start(dut)
    for entry in SAMPLE:
        keys = await bench.new_keys(entry)
        for opcode in opcodes_of(entry):
            bench.jitter(random.random() < 0.5)
            is_slow = opcode is Opcode.KEYGEN or entry.degree == 2
            count = DEPTH // 2 + 1 if is_slow else DEPTH + 3
            items = [bench.item(opcode, entry, keys, random.random() < 0.7) for _ in range(count)]
            assert most_in_flight(await bench.stream(items)) > 1
    await ClockCycles(dut.clk_i, DEPTH * ERASING_CYCLES)
    bench.check_wiped()


@cocotb.test()
async def a_stream_may_mix_requests(dut):
    bench = await Bench.start(dut)
    for entry in (SET["hppk-kem-48-m2"], SET["hppk-ds-64"]):
        bench.jitter()
        keys = await bench.new_keys(entry)
        items = [Item(request(Opcode.KEYGEN, 0, overlap=True), Cause.BAD_SET)]
        items.append(bench.item(Opcode.KEYGEN, SET["mppk-115"], keys))
        for opcode in opcodes_of(entry) * 3:
            items.append(bench.item(opcode, entry, keys, good=random.random() < 0.7))
        await bench.stream(random.sample(items, len(items)))


@cocotb.test()
async def an_attempt_names_the_draw_that_it_rejects(dut):
    bench = await Bench.start(dut)
    entry = SET["hppk-ds-64"]
    good, twice = inputs.coins_that_redraw(entry, (0, 0)), 2 * entry.w
    assert len(good) == attempt_at(entry, Operation.KEYGEN).coin_bytes
    cases = (
        (good[:twice] * 2 + good[2 * twice :], Cause.KEY_PROPORTIONAL),
        (inputs.coins_that_redraw(entry, (1, 0)), Cause.DRAW_LIMIT),
        (good, Cause.NONE),
        (inputs.coins_that_redraw(entry, (0, 1)), Cause.REFUSED),
        (good[: -entry.w] + inputs.little(entry.p, entry.w), Cause.KEY_ELEMENT),
    )
    await bench.stream([bench.keygen_attempt(entry, *case) for case in cases])


@cocotb.test()
async def verdicts_move_no_cycle_of_a_stream(dut):
    bench = await Bench.start(dut)
    for name, opcode in (("hppk-kem-64-m2", Opcode.DECAPS), ("hppk-ds-64", Opcode.VERIFY)):
        cycles = []
        for good in (True, False):
            await bench.driver.stop("rst")
            keys = await bench.new_keys(SET[name])
            items = [bench.item(opcode, SET[name], keys, good or k % 3 == 1) for k in range(12)]
            replies = await bench.stream(items)
            cycles.append([reply.cycles for reply in replies])
        assert cycles[0] == cycles[1]
        assert most_in_flight(replies) >= DEPTH // 2


@cocotb.test()
async def older_requests_finish_if_the_youngest_gets_no_coins(dut):
    bench = await Bench.start(dut)
    for name, opcode in (("hppk-ds-64", Opcode.KEYGEN), ("mppk-325", Opcode.ENCAPS)):
        keys = await bench.new_keys(SET[name])
        *older, youngest = (bench.item(opcode, SET[name], keys).packets for _ in range(4))
        stuck = replace(youngest, coins=youngest.coins[:8])
        replies = await bench.driver.interrupt_stream([*older, stuck], 1400, "abort")
        assert [reply.cause for reply in replies] == [Cause.NONE] * len(older)


@cocotb.test()
async def an_operation_leaves_no_trace(dut):
    """With one key, two runs on other secrets must leave every register and memory the same."""
    bench = await Bench.start(dut)
    for entry in (SET["hppk-ds-96"], SET["mppk-325"]):
        keys, dumps = inputs.key_pair(entry), []
        for _ in range(2):
            await bench.driver.stop("rst")
            await bench.load(entry, keys.pk, keys.sk)
            for opcode in opcodes_of(entry):
                await bench.stream([bench.item(opcode, entry, keys) for _ in range(2)])
            dumps.append(await bench.quiet_state(ERASING_CYCLES))
        bench.check_wiped()
        assert state_differences(*dumps) == []


@cocotb.test()
async def secrets_leave_no_trace_after_zeroise(dut):
    bench = await Bench.start(dut)
    quadratic = SET["mppk-325"]
    # The stream that is stopped, and the cycles that it may have run.
    stops = (
        (SET["hppk-kem-64-m2"], Opcode.ENCAPS, range(20, 200)),
        (SET["hppk-ds-128"], Opcode.SIGN, range(20, 250)),
        (quadratic, Opcode.KEYGEN, range(200, 400)),  # all inverters are at work
        (quadratic, Opcode.DECAPS, range(900, 1200)),  # the exponentiator and the hashes are
    )
    for (entry, opcode, moments), how in zip(stops, cycle(("zeroise", "rst"))):
        dumps, moment = [], random.choice(moments)
        for _ in range(2):
            keys = await bench.new_keys(entry)
            requests = [bench.item(opcode, entry, keys).packets for _ in range(DEPTH)]
            await bench.driver.interrupt_stream(requests, moment, how)
            dumps.append(await bench.quiet_state())
        assert not bench.holds(PRIVATE_WORDS + PUBLIC_WORDS)
        assert state_differences(*dumps) == []


@cocotb.test()
async def stops_in_mid_stream_leave_a_working_core(dut):
    bench = await Bench.start(dut)
    for entry, how in zip(random.sample(SAMPLE, len(SAMPLE)), cycle(("abort", *STOPS))):
        keys = await bench.new_keys(entry)
        opcode = random.choice(opcodes_of(entry))
        requests = [bench.item(opcode, entry, keys).packets for _ in range(DEPTH + 2)]
        await bench.driver.interrupt_stream(requests, random.randrange(1, 350), how)
        bench.check_wiped()
        if how != "abort":
            for packets in operations(entry, keys)[1:]:
                await bench.check_refusal(packets, Cause.NO_KEY)
            await bench.load(entry, keys.pk, keys.sk)
        bench.jitter(random.random() < 0.5)
        assert (await bench.use(entry, keys)).ok


@cocotb.test()
async def stops_in_mid_load_leave_no_byte_of_the_key(dut):
    bench = await Bench.start(dut)
    cases = product(("abort", *STOPS), (Opcode.LOAD_PUBLIC, Opcode.LOAD_PRIVATE))
    for entry, (how, opcode) in zip(random.sample(SAMPLE, len(SAMPLE)), cases, strict=True):
        keys = await bench.new_keys(entry)
        is_public = opcode is Opcode.LOAD_PUBLIC
        load = request(opcode, entry.id, keys.pk if is_public else keys.sk)
        await bench.cut_short(load, random.randrange(5, min(bench.cycles[entry.name, opcode])), how)
        bench.check_wiped()
        _, first, second = operations(entry, keys)
        public, private = (second, first) if entry.signature_bytes else (first, second)
        for packets, words, is_hit in (
            (public, PUBLIC_WORDS, is_public),
            (private, PRIVATE_WORDS, not is_public),
        ):
            kept = how == "abort" and not is_hit
            assert bench.holds(words) == kept
            assert (await bench.driver.run(packets)).cause is (Cause.NONE if kept else Cause.NO_KEY)


@cocotb.test()
async def other_sets_match_the_model(dut):
    """The host's tests run every set, on a quicker model that has no assertions."""
    bench = await Bench.start(dut)
    for entry in random.sample([one for one in HIDDEN_RING_SETS if one not in SAMPLE], 5):
        bench.jitter(random.random() < 0.5)
        keys = await bench.keygen(entry, random.randbytes(4096))
        await bench.load(entry, keys.pk, keys.sk)
        assert (await bench.use(entry, keys)).ok
    await bench.check_erased_soon()


@cocotb.test()
async def known_answers_pass(dut):
    """The redraws, the refusals and the planted faults. The host's tests run every set's file."""
    bench = await Bench.start(dut)
    for entry in random.sample(SAMPLE, 2):
        for case in known_answers.cases(entry.name)[3:]:
            if case.keygen_coins:
                assert (await bench.keygen(entry, case.keygen_coins)).pk == case.pk
            await bench.load(entry, case.pk, case.sk)
            if case.ct and model.check_private(entry.name, case.sk).ok:
                assert (await bench.decaps(entry, case.sk, case.ct)).ok == case.ok
            if case.sig and case.pk:
                assert (await bench.verify(entry, case.pk, case.msg, case.sig)).ok == case.ok


@cocotb.test()
async def edge_values_match_the_model(dut):
    bench = await Bench.start(dut)
    for entry in SAMPLE:
        bench.jitter()
        keys = await bench.keygen(entry, inputs.edgy_bytes(entry, 400) + random.randbytes(4096))
        await bench.load(entry, keys.pk, keys.sk)
        await bench.use(entry, keys, edgy=True)
        for sk in inputs.extreme_private_keys(entry):
            await bench.load(entry, sk=sk)
            if entry.scheme is HPPK_DS:
                await bench.sign(entry, sk, random.randbytes(random.randrange(300)))
                await bench.verify(
                    entry, keys.pk, b"", inputs.edgy_bytes(entry, entry.signature_bytes)
                )
            else:
                await bench.decaps(entry, sk, inputs.edgy_bytes(entry, entry.ciphertext_bytes))


@cocotb.test()
async def double_roots_and_ambiguous_secrets(dut):
    bench = await Bench.start(dut)
    entry = SET["mppk-325"]
    for sk, ct, accepted in inputs.quadratic_cases(entry):
        await bench.load(entry, sk=sk)
        assert (await bench.decaps(entry, sk, ct)).ok == accepted
    assert len(bench.cycles[entry.name, Opcode.DECAPS]) == 1


@cocotb.test()
async def malformed_keys_name_their_cause_and_empty_the_slot(dut):
    bench = await Bench.start(dut)
    # Each refusal is followed by a long wipe, so only one set has every fault.
    thorough, *others = random.sample(SAMPLE, 3)
    for entry in (thorough, *others):
        _, first, second = operations(entry, await bench.new_keys(entry))
        private, public = (first, second) if entry.scheme is HPPK_DS else (second, first)
        keys = list(inputs.malformed_private_keys(entry))
        for sk, cause in keys if entry is thorough else random.sample(keys, 2):
            assert model.check_private(entry.name, sk).cause is cause
            await bench.load(entry, sk=sk)
        await bench.check_refusal(private, Cause.NO_KEY)
        await bench.driver.wait_until_idle()
        assert not bench.holds(PRIVATE_WORDS) and bench.holds(PUBLIC_WORDS)
        for pk in inputs.malformed_public_keys(entry):
            assert model.check_public(entry.name, pk).cause is Cause.KEY_ELEMENT
            await bench.load(entry, pk=pk)
            await bench.check_refusal(public, Cause.NO_KEY)
            assert not bench.holds(PUBLIC_WORDS)
    await bench.driver.wait_until_idle()
    bench.check_wiped()
    bench.check_constant_time()


@cocotb.test()
async def constant_coins_end_at_the_draw_limit(dut):
    """host/tests/test_hppk.py goes to the limits of both R, which take far longer."""
    bench = await Bench.start(dut)
    entry = SET["hppk-kem-32-m2"]
    equal_polynomials, good = b"\x07" * 4 * entry.w, random.randbytes(1024)
    assert (await bench.keygen(entry, equal_polynomials * 256 + good)).cause is Cause.DRAW_LIMIT
    await bench.check_erased_soon()
    assert (await bench.keygen(entry, equal_polynomials * 2 + good)).ok
    assert (await bench.keygen(entry, inputs.coins_that_redraw(entry, (2, 3)))).ok


@cocotb.test()
async def malformed_instructions_leave_the_keys(dut):
    bench = await Bench.start(dut)
    entry, signer = SET["hppk-kem-64-m2"], SET["hppk-ds-64"]
    keys = await bench.new_keys(entry)
    ct = model.encaps(entry.name, keys.pk, random.randbytes(400)).ct
    for packets, cause in (
        (request(Opcode.KEYGEN, 0), Cause.BAD_SET),
        (request(Opcode.KEYGEN, 64 + entry.id), Cause.BAD_SET),
        (request(Opcode.SIGN, entry.id, b"message"), Cause.BAD_OPCODE),
        (request(Opcode.ENCAPS, signer.id), Cause.BAD_OPCODE),
        (request(Opcode.DECAPS, entry.id, ct, batch=ONE_ATTEMPT), Cause.BAD_BATCH),
        (request(Opcode.ENCAPS, entry.id, batch=2), Cause.BAD_BATCH),
        (request(Opcode.KEYGEN, entry.id, keep_key=True), Cause.BAD_FLAGS),
        (request(Opcode.DECAPS, entry.id + 1, ct), Cause.NO_KEY),
        (request(Opcode.DECAPS, entry.id, ct[:-1]), Cause.BAD_LENGTH),
        (request(Opcode.DECAPS, entry.id, ct + bytes(8)), Cause.BAD_LENGTH),
    ):
        bench.jitter()
        await bench.check_refusal(packets, cause)
        assert (await bench.decaps(entry, keys.sk, ct)).ok


@cocotb.test()
async def secrets_do_not_change_the_cycles(dut):
    """host/tests/timing_cases.c has every set, without the values at the edges."""
    bench = await Bench.start(dut)
    for entry in random.sample(SAMPLE, 2):
        for _ in range(2):
            keys = await bench.new_keys(entry)
            assert (await bench.use(entry, keys)).ok
            await bench.use(entry, keys, edgy=True)
        if entry.scheme is HPPK_DS:
            refused = await bench.verify(entry, keys.pk, bytes(32), bytes(entry.signature_bytes))
        else:
            refused = await bench.decaps(entry, keys.sk, bytes(entry.ciphertext_bytes))
        assert refused.cause is Cause.REFUSED
        # Only redraws may show, and they use more coins.
        by_coins = defaultdict(list)
        while not any(len(found) == 2 for found in by_coins.values()):
            coins = random.randbytes(4096)
            found = by_coins[model.keygen(entry.name, coins).coin_bytes]
            found.append(coins)
        for coins in found:
            await bench.keygen(entry, coins)
    bench.check_constant_time()


def test_hppk():
    run_bench(__file__, core="hppk")
