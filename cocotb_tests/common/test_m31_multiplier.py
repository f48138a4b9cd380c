"""The GF(2^31 - 1) multiplier, a product a cycle, against the golden model."""

from collections import deque
from itertools import product

import cocotb
import pytest
from cocotb.triggers import FallingEdge

from cocotb_tests.common.m31 import EDGES, MULTIPLIER_LATENCY, Q, element
from cocotb_tests.support.helpers import start
from cocotb_tests.support.runner import run_bench
from golden import model


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def edges_and_random_operands(dut):
    await start(dut)
    in_flight = deque()
    for a, b in [*product(EDGES, repeat=2), *((element(), element()) for _ in range(5000))]:
        await FallingEdge(dut.clk_i)
        if len(in_flight) == MULTIPLIER_LATENCY:
            x, y = in_flight.popleft()
            result = int(dut.product_o.value)
            assert result % Q == model.gf31_mul_add(x % Q, y % Q)
            assert x and y or not result, "a wipe relies on a factor of 0 giving 0, and not q"
        dut.a_i.value, dut.b_i.value = a, b
        in_flight.append((a, b))


@pytest.mark.parametrize("unit", ["m31_multiplier", "hls_m31_multiplier"])
def test_m31_multiplier(unit):
    run_bench(__file__, unit=unit)
