"""Key generation's redraws. The core tries R_1 and R_2 at once, and must read the coins alike."""

import random

import pytest

from api.sets import BY_NAME
from golden import model
from host.tests.support import DEVICES

ONE_RING, TWO_RINGS = BY_NAME["hppk-kem-32-m2"], BY_NAME["hppk-kem-32-m2-thr"]
every_device = pytest.mark.parametrize("device", DEVICES)


def coins_that_redraw(entry, rejections):
    """Coins in which each R is rejected so many times. Returns them, with none to spare."""
    rng = random.Random(str(rejections))
    elements = 2 * (entry.degree + 1) + (entry.n + 1) * entry.m
    coins, top = rng.randbytes(elements * entry.w), 1 << 8 * entry.r
    for side, count in enumerate(rejections):
        draws = []
        if side < entry.rings:
            draws.append(6 * rng.randrange(top // 12 + 1, top // 6) + 3)  # an odd multiple of 3
        draws += [3 * rng.randrange(top // 6) for _ in range(count)]
        draws.append(1 << rng.randrange(8 * entry.r))
        coins += b"".join(x.to_bytes(entry.r, "little") for x in draws)
    return coins + (rng.randbytes(entry.w) if entry.signature_bytes else b"")


def keygen(entry, device):
    return f"keygen {entry.name} --pk pk --sk sk --coins coins --force --device {device}"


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
