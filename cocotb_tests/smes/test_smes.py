"""The whole smes core against the golden model, through its ports.

An encapsulation takes 32,000 cycles or more, so most tests use the smallest set. The host's tests
run every known answer of every set.
"""

import random
import re
from collections import Counter
from dataclasses import replace

import cocotb

from api.packets import request
from api.protocol import WORD_BYTES, Cause, Opcode
from api.schemes.smes import SimpleMatrixSet
from api.sets import SETS
from cocotb_tests.smes import smes_inputs as inputs
from cocotb_tests.smes.smes_inputs import Q, with_element
from cocotb_tests.support.api_driver import STOPS
from cocotb_tests.support.core_bench import CoreBench
from cocotb_tests.support.helpers import cycle
from cocotb_tests.support.runner import run_bench
from flow.sources import ROOT
from golden import known_answers, model

ALL_SETS = [entry for entry in SETS if isinstance(entry, SimpleMatrixSet)]
SMALL = ALL_SETS[0]
# The most cycles for a decapsulation, an encapsulation, and each of a batch of 8.
TARGETS = {
    "smes-80": (8_320, 33_000, 4_600),
    "smes-112": (13_790, 72_000, 9_600),
    "smes-128": (23_240, 144_000, 18_800),
}
SCRATCH_KEY_WORDS = 3
MAX_BATCH = 16


def key_pair(entry):
    return model.keygen(entry.name, random.randbytes(2 * entry.private_key_bytes))


def some_coins(entry, batch=1):
    return [random.randbytes(entry.w * entry.n) for _ in range(batch)]


def some_ciphertext(entry, keys):
    return model.encaps(entry.name, keys.pk, *some_coins(entry)).ct


def encapsulation(entry, pk, coins):
    return request(
        Opcode.ENCAPS, entry.id, coins=b"".join(coins), streamed_key=pk, batch=len(coins)
    )


async def log_steps(dut):
    """Log where each operation's cycles go, for the table in docs/schemes/smes/core.md."""
    names = re.findall(r"^    Step(\w+),?$", (ROOT / "rtl/smes/pqa_smes_pkg.sv").read_text(), re.M)
    spent = Counter()
    while True:
        name, began = names[int(dut.step.value)], cycle()
        if name == "Done":
            del spent["Idle"]
            cocotb.log.info("n = %d: %s", int(dut.u_streamer.n_i.value), dict(spent))
            spent.clear()
        await dut.step.value_change
        if name != "Done":
            spent[name] += cycle() - began


class Bench(CoreBench):
    """Runs each operation on the core and on the golden model, and notes unhindered cycles."""

    CYCLE_LIMIT = 400_000
    GAPS = (0.1, 0.3)

    async def _check(self, name, packets, results):
        reply = await self.driver.run(packets)
        assert reply.cause is results[0].cause, name
        assert reply.public == b"".join(result.ct for result in results), name
        assert reply.secret == b"".join(result.ss for result in results), name
        if results[0].ok:
            assert reply.coin_bytes == sum(result.coin_bytes for result in results), name
        self.note_cycles(name, reply)
        return reply

    async def load(self, entry, sk):
        packets = request(Opcode.LOAD_PRIVATE, entry.id, sk, split=self.split)
        return await self._check(
            f"{entry.name} load", packets, [model.check_private(entry.name, sk)]
        )

    async def encaps(self, entry, pk, coins):
        results = [model.encaps(entry.name, pk, some) for some in coins]
        name = f"{entry.name} encaps of {len(coins)}"
        return await self._check(name, encapsulation(entry, pk, coins), results)

    async def decaps(self, entry, sk, ct):
        packets = request(Opcode.DECAPS, entry.id, ct)
        return await self._check(
            f"{entry.name} decaps", packets, [model.decaps(entry.name, sk, ct)]
        )

    def check_working_memory_is_zero(self):
        dut = self.dut
        lanes = [lane.u_lane for lane in dut.u_array.g_lane]
        memories = [port.u_memory.words_q for port in dut.u_scalars.g_port]
        memories += [dut.u_eliminator.u_table.words_q, dut.u_reader.u_fifo.entries_q]
        memories += [memory for lane in lanes for memory in (lane.u_work.words_q, lane.held_q)]
        tallies = [
            *(row.u_tally for row in dut.u_corrections.g_row),
            dut.u_corrections.u_item_tally,
        ]
        memories += [unit.u_memory.words_q for unit in (*tallies, *dut.u_streamer.u_pairer.g_bank)]
        memories += [dut.u_scalars.kept_q, dut.u_corrections.last_monomials_q]
        for memory in memories:
            assert not any(map(int, memory.value)), memory._path
        for lane in lanes:
            assert not any(int(lane.u_key.words_q[at].value) for at in range(SCRATCH_KEY_WORDS))


@cocotb.test()
async def every_set_matches_the_model_within_its_targets(dut):
    bench = await Bench.start(dut)
    cocotb.start_soon(log_steps(dut))
    identity = (await bench.driver.execute(Opcode.IDENTIFY)).public
    assert int.from_bytes(identity[WORD_BYTES:], "little") == sum(1 << e.id for e in ALL_SETS)
    for entry in random.sample(ALL_SETS, len(ALL_SETS)):
        decaps_target, _, batch_target = TARGETS[entry.name]
        keys = key_pair(entry)
        loaded = await bench.load(entry, keys.sk)
        assert loaded.cycles <= 1.2 * entry.private_key_bytes / WORD_BYTES
        sent = await bench.encaps(entry, keys.pk, some_coins(entry, MAX_BATCH))
        assert sent.cycles <= 8 * batch_target  # 16 items, within the target for 8
        bench.check_working_memory_is_zero()
        received = await bench.decaps(entry, keys.sk, sent.public[-entry.ciphertext_bytes :])
        assert received.secret == sent.secret[-entry.secret_bytes :]
        assert received.cycles <= decaps_target
        bench.check_working_memory_is_zero()
    bench.check_constant_time()


@cocotb.test()
async def known_answers_pass_in_equal_cycles(dut):
    """They hold the zero pivots, the free variable out of place, and the singular matrices."""
    bench = await Bench.start(dut)
    cases = known_answers.cases(SMALL.name)
    await bench.load(SMALL, cases[0].sk)
    for case in cases:
        reply = await bench.decaps(SMALL, case.sk, case.ct)
        assert reply.secret == (case.ss if case.ok else b""), case
    bench.check_constant_time()


@cocotb.test()
async def every_refusal_takes_the_cycles_of_a_success(dut):
    bench = await Bench.start(dut)
    keys = key_pair(SMALL)
    await bench.load(SMALL, keys.sk)
    ct = some_ciphertext(SMALL, keys)
    assert (await bench.decaps(SMALL, keys.sk, ct)).cause is Cause.NONE
    last = SMALL.m - 1
    for bad in (
        with_element(ct, random.randrange(SMALL.m), 1),
        with_element(ct, last, inputs.unpack(ct)[last] | 1 << 31),
        ct[:-1] + bytes([ct[-1] ^ 0x80]),
        with_element(ct, SMALL.m, inputs.unpack(ct)[SMALL.m] ^ 1),
    ):
        assert (await bench.decaps(SMALL, keys.sk, bad)).cause is Cause.REFUSED
    loaded = None
    for name, sk, bad in inputs.only_the_algebra_refuses(SMALL):
        if sk != loaded:
            await bench.load(SMALL, loaded := sk)
        assert (await bench.decaps(SMALL, sk, bad)).cause is Cause.REFUSED, name
        bench.check_working_memory_is_zero()
    bench.check_constant_time()


@cocotb.test()
async def q_in_a_ciphertext_is_not_taken_for_zero(dut):
    bench = await Bench.start(dut)
    key = inputs.OpenKey(SMALL)
    u = [1] + [0] * (SMALL.s - 1) + [random.randrange(Q) for _ in range(SMALL.n - SMALL.s)]
    key.b[0] = [0] * SMALL.n
    await bench.load(SMALL, key.sk)
    ct = key.ciphertext(u)
    assert inputs.unpack(ct)[0] == 0
    assert (await bench.decaps(SMALL, key.sk, ct)).cause is Cause.NONE
    assert (await bench.decaps(SMALL, key.sk, with_element(ct, 0, Q))).cause is Cause.REFUSED


@cocotb.test()
async def gaps_stalls_and_edge_coins_change_no_result(dut):
    bench = await Bench.start(dut)
    keys = key_pair(SMALL)
    bench.jitter()
    await bench.load(SMALL, keys.sk)
    edges = (0, 1, Q - 1, Q, 1 << 31, 2**32 - 1)
    coins = [
        inputs.pack(random.choices(edges, k=SMALL.n)) for _ in range(random.randrange(3, MAX_BATCH))
    ]
    sent = await bench.encaps(SMALL, keys.pk, coins)
    bench.check_working_memory_is_zero()
    await bench.decaps(SMALL, keys.sk, sent.public[: SMALL.ciphertext_bytes])


@cocotb.test()
async def a_key_with_an_element_out_of_range_is_refused(dut):
    bench = await Bench.start(dut)
    keys = key_pair(SMALL)
    assert (await bench.encaps(SMALL, keys.pk, some_coins(SMALL))).cycles <= TARGETS[SMALL.name][1]
    public_words, private_words = len(keys.pk) // 4, len(keys.sk) // 4
    for index, value in ((public_words - 1, Q), (random.randrange(public_words), 1 << 31)):
        reply = await bench.encaps(SMALL, with_element(keys.pk, index, value), some_coins(SMALL))
        assert reply.cause is Cause.KEY_ELEMENT
        bench.check_working_memory_is_zero()
    for index, value in ((private_words - 1, Q), (random.randrange(private_words), 1 << 31)):
        reply = await bench.load(SMALL, with_element(keys.sk, index, value))
        assert reply.cause is Cause.KEY_ELEMENT
        reply = await bench.driver.execute(Opcode.DECAPS, SMALL.id, some_ciphertext(SMALL, keys))
        assert reply.cause is Cause.NO_KEY
    bench.check_constant_time()


@cocotb.test()
async def malformed_instructions_leave_the_key(dut):
    bench = await Bench.start(dut)
    keys = key_pair(SMALL)
    await bench.load(SMALL, keys.sk)
    ct = some_ciphertext(SMALL, keys)
    short = encapsulation(SMALL, keys.pk[:4000], some_coins(SMALL, 2))
    await bench.check_refusals(
        (request(Opcode.KEYGEN, SMALL.id), Cause.BAD_OPCODE),
        (request(Opcode.LOAD_PUBLIC, SMALL.id, keys.pk[:64]), Cause.BAD_OPCODE),
        (request(Opcode.SIGN, SMALL.id, b"message"), Cause.BAD_OPCODE),
        (request(Opcode.DECAPS, SMALL.id - 1, ct), Cause.BAD_SET),
        (request(Opcode.DECAPS, ALL_SETS[-1].id + 1, ct), Cause.BAD_SET),
        (request(Opcode.DECAPS, SMALL.id + 1, ct), Cause.NO_KEY),
        (request(Opcode.DECAPS, SMALL.id, ct, batch=2), Cause.BAD_BATCH),
        (request(Opcode.DECAPS, SMALL.id, ct, streamed_key=bytes(16)), Cause.BAD_FLAGS),
        (request(Opcode.DECAPS, SMALL.id, ct[:-4]), Cause.BAD_LENGTH),
        (
            replace(good := request(Opcode.DECAPS, SMALL.id, ct), pdi=good.pdi[:-1]),
            Cause.BAD_LENGTH,
        ),
        (request(Opcode.ENCAPS, SMALL.id), Cause.BAD_FLAGS),
        (encapsulation(SMALL, bytes(32), []), Cause.BAD_BATCH),
        (encapsulation(SMALL, bytes(32), some_coins(SMALL, MAX_BATCH + 1)), Cause.BAD_BATCH),
        (short, Cause.BAD_LENGTH),
        (encapsulation(SMALL, keys.pk + bytes(16), some_coins(SMALL)), Cause.BAD_LENGTH),
    )
    bench.check_working_memory_is_zero()
    assert (await bench.decaps(SMALL, keys.sk, ct)).cause is Cause.NONE


@cocotb.test()
async def stops_in_mid_operation_leave_a_working_core(dut):
    bench = await Bench.start(dut)
    keys = key_pair(SMALL)
    ct = some_ciphertext(SMALL, keys)
    decaps = request(Opcode.DECAPS, SMALL.id, ct)
    encaps = encapsulation(SMALL, keys.pk, some_coins(SMALL, MAX_BATCH))
    await bench.load(SMALL, keys.sk)
    spans = (encaps, 400), (encaps, 2000), (decaps, 2000), (decaps, 7500)
    await bench.check_aborts(spans, bench.check_working_memory_is_zero)
    assert (await bench.decaps(SMALL, keys.sk, ct)).cause is Cause.NONE
    for how in STOPS:
        load = request(Opcode.LOAD_PRIVATE, SMALL.id, keys.sk)
        await bench.cut_short(load, random.randrange(1100, 2000), how)
        assert not any(map(int, dut.u_array.g_lane[0].u_lane.u_key.words_q.value))
        await bench.check_refusal(decaps, Cause.NO_KEY)
    await bench.load(SMALL, keys.sk)
    assert (await bench.decaps(SMALL, keys.sk, ct)).cause is Cause.NONE
    bench.check_constant_time()


@cocotb.test()
async def an_abort_while_sending_leaves_the_sums_at_zero(dut):
    """The next encapsulation adds to whatever the lanes and the corrections hold."""
    bench = await Bench.start(dut)
    keys = key_pair(SMALL)
    streamed = SMALL.public_key_bytes // 16 + MAX_BATCH * SMALL.n
    encaps = encapsulation(SMALL, keys.pk, some_coins(SMALL, MAX_BATCH))
    await bench.cut_short(encaps, streamed + random.randrange(2000), "abort")
    bench.check_working_memory_is_zero()
    await bench.encaps(SMALL, keys.pk, some_coins(SMALL, 2))


@cocotb.test()
async def secrets_leave_no_trace_after_zeroise(dut):
    bench = await Bench.start(dut)

    async def decapsulating():
        keys = key_pair(SMALL)
        await bench.load(SMALL, keys.sk)
        return request(Opcode.DECAPS, SMALL.id, some_ciphertext(SMALL, keys))

    async def encapsulating():
        return encapsulation(SMALL, key_pair(SMALL).pk, some_coins(SMALL, MAX_BATCH))

    for how, work in zip(random.sample(STOPS[1:], 2), (decapsulating, encapsulating), strict=True):
        state = await bench.check_no_trace(work, random.randrange(500, 7500), how)
        key_words = [bits for name, bits in state.items() if ".u_key.words_q" in name]
        assert key_words and not any("1" in bits for bits in key_words)


def test_smes():
    run_bench(__file__, core="smes")
