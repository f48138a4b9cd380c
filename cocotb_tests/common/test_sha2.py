"""The SHA-2 units against NIST's files and Python's hashlib."""

import hashlib
import os
import random
import re

import cocotb
import cryptography_vectors
import pytest
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge

from cocotb_tests.support.helpers import (
    Sink,
    Source,
    cycle,
    dump_state,
    pulse,
    start,
    state_differences,
)
from cocotb_tests.support.runner import run_bench

bench_test = cocotb.test(timeout_time=5, timeout_unit="ms")

# The cycles for each block, and for each message.
CYCLES = {
    "pqa_sha256": (66, 1),
    "pqa_hls_sha256": (66, 1),
    "pqa_sha256_unrolled": (33, 0),
    "pqa_sha512": (82, 1),
}


def words(message):
    """A message that fills its last word may end with that word or with an empty one."""
    chunks = [message[i : i + 8] for i in range(0, len(message), 8)]
    if not message or (len(message) % 8 == 0 and random.getrandbits(1)):
        chunks.append(b"")
    return [
        {"data": int.from_bytes(chunk, "little"), "count": len(chunk), "last": i == len(chunks)}
        for i, chunk in enumerate(chunks, 1)
    ]


class Bench:
    def __init__(self, dut):
        self.dut = dut
        self.algorithm = os.environ["ALGORITHM"]
        self.block = hashlib.new(self.algorithm).block_size
        self.block_cycles, self.extra_cycles = CYCLES[dut._name]
        fields = {"data": dut.data_i, "count": dut.count_i, "last": dut.last_i}
        self.source = Source(dut.clk_i, dut.valid_i, dut.ready_o, **fields)
        self.sink = Sink(dut.clk_i, dut.digest_valid_o, dut.digest_ready_i, digest=dut.digest_o)

    @classmethod
    async def start(cls, dut):
        await start(dut)
        return cls(dut)

    def select(self, algorithm):
        if self.block == 128:
            self.dut.sha384_i.value = algorithm == "sha384"

    async def send(self, message):
        self.select(self.algorithm)
        await self.source.send(words(message))
        self.select(random.choice(["sha384", "sha512"]))  # only a message's words sample it

    async def check(self, message, expected=None):
        expected = expected or hashlib.new(self.algorithm, message).digest()
        await self.send(message)
        digest = (await self.sink.receive())["digest"]
        assert digest == int.from_bytes(expected, "little"), f"{len(message)} bytes"

    async def settled_state(self):
        self.source.idle()
        self.select("sha512")
        await FallingEdge(self.dut.clk_i)
        state = dump_state(self.dut)
        await RisingEdge(self.dut.clk_i)
        return state


@bench_test
async def nist_short_messages(dut):
    bench = await Bench.start(dut)
    name = f"hashes/SHA2/{bench.algorithm.upper()}ShortMsg.rsp"
    with cryptography_vectors.open_vector_file(name, "r") as file:
        cases = re.findall(r"Len = (\d+)\s+Msg = (\w+)\s+MD = (\w+)", file.read())
    assert len(cases) == bench.block + 1
    for bits, message, digest in cases:
        await bench.check(bytes.fromhex(message)[: int(bits) // 8], bytes.fromhex(digest))


@bench_test
async def block_boundaries_with_gaps_and_stalls(dut):
    bench = await Bench.start(dut)
    for blocks in (1, 2, 3):
        for length in range(blocks * bench.block - 26, blocks * bench.block + 10):
            bench.source.gaps, bench.sink.stalls = random.choices([0, 0.3, 0.85], k=2)
            await bench.check(random.randbytes(length))


@bench_test
async def long_messages(dut):
    bench = await Bench.start(dut)
    await bench.check(b"\xff" * 1000)
    await bench.check(random.randbytes(8192 + 3))  # its length in bits needs a third byte


@bench_test
async def cycles_depend_only_on_length(dut):
    """Messages follow each other with no idle cycle, so this also times the restart."""
    bench = await Bench.start(dut)
    one_block = bench.block - bench.block // 8 - 1
    for length, blocks in (
        (0, 1),
        (32, 1),
        (one_block, 1),
        (one_block + 1, 2),
        (3 * bench.block, 4),
    ):
        for message in (bytes(length), b"\xff" * length, random.randbytes(length)):
            first_word = cycle() + 1
            await bench.check(message)
            digest_valid = cycle() - 1
            assert digest_valid - first_word == blocks * bench.block_cycles + bench.extra_cycles


@bench_test
async def an_early_message_waits_for_the_digest(dut):
    bench = await Bench.start(dut)
    bench.select(bench.algorithm)
    bench.sink.stalls = 0.9
    messages = [random.randbytes(random.randrange(2 * bench.block)) for _ in range(10)]
    cocotb.start_soon(bench.source.send(word for message in messages for word in words(message)))
    for message in messages:
        expected = int.from_bytes(hashlib.new(bench.algorithm, message).digest(), "little")
        assert (await bench.sink.receive())["digest"] == expected


@bench_test
async def clear_and_reset_wipe_at_once(dut):
    bench = await Bench.start(dut)
    fresh = await bench.settled_state()
    end = 2 * bench.block_cycles + 1
    moments = [1, 2, 9, *range(bench.block_cycles - 3, bench.block_cycles + 4), end, end + 5]
    for moment in moments:
        sending = cocotb.start_soon(bench.send(random.randbytes(bench.block + 20)))
        await ClockCycles(dut.clk_i, moment)
        await pulse(dut, random.choice([dut.clear_i, dut.rst_i]))
        sending.cancel()
        assert not state_differences(fresh, await bench.settled_state()), f"at cycle {moment}"
        await bench.check(random.randbytes(20))


@bench_test
async def taking_the_digest_wipes(dut):
    bench = await Bench.start(dut)
    states = []
    for length in (5, 150):
        await bench.check(random.randbytes(length))
        await RisingEdge(dut.clk_i)
        states.append(await bench.settled_state())
    assert not state_differences(*states)


@pytest.mark.parametrize(
    ("unit", "algorithm"),
    [
        ("sha256", "sha256"),
        ("sha256_unrolled", "sha256"),
        ("hls_sha256", "sha256"),
        ("sha512", "sha384"),
        ("sha512", "sha512"),
    ],
)
def test_sha2(unit, algorithm):
    run_bench(__file__, unit=unit, env={"ALGORITHM": algorithm})
