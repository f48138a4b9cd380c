"""The whole hqc core against the golden model, through its ports."""

import random
import re
from collections import defaultdict
from dataclasses import replace

import cocotb
from cocotb.triggers import First, RisingEdge

from api.packets import request, to_words
from api.protocol import WORD_BYTES, Cause, Opcode
from api.schemes.hqc import HQC_SETS
from cocotb_tests.hqc.hqc_units import words_of
from cocotb_tests.support.api_driver import STOPS
from cocotb_tests.support.core_bench import KeySlotBench
from cocotb_tests.support.helpers import cycle, state_differences
from cocotb_tests.support.runner import run_bench
from golden import hqc, known_answers, model
from golden.known_answers import flipped

SMALL, MEDIUM, LARGE = HQC_SETS
# The most cycles to make keys, to encapsulate and to decapsulate.
TARGETS = {"hqc-1": (1450, 1650, 3000), "hqc-3": (3300, 4600, 7400), "hqc-5": (5900, 8900, 14300)}
# As in pqa_hqc_pkg.sv: the fields of units_t, and the maps of two memories.
UNITS = (
    *("intake", "reader", "hasher", "filler", "sampler", "multiplier", "combiner", "encoder"),
    *("decoder", "scratch_eraser", "stream_eraser", "outlet", "first_list", "products"),
)
PUBLIC_HASH, PRIVATE_HASH_AND_SIGMA, SCRATCH = slice(0, 4), slice(4, 12), slice(12, 64)
COINS_AT = 40
WORKING_STREAM, PRIVATE_STREAM = slice(0, 256), slice(256, 512)
# What may differ after two operations with one key: the copies of a ciphertext or of a public key.
HOLDS_PUBLIC_DATA = re.compile(
    r"u_text\.u_ram\.words_q|u_received|received(_i|_o)?$|u_lane\.u_window|fill|u_filler"
)


def random_keys(entry):
    return model.keygen(entry.name, random.randbytes(entry.seed_bytes))


def ciphertext_for(entry, keys):
    return model.encaps(entry.name, keys.pk, random.randbytes(entry.encaps_coin_bytes))


def with_wrong_blocks(entry, ct, count):
    """Adding an inner codeword to a block of v changes the byte that it decodes to."""
    changed = bytearray(ct)
    for place in random.sample(range(entry.n1), count):
        error = hqc.inner_encode(random.randrange(1, 256)) * entry.copies
        for at, byte in enumerate(error, entry.polynomial_bytes + place * len(error)):
            changed[at] ^= byte
    return bytes(changed)


class Bench(KeySlotBench):
    """Runs each operation on the core and on the golden model, and checks what it leaves."""

    CYCLE_LIMIT = 20_000
    GAPS = STALLS = (0.2, 0.7)

    async def _check(self, entry, opcode, expected, *fields, coins=b""):
        name = f"{entry.name} {opcode.name}"
        reply = await self.driver.execute(opcode, entry.id, *fields, coins=coins, split=self.split)
        assert reply.cause is expected.cause, name
        assert reply.public == expected.pk + expected.ct, name
        assert reply.secret == expected.sk + expected.ss, name
        assert reply.coin_bytes == expected.coin_bytes, name
        self.note_cycles(name, reply)
        await self.driver.wait_until_idle()
        self.check_working_memory_is_erased()
        return reply

    async def keygen(self, entry, coins):
        return await self._check(entry, Opcode.KEYGEN, model.keygen(entry.name, coins), coins=coins)

    async def load_public(self, entry, pk):
        return await self._check(entry, Opcode.LOAD_PUBLIC, model.check_public(entry.name, pk), pk)

    async def load_private(self, entry, sk):
        expected = model.check_private(entry.name, sk)
        return await self._check(entry, Opcode.LOAD_PRIVATE, expected, sk)

    async def encaps(self, entry, pk, coins=None):
        coins = coins or random.randbytes(entry.encaps_coin_bytes)
        expected = model.encaps(entry.name, pk, coins)
        return await self._check(entry, Opcode.ENCAPS, expected, coins=coins)

    async def decaps(self, entry, sk, ct):
        return await self._check(entry, Opcode.DECAPS, model.decaps(entry.name, sk, ct), ct)

    async def load_keys(self, entry):
        keys = random_keys(entry)
        await self.load_public(entry, keys.pk)
        await self.load_private(entry, keys.sk)
        return keys

    async def exchange(self, entry, keys):
        sent = await self.encaps(entry, keys.pk)
        assert (await self.decaps(entry, keys.sk, sent.public)).secret == sent.secret

    def text(self):
        return words_of(self.dut.u_engine.u_reader.u_text.u_ram.words_q)

    def streams(self, part):
        halves = self.dut.u_engine.u_stream_buffer.g_half
        return [word for half in halves for word in words_of(half.u_memory.u_ram.words_q)[part]]

    def key_memory(self, slot):
        return words_of(self.dut.u_engine.u_keys.g_slot[slot].u_memory.u_ram.words_q)

    def check_working_memory_is_erased(self):
        engine = self.dut.u_engine
        for ram in (
            engine.u_bitmap.u_ram.words_q,
            engine.u_product_queue.u_memory.u_ram.words_q,
            engine.u_encoder.u_codeword.u_ram.words_q,
            *(lane.u_lane.list_q for lane in engine.u_multiplier.g_lane),
        ):
            assert not any(words_of(ram)), ram._path
        assert not any(self.text()[SCRATCH] + self.streams(WORKING_STREAM))

    def check_wiped(self):
        """A wipe leaves nothing but the slots, not even public data."""
        self.check_working_memory_is_erased()
        engine = self.dut.u_engine
        banks = engine.u_multiplier.g_lane[0].u_lane.u_window.g_bank
        for ram in (engine.u_intake.u_received.u_ram, *(bank.u_ram for bank in banks)):
            assert not any(words_of(ram.words_q)), ram._path
        assert not any(self.text()[SCRATCH.stop :])

    def slots(self):
        """Every word of the public slot, and of the private."""
        text = self.text()
        return (
            self.key_memory(0) + text[PUBLIC_HASH],
            self.key_memory(1) + text[PRIVATE_HASH_AND_SIGMA] + self.streams(PRIVATE_STREAM),
        )

    def holds_a_public_key(self):
        return any(self.slots()[0])

    def holds_a_private_key(self):
        return any(self.slots()[1])

    async def abort_at_a_write(self, packets, unit):
        served = cocotb.start_soon(self.driver.run(packets))
        await unit.write_o.value_change
        served.cancel()
        await self.driver.stop("abort")


async def log_timeline(dut):
    """Log when each unit is busy, for the table in docs/schemes/hqc/core.md."""
    while True:
        await RisingEdge(dut.start)
        began, before, changes = cycle() - 3, 0, defaultdict(list)
        while await First(dut.busy.value_change, RisingEdge(dut.done)) is dut.busy.value_change:
            now = int(dut.busy.value)
            for bit, name in enumerate(reversed(UNITS)):
                if (now ^ before) >> bit & 1:
                    changes[name].append(cycle() - began)
            before = now
        changes.pop("products", None)  # it changes with every window
        for name, edges in changes.items():
            cocotb.log.info("%s: %s", name, list(zip(edges[::2], edges[1::2], strict=False)))


@cocotb.test()
async def every_set_gives_its_known_answers_within_its_targets(dut):
    """That case's key skips both kinds of candidate, and each noise list has a replacement."""
    bench = await Bench.start(dut)
    cocotb.start_soon(log_timeline(dut))
    identity = (await bench.driver.execute(Opcode.IDENTIFY)).public
    assert int.from_bytes(identity[WORD_BYTES:], "little") == sum(1 << e.id for e in HQC_SETS)
    for entry in (LARGE, SMALL, MEDIUM):
        case = known_answers.cases(entry.name)[0]
        made = await bench.keygen(entry, case.keygen_coins)
        await bench.load_public(entry, case.pk)
        await bench.load_private(entry, case.sk)
        sent = await bench.encaps(entry, case.pk, case.encaps_coins)
        received = await bench.decaps(entry, case.sk, case.ct)
        assert (made.public, sent.public, received.secret) == (case.pk, case.ct, case.ss)
        cycles = (made.cycles, sent.cycles, received.cycles)
        assert all(map(int.__le__, cycles, TARGETS[entry.name])), cycles
    bench.check_constant_time()


async def record_handshakes(dut, trace):
    ports = [dut.busy_o, dut.pdi_ready_o, dut.sdi_ready_o, dut.rdi_ready_o, dut.pdo_data_o]
    ports += [dut.pdo_valid_o, dut.pdo_last_o, dut.sdo_valid_o, dut.sdo_last_o]
    while True:
        await RisingEdge(dut.clk_i)
        trace.append([int(port.value) for port in ports])


@cocotb.test()
async def no_port_shows_a_rejection(dut):
    """In every cycle, all outputs but the secret's data are equal, for any key and ciphertext."""
    bench = await Bench.start(dut)
    entry, traces = SMALL, []
    v_starts = 8 * entry.polynomial_bytes
    # None of these changes m, so only the comparison can notice them.
    for changes in ((None, entry.n), (v_starts, v_starts + 8 * entry.code_bytes - 1)):
        keys = random_keys(entry)
        await bench.load_private(entry, keys.sk)
        sent = ciphertext_for(entry, keys)
        for bit in changes:
            traces.append([])
            recorder = cocotb.start_soon(record_handshakes(dut, traces[-1]))
            ct = sent.ct if bit is None else flipped(sent.ct, bit)
            reply = await bench.decaps(entry, keys.sk, ct)
            recorder.cancel()
            assert (reply.secret == sent.ss) == (bit is None)
    # The recorder and the driver wake at the same edges in either order.
    assert all(trace[1 : reply.cycles] == traces[0][1 : reply.cycles] for trace in traces)
    bench.check_constant_time()


@cocotb.test()
async def the_message_is_recovered_from_t_wrong_bytes(dut):
    """Such a ciphertext is rejected whatever is decoded, so this looks at the message itself."""
    bench = await Bench.start(dut)
    entry, keys = SMALL, random_keys(SMALL)
    await bench.load_private(entry, keys.sk)
    # The ciphertext's own noise seldom makes a byte wrong, but then there would be too many.
    while True:
        coins = random.randbytes(entry.encaps_coin_bytes)
        ct = with_wrong_blocks(entry, model.encaps(entry.name, keys.pk, coins).ct, entry.t)
        if hqc.trace_decaps(entry.name, keys.sk, ct).m == coins[: entry.k]:
            break
    decapsulation = cocotb.start_soon(bench.decaps(entry, keys.sk, ct))
    await RisingEdge(dut.u_engine.u_encoder.busy_o)
    assert bench.text()[COINS_AT:][: entry.k // WORD_BYTES] == to_words(coins[: entry.k])
    await decapsulation


@cocotb.test()
async def secrets_change_no_cycle_count_and_leave_only_public_data(dut):
    bench = await Bench.start(dut)
    entry = SMALL
    keys = await bench.load_keys(entry)
    states = defaultdict(list)
    for byte in (b"\0", b"\xff"):
        await bench.keygen(entry, byte * entry.seed_bytes)
        states["keygen"].append(await bench.quiet_state(24))
        ct = (await bench.encaps(entry, keys.pk, byte * entry.encaps_coin_bytes)).public
        assert bench.text()[SCRATCH.stop :][: len(to_words(ct))] == to_words(ct)
        states["encaps"].append(await bench.quiet_state(24))
        await bench.decaps(entry, keys.sk, ct if byte == b"\0" else random.randbytes(len(ct)))
        states["decaps"].append(await bench.quiet_state(24))
    for name, pair in states.items():
        assert [x for x in state_differences(*pair) if not HOLDS_PUBLIC_DATA.search(x)] == [], name
    bench.check_constant_time()


@cocotb.test()
async def the_slots_are_independent_under_gaps_and_stalls(dut):
    bench = await Bench.start(dut)
    peer, own = random_keys(MEDIUM), random_keys(SMALL)
    for step in (
        bench.load_private(SMALL, own.sk),
        bench.load_public(MEDIUM, peer.pk),
        bench.keygen(SMALL, random.randbytes(SMALL.seed_bytes)),
        bench.decaps(SMALL, own.sk, ciphertext_for(SMALL, own).ct),
        bench.encaps(MEDIUM, peer.pk),
    ):
        bench.jitter()
        await step


@cocotb.test()
async def a_private_key_may_end_with_empty_segments_that_outlast_its_load(dut):
    bench = await Bench.start(dut)
    keys = random_keys(SMALL)
    for empties in (1, 3000):
        segments = [len(keys.sk), *[0] * empties]
        load = request(Opcode.LOAD_PRIVATE, SMALL.id, keys.sk, split=lambda _, s=segments: s)
        assert (await bench.driver.run(load)).cause is Cause.NONE
        await bench.decaps(SMALL, keys.sk, ciphertext_for(SMALL, keys).ct)
    await bench.check_refusal(replace(load, sdi=load.sdi[:-1]), Cause.BAD_LENGTH)
    await bench.driver.wait_until_idle()
    assert not bench.holds_a_private_key()


@cocotb.test()
async def a_key_with_a_spare_bit_is_refused_and_wiped(dut):
    bench = await Bench.start(dut)
    entry = SMALL
    keys = await bench.load_keys(entry)
    spare = random.randrange(8 * entry.seed_bytes + entry.n, 8 * entry.public_key_bytes)
    assert (await bench.load_public(entry, flipped(keys.pk, spare))).cause is Cause.KEY_SPARE_BIT
    bench.check_wiped()
    assert not bench.holds_a_public_key()
    coins = bytes(entry.encaps_coin_bytes)
    await bench.check_refusal(request(Opcode.ENCAPS, entry.id, coins=coins), Cause.NO_KEY)
    await bench.decaps(entry, keys.sk, ciphertext_for(entry, keys).ct)
    top_bit = flipped(keys.pk, 8 * entry.seed_bytes + entry.n - 1)
    assert (await bench.load_public(entry, top_bit)).cause is Cause.NONE
    bench.check_constant_time()


@cocotb.test()
async def malformed_instructions_leave_the_keys(dut):
    bench = await Bench.start(dut)
    keys = await bench.load_keys(SMALL)
    ct, coins = bytes(SMALL.ciphertext_bytes), bytes(LARGE.encaps_coin_bytes)
    good = request(Opcode.DECAPS, SMALL.id, ct)
    await bench.check_refusals(
        (request(Opcode.SIGN, SMALL.id, b"message"), Cause.BAD_OPCODE),
        (request(Opcode.KEYGEN, SMALL.id - 1), Cause.BAD_SET),
        (request(Opcode.KEYGEN, LARGE.id + 1), Cause.BAD_SET),
        (request(Opcode.ENCAPS, LARGE.id), Cause.NO_KEY),
        (request(Opcode.ENCAPS, SMALL.id, batch=2), Cause.BAD_BATCH),
        (request(Opcode.KEYGEN, SMALL.id, coins=coins, keep_key=True), Cause.BAD_FLAGS),
        (request(Opcode.DECAPS, SMALL.id, ct[:-1]), Cause.BAD_LENGTH),
        (replace(good, pdi=[*good.pdi, 0]), Cause.BAD_LENGTH),
    )
    bench.check_wiped()
    await bench.exchange(SMALL, keys)


def working_requests(keys):
    """Each operation that has secrets, and a number of cycles that it surely lasts."""
    return (
        (request(Opcode.KEYGEN, SMALL.id, coins=random.randbytes(SMALL.seed_bytes)), 1300),
        (request(Opcode.ENCAPS, SMALL.id, coins=random.randbytes(SMALL.encaps_coin_bytes)), 1600),
        (request(Opcode.DECAPS, SMALL.id, ciphertext_for(SMALL, keys).ct), 2800),
    )


@cocotb.test()
async def an_abort_wipes_all_but_the_loaded_keys(dut):
    bench = await Bench.start(dut)
    keys = random_keys(SMALL)
    public = request(Opcode.LOAD_PUBLIC, SMALL.id, keys.pk)
    private = request(Opcode.LOAD_PRIVATE, SMALL.id, keys.sk)
    await bench.driver.abort_at_status(public)
    await bench.cut_short(private, random.randrange(5, 1600), "abort")
    assert bench.holds_a_public_key() and not bench.holds_a_private_key()
    await bench.driver.abort_at_status(private)
    loaded = bench.slots()

    def check_only_the_keys_are_left():
        bench.check_wiped()
        assert bench.slots() == loaded

    spans = keygen, encaps, decaps = working_requests(keys)
    await bench.check_aborts(spans, check_only_the_keys_are_left)
    # A word that is on its way to the write bus must not go astray.
    for (packets, _), unit in (
        (encaps, dut.u_engine.u_intake),
        (keygen, dut.u_engine.u_hasher),
        (keygen, dut.u_engine.u_combiner),
        (decaps, dut.u_engine.u_decoder),
    ):
        await bench.abort_at_a_write(packets, unit)
        check_only_the_keys_are_left()
    await bench.exchange(SMALL, keys)

    await bench.check_aborted_load_and_zeroise(public, random.randrange(5, 1100))


@cocotb.test()
async def an_abort_at_a_polynomials_last_word_does_not_cut_the_next_one_short(dut):
    """An abort takes a few cycles to reach the filler, so each lead up to that is tried."""
    bench = await Bench.start(dut)
    keys = random_keys(SMALL)
    await bench.load_public(SMALL, keys.pk)
    packets = request(Opcode.ENCAPS, SMALL.id, coins=random.randbytes(SMALL.encaps_coin_bytes))
    taken, words = dut.u_engine.u_filler.taken_q, len(to_words(bytes(SMALL.polynomial_bytes)))
    for lead in range(3, 8):
        served = cocotb.start_soon(bench.driver.run(packets))
        while int(taken.value) != words - lead:
            await taken.value_change
        served.cancel()
        await bench.driver.stop("abort")
        await bench.encaps(SMALL, keys.pk)


@cocotb.test()
async def secrets_leave_no_trace_after_zeroise_or_reset(dut):
    bench = await Bench.start(dut)
    # Decapsulation uses every unit, so it is always one of the two.
    for operation, how in zip((2, random.randrange(2)), random.sample(STOPS[1:], 2), strict=True):

        async def prepare(operation=operation):
            keys = random_keys(SMALL)
            await bench.load_private(SMALL, keys.sk)
            if operation == 1:
                await bench.load_public(SMALL, keys.pk)
            return working_requests(keys)[operation][0]

        lasts = working_requests(random_keys(SMALL))[operation][1]
        await bench.check_no_trace(prepare, random.randrange(1, lasts), how)
        assert not bench.holds_a_private_key() and not bench.holds_a_public_key()
    await bench.keygen(SMALL, random.randbytes(SMALL.seed_bytes))


def test_hqc():
    run_bench(__file__, core="hqc", optimise=False)
