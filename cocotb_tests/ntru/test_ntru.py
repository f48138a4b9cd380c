"""The whole ntru core against the golden model, through its ports."""

import random
from collections import defaultdict
from dataclasses import replace
from itertools import batched, chain

import cocotb
from cocotb.triggers import RisingEdge

from api.packets import request
from api.protocol import WORD_BYTES, Cause, Opcode
from api.schemes.ntru import NTRU_SETS
from cocotb_tests.ntru.ntru_bench import Bench, key_pair, some_ciphertext, some_message
from cocotb_tests.support.api_driver import STOPS
from cocotb_tests.support.runner import run_bench
from golden import ntru
from golden.ntru import ntru_forge

SMALL, LARGE = NTRU_SETS
# The most cycles for an encryption and a decryption of the longest message, and for a key's load.
TARGETS = {SMALL: (2_000, 2_800), LARGE: (2_700, 3_900)}
LOAD_TARGET = 600
REGION_WORDS = 512


def store_region(dut, region):
    """Region 0 is working memory, and the public and the private h follow it."""
    words = dut.u_polynomials.u_store.u_ram.words_q
    return [int(words[region * REGION_WORDS + at].value) for at in range(REGION_WORDS)]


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
    polynomials, streams, gatherer = dut.u_polynomials, dut.u_streams, dut.u_gatherer
    sampler, multiplier = streams.u_sampler, polynomials.u_multiplier

    def quads(name, tag, word, width):
        return name, lambda: int(tag.value) >> len(tag) - 1, lambda: split(word, width)

    def seed_bytes():
        word = int(gatherer.hash_word_o.value)
        return (word % 2**64).to_bytes(8, "little")[: word >> 64 & 15]

    for name, valid, value in (
        ("seeds", lambda: gatherer.hash_valid_o.value, seed_bytes),
        ("r", lambda: sampler.write_o.value, lambda: split(sampler.group_o, 11)[:1]),
        quads("passes", multiplier.tag_o, multiplier.sum_o, 11),
        quads("R", polynomials.r_tag, polynomials.r, 11),
        quads("mask", streams.mask_tag_o, streams.mask_o, 2),
        quads("m'", polynomials.digits_tag_q, polynomials.digits_q, 2),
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
    for sk, cause in (
        (with_byte(keys.sk, 0, 0xFF), Cause.NONE),
        (with_byte(with_positions({0: 2047}), 0, 1), Cause.KEY_HEADER),
        (with_positions({last: entry.n}), Cause.KEY_POSITION),
        (with_positions({0: 2047, 5: good[4]}), Cause.KEY_POSITION),
        *((with_positions({last: good[last - n]}), Cause.KEY_REPEAT) for n in (1, 2, 3, last)),
    ):
        assert (await bench.load_private(entry, sk)).cause is cause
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
        (request(Opcode.KEYGEN, SMALL.id), Cause.BAD_OPCODE),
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
    encrypt, decrypt = operations(SMALL, bench.pk)

    def check_wiped():
        assert not any(store_region(dut, 0))

    spans = (encrypt, 40), (encrypt, 1800), (decrypt, 1200), (decrypt, 2400)
    await bench.check_aborts(spans, check_wiped)
    await bench.round_trip(SMALL, b"after an abort")
    for how in STOPS:
        load = request(Opcode.LOAD_PRIVATE, SMALL.id, bench.sk)
        await bench.cut_short(load, random.randrange(20, 400), how)
        assert not any(store_region(dut, 2))
        assert not any(map(int, dut.u_streams.u_lists.u_ram.words_q.value))
        await bench.check_refusal(decrypt, Cause.NO_KEY)
        if how == "abort":
            await bench.encrypt(SMALL, b"after an abort")
        else:
            assert not any(store_region(dut, 1))
    await bench.load_new_keys(SMALL)
    await bench.round_trip(SMALL, b"after an abort")
    bench.check_constant_time()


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


def test_ntru():
    run_bench(__file__, core="ntru")
