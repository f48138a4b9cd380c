"""The ntru core with other hash units, and with counts of hash blocks so low that they fall short.

`make bench-ntru-hashing` runs this file as a program, for the tables of docs/schemes/ntru/core.md.
"""

import random

import cocotb

from api.protocol import Opcode
from api.schemes.ntru import NTRU_SETS
from cocotb_tests.ntru.ntru_bench import Bench, Phases
from cocotb_tests.support.runner import run_bench
from golden import ntru

FEWER_BLOCKS = 5
# HashUnits and Unrolled, in the builds beside the one that ships.
OTHER_BUILDS = ((1, False), (3, True))


@cocotb.test()
async def streams_are_extended(dut):
    bench = await Bench.start(dut)
    for entry in NTRU_SETS:
        await bench.load_new_keys(entry)
        for _ in range(3):
            message, b = random.randbytes(entry.message_bytes), random.randbytes(entry.b_bytes)
            trace = ntru.trace_encrypt(entry.name, bench.pk, message, b)
            assert trace.igf_blocks > entry.igf_blocks - FEWER_BLOCKS
            assert trace.mgf_blocks > entry.mgf_blocks - FEWER_BLOCKS
            sent = await bench.encrypt(entry, message, b)
        await bench.decrypt(entry, sent.public)
    assert any(len(counts) > 1 for counts in bench.cycles.values()), "no count was lowered"


@cocotb.test()
async def measure_phases(dut):
    bench = await Bench.start(dut)
    phases = Phases(dut)
    for entry in NTRU_SETS:
        await bench.load_new_keys(entry)
        phases.restart()
        message = random.randbytes(entry.message_bytes)
        sent = await bench.encrypt(entry, message)
        cocotb.log.info("%s encrypt: %d %s", entry.name, sent.cycles, phases.take(sent))
        received = await bench.decrypt(entry, sent.public)
        cocotb.log.info("%s decrypt: %d %s", entry.name, received.cycles, phases.take(received))
        for opcode, field in ((Opcode.ENCRYPT, message), (Opcode.DECRYPT, sent.public)):
            replies = await bench.stream([bench.item(entry, opcode, field) for _ in range(4)])
            cocotb.log.info("%s %s in a stream: %d", entry.name, opcode.name, replies[1].cycles)


def run(tests, **parameters):
    """These runs are short, so the model is built as a unit's is, without optimising it."""
    run_bench(__file__, core="ntru", parameters=parameters, tests=tests, optimise=False)


def test_ntru_hashing():
    run("extended", HashUnits=1, Unrolled="1'b1", FewerBlocks=FEWER_BLOCKS)


if __name__ == "__main__":
    print("As it ships", flush=True)
    run_bench(__file__, core="ntru", tests="measure")
    for units, unrolled in OTHER_BUILDS:
        print(f"\nHashUnits={units} Unrolled={unrolled:d}", flush=True)
        run("measure", HashUnits=units, Unrolled=f"1'b{unrolled:d}")
