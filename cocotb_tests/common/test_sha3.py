"""pqa_sha3, and the permutation within it, against NIST's files and Python's hashlib."""

import hashlib
import random
import re
from dataclasses import dataclass

import cocotb
import cryptography_vectors
from cocotb.triggers import ClockCycles, RisingEdge

from cocotb_tests.support.helpers import Source, cycle, dump_state, pulse, start, state_differences
from cocotb_tests.support.runner import run_bench

bench_test = cocotb.test(timeout_time=5, timeout_unit="ms")

# In the order of sha3_function_e, with their rates in words.
RATES = {"sha3_256": 17, "sha3_512": 9, "shake_128": 21, "shake_256": 17}
MOST_WORDS = 255


@dataclass
class Job:
    function: str
    message: bytes
    digest: bytes
    paced: bool = False

    @property
    def words(self):
        return -(-len(self.digest) // 8)


def job(function, length, words=4, paced=False):
    message = random.randbytes(length)
    hashed = hashlib.new(function, message)
    digest = hashed.digest(8 * words) if function.startswith("shake") else hashed.digest()
    return Job(function, message, digest, paced)


def nist_jobs(function, name):
    with cryptography_vectors.open_vector_file(f"hashes/{name}.rsp", "r") as file:
        cases = re.findall(r"(?:Len = (\d+)\s+)?Msg = (\w+)\s+(?:MD|Output) = (\w+)", file.read())
    return [
        Job(function, b"" if bits == "0" else bytes.fromhex(message), bytes.fromhex(digest))
        for bits, message, digest in cases
    ]


class Bench:
    def __init__(self, dut):
        self.dut, self.holds = dut, 0.0
        names = "data", "count", "last", "function", "length", "paced", "tag"
        ports = {name: dut[f"{name}_i"] for name in names}
        self.source = Source(dut.clk_i, dut.valid_i, dut.ready_o, **ports)

    @classmethod
    async def start(cls, dut):
        await start(dut)
        await ClockCycles(dut.clk_i, 2)  # the output is zero 4 cycles after the reset began
        return cls(dut)

    async def send(self, jobs):
        for tag, one in enumerate(jobs):
            chunks = [one.message[at : at + 8] for at in range(0, len(one.message) + 1, 8)]
            common = {"function": list(RATES).index(one.function), "length": one.words}
            common |= {"paced": one.paced, "tag": tag % 2}
            await self.source.send(
                {"data": int.from_bytes(c, "little"), "count": len(c) % 8, "last": len(c) < 8}
                | common
                for c in chunks
            )

    async def check(self, jobs):
        """Send the jobs with no pause between them. Return the cycle of each output word."""
        dut, began, held, times = self.dut, cycle() + 1, [False] * 3, []
        cocotb.start_soon(self.send(jobs))
        for tag, one in enumerate(jobs):
            digest, last = b"", False
            times.append([])
            while not last:
                held.append(random.random() < self.holds)
                dut.hold_i.value = held[-1]
                await RisingEdge(dut.clk_i)
                word, must_wait = int(dut.digest_o.value), held.pop(0)
                if not dut.digest_valid_o.value:
                    assert word == 0
                    continue
                assert not must_wait
                assert dut.digest_tag_o.value == tag % 2
                digest, last = digest + word.to_bytes(8, "little"), bool(dut.digest_last_o.value)
                times[-1].append(cycle() - began)
            assert len(digest) == 8 * one.words
            assert digest.startswith(one.digest), f"{one.function} of {len(one.message)} bytes"
        dut.hold_i.value = 0
        return times


@bench_test
async def nist_short_messages(dut):
    bench = await Bench.start(dut)
    for function, name, count in (
        ("sha3_256", "SHA3/SHA3_256", 137),
        ("sha3_512", "SHA3/SHA3_512", 73),
        ("shake_128", "SHAKE/SHAKE128", 337),
        ("shake_256", "SHAKE/SHAKE256", 273),
    ):
        jobs = nist_jobs(function, f"{name}ShortMsg")
        assert len(jobs) == count
        await bench.check(jobs + nist_jobs(function, f"{name}LongMsg")[:3])


@bench_test
async def nist_output_lengths(dut):
    bench = await Bench.start(dut)
    for function, name in (("shake_128", "SHAKE128"), ("shake_256", "SHAKE256")):
        await bench.check(nist_jobs(function, f"SHAKE/{name}VariableOut")[::20])


@bench_test
async def mixed_jobs_with_gaps_and_holds(dut):
    bench = await Bench.start(dut)
    for bench.source.gaps, bench.holds in ((0, 0), (0.5, 0), (0, 0.8), (0.3, 0.3)):
        jobs = [job("shake_256", 0, MOST_WORDS)]
        for function, rate in random.choices(list(RATES.items()), k=15):
            words = random.choice((1, rate - 1, rate, rate + 1, 2 * rate, 3 * rate + 2))
            length = 8 * rate * random.randint(1, 2) + random.randint(-9, 1)
            jobs.append(job(function, length, words, paced=random.random() < 0.5))
        await bench.check(jobs)


@bench_test
async def cycles_are_those_of_the_manual(dut):
    bench = await Bench.start(dut)
    for function, rate in RATES.items():
        for length in (0, 33, 8 * rate - 1, 8 * rate, 1184):
            ((first, *_),) = await bench.check([job(function, length)])
            assert first == length // 8 + 24 * (length // (8 * rate) + 1) + 6
    (free,) = await bench.check([job("shake_128", 34, 63)])
    assert [at - free[0] for at in free] == [n + 3 * (n // 21) for n in range(63)]
    first, second = await bench.check([job("shake_128", 34, 63, paced=True) for _ in range(2)])
    assert [at - first[0] for at in first + second[:1]][:63] == [n + n // 3 for n in range(63)]
    assert second[0] - first[0] <= 87


@bench_test
async def clear_and_reset_leave_no_trace(dut):
    bench = await Bench.start(dut)
    await ClockCycles(dut.clk_i, 6)
    fresh = dump_state(dut)
    for moment in range(3, 150, 13):
        sender = cocotb.start_soon(bench.send([job("shake_256", 200, 40)]))
        await ClockCycles(dut.clk_i, moment)
        sender.cancel()
        bench.source.idle()
        await pulse(dut, random.choice((dut.clear_i, dut.rst_i)))
        await ClockCycles(dut.clk_i, 6)
        assert state_differences(fresh, dump_state(dut)) == []
        await bench.check([job("sha3_512", 40)])


def test_sha3():
    run_bench(__file__, unit="sha3")
