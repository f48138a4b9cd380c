"""The mutation script must plant only real faults, and count only real catches."""

import os
import subprocess

import pytest
import tomllib

from flow.job import FlowError
from flow.sources import ROOT
from verify.mutate import campaign, plant
from verify.mutate.campaign import FAILED, HUNG, IDLE, LATE, PASSED, Campaign
from verify.mutate.checks import Check
from verify.mutate.faults import draw, find
from verify.mutate.mutate import SURVIVORS, report, rtl_sources

SAMPLE = b"""
module sample #(parameter int Width = 2 + 2) (
    input logic clk_i, a_i, b_i, output logic [Width-1:0] count_o, output logic y_o);
  function automatic int twice(int x); return x * 2; endfunction
  localparam int Top = twice(Width);
  if (Width < 2) begin : g_bad $error("too narrow"); end
  assign y_o = a_i && !b_i;  // a_i || b_i
  always_ff @(posedge clk_i) begin
    if (a_i) count_o[Width-1:0] <= count_o + Width'(1);
    assert (Top > 1 || a_i);
  end
endmodule
"""
FIFO = "rtl/common/stream/pqa_fifo.sv"


def test_only_logic_is_faulted():
    assert [(f.old, f.new) for f in find({"sample.sv": SAMPLE})] == [
        ("a_i && !b_i", "(a_i) || (!b_i)"),
        ("a_i && !b_i", "1'b1 && !b_i"),
        ("a_i && !b_i", "a_i && 1'b1"),
        ("!b_i", "(|b_i)"),
        ("a_i", "!(a_i)"),
        ("count_o[Width-1:0] <= count_o + Width'(1);", ""),
        ("count_o + Width'(1)", "(count_o) - (Width'(1))"),
        ("1", "0"),
    ]


def test_a_file_that_does_not_parse_is_named():
    with pytest.raises(SyntaxError, match="broken.sv"):
        find({"broken.sv": SAMPLE.replace(b"endfunction", b"")})


@pytest.mark.parametrize("form", [plant.plain, plant.switched])
def test_planted_faults_compile(tmp_path, form):
    source = (ROOT / FIFO).read_bytes()
    faults = draw(find({FIFO: source}), seed=1, count=1000)
    assert len(faults) > 20
    (tmp_path / "pqa_fifo.sv").write_bytes(plant.planted(source, faults, form))
    subprocess.run(["verilator", "--lint-only", "-Wno-lint", tmp_path / "pqa_fifo.sv"], check=True)


def test_a_draw_reaches_every_folder_and_outlives_an_edit():
    def names(faults, seed=1):
        return {f.name for f in draw(faults, seed, 100)}

    sources = rtl_sources()
    faults = find(sources)
    drawn = draw(faults, 1, 100)
    assert len(drawn) >= 100 and len({f.name for f in faults}) == len(faults)
    assert {f.folder for f in drawn} == {f.folder for f in faults}
    assert len(names(faults) & names(faults, seed=2)) < 10
    moved = find({FIFO: b"// A new line.\n" + sources[FIFO]})
    assert {f.name for f in moved} == {f.name for f in faults if f.file == FIFO}
    # Losing a drawn fault brings in one other, from its own folder.
    lost = drawn[0]
    (gained,) = set(draw([f for f in faults if f != lost], 1, 100)) - set(drawn)
    assert gained.folder == lost.folder


def test_an_assertion_gets_no_fault():
    use = b"module m; pqa_assert u (.holds_i(a && !b)); endmodule"
    assert find({"m.sv": use.replace(b"pqa_assert", b"pqa_other")})
    assert find({"m.sv": use, "a.sv": rtl_sources()["rtl/common/primitives/pqa_assert.sv"]}) == []


def test_each_explained_survivor_is_still_a_possible_fault():
    explained = set(tomllib.loads(SURVIVORS.read_text()))
    assert explained <= {fault.name for fault in find(rtl_sources())}


@pytest.fixture
def faults():
    return draw(find({FIFO: (ROOT / FIFO).read_bytes()}), seed=1, count=8)


def check(name, faults, fails=(), hangs=(), idle=(), **fields):
    """A check that behaves as a model with these faults would."""

    def passes(_):
        with open(os.environ["PQA_ACTIVATED"], "w") as log:
            print(*(f.name for f in faults if f not in idle), file=log)
        on = {f for f in faults if f.name in os.environ["PQA_FAULTS"]}
        while on & set(hangs):
            pass
        return not on & set(fails)

    return Check(name, (ROOT / FIFO,), "", passes)._replace(**fields)


def run(folder, checks, faults):
    result = Campaign(folder, checks, faults)
    for each in checks:
        result.apply(each)
    return result


def broken(*_):
    raise RuntimeError("this must not count as a catch")


def test_each_catch_goes_to_its_own_fault_and_is_kept(tmp_path, faults, monkeypatch, capsys):
    monkeypatch.setattr(campaign, "HANG_SECONDS", 1)
    first = check("first", faults, fails=faults[:1], hangs=faults[1:2], idle=faults[7:])
    second = check("second", faults, fails=[faults[3], faults[6]], idle=faults[7:])
    done = run(tmp_path, [first, second], faults)
    expected = [[FAILED], [HUNG], *[[PASSED, PASSED]] * 5, [IDLE, IDLE]]
    expected[3] = expected[6] = [PASSED, FAILED]
    assert [list(done.verdicts(f).values()) for f in faults] == expected

    resumed = run(tmp_path, [c._replace(passes=broken) for c in (first, second)], faults)
    with pytest.raises(FlowError, match=f"for {faults[7].name}$"):
        report(resumed, faults, {f.name: "a reason" for f in faults[:7]})
    assert "caught 3 of 8: 37.5 %" in capsys.readouterr().out
    with pytest.raises(FlowError, match="under 97 %"):
        report(resumed, faults, {f.name: "a reason" for f in faults})

    changed = run(tmp_path, [check("first", faults, text="weaker"), second], faults[:1])
    assert changed.catcher(faults[0]) is None


def test_only_a_bound_on_cycles_catches_a_fault_that_stops_the_design(tmp_path, faults):
    def stopped(name, message, **fields):
        def passes(on):
            check(name, faults).passes(on)
            os.write(1, message if on else b"")
            return not on

        return check(name, faults, passes=passes, **fields)

    program = stopped("program", b"pqaccel: timed out")
    bench = stopped("bench", b"AssertionError: no status came within 9 cycles", bounds_cycles=True)
    done = run(tmp_path, [program, check("next", faults, passes=broken)], faults[:1])
    assert done.catcher(faults[0]) is None
    done = run(tmp_path, [program, bench], faults[:1])
    assert done.verdicts(faults[0]) == {"program": HUNG, "bench": LATE}
    assert done.catcher(faults[0]) == "bench"


@pytest.mark.parametrize("count", [1, 8])
@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"passes": lambda _: False}, "fails without a fault"),
        ({"passes": broken}, "could not run"),
        ({"build": broken}, "could not run"),
    ],
)
def test_a_broken_check_catches_nothing(tmp_path, faults, count, fields, words):
    checks = [check("bad", faults, **fields)]
    with pytest.raises(FlowError, match=words):
        run(tmp_path, checks, faults[:count])
    assert not any(map(Campaign(tmp_path, checks, faults).catcher, faults))
