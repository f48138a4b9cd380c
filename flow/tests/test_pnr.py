"""The real tools, on designs small enough to route in seconds."""

import pytest

from flow import job, pnr, soc, synth
from flow.sources import Design

# Both halves of twice_o are one net, which a careless harness would cancel against itself.
PRODUCT = """
module pqa_toy #(parameter int Width = 4) (
    input logic clk_i, input logic [Width-1:0] a_i, b_i, output logic [2*Width-1:0][1:0] twice_o);
  logic [2*Width-1:0] product_q;
  always_ff @(posedge clk_i) product_q <= a_i * b_i;
  always_comb foreach (twice_o[i]) twice_o[i] = {2{product_q[i]}};
endmodule
"""
# The second register's clock comes through a long carry chain, so it is later than its data.
LATE_CLOCK = """
module pqa_toy (input logic clk_i, a_i, input logic [63:0] gate_i, output logic y_o);
  logic first_q, late;
  assign late = 1'(({1'b0, gate_i} + 65'(clk_i)) >> 64);
  always_ff @(posedge clk_i) first_q <= a_i;
  always_ff @(posedge late) y_o <= first_q;
endmodule
"""
LOOP = """
module pqa_toy (input logic a_i, output logic y_o);
  assign y_o = a_i ^ ~y_o;
endmodule
"""


def snapshot(tmp_path, text):
    source = tmp_path / "pqa_toy.sv"
    source.write_text(text)
    frozen = job.snapshot(Design("toy", "pqa_toy", (source,)), tmp_path / "work")
    source.write_text("an edit made during the run")
    return frozen


def test_a_route_keeps_all_the_logic_and_names_the_critical_path(tmp_path):
    design, folder = snapshot(tmp_path, PRODUCT)
    run = pnr.place_and_route(design, folder, seed=2, parameters="Width=18")
    assert (run["ff"], run["dsp"], run["bram"], run["seed"]) == (36, 1, 0, 2)
    assert run["lut4"] <= 72 // 3 + 1  # only the harness has any
    assert 50 < run["fmax_mhz"] < 400
    path = (folder / "seed-2" / "timing.txt").read_text().split("Critical path")[1]
    assert "MULT18X18D pqa_toy.sv:5" in path
    assert path.endswith("product_q\n")


def test_sources_with_one_hash_give_one_netlist(tmp_path):
    def logic(text):
        design, folder = snapshot(tmp_path, text)
        cells = synth.synthesise(design, folder, "ecp5")["modules"]["pqa_toy"]["cells"]
        return design.digest(), [(name, {**cell, "attributes": ""}) for name, cell in cells.items()]

    simulated = "`ifndef SYNTHESIS\n  wire unused = ^a_i;\n`endif\n  // Why.\n    always_ff"
    assert logic(PRODUCT) == logic(PRODUCT.replace("  always_ff", simulated))


def test_a_hold_violation_fails_the_route(tmp_path):
    design, folder = snapshot(tmp_path, LATE_CLOCK)
    with pytest.raises(job.FlowError, match="has a hold violation"):
        pnr.place_and_route(design, folder, seed=1, parameters="", placer="heap")


def test_an_axi_clock_is_wired_to_the_clock_pin():
    ports = {name: {"direction": "input", "bits": [2]} for name in ("aclk", "aresetn")}
    assert ".aclk(clk_i), .aresetn(stimulus[0+:1])" in pnr.harness_top("pqa_toy", ports)


@pytest.mark.parametrize("bus", soc.BUSES)
def test_a_bridge_synthesises_and_takes_no_block(tmp_path, bus):
    design, folder = job.snapshot(synth.choose("", f"{bus}_bridge"), tmp_path)
    used = synth.area(synth.synthesise(design, folder, "ecp5", "HasKdi=1"), design.top, "ecp5")
    assert used["LUT4"] > 0
    assert used["DSP"] == used["BRAM"] == 0


def test_artix_area(tmp_path):
    design, folder = snapshot(tmp_path, PRODUCT)
    netlist = synth.synthesise(design, folder, "xc7", "Width=16")
    assert synth.area(netlist, design.top, "xc7")["DSP"] == 1


def test_a_combinational_loop_fails_and_leaves_no_netlist(tmp_path):
    design, folder = snapshot(tmp_path, LOOP)
    with pytest.raises(job.FlowError, match="logic loop"):
        synth.synthesise(design, folder, "ecp5")
    assert not list(folder.glob("*.json"))
