"""A short run of each fuzz target, with a fixed seed and a fixed number of inputs."""

import pytest

from host.tests.support import BUILD
from verify.fuzz import run, seeds

INPUTS = {
    "age_plugin": 2000,
    "hex_text": 20_000,
    "key_files": 1000,
    "keys": 1000,
    "known_answers": 1000,
    "link_frames": 10_000,
    "link_replies": 3000,
    "sealed_files": 2000,
    "signatures": 300,
    "udp_replies": 400,
}
# Hints from compared values hold addresses, which differ from run to run.
REPEATABLE = "-seed=1", "-use_cmp=0", "-use_memmem=0"


def test_every_target_has_seeds_and_a_count():
    assert run.TARGETS == sorted(seeds.TARGETS) == sorted(INPUTS)


@pytest.mark.parametrize("target", run.TARGETS)
def test_no_fault(target, tmp_path):
    outcome = run.fuzz(BUILD / "fuzz", target, tmp_path, f"-runs={INPUTS[target]}", *REPEATABLE)
    assert outcome.passed, outcome.log
    assert outcome.inputs >= INPUTS[target]
    assert outcome.edges > outcome.edges_from_seeds > 0
