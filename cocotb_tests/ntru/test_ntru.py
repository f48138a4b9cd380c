"""The whole ntru core against the golden model, through its ports."""

import random
import re
from collections import defaultdict
from dataclasses import replace
from itertools import batched, chain

import cocotb
from cocotb.triggers import ClockCycles, RisingEdge

from api.packets import request
from api.protocol import WORD_BYTES, Cause, Opcode
from api.schemes.ntru import NTRU_SETS
from cocotb_tests.ntru.ntru_bench import Bench, key_pair, some_ciphertext, some_message, state_of
from cocotb_tests.support.api_driver import STOPS, most_in_flight
from cocotb_tests.support.helpers import cycle, state_differences
from cocotb_tests.support.runner import run_bench
from golden import ntru
from golden.ntru import ntru_forge

SMALL, LARGE = NTRU_SETS
# The most cycles for an encryption and a decryption of the longest message. The host's tests hold
# streams and key generation to their targets.
TARGETS = {SMALL: (1_913, 2_492), LARGE: (2_635, 3_608)}
LOAD_TARGET = 600
# What may differ after an operation: the multiplier's operands are h and the last ciphertext.
PUBLIC_PARTS = ("u_array", "u_loader")
# A load leaves the sampler's bitmap to be emptied, and an operation its pipelines to be flushed.
SETTLING_CYCLES = {"load": 200, "operation": 20}


def words_of(memory, first, count):
    return [int(memory.u_ram.words_q[first + at].value) for at in range(count)]


def slots(dut):
    """The words of the public key, and those of the private key."""
    h, bpgm = dut.u_engine.u_product.u_keys, dut.u_engine.u_bpgm
    h_start = bpgm.u_reader.u_text
    public = words_of(h, 0, 512) + words_of(h_start, 256, 64)
    private = words_of(h, 512, 512) + words_of(h_start, 320, 64) + words_of(bpgm.u_lists, 128, 32)
    return public, private


def check_no_difference(first, second):
    """Between two dumps, but for the loader's port and the count of result words so far."""
    is_public = re.compile(r"\.fill(_i)?$|u_results\.((scrub|read|write)_q|write_address)$").search
    names = [name for name in state_differences(first, second) if not is_public(name)]
    assert not names, "\n".join(names)


def check_erased(state):
    """No working memory in a dump holds a bit."""
    of_a_key = re.compile(r"u_keys|u_reader.*\[(25[6-9]|32[0-3])\]|u_lists.*\[1(2[89]|[345]\d)\]")
    words = [name for name in state if re.search("words_q|entries_q", name)]
    assert len(words) > 10_000
    assert [name for name in words if "1" in state[name] and not of_a_key.search(name)] == []


@cocotb.test()
async def every_operation_matches_the_model_within_its_targets(dut):
    bench = await Bench.start(dut)
    identity = (await bench.driver.execute(Opcode.IDENTIFY)).public
    assert int.from_bytes(identity[WORD_BYTES:], "little") == sum(1 << e.id for e in NTRU_SETS)
    for entry in (LARGE, SMALL):  # so that the longer set leaves its bytes in the shorter's way
        keys = key_pair(entry)
        assert (await bench.load_public(entry, keys.pk)).cycles <= LOAD_TARGET
        assert (await bench.load_private(entry, keys.sk)).cycles <= LOAD_TARGET
        replies = await bench.round_trip(entry, random.randbytes(entry.message_bytes))
        assert all(r.cycles <= most for r, most in zip(replies, TARGETS[entry], strict=True))
        sent = await bench.encaps(entry)
        assert (await bench.decaps(entry, sent.public)).secret == sent.secret
    lists = dut.u_engine.u_bpgm.u_lists
    assert not any(words_of(lists, 128 + 8, 8) + words_of(lists, 128 + 24, 8)), "the old F remains"
    bench.check_constant_time()


async def record(dut, into, valid, value):
    """Append `value()` to a list in each cycle in which `valid()` holds."""
    while True:
        await RisingEdge(dut.clk_i)
        if valid():
            into.append(value())


def split(word, width):
    return [int(word.value) >> width * i & (1 << width) - 1 for i in range(4)]


def watch_units(dut):
    """Collects what each unit hands on. A tag's top bit is `valid`, and a quad gives 4 values."""
    seen = defaultdict(list)
    engine = dut.u_engine
    multiplier, mgf, store = engine.u_product.u_multiplier, engine.u_mgf, engine.u_store

    def is_valid(struct):
        return lambda: int(struct.value) >> len(struct) - 1

    def quads(name, tag, word, width):
        return name, is_valid(tag), lambda: split(word, width)

    def seed(piece):
        def its_bytes():
            bits = int(piece.value)
            return (bits % 2**64).to_bytes(8, "little")[: bits >> 64 & 15]

        return "seeds", is_valid(piece), its_bytes

    for name, valid, value in (
        seed(engine.u_bpgm.word),
        seed(engine.mask_seed),
        ("r", lambda: engine.position_valid.value, lambda: [int(engine.position.value)]),
        quads("passes", multiplier.tag_o, multiplier.sum_o, 11),
        quads("R", engine.r_tag, engine.r, 11),
        quads("mask", mgf.tag, mgf.mask, 2),
        quads("m'", store.tag_q, store.digits_q, 2),
    ):
        cocotb.start_soon(record(dut, seen[name], valid, value))
    return seen


@cocotb.test()
async def each_unit_gives_the_models_intermediate_values(dut):
    bench = await Bench.start(dut)
    entry = random.choice(NTRU_SETS)
    await bench.load_new_keys(entry)
    seen = watch_units(dut)

    def take(name):
        values = list(chain.from_iterable(seen[name]))
        seen[name].clear()
        return values

    def polynomials(name):
        return [list(padded[: entry.n]) for padded in batched(take(name), entry.n + 1)]

    def passes(positions, operand):
        return [ntru.multiply(half, [], operand) for half in batched(positions, entry.d)]

    message, b = some_message(entry), random.randbytes(entry.b_bytes)
    trace = ntru.trace_encrypt(entry.name, bench.pk, message, b)
    h = ntru.unpack(entry.bits, bench.pk[entry.header_bytes :], entry.n)
    e = ntru.unpack(entry.bits, trace.result.ct, entry.n)
    f_passes = passes(ntru_forge.private_positions(entry, bench.sk), e)
    r_mod_4 = ntru.pack(2, trace.big_r)

    for operation, seeds, first_passes, products in (
        (bench.encrypt(entry, message, b), trace.sdata + r_mod_4, [], 1),
        (bench.decrypt(entry, trace.result.ct), r_mod_4 + trace.sdata, f_passes, 2),
    ):
        await operation
        assert bytes(take("seeds")) == seeds
        assert take("r") == trace.r
        assert polynomials("passes") == first_passes + passes(trace.r, h)
        assert polynomials("R") == [trace.big_r] * products
        assert polynomials("mask") == [trace.mask]
        assert polynomials("m'") == [trace.mprime]


@cocotb.test()
async def keys_messages_and_lengths_do_not_change_the_cycles(dut):
    """The lengths lie on both sides of the last step in sData's count of blocks."""
    bench = await Bench.start(dut)
    for entry, step in ((SMALL, 133), (LARGE, 245)):
        for length in (0, step - 1, step):
            await bench.load_private(entry, (keys := key_pair(entry)).sk)
            await bench.decrypt(entry, some_ciphertext(entry, keys.pk, random.randbytes(length)))
        for message in (bytes(step), b"\xff" * step):
            await bench.load_public(entry, key_pair(entry).pk)
            await bench.encrypt(entry, message)
    bench.check_constant_time()


@cocotb.test()
async def every_refusal_takes_the_cycles_of_a_success(dut):
    """The host's tests run every one of these for both sets."""
    bench = await Bench.start(dut)
    for entry in NTRU_SETS:
        await bench.load_private(entry, (keys := key_pair(entry)).sk)
        ct = some_ciphertext(entry, keys.pk, random.randbytes(entry.secret_bytes + 1))
        assert (await bench.decrypt(entry, ct)).cause is Cause.NONE
        refusals = ntru_forge.refusals(entry, keys.pk, random.getrandbits(32))
        titles = refusals if entry is SMALL else ("a last trit of 1", "a spare bit set")
        for title in titles:
            assert (await bench.decrypt(entry, refusals[title][0])).cause is Cause.REFUSED, title
    assert (await bench.decaps(LARGE, ct)).cause is Cause.REFUSED
    secret = some_ciphertext(LARGE, keys.pk, bytes(LARGE.secret_bytes))
    assert (await bench.decaps(LARGE, secret)).cause is Cause.NONE
    bench.check_constant_time()


@cocotb.test()
async def dm0_is_the_exact_bound_in_both_directions(dut):
    bench = await Bench.start(dut)
    entry, digit = random.choice(NTRU_SETS), random.randrange(3)
    keys = key_pair(entry)
    await bench.load_public(entry, ntru_forge.scaled(entry, keys.pk, 4))
    await bench.load_private(entry, ntru_forge.scaled(entry, keys.sk, 4))
    message, short, enough = ntru_forge.lopsided(entry, digit)
    sent = await bench.encrypt(entry, message, short + enough + short)
    assert sent.coin_bytes == 2 * entry.b_bytes
    assert (await bench.decrypt(entry, sent.public)).cause is Cause.NONE
    light = ntru_forge.unbalanced(entry, bench.pk, digit)
    assert (await bench.decrypt(entry, light)).cause is Cause.REFUSED
    bench.check_constant_time()


@cocotb.test()
async def gaps_and_stalls_change_no_result_and_the_slots_are_apart(dut):
    bench = await Bench.start(dut)
    for sender, receiver in ((SMALL, LARGE), (LARGE, SMALL)):
        bench.jitter()
        await bench.load_public(sender, key_pair(sender).pk)
        await bench.load_private(receiver, (keys := key_pair(receiver)).sk)
        await bench.encrypt(sender, random.choice((b"", some_message(sender))))
        await bench.decrypt(receiver, some_ciphertext(receiver, keys.pk, some_message(receiver)))
        await bench.encaps(sender)


@cocotb.test()
async def a_malformed_key_is_refused_with_its_cause(dut):
    bench = await Bench.start(dut)
    entry = random.choice(NTRU_SETS)
    keys = key_pair(entry)
    good = ntru_forge.private_positions(entry, keys.sk)

    def with_byte(key, at, value):
        return key[:at] + bytes([value]) + key[at + 1 :]

    def with_positions(changes):
        listed = [changes.get(at, position) for at, position in enumerate(good)]
        return ntru_forge.with_positions(entry, keys.sk, listed)

    last = 2 * entry.d - 1
    for pk in (with_byte(keys.pk, 0, 2), with_byte(keys.pk, random.randint(1, 4), 0x10)):
        assert (await bench.load_public(entry, pk)).cause is Cause.KEY_HEADER
        await bench.driver.wait_until_idle()
        assert not any(slots(dut)[0])
    for sk, cause in (
        (with_byte(keys.sk, 0, 0xFF), Cause.NONE),
        (with_byte(with_positions({0: 2047}), 0, 1), Cause.KEY_HEADER),
        (with_positions({last: entry.n}), Cause.KEY_POSITION),
        (with_positions({0: 2047, 5: good[4]}), Cause.KEY_POSITION),
        *((with_positions({last: good[last - n]}), Cause.KEY_REPEAT) for n in (1, 2, 3, last)),
    ):
        assert (await bench.load_private(entry, sk)).cause is cause
        await bench.driver.wait_until_idle()
        assert any(slots(dut)[1]) == (cause is Cause.NONE)
    ct = bytes(entry.ciphertext_bytes)
    assert (await bench.driver.execute(Opcode.DECRYPT, entry.id, ct)).cause is Cause.NO_KEY
    bench.check_constant_time()


@cocotb.test()
async def malformed_instructions_leave_the_keys(dut):
    bench = await Bench.start(dut)
    await bench.load_new_keys(SMALL)
    ct = bytes(SMALL.ciphertext_bytes)
    decrypt, encrypt = request(Opcode.DECRYPT, SMALL.id, ct), request(Opcode.ENCRYPT, SMALL.id, ct)
    bench.jitter()
    for length in (SMALL.message_bytes + 1, 256, 512, 515):
        assert (await bench.encrypt(SMALL, bytes(length))).cause is Cause.TOO_LONG
    await bench.check_refusals(
        (request(Opcode.KEYGEN, SMALL.id, keep_key=True), Cause.BAD_FLAGS),
        (request(Opcode.DECRYPT, SMALL.id, ct, batch=0), Cause.BAD_BATCH),
        (request(Opcode.SIGN, SMALL.id, b"message"), Cause.BAD_OPCODE),
        (request(Opcode.DECRYPT, SMALL.id - 1, ct), Cause.BAD_SET),
        (request(Opcode.DECRYPT, LARGE.id + 1, ct), Cause.BAD_SET),
        (request(Opcode.DECRYPT, LARGE.id, ct), Cause.NO_KEY),
        (request(Opcode.ENCRYPT, LARGE.id, b""), Cause.NO_KEY),
        (request(Opcode.ENCAPS, SMALL.id, batch=2), Cause.BAD_BATCH),
        (request(Opcode.DECRYPT, SMALL.id, ct[:-1]), Cause.BAD_LENGTH),
        (replace(decrypt, pdi=decrypt.pdi[:-1]), Cause.BAD_LENGTH),
        (replace(encrypt, sdi=encrypt.sdi[:9]), Cause.BAD_LENGTH),
    )
    await bench.round_trip(SMALL, some_message(SMALL))


def operations(entry, pk):
    message = random.randbytes(entry.message_bytes)
    return (
        request(Opcode.ENCRYPT, entry.id, message, coins=random.randbytes(entry.b_bytes)),
        request(Opcode.DECRYPT, entry.id, some_ciphertext(entry, pk, some_message(entry))),
    )


@cocotb.test()
async def stops_in_mid_operation_leave_a_working_core(dut):
    bench = await Bench.start(dut)
    await bench.load_new_keys(SMALL)
    loaded = slots(dut)
    _, decrypt = operations(SMALL, bench.pk)
    load = request(Opcode.LOAD_PRIVATE, SMALL.id, bench.sk)
    keygen = request(Opcode.KEYGEN, SMALL.id, coins=random.randbytes(4 * SMALL.b_bytes))
    for opcode, cycles in ((Opcode.ENCRYPT, 40), (Opcode.ENCAPS, 2400), (Opcode.DECRYPT, 3000)):
        requests = [bench.item(SMALL, opcode).packets for _ in range(6)]
        await bench.driver.interrupt_stream(requests, random.randrange(1, cycles), "abort")
        assert slots(dut) == loaded
    await bench.cut_short(keygen, random.randrange(1, 6000), "abort")
    assert slots(dut) == loaded
    check_erased(state_of(dut.u_engine, PUBLIC_PARTS))
    await bench.round_trip(SMALL, b"after an abort")

    for how in STOPS:
        await bench.cut_short(load, random.randrange(20, 400), how)
        public, private = slots(dut)
        assert not any(private)
        assert public == loaded[0] if how == "abort" else not any(public)
        await bench.check_refusal(decrypt, Cause.NO_KEY)
    await bench.load_new_keys(SMALL)
    await bench.round_trip(SMALL, b"after an abort")
    bench.check_constant_time()


@cocotb.test()
async def an_abort_spares_the_slot_that_no_load_is_for(dut):
    """A load that waits behind other work has already changed the shell's command."""
    bench = await Bench.start(dut)
    entry = random.choice(NTRU_SETS)
    await bench.load_new_keys(entry)
    private = slots(dut)[1]
    load = request(Opcode.LOAD_PUBLIC, entry.id, bench.pk)
    # While the ciphertext is unpacked, and while M is written to the text.
    for cycles in (random.randrange(10, 270), 1_200 if entry is SMALL else 1_750):
        requests = [bench.item(entry, Opcode.DECRYPT).packets, load]
        await bench.driver.interrupt_stream(requests, cycles, "abort")
        assert slots(dut)[1] == private
    await bench.cut_short(load, random.randrange(5, 280), "abort")
    assert slots(dut) == ([0] * len(slots(dut)[0]), private)
    await bench.decrypt(entry, some_ciphertext(entry, bench.pk, b"after an abort"))


@cocotb.test()
async def key_generation_gives_the_models_keys_and_leaves_nothing(dut):
    bench = await Bench.start(dut)
    await bench.load_new_keys(SMALL)
    await ClockCycles(dut.clk_i, SETTLING_CYCLES["load"])
    loaded, states = slots(dut), []
    for _ in range(2):
        await bench.keygen(SMALL)
        await ClockCycles(dut.clk_i, SETTLING_CYCLES["operation"])
        states.append(state_of(dut.u_engine, PUBLIC_PARTS))
    check_no_difference(*states)
    check_erased(states[0])
    assert slots(dut) == loaded
    bench.check_constant_time()


@cocotb.test()
async def each_item_has_its_own_verdict_in_the_same_time_and_leaves_nothing(dut):
    bench = await Bench.start(dut)
    entry = random.choice(NTRU_SETS)
    keys = key_pair(entry)
    await bench.load_public(entry, ntru_forge.scaled(entry, keys.pk, 4))
    await bench.load_private(entry, keys.sk)
    await ClockCycles(dut.clk_i, SETTLING_CYCLES["load"])
    message, short, enough = ntru_forge.lopsided(entry, random.randrange(3))
    forged = [ct for ct, _ in ntru_forge.refusals(entry, keys.pk).values()]

    times, states = [], []
    for fails in (False, True):
        bad = (lambda: random.choice(forged)) if fails else (lambda: None)
        items = [
            bench.item(entry, Opcode.ENCRYPT, message, short if fails else enough),
            bench.item(entry, Opcode.ENCRYPT, random.randbytes(len(message))),
            bench.item(entry, Opcode.DECRYPT),
            bench.item(entry, Opcode.DECRYPT, bad()),
            bench.item(entry, Opcode.DECRYPT),
            bench.item(entry, Opcode.DECAPS, random.randbytes(entry.ciphertext_bytes) * fails),
            bench.item(entry, Opcode.DECAPS),
        ]
        replies = await bench.stream(items)
        assert sum(reply.cause is not Cause.NONE for reply in replies) == 3 * fails
        times.append([reply.ended for reply in replies])
        await ClockCycles(dut.clk_i, SETTLING_CYCLES["operation"])
        states.append(state_of(dut.u_engine, PUBLIC_PARTS))
    assert times[0] == times[1]
    check_no_difference(*states)
    check_erased(states[0])


@cocotb.test()
async def a_hindered_stream_may_mix_sets_and_operations(dut):
    bench = await Bench.start(dut)
    sender, receiver = random.sample(NTRU_SETS, 2)
    await bench.load_public(sender, key_pair(sender).pk)
    await bench.load_private(receiver, key_pair(receiver).sk)
    bench.jitter()
    lengths = (0, 8, sender.message_bytes + 1, 515, random.randint(0, sender.message_bytes))
    runs = [
        [bench.item(sender, Opcode.ENCRYPT, random.randbytes(length)) for length in lengths],
        [bench.item(sender, Opcode.ENCAPS) for _ in range(5)],
        [bench.item(receiver, Opcode.DECAPS) for _ in range(2)],
    ]
    random.shuffle(runs)
    assert most_in_flight(await bench.stream(list(chain.from_iterable(runs)))) == 4
    bench.jitter(on=False)
    await bench.encaps(sender)
    await bench.encrypt(sender, some_message(sender))
    await ClockCycles(dut.clk_i, SETTLING_CYCLES["operation"])
    check_erased(state_of(dut.u_engine, PUBLIC_PARTS))


@cocotb.test()
async def secrets_leave_no_trace_after_zeroise(dut):
    bench = await Bench.start(dut)
    entry = random.choice(NTRU_SETS)
    moment = random.randrange(1, 1800)

    async def work():
        await bench.load_new_keys(entry)
        requests = operations(entry, bench.pk)
        for packets in requests:
            await bench.driver.run(packets)
        return requests[moment % 2]

    state = await bench.check_no_trace(work, moment, random.choice(STOPS[1:]))
    operand = [bits for name, bits in state.items() if "u_lane" in name and "words_q" in name]
    assert operand and not any("1" in bits for bits in operand)


@cocotb.test()
async def a_zeroise_while_the_message_is_encoded_leaves_no_trace(dut):
    bench = await Bench.start(dut)

    async def encryption():
        await bench.load_new_keys(SMALL)
        return bench.item(SMALL, Opcode.ENCRYPT, random.randbytes(SMALL.message_bytes)).packets

    undisturbed = cocotb.start_soon(bench.driver.run(await encryption()))
    began = cycle()
    await RisingEdge(dut.u_engine.u_mgf.u_encoder.advances)
    encoding_starts = cycle() - began
    await undisturbed
    for later in (15, 30):
        await bench.check_no_trace(encryption, encoding_starts + later, "zeroise")


def test_ntru():
    run_bench(__file__, core="ntru")
