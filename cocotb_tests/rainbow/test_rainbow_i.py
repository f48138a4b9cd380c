"""The rainbow-i core, by the tests of test_rainbow.py."""

from cocotb_tests.rainbow.test_rainbow import run


def test_rainbow_i():
    run("rainbow-i", "one_key|secrets")
