"""The shell with Duplex and a queue, between the protocol driver and a stand-in for a scheme.

In every stream the driver checks the order of the results, whose coins are whose, busy_o and each
status's cycles, and the stand-in checks the shell's side of the contract. The contract monitor
checks the stand-in's side.
"""

import random
from dataclasses import replace
from itertools import pairwise

import cocotb
import pytest
from cocotb.triggers import ClockCycles

from api.packets import request
from api.protocol import IDENTITY, WORD_BYTES, Cause, Opcode
from cocotb_tests.common.queue_bench import KEYED, LOADS, Item, QueueBench, any_item
from cocotb_tests.common.shell_model import (
    EVEN,
    FIXED,
    FIXED_EVEN,
    FIXED_ODD,
    FIXED_TINY,
    KEM_ONLY,
    ODD,
    shell_parameters,
)
from cocotb_tests.support.api_driver import STOPS, most_in_flight, span
from cocotb_tests.support.helpers import dump_state, state_differences
from cocotb_tests.support.runner import CONTRACT_MONITOR, run_bench

bench_test = cocotb.test(timeout_time=5, timeout_unit="ms")
SLOW = 120  # a latency in which any queue here fills


def slow_items(count):
    return [
        Item(opcode, FIXED_ODD, with_key=True, latency=SLOW)
        for opcode in random.choices([Opcode.ENCAPS, Opcode.DECAPS], k=count)
    ]


@bench_test
async def identifies_its_depth_and_flags(dut):
    bench = await QueueBench.start(dut)
    reply = await bench.driver.execute(Opcode.IDENTIFY)
    identity = IDENTITY.unpack(int.from_bytes(reply.public[:WORD_BYTES], "little"))
    assert identity["depth"] == bench.depth
    assert identity["has_with_key"] and identity["has_keep_key"]
    assert identity["operations"] == sum(1 << opcode for opcode in Opcode)


@bench_test
async def carries_mixed_streams(dut):
    bench = await QueueBench.start(dut, keys=FIXED_ODD)
    for _ in range(8):
        items = [any_item(FIXED_ODD) for _ in range(16)]
        replies = await bench.run(*items)
        assert most_in_flight(replies) <= bench.depth
        assert all(item.job.retired for item in items[:-1])
        bench.shuffle_timing()
        bench.core.capacity = random.randint(1, bench.depth)
    assert bench.core.pulses["cancel"] == 0


@bench_test
async def mixes_requests_that_overlap_with_those_that_cannot(dut):
    """One cannot if it lacks the flag, or if its coins have no fixed count."""
    bench = await QueueBench.start(dut, keys=ODD)
    for _ in range(6):
        items = [any_item(ODD, (*FIXED, EVEN), overlap=random.random() < 0.8) for _ in range(12)]
        replies = await bench.run(*items)
        for item, (reply, following) in zip(items, pairwise(replies), strict=False):
            if item.request.coins and item.request.instruction["set_id"] not in FIXED:
                assert following.began > reply.ended
        bench.shuffle_timing()


@bench_test
async def fills_its_queue_and_the_statuses_add_up(dut):
    bench = await QueueBench.start(dut)
    for stalls in (0, 0.5):
        bench.driver.stalls = stalls
        replies = await bench.run(*slow_items(10))
        assert most_in_flight(replies) == bench.depth
        if bench.depth > 1:
            assert sum(reply.cycles for reply in replies) == span(replies)


@bench_test
async def keeps_to_its_documented_cycles(dut):
    bench = await QueueBench.start(dut, keys=FIXED_EVEN)
    # The stand-in takes 3 coin words and sends 5 and 4 words at once, or takes 5 and sends 4.
    for overlap in (False, True):
        (reply,) = await bench.run(Item(Opcode.ENCAPS, FIXED_EVEN, overlap=overlap, latency=9))
        assert reply.cycles == 4 + 3 + 9 + (1 + 5) + 4
        (reply,) = await bench.run(Item(Opcode.DECAPS, FIXED_EVEN, overlap=overlap, latency=9))
        assert reply.cycles == 5 + 5 + 9 + (1 + 4) + 4
    if bench.depth > 2:
        # One stream is bound by its 12 words of private key in, and the other by the same out.
        reads = [Item(Opcode.DECAPS, FIXED_EVEN, with_key=True) for _ in range(8)]
        assert (await bench.run(*reads))[-1].cycles == 12 + 8
        writes = [Item(Opcode.KEYGEN, FIXED_EVEN) for _ in range(8)]
        assert (await bench.run(*writes))[-1].cycles == 12 + 6


@bench_test
async def a_refusal_changes_no_cycle_of_the_stream(dut):
    bench = await QueueBench.start(dut)
    opcodes = [Opcode.ENCAPS, Opcode.DECAPS, Opcode.DECRYPT] * 3
    latencies = random.choices(range(40), k=len(opcodes))

    async def edges(refused):
        causes = [Cause.REFUSED if n in refused else Cause.NONE for n in range(len(opcodes))]
        items = [
            Item(opcode, FIXED_ODD, with_key=True, latency=latency, cause=cause)
            for opcode, latency, cause in zip(opcodes, latencies, causes, strict=True)
        ]
        return [(reply.began, reply.ended) for reply in await bench.run(*items)]

    accepted = await edges(())
    for refused in ([0], [4], [8], range(9), random.sample(range(9), 4)):
        assert await edges(refused) == accepted


def refusals():
    def item(opcode, **flags):
        return Item(opcode, FIXED_ODD, **flags)

    yield item(Opcode.ENCAPS, with_key=True).refused(Cause.BAD_OPCODE, opcode=13)
    yield item(Opcode.DECAPS, with_key=True).refused(Cause.BAD_SET, set_id=3)
    yield item(Opcode.ENCAPS, with_key=True).refused(Cause.BAD_BATCH, batch=2)
    yield item(Opcode.ENCAPS, with_key=True).refused(Cause.BAD_FLAGS, set_id=KEM_ONLY)
    yield item(Opcode.ENCAPS, with_key=True).refused(Cause.BAD_FLAGS, keep_key=1)
    yield item(Opcode.ENCAPS, with_key=True).refused(Cause.BAD_LENGTH, with_key=0)
    yield item(Opcode.ENCAPS).refused(Cause.BAD_LENGTH, with_key=1)
    yield item(Opcode.DECAPS, with_key=True).refused(Cause.BAD_FLAGS, with_key=0)
    yield item(Opcode.DECAPS).refused(Cause.BAD_FLAGS, with_key=1)
    yield item(Opcode.KEYGEN).refused(Cause.BAD_FLAGS, with_key=1)
    yield item(Opcode.ENCAPS).refused(Cause.NO_KEY)


@bench_test
async def a_refused_instruction_takes_no_coins_and_fails_no_other(dut):
    bench = await QueueBench.start(dut)
    for refusal in refusals():
        before = random.randrange(bench.depth + 1)
        await bench.run(*slow_items(before), refusal, *slow_items(1))
        bench.shuffle_timing()
    assert bench.core.pulses["cancel"] == 0


def framing_faults():
    """Each way of ending early or late, or of naming a wrong type, on each port."""
    for opcode, port in (
        (Opcode.ENCAPS, "pdi"),
        (Opcode.VERIFY, "pdi"),
        (Opcode.DECAPS, "pdi"),
        (Opcode.DECAPS, "sdi"),
        (Opcode.ENCRYPT, "sdi"),
    ):
        for fault in ("early", "late", "type"):
            item = Item(opcode, FIXED_ODD, with_key=True, hasty=True)
            words = list(getattr(item.request, port))
            if fault == "type":
                words[port == "pdi"] ^= 1 << 60
            elif fault == "late":
                words.append(0)
            else:
                del words[random.randrange(1 + (port == "pdi"), len(words)) :]
            cause = Cause.BAD_TYPE if fault == "type" else Cause.BAD_LENGTH
            yield item.misframed(cause, replace(item.request, **{port: words}))


@bench_test
async def a_framing_fault_waits_for_a_full_queue(dut):
    bench = await QueueBench.start(dut, keys=FIXED_TINY)
    for cancels, fault in enumerate(framing_faults(), 1):
        before = random.choice([0, bench.depth - 1, bench.depth])
        *_, faulty, following = await bench.run(*slow_items(before), fault, any_item(FIXED_TINY))
        assert following.began > faulty.ended
        assert (bench.core.pulses["cancel"], bench.core.kept_at_cancel) == (cancels, (True, True))
        assert not fault.job.retired
        bench.shuffle_timing()


@bench_test
async def loads_run_alone_and_in_order(dut):
    bench = await QueueBench.start(dut, keys=FIXED_ODD)
    for barrier, user in (
        (Item(Opcode.LOAD_PUBLIC, FIXED_EVEN), Item(Opcode.ENCAPS, FIXED_EVEN)),
        (Item(Opcode.LOAD_PRIVATE, FIXED_EVEN), Item(Opcode.DECAPS, FIXED_EVEN)),
        (Item(Opcode.KEYGEN, FIXED_TINY, keep_key=True), Item(Opcode.DECAPS, FIXED_TINY)),
    ):
        earlier = slow_items(bench.depth - 1)
        served = cocotb.start_soon(bench.run(*earlier, barrier, user))
        while barrier.job.command is None:
            await ClockCycles(dut.clk_i, 1)
        assert all(item.job.retired for item in earlier)
        await served
        bench.shuffle_timing()
    await bench.has_keys(FIXED_EVEN, public=True, private=False)


@bench_test
async def identify_and_zeroise_wait_for_the_queue(dut):
    bench = await QueueBench.start(dut, keys=FIXED_ODD)
    identity = (await bench.driver.execute(Opcode.IDENTIFY)).public
    for opcode, public in ((Opcode.IDENTIFY, identity), (Opcode.ZEROISE, b"")):
        items = slow_items(bench.depth + 1)
        *earlier, later = bench.submit(items)
        *replies, reply, last = await bench.driver.run_stream(
            [*earlier, request(opcode, overlap=True), later]
        )
        assert (reply.cause, reply.public) == (Cause.NONE, public)
        for item, other in zip(items, [*replies, last], strict=True):
            item.check(other)
    await bench.has_keys(FIXED_ODD, public=False, private=False)


@bench_test
async def a_key_that_travels_touches_no_slot(dut):
    bench = await QueueBench.start(dut)
    for is_loaded in (False, True):
        await bench.run(*(Item(opcode, FIXED_EVEN, with_key=True) for opcode in KEYED))
        await bench.has_keys(FIXED_EVEN, public=False, private=False)
        await bench.has_keys(FIXED_ODD, public=is_loaded, private=is_loaded)
        await bench.load_keys(FIXED_ODD)


@bench_test
async def a_failed_load_is_wiped(dut):
    bench = await QueueBench.start(dut)
    for opcode in (*LOADS, Opcode.KEYGEN):
        keep_key = opcode == Opcode.KEYGEN
        for load in (
            Item(opcode, FIXED_ODD, keep_key=keep_key, cause=Cause.KEY_HASH),
            Item(opcode, FIXED_ODD, keep_key=keep_key).refused(Cause.BAD_BATCH, batch=0),
        ):
            await bench.load_keys(FIXED_ODD)
            bench.core.kept_at_cancel = None
            await bench.run(*slow_items(1), load, *slow_items(1))
            public, private = opcode != Opcode.LOAD_PUBLIC, opcode == Opcode.LOAD_PUBLIC
            assert bench.core.kept_at_cancel == (public, private)
            await bench.has_keys(FIXED_ODD, public=public, private=private)
            bench.shuffle_timing()


@bench_test
async def waits_for_room_for_the_command_in_hand(dut):
    bench = await QueueBench.start(dut)
    bench.core.no_room_for = {Opcode.KEYGEN}
    served = cocotb.start_soon(bench.run(*slow_items(1), Item(Opcode.KEYGEN, FIXED_ODD)))
    await ClockCycles(dut.clk_i, 2 * SLOW)
    assert (bench.core.pulses["start"], bench.core.pulses["retire"]) == (1, 1)
    bench.core.no_room_for = set()
    await served


@bench_test
@cocotb.parametrize(how=STOPS)
async def stops_a_full_queue_at_any_cycle(dut, how):
    bench = await QueueBench.start(dut, keys=FIXED_TINY)
    for cycles in (*range(1, 20), *range(50, 85)):
        bench.driver.stalls = random.choice([0, 0, 0.5])
        items = [
            Item(opcode, FIXED_TINY, with_key=True, latency=45 if n == 0 else 0)
            for n, opcode in enumerate([Opcode.ENCAPS, Opcode.DECAPS] * 4)
        ]
        replies = await bench.driver.interrupt_stream(bench.submit(items), cycles, how)
        assert len(replies) < len(items)
        for item, reply in zip(items, replies, strict=False):
            item.check(reply)
        await bench.has_keys(FIXED_TINY, public=how == "abort", private=how == "abort")
        if how != "abort":
            await bench.load_keys(FIXED_TINY)


@bench_test
async def an_abort_drops_a_load_that_waits_behind_the_queue(dut):
    bench = await QueueBench.start(dut, keys=FIXED_ODD)
    items = [*slow_items(bench.depth - 1), Item(Opcode.LOAD_PRIVATE, FIXED_ODD, latency=SLOW)]
    assert not await bench.driver.interrupt_stream(bench.submit(items), SLOW - 20, "abort")
    assert bench.core.kept_at_cancel == (True, False)
    await bench.has_keys(FIXED_ODD, public=True, private=False)


@bench_test
async def serves_a_host_that_knows_no_streams(dut):
    """Such a host sets no flag, and leaves spare coins at the port."""
    bench = await QueueBench.start(dut, keys=FIXED_ODD)
    for _ in range(3):
        items = [Item(opcode, FIXED_ODD, overlap=False) for opcode in (Opcode.KEYGEN, *KEYED)]
        for item in items:
            item.request.coins += random.randbytes(64)
        assert most_in_flight(await bench.run(*items)) == 1
        bench.shuffle_timing()


@bench_test
async def no_data_outlives_a_stream(dut):
    bench = await QueueBench.start(dut)

    async def registers():
        await ClockCycles(dut.clk_i, 3)
        kept = ("_q", "u_words.out_data_o", "coin_data_o", "field_o", "do_data_o")
        return {name: value for name, value in dump_state(dut).items() if name.endswith(kept)}

    for stop in (None, "abort", "zeroise"):
        # A host that never takes a word leaves every buffer on the way out full.
        bench.driver.stalls = float(bool(stop))
        dumps = []
        for _ in range(2):
            items = [Item(Opcode.KEYGEN, FIXED_EVEN)]
            items += [Item(Opcode.DECAPS, FIXED_EVEN, with_key=True) for _ in range(4)]
            if stop:
                assert not await bench.driver.interrupt_stream(bench.submit(items), 45, stop)
            else:
                await bench.run(*items)
            dumps.append(await registers())
        assert sum(name.endswith("u_words.skid_q") for name in dumps[0]) == 4
        assert state_differences(*dumps) == []


@pytest.mark.parametrize("depth", [1, 2, 4])
def test_shell_queue(depth):
    parameters = shell_parameters(encrypts=True, SignsWithCoins="1'b1", Duplex="1'b1", Depth=depth)
    run_bench(__file__, unit="shell", parameters=parameters, extra_sources=CONTRACT_MONITOR)
