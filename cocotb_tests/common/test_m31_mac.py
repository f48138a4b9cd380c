"""The GF(2^31 - 1) multiply-accumulate, by hand and from HLS, against the golden model."""

import random
from collections import deque
from itertools import product

import cocotb
import pytest
from cocotb.triggers import FallingEdge

from cocotb_tests.common.m31 import EDGES, Q, element
from cocotb_tests.support.helpers import start
from cocotb_tests.support.runner import run_bench
from golden import model


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def sums_of_any_length(dut):
    await start(dut)
    operations = [(a, b, keep) for keep in (0, 1) for a, b in product(EDGES, repeat=2)]
    # Each term is q or q - 1, so every addition carries round.
    operations += [(Q - n % 3 // 2, 1, 1) for n in range(50)]
    operations += [(element(), element(), random.random() < 0.9) for _ in range(5000)]
    in_flight, total = deque(), 0
    for a, b, keep in operations:
        await FallingEdge(dut.clk_i)
        if len(in_flight) == int(dut.Latency.value):
            assert int(dut.sum_o.value) % Q == in_flight.popleft()
        dut.a_i.value, dut.b_i.value, dut.keep_i.value = a, b, keep
        total = model.gf31_mul_add(a % Q, b % Q, total if keep else 0)
        in_flight.append(total)


@pytest.mark.parametrize("unit", ["m31_mac", "hls_m31_mac"])
def test_m31_mac(unit):
    run_bench(__file__, unit=unit)
