"""A floorplan gives each block a site of its own, and says when the core has outgrown it."""

import pytest

from flow import floorplan, sources, synth
from flow.job import FlowError


def blocks_for(core):
    return {
        f"{prefix}{number}": {"type": "DP16KD", "attributes": {}}
        for prefix, sites in floorplan.PLANS[core]()
        for number in range(len(sites))
    }


def test_every_floorplan_is_of_a_core():
    assert {*floorplan.PLANS, *floorplan.EMPTY_ROW_PERIODS} <= set(sources.core_names())


@pytest.mark.parametrize("core", floorplan.PLANS)
def test_no_site_is_given_twice(core):
    cells = blocks_for(core)
    floorplan.apply({"cells": cells}, core)
    assert len({cell["attributes"]["BEL"] for cell in cells.values()}) == len(cells)


@pytest.mark.parametrize("core", floorplan.NEIGHBOUR_RAMS)
def test_a_neighbours_rams_take_free_sites_until_those_run_out(core):
    cells = blocks_for(core)
    floorplan.apply({"cells": cells}, core)
    around = {str(n): {"type": "DP16KD", "attributes": {}} for n in range(100)}
    floorplan.pin_neighbour({"cells": around}, core)
    sites = [cell["attributes"].get("BEL") for cell in (*cells.values(), *around.values())]
    pinned = list(filter(None, sites))
    assert len(set(pinned)) == len(pinned) == len(cells) + len(floorplan.NEIGHBOUR_RAMS[core])


def test_a_missing_block_is_named():
    cells = blocks_for("smes")
    del cells["u_array.g_lane[3].u_lane.g_key[0"]
    with pytest.raises(FlowError, match=r"4 sites for u_array.g_lane\[3\].* has 3 such blocks"):
        floorplan.apply({"cells": cells}, "smes")


def test_empty_rows_add_no_area():
    module = {"cells": {}}
    floorplan.keep_rows_empty(module["cells"], floorplan.EMPTY_ROW_PERIODS["hppk"])
    assert module["cells"]
    assert not any(synth.area({"modules": {"top": module}}, "top", "ecp5").values())
