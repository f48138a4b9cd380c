"""The rainbow-17-12-12 core, by the tests of test_rainbow.py."""

from cocotb_tests.rainbow.test_rainbow import run


def test_rainbow_17_12_12():
    run("rainbow-17-12-12", "one_key|secrets|sweep")
