"""Runs each case of the C files beside this one, plain and with sanitizers."""

import re
from pathlib import Path

import pytest

from api.schemes.hppk import HIDDEN_RING_SETS
from api.schemes.mlkem import MLKEM_SETS
from api.schemes.ntru import NTRU_SETS
from api.schemes.rainbow import RAINBOW_SETS
from api.schemes.smes import SMES_SETS
from api.sets import FAMILIES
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
