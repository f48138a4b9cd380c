"""The API shell of a core that has the key port and batches."""

import random
from dataclasses import replace

import cocotb

from api.packets import request, to_words
from api.protocol import KEY_WORD_BYTES, Cause, Opcode
from cocotb_tests.common.shell_model import (
    BATCHED_SET,
    EVEN,
    MAX_BATCH,
    ODD,
    SETS,
    TINY,
    Job,
    shell_parameters,
)
from cocotb_tests.common.test_shell import Bench, Case, altered, junk
from cocotb_tests.support.api_driver import STOPS
from cocotb_tests.support.runner import run_bench

bench_test = cocotb.test(timeout_time=5, timeout_unit="ms")


class StreamedCase(Case):
    def __init__(self, set_id, opcode=Opcode.ENCAPS, batch=1, **job):
        super().__init__(opcode, set_id, streams_key=True, **job)
        self.key = random.randbytes(SETS[set_id].public_key)
        self.padding = -len(self.key) % KEY_WORD_BYTES
        self.request = altered(self.request, has_kdi=1, batch=batch)
        self.request.kdi = to_words(self.key + random.randbytes(self.padding), KEY_WORD_BYTES)
        self.job.public = random.randbytes(batch * len(self.job.public))
        self.job.secret = random.randbytes(batch * len(self.job.secret))

    def check(self, reply):
        super().check(reply)
        if self.job.gives_up_after is None:
            assert self.job.key == self.key + bytes(self.padding)


@bench_test
async def streams_a_key_without_its_padding(dut):
    bench = await Bench.start(dut)
    for set_id in (ODD, EVEN, TINY, BATCHED_SET) * 5:
        for opcode in (Opcode.ENCAPS, Opcode.VERIFY):
            await bench.run(StreamedCase(set_id, opcode))
        bench.shuffle_timing()


@bench_test
async def takes_a_word_a_cycle(dut):
    bench = await Bench.start(dut)
    # The stand-in takes 7 words of key, and then sends 2 + 1.
    assert (await bench.run(StreamedCase(BATCHED_SET))).cycles == 3 + 7 + (1 + 2) + (1 + 1) + 3


@bench_test
async def frames_a_batch_as_two_fields(dut):
    bench = await Bench.start(dut)
    cases = [StreamedCase(BATCHED_SET, batch=batch) for batch in range(1, MAX_BATCH + 1)]
    bench.core.jobs = [case.job for case in cases]
    replies = await bench.driver.run_stream([case.request for case in cases])
    for case, reply in zip(cases, replies, strict=True):
        case.check(reply)


@bench_test
async def drains_the_key_of_a_refused_instruction(dut):
    bench = await Bench.start(dut)
    good = StreamedCase(BATCHED_SET).request
    for packets, cause in (
        (altered(good, opcode=0), Cause.BAD_OPCODE),
        (altered(good, set_id=3), Cause.BAD_SET),
        (altered(good, batch=0), Cause.BAD_BATCH),
        (altered(good, batch=MAX_BATCH + 1), Cause.BAD_BATCH),
        (altered(good, opcode=Opcode.KEYGEN), Cause.BAD_FLAGS),
        (request(Opcode.ENCAPS, ODD), Cause.BAD_FLAGS),
        (replace(altered(good, has_sdi=1), sdi=junk()), Cause.BAD_FLAGS),
        (replace(good, pdi=good.pdi + junk()), Cause.BAD_LENGTH),
    ):
        bench.shuffle_timing()
        await bench.refuses(packets, cause)
        await bench.run(StreamedCase(ODD))


@bench_test
async def a_key_of_the_wrong_length_releases_nothing(dut):
    bench = await Bench.start(dut)
    for words in (1, 2, 6, 8, 9, 30):
        for hasty in (False, True):
            bench.shuffle_timing()
            case = StreamedCase(BATCHED_SET, hasty=hasty)
            case.request.kdi = (case.request.kdi * 5)[:words]
            await bench.refuses(case.request, Cause.BAD_LENGTH, case.job)
            assert not case.job.key_ended
            assert len(case.job.key) < len(case.key)
            await bench.run(StreamedCase(BATCHED_SET))


@bench_test
async def a_core_may_give_up_or_be_stopped_within_the_key(dut):
    bench = await Bench.start(dut)
    for cycles in range(1, 11):
        await bench.run(StreamedCase(BATCHED_SET, cause=Cause.KEY_ELEMENT, gives_up_after=cycles))
        for how in STOPS:
            bench.core.jobs = [Job(streams_key=True)]
            assert not await bench.driver.interrupt(StreamedCase(BATCHED_SET).request, cycles, how)
            await bench.run(StreamedCase(BATCHED_SET))


def test_shell_kdi():
    run_bench(__file__, unit="shell", parameters=shell_parameters(HasKdi="1'b1"))
