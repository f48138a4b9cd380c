import pytest

from host.provider.tests.support import OpenSsl


@pytest.fixture
def stock(tmp_path):
    return OpenSsl(tmp_path)


@pytest.fixture
def ours(stock):
    return stock.with_provider()
