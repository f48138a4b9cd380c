"""The ECPIX-5's top, from its RGMII pins to the core's ports. The bench plays hosts and core.

The core's clock and the PHY's are unrelated, as on the board.
"""

import random
import struct
import zlib
from ipaddress import IPv4Address

import cocotb
from cocotb.clock import Clock
from cocotb.queue import Queue
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge, Timer

from api import ethernet, link
from api.ethernet import INPUT_WORDS, OUTPUT_WORDS, PATIENCE_CYCLES, Signal
from api.protocol import INSTRUCTION
from cocotb_tests.support.helpers import Sink, Source, dump_state
from cocotb_tests.support.runner import run_bench
from sim.ethernet.tools import ENDS_ROUND, KDI, LAST, PDI, RDI, SDI, SECRET, Record, Reply, Request

BOARD = IPv4Address(ethernet.ADDRESS)
HOST, STRANGER = (BOARD - 1, 40000), (BOARD + 1, 40000)
PREAMBLE = bytes([0x55] * 7 + [0xD5])
GAP_BYTES = 12
IP, ARP = b"\x08\x00", b"\x08\x06"
ARP_FOR_IP = bytes.fromhex("000108000604")
WIPE_CYCLES = OUTPUT_WORDS + 50
PORT_NAMES = "pdi", "sdi", "rdi", "kdi"
bench_test = cocotb.test(timeout_time=3, timeout_unit="ms")


def random_words(count):
    return [random.getrandbits(64) for _ in range(count)]


def mac_of(address):
    return b"\x02\x50" + address.packed


def ip_checksum(header):
    return struct.pack(">H", -sum(struct.unpack(">10H", header)) % 0xFFFF)


def framed(sender, kind, payload):
    frame = (mac_of(BOARD) + mac_of(sender) + kind + payload).ljust(60, b"\0")
    return PREAMBLE + frame + struct.pack("<I", zlib.crc32(frame))


def ip_frame(sender, protocol, payload, to=BOARD):
    start = struct.pack(">HHIBB", 0x4500, 20 + len(payload), 0, 1, protocol)
    ends = sender.packed + to.packed
    return framed(sender, IP, start + ip_checksum(start + bytes(2) + ends) + ends + payload)


def udp_frame(peer, payload, to=BOARD, port=ethernet.PORT):
    return ip_frame(
        peer[0], 17, struct.pack(">4H", peer[1], port, 8 + len(payload), 0) + payload, to
    )


def arp_frame(sender, opcode):
    ends = mac_of(sender) + sender.packed + mac_of(BOARD) + BOARD.packed
    return framed(sender, ARP, ARP_FOR_IP + struct.pack(">H", opcode) + ends)


class Bench:
    def __init__(self, dut):
        self.dut, self.core = dut, dut.u_board.u_core
        self.stamp = 2**32 - 3  # so that it wraps
        self.epoch = self.number = 0
        self.frames, self.replies = Queue(), Queue()
        self.addressed, self.arp_replies, self.signals = [], [], []

    @classmethod
    async def start(cls, dut):
        self = cls(dut)
        for name, port in self.core._items():
            if name.endswith("_o"):
                port.value = 0
        dut.phy_rx_ctl_i.value, dut.button_ni.value = 0, 1
        Clock(dut.clk_i, 12502, "ps", impl="gpi").start()
        Clock(dut.phy_clk_i, 8, "ns", impl="gpi").start()
        await self.press_button()
        cocotb.start_soon(self._drive())
        cocotb.start_soon(self._hear())
        await self.claim()
        for name in "abort", "zeroise":
            cocotb.start_soon(self._note(name))
        return self

    async def cycles(self, count):
        await Timer(count * 12502, "ps")

    async def press_button(self):
        self.dut.button_ni.value = 0
        await ClockCycles(self.dut.clk_i, 6)
        assert self.core.rst_i.value
        self.dut.button_ni.value = 1
        await self.cycles(WIPE_CYCLES)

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

    async def _drive(self):
        """Each half is set at the edge before the one that takes it."""
        clock, pins = self.dut.phy_clk_i, self.dut.phy_rx_data_i
        while True:
            for byte in await self.frames.get():
                await FallingEdge(clock)
                self.dut.phy_rx_ctl_i.value, pins.value = 1, byte & 0xF
                await RisingEdge(clock)
                pins.value = byte >> 4
            await FallingEdge(clock)
            self.dut.phy_rx_ctl_i.value, pins.value = 0, 0
            await ClockCycles(clock, GAP_BYTES)

    async def _hear(self):
        while True:
            await RisingEdge(self.dut.phy_tx_ctl_o)
            await Timer(2, "ns")
            wire = bytearray()
            while self.dut.phy_tx_ctl_o.value:
                halves = []
                for level in 1, 0:
                    assert self.dut.phy_clk_o.value == level
                    halves.append(int(self.dut.phy_tx_data_o.value))
                    await Timer(4, "ns")
                wire.append(halves[0] | halves[1] << 4)
            self._take(bytes(wire))

    def _take(self, wire):
        frame = wire[len(PREAMBLE) : -4]
        assert wire == PREAMBLE + frame + struct.pack("<I", zlib.crc32(frame))
        assert 60 <= len(frame) <= 1514 and frame[6:12] == mac_of(BOARD)
        if frame[12:14] == ARP and frame[21] == 1:
            self.addressed.append(IPv4Address(frame[38:42]))
            self.frames.put_nowait(arp_frame(self.addressed[-1], 2))
        elif frame[12:14] == ARP:
            self.arp_replies.append(frame)
        else:
            address = IPv4Address(frame[30:34])
            assert ip_checksum(frame[14:34]) == bytes(2) and frame[:6] == mac_of(address)
            source, port, length = struct.unpack_from(">3H", frame, 34)
            assert (source, length) == (ethernet.PORT, len(frame) - 34)
            self.addressed.append(address)
            self.replies.put_nowait(((address, port), Reply.unpack(frame[42:])))

    def request(self, *records, **fields):
        self.stamp = (self.stamp + 1) % 2**32
        usual = Request(self.epoch, self.stamp, self.number, records=records)
        return usual._replace(**fields)

    def send(self, request, peer=HOST):
        self.frames.put_nowait(udp_frame(peer, request.pack()))

    async def ask(self, *records, peer=HOST, **fields):
        self.send(self.request(*records, **fields), peer)
        while True:
            to, reply = await self.replies.get()
            if reply.stamp == self.stamp:
                assert to == peer
                return reply

    async def signal(self, signal, peer=HOST):
        reply = await self.ask(signal=signal, peer=peer)
        assert (reply.epoch, reply.signal) == ((self.epoch + 1) % 2**32, signal)
        self.epoch, self.number = reply.epoch, 0

    async def claim(self, peer=HOST):
        reply = await self.ask(peer=peer)
        assert reply.signal == Signal.NONE
        self.epoch = reply.epoch
        await self.signal(Signal.ZEROISE, peer)

    async def give(self, *records):
        self.number += 1
        assert (await self.ask(*records, number=self.number - 1)).number == self.number

    async def expect_silence(self):
        before = len(self.addressed), list(self.signals)
        while not self.frames.empty():
            await self.cycles(100)
        await self.cycles(WIPE_CYCLES + PATIENCE_CYCLES)
        assert (len(self.addressed), self.signals) == before

    def _stream(self, kind, name, into, out, **options):
        fields = ("data",) if name == "rdi" else ("data", "last")
        ports = {field: self.core[f"{name}_{field}_{into}"] for field in fields}
        valid, ready = self.core[f"{name}_valid_{into}"], self.core[f"{name}_ready_{out}"]
        return kind(self.dut.clk_i, valid, ready, **ports, **options)

    def sink(self, port, stalls=0.0):
        return self._stream(Sink, PORT_NAMES[port], "i", "o", stalls=stalls)

    async def read(self, port, count, stalls=0.0):
        await RisingEdge(self.dut.clk_i)
        sink = self.sink(port, stalls)
        return [await sink.receive() for _ in range(count)]

    async def write(self, name, words, gaps=0.0):
        await RisingEdge(self.dut.clk_i)
        beats = ({"data": word, "last": n == len(words) - 1} for n, word in enumerate(words))
        await self._stream(Source, name, "o", "i", gaps=gaps).send(beats)

    async def gather(self, offset, count):
        outputs = []
        while len(outputs) < count:
            _, reply = await self.replies.get()
            assert reply.offset == offset + len(outputs)
            outputs += reply.outputs
        return outputs

    def offers(self):
        return [name for name in PORT_NAMES if self.core[f"{name}_valid_i"].value]


def tagged(words, tag=0, end=LAST):
    return [(tag | end * (n == len(words) - 1), word) for n, word in enumerate(words)]


@bench_test
async def each_port_gets_its_words_while_the_others_stall(dut):
    bench = await Bench.start(dut)
    words = [random_words(40) for _ in PORT_NAMES]
    await bench.give(*(Record(port, words[port][:25]) for port in range(4)), Record(PDI, []))
    await bench.give(*(Record(port, words[port][25:], last=1) for port in range(4)))
    wide = [low | high << 64 for low, high in zip(words[KDI][::2], words[KDI][1::2], strict=True)]
    for port in random.sample(range(4), 4):
        expected = wide if port == KDI else words[port]
        beats = await bench.read(port, len(expected), stalls=0.4)
        assert [beat["data"] for beat in beats] == expected
        assert port == RDI or [beat["last"] for beat in beats] == [0] * (len(beats) - 1) + [1]
    assert (await bench.ask()).taken == (40, 40, 40, 40) and not bench.offers()


@bench_test
async def requests_at_line_rate_fill_a_buffer_and_leave_it_at_a_word_a_cycle(dut):
    bench = await Bench.start(dut)
    words, most = random_words(INPUT_WORDS["PDI"]), 180
    for number, at in enumerate(range(0, len(words), most)):
        bench.send(bench.request(Record(PDI, words[at : at + most]), number=number))
    bench.number = number + 1
    assert (await bench.ask(Record(PDI, random_words(20)))).number == bench.number  # no room
    began = cocotb.simtime.get_sim_time("ps")
    assert [beat["data"] for beat in await bench.read(PDI, len(words))] == words
    assert cocotb.simtime.get_sim_time("ps") - began < (len(words) + 5) * 12502
    await bench.cycles(10)
    assert not bench.offers()


@bench_test
async def outputs_keep_their_order_and_stay_until_they_are_received(dut):
    bench = await Bench.start(dut)
    public, secret, status = random_words(170), random_words(17), random_words(1)
    for name, words in ("sdo", secret), ("pdo", public), ("pdo", status):
        await bench.write(name, words, gaps=0.2)
    ends = LAST | ENDS_ROUND
    expected = tagged(secret, SECRET) + tagged(public, end=ends) + tagged(status, end=ends)
    assert await bench.gather(0, len(expected)) == expected

    reply = await bench.ask(received=30, rewind=1)
    assert (reply.offset, reply.outputs) == (30, expected[30:])

    flood = random_words(OUTPUT_WORDS)
    writing = cocotb.start_soon(bench.write("pdo", flood))
    await bench.cycles(OUTPUT_WORDS + 100)
    assert not writing.done()
    bench.send(bench.request(received=len(expected) + 20))
    assert await bench.gather(len(expected), len(flood)) == tagged(flood, end=ends)


@bench_test
async def no_request_counts_twice_or_out_of_turn(dut):
    bench = await Bench.start(dut)
    first = bench.request(Record(SDI, [1]))
    bench.send(first)
    bench.send(first)
    await bench.ask(Record(SDI, [1]))
    assert (await bench.ask(Record(SDI, [3]), number=2)).number == 1
    late = bench.request(Record(SDI, [2]), number=1)
    await bench.ask()
    bench.send(late)
    await bench.expect_silence()
    assert (await bench.read(SDI, 1))[0]["data"] == 1
    await bench.cycles(10)
    assert not bench.offers()

    old_epoch = bench.epoch
    await bench.signal(Signal.ABORT)
    assert (await bench.ask(signal=Signal.ABORT, epoch=old_epoch)).epoch == bench.epoch
    assert (await bench.ask(Record(SDI, [1]), epoch=old_epoch)).number == 0
    assert bench.signals == ["abort"] and not bench.offers()

    await bench.press_button()
    await bench.ask(Record(SDI, [1]))
    reply = await bench.ask()
    assert reply.epoch not in (old_epoch, bench.epoch)
    assert (await bench.ask(Record(SDI, [1]), epoch=reply.epoch)).number == 0  # with no claim


@bench_test
async def damaged_and_foreign_frames_do_nothing(dut):
    bench = await Bench.start(dut)
    payload = bench.request(Record(PDI, [7])).pack()
    good = udp_frame(HOST, payload)
    for at in range(len(payload)):
        spoilt = bytearray(payload)
        spoilt[at] ^= 1 << random.randrange(8)
        bench.frames.put_nowait(udp_frame(HOST, bytes(spoilt)))
    unfinished = ethernet.LAYOUTS["record"].pack(words=2)
    body = payload[:16] + struct.pack("<2Q", unfinished, 7)
    for frame in (
        *(udp_frame(HOST, payload[:length]) for length in (0, 1, 4, 16, 20, 32)),
        udp_frame(HOST, body + struct.pack("<I", zlib.crc32(body))),
        udp_frame(HOST, Reply(stamp=bench.stamp).pack()),
        udp_frame(HOST, payload, to=BOARD + 1),
        udp_frame(HOST, payload, port=ethernet.PORT + 1),
        ip_frame(HOST[0], 1, bytes.fromhex("0800f7ff00000000")),  # a ping
        *(good[:length] for length in range(1, len(good) - 8, 3)),
        udp_frame(HOST, random.randbytes(3000)),
    ):
        bench.frames.put_nowait(frame)
    await bench.expect_silence()
    assert not bench.offers() and int(dut.red_no.value) != 0xF
    await bench.give(Record(PDI, [8]))
    assert (await bench.read(PDI, 1))[0]["data"] == 8


@bench_test
async def arp_is_answered(dut):
    bench = await Bench.start(dut)
    bench.frames.put_nowait(arp_frame(STRANGER[0], 1))
    await bench.expect_silence()
    (frame,) = bench.arp_replies
    assert frame[:6] == mac_of(STRANGER[0]) and frame[22:32] == mac_of(BOARD) + BOARD.packed


@bench_test
async def a_stranger_gets_nothing_until_the_host_pauses_or_releases(dut):
    bench = await Bench.start(dut)
    await bench.pass_seconds(ethernet.GRACE_SECONDS)
    for peer in STRANGER, (HOST[0], HOST[1] + 1):
        bench.send(bench.request(Record(PDI, [1])), peer)
        bench.send(bench.request(signal=Signal.ZEROISE), peer)
    await bench.expect_silence()
    assert not bench.offers()

    await bench.pass_seconds(1)
    for address in BOARD + 256, IPv4Address(int(BOARD) | 255):
        bench.send(bench.request(), (address, 1))
    await bench.expect_silence()
    bench.addressed.clear()
    await bench.claim(STRANGER)
    bench.send(bench.request())
    await bench.expect_silence()
    assert bench.signals == ["zeroise"] * 2 and set(bench.addressed) == {STRANGER[0]}

    await bench.signal(Signal.RELEASE, STRANGER)
    await bench.claim()


@bench_test
async def spare_coins_are_dropped_and_those_of_a_stream_are_not(dut):
    bench = await Bench.start(dut)
    await bench.give(Record(PDI, [INSTRUCTION.pack(overlap=1)], last=1), Record(RDI, [1, 2]))
    await bench.read(PDI, 1)
    await bench.cycles(5)
    await bench.write("pdo", [0])
    assert await bench.gather(0, 1) == [(LAST, 0)]
    assert (await bench.read(RDI, 1))[0]["data"] == 1

    await bench.write("pdo", [0])
    await ClockCycles(dut.clk_i, 2)
    assert not bench.offers()
    assert await bench.gather(1, 1) == [(LAST | ENDS_ROUND, 0)]
    await bench.give(Record(RDI, [3, 4]), Record(RDI, [5], round=1))
    assert (await bench.read(RDI, 1))[0]["data"] == 5


@bench_test
@cocotb.parametrize(cause=["silence", "stranger", "zeroise", "button"])
async def no_secret_outlasts(dut, cause):
    def holders():
        state = dump_state(dut.u_board.u_logic)
        return [name for name, bits in state.items() if f"{byte:08b}" * 3 in bits]

    bench, byte = await Bench.start(dut), 0xB7
    secret = [int.from_bytes(bytes([byte]) * 8)] * 40
    await bench.give(*(Record(port, secret) for port in range(4)))
    await bench.write("sdo", secret)
    await bench.gather(0, len(secret))
    bench.frames.put_nowait(udp_frame(HOST, bench.request(Record(SDI, secret)).pack()[:-4]))
    await bench.pass_seconds(link.SILENCE_SECONDS)
    await bench.expect_silence()
    assert all(any(part in name for name in holders()) for part in ("u_stack.storage", "u_ram"))

    if cause == "silence":
        await bench.pass_seconds(1)
        await bench.cycles(WIPE_CYCLES)
        await bench.expect_silence()
    elif cause == "stranger":
        await bench.ask(peer=STRANGER)
    elif cause == "zeroise":
        await bench.signal(Signal.ZEROISE)
    else:
        await bench.press_button()
    assert bench.signals == ["zeroise"] and holders() == []


@bench_test
async def the_phy_leaves_reset_after_ten_milliseconds_and_the_button_spares_it(dut):
    """So long a wait would be slow to simulate, so this moves the count on."""
    bench, wait = await Bench.start(dut), 2 ** (len(dut.powered_q) - 1)
    assert wait >= int(dut.ClockHz.value) / 100
    await FallingEdge(dut.clk_i)
    dut.powered_q.value = wait - 10
    await bench.cycles(9)
    assert not dut.phy_reset_no.value
    await bench.cycles(2)
    assert dut.phy_reset_no.value
    await bench.press_button()
    assert int(dut.powered_q.value) == wait


def test_ethernet():
    run_bench(
        __file__,
        top="pqa_ecpix5",
        extra_sources=["cocotb_tests/board/pqa_puppet.sv", "rtl/board/pqa_ecpix5.sv"],
    )
