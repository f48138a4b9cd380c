"""What the benches of the two AXI wrappers share: their cores, and work with its right answers."""

from __future__ import annotations

import os
import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from cocotb.clock import Clock
from cocotb.triggers import ClockCycles

from api.packets import (
    PUBLIC_OUTPUT,
    SECRET_OUTPUT,
    Request,
    frame,
    request,
    to_words,
)
from api.protocol import KEY_WORD_BYTES, STATUS, WORD_BYTES, Cause, Opcode, Outcome
from api.sets import BY_NAME
from cocotb_tests.support.helpers import CLOCK_NS, Handle
from cocotb_tests.support.runner import run_bench
from flow import soc, sources
from flow.sources import ROOT, Design
from golden import model

REAL_CORE, STAND_IN, QUEUED = "hppk", "key-sum", "key-echo"
CORE_VARIABLE = "WRAPPED_CORE"
SET = BY_NAME["hppk-kem-32-m2"]
# The stand-in's sizes. Its key ends in the middle of a word of kdi.
KEY_BYTES, SUM_BYTES, SECRET_BYTES = 168, 48, 96
# The queued stand-in's depth, and the size of each of its fields.
QUEUE_DEPTH, ECHO_BYTES = 4, 32


def is_real_core() -> bool:
    return os.environ.get(CORE_VARIABLE) == REAL_CORE


class Step(NamedTuple):
    """An instruction, with exactly the coins that it uses, and its answer."""

    request: Request
    pdo: list[int]  # without the status word
    sdo: list[int]
    cause: Cause = Cause.NONE

    def check(self, pdo: Sequence[int], sdo: Sequence[int]) -> None:
        status = STATUS.unpack(pdo[-1])
        assert Cause(status["cause"]) == self.cause
        assert status["outcome"] == (Outcome.FAILURE if self.cause else Outcome.SUCCESS)
        assert status["coin_bytes"] == len(self.request.coins)
        assert (list(pdo[:-1]), list(sdo)) == (self.pdo, self.sdo)

    def refused(self, cause: Cause) -> Step:
        return Step(self.request, [], [], cause)


def _step(opcode: Opcode, packets: Request, public: bytes = b"", secret: bytes = b"") -> Step:
    return Step(
        packets,
        frame(PUBLIC_OUTPUT[opcode], public) if public else [],
        frame(SECRET_OUTPUT[opcode], secret) if secret else [],
    )


def _kem_steps() -> list[Step]:
    def step(opcode: Opcode, result: model.Result, *fields: bytes) -> Step:
        packets = request(opcode, SET.id, *fields, coins=coins[: result.coin_bytes])
        return _step(opcode, packets, result.pk + result.ct, result.sk + result.ss)

    coins = random.randbytes(1024)
    keys = model.keygen(SET.name, coins)
    sent = model.encaps(SET.name, keys.pk, coins)
    return [
        step(Opcode.KEYGEN, keys),
        step(Opcode.LOAD_PUBLIC, model.check_public(SET.name, keys.pk), keys.pk),
        step(Opcode.LOAD_PRIVATE, model.check_private(SET.name, keys.sk), keys.sk),
        step(Opcode.ENCAPS, sent),
        step(Opcode.DECAPS, model.decaps(SET.name, keys.sk, sent.ct), sent.ct),
    ]


def _stand_in_steps() -> list[Step]:
    key, coins = random.randbytes(KEY_BYTES), random.randbytes(SECRET_BYTES)
    total = 0
    for word in to_words(key, KEY_WORD_BYTES):
        total = (total << 1 | total >> 127) % (1 << 128) ^ word
    public = total.to_bytes(KEY_WORD_BYTES, "little") * (SUM_BYTES // KEY_WORD_BYTES)
    encaps = request(Opcode.ENCAPS, 1, coins=coins, streamed_key=key)
    load = request(Opcode.LOAD_PRIVATE, 1, random.randbytes(20 * WORD_BYTES))
    return [Step(load, [], [], Cause.BAD_OPCODE), _step(Opcode.ENCAPS, encaps, public, coins)]


def fresh_steps() -> list[Step]:
    """Instructions that use every stream of the core, on new secrets. The last has a secret."""
    return _kem_steps() if is_real_core() else _stand_in_steps()


def fresh_stream(count: int) -> list[Step]:
    """Requests for the queued stand-in. All but the last have `overlap`, and one is refused."""
    steps = []
    for left in reversed(range(count)):
        key, coins = random.randbytes(ECHO_BYTES), random.randbytes(ECHO_BYTES)
        packets = request(Opcode.ENCAPS, 1, coins=coins, with_key=key, overlap=left > 0)
        steps.append(_step(Opcode.ENCAPS, packets, key, coins))
    refused = request(Opcode.DECAPS, 1, key, with_key=coins, overlap=True)
    steps.insert(random.randrange(QUEUE_DEPTH, count), Step(refused, [], [], Cause.BAD_OPCODE))
    return steps


def pauses(chance: float) -> Iterator[bool]:
    while True:
        yield random.random() < chance


async def reset(dut: Handle) -> None:
    dut.aresetn.value = 0
    await ClockCycles(dut.aclk, 1)
    dut.aresetn.value = 1


def start_clock(dut: Handle) -> None:
    Clock(dut.aclk, CLOCK_NS, "ns", impl="gpi").start(start_high=False)


def run_wrapped(bench_file: str, bus: str, core: str, parameters: Mapping[str, object]) -> None:
    """A test's name begins with the cores that it runs on: queued, stand_in or real_core.

    any_core stands for the last two.
    """
    tests = {QUEUED: "queued", STAND_IN: "any_core|stand_in", REAL_CORE: "any_core|real_core"}
    if core != REAL_CORE:
        top = Path(f"cocotb_tests/soc/pqa_{core.replace('-', '_')}.sv")
        design = Design(core, top.stem, sources.with_dependencies([top]))
    else:
        design = sources.core(core)
    design = soc.wrapped(design, bus, ROOT / os.environ.get("PQA_BUILD", "build") / "cocotb")
    # cocotbext-axi logs every access, and makes calls that cocotb has deprecated.
    quiet = {"COCOTB_LOG_LEVEL": "WARNING", "PYTHONWARNINGS": "ignore::DeprecationWarning"}
    # Given as extra sources, a core is compiled unoptimised, which suits so few cycles.
    run_bench(
        bench_file,
        top=design.top,
        extra_sources=design.files,
        parameters=parameters,
        tests=tests[core],
        env={CORE_VARIABLE: core, **quiet},
    )
