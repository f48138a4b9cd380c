"""The API shell of a core that has ENCRYPT and DECRYPT."""

import random
from dataclasses import replace

import cocotb

from api.packets import frame, random_segments
from api.protocol import Cause, Opcode, Segment
from cocotb_tests.common.shell_model import EVEN, ODD, TINY, Job, shell_parameters
from cocotb_tests.common.test_shell import OPERATIONS, Bench, Case, altered, junk
from cocotb_tests.support.api_driver import STOPS
from cocotb_tests.support.runner import run_bench

bench_test = cocotb.test(timeout_time=5, timeout_unit="ms")

BOTH = (Opcode.ENCRYPT, Opcode.DECRYPT)


@bench_test
async def carries_messages_of_any_length_and_every_other_operation(dut):
    bench = await Bench.start(dut)
    for set_id in (ODD, EVEN, TINY):
        for opcode in OPERATIONS:
            await bench.run(Case(opcode, set_id))
        for length in (0, 1, 7, 8, 9, 300):
            bench.shuffle_timing()
            for opcode in BOTH:
                await bench.run(Case(opcode, set_id, random_segments, message_bytes=length))


@bench_test
async def each_needs_its_own_key(dut):
    bench = await Bench.start(dut)
    await bench.run(Case(Opcode.LOAD_PUBLIC, ODD))
    await bench.run(Case(Opcode.LOAD_PRIVATE, EVEN))
    for opcode, loaded, other in ((Opcode.ENCRYPT, ODD, EVEN), (Opcode.DECRYPT, EVEN, ODD)):
        await bench.refuses(Case(opcode, other).request, Cause.NO_KEY)
        await bench.run(Case(opcode, loaded))


@bench_test
async def a_message_comes_only_as_one_sdi_packet(dut):
    bench = await Bench.start(dut, keys=ODD)
    encrypt = Case(Opcode.ENCRYPT, ODD, message_bytes=20).request
    decrypt = Case(Opcode.DECRYPT, ODD).request
    on_pdi = replace(altered(encrypt, has_sdi=0), sdi=[])
    for packets, cause, job in (
        (replace(on_pdi, pdi=on_pdi.pdi + encrypt.sdi), Cause.BAD_FLAGS, None),
        (replace(altered(decrypt, has_sdi=1), sdi=junk()), Cause.BAD_FLAGS, None),
        (replace(encrypt, pdi=encrypt.pdi + junk()), Cause.BAD_LENGTH, None),
        (replace(decrypt, pdi=decrypt.pdi[:1]), Cause.BAD_LENGTH, None),
        (replace(encrypt, sdi=encrypt.sdi[:-1]), Cause.BAD_LENGTH, Job()),
        (replace(encrypt, sdi=frame(Segment.PLAINTEXT, bytes(9))), Cause.BAD_TYPE, Job()),
        (replace(decrypt, pdi=decrypt.pdi + junk()), Cause.BAD_LENGTH, Job()),
    ):
        bench.shuffle_timing()
        await bench.refuses(packets, cause, job)
        await bench.run(Case(random.choice(BOTH), ODD))


@bench_test
async def a_refusal_sends_no_plaintext_in_the_cycles_of_one(dut):
    bench = await Bench.start(dut, keys=EVEN)
    accepted = await bench.run(Case(Opcode.DECRYPT, EVEN))
    refused = await bench.run(Case(Opcode.DECRYPT, EVEN, cause=Cause.REFUSED))
    assert accepted.secret and not refused.secret and accepted.cycles == refused.cycles


@bench_test
async def a_core_may_give_up_or_be_stopped_within_the_message(dut):
    bench = await Bench.start(dut, keys=ODD)
    for cycles in range(1, 9):
        job = {"cause": Cause.TOO_LONG, "gives_up_after": cycles}
        await bench.run(Case(Opcode.ENCRYPT, ODD, message_bytes=200, **job))
        case = Case(Opcode.ENCRYPT, ODD, message_bytes=200)
        bench.core.jobs = [case.job]
        assert not await bench.driver.interrupt(case.request, cycles, random.choice(STOPS))
        await bench.load_keys(ODD)
        await bench.run(Case(Opcode.ENCRYPT, ODD))


def test_shell_encrypts():
    run_bench(__file__, unit="shell", parameters=shell_parameters(encrypts=True))
