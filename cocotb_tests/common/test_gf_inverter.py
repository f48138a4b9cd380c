"""The tower field's inverters, which share a model with its multipliers."""

from cocotb_tests.common.test_gf_multiplier import run


def test_gf_inverter():
    run("inverts")
