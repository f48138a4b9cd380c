"""The spreader, on a small design that the real tools place and route."""

import copy
import json
import re
from collections import Counter, defaultdict

import pytest

from flow import floorplan, job, pnr, spread
from flow.sources import Design

# Dense logic under several resets and enables, with a carry chain and a LUT RAM that must not move.
TOY = """
module pqa_toy (input logic clk_i, input logic [7:0] a_i, output logic [15:0] y_o);
  logic [95:0] bits_q, copy_q;
  logic [15:0] count_q;
  (* ram_style = "distributed" *) logic [3:0] words_q[16];
  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 96; i++) begin
      if (a_i[i % 3]) bits_q[i] <= 1'b0;
      else if (a_i[3 + i % 4]) bits_q[i] <= bits_q[(7*i+1) % 96] ^ (copy_q[(5*i) % 96] | a_i[7]);
    end
    copy_q <= bits_q;
    count_q <= count_q + copy_q[15:0];
    words_q[count_q[3:0]] <= copy_q[19:16];
    y_o <= count_q ^ 16'(words_q[bits_q[3:0]]);
  end
endmodule
"""


@pytest.fixture(scope="module")
def routed(tmp_path_factory):
    """The toy's run through the whole flow, its placement, and that placement spread."""
    work = tmp_path_factory.mktemp("spread")
    (work / "pqa_toy.sv").write_text(TOY)
    design, folder = job.snapshot(Design("toy", "pqa_toy", (work / "pqa_toy.sv",)), work)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(floorplan, "SPREAD_CORES", ("toy",))
        run = pnr.place_and_route(design, folder, seed=1, parameters="", placer="heap")
    (kept,) = folder.glob("placed-*.json")
    (before,) = json.loads(kept.read_text())["modules"].values()
    after = copy.deepcopy(before)
    spread.spread(after, 1, folder)
    return run, before, after


def by_tile(module):
    tiles = defaultdict(list)
    for cell in module["cells"].values():
        if cell["type"] in spread.KINDS:
            tiles[spread.place_of(cell)[:2]].append(cell)
    return tiles.values()


def crowding(module):
    def nets(cell):
        return {bit for bits in cell["connections"].values() for bit in bits}

    return sum(len(set().union(*map(nets, cells))) ** 2 for cells in by_tile(module))


def test_it_routes_and_fewer_nets_crowd_its_tiles(routed):
    run, before, after = routed
    assert run["fmax_mhz"] > 100 and run["lut4"] > 96
    assert crowding(after) < 0.8 * crowding(before)


def check_legal(after):
    sites = Counter(cell["attributes"]["NEXTPNR_BEL"] for cell in after["cells"].values())
    assert set(sites.values()) == {1}
    for cells in by_tile(after):
        luts = {spread.place_of(c)[2]: c for c in cells if c["type"] == "TRELLIS_COMB"}
        flip_flops = {spread.place_of(c)[2]: c for c in cells if c["type"] == "TRELLIS_FF"}
        ports = {site: cell["connections"] for site, cell in flip_flops.items()}
        assert len({str(nets.get("LSR") or None) for nets in ports.values()}) <= 1
        for site, nets in ports.items():
            assert (nets.get("CE") or None) == (ports.get(site ^ 1, nets).get("CE") or None)
            assert not nets.get("DI") or nets["DI"] == luts[site]["connections"]["F"]


def test_the_placement_stays_legal(routed):
    _, before, after = routed
    check_legal(after)
    fixed = [
        name
        for name, cell in before["cells"].items()
        if cell["parameters"].get("MODE") in ("CCU2", "DPRAM")
    ]
    assert len(fixed) >= 16 + 4
    assert all(before["cells"][name] == after["cells"][name] for name in fixed)


def test_a_delay_for_each_sink_lengthens_the_estimated_paths(routed, tmp_path):
    _, before, _ = routed

    def first_estimate(sink_delay):
        summary = spread.spread(
            copy.deepcopy(before), 1, tmp_path, floorplan.Effort(sink_delay=sink_delay)
        )
        return float(re.search(r"longest path (\S+) ns", summary)[1])

    # Each of the three resets has 32 sinks.
    assert first_estimate(1) > 32 > first_estimate(0)


def test_a_slow_carry_chain_moves_whole(routed, tmp_path):
    _, before, _ = routed
    chain = [name for name, cell in before["cells"].items() if spread._is_carry(cell)]
    tiles = {spread.place_of(before["cells"][name])[:2] for name in chain}
    (row,) = {y for _, y in tiles}
    stranded = copy.deepcopy(before)
    for cell in stranded["cells"].values():
        x, y, site = spread.place_of(cell) if cell["type"] in spread.KINDS else (0, 0, 0)
        if (x, y) in tiles:
            spread.move(cell, x, 2 if row > 48 else 93, site)

    def places(module):
        return [spread.place_of(module["cells"][name]) for name in chain]

    def shifts(effort):
        after = copy.deepcopy(stranded)
        spread.spread(after, 1, tmp_path, effort)
        check_legal(after)
        pairs = zip(places(stranded), places(after), strict=True)
        return {tuple(b - a for a, b in zip(*pair, strict=True)) for pair in pairs}

    # The sinks' delay makes its paths slow wherever it lies.
    assert shifts(floorplan.Effort(sink_delay=3)) == {(0, 0, 0)}
    ((_, rows, sites),) = shifts(floorplan.Effort(sink_delay=3, moves_chains=True))
    assert rows != 0 and sites == 0


def test_strays_are_recalled_to_legal_sites(routed, tmp_path):
    _, before, _ = routed
    stranded = copy.deepcopy(before)
    lone = [
        cell
        for cell in stranded["cells"].values()
        if cell["type"] == "TRELLIS_FF" and not cell["connections"].get("DI")
    ]
    row = 2 if spread.place_of(lone[0])[1] > 48 else 93
    for column, cell in enumerate(lone[:100], 2):
        spread.move(cell, column, row, 0)
    summaries = []
    for effort in (floorplan.NO_EFFORT, floorplan.Effort(recalls_strays=True)):
        after = copy.deepcopy(stranded)
        summaries.append(spread.spread(after, 1, tmp_path, effort))
        check_legal(after)
    assert summaries[0] != summaries[1]


def test_only_the_seed_changes_the_result(routed, tmp_path):
    _, before, after = routed
    for seed in (1, 2):
        again = copy.deepcopy(before)
        spread.spread(again, seed, tmp_path)
        assert (again == after) == (seed == 1)
