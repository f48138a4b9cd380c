"""The ULX3S's top, from its pins to the core's ports. The bench plays the host and the core.

The baud rate does not divide the clock, and the host's bits are timed by a clock of their own.
"""

import random

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge, First, RisingEdge, Timer

from api import link
from api.link import MOST_WORDS, REPLY, REQUEST, Request
from api.protocol import INSTRUCTION
from cocotb_tests.support.helpers import CLOCK_NS, Sink, Source, dump_state, state_differences
from cocotb_tests.support.runner import run_bench
from sim.board_tools import FILLER, pack, take_frame

# The top takes its clock for 75 MHz, so a bit lasts 8 1/3 cycles.
BAUD = 9_000_000
BIT_PS = CLOCK_NS * 1000 * 75_000_000 / BAUD
INPUTS = Request.PDI, Request.SDI, Request.RDI, Request.KDI
LED_HEARTBEAT, LED_ATTACHED, LED_BUSY, LED_TRAFFIC, LED_DAMAGED = (1 << n for n in range(5))
bench_test = cocotb.test(timeout_time=2, timeout_unit="ms")


def random_words(count):
    return [random.getrandbits(64) for _ in range(count)]


class Bench:
    def __init__(self, dut):
        self.dut, self.core = dut, dut.u_board.u_core
        self.bit_ps = round(BIT_PS)
        self.number = 0xFFFD  # so that it wraps
        self.heard = bytearray()
        self.signals = []

    @classmethod
    async def start(cls, dut, attach=True):
        self = cls(dut)
        for name, port in self.core._items():
            if name.endswith("_o"):
                port.value = 0
        self.core.pdi_ready_o.value = 1  # as an idle core's is
        dut.rx_i.value, dut.button_i.value = 1, 0
        Clock(dut.clk_i, CLOCK_NS, "ns", impl="gpi").start()
        await ClockCycles(dut.clk_i, 2)
        await self.press_button()
        cocotb.start_soon(self._hear())
        for name in "abort", "zeroise":
            cocotb.start_soon(self._note(name))
        if attach:
            await self.ask(Request.ABORT)
        return self

    async def press_button(self):
        self.dut.button_i.value = 1
        await Timer(1, "ns")
        self.dut.button_i.value = 0
        await ClockCycles(self.dut.clk_i, 6)
        assert self.core.rst_i.value
        await ClockCycles(self.dut.clk_i, 2 * link.FRAME_BYTES + 20)  # both buffers are wiped
        assert not self.core.rst_i.value

    async def pass_seconds(self, seconds):
        """Skip all but the last cycles of each."""
        for _ in range(seconds):
            await FallingEdge(self.dut.clk_i)
            self.dut.u_board.u_seconds.left_q.value = 1
            await ClockCycles(self.dut.clk_i, 5)

    async def _note(self, name):
        while True:
            await RisingEdge(self.core[f"{name}_i"])
            self.signals.append(name)

    async def _hear(self):
        while True:
            await FallingEdge(self.dut.tx_o)
            bits = []
            for wait in self.bit_ps // 2, *[self.bit_ps] * 9:
                await Timer(wait, "ps")
                bits.append(int(self.dut.tx_o.value))
            assert (bits[0], bits[9]) == (0, 1)
            self.heard.append(sum(bit << n for n, bit in enumerate(bits[1:9])))

    async def send(self, data, stop=1):
        for byte in data:
            for bit in 0, *(byte >> n & 1 for n in range(8)), stop:
                self.dut.rx_i.value = bit
                await Timer(self.bit_ps, "ps")
        self.dut.rx_i.value = 1

    async def exchange(self, data):
        await self.send(data)
        while not (frame := take_frame(REPLY, self.heard)):
            await Timer(self.bit_ps * 10, "ps")
        return frame

    def request(self, kind=Request.PDI, words=(), last=0):
        self.number = (self.number + 1) % 2**16
        return pack(REQUEST, words, kind=kind, last=last, number=self.number)

    async def ask(self, *arguments, **fields):
        reply = await self.exchange(self.request(*arguments, **fields))
        assert (reply.header["number"], reply.header["version"]) == (self.number, link.VERSION)
        return reply

    def _ports(self, name, *fields):
        pins = {field: self.core._get(f"{name}_{field}") for field in fields}
        return {field[:-2]: pin for field, pin in pins.items() if pin is not None}

    def read(self, kind, stalls=0.0):
        """Return a list that grows with the beats that the core takes from an input."""
        ports = self._ports(kind.name.lower(), "valid_i", "ready_o", "data_i", "last_i")
        sink, beats = Sink(self.dut.clk_i, stalls=stalls, **ports), []

        async def take():
            while True:
                if not ports["valid"].value:
                    ports["ready"].value = 1
                    await RisingEdge(ports["valid"])
                beats.append(await sink.receive())
                await Timer(1, "ns")

        cocotb.start_soon(take())
        return beats

    def write(self, name, words, gaps=0.0):
        ports = self._ports(name, "valid_o", "ready_i", "data_o", "last_o")
        beats = [{"data": word, "last": n == len(words) - 1} for n, word in enumerate(words)]

        async def give():
            await FallingEdge(self.dut.clk_i)
            await Source(self.dut.clk_i, gaps=gaps, **ports).send(beats)

        cocotb.start_soon(give())


@bench_test
async def carries_every_input(dut):
    bench = await Bench.start(dut)
    for kind in INPUTS:
        beats, words = bench.read(kind, stalls=0.8), random_words(10)
        full = random_words(MOST_WORDS if kind is Request.KDI else 2)
        assert (await bench.ask(kind, full)).header["taken"] == len(full)
        assert (await bench.ask(kind, words, last=1)).header["taken"] == len(words)
        sent = full + words
        if kind is Request.KDI:
            sent = [low | high << 64 for low, high in zip(sent[::2], sent[1::2], strict=True)]
        assert [beat["data"] for beat in beats] == sent
        if kind is not Request.RDI:
            assert [beat["last"] for beat in beats] == [0] * (len(sent) - 1) + [1]


@bench_test
async def carries_both_outputs(dut):
    bench = await Bench.start(dut)
    bench.core.pdi_ready_o.value, bench.core.busy_o.value = 0, 1
    for secret, count in (0, MOST_WORDS + 1), (1, 3):
        words = random_words(count)
        bench.write("sdo" if secret else "pdo", words, gaps=0.7)
        for at in range(0, count, MOST_WORDS):
            reply = await bench.ask()
            assert reply.words == words[at : at + MOST_WORDS]
            flags = [reply.header[name] for name in ("secret", "last", "busy")]
            assert flags == [secret, at + MOST_WORDS >= count, 1]
    assert dut.leds_o.value == LED_HEARTBEAT | LED_ATTACHED | LED_BUSY | LED_TRAFFIC


@bench_test
async def a_stalled_stream_blocks_no_other(dut):
    bench = await Bench.start(dut)
    secrets = random_words(4)
    header = (await bench.ask(Request.SDI, secrets)).header
    assert (header["taken"], header["free"]) == (1, 0b1101)
    assert (await bench.ask(Request.PDI, [1, 2])).header["taken"] == 2
    beats = bench.read(Request.SDI, stalls=0.5)
    await bench.ask(Request.SDI, secrets[1:])
    assert [beat["data"] for beat in beats] == secrets


@bench_test
async def the_status_drops_a_spare_coin_and_a_signal_drops_all(dut):
    bench = await Bench.start(dut)
    bench.core.pdi_ready_o.value = 0
    for kind in Request.ABORT, Request.ZEROISE:
        for stream in INPUTS:
            bench.write("sdo", [0])  # an offer spares the wait for the core
            reply = await bench.ask(stream, [1, 2])
        assert reply.header["free"] == 0
        bench.write("pdo", [0])
        assert (await bench.ask()).header["free"] == 1 << Request.RDI
        assert (await bench.ask(kind)).header["free"] == 0b1111
    assert bench.signals == ["abort", "abort", "zeroise"]


@bench_test
async def a_coin_outlives_the_status_of_an_instruction_that_overlaps(dut):
    bench = await Bench.start(dut)
    flagged = INSTRUCTION.pack(overlap=1)
    # Only a packet's first word is an instruction.
    for packet in [flagged, flagged], [flagged], [0, flagged]:
        await bench.ask(Request.PDI, packet, last=1)
    await bench.ask(Request.RDI, [1])
    for is_spare in 0, 0, 1:
        bench.write("pdo", [0])
        assert (await bench.ask()).header["free"] >> Request.RDI & 1 == is_spare


@bench_test
async def a_second_lasts_as_long_as_the_clock_says(dut):
    await Bench.start(dut, attach=False)
    seconds = dut.u_board.u_seconds
    seconds.left_q.value = 1
    await RisingEdge(seconds.second_o)
    await ClockCycles(dut.clk_i, 100)
    await FallingEdge(dut.clk_i)
    assert 100 + int(seconds.left_q.value) + 1 == 75_000_000  # it pulses at -1


@bench_test
async def silence_wipes_the_core_and_the_link(dut):
    bench = await Bench.start(dut)
    resets = []

    async def note_resets():
        while True:
            await RisingEdge(bench.core.rst_i)
            resets.append(1)

    cocotb.start_soon(note_resets())
    states = []
    for wipes in range(2):
        bench.number = 0
        await bench.ask(Request.ABORT)
        for _ in range(2):
            await bench.pass_seconds(link.SILENCE_SECONDS)
            bench.write("sdo", random_words(2))
            header = (await bench.ask(Request.SDI, random_words(1))).header
            assert (header["was_reset"], header["was_wiped"], len(resets)) == (0, 0, wipes)

        # The host dies with a secret in a port, in its last reply and in half a request.
        await bench.pass_seconds(link.SILENCE_SECONDS)
        await bench.send(bench.request(Request.SDI, random_words(5))[:30])
        await bench.pass_seconds(1)
        await ClockCycles(dut.clk_i, 2 * link.FRAME_BYTES + 20)
        await bench.pass_seconds(2 * link.SILENCE_SECONDS + 2)
        assert len(resets) == wipes + 1
        states.append(dump_state(dut.u_board.u_logic.u_link))

        reply = await bench.ask(Request.PDI, [1])
        assert [reply.header[name] for name in ("was_reset", "was_wiped", "taken")] == [1, 1, 0]
        assert not reply.words
    assert state_differences(*states) == []
    await bench.press_button()
    assert not (await bench.ask()).header["was_wiped"]


@bench_test
async def a_request_is_carried_out_once(dut):
    bench = await Bench.start(dut)
    beats = bench.read(Request.PDI)
    bench.write("sdo", [7])
    request = bench.request(Request.PDI, [5])
    first = await bench.exchange(request)
    assert first.words == [7]
    bench.write("sdo", [8])
    assert await bench.exchange(request + request[:9]) == first
    assert await bench.exchange(pack(REQUEST, [6], number=bench.number ^ 0x100)) == first
    assert (await bench.ask()).words == [8]
    assert beats == [{"data": 5, "last": 0}]


@bench_test
async def damage_reaches_nothing_and_filler_ends_it(dut):
    bench = await Bench.start(dut)
    beats = bench.read(Request.PDI)
    good = bench.request(Request.PDI, [0x0123456789ABCDEF])
    for at in range(len(good)):
        # A length of 0 ends the frame early. One that has grown is tried below.
        flip = 1 if at == 1 else 1 << random.randrange(8)
        await bench.send(good[:at] + bytes([good[at] ^ flip]) + good[at + 1 :] + FILLER[:2])
    await bench.send(good[:-1])
    await bench.send(good[-1:], stop=0)
    await Timer(bench.bit_ps * 10, "ps")
    await bench.send(bytes([good[-1] ^ 1]) + FILLER[:2])
    await bench.send(good[:1] + bytes([MOST_WORDS + 1]) + good[2:8] + FILLER[:2])
    await bench.send(good[:1] + bytes([MOST_WORDS]))
    assert (beats, bench.heard) == ([], b"") and int(dut.leds_o.value) & LED_DAMAGED
    assert (await bench.exchange(FILLER + good)).header["taken"] == len(beats) == 1
    await bench.ask(Request.ABORT)
    assert not int(dut.leds_o.value) & LED_DAMAGED


@bench_test
@cocotb.parametrize(error=[0.985, 1.015])
async def bears_with_another_clock_and_a_glitch(dut, error):
    bench = await Bench.start(dut)
    bench.bit_ps = round(BIT_PS * error)
    beats, words = bench.read(Request.PDI), [0, 2**64 - 1, *random_words(6)]
    request = bench.request(Request.PDI, words)
    await bench.send(request[:9])
    for level, wait in (0, bench.bit_ps // 4), (1, bench.bit_ps):
        dut.rx_i.value = level
        await Timer(wait, "ps")
    await bench.exchange(request[9:])
    assert [beat["data"] for beat in beats] == words


@bench_test
async def after_a_reset_only_a_signal_is_heeded(dut):
    bench = await Bench.start(dut)
    await bench.press_button()
    sending = cocotb.start_soon(bench.ask(Request.PDI, [1]))
    await First(sending, RisingEdge(bench.core.pdi_valid_i))
    assert [sending.result().header[name] for name in ("was_reset", "taken")] == [1, 0]
    assert not int(dut.leds_o.value) & LED_ATTACHED
    assert not (await bench.ask(Request.ZEROISE)).header["was_reset"]


@bench_test
async def no_secret_stays_or_steers_time(dut):
    bench = await Bench.start(dut)
    for kind in Request.SDI, Request.RDI:
        bench.read(kind)
    states, times = [], []
    for cut_short in False, False, True, True:
        await RisingEdge(dut.clk_i)
        began, bench.number = cocotb.simtime.get_sim_time("ns"), 0
        await bench.ask(Request.ABORT)
        await bench.ask(Request.SDI, random_words(5))
        bench.write("sdo", random_words(5))
        assert len((await bench.ask(Request.RDI, random_words(1))).words) == 5
        if cut_short:
            await bench.send(bench.request(Request.SDI, random_words(5))[:30])
            await bench.press_button()
        await bench.ask()
        await ClockCycles(dut.clk_i, 20)
        times.append(cocotb.simtime.get_sim_time("ns") - began)
        states.append(dump_state(dut.u_board.u_logic.u_link))
    for n in 0, 2:
        assert state_differences(states[n], states[n + 1]) == [] and times[n] == times[n + 1]


@bench_test
async def the_esp32_is_told_to_leave_the_fpga_alone(dut):
    await Bench.start(dut)
    assert dut.wifi_gpio0_o.value == 0b11


def test_board():
    run_bench(
        __file__,
        top="pqa_ulx3s",
        extra_sources=["cocotb_tests/board/pqa_puppet.sv", "rtl/board/pqa_ulx3s.sv"],
        parameters={"Baud": BAUD},
    )
