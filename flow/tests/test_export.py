"""An exported core passes its own testbench outside the checkout, and fails a wrong vector."""

import json
import os
import re
import shutil
import subprocess

import pytest

from api.sets import CORES, SETS
from flow import export, floorplan, job, soc, sources
from flow.sources import ROOT

CORE = "hppk"
ICARUS = ROOT / ".tools/icarus/bin"
# The first set of each scheme.
SET_NAMES = list(
    {entry.scheme: entry.name for entry in reversed(SETS) if entry.core == CORE}.values()
)


def build(folder, *files):
    command = ["verilator", "--binary", "--top-module", "pqa_replay_tb", *files, "pqa_replay_tb.sv"]
    # Compiling costs far more than running, so make one file and do not optimise it.
    quick = ["--output-split", "0", "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0"]
    shutil.rmtree(folder / "obj_dir", ignore_errors=True)
    subprocess.run(command + quick, cwd=folder, env=os.environ | {"MAKEFLAGS": ""}, check=True)


def replay(folder, vectors, *options):
    command = ["obj_dir/Vpqa_replay_tb", f"+vectors={vectors}", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def check_passes(folder, *options, names=SET_NAMES):
    for name in names:
        vectors = folder / "vectors" / f"{name}.txt"
        done = replay(folder, vectors, *options)
        assert done.returncode == 0, done.stdout
        assert f"PASS: {vectors.read_text().count('status ')} instructions" in done.stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return export.export(sources.core(CORE), tmp_path_factory.mktemp("export"))


def test_the_sources_pass_and_a_changed_word_fails(folder):
    build(folder, "-f", "sources.f")
    check_passes(folder)
    check_passes(folder, "+stalls")
    good = (folder / "vectors" / f"{SET_NAMES[0]}.txt").read_text()
    for tag, stream in (("pdo", "pdo"), ("sdo", "sdo"), ("status", "pdo")):
        bad = re.sub(rf"^{tag} .", f"{tag} 0", good, count=1, flags=re.MULTILINE)
        (folder / "bad.txt").write_text(bad)
        done = replay(folder, "bad.txt")
        assert done.returncode != 0
        assert f"keygen: {stream} gave" in done.stdout


def test_the_flat_verilog_passes(folder):
    build(folder, "-Wno-fatal", f"pqa_{CORE}.v")
    check_passes(folder)


def run_icarus(folder, files, *options):
    subprocess.run([ICARUS / "iverilog", "-g2012", "-o", "run", *files], cwd=folder, check=True)
    command = [ICARUS / "vvp", "-n", "run", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_icarus_passes_the_flat_verilog_and_fails_a_changed_word(folder):
    # Icarus is slow, so it gets one case. It has every operation.
    whole = (folder / "vectors" / f"{SET_NAMES[0]}.txt").read_text()
    good = "name " + "name ".join(whole.split("name ")[1:7])
    files = [f"pqa_{CORE}.v", "pqa_replay_tb.sv"]
    (folder / "case.txt").write_text(good)
    done = run_icarus(folder, files, "+vectors=case.txt", "+stalls")
    assert done.returncode == 0 and "PASS: 6 instructions" in done.stdout, done.stdout
    (folder / "case.txt").write_text(re.sub("^pdo .", "pdo 0", good, count=1, flags=re.MULTILINE))
    done = run_icarus(folder, files, "+vectors=case.txt")
    assert done.returncode != 0 and "pdo gave" in done.stdout


READ_TWO_REGISTERS = """
module reader;
  logic clk = 0, ready = 0, ask = 0;
  logic [7:0] address = 0;
  wire [31:0] data;
  wire asked, valid;
  pqa_hppk_hls_axil u_top (.aclk(clk), .aresetn(ready), .s_axil_awvalid(1'b0), .s_axil_wvalid(1'b0),
      .s_axil_bready(1'b1), .s_axil_araddr(address), .s_axil_arvalid(ask), .s_axil_arready(asked),
      .s_axil_rdata(data), .s_axil_rvalid(valid), .s_axil_rready(1'b1));
  always #1 clk = !clk;
  always @(posedge clk) begin
    {ready, ask} <= {1'b1, ready};
    if (ask && asked) address <= address + 4;
    if (ready && valid) $display("%h", data);
  end
  initial #40 $finish;
endmodule
"""


def test_a_core_on_a_bus_runs_as_flat_verilog_with_its_parameters(tmp_path):
    folder = export.export_on_bus(sources.core("hppk-hls"), "axil", tmp_path, "FifoDepth=32")
    (folder / "reader.sv").write_text(READ_TWO_REGISTERS)
    done = run_icarus(folder, ["pqa_hppk_hls_axil.v", "reader.sv"])
    identity, configuration = done.stdout.split()[:2]
    assert identity.startswith("505101") and int(configuration, 16) == 32
    with pytest.raises(job.FlowError, match="no bus 'axi'. The buses are: axis, axil"):
        export.export_on_bus(sources.core("hppk-hls"), "axi", tmp_path)


def test_a_unit_is_plain_verilog_with_its_parameters(tmp_path):
    folder = export.export_unit(sources.unit("slice"), tmp_path, "Width=13")
    subprocess.run([ICARUS / "iverilog", "-g2001", "pqa_slice.v"], cwd=folder, check=True)
    assert "output [12:0] out_data_o" in (folder / "pqa_slice.v").read_text()
    assert "`Width=13`" in (folder / "README.md").read_text()


def test_a_failed_export_keeps_the_older_folder(tmp_path):
    folder = export.export_unit(sources.unit("slice"), tmp_path)
    before = (folder / "pqa_slice.v").read_text()
    with pytest.raises(job.FlowError):
        export.export_unit(sources.unit("slice"), tmp_path, "Width=nonsense")
    assert (folder / "pqa_slice.v").read_text() == before


def test_a_cores_folders_have_every_file_that_their_readmes_name(folder, tmp_path):
    for each in (folder, soc.export(sources.core("mlkem"), tmp_path)):
        readme = (each / "README.md").read_text()
        rows = re.findall(r"^\| (`.*?) \|", readme.partition("##")[0], re.MULTILINE)
        named = re.findall("`(.*?)`", " ".join(rows))
        assert "pqa_protocol.h" in named and "PQA_ECP5" in readme
        assert [name for name in named if not (each / name).exists()] == []
    plan = json.loads((tmp_path / "mlkem" / "floorplan.json").read_text())
    assert list(plan["blocks"].items()) == list(floorplan.mlkem())
    assert plan["empty_rows"][:2] == [4, 7] and plan["spread"]


def test_a_core_with_a_key_port_passes(tmp_path):
    folder = export.export(sources.core("smes"), tmp_path)
    build(folder, "-f", "sources.f")
    check_passes(folder, "+stalls", names=["smes-80"])


@pytest.mark.parametrize("core", ["rainbow-17-12-12", "ntru"])
def test_the_vectors_ask_for_the_operations_that_the_core_has(core, tmp_path):
    vectors = export.write_vectors(core, tmp_path)[0].read_text()
    asked = set(re.findall(r"^name .*-(\w+)$", vectors, re.MULTILINE))
    has = {operation.name.lower() for operation in CORES[core].operations}
    assert asked == has | {"load_public", "load_private"}


def test_the_core_from_hls_passes(tmp_path):
    folder = export.export(sources.core("hppk-hls"), tmp_path)
    build(folder, "-f", "sources.f")
    check_passes(folder, "+stalls", names=["hppk-kem-32-m2", "hppk-kem-32-m3-thr"])
