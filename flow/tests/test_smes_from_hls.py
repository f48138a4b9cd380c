"""The smes core passes its known answers with the multiplier from hls/ in its lanes.

They are replayed by the exported testbench, which is many times faster than cocotb.
"""

from api.schemes.smes import SMES_SETS
from flow import export, sources
from flow.tests.test_export import build, check_passes


def test_known_answers(tmp_path):
    design = sources.core("smes")
    export.write_bench(export.copy_sources(design, tmp_path), tmp_path)
    testbench = tmp_path / export.TESTBENCH
    testbench.write_text(
        testbench.read_text().replace("pqa_smes ", "pqa_smes #(.HlsMultiplier(1'b1)) ")
    )
    build(tmp_path, "-f", "sources.f")
    model = "".join(header.read_text() for header in tmp_path.glob("obj_dir/*.h"))
    assert "g_hls" in model and "g_rtl" not in model
    check_passes(tmp_path, names=[entry.name for entry in SMES_SETS])
