"""Runs each case of the C files beside this one, plain and with sanitizers."""

import re
from pathlib import Path

import pytest

from api.sets import HIDDEN_RING_SETS, MLKEM_SETS, NTRU_SETS, RAINBOW_SETS, SMES_SETS
from host.tests.support import BUILD, DEVICES, FLAVOURS, run

ARGUMENTS = {
    "TEST": [""],
    "TEST_EACH_DEVICE": DEVICES,
    "TEST_EACH_SET": [s.name for s in HIDDEN_RING_SETS],
    "TEST_EACH_SMES_SET": [s.name for s in SMES_SETS],
    "TEST_EACH_NTRU_SET": [s.name for s in NTRU_SETS],
    "TEST_EACH_MLKEM_SET": [s.name for s in MLKEM_SETS],
    "TEST_EACH_RAINBOW_SET": [s.name for s in RAINBOW_SETS],
    "TEST_EACH_RAINBOW_CORE": [s.name for s in RAINBOW_SETS if s.core],
}
CASES = [
    (name, argument)
    for path in sorted(Path(__file__).parent.glob("*_cases.c"))
    for macro, name in re.findall(r"^(TEST\w*)\((\w+)\)", path.read_text(), re.MULTILINE)
    for argument in ARGUMENTS[macro]
]


@pytest.mark.parametrize("flavour", FLAVOURS)
@pytest.mark.parametrize(("name", "argument"), CASES)
def test_case(flavour, name, argument):
    run(BUILD / "host-tests" / flavour / "cases", name, argument)
