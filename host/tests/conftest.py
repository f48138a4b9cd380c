import pytest

from golden import model
from host.tests.support import COMMANDS, FLAVOURS, KEM, SIGNER, Workspace


@pytest.fixture
def release(tmp_path):
    return Workspace(tmp_path, COMMANDS["release"])


@pytest.fixture(params=FLAVOURS)
def cli(request, tmp_path):
    """The command, in a folder with a KEM's and a signer's files, all from the golden model."""
    space = Workspace(tmp_path, COMMANDS[request.param])
    space["coins"] = coins = bytes(pow(7, i + 99, 65537) % 256 for i in range(1024))
    keys = model.keygen(KEM, coins)
    sent = model.encaps(KEM, keys.pk, coins)
    space["pk"], space["sk"], space["ct"], space["ss"] = keys.pk, keys.sk, sent.ct, sent.ss
    keys = model.keygen(SIGNER, coins)
    space["ds.pk"], space["ds.sk"], space["msg"] = keys.pk, keys.sk, b"a message"
    space["sig"] = model.sign(SIGNER, keys.sk, space["msg"]).sig
    return space
