"""Key generation's redraws. The core tries R_1 and R_2 at once, and must read the coins alike."""

import pytest

from api.sets import BY_NAME
from cocotb_tests.hppk.hppk_inputs import coins_that_redraw
from golden import model
from host.tests.support import DEVICES

ONE_RING, TWO_RINGS = BY_NAME["hppk-kem-32-m2"], BY_NAME["hppk-kem-32-m2-thr"]
every_device = pytest.mark.parametrize("device", DEVICES)


def keygen(entry, device):
    files = "--pk pk --sk sk --coins coins --format raw --force"
    return f"keygen {entry.name} {files} --device {device}"


def check_keys(space, entry, device, rejections):
    space["coins"] = coins = coins_that_redraw(entry, rejections)
    expected = model.keygen(entry.name, coins)
    assert expected.coin_bytes == len(coins)
    space.run(keygen(entry, device))
    assert (space["pk"], space["sk"]) == (expected.pk, expected.sk)


@every_device
@pytest.mark.parametrize("name", [ONE_RING.name, TWO_RINGS.name, "hppk-ds-128-m2", "mppk-325"])
def test_either_unit_may_be_redrawn(release, device, name):
    for rejections in ((0, 0), (1, 0), (0, 1), (4, 3)):
        check_keys(release, BY_NAME[name], device, rejections)


@every_device
@pytest.mark.parametrize("entry", [ONE_RING, TWO_RINGS], ids=lambda entry: entry.name)
def test_each_unit_has_its_own_draw_limit(release, device, entry):
    check_keys(release, entry, device, (255, 255))
    for rejections in ((256, 0), (2, 256)):
        release["coins"] = coins_that_redraw(entry, rejections)
        release.fail(keygen(entry, device), "coins: ", "256 times in a row")
