"""The whole hppk-hls core against the golden model, through its ports."""

import random

import cocotb

from api.packets import request
from api.protocol import IDENTITY, WORD_BYTES, Cause, Core, Opcode
from api.schemes.hppk import HIDDEN_RING_SETS, HPPK_KEM
from cocotb_tests.hppk import hppk_inputs as inputs
from cocotb_tests.support.api_driver import STOPS
from cocotb_tests.support.core_bench import CoreBench
from cocotb_tests.support.helpers import state_differences
from cocotb_tests.support.runner import run_bench
from golden import known_answers, model

SETS = [entry for entry in HIDDEN_RING_SETS if entry.scheme is HPPK_KEM and entry.w == 4]
COIN_BYTES = 200


class Bench(CoreBench):
    """Holds the loaded key, checks each encapsulation, and notes unhindered cycles."""

    CYCLE_LIMIT = 5000
    GAPS = (0, 0.5, 0.9)
    STALLS = (0.1, 0.9)

    async def _run(self, opcode, *fields, **options):
        reply = await self.driver.execute(opcode, self.entry.id, *fields, **options)
        assert reply.cause is Cause.NONE
        self.note_cycles((self.entry.m, opcode.name), reply)
        return reply

    async def load(self, entry, pk=None):
        self.entry, self.pk = entry, pk or random.randbytes(entry.public_key_bytes)
        assert (await self._run(Opcode.LOAD_PUBLIC, self.pk, split=self.split)).coin_bytes == 0

    async def encaps(self, coins=None):
        coins = coins or random.randbytes(COIN_BYTES)
        expected = model.encaps(self.entry.name, self.pk, coins)
        reply = await self._run(Opcode.ENCAPS, coins=coins)
        assert (reply.public, reply.secret) == (expected.ct, expected.ss), (self.pk, coins)
        assert reply.coin_bytes == expected.coin_bytes
        return reply

    def encapsulation(self):
        return request(Opcode.ENCAPS, self.entry.id, coins=random.randbytes(COIN_BYTES))


@cocotb.test()
async def known_answers_pass(dut):
    bench = await Bench.start(dut)
    identity = (await bench.driver.execute(Opcode.IDENTIFY)).public
    assert IDENTITY.unpack(int.from_bytes(identity[:WORD_BYTES], "little"))["core"] == Core.HPPK_HLS
    assert int.from_bytes(identity[WORD_BYTES:], "little") == sum(1 << entry.id for entry in SETS)
    for entry in SETS:
        cases = [case for case in known_answers.cases(entry.name) if case.encaps_coins]
        assert cases
        for case in cases:
            await bench.load(entry, case.pk)
            reply = await bench.encaps(case.encaps_coins)
            assert reply.public == case.ct
            assert not case.ok or reply.secret == case.ss


@cocotb.test()
async def gaps_stalls_and_edge_values_change_no_result(dut):
    bench = await Bench.start(dut)
    for entry in SETS:
        for pk in (None, b"\xff" * entry.public_key_bytes):
            bench.jitter()
            await bench.load(entry, pk)
            for coins in (None, inputs.edgy_bytes(entry, COIN_BYTES)):
                bench.jitter()
                await bench.encaps(coins)


@cocotb.test()
async def secrets_do_not_change_the_cycles(dut):
    """Constant coins too: encapsulation rejects no draw."""
    bench = await Bench.start(dut)
    # With x = 1 and every u = p - 1, a key of all ones gives the largest sums.
    for entry in SETS:
        largest = (inputs.little(1, 4) + inputs.little(entry.p - 1, 4) * entry.m) * entry.segments
        for pk in (None, bytes(entry.public_key_bytes), b"\xff" * entry.public_key_bytes):
            await bench.load(entry, pk)
            for coins in (None, largest, bytes(COIN_BYTES), b"\xff" * COIN_BYTES):
                await bench.encaps(coins)
    bench.check_constant_time()


@cocotb.test()
async def malformed_instructions_are_refused(dut):
    bench = await Bench.start(dut)
    entry = SETS[0]
    await bench.load(entry)
    for packets, cause in (
        (request(Opcode.KEYGEN, entry.id), Cause.BAD_OPCODE),
        (request(Opcode.LOAD_PRIVATE, entry.id, bytes(entry.private_key_bytes)), Cause.BAD_OPCODE),
        (request(Opcode.DECAPS, entry.id, bytes(entry.ciphertext_bytes)), Cause.BAD_OPCODE),
        (request(Opcode.ENCAPS, 0), Cause.BAD_SET),
        (request(Opcode.ENCAPS, SETS[-1].id + 1), Cause.BAD_SET),
        (request(Opcode.ENCAPS, entry.id, batch=2), Cause.BAD_BATCH),
        (request(Opcode.ENCAPS, entry.id + 1), Cause.NO_KEY),
    ):
        bench.jitter()
        await bench.check_refusal(packets, cause)
        await bench.encaps()
    for pk in (bench.pk[:-1], bench.pk + bytes(9)):
        reply = await bench.driver.execute(Opcode.LOAD_PUBLIC, entry.id, pk)
        assert reply.cause is Cause.BAD_LENGTH
        await bench.check_refusal(bench.encapsulation(), Cause.NO_KEY)
        await bench.load(entry)
        await bench.encaps()


@cocotb.test()
async def stops_leave_a_working_core(dut):
    bench = await Bench.start(dut)
    for how in STOPS * 6:
        bench.jitter(False)
        await bench.load(random.choice(SETS))
        moment = random.randrange(1, (await bench.encaps()).cycles)
        bench.jitter(random.random() < 0.5)
        await bench.cut_short(bench.encapsulation(), moment, how)
        if how == "abort":
            await bench.encaps()
            load = request(Opcode.LOAD_PUBLIC, bench.entry.id, bench.pk)
            bench.jitter(False)
            await bench.cut_short(load, random.randrange(5, 20), how)
        await bench.check_refusal(bench.encapsulation(), Cause.NO_KEY)


@cocotb.test()
async def secrets_leave_no_trace_after_a_stop(dut):
    """Abort keeps the key, so there the two runs share one."""
    bench = await Bench.start(dut)
    for how, moment in zip(STOPS * 3, range(12, 190, 20), strict=True):
        states = []
        for run in range(2):
            if run == 0 or how != "abort":
                await bench.load(SETS[-1])
            await bench.cut_short(bench.encapsulation(), moment, how)
            states.append(await bench.quiet_state())
        assert state_differences(*states) == [], (how, moment)
        assert any(map(int, dut.u_datapath.key_q.value)) == (how == "abort")


@cocotb.test()
async def secrets_leave_with_the_status(dut):
    """Under a key of zeros every ciphertext is the same, so any difference is a secret's trace."""
    bench = await Bench.start(dut)
    await bench.load(SETS[-1], bytes(SETS[-1].public_key_bytes))
    states = []
    for _ in range(2):
        await bench.encaps()
        states.append(await bench.quiet_state())
    assert state_differences(*states) == []


def test_hppk_hls():
    run_bench(__file__, core="hppk-hls")
