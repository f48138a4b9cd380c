"""The whole smes core against the golden model, through its ports.

An encapsulation takes 32,000 cycles or more, so most tests use the smallest set. The host's tests
run every known answer of every set, and whole key generations, which are too long for cocotb.
"""

import random
import re
from collections import Counter
from dataclasses import replace

import cocotb
from cocotb.triggers import RisingEdge

from api.packets import request
from api.protocol import WORD_BYTES, Cause, Opcode
from api.schemes.smes import SimpleMatrixSet
from api.sets import SETS
from cocotb_tests.smes import smes_inputs as inputs
from cocotb_tests.smes.smes_inputs import Q, with_element
from cocotb_tests.support.api_driver import STOPS, most_in_flight
from cocotb_tests.support.core_bench import CoreBench
from cocotb_tests.support.helpers import cycle
from cocotb_tests.support.runner import run_bench
from flow.sources import ROOT
from golden import known_answers, model

ALL_SETS = [entry for entry in SETS if isinstance(entry, SimpleMatrixSet)]
SMALL = ALL_SETS[0]
# The most cycles for a load, a decapsulation, an encapsulation, and a batch of 16.
TARGETS = {
    "smes-80": (9_655, 7_952, 32_313, 36_150),
    "smes-112": (15_608, 10_919, 69_813, 74_325),
    "smes-128": (24_328, 19_248, 139_105, 144_382),
}
STREAM_CYCLES = 4_833  # for each decapsulation of smes-80
DEPTH = 3
# The scratch column's words in each lane's key memory.
SCRATCH_WORDS = (849, 934, 1019)
BANK_WORDS, BANK_CELLS = 512, 255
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


def decapsulations(entry, cts):
    return [request(Opcode.DECAPS, entry.id, ct, overlap=True) for ct in cts]


def words_of(memory):
    return [int(word) for word in memory.value]


async def log_steps(dut):
    """Log where each operation's cycles go, for the table in docs/schemes/smes/core.md."""
    names = re.findall(r"^    Step(\w+),?$", (ROOT / "rtl/smes/pqa_smes_pkg.sv").read_text(), re.M)
    spent, step = Counter(), dut.u_sequencer.step
    while True:
        name, began = names[int(step.value)], cycle()
        if name == "Done":
            del spent["Idle"]
            cocotb.log.info("n = %d: %s", int(dut.u_streamer.n_i.value), dict(spent))
            spent.clear()
        await step.value_change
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

    async def stream(self, entry, sk, cts):
        replies = await self.driver.run_stream(decapsulations(entry, cts))
        results = [model.decaps(entry.name, sk, ct) for ct in cts]
        assert [(r.cause, r.secret) for r in replies] == [(r.cause, r.ss) for r in results]
        return replies

    @property
    def lanes(self):
        return [lane.u_lane for lane in self.dut.u_array.g_lane]

    def key_words(self):
        return [words_of(half.u_half.words_q) for lane in self.lanes for half in lane.g_key]

    def holds_a_key(self):
        return any(map(any, self.key_words()))

    def check_working_memory_is_zero(self):
        dut = self.dut
        sums = [*(row.u_sums for row in dut.u_corrections.g_row), dut.u_corrections.u_item_sums]
        owners = [*dut.u_scalars.g_port, *sums, *dut.u_streamer.u_buffer.g_bank]
        blocks = [owner.u_memory for owner in owners] + [lane.u_work for lane in self.lanes]
        solvers = dut.u_eliminator, dut.u_solver, *dut.u_solver.g_inverse.g_table
        blocks += [dut.u_scalars.u_odd_words, *(unit.u_table for unit in solvers)]
        memories = [block.words_q for block in blocks] + [lane.held_q for lane in self.lanes]
        memories += [dut.u_outputs.u_fifo.entries_q, dut.u_scalars.kept_q]
        for memory in (*memories, dut.u_corrections.last_monomials_q):
            assert not any(words_of(memory)), memory._path
        for half in (half.u_half for lane in self.lanes for half in lane.g_key):
            assert not any(int(half.words_q[at].value) for at in SCRATCH_WORDS)


@cocotb.test()
async def every_set_matches_the_model_within_its_targets(dut):
    bench = await Bench.start(dut)
    cocotb.start_soon(log_steps(dut))
    identity = (await bench.driver.execute(Opcode.IDENTIFY)).public
    assert int.from_bytes(identity[WORD_BYTES:], "little") == sum(1 << e.id for e in ALL_SETS)
    for entry in random.sample(ALL_SETS, len(ALL_SETS)):
        load_target, decaps_target, _, batch_target = TARGETS[entry.name]
        keys = key_pair(entry)
        loaded = await bench.load(entry, keys.sk)
        assert loaded.cycles <= load_target
        sent = await bench.encaps(entry, keys.pk, some_coins(entry, MAX_BATCH))
        assert sent.cycles <= batch_target
        bench.check_working_memory_is_zero()
        received = await bench.decaps(entry, keys.sk, sent.public[-entry.ciphertext_bytes :])
        assert received.secret == sent.secret[-entry.secret_bytes :]
        assert received.cycles <= decaps_target
        bench.check_working_memory_is_zero()
    bench.check_constant_time()


@cocotb.test()
async def known_answers_pass_in_a_stream_that_no_verdict_moves(dut):
    """They hold the zero pivots, the free variable out of place, and the singular matrices."""
    bench = await Bench.start(dut)
    cases = known_answers.cases(SMALL.name)
    await bench.load(SMALL, cases[0].sk)
    cases = random.sample(cases, len(cases))
    replies = await bench.stream(SMALL, cases[0].sk, [case.ct for case in cases])
    assert [reply.secret for reply in replies] == [c.ss if c.ok else b"" for c in cases]
    assert most_in_flight(replies) == DEPTH
    (cycles,) = {reply.cycles for reply in replies[2:-2]}
    assert cycles <= STREAM_CYCLES
    bench.check_working_memory_is_zero()


@cocotb.test()
async def a_request_leaves_nothing_in_its_bank_while_the_next_is_solved(dut):
    bench = await Bench.start(dut)
    keys = key_pair(SMALL)
    await bench.load(SMALL, keys.sk)
    cts = [some_ciphertext(SMALL, keys) for _ in range(2)]
    served = cocotb.start_soon(bench.stream(SMALL, keys.sk, cts))
    await RisingEdge(dut.done)
    work = [lane.u_work.words_q for lane in bench.lanes]
    scalars = [port.u_memory.words_q for port in dut.u_scalars.g_port]
    for memories, size in ((work, BANK_CELLS), (scalars, BANK_WORDS)):
        for memory in memories:
            assert not any(int(memory[at].value) for at in range(size)), memory._path
        assert any(int(memories[0][size + at].value) for at in range(size))
    await served


@cocotb.test()
async def a_hindered_stream_may_mix_operations_and_faults(dut):
    bench = await Bench.start(dut)
    keys = key_pair(SMALL)
    await bench.load(SMALL, keys.sk)
    ct, coins = some_ciphertext(SMALL, keys), some_coins(SMALL)
    good, large, short = decapsulations(SMALL, [ct, with_element(ct, 0, Q), ct[:200]])
    bench.jitter()
    replies = await bench.driver.run_stream(
        [large, good, short, good, encapsulation(SMALL, keys.pk, coins)]
    )
    secret, sent = (
        model.decaps(SMALL.name, keys.sk, ct).ss,
        model.encaps(SMALL.name, keys.pk, *coins),
    )
    assert [(reply.cause, reply.secret) for reply in replies] == [
        (Cause.REFUSED, b""),
        (Cause.NONE, secret),
        (Cause.BAD_LENGTH, b""),
        (Cause.NONE, secret),
        (Cause.NONE, sent.ss),
    ]
    bench.check_working_memory_is_zero()


@cocotb.test()
async def key_generation_empties_the_slot_and_an_abort_leaves_none_of_it(dut):
    bench = await Bench.start(dut)
    keys = key_pair(SMALL)
    await bench.load(SMALL, keys.sk)
    keygen = request(Opcode.KEYGEN, SMALL.id, coins=random.randbytes(SMALL.private_key_bytes))
    await bench.cut_short(keygen, random.randrange(10, 12_000), "abort")
    bench.check_working_memory_is_zero()
    assert not bench.holds_a_key()
    await bench.check_refusal(*decapsulations(SMALL, [some_ciphertext(SMALL, keys)]), Cause.NO_KEY)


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
    assert (await bench.encaps(SMALL, keys.pk, some_coins(SMALL))).cycles <= TARGETS[SMALL.name][2]
    public_words, private_words = len(keys.pk) // 4, len(keys.sk) // 4
    for index, value in ((public_words - 1, Q), (random.randrange(public_words), 1 << 31)):
        reply = await bench.encaps(SMALL, with_element(keys.pk, index, value), some_coins(SMALL))
        assert reply.cause is Cause.KEY_ELEMENT
        bench.check_working_memory_is_zero()
    for index, value in ((private_words - 1, Q), (random.randrange(private_words), 1 << 31)):
        reply = await bench.load(SMALL, with_element(keys.sk, index, value))
        assert reply.cause is Cause.KEY_ELEMENT
        await bench.driver.wait_until_idle()
        assert not bench.holds_a_key()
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
        (request(Opcode.KEYGEN, SMALL.id, keep_key=True), Cause.BAD_FLAGS),
        (request(Opcode.KEYGEN, SMALL.id, batch=2), Cause.BAD_BATCH),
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
    spans = (encaps, 400), (encaps, 2000), (decaps, 2000), (decaps, 7000)
    await bench.check_aborts(spans, bench.check_working_memory_is_zero)
    stream = decapsulations(SMALL, [ct] * DEPTH)
    await bench.driver.interrupt_stream(stream, random.randrange(3000, 9000), "abort")
    bench.check_working_memory_is_zero()
    assert (await bench.decaps(SMALL, keys.sk, ct)).cause is Cause.NONE
    for how in STOPS:
        load = request(Opcode.LOAD_PRIVATE, SMALL.id, keys.sk)
        await bench.cut_short(load, random.randrange(1100, 2000), how)
        assert not bench.holds_a_key()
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
        state = await bench.check_no_trace(work, random.randrange(500, 7000), how)
        key_words = [bits for name, bits in state.items() if ".u_half.words_q" in name]
        assert key_words and not any("1" in bits for bits in key_words)


def test_smes():
    binding = ["cocotb_tests/smes/pqa_smes_contract_binding.sv"]
    run_bench(__file__, core="smes", extra_sources=binding)
