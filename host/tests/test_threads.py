"""Two handles work from two threads at once, under ThreadSanitizer."""

import os

import pytest

from host.tests.support import BUILD, DEVICES, KEM, ONE_SET_OF_EACH_SCHEME, ROOT, run

PROGRAM = BUILD / "host-tests/threads/threads"
RACE = 66
OPTIONS = f"halt_on_error=1 exitcode={RACE} suppressions={ROOT}/host/tests/programs/threads.supp"
ENVIRONMENT = {**os.environ, "TSAN_OPTIONS": OPTIONS}


@pytest.mark.parametrize("device", DEVICES)
def test_separate_handles_share_nothing(device):
    run(PROGRAM, device, *ONE_SET_OF_EACH_SCHEME, env=ENVIRONMENT)


def test_a_shared_handle_is_caught():
    assert b"data race" in run(PROGRAM, "shared", KEM, env=ENVIRONMENT, status=RACE).stderr
