"""Valgrind finds no leak in any scheme, and does find those that are planted."""

import re
from collections import Counter

import pytest

from api.description import Operation
from api.schemes.mlkem import MLKEM_SETS
from api.sets import BY_NAME, SCHEMES, SETS
from host.tests.support import BUILD, KEM, ROOT
from verify.constant_time.check import examine

PROGRAM = BUILD / "constant-time" / "release"
# These would take half the time. `make constant-time` runs them too.
LARGEST = {"smes-112", "smes-128", "rainbow-iii", "rainbow-v"}
MAKES_PUBLIC = re.compile(r"make_public\(|make_bytes_public")
STEPS_OF_OPERATIONS = {
    Operation.ENCAPS: {"encaps", "decaps", "seal"},
    Operation.SIGN: {"sign"},
    Operation.ENCRYPT: {"encrypt", "decrypt"},
}
OWN_STEPS = {"HPPK_KEM": "redraws", "MPPK": "redraws", "HPPK_DS": "redraws", "SMES": "map"}


def further_steps(entry):
    for operation, steps in STEPS_OF_OPERATIONS.items():
        yield from steps if operation in entry.scheme.operations else ()
    yield from ["seed"] if entry.key_seed_bytes else ()
    yield from ["trits"] if entry.long_private_key_bytes else ()
    yield from [OWN_STEPS[entry.scheme.name]] if entry.scheme.name in OWN_STEPS else ()


@pytest.mark.parametrize("scheme", SCHEMES, ids=lambda scheme: scheme.name)
def test_no_branch_or_address_depends_on_a_secret(scheme):
    names = [entry.name for entry in SETS if entry.scheme is scheme and entry.name not in LARGEST]
    status, steps, log = examine(PROGRAM, names)
    assert status == 0, log
    assert set(steps) == {
        (name, variant, step, 0)
        for name in names
        for variant in ("native", "portable")
        for step in {"keygen", "load", "damaged", *further_steps(BY_NAME[name])}
    }


def test_the_suppression_hides_only_the_verdict_on_a_tag():
    _, steps, log = examine(PROGRAM, [MLKEM_SETS[0].name], suppress=False)
    assert {(step.name, step.reports) for step in steps if step.reports} == {("seal", 1)}
    assert "Use of uninitialised value" not in log


@pytest.mark.parametrize(
    ("leak", "name", "report"),
    [
        ("branch", KEM, "Conditional jump or move depends on uninitialised value"),
        ("address", "ml-kem-512", "Use of uninitialised value of size 8"),
        ("verdict", KEM, "Conditional jump or move depends on uninitialised value"),
    ],
)
def test_a_planted_leak_is_found(leak, name, report):
    status, steps, log = examine(PROGRAM, [f"--plant={leak}", name])
    assert status == 1 and report in log
    assert [step.reports > 0 for step in steps if step.name == "decaps"] == [True, True]


def test_the_manual_lists_every_place_that_makes_a_value_public():
    page = (ROOT / "docs/develop/cpu.md").read_text()
    listed = Counter()
    for path, count in re.findall(r"^\| `((?:cpu|lib)/\S+)` \| (\d+) \|", page, re.MULTILINE):
        listed[path] += int(count)
    found = Counter()
    for path in (ROOT / "host").rglob("*.[ch]"):
        if path.stem not in ("public", "limbs"):
            found[str(path.relative_to(ROOT / "host"))] = len(
                MAKES_PUBLIC.findall(path.read_text())
            )
    assert listed == +found
