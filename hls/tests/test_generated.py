"""The committed Verilog is what the kernels give."""

import shutil

import pytest

from flow.job import FlowError
from hls import compiler, generate
from hls.catalogue import BY_NAME, GENERATED


@pytest.fixture(scope="module")
def wanted():
    return generate.compile_all()


def test_it_is_current(wanted):
    assert generate.out_of_date(wanted, GENERATED) == [], "run `make hls`, and commit the result"


def test_an_edited_a_missing_and_a_stray_file_show(wanted, tmp_path):
    folder = shutil.copytree(GENERATED, tmp_path / "generated")
    edited, missing = sorted(wanted)[:2]
    (folder / edited).write_text(wanted[edited].replace("+", "-", 1))
    (folder / missing).rename(folder / "stray.sv")
    assert generate.out_of_date(wanted, folder) == [edited, missing, "stray.sv"]


def test_a_mistake_names_its_place():
    with pytest.raises(FlowError, match=r"hls/kernels/toy\.x: .*toy\.x:2:"):
        compiler.to_ir("toy", "\nfn f(a: u8) -> u9 { a }\n")
    with pytest.raises(FlowError, match="kernel barrett, from absent in hls/kernels/barrett.x"):
        compiler.to_verilog(BY_NAME["barrett"]._replace(top="absent"))
