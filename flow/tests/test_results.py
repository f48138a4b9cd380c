"""Source lists, and what is recorded about them."""

import pytest

from flow import artix, results, sources


@pytest.fixture
def root(tmp_path):
    files = {
        "rtl/toy/sources.f": "build/gen/pqa_rom.sv  // generated\n\nrtl/toy/pqa_toy.sv\n",
        "rtl/toy/pqa_toy.sv": "module pqa_toy; endmodule",
        "build/gen/pqa_rom.sv": "module pqa_rom; endmodule",
        "rtl/common/pqa_a.sv": "module pqa_a; pqa_b u_b(); /* pqa_c */ endmodule // pqa_c",
        "rtl/common/pqa_b.sv": "module pqa_b import pqa_z_pkg::*; (); pqa_rom u_rom(); endmodule",
        "rtl/common/pqa_c.sv": "module pqa_c; endmodule",
        "rtl/common/pqa_z_pkg.sv": "package pqa_z_pkg; endpackage",
        "flow/results.json": "{}",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def record(root, seed, fmax_mhz, **changes):
    run = {
        "fmax_mhz": fmax_mhz,
        "lut4": 1000 + seed,
        "seed": seed,
        "device": "LFE5U-85F",
        "speed_grade": 8,
        "tools": {"yosys": "1"},
        "source_hash": sources.core("toy", root).digest(),
    }
    return results.record("toy", run | changes, root)


def test_a_unit_gets_what_it_names_in_compile_order(root):
    files = [path.stem for path in sources.unit("a", root).files]
    assert files == ["pqa_z_pkg", "pqa_rom", "pqa_b", "pqa_a"]


def test_a_fresh_clone_has_each_cores_files_in_the_same_order(tmp_path):
    """make lists them before it generates any, so it cannot see what a generated file names."""
    for folder in sources.WRITTEN:
        (tmp_path / folder).symlink_to(sources.ROOT / folder)
    for name in sources.core_names():
        fresh = [path.name for path in sources._core_files(name, tmp_path)]
        assert fresh == [path.name for path in sources.core(name).files], name


def test_an_unknown_design_lists_the_known(root):
    with pytest.raises(sources.SourceError, match="no unit 'z_pkg'. The units are: a, b, c$"):
        sources.unit("z_pkg", root)
    with pytest.raises(sources.SourceError, match="The cores are: toy$"):
        sources.core("common", root)


def test_a_result_is_current_until_any_source_changes(root):
    assert not results.is_current("toy", root)
    record(root, 1, 101.0)
    assert results.is_current("toy", root)
    (root / "build/gen/pqa_rom.sv").write_text("module pqa_rom; wire w; endmodule")
    assert not results.is_current("toy", root)
    (root / "build/gen/pqa_rom.sv").unlink()
    assert not results.is_current("toy", root)


@pytest.mark.parametrize(
    ("text", "is_same"),
    [
        ("// Why.\n\n  module pqa_toy;  /* and\nhow */\n  wire w = 1;\nendmodule\n", True),
        ("module pqa_toy;\nwire w = 1;\n`ifndef SYNTHESIS\nwire v;\n`endif\nendmodule", True),
        (
            "module pqa_toy;\nwire w = 1;\n`ifndef SYNTHESIS\n`else\nwire v;\n`endif\nendmodule",
            False,
        ),
        ("module pqa_toy;\nwire w = 1;\n`ifdef SYNTHESIS\nwire v;\n`endif\nendmodule", False),
        ('module pqa_toy;\nwire w = 1"//";\nendmodule', False),
        ("module pqa_toy;\n// wire w = 1;\nendmodule", False),
    ],
)
def test_a_result_outlasts_only_what_synthesis_does_not_read(root, text, is_same):
    (root / "rtl/toy/pqa_toy.sv").write_text("module pqa_toy;\nwire w = 1;\nendmodule")
    record(root, 1, 101.0)
    (root / "rtl/toy/pqa_toy.sv").write_text(text)
    assert results.is_current("toy", root) == is_same


def test_the_best_of_three_seeds_is_kept_and_a_fourth_is_not(root):
    for seed, fmax_mhz in ((1, 92.0), (2, 99.5), (3, 95.0), (1, 92.0)):
        assert record(root, seed, fmax_mhz)
    assert record(root, 4, 120.0) is None
    entry = results.load(root)["toy"]
    assert (entry["seed"], entry["fmax_mhz"], entry["lut4"]) == (2, 99.5, 1002)
    assert entry["seeds_tried"] == {"1": 92.0, "2": 99.5, "3": 95.0}


@pytest.mark.parametrize("change", [{"source_hash": "other"}, {"tools": {"yosys": "2"}}])
def test_other_conditions_replace_a_better_result(root, change):
    record(root, 1, 110.0)
    record(root, 2, 80.0, **change)
    entry = results.load(root)["toy"]
    assert (entry["fmax_mhz"], entry["seeds_tried"]) == (80.0, {"2": 80.0})


def test_an_artix_area_is_current_until_a_source_changes(root):
    assert not artix.is_current("toy", root)
    artix.record("other", {"lut6": 1, "source_hash": "other"}, root)
    artix.record("toy", {"lut6": 7, "source_hash": sources.core("toy", root).digest()}, root)
    assert [entry["lut6"] for entry in artix.load(root).values()] == [1, 7]
    assert artix.is_current("toy", root) and not artix.is_current("other", root)
    (root / "rtl/toy/pqa_toy.sv").write_text("module pqa_toy; wire w; endmodule")
    assert not artix.is_current("toy", root)
