"""The AXI4-Lite wrapper, under cocotbext-axi's manager."""

import random

import cocotb
import pytest
from cocotb.triggers import ClockCycles
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp

from api import registers
from api.packets import to_words
from api.protocol import IDENTITY_MAGIC, Cause, Core
from api.registers import BY_NAME, REGISTERS
from cocotb_tests.soc import soc_bench
from cocotb_tests.soc.soc_bench import QUEUE_DEPTH, fresh_steps, fresh_stream, is_real_core, pauses
from cocotb_tests.support.helpers import dump_state

bench_test = cocotb.test(timeout_time=10, timeout_unit="ms")


def inputs_of(step):
    """The words of each stream, with more coins than the instruction uses."""
    packets = step.request
    kdi = [half for word in packets.kdi for half in (word % (1 << 64), word >> 64)]
    if kdi and random.random() < 0.5:
        assert kdi.pop() == 0  # the wrapper pads an odd packet itself
    rdi = to_words(packets.coins + random.randbytes(200))
    return {"pdi": list(packets.pdi), "sdi": list(packets.sdi), "rdi": rdi, "kdi": kdi}


class Host:
    @classmethod
    async def start(cls, dut):
        soc_bench.start_clock(dut)
        await soc_bench.reset(dut)
        host = cls(dut)
        await host.wait_for("idle")
        return host

    def __init__(self, dut):
        self.dut, self.depth = dut, int(dut.FifoDepth.value)
        self.bus = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axil"), dut.aclk)

    def shuffle_timing(self):
        write, read = self.bus.write_if, self.bus.read_if
        channels = (write.aw_channel, write.w_channel, write.b_channel)
        for channel in (*channels, read.ar_channel, read.r_channel):
            channel.set_pause_generator(pauses(random.choice((0, 0.3, 0.7))))

    async def read(self, name, expected=AxiResp.OKAY):
        answer = await self.bus.read(BY_NAME[name].offset, 4)
        assert answer.resp == expected, name
        return int.from_bytes(answer.data, "little")

    async def write(self, name, value, expected=AxiResp.OKAY):
        answer = await self.bus.write(BY_NAME[name].offset, value.to_bytes(4, "little"))
        assert answer.resp == expected, name

    async def fields(self, name):
        return BY_NAME[name].layout.unpack(await self.read(name))

    async def state(self):
        return {name for name, value in (await self.fields("STATE")).items() if value}

    async def wait_for(self, flag):
        while flag not in await self.state():
            pass

    async def control(self, flag):
        await self.write("CONTROL", BY_NAME["CONTROL"].layout.pack(**{flag: 1}))

    async def poll(self, inputs, outputs):
        """Move what the levels allow, with all the accesses in flight at once."""
        room, waiting = await self.fields("ROOM"), await self.fields("WAITING")
        writes, reads = [], []
        for name, words in inputs.items():
            for _ in range(min(room[name], len(words))):
                high, low = divmod(words.pop(0), 1 << 32)
                port = f"{name.upper()}_{'HIGH' if words or name == 'rdi' else 'LAST'}"
                writes += map(
                    cocotb.start_soon, (self.write("IN_LOW", low), self.write(port, high))
                )
        # Coins that are sent after the status has been read belong to the next instruction.
        while waiting["pdo_ends"] and writes:
            await writes.pop()
        for name in outputs:
            ports = [f"{name.upper()}_LOW", f"{name.upper()}_HIGH"]
            for _ in range(waiting[name]):
                reads.append((name, *(cocotb.start_soon(self.read(port)) for port in ports)))
        for name, low, high in reads:
            outputs[name].append(await low | await high << 32)
        for write in writes:
            await write
        return waiting

    async def run(self, *steps):
        for step in steps:
            inputs, outputs, sdo_ends = inputs_of(step), {"pdo": [], "sdo": []}, []
            waiting = {"pdo_ends": 0}
            while not waiting["pdo_ends"]:
                waiting = await self.poll(inputs, outputs)
                sdo_ends += [len(outputs["sdo"])] * waiting["sdo_ends"]
            step.check(**outputs)
            assert sdo_ends == [len(step.sdo)] * bool(step.sdo)
            assert await self.state() == {"idle"}

    async def run_stream(self, steps):
        """Queue several requests before reading any answer. Only the last has spare coins."""
        packets = {name: [] for name in ("pdi", "sdi")}
        for name, words in packets.items():
            words += (list(part) for step in steps if (part := getattr(step.request, name)))
        coins = to_words(b"".join(step.request.coins for step in steps) + random.randbytes(24))

        async def send():
            inputs = {name: next(filter(None, words), []) for name, words in packets.items()}
            await self.poll({**inputs, "rdi": coins}, {})

        for _ in range(QUEUE_DEPTH):
            await send()
        assert int(self.dut.u_core.u_shell.g_queue.u_queue.held_q.value) > 1, "nothing overlaps"
        for step in steps:
            outputs, waiting = {"pdo": [], "sdo": []}, {"pdo_ends": 0}
            while not waiting["pdo_ends"]:
                await send()
                waiting = await self.poll({}, outputs)
            step.check(**outputs)
        assert await self.state() == {"idle"}

    async def run_until_blocked(self, step):
        """Read all but the secret, which then fills its FIFO."""
        inputs = inputs_of(step)
        while (await self.poll(inputs, {"pdo": []}))["sdo"] < self.depth:
            pass

    async def traces(self):
        """The wrapper's data registers and FIFO entries that are not zero."""
        await ClockCycles(self.dut.aclk, 1)
        names = ("entries_q", "data_o", "word_q", "rdata")
        state = dump_state(self.dut.u_bridge)
        held = {k: v for k, v in state.items() if any(name in k for name in names)}
        assert sum("entries_q" in name for name in held) >= 5 * self.depth
        return [name for name, value in held.items() if "1" in value]


@bench_test
async def any_core_says_what_it_is(dut):
    host = await Host.start(dut)
    core, has_kdi = (Core.HPPK, 0) if is_real_core() else (0, 1)
    assert await host.fields("ID") == {
        "magic": IDENTITY_MAGIC,
        "version": registers.VERSION,
        "core": core,
    }
    assert await host.fields("CONFIG") == {"depth": host.depth, "has_kdi": has_kdi}
    assert list((await host.fields("ROOM")).values()) == [host.depth] * 3 + [host.depth * has_kdi]
    assert (await host.read("WAITING"), await host.read("IRQ_ENABLE"), dut.irq.value) == (0, 0, 0)
    await host.write("KDI_HIGH", 0, AxiResp.OKAY if has_kdi else AxiResp.SLVERR)


@bench_test
async def any_core_gives_the_right_answers_under_back_pressure(dut):
    host = await Host.start(dut)
    for _ in range(2 if is_real_core() else 6):
        await host.run(*fresh_steps())
        await ClockCycles(dut.aclk, host.depth + 2)
        assert await host.traces() == []
        host.shuffle_timing()


@bench_test
async def stand_in_refuses_what_it_cannot_serve(dut):
    host = await Host.start(dut)
    host.shuffle_timing()

    async def refused(access):
        assert (await access).resp == AxiResp.SLVERR
        assert "fault" in await host.state()
        await host.control("clear_fault")
        assert await host.state() == {"idle"}

    access = {register.offset: register.access for register in REGISTERS}
    empty = {r.offset for r in REGISTERS if r.name.startswith(("PDO", "SDO"))}
    for offset in range(0, registers.WINDOW_BYTES, 4):
        if "r" not in access.get(offset, "") or offset in empty:
            await refused(host.bus.read(offset, 4))
        await refused(host.bus.write(offset, b"\xff" * (3 if "w" in access.get(offset, "") else 4)))
    assert await host.read("IRQ_ENABLE") == 0

    # A word that does not fit displaces none that did.
    step = fresh_steps()[-1]
    inputs, outputs = inputs_of(step), {"pdo": [], "sdo": []}
    await host.poll({"kdi": inputs["kdi"], "rdi": inputs["rdi"]}, {})
    await refused(host.bus.write(BY_NAME["RDI_HIGH"].offset, b"\xff" * 4))
    while not (await host.poll(inputs, outputs))["pdo_ends"]:
        pass
    step.check(**outputs)


@bench_test
async def stand_in_interrupts_for_each_enabled_event(dut):
    host = await Host.start(dut)
    events = BY_NAME["STATE"].layout

    async def check(*expected):
        await ClockCycles(dut.aclk, 40)
        assert await host.state() == set(expected)
        for event in events.fields:
            await host.write("IRQ_ENABLE", events.pack(**{event: 1}))
            assert await host.read("IRQ_ENABLE") == events.pack(**{event: 1})
            assert dut.irq.value == (event in expected), event

    await check("idle")
    refused, encaps = fresh_steps()
    await host.poll({"pdi": list(encaps.request.pdi)}, {})
    await check("starved")
    await host.read("SDO_HIGH", AxiResp.SLVERR)
    await check("starved", "fault")
    await host.control("abort")
    await check("idle")
    await host.run_until_blocked(encaps)
    await host.poll({"rdi": [0] * host.depth}, {})
    await host.poll({"rdi": [0] * host.depth}, {})
    await check("blocked")
    await host.control("abort")
    inputs = inputs_of(refused)
    while not (await host.poll(inputs, {}))["pdo_ends"]:
        pass
    await check("idle", "done")


@bench_test
async def stand_in_every_stop_wipes_the_fifos(dut):
    host = await Host.start(dut)
    for how in ("abort", "zeroise", "reset"):
        await host.run_until_blocked(fresh_steps()[-1])
        for _ in range(2):
            junk = [random.getrandbits(64) for _ in range(2 * host.depth)]
            await host.poll({name: list(junk) for name in ("pdi", "sdi", "rdi", "kdi")}, {})
        await host.write("IN_LOW", 0xFFFFFFFF)
        assert sum("entries_q" in name for name in await host.traces()) >= 5 * (host.depth - 1)
        await (soc_bench.reset(dut) if how == "reset" else host.control(how))
        assert await host.read("ROOM") == 0
        await host.wait_for("idle")
        assert await host.traces() == []
        await host.run(*fresh_steps())


@bench_test
async def stand_in_a_reset_in_mid_access_leaves_no_response(dut):
    """A response that outlived a reset would be taken for that of the next access."""

    def drive(value, *names):
        for name in names:
            dut[f"s_axil_{name}"].value = value

    def raised():
        return {name for name in answers if dut[f"s_axil_{name}"].value}

    requests = "awvalid", "wvalid", "arvalid"
    answers, interrupted = {"awready", "wready", "arready", "bvalid", "rvalid"}, set()
    drive(0, *requests, "bready", "rready", "wdata")
    drive(BY_NAME["IRQ_ENABLE"].offset, "awaddr", "araddr")
    soc_bench.start_clock(dut)
    await soc_bench.reset(dut)
    for moment in 1, 2:  # at the handshake, and with the response waiting
        drive(1, *requests)
        await ClockCycles(dut.aclk, moment)
        drive(0, *requests)
        await soc_bench.reset(dut)
        interrupted |= raised()
        for _ in range(3):
            await ClockCycles(dut.aclk, 1)
            assert not raised()
    assert interrupted == answers


@bench_test
async def real_core_abort_keeps_the_keys_and_zeroise_does_not(dut):
    host = await Host.start(dut)
    *steps, decaps = fresh_steps()
    await host.run(*steps)
    for how, after in (("abort", decaps), ("zeroise", decaps.refused(Cause.NO_KEY))):
        await host.poll(inputs_of(decaps), {})
        await host.control(how)
        await host.write("PDI_LAST", 0, AxiResp.SLVERR)
        await host.control("clear_fault")
        await host.wait_for("idle")
        assert await host.traces() == []
        await host.run(after)


@bench_test
async def queued_requests_keep_their_coins_and_the_last_drops_its_spare(dut):
    host = await Host.start(dut)
    for _ in range(3):
        await host.run_stream(fresh_stream(8))
        assert (await host.fields("ROOM"))["rdi"] == host.depth
        host.shuffle_timing()


@bench_test
async def queued_requests_are_forgotten_at_an_abort(dut):
    """Or the next status would be taken for one of theirs, and leave its spare coins."""
    host = await Host.start(dut)
    *steps, last = fresh_stream(QUEUE_DEPTH + 1)
    for step in steps[:2]:
        await host.poll({"pdi": list(step.request.pdi), "rdi": to_words(step.request.coins)}, {})
    await host.control("abort")
    await host.wait_for("idle")
    await host.run(last, last)


@pytest.mark.parametrize(
    ("core", "depth"), [(soc_bench.QUEUED, 16), (soc_bench.STAND_IN, 8), (soc_bench.REAL_CORE, 16)]
)
def test_axil(core, depth):
    soc_bench.run_wrapped(__file__, "axil", core, {"FifoDepth": depth})
