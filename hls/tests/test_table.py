"""The measures behind the table of docs/develop/hls.md."""

import pytest

from flow.job import FlowError
from hls import table
from hls.catalogue import BY_NAME
from hls.comparisons import COMPARISONS, Cycles


def point(latency, lut4, dsp, mhz):
    run = {"lut4": lut4, "ff": 0, "dsp": dsp, "bram": 0, "fmax_mhz": mhz}
    return table.Point(latency, Cycles(latency, 1), run)


def test_blocks_and_a_pipeline_hide_nothing_from_the_worst_ratio():
    # Every DSP of the chip weighs as much as all its LUTs.
    found = table.ratios(point(8, 83_640, 156, 50), [point(4, 20_910, 156, 100)])
    assert found[0] == pytest.approx(2 * 2 / 1.25)
    assert max(found) == pytest.approx(2 * 2 * 4)


def test_each_measure_meets_the_twin_that_is_best_by_it():
    found = table.ratios(point(4, 100, 0, 100), [point(8, 100, 0, 200), point(1, 100, 0, 100)])
    assert (found[0], max(found)) == pytest.approx((2, 4))


def test_only_the_table_is_replaced():
    page = "\n".join(["before", *table.HEAD, "| old |", "", "| other |"])
    assert table.replace_in(page, ["| new |"]) == ["before", "| new |", "", "| other |"]
    with pytest.raises(FlowError, match="no table"):
        table.replace_in("before", ["| new |"])


def test_lines_leave_out_comments_and_tests(tmp_path):
    (tmp_path / "a.x").write_text("// a\n\nfn f() {\n  // b\n}\n#[test]\nfn g() {}\n")
    assert table.count_lines(tmp_path / "a.x") == 2


def test_the_committed_depths_are_in_the_sweep():
    assert all(BY_NAME[c.kernel].depth in c.hls.depths for c in COMPARISONS.values())
