"""The reports count as they say, and fail when they should."""

import pytest

from flow.sources import ROOT, handwritten
from verify.coverage import c_report, rtl_report
from verify.coverage.table import CoverageError, Measured, report

NAME = "rtl/common/pqa_unit.sv"
SOURCE = "module pqa_unit;\n  always_ff\n    if (a)\n      b <= c;\nendmodule\n"


def point(count, kind, line, what, statements="", instance="u_one", file=NAME):
    fields = {"f": file, "l": line, "t": kind, "o": what, "S": statements, "h": instance}
    key = "".join(f"\x01{name}\x02{value}" for name, value in fields.items() if value)
    return f"C '{key}' {count}\n"


def measure_rtl(folder, *runs, sources=None):
    paths = [folder / f"{number}.dat" for number in range(len(runs))]
    for path, points in zip(paths, runs, strict=True):
        path.write_text("# SystemC::Coverage-3\n" + "".join(points))
    return rtl_report.measure(rtl_report.read_points(paths), sources or {NAME: SOURCE})[NAME]


BLOCK = point(9, "line", 2, "block", "2")
TAKEN = point(9, "branch", 3, "if", "3-4")


def test_an_if_needs_both_outcomes(tmp_path):
    file = measure_rtl(tmp_path, [BLOCK, TAKEN, point(0, "branch", 3, "else")])
    assert file.lines == {2: True, 3: False, 4: True}


def test_instances_and_runs_merge_by_place(tmp_path):
    first = [BLOCK, TAKEN, point(0, "branch", 3, "else"), point(0, "toggle", 1, "a:0->1")]
    second = [
        point(1, "branch", 3, "else", instance="u_two", file=ROOT / NAME),
        point(0, "toggle", 1, "a:0->1", instance="u_two"),
        point(2, "toggle", 1, "a:1->0", instance="u_two"),
    ]
    file = measure_rtl(tmp_path, first, second)
    assert file.lines == {2: True, 3: True, 4: True}
    assert sorted(file.toggles.values()) == [False, True]


def test_a_module_or_block_that_no_model_holds_is_an_error(tmp_path):
    with pytest.raises(CoverageError, match="holds rtl/other.sv"):
        measure_rtl(tmp_path, [BLOCK], sources={NAME: SOURCE, "rtl/other.sv": SOURCE})
    with pytest.raises(CoverageError, match=f"holds {NAME}:2"):
        measure_rtl(tmp_path, [point(1, "toggle", 1, "a:0->1")])


FUNCTIONS = """module m;
  function automatic int inner(); return 1; endfunction
  function automatic int shared(); return imported(); endfunction
  function automatic int outer();
    return inner() + shared();
  endfunction
  function automatic int live(); return shared(); endfunction
  localparam int Constant = outer();
  assign y = live();
endmodule
"""
PACKAGE = """package p;
  function automatic int imported(); return 3; endfunction
  function automatic int live(); return 4; endfunction
endpackage
"""


def test_only_functions_that_nothing_but_constants_call_are_left_out():
    files = {NAME: Measured(dict.fromkeys((2, 3, 4, 5, 7), False))}
    files["p_pkg.sv"] = Measured({2: False, 3: False})
    assert rtl_report.leave_out_constants(files, {NAME: FUNCTIONS, "p_pkg.sv": PACKAGE}) == 4
    assert [list(file.lines) for file in files.values()] == [[3, 7], [2]]


def test_a_missed_line_fails_unless_it_has_a_reason(tmp_path, monkeypatch, capsys):
    source, reasons = tmp_path / "pqa_unit.sv", tmp_path / "reasons.toml"
    source.write_text(SOURCE)
    settings = {"ROOT": tmp_path, "REASONS": reasons, "LEAST_PERCENT": 0}
    for name, value in {**settings, "handwritten": lambda: [source]}.items():
        monkeypatch.setattr(rtl_report, name, value)
    points = (BLOCK, TAKEN, point(0, "branch", 3, "else"))
    (tmp_path / "run.dat").write_text("".join(points).replace(NAME, source.name))
    for lines, status in (("", 1), ("'pqa_unit: if (a)'", 0)):
        reasons.write_text(f"[[group]]\nreason = 'why'\nlines = [{lines}]\n")
        assert rtl_report.main(["--files", str(tmp_path / "files"), str(tmp_path)]) == status
    assert capsys.readouterr().err.count("pqa_unit: if (a)") == 1


def test_each_explained_line_is_still_in_the_rtl():
    lines = {
        rtl_report.quoted(path.name, line)
        for path in handwritten()
        for line in path.read_text().splitlines()
    }
    assert rtl_report.explained_lines() - lines == set()


def test_c_counts_only_the_product_and_all_of_it():
    lines = [{"line_number": n, "count": count} for n, count in [(1, 0), (1, 3), (2, 0)]]
    names = "host/cpu/a.c", "host/cpu/tests/src/b.c", "bench/peers/c.c", "build/gen/d.h"
    counts = {"files": [{"file": name, "lines": lines} for name in names]}
    assert c_report.measure(counts, names[:1]) == {names[0]: Measured({1: True, 2: False})}
    with pytest.raises(CoverageError, match="holds sim/e.c"):
        c_report.measure(counts, ["sim/e.c"])


@pytest.mark.parametrize(
    ("reached", "figure", "status"), [(9500, "95.0 %", 0), (9499, "94.9 %", 1)]
)
def test_the_limit(tmp_path, capsys, reached, figure, status):
    files = {"a/b": Measured({line: line < reached for line in range(10000)})}
    assert report(files, lambda name: "a", tmp_path / "files", 95) == status
    assert figure in capsys.readouterr().out
    assert f"{figure}  {reached}-9999" in (tmp_path / "files").read_text()


def test_nothing_measured_is_a_failure(tmp_path):
    assert report({"a/b": Measured()}, lambda name: "a", tmp_path / "files", 95) == 1
