"""The AXI4-Stream wrapper, between cocotbext-axi's sources and sinks."""

import random
from collections import Counter

import cocotb
import pytest
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiStreamBus, AxiStreamSink, AxiStreamSource

from api.packets import to_words
from api.protocol import Cause
from cocotb_tests.soc import soc_bench
from cocotb_tests.soc.soc_bench import QUEUE_DEPTH, fresh_steps, fresh_stream, is_real_core, pauses

bench_test = cocotb.test(timeout_time=5, timeout_unit="ms")
CLOSING_BEAT = (1, 0, 1, 1)  # tvalid, tdata, tlast, tuser


class Bench:
    @classmethod
    async def start(cls, dut):
        dut.abort_req.value = dut.zeroise_req.value = 0
        soc_bench.start_clock(dut)
        await soc_bench.reset(dut)
        return cls(dut)

    def __init__(self, dut):
        self.dut = dut
        inputs = [n for n in ("pdi", "sdi", "rdi", "kdi") if hasattr(dut, f"s_axis_{n}_tvalid")]
        self.sources = {n: self.end(AxiStreamSource, f"s_axis_{n}") for n in inputs}
        self.pdo, self.sdo = (self.end(AxiStreamSink, f"m_axis_{n}") for n in ("pdo", "sdo"))
        self.stopped_while_stalled = Counter()
        cocotb.start_soon(self.check_offers())

    def end(self, kind, prefix):
        return kind(AxiStreamBus.from_prefix(self.dut, prefix), self.dut.aclk, byte_lanes=1)

    async def check_offers(self):
        """A stalled beat stays, unless a zeroise turns it into the closing beat."""
        stalled = {}
        while True:
            await RisingEdge(self.dut.aclk)
            for sink in (self.pdo, self.sdo):
                bus = sink.bus
                beat = tuple(int(s.value) for s in (bus.tvalid, bus.tdata, bus.tlast, bus.tuser))
                assert beat == stalled.pop(sink, beat)
                assert beat[0] or not beat[1]
                if beat[0] and not bus.tready.value:
                    stalled[sink] = CLOSING_BEAT if self.dut.zeroise_req.value else beat
                    for how in ("abort", "zeroise"):
                        self.stopped_while_stalled[how] += int(self.dut[f"{how}_req"].value)

    def shuffle_timing(self):
        for end in (*self.sources.values(), self.pdo, self.sdo):
            end.set_pause_generator(pauses(random.choice((0, 0.3, 0.8))))

    def send(self, step):
        packets = vars(step.request) | {"rdi": to_words(step.request.coins)}
        for name, source in self.sources.items():
            if packets[name]:
                source.send_nowait(packets[name])

    async def check(self, step):
        pdo = await self.pdo.recv()
        sdo = await self.sdo.recv() if step.sdo else None
        assert not pdo.tuser and not (sdo and sdo.tuser)
        step.check(pdo.tdata, sdo.tdata if sdo else [])

    async def run(self, *steps):
        for step in steps:
            self.send(step)
            await self.check(step)
            await self.check_at_rest()

    async def check_at_rest(self):
        await ClockCycles(self.dut.aclk, 2)
        assert all(source.idle() for source in self.sources.values())
        assert all(sink.empty() and sink.idle() for sink in (self.pdo, self.sdo))

    async def wait_for_busy(self, value):
        await RisingEdge(self.dut.aclk)
        while self.dut.busy.value != value:
            await RisingEdge(self.dut.aclk)

    async def pulse(self, how):
        self.dut[f"{how}_req"].value = 1
        await RisingEdge(self.dut.aclk)
        self.dut[f"{how}_req"].value = 0

    async def stop(self, how):
        await self.pulse(how)
        await self.finish_stop()

    async def finish_stop(self):
        await self.wait_for_busy(0)
        self.sources["rdi"].clear()
        self.sources["rdi"].assert_reset()


@bench_test
async def any_core_gives_the_right_answers_under_back_pressure(dut):
    bench = await Bench.start(dut)
    for _ in range(4 if is_real_core() else 20):
        await bench.run(*fresh_steps())
        bench.shuffle_timing()


@bench_test
async def any_core_takes_instructions_that_wait_in_line(dut):
    bench = await Bench.start(dut)
    bench.shuffle_timing()
    # The core reads coins ahead, so only one instruction's may wait.
    steps = fresh_steps()[-4:]
    for step in steps:
        bench.send(step)
    for step in steps:
        await bench.check(step)
    await bench.check_at_rest()


@bench_test
async def stand_in_a_stop_at_any_cycle_ends_every_packet(dut):
    bench = await Bench.start(dut)
    await bench.wait_for_busy(0)  # or the reset's wipe would pass for the first instruction
    closed = Counter()
    for turn in range(100):
        bench.shuffle_timing()
        step = random.choice(fresh_steps())
        bench.send(step)
        await bench.wait_for_busy(1)
        await ClockCycles(dut.aclk, turn)
        await bench.stop(random.choice(("abort", "zeroise")))
        for sink, words in ((bench.pdo, step.pdo), (bench.sdo, step.sdo)):
            if sink.empty():
                continue
            packet = sink.recv_nowait(compact=False)
            *body, last = packet.tdata
            assert body == words[: len(body)] and not any(packet.tuser[:-1])
            is_whole = len(body) == len(words) - (sink is bench.sdo) and last != 0
            assert (last == 0) if packet.tuser[-1] else is_whole
            closed[sink] += packet.tuser[-1]
        await bench.check_at_rest()
        await bench.run(fresh_steps()[-1])
    assert closed[bench.pdo] and closed[bench.sdo]


@bench_test
async def stand_in_an_abort_keeps_a_stalled_beat_until_a_zeroise(dut):
    bench = await Bench.start(dut)
    step = next(step for step in fresh_steps() if len(step.sdo) > 1)
    for stops in (["abort"], ["abort", "abort"], ["abort", "zeroise"], ["zeroise"]):
        await bench.wait_for_busy(0)
        bench.sdo.pause = True
        bench.send(step)
        await RisingEdge(dut.m_axis_sdo_tvalid)
        for how in stops:
            await ClockCycles(dut.aclk, 5)
            await bench.pulse(how)
        await ClockCycles(dut.aclk, 100)
        assert dut.busy.value
        bench.sdo.pause = False
        await bench.finish_stop()
        kept = [] if "zeroise" in stops else step.sdo[:1]
        packet = bench.sdo.recv_nowait(compact=False)
        assert (packet.tdata, packet.tuser) == ([*kept, 0], [0] * len(kept) + [1])
        bench.pdo.clear()
    assert bench.stopped_while_stalled == {"abort": 4, "zeroise": 2}


@bench_test
async def real_core_abort_keeps_the_keys_and_zeroise_does_not(dut):
    bench = await Bench.start(dut)
    bench.shuffle_timing()
    *steps, decaps = fresh_steps()
    await bench.run(*steps)
    for how, after in (("abort", decaps), ("zeroise", decaps.refused(Cause.NO_KEY))):
        bench.send(decaps)
        await bench.wait_for_busy(1)
        await bench.stop(how)
        await bench.check_at_rest()
        await bench.run(after)


@bench_test
async def queued_requests_fill_the_core_and_come_back_in_order(dut):
    bench = await Bench.start(dut)
    bench.pdo.pause = True
    for turn in range(6):
        steps = fresh_stream(12)
        for step in steps:
            bench.send(step)
        if turn == 0:
            await ClockCycles(dut.aclk, 200)
            # The source has the next packet in hand.
            assert bench.sources["pdi"].count() == len(steps) - QUEUE_DEPTH - 1
            bench.pdo.pause = False
        for step in steps:
            await bench.check(step)
        await bench.check_at_rest()
        bench.shuffle_timing()


@bench_test
async def queued_requests_all_end_at_a_stop(dut):
    bench = await Bench.start(dut)
    for how in ("abort", "zeroise"):
        bench.pdo.pause = True
        first, *others = fresh_stream(QUEUE_DEPTH + 1)[:QUEUE_DEPTH]
        for step in (first, *others):
            bench.send(step)
        await ClockCycles(dut.aclk, 200)
        stopping = cocotb.start_soon(bench.stop(how))
        await ClockCycles(dut.aclk, 3)
        bench.pdo.pause = False
        await stopping
        packet = bench.pdo.recv_nowait(compact=False)
        kept = first.pdo[:1] if how == "abort" else []
        assert (packet.tdata, packet.tuser) == ([*kept, 0], [0] * len(kept) + [1])
        assert bench.sdo.recv_nowait().tdata == first.sdo
        await bench.check_at_rest()
        await bench.run(*others)


@pytest.mark.parametrize("core", [soc_bench.QUEUED, soc_bench.STAND_IN, soc_bench.REAL_CORE])
def test_axis(core):
    soc_bench.run_wrapped(__file__, "axis", core, {})
