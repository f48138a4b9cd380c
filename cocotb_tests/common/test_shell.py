"""The API shell, between the protocol driver and a stand-in for a scheme."""

import random
from dataclasses import replace

import cocotb
from cocotb.triggers import ClockCycles

from api import protocol
from api.packets import (
    INPUTS,
    PUBLIC_OUTPUT,
    SECRET_OUTPUT,
    Request,
    fewest_segments,
    frame,
    random_segments,
    request,
    to_bytes,
)
from api.protocol import HEADER, IDENTITY, INSTRUCTION, Cause, Core, Opcode, Segment
from cocotb_tests.common.shell_model import (
    EVEN,
    FIXED_EVEN,
    HUGE,
    KEM_ONLY,
    ODD,
    SET_MASK,
    SETS,
    TINY,
    WIPE_CYCLES,
    CoreModel,
    Job,
    shell_parameters,
)
from cocotb_tests.support.api_driver import STOPS, ApiDriver
from cocotb_tests.support.helpers import dump_state, pulse, state_differences
from cocotb_tests.support.runner import run_bench

LOADS = (Opcode.LOAD_PUBLIC, Opcode.LOAD_PRIVATE)
OPERATIONS = (*LOADS, Opcode.KEYGEN, Opcode.ENCAPS, Opcode.DECAPS, Opcode.SIGN, Opcode.VERIFY)
USER_OF = {Opcode.LOAD_PUBLIC: Opcode.ENCAPS, Opcode.LOAD_PRIVATE: Opcode.DECAPS}

bench_test = cocotb.test(timeout_time=5, timeout_unit="ms")


def some_bytes(set_id, kind, message_bytes=None):
    if kind == Segment.MESSAGE:
        return random.randbytes(random.randrange(34) if message_bytes is None else message_bytes)
    return random.randbytes(getattr(SETS[set_id], kind.name.lower())) if kind else b""


class Case:
    """A good instruction on random data, and the job that answers it."""

    def __init__(self, opcode, set_id, split=fewest_segments, message_bytes=None, **job):
        kinds = INPUTS.get(opcode, ())
        inputs = [some_bytes(set_id, kind, message_bytes) for kind in kinds]
        self.fields = [(k == Segment.MESSAGE, data) for k, data in zip(kinds, inputs, strict=True)]
        # Coins wait at the port in every instruction, to show that only some kinds take them.
        self.request = request(opcode, set_id, *inputs, coins=random.randbytes(64), split=split)
        self.job = Job(
            public=some_bytes(set_id, PUBLIC_OUTPUT.get(opcode)),
            secret=some_bytes(set_id, SECRET_OUTPUT.get(opcode)),
            coin_words=3 if opcode in (Opcode.KEYGEN, Opcode.ENCAPS, Opcode.ENCRYPT) else 0,
            **job,
        )

    def check(self, reply):
        job = self.job
        assert reply.cause == job.cause
        assert reply.coin_bytes == job.coins_used
        assert (reply.public, reply.secret) == (
            (b"", b"") if job.cause else (job.public, job.secret)
        )
        if job.gives_up_after is None:
            assert job.fields == self.fields
            assert job.coins == self.request.coins[: 8 * job.coin_words]


class Bench:
    def __init__(self, dut):
        self.driver = ApiDriver(dut, limit=30_000)
        self.core = CoreModel(dut)

    @classmethod
    async def start(cls, dut, keys=None):
        bench = cls(dut)
        cocotb.start_soon(bench.core.run())
        await bench.driver.start()
        if keys:
            await bench.load_keys(keys)
        return bench

    def shuffle_timing(self):
        self.driver.gaps, self.driver.stalls, self.core.pauses = random.choices([0, 0.3, 0.7], k=3)

    async def run(self, case):
        self.core.jobs = [case.job]
        before = dict(self.core.pulses)
        reply = await self.driver.run(case.request)
        case.check(reply)
        assert all(self.core.pulses[name] == before[name] for name in ("cancel", "zeroise"))
        return reply

    async def load_keys(self, set_id):
        for opcode in LOADS:
            await self.run(Case(opcode, set_id))

    async def refuses(self, packets, cause, job=None):
        """With a job, the fault is one that is found after start_o, and so must cancel the core."""
        self.core.jobs = [job] if job else []
        cancels = self.core.pulses["cancel"]
        assert (await self.driver.run(packets)).cause == cause
        assert self.core.pulses["cancel"] - cancels == (job is not None)

    async def lacks_key(self, load, set_id):
        await self.refuses(Case(USER_OF[load], set_id).request, Cause.NO_KEY)


def altered(packets, **fields):
    word = INSTRUCTION.pack(**{**INSTRUCTION.unpack(packets.pdi[0]), **fields})
    return replace(packets, pdi=[word, *packets.pdi[1:]])


def junk(most=6):
    return [random.getrandbits(64) for _ in range(random.randint(1, most))]


@bench_test
async def identifies_itself(dut):
    bench = await Bench.start(dut)
    word = IDENTITY.pack(
        magic=protocol.IDENTITY_MAGIC,
        version=protocol.VERSION,
        core=Core.HPPK,
        depth=1,
        operations=sum(1 << opcode for opcode in (*OPERATIONS, Opcode.IDENTIFY, Opcode.ZEROISE)),
    )
    for _ in range(6):
        reply = await bench.driver.execute(Opcode.IDENTIFY)
        assert reply.public == to_bytes([word]) + SET_MASK.to_bytes(32, "little")
        bench.shuffle_timing()
    await ClockCycles(dut.clk_i, 1)
    assert bench.core.pulses == {"start": 0, "clear": 6, "cancel": 0, "zeroise": 0}


@bench_test
async def carries_every_operation(dut):
    bench = await Bench.start(dut)
    for set_id in (ODD, EVEN, TINY) * 6:
        for opcode in OPERATIONS:
            first, hasty = random.choices([False, True], k=2)
            hasty &= opcode in INPUTS
            await bench.run(Case(opcode, set_id, random_segments, secret_first=first, hasty=hasty))
        bench.shuffle_timing()


@bench_test
async def carries_messages_of_every_length(dut):
    bench = await Bench.start(dut, keys=ODD)
    for length in range(26):
        for opcode in (Opcode.SIGN, Opcode.VERIFY):
            await bench.run(Case(opcode, ODD, message_bytes=length))


@bench_test
async def carries_fields_longer_than_a_segment(dut):
    bench = await Bench.start(dut)
    await bench.run(Case(Opcode.KEYGEN, HUGE))
    await bench.run(Case(Opcode.LOAD_PUBLIC, HUGE))


@bench_test
async def keeps_to_its_documented_cycles(dut):
    bench = await Bench.start(dut, keys=EVEN)
    # The stand-in sends 3 + 2 words after taking 3 coin words, or 2 after 3 of ciphertext.
    assert (await bench.run(Case(Opcode.ENCAPS, EVEN))).cycles == 3 + 3 + (1 + 3) + (1 + 2) + 3
    assert (await bench.run(Case(Opcode.DECAPS, EVEN))).cycles == 4 + 3 + (1 + 2) + 3
    assert (await bench.run(Case(Opcode.LOAD_PRIVATE, EVEN))).cycles == 4 + 4 + 3
    assert (await bench.driver.execute(Opcode.IDENTIFY)).cycles == 12


@bench_test
async def ignores_padding(dut):
    bench = await Bench.start(dut)
    case = Case(Opcode.LOAD_PUBLIC, ODD)
    case.request.pdi[-1] |= 0xFFFF_FFFF_FF00_0000
    await bench.run(case)


@bench_test
async def serves_instructions_that_are_already_waiting(dut):
    bench = await Bench.start(dut, keys=ODD)
    for _ in range(5):
        cases = [Case(opcode, ODD) for opcode in random.choices(OPERATIONS, k=8)]
        bench.core.jobs = [case.job for case in cases]
        replies = await bench.driver.run_stream([case.request for case in cases])
        for case, reply in zip(cases, replies, strict=True):
            case.check(reply)
        bench.shuffle_timing()


@bench_test
async def overlap_changes_nothing_without_a_queue(dut):
    bench = await Bench.start(dut, keys=ODD)
    cycles = []
    for overlap in (0, 1):
        cases = [Case(opcode, ODD, message_bytes=9) for opcode in OPERATIONS]
        bench.core.jobs = [case.job for case in cases]
        requests = [altered(case.request, overlap=overlap) for case in cases]
        replies = await bench.driver.run_stream(requests)
        for case, reply in zip(cases, replies, strict=True):
            case.check(reply)
        cycles.append([(reply.began, reply.ended) for reply in replies])
    assert cycles[0] == cycles[1]


@bench_test
async def takes_a_fixed_count_of_coins_even_from_a_core_that_gives_up(dut):
    bench = await Bench.start(dut)
    for gives_up_after in (None, *range(6)):
        cause = Cause.NONE if gives_up_after is None else Cause.DRAW_LIMIT
        case = Case(Opcode.KEYGEN, FIXED_EVEN, cause=cause, gives_up_after=gives_up_after)
        bench.core.jobs = [case.job]
        reply = await bench.driver.run(case.request)
        assert (reply.cause, reply.coin_words, reply.coin_bytes) == (cause, 3, 24)
        bench.shuffle_timing()


@bench_test
async def a_refusal_takes_the_same_cycles(dut):
    bench = await Bench.start(dut, keys=ODD)
    for opcode in OPERATIONS[2:]:
        cases = [Case(opcode, ODD, message_bytes=9, cause=c) for c in (Cause.NONE, Cause.REFUSED)]
        good, refused = [await bench.run(case) for case in cases]
        assert good.cycles == refused.cycles


@bench_test
async def a_core_may_give_up_at_any_time(dut):
    bench = await Bench.start(dut)
    for opcode in OPERATIONS:
        for cycles in range(0, 16, 2):
            bench.shuffle_timing()
            await bench.load_keys(ODD)
            await bench.run(Case(opcode, ODD, cause=Cause.KEY_UNIT, gives_up_after=cycles))
            if opcode in LOADS:
                await bench.lacks_key(opcode, ODD)


@bench_test
async def keys_are_tagged_with_their_set(dut):
    bench = await Bench.start(dut)
    await bench.run(Case(Opcode.KEYGEN, ODD))
    for opcode in OPERATIONS[3:]:
        await bench.refuses(Case(opcode, ODD).request, Cause.NO_KEY)
    await bench.run(Case(Opcode.LOAD_PUBLIC, ODD))
    await bench.run(Case(Opcode.LOAD_PRIVATE, EVEN))
    await bench.run(Case(Opcode.KEYGEN, TINY))
    for opcode in OPERATIONS[3:]:
        right, wrong = (ODD, EVEN) if opcode in (Opcode.ENCAPS, Opcode.VERIFY) else (EVEN, ODD)
        await bench.refuses(Case(opcode, wrong).request, Cause.NO_KEY)
        await bench.run(Case(opcode, right))


def bad_instructions(good):
    """Each way to spoil an instruction word, or the end of its packet."""
    word, *body = good.pdi
    for opcode in set(range(16)) - set(Opcode):
        yield altered(good, opcode=opcode), Cause.BAD_OPCODE
    yield altered(good, set_id=3), Cause.BAD_SET
    for batch in (0, 2, 129):
        yield altered(good, batch=batch), Cause.BAD_BATCH
    yield altered(good, has_kdi=1), Cause.BAD_FLAGS
    other_sdi = [] if good.sdi else junk()
    yield replace(altered(good, has_sdi=not good.sdi), sdi=other_sdi), Cause.BAD_FLAGS
    yield altered(good, with_key=1), Cause.BAD_FLAGS
    yield altered(good, keep_key=1), Cause.BAD_FLAGS
    for bit in (0, random.randrange(39), 38):
        yield replace(good, pdi=[word | 1 << bit, *body]), Cause.BAD_FLAGS
    yield replace(good, pdi=[word] if body else [word, *junk()]), Cause.BAD_LENGTH


@bench_test
async def refuses_a_bad_instruction_word(dut):
    bench = await Bench.start(dut, keys=ODD)
    for opcode in (*OPERATIONS, Opcode.IDENTIFY, Opcode.ZEROISE):
        good = Case(opcode, ODD).request if opcode in OPERATIONS else request(opcode)
        for packets, cause in bad_instructions(good):
            bench.shuffle_timing()
            await bench.refuses(packets, cause)
            if opcode in LOADS and cause != Cause.BAD_OPCODE:
                await bench.lacks_key(opcode, ODD)
                await bench.run(Case(opcode, ODD))
    await bench.refuses(Case(Opcode.SIGN, KEM_ONLY).request, Cause.BAD_OPCODE)
    assert bench.core.pulses["zeroise"] == 0
    await bench.run(Case(Opcode.DECAPS, ODD))


def bad_fields(kind, data, final):
    """Each way to spoil the segments of one field."""
    header, *payload = frame(kind, data, final=final)
    for other in set(range(16)) - {kind}:
        yield frame(other, data, final=final), Cause.BAD_TYPE
    yield [HEADER.pack(kind=kind), *frame(kind ^ 1, data, final=final)], Cause.BAD_TYPE
    for bit in (16, 57):
        yield [header | 1 << bit, *payload], Cause.BAD_FLAGS
    yield frame(kind, data, final=not final), Cause.BAD_LENGTH
    yield frame(kind, data, final=final, split=lambda n: [4, n - 4]), Cause.BAD_LENGTH
    yield [HEADER.pack(kind=kind, last_segment=1), header, *payload], Cause.BAD_LENGTH
    if kind != Segment.MESSAGE:
        for wrong in (b"", data[:-1], data[:-8], data + bytes(1), data + bytes(8)):
            yield frame(kind, wrong, final=final), Cause.BAD_LENGTH
        too_long = data + bytes(8 - len(data) % 8)
        yield frame(kind, too_long, final=final, split=lambda n: [n, 0]), Cause.BAD_LENGTH


def bad_bodies(opcode, set_id):
    """Each way to spoil the words after an instruction word."""
    fields = [
        (kind, some_bytes(set_id, kind, 16), kind == INPUTS[opcode][-1]) for kind in INPUTS[opcode]
    ]
    framed = [frame(kind, data, final=final) for kind, data, final in fields]
    for index, field in enumerate(fields):
        for words, cause in bad_fields(*field):
            yield sum([*framed[:index], words, *framed[index + 1 :]], []), cause
    for split in (fewest_segments, lambda n: [0, n - n % 8, n % 8]):
        whole = sum(
            (frame(kind, data, final=final, split=split) for kind, data, final in fields), []
        )
        for length in range(1, len(whole)):
            yield whole[:length], Cause.BAD_LENGTH
        yield whole + junk(), Cause.BAD_LENGTH


@bench_test
async def refuses_bad_segments(dut):
    bench = await Bench.start(dut)
    for opcode in (opcode for opcode in OPERATIONS if opcode in INPUTS):
        set_id = random.choice([ODD, EVEN])
        await bench.load_keys(set_id)
        for body, cause in bad_bodies(opcode, set_id):
            bench.shuffle_timing()
            # A hasty core offers its results at once, and the driver checks that none comes out.
            case = Case(opcode, set_id, hasty=True)
            word = case.request.pdi[0]
            packets = Request([word], body) if case.request.sdi else Request([word, *body])
            await bench.refuses(packets, cause, case.job)
        if opcode in LOADS:
            await bench.lacks_key(opcode, set_id)
        await bench.run(Case(opcode, set_id))


@bench_test
@cocotb.parametrize(how=STOPS)
async def stops_at_any_cycle(dut, how):
    bench = await Bench.start(dut, keys=TINY)
    for opcode in (*LOADS, Opcode.ENCAPS, Opcode.DECAPS):
        bench.driver.stalls = random.choice([0, 0.5])
        for cycles in range(1, 20):
            case = Case(opcode, TINY)
            bench.core.jobs = [case.job]
            wipe = "cancel" if how == "abort" else "zeroise"
            before = bench.core.pulses[wipe]
            reply = await bench.driver.interrupt(case.request, cycles, how)
            assert bench.core.pulses[wipe] - before == (how != "rst")
            for load in LOADS:
                if how != "abort" or (load == opcode and not reply):
                    await bench.lacks_key(load, TINY)
                    await bench.run(Case(load, TINY))
                else:
                    await bench.run(Case(USER_OF[load], TINY))


@bench_test
async def an_abort_does_not_cut_a_zeroise_short(dut):
    bench = await Bench.start(dut)
    for delay in range(WIPE_CYCLES - 1):
        await pulse(dut, dut.zeroise_i)
        await ClockCycles(dut.clk_i, delay)
        await bench.driver.stop("abort")
    assert bench.core.pulses["cancel"] == 0


@bench_test
async def zeroise_reports_after_the_wipe(dut):
    bench = await Bench.start(dut, keys=ODD)
    reply = await bench.driver.execute(Opcode.ZEROISE)
    assert (reply.cause, bench.core.pulses["zeroise"]) == (Cause.NONE, 1)
    assert reply.cycles > WIPE_CYCLES
    for load in LOADS:
        await bench.lacks_key(load, ODD)


@bench_test
async def counters_stop_at_their_largest_value(dut):
    bench = await Bench.start(dut)
    case = Case(Opcode.KEYGEN, ODD)
    case.job.coin_words = 8
    bench.core.jobs = [case.job]
    dut.pdo_ready_i.value = dut.sdo_ready_i.value = dut.rdi_valid_i.value = dut.pdi_last_i.value = 1
    dut.pdi_data_i.value = case.request.pdi[0]
    await pulse(dut, dut.pdi_valid_i)
    await ClockCycles(dut.clk_i, 2)
    dut.u_status.cycles_q.value = 2**32 - 4
    dut.u_status.coin_bytes_q.value = 2**20 - 1
    while not dut.pdo_last_o.value:
        await ClockCycles(dut.clk_i, 1)
    status = protocol.STATUS.unpack(int(dut.pdo_data_o.value))
    assert (status["cycles"], status["coin_bytes"]) == (2**32 - 1, 2**20 - 1)


@bench_test
async def no_data_outlives_its_instruction(dut):
    bench = await Bench.start(dut)

    async def registers():
        await ClockCycles(dut.clk_i, 2)
        kept = ("_q", "u_words.out_data_o", "coin_data_o", "field_o", "do_data_o")
        return {name: value for name, value in dump_state(dut).items() if name.endswith(kept)}

    for opcode in (Opcode.LOAD_PRIVATE, Opcode.KEYGEN):
        for stop in (None, "abort", "zeroise"):
            # A core or host that never takes a word leaves every buffer on the way full.
            bench.core.pauses = float(bool(stop) and opcode == Opcode.LOAD_PRIVATE)
            bench.driver.stalls = float(bool(stop))
            dumps = []
            for _ in range(2):
                case = Case(opcode, EVEN, secret_first=True)
                if stop:
                    bench.core.jobs = [case.job]
                    assert not await bench.driver.interrupt(case.request, 20, stop)
                else:
                    await bench.run(case)
                dumps.append(await registers())
            assert any(name.endswith("u_coins.skid_q") for name in dumps[0])
            assert state_differences(*dumps) == []


def test_shell():
    run_bench(__file__, unit="shell", parameters=shell_parameters())
