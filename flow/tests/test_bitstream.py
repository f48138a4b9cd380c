"""The bitstream flow, on a core that is small enough to route in a test."""

import json
import subprocess
import sys
from fractions import Fraction

import pytest

from api import link
from flow import bitstream, board, floorplan, job, records, sources, synth
from flow.sources import ROOT, Design

ULX3S, ECPIX5 = board.find("ulx3s"), board.find("ecpix5")
ECHO = Design("echo", "pqa_echo", (ROOT / "cocotb_tests/board/pqa_echo.sv",))


def test_the_link_is_small_and_leaves_the_critical_path_to_the_core(tmp_path, monkeypatch):
    # As for a large core, whose router must learn the PLL's clock from the placer's run.
    monkeypatch.setattr(floorplan, "SPREAD_CORES", ["echo"])
    output, clock = tmp_path / "echo.bit", bitstream.choose_clock(ULX3S, "echo", "90")
    entry = bitstream.build(ECHO, ULX3S, clock, tmp_path / "work", output, link.BAUD, seed=1)
    assert entry["fmax_mhz"] >= entry["clock_mhz"] >= 90
    assert (entry["speed_grade"], entry["bram"], entry["dsp"]) == (6, 2, 0)
    assert entry["lut4"] < 2000
    assert b"LFE5U-85F-6CABGA381" in output.read_bytes()[:100]
    assert json.loads(output.with_suffix(".json").read_text()) == entry
    assert entry["source_hash"] == bitstream.source_hash(ECHO, bitstream.with_pins(ULX3S))


def test_the_links_words_are_found_and_pinned_to_a_tile_each(tmp_path):
    core, core_folder = job.snapshot(ECHO, tmp_path)
    around, folder = job.snapshot(ULX3S.design(), tmp_path)
    whole = bitstream.surround(
        synth.synthesise(core, core_folder, "ecp5"), core, around, folder, {}
    )
    top = whole["modules"][around.top]
    floorplan.pin_link(top, "smes")
    pinned = [cell for cell in top["cells"].values() if "BEL" in cell["attributes"]]
    assert {cell["type"] for cell in pinned} == {"TRELLIS_FF"}
    assert len({cell["attributes"]["BEL"].rpartition("/")[0] for cell in pinned}) == 160
    with pytest.raises(job.FlowError, match="160 sites for the link's words, and finds 0"):
        floorplan.pin_link({**top, "netnames": {}}, "smes")


def replace_the_tools(monkeypatch, constraint, achieved, phy=None):
    """Returns the core's cells, of which there are none but what a floorplan adds."""
    cells, clocks = {}, {"clk": (constraint, achieved)}
    if phy:
        clocks["$glbnet$phy_clk_i$TRELLIS_IO_IN"] = phy

    def run_nextpnr(*_, effort, **__):
        fmax = {
            net: {"constraint": aim * (1 + effort.margin), "achieved": reached}
            for net, (aim, reached) in clocks.items()
        }
        return 0, {"fmax": fmax}

    netlist = {"modules": {ECHO.top: {"cells": cells}}}
    monkeypatch.setattr(bitstream.synth, "synthesise", lambda *_: netlist)
    whole = {"modules": {"pqa_ulx3s": {}, "pqa_ecpix5": {"cells": {}}, **netlist["modules"]}}
    monkeypatch.setattr(bitstream, "surround", lambda *_: whole)
    monkeypatch.setattr(bitstream.pnr, "run_nextpnr", run_nextpnr)
    monkeypatch.setattr(bitstream.timing, "describe", lambda *_: "")
    return cells


@pytest.mark.parametrize("device", bitstream.NEXTPNR_DEVICES)
def test_a_floorplan_is_used_only_on_its_own_device(tmp_path, monkeypatch, device):
    cells = replace_the_tools(monkeypatch, 75, 1)
    monkeypatch.setattr(floorplan, "PLANS", {})  # the core has no blocks to pin, only rows to keep
    core, target = ECHO._replace(name="hppk"), ULX3S._replace(device=device)
    clock = bitstream.choose_clock(target, "hppk", "75")
    with pytest.raises(job.FlowError, match="not met"):
        bitstream.build(core, target, clock, tmp_path, tmp_path / "a.bit", link.BAUD, seed=1)
    assert bool(cells) == device.endswith("85F")


@pytest.mark.parametrize(
    ("baud", "mhz", "words"), [(9600, "75", "rates are 115200"), (link.BAUD, "20", "8 cycles")]
)
def test_an_unusable_baud_rate_is_refused_before_any_work(tmp_path, baud, mhz, words):
    clock = bitstream.choose_clock(ULX3S, "echo", mhz)
    with pytest.raises(job.FlowError, match=words):
        bitstream.build(ECHO, ULX3S, clock, tmp_path, tmp_path / "echo.bit", baud, seed=1)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("constraint", "achieved", "words"),
    [(75, 74.999, "not met"), (75, 77.249, "slack needs 77.25"), (25, 99, "clock of 25.00")],
)
def test_a_missed_or_misread_clock_writes_nothing(
    tmp_path, monkeypatch, constraint, achieved, words
):
    replace_the_tools(monkeypatch, constraint, achieved)
    clock = bitstream.choose_clock(ULX3S, "echo", "75")
    with pytest.raises(job.FlowError, match=words):
        bitstream.build(ECHO, ULX3S, clock, tmp_path, tmp_path / "echo.bit", link.BAUD, seed=1)
    assert not list(tmp_path.rglob("*.bit"))


@pytest.mark.parametrize(
    ("core_mhz", "phy", "words"),
    [
        (82.39, (125, 200), "slack needs 82.40"),
        (99, (125, 128.74), "slack needs 128.75"),
        (99, (12, 200), "clock of 12.00 MHz, not 125"),
    ],
)
def test_both_clocks_of_a_board_with_ethernet_are_checked(
    tmp_path, monkeypatch, core_mhz, phy, words
):
    replace_the_tools(monkeypatch, 80, core_mhz, phy)
    clock = bitstream.choose_clock(ECPIX5, "echo", "80")
    with pytest.raises(job.FlowError, match=words):
        bitstream.build(ECHO, ECPIX5, clock, tmp_path, tmp_path / "echo.bit", link.BAUD, seed=1)
    assert not list(tmp_path.rglob("*.bit"))


@pytest.mark.parametrize(
    ("address", "mhz", "words"),
    [
        ("board", "80", "must be like"),
        ("127.0.0.2", "80", "private network"),
        ("233.252.0.1", "80", "private network"),
        ("192.168.0.255", "80", "end in 1 to 254"),
        ("192.168.0.2", "40", "50 MHz or more"),
    ],
)
def test_an_unusable_address_or_clock_is_refused_before_any_work(tmp_path, address, mhz, words):
    clock = bitstream.choose_clock(ECPIX5, "echo", mhz)
    with pytest.raises(job.FlowError, match=words):
        bitstream.build(ECHO, ECPIX5, clock, tmp_path, tmp_path / "a.bit", link.BAUD, 1, address)
    assert not list(tmp_path.iterdir())


@pytest.fixture
def root(tmp_path):
    (tmp_path / "flow").mkdir()
    (tmp_path / "flow/results.json").write_text(
        '{"a": {"fmax_mhz": 100}, "b": {"fmax_mhz": 107.15}}'
    )
    return tmp_path


def test_the_clock_is_the_slowest_at_seven_tenths_of_the_cores(root):
    assert bitstream.choose_clock(ULX3S, "a", "", root) == (Fraction(70), 28, 10)
    assert bitstream.choose_clock(ULX3S, "b", "", root) == (Fraction(775, 10), 31, 10)
    assert bitstream.choose_clock(ULX3S, "b", "75", root).mhz == 75
    for core, mhz, words in ("c", "", "make pnr"), ("a", "fast", "number"), ("a", "401", "cannot"):
        with pytest.raises(job.FlowError, match=words):
            bitstream.choose_clock(ULX3S, core, mhz, root)


@pytest.mark.parametrize("mhz", [Fraction(200, 3), Fraction(500, 7), Fraction(65)])
def test_the_clock_is_that_of_the_last_good_build_until_the_cores_own_changes(root, mhz):
    bitstream.record("ulx3s", "a", {"clock_mhz": round(float(mhz), 2)}, root)
    assert bitstream.choose_clock(ULX3S, "a", "", root).mhz == mhz
    assert bitstream.choose_clock(ECPIX5, "a", "", root).mhz == 70
    (root / "flow/results.json").write_text('{"a": {"fmax_mhz": 107.15}}')
    assert bitstream.choose_clock(ULX3S, "a", "", root).mhz == Fraction(775, 10)


def test_the_seed_is_the_one_that_last_met_timing(root):
    assert bitstream.recorded_seed("ulx3s", "a", root) == 1
    bitstream.record("ulx3s", "a", {"seed": 4}, root)
    assert bitstream.recorded_seed("ulx3s", "a", root) == 4
    assert bitstream.recorded_seed("ulx3s", "b", root) == 1
    assert bitstream.recorded_seed("other", "a", root) == 1


def test_records_keep_each_other(root):
    for core, mhz in ("b", 1), ("a", 2), ("b", 3):
        bitstream.record("ulx3s", core, {"clock_mhz": mhz}, root)
    assert json.loads((root / bitstream.RECORDS).read_text())["ulx3s"] == {
        "a": {"clock_mhz": 2, "core_fmax_mhz": 100},
        "b": {"clock_mhz": 3, "core_fmax_mhz": 107.15},
    }


def test_a_record_is_current_only_with_the_hash_of_all_its_sources(root):
    core = sources.core("hppk-hls")
    alone = {"source_hash": core.digest()}
    on_ulx3s = {"source_hash": bitstream.source_hash(core, bitstream.with_pins(ULX3S))}
    (root / "flow/results.json").write_text(json.dumps({core.name: alone, "ntru": alone}))
    for target, entry in ("ulx3s", on_ulx3s), ("ecpix5", on_ulx3s), ("ulx3s-litex-dma", alone):
        bitstream.record(target, core.name, entry, root)
    stale = [title for title, is_current in records.currency(root) if not is_current]
    assert stale == ["ntru, routed alone", "hppk-hls on ecpix5"]


def test_boards_and_ports_are_found():
    with pytest.raises(job.FlowError, match="no board 'pnr_harness'. The boards are: .*ulx3s"):
        board.find("pnr_harness")
    assert "-DPQA_CORE_HAS_KDI" in board.defines(sources.core("smes"))
    assert board.defines(sources.core("hppk")) == ["-DPQA_CORE=pqa_hppk"]


def test_program_loads_only_a_current_bitstream(tmp_path, monkeypatch):
    def refused(words):
        with pytest.raises(job.FlowError, match=words):
            bitstream.program(ECHO, ULX3S, output)

    output, loader = tmp_path / "echo.bit", tmp_path / bitstream.LOADER
    monkeypatch.setenv("PATH", str(tmp_path))
    refused("not installed")
    loader.write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/arguments\n')
    loader.chmod(0o755)
    refused("there is no .* Run `make bitstream CORE=echo")
    output.touch()
    output.with_suffix(".json").write_text('{"source_hash": "old"}')
    refused("other sources")
    current = bitstream.source_hash(ECHO, bitstream.with_pins(ULX3S))
    output.with_suffix(".json").write_text(json.dumps({"source_hash": current}))
    bitstream.program(ECHO, ULX3S, output)
    assert (tmp_path / "arguments").read_text() == f"-b ulx3s {output}\n"
    loader.write_text("#!/bin/sh\nexit 1\n")
    refused("failed")


def test_the_udp_stack_is_the_same_each_time(tmp_path):
    """Or no record of a bitstream would stay current."""
    subprocess.run([sys.executable, "-m", "flow.udp_stack", tmp_path], cwd=ROOT, check=True)
    assert (tmp_path / "pqa_udp_stack.sv").read_text() == sources.find("pqa_udp_stack").read_text()


def test_the_manual_gives_every_recorded_bitstream():
    boards = json.loads((ROOT / bitstream.RECORDS).read_text())
    built = [record for cores in boards.values() for record in cores.items()]
    assert built and {core for core, _ in built} <= set(sources.core_names())
    manual = (ROOT / "docs/integrate/board.md").read_text()
    for core, entry in built:
        share = entry["clock_mhz"] / entry["core_fmax_mhz"]
        row = (
            "| `{core}` | {clock_mhz:.2f} | {percent:.1f} % | {fmax_mhz:.2f} | {lut4:,} | {ff:,} "
            "| {dsp} | {bram} | {seed} |"
        )
        row += " {phy_fmax_mhz:.2f} |" if "phy_fmax_mhz" in entry else ""
        assert row.format(core=core, percent=100 * share, **entry) in manual
