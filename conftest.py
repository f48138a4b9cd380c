"""Outside files, and skips: in CI everything is present, so a skipped test is a failure there."""

import os
from pathlib import Path

import pytest


@pytest.fixture
def outside_vectors():
    """Finds a file of other people's known answers, which the repository does not hold."""
    folder = Path(os.environ.get("PQA_SHARED") or Path(__file__).resolve().parent.parent / "shared")

    def find(*names):
        path = folder.joinpath("vectors", *names)
        if not path.is_file():
            pytest.skip(f"{path} is missing; PQA_SHARED names the folder that holds vectors/")
        return path

    return find


def _forbid_skip(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"a skip is a failure in CI: {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _forbid_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _forbid_skip((yield))
