"""The whole mlkem core against the golden model, with several requests in flight."""

import random

import cocotb

from api.packets import request
from api.protocol import Cause, Opcode
from api.schemes.mlkem import MLKEM_SETS
from cocotb_tests.mlkem.mlkem_bench import (
    ERASE_CYCLES,
    LARGE,
    PRIVATE_SLOT,
    PUBLIC_SLOT,
    SMALL,
    Bench,
    ciphertext_for,
    decaps,
    encaps,
    keygen,
    load_private,
    load_public,
)
from cocotb_tests.mlkem.mlkem_inputs import (
    Q,
    coins_with_long_entries,
    flipped,
    usual_keys,
    with_coefficient,
)
from cocotb_tests.support.api_driver import STOPS, most_in_flight
from cocotb_tests.support.helpers import state_differences
from cocotb_tests.support.runner import run_bench
from golden import model

SMALL_BUILD = {"Depth": 2, "Samplers": 1}
# The most cycles an item of key generation, encapsulation and decapsulation, by count of samplers.
PACES = {3: (400, 300, 520), 1: (780, 780, 780)}


def fresh_key_case(entry, opcode, keys=None):
    """An operation that needs no slot."""
    if opcode is Opcode.KEYGEN:
        return keygen(entry, coins_with_long_entries(entry, 0))
    keys = keys or usual_keys(entry)
    if opcode is Opcode.ENCAPS:
        return encaps(entry, keys.pk, with_key=True)
    return decaps(entry, keys.sk, ciphertext_for(entry, keys.pk), with_key=True)


def mixed_cases(count, loaded_set, loaded):
    """Every operation of every set, with bad keys, bad ciphertexts and long matrix entries."""
    cases = []
    for _ in range(count):
        entry = random.choice(MLKEM_SETS)
        coins = coins_with_long_entries(entry, random.choice((0, 0, 1)))
        keys = model.keygen(entry.name, coins)
        ct, loaded_ct = ciphertext_for(entry, keys.pk), ciphertext_for(loaded_set, loaded.pk)
        choices = [
            keygen(entry, coins),
            keygen(entry, coins),
            encaps(entry, keys.pk, with_key=True),
            encaps(entry, with_coefficient(keys.pk, random.randrange(512), Q), with_key=True),
            encaps(loaded_set, loaded.pk),
            decaps(entry, keys.sk, ct, with_key=True),
            decaps(entry, keys.sk, flipped(ct, random.randrange(8 * len(ct))), with_key=True),
            decaps(entry, flipped(keys.sk, 8 * len(keys.sk) - 300), ct, with_key=True),
            decaps(loaded_set, loaded.sk, loaded_ct),
        ]
        cases.append(random.choice(choices))
    return cases


@cocotb.test()
async def mixed_streams_match_the_model(dut):
    bench = await Bench.start(dut)
    entry = random.choice(MLKEM_SETS)
    keys = usual_keys(entry)
    loads = [load_public(entry, keys.pk), load_private(entry, keys.sk)]
    count = 14
    replies = await bench.stream(loads + mixed_cases(count, entry, keys))
    assert most_in_flight(replies) == int(dut.Depth.value)
    for _ in range(2):
        bench.jitter()
        cases = mixed_cases(count // 2, entry, keys)
        cases.insert(random.randrange(len(cases)), random.choice(loads))
        await bench.stream(cases)
    assert await bench.slots_in_use() == {PUBLIC_SLOT, PRIVATE_SLOT}


@cocotb.test()
async def a_stream_keeps_the_pace_of_its_busiest_unit(dut):
    """For ml-kem-768 with a fresh key each, once the queue has filled."""
    bench = await Bench.start(dut)
    paces = []
    for opcode in (Opcode.KEYGEN, Opcode.ENCAPS, Opcode.DECAPS):
        replies = await bench.stream([fresh_key_case(MLKEM_SETS[1], opcode) for _ in range(7)])
        paces.append((replies[4].ended - replies[2].ended) // 2)
        cocotb.log.info("%s: %d for the first, then %d", opcode.name, replies[0].cycles, paces[-1])
    assert all(a <= b for a, b in zip(paces, PACES[int(dut.Samplers.value)], strict=True)), paces


@cocotb.test()
async def passes_that_fall_short_together_are_all_run_again(dut):
    bench = await Bench.start(dut)
    # The last pass of one matrix, then the first of the next; and three entries of one matrix.
    coins = [coins_with_long_entries(LARGE, 1, at=at) for at in (15, 0)]
    coins.append(coins_with_long_entries(LARGE, 3))
    await bench.stream([keygen(LARGE, some) for some in coins])
    assert await bench.slots_in_use() == set()


@cocotb.test()
async def a_bad_key_or_ciphertext_changes_no_cycle_of_any_request(dut):
    bench = await Bench.start(dut)
    entry = random.choice(MLKEM_SETS)
    timings = []
    for spoiled in (False, True):
        first, second, third = (usual_keys(entry) for _ in range(3))
        pk, sk, ct = first.pk, second.sk, ciphertext_for(entry, third.pk)
        if spoiled:
            pk, sk = with_coefficient(pk, 7, Q), flipped(sk, 8 * len(sk) - 257)
            ct = flipped(ct, random.randrange(8 * len(ct)))
        cases = [
            decaps(entry, third.sk, ct, with_key=True),
            encaps(entry, pk, with_key=True),
            decaps(entry, sk, ciphertext_for(entry, second.pk), with_key=True),
            *(fresh_key_case(entry, opcode) for opcode in (Opcode.KEYGEN, Opcode.DECAPS)),
        ]
        replies = await bench.stream(cases)
        refused = [reply.cause for reply in replies if reply.cause]
        assert refused == ([Cause.KEY_ELEMENT, Cause.KEY_HASH] if spoiled else [])
        timings.append([(reply.began, reply.ended) for reply in replies])
    assert timings[0] == timings[1]
    assert await bench.slots_in_use() == set()


@cocotb.test()
async def a_request_whose_input_stops_holds_up_no_older_one(dut):
    bench = await Bench.start(dut)
    opcodes = (Opcode.KEYGEN, Opcode.DECAPS, Opcode.ENCAPS)
    cases = [fresh_key_case(SMALL, opcode) for opcode in opcodes]
    starved = request(Opcode.ENCAPS, SMALL.id, with_key=usual_keys(SMALL).pk, coins=bytes(8))
    stream = [*(bench.packets(case, overlap=True) for case in cases), starved]
    replies = await bench.driver.interrupt_stream(stream, 3200, "abort")
    for case, reply in zip(cases, replies, strict=True):
        bench.check(case, reply)
    assert await bench.slots_in_use() == set()


@cocotb.test()
async def a_framing_fault_fails_only_its_own_request(dut):
    bench = await Bench.start(dut)
    cases = [fresh_key_case(SMALL, Opcode.DECAPS) for _ in range(4)]
    stream = [bench.packets(case, overlap=True) for case in cases]
    del stream[2].sdi[random.randrange(2, 200) :]
    replies = await bench.driver.run_stream(stream)
    assert replies[2].cause is Cause.BAD_LENGTH
    for n in (0, 1, 3):
        bench.check(cases[n], replies[n])
    assert await bench.slots_in_use() == set()


@cocotb.test()
async def an_abort_with_a_full_queue_leaves_only_the_loaded_keys(dut):
    bench = await Bench.start(dut)
    keys = usual_keys(SMALL)
    await bench.load(SMALL, keys)
    for _ in range(3):
        cases = mixed_cases(10, SMALL, keys)
        stream = [bench.packets(case, overlap=True) for case in cases]
        replies = await bench.driver.interrupt_stream(stream, random.randrange(400, 2000), "abort")
        assert len(replies) < len(cases)
        for case, reply in zip(cases, replies, strict=False):
            bench.check(case, reply)
        assert await bench.slots_in_use() == {PUBLIC_SLOT, PRIVATE_SLOT}
    await bench.stream(
        [encaps(SMALL, keys.pk), decaps(SMALL, keys.sk, ciphertext_for(SMALL, keys.pk))]
    )


@cocotb.test()
async def secrets_leave_no_trace_after_zeroise_with_a_full_queue(dut):
    bench = await Bench.start(dut)
    opcodes = random.sample((Opcode.KEYGEN, Opcode.ENCAPS, Opcode.DECAPS) * 2, 6)
    dumps, how, cycles = [], random.choice(STOPS[1:]), random.randrange(700, 2400)
    for _ in range(2):
        await bench.load(LARGE, usual_keys(LARGE))
        stream = [bench.packets(fresh_key_case(LARGE, opcode), overlap=True) for opcode in opcodes]
        assert len(await bench.driver.interrupt_stream(stream, cycles, how)) < len(stream)
        dumps.append(await bench.quiet_state(ERASE_CYCLES))
    assert state_differences(*dumps) == []


def test_mlkem_streams():
    run_bench(__file__, core="mlkem", optimise=False)


def test_the_small_build():
    run_bench(__file__, core="mlkem", parameters=SMALL_BUILD, tests="mixed|pace", optimise=False)
