"""Runs a Rainbow core beside the golden model, and makes coins that force its retries."""

from __future__ import annotations

import os
import random
import re
from collections import Counter

from cocotb.triggers import FallingEdge, RisingEdge

from api.protocol import Opcode
from api.schemes.rainbow import RAINBOW_SETS, RainbowSet
from cocotb_tests.support.core_bench import CoreBench
from cocotb_tests.support.helpers import Handle
from flow.sources import ROOT
from golden import model

SET_VARIABLE = "RAINBOW_SET"
CONTROLLER = ROOT / "rtl/rainbow/pqa_rainbow_control.sv"
STATES = re.findall(r"^    St(\w+)", CONTROLLER.read_text(), re.M)


def set_under_test() -> RainbowSet:
    return next(entry for entry in RAINBOW_SETS if entry.name == os.environ[SET_VARIABLE])


class Bench(CoreBench):
    """Checks each instruction against the golden model, and notes its cycles."""

    CYCLE_LIMIT = 200_000

    def __init__(self, dut: Handle) -> None:
        super().__init__(dut)
        self.entry = set_under_test()
        self.core = dut.u_core
        self.u_bytes = self.entry.bytes_of(self.entry.v)
        self.pk = self.sk = b""

    async def _check(
        self, opcode: Opcode, expected: model.Result, *fields: bytes, coins: bytes = b""
    ) -> model.Result:
        reply = await self.driver.execute(
            opcode, self.entry.id, *fields, coins=coins, split=self.split
        )
        found = reply.cause, reply.public, reply.secret, reply.coin_bytes
        assert found == (expected.cause, expected.sig, b"", expected.coin_bytes), opcode.name
        self.note_cycles(opcode, reply)
        return expected

    async def load(self, pk: bytes = b"", sk: bytes = b"") -> None:
        if pk:
            await self._check(Opcode.LOAD_PUBLIC, model.check_public(self.entry.name, pk), pk)
        if sk:
            await self._check(Opcode.LOAD_PRIVATE, model.check_private(self.entry.name, sk), sk)
        self.pk, self.sk = pk or self.pk, sk or self.sk

    async def new_keys(self) -> None:
        keys = model.keygen(self.entry.name, random.randbytes(self.entry.seed_bytes))
        await self.load(keys.pk, keys.sk)

    async def new_private_key(self) -> None:
        """Any bytes are a private key."""
        await self.load(sk=random.randbytes(self.entry.private_key_bytes))

    async def sign(self, message: bytes, coins: bytes) -> model.Result:
        """The core gets only the coins that the model uses, so it hangs if it wants more."""
        expected = model.sign(self.entry.name, self.sk, message, coins)
        assert not expected.out_of_coins
        return await self._check(Opcode.SIGN, expected, message, coins=coins[: expected.coin_bytes])

    async def verify(self, message: bytes, sig: bytes) -> model.Result:
        expected = model.verify(self.entry.name, self.pk, message, sig)
        return await self._check(Opcode.VERIFY, expected, message, sig)

    async def round_trip(self, message: bytes) -> None:
        signed = await self.sign(message, random.randbytes(1024))
        assert (await self.verify(message, signed.sig)).ok

    def coins(self, message: bytes, bad_us: int = 0, bad_salts: int = 0) -> bytes:
        """Coins that give the first layer, and then the second, so many singular systems."""

        def find(before: bytes, size: int, succeeds: bool) -> bytes:
            while True:
                drawn = random.randbytes(size)
                if model.sign(self.entry.name, self.sk, message, before + drawn).ok == succeeds:
                    return drawn

        first_try = find(b"", self.u_bytes + self.entry.salt_bytes, succeeds=True)
        u, salt = first_try[: self.u_bytes], first_try[self.u_bytes :]
        bad_salt = find(u, len(salt), succeeds=False) if bad_salts else b""
        return bytes(self.u_bytes * bad_us) + u + bad_salt * bad_salts + salt

    def key_words(self) -> list[int]:
        lanes = self.core.u_engine.g_lane
        return [int(word.value) for lane in lanes for word in lane.u_lane.u_keys.words_q]

    def working_secrets(self) -> list[int]:
        """All that an instruction must leave zero."""
        engine, variables = self.core.u_engine, self.core.u_variables
        held = [
            *engine.u_stash.words_q,
            *(row.entries_q for row in self.core.u_solver.g_row),
            *(engine.sum_q, engine.combination_o, variables.variables_o, variables.salt_o),
            *(self.core.u_hash.digest_q, self.core.u_gearbox.buffer_q),
        ]
        return [int(handle.value) for handle in held]

    async def count_busy_cycles(self) -> int:
        """The cycles of the next instruction with a step in the pipeline or a system in hand."""
        core, solver = self.core, self.core.u_solver
        signs = (core.step, core.u_engine.steps_q, solver.loading_q, solver.phase_q, solver.done_o)
        count = 0
        await RisingEdge(core.start)
        while not core.done.value:
            await FallingEdge(core.clk_i)
            count += any(int(signal.value) for signal in signs)
        return count

    async def log_states(self) -> None:
        """Log the cycles that the next instruction spends in each state of the controller."""
        spent: Counter[str] = Counter()
        await RisingEdge(self.core.start)
        while not self.core.done.value:
            await FallingEdge(self.core.clk_i)
            spent[STATES[int(self.core.u_control.state_q.value)]] += 1
        del spent["Idle"], spent["Done"]
        self.core._log.info(f"cycles by state: {dict(spent)}")
