import importlib
import sys

import pytest

from host.python.tests.installing import install_wheel


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    return install_wheel(tmp_path_factory.mktemp("environment"))


@pytest.fixture(scope="session")
def pqaccel(environment):
    """The package as pip has installed it, and never the sources."""
    (packages,) = environment.glob("lib/python*/site-packages")
    sys.path.insert(0, str(packages))
    try:
        return importlib.import_module("pqaccel")
    finally:
        sys.path.remove(str(packages))


@pytest.fixture
def cpu(pqaccel):
    with pqaccel.Device("cpu", allow_insecure=True) as device:
        yield device


@pytest.fixture
def sim(pqaccel):
    with pqaccel.Device("sim", allow_insecure=True) as device:
        yield device
