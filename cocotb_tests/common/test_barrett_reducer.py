"""The pipelined Barrett reducer, by hand and from HLS, against the golden model."""

import random
from collections import deque

import cocotb
import pytest
from cocotb.triggers import FallingEdge

from cocotb_tests.support.helpers import start
from cocotb_tests.support.runner import run_bench
from golden import model

TOP = 2**64 - 1
EDGE_MODULI = (2**31 + 1, 2**31 + 2**16, 3 * 2**30, 2**32 - 5, 2**32 - 1)


def cases(modulus):
    """The estimate errs most at the largest values, and shows it next to a multiple."""
    multiples = (0, modulus, TOP - TOP % modulus, modulus * random.randint(0, TOP // modulus))
    values = [multiple + offset for multiple in multiples for offset in (-1, 0, 1)]
    values += [TOP, random.getrandbits(64), random.getrandbits(64) | 2**30 - 1]
    return [(x, modulus) for x in values if 0 <= x <= TOP]


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def a_new_modulus_in_every_cycle(dut):
    await start(dut)
    latency = int(dut.Latency.value)
    moduli = [*EDGE_MODULI * 10, *(random.randrange(2**31 + 1, 2**32) for _ in range(300))]
    operations = [case for modulus in moduli for case in cases(modulus)]
    random.shuffle(operations)
    in_flight = deque()
    for x, modulus in operations + operations[:latency]:
        await FallingEdge(dut.clk_i)
        if len(in_flight) == latency:
            oldest = in_flight.popleft()
            assert int(dut.remainder_o.value) == model.divmod(*oldest)[1], oldest
        dut.x_i.value, dut.modulus_i.value = x, modulus
        dut.reciprocal_i.value = 2**65 // modulus
        in_flight.append((x, modulus))


@pytest.mark.parametrize("unit", ["barrett_reducer", "hls_barrett_reducer"])
def test_barrett_reducer(unit):
    run_bench(__file__, unit=unit)
