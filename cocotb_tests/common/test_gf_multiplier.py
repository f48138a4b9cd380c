"""The tower field's multipliers, inverters and scaler against the golden model."""

import random
from itertools import product

import cocotb
from cocotb.triggers import Timer

from cocotb_tests.support.runner import run_bench
from golden.model import tower_inverse, tower_multiply

FIELD_MASKS = (0x0F, 0xFF)


def read(port):
    return list(int(port.value).to_bytes(len(port) // 8, "little"))


async def apply(dut, *factors):
    """Return the factors as each field sees them."""
    dut.factors_i.value = int.from_bytes(bytes(factors), "little")
    await Timer(1, "ns")
    return [[factor & mask for factor in factors] for mask in FIELD_MASKS]


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def multiplies_every_pair(dut):
    """With every triple of GF(16), and a random third factor for each pair of GF(256)."""
    for a, b in product(range(256), repeat=2):
        fields = await apply(dut, a, b, random.getrandbits(4) << 4 | a >> 4)
        pairs, triples, scaled = [], [], []
        for x, y, z in fields:
            pair = tower_multiply(x, y)
            pairs += [pair] * 4
            triples += [tower_multiply(pair, z)] * 4
            scaled += [pair, tower_multiply(x, z)]
        found = read(dut.pairs_o), read(dut.triples_o), read(dut.scaled_o)
        assert found == (pairs, triples, scaled), fields


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def inverts_every_element(dut):
    for a in range(256):
        fields = await apply(dut, a, 0, 0)
        assert read(dut.inverses_o) == [tower_inverse(x) for x, *_ in fields for _ in range(2)], a


def run(tests):
    top = "pqa_gf_top"
    run_bench(__file__, top=top, extra_sources=[f"cocotb_tests/common/{top}.sv"], tests=tests)


def test_gf_multiplier():
    run("multiplies")
