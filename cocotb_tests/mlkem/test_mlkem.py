"""The whole mlkem core against the golden model, through its ports."""

import random
from collections import defaultdict
from dataclasses import replace

import cocotb
from cocotb.triggers import ClockCycles, RisingEdge

from api.packets import request
from api.protocol import WORD_BYTES, Cause, Opcode
from api.schemes.mlkem import MLKEM_SETS
from cocotb_tests.mlkem.mlkem_inputs import (
    Q,
    coins_with_long_entries,
    flipped,
    usual_keys,
    with_coefficient,
    with_right_hash,
)
from cocotb_tests.support.api_driver import STOPS
from cocotb_tests.support.core_bench import CoreBench
from cocotb_tests.support.helpers import cycle, dump_state, state_differences
from cocotb_tests.support.runner import run_bench
from golden import known_answers, model

SMALL, LARGE = MLKEM_SETS[0], MLKEM_SETS[-1]
# The most cycles to make keys, to encapsulate (and with the load), and to decapsulate (likewise).
TARGETS = {
    "ml-kem-512": (1200, 800, 1600, 1300, 2300),
    "ml-kem-768": (1900, 1000, 2200, 1700, 3100),
    "ml-kem-1024": (2800, 1500, 3500, 2400, 4600),
}
# The maps in pqa_mlkem_pkg.sv, in words.
LOG_START = 16
PRIVATE_WORDS = slice(8, LOG_START)
SECRET_ROW = slice(10 * 64, 11 * 64)


def within_targets(entry, cycles):
    return all(took <= most for took, most in zip(cycles, TARGETS[entry.name], strict=True))


async def log_timeline(dut):
    """Log when each unit is busy, for the tables in docs/schemes/mlkem/core.md."""
    names = "intake feeder hasher queued decoder transform product reader sender writer eraser"
    while True:
        await RisingEdge(dut.start)
        began, before, spans = cycle() - 2, 0, defaultdict(list)
        while not dut.done.value:
            await RisingEdge(dut.clk_i)
            busy = int(dut.busy.value)
            for bit, name in enumerate(reversed(names.split())):
                if (busy ^ before) >> bit & 1 and name not in ("feeder", "queued", "writer"):
                    spans[name].append(cycle() - began)
            before = busy
        cocotb.log.info("busy from, to: %s", dict(spans))


class Bench(CoreBench):
    """Runs each operation on the core and on the golden model, and notes unhindered cycles."""

    CYCLE_LIMIT = 20_000
    GAPS = STALLS = (0.1, 0.5, 0.8)

    async def _check(self, entry, opcode, expected, *fields, coins=b""):
        name = f"{entry.name} {opcode.name}"
        reply = await self.driver.execute(opcode, entry.id, *fields, coins=coins, split=self.split)
        assert reply.cause is expected.cause, name
        assert reply.public == expected.pk + expected.ct, name
        assert reply.secret == expected.sk + expected.ss, name
        assert reply.coin_bytes == expected.coin_bytes, name
        self.note_cycles(name, reply)
        return reply

    async def keygen(self, entry, coins):
        return await self._check(entry, Opcode.KEYGEN, model.keygen(entry.name, coins), coins=coins)

    async def load_public(self, entry, pk):
        return await self._check(entry, Opcode.LOAD_PUBLIC, model.check_public(entry.name, pk), pk)

    async def load_private(self, entry, sk):
        expected = model.check_private(entry.name, sk)
        return await self._check(entry, Opcode.LOAD_PRIVATE, expected, sk)

    async def encaps(self, entry, pk, coins=None):
        coins = coins or random.randbytes(32)
        expected = model.encaps(entry.name, pk, coins)
        return await self._check(entry, Opcode.ENCAPS, expected, coins=coins)

    async def decaps(self, entry, sk, ct):
        return await self._check(entry, Opcode.DECAPS, model.decaps(entry.name, sk, ct), ct)

    async def exchange(self, entry, coins):
        """All five operations. Returns their cycles, in the order of TARGETS."""
        made = await self.keygen(entry, coins)
        pk, sk = made.public, made.secret
        public, private = await self.load_public(entry, pk), await self.load_private(entry, sk)
        sent = await self.encaps(entry, pk)
        received = await self.decaps(entry, sk, sent.public)
        assert received.secret == sent.secret
        return (
            made.cycles,
            *(sent.cycles, public.cycles + sent.cycles),
            *(received.cycles, private.cycles + received.cycles),
        )

    def _words(self, ram):
        return [int(word) for word in ram.words_q.value]

    def logs(self):
        return [self._words(port.u_memory) for port in self.dut.u_engine.u_log.g_port]

    def check_only_public_words_remain(self, *public):
        """Of the working memory, only the log may hold anything: words of these strings."""
        arithmetic = self.dut.u_engine.u_arithmetic
        vectors = [column.u_vector for column in arithmetic.u_matrix.g_column]
        for ram in (*vectors, arithmetic.u_addends.u_memory):
            assert not any(self._words(ram)), ram._path
        allowed = b"".join(public) + bytes(WORD_BYTES)
        for log in self.logs():
            for address, word in enumerate(log[LOG_START:], LOG_START):
                assert word.to_bytes(WORD_BYTES, "little") in allowed, address

    def holds_a_private_key(self):
        columns = self.dut.u_engine.u_arithmetic.u_matrix.g_column
        parts = [self._words(column.u_matrix)[SECRET_ROW] for column in columns]
        return any(map(any, parts + [log[PRIVATE_WORDS] for log in self.logs()]))


@cocotb.test()
async def every_set_matches_the_model_within_its_targets(dut):
    bench = await Bench.start(dut)
    cocotb.start_soon(log_timeline(dut))
    identity = (await bench.driver.execute(Opcode.IDENTIFY)).public
    assert int.from_bytes(identity[WORD_BYTES:], "little") == sum(1 << e.id for e in MLKEM_SETS)
    for entry in reversed(MLKEM_SETS):
        cycles = await bench.exchange(entry, coins_with_long_entries(entry, 0))
        cocotb.log.info("%s: %s", entry.name, cycles)
        assert within_targets(entry, cycles)


@cocotb.test()
async def a_fourth_block_changes_only_the_time_to_expand_a_key(dut):
    bench = await Bench.start(dut)
    for entry in MLKEM_SETS:
        usual = await bench.exchange(entry, coins_with_long_entries(entry, 0))
        for where, most in ((0, 120), (entry.k**2 - 1, 180)):  # the manual's bounds
            cycles = await bench.exchange(entry, coins_with_long_entries(entry, 1, at=where))
            cocotb.log.info("%s, entry %d: %s", entry.name, where, cycles)
            assert 0 < max(a - b for a, b in zip(cycles, usual, strict=True)) <= most
    cocotb.log.info("two: %s", await bench.exchange(LARGE, coins_with_long_entries(LARGE, 2)))
    for name, counts in bench.cycles.items():
        assert len(counts) == 1 or not name.endswith("CAPS"), name


@cocotb.test()
async def known_answers_pass(dut):
    """One whole case of each set. The host's tests run them all, and NIST's."""
    bench = await Bench.start(dut)
    for entry in MLKEM_SETS:
        cases = known_answers.cases(entry.name)
        case = next(c for c in cases if c.ok and c.pk and c.sk and c.encaps_coins)
        await bench.load_public(entry, case.pk)
        await bench.load_private(entry, case.sk)
        sent = await bench.encaps(entry, case.pk, case.encaps_coins)
        assert (sent.public, sent.secret) == (case.ct, case.ss)
        assert (await bench.decaps(entry, case.sk, case.ct)).secret == case.ss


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
    entry = random.choice(MLKEM_SETS)
    traces, bits = [], 8 * entry.ciphertext_bytes
    for changes in ((0, bits - 1), (bits - 128 * entry.dv - 1, random.randrange(bits))):
        keys = usual_keys(entry)
        await bench.load_private(entry, keys.sk)
        sent = model.encaps(entry.name, keys.pk, random.randbytes(32))
        for ct in (sent.ct, *(flipped(sent.ct, bit) for bit in changes)):
            traces.append([])
            recorder = cocotb.start_soon(record_handshakes(dut, traces[-1]))
            reply = await bench.decaps(entry, keys.sk, ct)
            recorder.cancel()
            assert (reply.secret == sent.ss) == (ct == sent.ct)
    # The recorder and the driver wake at the same edges in either order.
    assert all(trace[1 : reply.cycles] == traces[0][1 : reply.cycles] for trace in traces)
    bench.check_constant_time()


@cocotb.test()
async def secrets_change_no_cycle_count_and_are_erased_after_use(dut):
    bench = await Bench.start(dut)
    entry, public = random.choice(MLKEM_SETS), []
    for message in (bytes(32), b"\xff" * 32):
        made = await bench.keygen(entry, coins_with_long_entries(entry, 0))
        pk, sk = made.public, made.secret
        public += [pk, sk[-64:-32]]
        bench.check_only_public_words_remain(*public)
        await bench.load_private(entry, sk)
        bench.check_only_public_words_remain(*public)
        await bench.load_public(entry, pk)
        ct = (await bench.encaps(entry, pk, message)).public
        public.append(ct)
        bench.check_only_public_words_remain(*public)
        await bench.decaps(entry, sk, ct)
        bench.check_only_public_words_remain(*public)
        await ClockCycles(dut.clk_i, 6)
        sponge = dump_state(dut.u_engine.u_hasher.u_sponge.u_keccak)
        held = [value for name, value in sponge.items() if name.endswith(("bits_q", "copied_q"))]
        assert len(held) == 2 * (25 + 21) and not any("1" in str(value) for value in held)
    bench.check_constant_time()


@cocotb.test()
async def gaps_and_stalls_change_no_result(dut):
    bench = await Bench.start(dut)
    for entry in MLKEM_SETS:
        bench.jitter()
        await bench.exchange(entry, random.randbytes(64))


@cocotb.test()
async def the_slots_are_independent(dut):
    bench = await Bench.start(dut)
    for theirs, mine in ((LARGE, SMALL), (SMALL, LARGE)):
        peer, own = usual_keys(theirs), usual_keys(mine)
        await bench.load_private(mine, own.sk)
        await bench.load_public(theirs, peer.pk)
        await bench.keygen(LARGE, random.randbytes(64))
        await bench.encaps(theirs, peer.pk)
        await bench.decaps(mine, own.sk, model.encaps(mine.name, own.pk, bytes(32)).ct)


@cocotb.test()
async def keys_are_checked_as_the_standard_says(dut):
    bench = await Bench.start(dut)
    entry = random.choice(MLKEM_SETS)
    keys, count = usual_keys(entry), 256 * entry.k
    for index, value in ((0, Q), (count - 1, 4095), (random.randrange(count), Q)):
        reply = await bench.load_public(entry, with_coefficient(keys.pk, index, value))
        assert reply.cause is Cause.KEY_ELEMENT
    reply = await bench.driver.execute(Opcode.ENCAPS, entry.id, coins=bytes(32))
    assert reply.cause is Cause.NO_KEY
    largest = with_coefficient(keys.pk, random.randrange(count), Q - 1)
    assert (await bench.load_public(entry, largest)).cause is Cause.NONE

    stored = 8 * (len(keys.sk) - 64)
    for bit in (stored, stored + 255, 12 * count + random.randrange(12 * count)):
        assert (await bench.load_private(entry, flipped(keys.sk, bit))).cause is Cause.KEY_HASH
    ct = b"\xff" * entry.ciphertext_bytes
    assert (await bench.driver.execute(Opcode.DECAPS, entry.id, ct)).cause is Cause.NO_KEY

    # In a private key, a coefficient of q or more stands for its remainder.
    unreduced = int.from_bytes(keys.sk, "little")
    small = [n for n in range(2 * count) if (unreduced >> 12 * n) % 4096 + Q < 4096]
    unreduced += sum(Q << 12 * n for n in small)
    sk = with_right_hash(entry, unreduced.to_bytes(len(keys.sk), "little"))
    assert (await bench.load_private(entry, sk)).cause is Cause.NONE
    await bench.decaps(entry, sk, ct)
    bench.check_constant_time()


@cocotb.test()
async def malformed_instructions_leave_the_keys(dut):
    bench = await Bench.start(dut)
    keys = usual_keys(SMALL)
    await bench.load_public(SMALL, keys.pk)
    await bench.load_private(SMALL, keys.sk)
    ct = bytes(SMALL.ciphertext_bytes)
    good = request(Opcode.DECAPS, SMALL.id, ct)
    bench.jitter()
    for packets, cause in (
        (request(Opcode.SIGN, SMALL.id, b"message"), Cause.BAD_OPCODE),
        (request(Opcode.DECRYPT, SMALL.id, ct), Cause.BAD_OPCODE),
        (request(Opcode.KEYGEN, SMALL.id - 1), Cause.BAD_SET),
        (request(Opcode.KEYGEN, LARGE.id + 1), Cause.BAD_SET),
        (request(Opcode.ENCAPS, LARGE.id), Cause.NO_KEY),
        (request(Opcode.ENCAPS, SMALL.id, batch=2), Cause.BAD_BATCH),
        (request(Opcode.DECAPS, SMALL.id, ct[:-1]), Cause.BAD_LENGTH),
        (replace(good, pdi=good.pdi[:-1]), Cause.BAD_LENGTH),
        (replace(good, pdi=[*good.pdi, 0]), Cause.BAD_LENGTH),
    ):
        assert (await bench.driver.run(packets)).cause is cause
    sent = await bench.encaps(SMALL, keys.pk)
    assert (await bench.decaps(SMALL, keys.sk, sent.public)).secret == sent.secret


def working_requests(entry, keys):
    """Each operation that has secrets, and a number of cycles that it surely lasts."""
    ct = model.encaps(entry.name, keys.pk, random.randbytes(32)).ct
    requests = (
        request(Opcode.KEYGEN, entry.id, coins=coins_with_long_entries(entry, 0)),
        request(Opcode.ENCAPS, entry.id, coins=random.randbytes(32)),
        request(Opcode.DECAPS, entry.id, ct),
    )
    lasts = {SMALL: (1000, 680, 1180), LARGE: (2400, 1050, 1780)}[entry]
    return tuple(zip(requests, lasts, strict=True))


@cocotb.test()
async def stops_in_mid_operation_leave_a_working_core(dut):
    bench = await Bench.start(dut)
    keys = usual_keys(SMALL)
    await bench.load_public(SMALL, keys.pk)
    await bench.load_private(SMALL, keys.sk)
    for packets, most in working_requests(SMALL, keys) * 2:
        assert not await bench.driver.interrupt(packets, random.randrange(1, most), "abort")
        bench.check_only_public_words_remain()
    sent = await bench.encaps(SMALL, keys.pk)
    assert (await bench.decaps(SMALL, keys.sk, sent.public)).secret == sent.secret

    for how in STOPS:
        load = request(Opcode.LOAD_PRIVATE, SMALL.id, keys.sk)
        assert not await bench.driver.interrupt(load, random.randrange(5, 700), how)
        assert not bench.holds_a_private_key()
        reply = await bench.driver.execute(Opcode.DECAPS, SMALL.id, sent.public)
        assert reply.cause is Cause.NO_KEY
        if how == "abort":
            await bench.encaps(SMALL, keys.pk)
    await bench.exchange(SMALL, coins_with_long_entries(SMALL, 0))
    assert bench.holds_a_private_key()
    cocotb.log.info("ZEROISE: %d", (await bench.driver.execute(Opcode.ZEROISE)).cycles)
    assert not bench.holds_a_private_key()
    bench.check_constant_time()


@cocotb.test()
async def a_key_whose_status_was_taken_survives_an_abort_at_that_edge(dut):
    bench = await Bench.start(dut)
    keys = usual_keys(SMALL)
    await bench.driver.abort_at_status(request(Opcode.LOAD_PRIVATE, SMALL.id, keys.sk))
    await bench.driver.abort_at_status(request(Opcode.LOAD_PUBLIC, SMALL.id, keys.pk))
    await bench.decaps(SMALL, keys.sk, (await bench.encaps(SMALL, keys.pk)).public)


@cocotb.test()
async def a_load_that_breaks_off_spares_the_other_slot(dut):
    bench = await Bench.start(dut)
    keys = usual_keys(SMALL)
    ct = model.encaps(SMALL.name, keys.pk, bytes(32)).ct
    await bench.load_private(SMALL, keys.sk)
    load = request(Opcode.LOAD_PUBLIC, SMALL.id, keys.pk)
    assert not await bench.driver.interrupt(load, random.randrange(5, 600), "abort")
    assert (await bench.driver.run(replace(load, pdi=load.pdi[:50]))).cause is Cause.BAD_LENGTH
    await bench.decaps(SMALL, keys.sk, ct)

    await bench.load_public(SMALL, keys.pk)
    load = request(Opcode.LOAD_PRIVATE, SMALL.id, keys.sk)
    assert (await bench.driver.run(replace(load, sdi=load.sdi[:150]))).cause is Cause.BAD_LENGTH
    assert not bench.holds_a_private_key()
    await bench.encaps(SMALL, keys.pk)


@cocotb.test()
async def secrets_leave_no_trace_after_zeroise(dut):
    bench = await Bench.start(dut)
    for operation in range(3):
        dumps, how, share = [], random.choice(STOPS[1:]), random.random()
        for _ in range(2):
            keys = usual_keys(LARGE)
            await bench.load_public(LARGE, keys.pk)
            await bench.load_private(LARGE, keys.sk)
            packets, most = working_requests(LARGE, keys)[operation]
            assert not await bench.driver.interrupt(packets, 1 + int(share * most), how)
            for name in ("pdi", "sdi", "rdi"):  # the driver's own wires are in the dump too
                dut[f"{name}_data_i"].value = 0
            await ClockCycles(dut.clk_i, 2)
            dumps.append(dump_state(dut))
        assert state_differences(*dumps) == []


def test_mlkem():
    run_bench(__file__, core="mlkem", optimise=False)
