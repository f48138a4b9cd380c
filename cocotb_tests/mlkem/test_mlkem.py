"""The whole mlkem core against the golden model, one request at a time.

test_mlkem_streams.py has several in flight.
"""

import random
from dataclasses import replace

import cocotb
from cocotb.triggers import RisingEdge

from api.packets import request
from api.protocol import WORD_BYTES, Cause, Opcode
from api.schemes.mlkem import MLKEM_SETS
from cocotb_tests.mlkem.mlkem_bench import (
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
    with_right_hash,
)
from cocotb_tests.support.api_driver import STOPS
from cocotb_tests.support.helpers import cycle, dump_state
from cocotb_tests.support.runner import run_bench
from golden import known_answers, model

# The most cycles to make keys, to encapsulate with a loaded key and with one that travels, and to
# decapsulate likewise.
MOST_CYCLES = {
    "ml-kem-512": (700, 716, 910, 1208, 1220),
    "ml-kem-768": (820, 878, 1090, 1484, 1400),
    "ml-kem-1024": (1020, 1077, 1300, 1808, 1600),
}


async def exchange(bench, entry, coins):
    """Every operation. Returns the cycles of those in MOST_CYCLES."""
    made = await bench.run(keygen(entry, coins))
    pk, sk = made.public, made.secret
    await bench.run(load_public(entry, pk))
    await bench.run(load_private(entry, sk))
    sent = [await bench.run(encaps(entry, pk, with_key=cold)) for cold in (False, True)]
    received = [await bench.run(decaps(entry, sk, sent[0].public, cold)) for cold in (False, True)]
    assert all(reply.secret == sent[0].secret for reply in received)
    return [reply.cycles for reply in (made, *sent, *received)]


async def log_progress(dut):
    """Log when each field of a request's progress last changed, for the manual's tables."""
    widths = {"message": 1, "rho": 1, "hash": 1, "z": 1, "checkable": 1, "secret": 1}
    widths |= {"rejection": 1, "secret_row": 1, "bad_element": 1, "ciphertext": 5, "noise": 8}
    widths |= {"entries": 16, "u": 1, "v": 1, "transformed": 8, "encoded_s": 1, "encoded": 1}
    names = [name for name, width in reversed(widths.items()) for _ in range(width)]
    job = dut.u_engine.u_sender.job
    while True:
        await RisingEdge(dut.start)
        began, before, last = cycle() - 3, None, {}
        while not dut.done.value:
            await RisingEdge(dut.clk_i)
            now = int(job.value)
            if now >> len(job) - 1:
                changed = 0 if before is None else now ^ before
                last |= {name: cycle() - began for n, name in enumerate(names) if changed >> n & 1}
                before = now
        cocotb.log.info("stored by: %s", dict(sorted(last.items(), key=lambda item: item[1])))


@cocotb.test()
async def every_set_matches_the_model_within_its_cycles(dut):
    bench = await Bench.start(dut)
    cocotb.start_soon(log_progress(dut))
    identity = (await bench.driver.execute(Opcode.IDENTIFY)).public
    assert int.from_bytes(identity[WORD_BYTES:], "little") == sum(1 << e.id for e in MLKEM_SETS)
    for entry in reversed(MLKEM_SETS):
        cycles = await exchange(bench, entry, coins_with_long_entries(entry, 0))
        assert all(a <= b for a, b in zip(cycles, MOST_CYCLES[entry.name], strict=True)), cycles
    bench.check_constant_time()


@cocotb.test()
async def a_fourth_block_changes_only_the_time_to_expand_a_key(dut):
    bench = await Bench.start(dut)
    for entry in (SMALL, LARGE):
        usual = await bench.run(load_public(entry, usual_keys(entry).pk))
        for where in (0, entry.k**2 - 1):
            coins = coins_with_long_entries(entry, 1, at=where)
            made = await bench.run(keygen(entry, coins))
            load = await bench.run(load_public(entry, made.public))
            await bench.run(encaps(entry, made.public))
            cocotb.log.info("%s, entry %d: %d, %d", entry.name, where, made.cycles, load.cycles)
            assert 0 < load.cycles - usual.cycles <= 170  # the manual's bound
    for name, counts in bench.cycles.items():
        assert len(counts) == 1 or not name.endswith("CAPS"), name


@cocotb.test()
async def known_answers_pass(dut):
    """One whole case of each set. The host's tests run them all, and NIST's."""
    bench = await Bench.start(dut)
    for entry in MLKEM_SETS:
        cases = known_answers.cases(entry.name)
        case = next(c for c in cases if c.ok and c.pk and c.sk and c.encaps_coins)
        sent = await bench.run(encaps(entry, case.pk, case.encaps_coins, with_key=True))
        assert (sent.public, sent.secret) == (case.ct, case.ss)
        assert (await bench.run(decaps(entry, case.sk, case.ct, with_key=True))).secret == case.ss


@cocotb.test()
async def no_port_shows_a_rejection(dut):
    """In every cycle, all outputs but the secret's data are equal, for any key and ciphertext."""
    bench = await Bench.start(dut)
    entry = random.choice(MLKEM_SETS)
    traces, bits = [], 8 * entry.ciphertext_bytes
    for changes in ((0, bits - 1), (bits - 128 * entry.dv - 1, random.randrange(bits))):
        keys = usual_keys(entry)
        await bench.run(load_private(entry, keys.sk))
        sent = model.encaps(entry.name, keys.pk, random.randbytes(32))
        for ct in (sent.ct, *(flipped(sent.ct, bit) for bit in changes)):
            traces.append([])
            recorder = cocotb.start_soon(bench.record_handshakes(traces[-1]))
            reply = await bench.run(decaps(entry, keys.sk, ct))
            recorder.cancel()
            assert (reply.secret == sent.ss) == (ct == sent.ct)
    # The recorder and the driver wake at the same edges in either order.
    assert all(trace[1 : reply.cycles] == traces[0][1 : reply.cycles] for trace in traces)
    bench.check_constant_time()


@cocotb.test()
async def secrets_change_no_cycle_count_and_are_erased_after_use(dut):
    bench = await Bench.start(dut)
    entry = random.choice(MLKEM_SETS)
    for message in (bytes(32), b"\xff" * 32):
        made = await bench.run(keygen(entry, coins_with_long_entries(entry, 0)))
        sent = await bench.run(encaps(entry, made.public, message, with_key=True))
        await bench.run(decaps(entry, made.secret, sent.public, with_key=True))
        assert await bench.slots_in_use() == set()
        for unit, registers in ((dut.u_engine.u_noise, 25 + 17), (dut.u_engine.u_absorber, 25 + 4)):
            state = dump_state(unit)
            sponge = [value for name, value in state.items() if name.endswith(".bits_q")]
            seeds = [value for name, value in state.items() if name.endswith(("seeds", "buffer_q"))]
            assert (len(sponge), len(seeds)) == (4 * registers, 1)
            assert not any("1" in value for value in sponge + seeds)
    bench.check_constant_time()


@cocotb.test()
async def gaps_and_stalls_change_no_result(dut):
    bench = await Bench.start(dut)
    bench.jitter()
    await exchange(bench, random.choice(MLKEM_SETS), random.randbytes(64))


@cocotb.test()
async def the_slots_are_independent(dut):
    bench = await Bench.start(dut)
    for theirs, mine in ((LARGE, SMALL), (SMALL, LARGE)):
        peer, own, visitor = usual_keys(theirs), usual_keys(mine), usual_keys(LARGE)
        await bench.run(load_private(mine, own.sk))
        await bench.run(load_public(theirs, peer.pk))
        await bench.run(keygen(LARGE, random.randbytes(64)))
        await bench.run(decaps(LARGE, visitor.sk, ciphertext_for(LARGE, visitor.pk), True))
        await bench.run(encaps(theirs, peer.pk))
        await bench.run(decaps(mine, own.sk, ciphertext_for(mine, own.pk)))
    assert await bench.slots_in_use() == {PUBLIC_SLOT, PRIVATE_SLOT}


@cocotb.test()
async def a_kept_key_decapsulates_and_is_never_sent(dut):
    bench = await Bench.start(dut)
    for entry in reversed(MLKEM_SETS):
        bench.jitter(entry is SMALL)
        coins = coins_with_long_entries(entry, 0)
        keys = model.keygen(entry.name, coins)
        made = await bench.run(keygen(entry, coins, keep_key=True))
        assert made.secret == b""
        ct = ciphertext_for(entry, keys.pk)
        await bench.run(decaps(entry, keys.sk, ct if entry is LARGE else flipped(ct, 0)))
    assert await bench.slots_in_use() == {PRIVATE_SLOT}
    bench.check_constant_time()
    bench.jitter(False)
    again = bench.packets(keygen(SMALL, random.randbytes(64), keep_key=True))
    assert not await bench.driver.interrupt(again, random.randrange(5, 800), "abort")
    assert await bench.slots_in_use() == set()


@cocotb.test()
async def keys_are_checked_as_the_standard_says(dut):
    bench = await Bench.start(dut)
    entry = random.choice(MLKEM_SETS)
    keys, count = usual_keys(entry), 256 * entry.k
    for index, value in ((0, Q), (count - 1, 4095), (random.randrange(count), Q)):
        reply = await bench.run(load_public(entry, with_coefficient(keys.pk, index, value)))
        assert reply.cause is Cause.KEY_ELEMENT
    assert await bench.slots_in_use() == set()
    reply = await bench.driver.execute(Opcode.ENCAPS, entry.id, coins=bytes(32))
    assert reply.cause is Cause.NO_KEY
    largest = with_coefficient(keys.pk, random.randrange(count), Q - 1)
    assert (await bench.run(load_public(entry, largest))).cause is Cause.NONE

    stored = 8 * (len(keys.sk) - 64)
    for bit in (stored, stored + 255, 12 * count + random.randrange(12 * count)):
        reply = await bench.run(load_private(entry, flipped(keys.sk, bit)))
        assert reply.cause is Cause.KEY_HASH
    assert await bench.slots_in_use() == {PUBLIC_SLOT}
    ct = b"\xff" * entry.ciphertext_bytes
    assert (await bench.driver.execute(Opcode.DECAPS, entry.id, ct)).cause is Cause.NO_KEY

    # In a private key, a coefficient of q or more stands for its remainder.
    unreduced = int.from_bytes(keys.sk, "little")
    small = [n for n in range(2 * count) if (unreduced >> 12 * n) % 4096 + Q < 4096]
    unreduced += sum(Q << 12 * n for n in small)
    sk = with_right_hash(entry, unreduced.to_bytes(len(keys.sk), "little"))
    assert (await bench.run(load_private(entry, sk))).cause is Cause.NONE
    await bench.run(decaps(entry, sk, ct))
    bench.check_constant_time()


@cocotb.test()
async def malformed_instructions_leave_the_keys(dut):
    bench = await Bench.start(dut)
    keys = usual_keys(SMALL)
    await bench.load(SMALL, keys)
    ct = bytes(SMALL.ciphertext_bytes)
    good = request(Opcode.DECAPS, SMALL.id, ct)
    await bench.check_refusals(
        (request(Opcode.SIGN, SMALL.id, b"message"), Cause.BAD_OPCODE),
        (request(Opcode.DECRYPT, SMALL.id, ct), Cause.BAD_OPCODE),
        (request(Opcode.KEYGEN, SMALL.id - 1), Cause.BAD_SET),
        (request(Opcode.KEYGEN, LARGE.id + 1), Cause.BAD_SET),
        (request(Opcode.ENCAPS, LARGE.id), Cause.NO_KEY),
        (request(Opcode.ENCAPS, SMALL.id, batch=2), Cause.BAD_BATCH),
        (request(Opcode.DECAPS, SMALL.id, ct[:-1]), Cause.BAD_LENGTH),
        (request(Opcode.DECAPS, SMALL.id, ct, with_key=keys.sk[:-8]), Cause.BAD_LENGTH),
        (replace(good, pdi=good.pdi[:-1]), Cause.BAD_LENGTH),
        (replace(good, pdi=[*good.pdi, 0]), Cause.BAD_LENGTH),
    )
    sent = await bench.run(encaps(SMALL, keys.pk))
    assert (await bench.run(decaps(SMALL, keys.sk, sent.public))).secret == sent.secret


@cocotb.test()
async def a_load_that_is_cut_short_leaves_no_byte_of_either_key(dut):
    bench = await Bench.start(dut)
    keys = usual_keys(SMALL)
    ct = ciphertext_for(SMALL, keys.pk)
    load = request(Opcode.LOAD_PRIVATE, SMALL.id, usual_keys(SMALL).sk)
    for how in STOPS:
        await bench.load(SMALL, keys)
        assert not await bench.driver.interrupt(load, random.randrange(2, 400), how)
        assert await bench.slots_in_use() == ({PUBLIC_SLOT} if how == "abort" else set())
        assert (await bench.driver.execute(Opcode.DECAPS, SMALL.id, ct)).cause is Cause.NO_KEY
        if how == "abort":
            await bench.run(encaps(SMALL, keys.pk))
    await bench.load(SMALL, keys)
    cocotb.log.info("ZEROISE: %d", (await bench.driver.execute(Opcode.ZEROISE)).cycles)
    assert await bench.slots_in_use() == set()


@cocotb.test()
async def a_key_whose_status_was_taken_survives_an_abort_at_that_edge(dut):
    bench = await Bench.start(dut)
    keys = usual_keys(SMALL)
    await bench.driver.abort_at_status(request(Opcode.LOAD_PRIVATE, SMALL.id, keys.sk))
    await bench.driver.abort_at_status(request(Opcode.LOAD_PUBLIC, SMALL.id, keys.pk))
    sent = await bench.run(encaps(SMALL, keys.pk))
    await bench.run(decaps(SMALL, keys.sk, sent.public))


@cocotb.test()
async def a_load_that_breaks_off_spares_the_other_slot(dut):
    bench = await Bench.start(dut)
    keys = usual_keys(SMALL)
    await bench.load(SMALL, keys)
    load = request(Opcode.LOAD_PUBLIC, SMALL.id, keys.pk)
    assert (await bench.driver.run(replace(load, pdi=load.pdi[:50]))).cause is Cause.BAD_LENGTH
    await bench.driver.wait_until_idle()
    assert await bench.slots_in_use() == {PRIVATE_SLOT}
    await bench.run(decaps(SMALL, keys.sk, ciphertext_for(SMALL, keys.pk)))

    await bench.run(load_public(SMALL, keys.pk))
    load = request(Opcode.LOAD_PRIVATE, SMALL.id, keys.sk)
    assert (await bench.driver.run(replace(load, sdi=load.sdi[:150]))).cause is Cause.BAD_LENGTH
    await bench.driver.wait_until_idle()
    assert await bench.slots_in_use() == {PUBLIC_SLOT}
    await bench.run(encaps(SMALL, keys.pk))


def test_mlkem():
    run_bench(__file__, core="mlkem", optimise=False)
