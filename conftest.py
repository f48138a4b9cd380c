"""Outside files, and skips: in CI a skipped test is a failure, unless it needs outside files."""

import os
from pathlib import Path

import pytest

NO_OUTSIDE_FILES = "there are no outside known answers"


@pytest.fixture
def outside_vectors():
    """Finds a file of other people's known answers, which the repository does not hold."""
    named = os.environ.get("PQA_SHARED")
    folder = Path(named or Path(__file__).resolve().parent.parent / "shared")
    if not named and not (folder / "vectors").is_dir():
        pytest.skip(f"{NO_OUTSIDE_FILES}; PQA_SHARED names the folder that holds their vectors/")

    def find(*names):
        path = folder.joinpath("vectors", *names)
        if not path.is_file():
            pytest.skip(f"{path} is missing; PQA_SHARED names the folder that holds vectors/")
        return path

    return find


def _forbid_skip(report):
    skipped = report.skipped and not hasattr(report, "wasxfail")
    if os.environ.get("CI") and skipped and NO_OUTSIDE_FILES not in report.longrepr[-1]:
        report.outcome = "failed"
        report.longrepr = f"a skip is a failure in CI: {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _forbid_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _forbid_skip((yield))
