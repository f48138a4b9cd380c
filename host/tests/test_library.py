"""Runs each case of the C files beside this one, plain and with sanitizers."""

import re
from pathlib import Path

import pytest

from api.schemes.hppk import HIDDEN_RING_SETS
from api.sets import FAMILIES
from host.tests.support import BUILD, DEVICES, FLAVOURS, run

ARGUMENTS = {
    "TEST": [""],
    "TEST_ON_BOARD": [],  # test_serial.py and test_ethernet.py run these
    "TEST_EACH_DEVICE": DEVICES,
    "TEST_EACH_SET": [s.name for s in HIDDEN_RING_SETS],
}
for name, family in FAMILIES.items():
    ARGUMENTS[f"TEST_EACH_SET_OF{name}"] = [s.name for s in family.sets]
    ARGUMENTS[f"TEST_EACH_SET_WITH_A_CORE_OF{name}"] = [s.name for s in family.sets if s.core]
MACRO = re.compile(r"^(TEST\w*)\((?:(\w+), )?(\w+)\)", re.MULTILINE)
CASES = [
    (name, argument)
    for path in sorted(Path(__file__).parent.glob("*_cases.c"))
    for macro, family, name in MACRO.findall(path.read_text())
    for argument in ARGUMENTS[macro + family]
]


@pytest.mark.parametrize("flavour", FLAVOURS)
@pytest.mark.parametrize(("name", "argument"), CASES)
def test_case(flavour, name, argument):
    run(BUILD / "host-tests" / flavour / "cases", name, argument)
