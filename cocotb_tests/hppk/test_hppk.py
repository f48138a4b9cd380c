"""The whole hppk core against the golden model, through its ports."""

import random
from collections import defaultdict
from itertools import cycle

import cocotb

from api.packets import request
from api.protocol import Cause, Opcode
from api.schemes.hppk import HPPK_DS, HiddenRingSet
from api.sets import BY_NAME, SETS
from cocotb_tests.hppk import hppk_inputs as inputs
from cocotb_tests.support.api_driver import STOPS
from cocotb_tests.support.core_bench import CoreBench
from cocotb_tests.support.helpers import state_differences
from cocotb_tests.support.runner import run_bench
from golden import known_answers, model
from rtl.hppk.assembler import isa

ALL_SETS = [entry for entry in SETS if isinstance(entry, HiddenRingSet)]
# One of each shape of program.
SAMPLE = [
    BY_NAME[name]
    for name in (
        *("hppk-kem-32-m2", "hppk-kem-48-m3-thr", "hppk-kem-64-m2"),
        *("hppk-ds-64", "hppk-ds-96-m2-k240", "hppk-ds-128-m2-k544", "mppk-416", "mppk-325"),
    )
]


class Bench(CoreBench):
    """Runs each operation on the core and on the golden model, and notes the cycles."""

    async def _check(self, opcode, entry, expected, *fields, coins=b"", read_ahead=0):
        reply = await self.driver.execute(opcode, entry.id, *fields, coins=coins)
        what = f"{entry.name} {opcode.name} of {[field.hex() for field in (*fields, coins)]}"
        assert reply.cause is expected.cause, what
        assert reply.public == expected.pk + expected.ct + expected.sig, what
        assert reply.secret == expected.sk + expected.ss, what
        assert reply.coin_bytes == expected.coin_bytes + read_ahead, what
        self.note_cycles((entry.name, opcode), reply)
        return expected

    async def keygen(self, entry, coins, read_ahead=0):
        expected = model.keygen(entry.name, coins)
        return await self._check(Opcode.KEYGEN, entry, expected, coins=coins, read_ahead=read_ahead)

    async def load(self, entry, pk=None, sk=None):
        if pk:
            await self._check(Opcode.LOAD_PUBLIC, entry, model.check_public(entry.name, pk), pk)
        if sk:
            await self._check(Opcode.LOAD_PRIVATE, entry, model.check_private(entry.name, sk), sk)

    async def encaps(self, entry, pk, coins):
        expected = model.encaps(entry.name, pk, coins)
        return await self._check(Opcode.ENCAPS, entry, expected, coins=coins)

    async def decaps(self, entry, sk, ct):
        return await self._check(Opcode.DECAPS, entry, model.decaps(entry.name, sk, ct), ct)

    async def sign(self, entry, sk, message):
        return await self._check(Opcode.SIGN, entry, model.sign(entry.name, sk, message), message)

    async def verify(self, entry, pk, message, sig):
        expected = model.verify(entry.name, pk, message, sig)
        return await self._check(Opcode.VERIFY, entry, expected, message, sig)

    async def use(self, entry, keys, edgy=False):
        """Both operations of a loaded pair. Returns the result of the second."""
        if entry.scheme is HPPK_DS:
            message = random.randbytes(32)
            signed = await self.sign(entry, keys.sk, message)
            return await self.verify(entry, keys.pk, message, signed.sig)
        sent = await self.encaps(entry, keys.pk, inputs.some_bytes(entry, 400, edgy))
        return await self.decaps(entry, keys.sk, sent.ct)

    async def new_keys(self, entry):
        keys = inputs.key_pair(entry)
        await self.load(entry, keys.pk, keys.sk)
        return keys


def operations(entry, keys):
    """A request for each of the set's programs."""
    made = [request(Opcode.KEYGEN, entry.id, coins=random.randbytes(2048))]
    if entry.scheme is HPPK_DS:
        sig = model.sign(entry.name, keys.sk, b"message").sig
        made.append(request(Opcode.SIGN, entry.id, b"message"))
        return [*made, request(Opcode.VERIFY, entry.id, b"message", sig)]
    coins = random.randbytes(400)
    ct = model.encaps(entry.name, keys.pk, coins).ct
    made.append(request(Opcode.ENCAPS, entry.id, coins=coins))
    return [*made, request(Opcode.DECAPS, entry.id, ct)]


def file_words(dut, addresses):
    lanes = (dut.u_engine.gen_lane[lane].u_lane for lane in range(isa.LANES))
    copies = [lane.gen_port[port].u_file.words_q for lane in lanes for port in (0, 1)]
    return [int(words[address].value) for words in copies for address in addresses]


@cocotb.test()
async def every_set_matches_the_model(dut):
    bench = await Bench.start(dut)
    for entry in random.sample(ALL_SETS, len(ALL_SETS)):
        bench.jitter(random.random() < 0.5)
        keys = await bench.keygen(entry, random.randbytes(4096))
        await bench.load(entry, keys.pk, keys.sk)
        assert (await bench.use(entry, keys)).ok
        assert not any(file_words(dut, isa.SCRATCH))


@cocotb.test()
async def known_answers_pass(dut):
    """The redraws, the refusals and the planted faults. The host's tests run every set's file."""
    bench = await Bench.start(dut)
    for entry in SAMPLE:
        for case in known_answers.cases(entry.name)[3:]:
            if case.keygen_coins:
                assert (await bench.keygen(entry, case.keygen_coins)).pk == case.pk
            await bench.load(entry, case.pk, case.sk)
            if case.ct and model.check_private(entry.name, case.sk).ok:
                assert (await bench.decaps(entry, case.sk, case.ct)).ok == case.ok
            if case.sig and case.pk:
                assert (await bench.verify(entry, case.pk, case.msg, case.sig)).ok == case.ok


@cocotb.test()
async def edge_values_match_the_model(dut):
    bench = await Bench.start(dut)
    for entry in SAMPLE:
        bench.jitter()
        keys = await bench.keygen(entry, inputs.edgy_bytes(entry, 400) + random.randbytes(4096))
        await bench.load(entry, keys.pk, keys.sk)
        for _ in range(3):
            await bench.use(entry, keys, edgy=True)
        for sk in inputs.extreme_private_keys(entry):
            await bench.load(entry, sk=sk)
            if entry.scheme is HPPK_DS:
                await bench.sign(entry, sk, random.randbytes(random.randrange(300)))
                await bench.verify(
                    entry, keys.pk, b"", inputs.edgy_bytes(entry, entry.signature_bytes)
                )
            else:
                await bench.decaps(entry, sk, inputs.edgy_bytes(entry, entry.ciphertext_bytes))


@cocotb.test()
async def double_roots_and_ambiguous_secrets(dut):
    bench = await Bench.start(dut)
    entry = BY_NAME["mppk-325"]
    for sk, ct, accepted in inputs.quadratic_cases(entry):
        await bench.load(entry, sk=sk)
        assert (await bench.decaps(entry, sk, ct)).ok == accepted
    assert len(bench.cycles[entry.name, Opcode.DECAPS]) == 1


@cocotb.test()
async def malformed_keys_name_their_cause_and_empty_the_slot(dut):
    bench = await Bench.start(dut)
    for entry in SAMPLE:
        _, first, second = operations(entry, await bench.new_keys(entry))
        private, public = (first, second) if entry.scheme is HPPK_DS else (second, first)
        for sk, cause in inputs.malformed_private_keys(entry):
            assert model.check_private(entry.name, sk).cause is cause
            await bench.load(entry, sk=sk)
        await bench.check_refusal(private, Cause.NO_KEY)
        for pk in inputs.malformed_public_keys(entry):
            assert model.check_public(entry.name, pk).cause is Cause.KEY_ELEMENT
            await bench.load(entry, pk=pk)
            await bench.check_refusal(public, Cause.NO_KEY)
    bench.check_constant_time()


@cocotb.test()
async def constant_coins_end_at_the_draw_limit(dut):
    bench = await Bench.start(dut)
    entry = BY_NAME["hppk-kem-32-m2"]
    equal_polynomials, good = b"\x07" * 4 * entry.w, random.randbytes(1024)
    assert (await bench.keygen(entry, equal_polynomials * 255 + good)).ok
    no_unit = good[: 8 * entry.w + entry.r] + bytes(4096)
    # When R_1 fails for the last time, the core has read R_2's coins too.
    for coins, read_ahead in ((equal_polynomials * 256 + good, 0), (no_unit, entry.r)):
        assert (await bench.keygen(entry, coins, read_ahead)).cause is Cause.DRAW_LIMIT
        assert not any(file_words(dut, isa.SCRATCH))
    assert (await bench.keygen(entry, good)).ok


@cocotb.test()
async def each_unit_has_its_own_count_of_redraws(dut):
    bench = await Bench.start(dut)
    entry = BY_NAME["hppk-kem-32-m2"]
    assert (await bench.keygen(entry, inputs.coins_that_redraw(entry, (3, 255)))).ok


@cocotb.test()
async def malformed_instructions_leave_the_keys(dut):
    bench = await Bench.start(dut)
    entry, signer = BY_NAME["hppk-kem-64-m2"], BY_NAME["hppk-ds-64"]
    keys = await bench.new_keys(entry)
    ct = model.encaps(entry.name, keys.pk, random.randbytes(400)).ct
    for packets, cause in (
        (request(Opcode.KEYGEN, 0), Cause.BAD_SET),
        (request(Opcode.KEYGEN, 64 + entry.id), Cause.BAD_SET),
        (request(Opcode.SIGN, entry.id, b"message"), Cause.BAD_OPCODE),
        (request(Opcode.ENCAPS, signer.id), Cause.BAD_OPCODE),
        (request(Opcode.DECAPS, entry.id + 1, ct), Cause.NO_KEY),
        (request(Opcode.DECAPS, entry.id, ct[:-1]), Cause.BAD_LENGTH),
        (request(Opcode.DECAPS, entry.id, ct + bytes(8)), Cause.BAD_LENGTH),
    ):
        bench.jitter()
        await bench.check_refusal(packets, cause)
        assert (await bench.decaps(entry, keys.sk, ct)).ok


@cocotb.test()
async def secrets_do_not_change_the_cycles(dut):
    bench = await Bench.start(dut)
    for entry in SAMPLE:
        for _ in range(2):
            keys = await bench.new_keys(entry)
            assert (await bench.use(entry, keys)).ok
            await bench.use(entry, keys, edgy=True)
        if entry.scheme is HPPK_DS:
            refused = await bench.verify(entry, keys.pk, bytes(32), bytes(entry.signature_bytes))
        else:
            refused = await bench.decaps(entry, keys.sk, bytes(entry.ciphertext_bytes))
        assert refused.cause is Cause.REFUSED
        # Only redraws may show, and they use more coins.
        by_coins = defaultdict(list)
        while not any(len(found) == 2 for found in by_coins.values()):
            coins = random.randbytes(4096)
            found = by_coins[model.keygen(entry.name, coins).coin_bytes]
            found.append(coins)
        for coins in found:
            await bench.keygen(entry, coins)
    bench.check_constant_time()


@cocotb.test()
async def secrets_leave_working_memory_with_the_status(dut):
    bench = await Bench.start(dut)
    for entry in SAMPLE:
        keys = await bench.new_keys(entry)
        assert not any(file_words(dut, isa.SCRATCH))
        for packets in operations(entry, keys):
            assert (await bench.driver.run(packets)).cause is Cause.NONE
            assert not any(file_words(dut, isa.SCRATCH))


@cocotb.test()
async def secrets_leave_no_trace_after_zeroise(dut):
    bench = await Bench.start(dut)
    quadratic = BY_NAME["mppk-325"]
    # The set, the index of the operation that is stopped, and the cycles that it may have run.
    stops = [(entry, -1, range(20, 150)) for entry in SAMPLE[2:]] + [
        (quadratic, 0, range(200, 400)),  # both inverters are at work
        (quadratic, -1, range(300, 600)),  # the exponentiator is
        (quadratic, -1, range(800, 1200)),  # both SHA-256 units are
    ]
    for (entry, stopped, moments), how in zip(stops, cycle(("zeroise", "rst"))):
        dumps, moment = [], random.choice(moments)
        for _ in range(2):
            keys = await bench.new_keys(entry)
            requests = operations(entry, keys)
            for packets in requests:
                await bench.driver.run(packets)
            assert any(file_words(dut, isa.KEYS))
            await bench.driver.interrupt(requests[stopped], moment, how)
            state = await bench.quiet_state()
            dumps.append({k: v for k, v in state.items() if ".u_rom.bank" not in k})
        assert not any(file_words(dut, isa.KEYS))
        assert state_differences(*dumps) == []


@cocotb.test()
async def stops_in_mid_operation_leave_a_working_core(dut):
    bench = await Bench.start(dut)
    for entry in SAMPLE:
        for how in STOPS:
            keys = await bench.new_keys(entry)
            packets = random.choice(operations(entry, keys))
            bench.jitter(False)
            length = (await bench.driver.run(packets)).cycles
            bench.jitter(random.random() < 0.5)
            await bench.cut_short(packets, random.randrange(1, length), how)
            assert not any(file_words(dut, isa.SCRATCH))
            if how != "abort":
                for packets in operations(entry, keys)[1:]:
                    await bench.check_refusal(packets, Cause.NO_KEY)
                await bench.load(entry, keys.pk, keys.sk)
            bench.jitter()
            assert (await bench.use(entry, keys)).ok


@cocotb.test()
async def stops_in_mid_load_empty_the_slot(dut):
    bench = await Bench.start(dut)
    for entry, how in zip(SAMPLE[2:], STOPS * 2, strict=True):
        for opcode in (Opcode.LOAD_PUBLIC, Opcode.LOAD_PRIVATE):
            bench.jitter(False)
            keys = await bench.new_keys(entry)
            is_public = opcode is Opcode.LOAD_PUBLIC
            load = request(opcode, entry.id, keys.pk if is_public else keys.sk)
            moment = random.randrange(5, min(bench.cycles[entry.name, opcode]))
            await bench.cut_short(load, moment, how)
            assert not any(file_words(dut, isa.SCRATCH))
            assert any(file_words(dut, isa.KEYS)) == (how == "abort")
            _, first, second = operations(entry, keys)
            public, private = (second, first) if entry.signature_bytes else (first, second)
            for packets, interrupted in ((public, is_public), (private, not is_public)):
                kept = how == "abort" and not interrupted
                assert (await bench.driver.run(packets)).cause is (
                    Cause.NONE if kept else Cause.NO_KEY
                )


def test_hppk():
    run_bench(__file__, core="hppk")
