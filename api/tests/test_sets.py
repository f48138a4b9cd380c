"""The descriptions agree with the tree, and a contradiction in them is named."""

from dataclasses import replace

import pytest

from api import sets
from api.schemes import mlkem, smes
from flow import sources

SMALL, MIDDLE, LARGE = mlkem.MLKEM_SETS
(CORE,) = mlkem.FAMILY.cores


def with_set(entry):
    return {"sets": [SMALL, MIDDLE, entry], "cores": [replace(CORE, sets=[SMALL, MIDDLE, entry])]}


def test_the_described_cores_are_those_of_rtl():
    assert sorted(sets.CORES) == sources.core_names()


def test_released_numbers_keep_their_meaning():
    cores = ["hppk", "smes", "rainbow-17-12-12", "rainbow-i", "ntru", "hppk-hls", "mlkem"]
    assert [sets.CORES[name].id for name in cores] == list(range(1, 8))
    assert [entry.id for entry in sets.SETS[:48]] == list(range(1, 49))
    firsts = ["hppk-kem-32-m2", "hppk-ds-64", "mppk-115", "smes-80", "rainbow-17-12-12"]
    firsts += ["ntru-ees1087ep1", "ml-kem-512"]
    assert [sets.BY_NAME[name].id for name in firsts] == [1, 13, 28, 37, 40, 44, 46]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (with_set(replace(LARGE, id=37)), "uses the set id 37 2 times"),
        (with_set(replace(LARGE, name="smes-80")), "uses the set name 'smes-80' 2 times"),
        (with_set(replace(LARGE, id=256)), "the set ml-kem-1024 needs an id from 1 to 255"),
        ({"cores": [replace(CORE, id=2)]}, "uses the core id 2 2 times"),
        ({"cores": []}, "api/schemes/mlkem.py: no core named mlkem lists ml-kem-512"),
        ({"cores": [replace(CORE, demo_sets=["kyber"])]}, "lacks its demo set kyber"),
        ({"sets": [SMALL]}, "lacks its typical set, ml-kem-768"),
        ({"sets": []}, "has no set"),
    ],
)
def test_a_contradiction_is_named(changes, words):
    with pytest.raises(sets.DescriptionError, match=words):
        sets.check({"smes": smes.FAMILY, "mlkem": replace(mlkem.FAMILY, **changes)})
