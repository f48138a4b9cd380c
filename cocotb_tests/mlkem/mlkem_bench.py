"""Requests for the mlkem core with the golden model's answers, and a bench that runs them."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cocotb.handle import HierarchyArrayObject, HierarchyObject
from cocotb.triggers import ClockCycles, RisingEdge

from api.packets import Request, request
from api.protocol import Opcode
from api.schemes.mlkem import MLKEM_SETS, MlKemSet
from cocotb_tests.support.api_driver import Reply
from cocotb_tests.support.core_bench import CoreBench
from cocotb_tests.support.helpers import Handle
from golden import model

SMALL, LARGE = MLKEM_SETS[0], MLKEM_SETS[-1]
# As in pqa_mlkem_control_pkg.sv.
PUBLIC_SLOT, PRIVATE_SLOT = 0, 1
# The sender's queue is the last to be zeroed, at most this long after a status or a wipe.
ERASE_CYCLES = 16


@dataclass(frozen=True)
class Case:
    """One instruction. `key` travels with it, and `expected` is the golden model's answer."""

    entry: MlKemSet
    opcode: Opcode
    expected: model.Result
    fields: tuple[bytes, ...] = ()
    coins: bytes = b""
    key: bytes | None = None
    keep_key: bool = False

    @property
    def name(self) -> str:
        flag = " with_key" if self.key else " keep_key" if self.keep_key else ""
        return f"{self.entry.name} {self.opcode.name}{flag}"


def keygen(entry: MlKemSet, coins: bytes, keep_key: bool = False) -> Case:
    made = model.keygen(entry.name, coins)
    expected = replace(made, sk=b"") if keep_key else made
    return Case(entry, Opcode.KEYGEN, expected, coins=coins, keep_key=keep_key)


def load_public(entry: MlKemSet, pk: bytes) -> Case:
    return Case(entry, Opcode.LOAD_PUBLIC, model.check_public(entry.name, pk), (pk,))


def load_private(entry: MlKemSet, sk: bytes) -> Case:
    return Case(entry, Opcode.LOAD_PRIVATE, model.check_private(entry.name, sk), (sk,))


def encaps(entry: MlKemSet, pk: bytes, coins: bytes = b"", with_key: bool = False) -> Case:
    coins = coins or random.randbytes(entry.encaps_coin_bytes)
    expected = model.encaps(entry.name, pk, coins)
    return Case(entry, Opcode.ENCAPS, expected, coins=coins, key=pk if with_key else None)


def decaps(entry: MlKemSet, sk: bytes, ct: bytes, with_key: bool = False) -> Case:
    expected = model.decaps(entry.name, sk, ct)
    return Case(entry, Opcode.DECAPS, expected, (ct,), key=sk if with_key else None)


def ciphertext_for(entry: MlKemSet, pk: bytes) -> bytes:
    return model.encaps(entry.name, pk, random.randbytes(entry.encaps_coin_bytes)).ct


def _memories(handle: Handle) -> Iterator[Handle]:
    """Every pqa_mlkem_memory below a handle."""
    if isinstance(handle, HierarchyObject) and hasattr(handle, "u_ram"):
        yield handle
    elif isinstance(handle, HierarchyObject | HierarchyArrayObject):
        for child in handle:
            yield from _memories(child)


class Bench(CoreBench):
    """Runs cases on the core, compares each with the model, and notes unhindered cycles."""

    CYCLE_LIMIT = 20_000
    GAPS = STALLS = (0.1, 0.5, 0.8)

    def packets(self, case: Case, overlap: bool = False) -> Request:
        return request(
            case.opcode,
            case.entry.id,
            *case.fields,
            coins=case.coins,
            split=self.split,
            with_key=case.key,
            keep_key=case.keep_key,
            overlap=overlap,
        )

    @staticmethod
    def check(case: Case, reply: Reply) -> None:
        assert reply.cause is case.expected.cause, case.name
        assert reply.public == case.expected.pk + case.expected.ct, case.name
        assert reply.secret == case.expected.sk + case.expected.ss, case.name
        assert reply.coin_bytes == len(case.coins), case.name

    async def run(self, case: Case) -> Reply:
        reply = await self.driver.run(self.packets(case))
        self.check(case, reply)
        self.note_cycles(case.name, reply)
        if reply.cause:
            await self.driver.wait_until_idle()
        return reply

    async def stream(self, cases: Sequence[Case]) -> list[Reply]:
        replies = await self.driver.run_stream([self.packets(case, True) for case in cases])
        for case, reply in zip(cases, replies, strict=True):
            self.check(case, reply)
        return replies

    async def load(self, entry: MlKemSet, keys: model.Result) -> None:
        await self.run(load_public(entry, keys.pk))
        await self.run(load_private(entry, keys.sk))

    async def slots_in_use(self) -> set[int]:
        """The loaded keys' slots that hold anything. Fails if any other word of RAM is not zero."""
        await ClockCycles(self.dut.clk_i, ERASE_CYCLES)
        assert not any(map(int, self.dut.u_engine.u_sender.u_queue.entries_q.value))
        memories, slots = list(_memories(self.dut.u_engine)), set()
        assert len(memories) == 27
        for memory in memories:
            words = memory.u_ram.words_q.value
            bits = len(memory.read_offset_i)
            regions = {address >> bits for address, word in enumerate(words) if word != 0}
            has_slots = len(memory.read_region_i) == 3
            assert regions <= ({PUBLIC_SLOT, PRIVATE_SLOT} if has_slots else set()), memory._path
            slots |= regions
        return slots

    async def record_handshakes(self, trace: list[list[int]]) -> None:
        """Append the value of every output but sdo's data, in each cycle."""
        dut = self.dut
        ports = [dut.busy_o, dut.pdi_ready_o, dut.sdi_ready_o, dut.rdi_ready_o, dut.pdo_data_o]
        ports += [dut.pdo_valid_o, dut.pdo_last_o, dut.sdo_valid_o, dut.sdo_last_o]
        while True:
            await RisingEdge(dut.clk_i)
            trace.append([int(port.value) for port in ports])
