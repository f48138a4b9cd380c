"""The class that adds a core to a SoC."""

import pytest
from litex.build.sim import SimPlatform
from litex.soc.integration.soc_core import SoCMini

from flow.sources import SourceError
from host.tests.support import TOOLS, run
from litex_soc.accelerator import Accelerator
from litex_soc.example import LINKS, TOP, write_for_simulator


@pytest.fixture
def soc():
    return SoCMini(SimPlatform("SIM", []), 1_000_000)


# The simulator has a stand-in where the core is, so this joins the real ones. smes has kdi.
@pytest.mark.parametrize(("core", "link"), list(zip(("hppk-hls", "smes"), LINKS, strict=True)))
def test_the_sources_make_a_whole_design(tmp_path, core, link):
    write_for_simulator(core, link, tmp_path)
    options = ["--lint-only", "--no-timing", "-Wno-fatal", "--timescale", "1ns/1ps"]
    done = run(TOOLS / "bin/verilator", *options, "--top-module", TOP, "-f", tmp_path / "whole.f")
    missing = [line for line in done.stderr.decode().splitlines() if "PINMISSING" in line]
    assert [line for line in missing if "_i'" in line or "_o'" in line] == []


def test_two_cores_get_their_own_registers(soc, tmp_path):
    Accelerator(soc, "hppk-hls", name="first", origin=0x8000_0000, folder=tmp_path)
    Accelerator(soc, "smes", name="second", dma=True, folder=tmp_path)
    first, second = (soc.bus.regions[name] for name in ("first", "second"))
    assert first.origin != second.origin and not first.cached and not second.cached
    assert list(soc.bus.masters) == ["second"]


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"core": "kyber"}, SourceError, "The cores are"),
        ({"fifo_depth": 24}, ValueError, "power of two"),
        ({"origin": 0x8000_0010}, ValueError, "multiple of 256"),
        ({"name": "bus"}, ValueError, "another name"),
    ],
)
def test_a_bad_argument_is_named(soc, tmp_path, options, error, words):
    with pytest.raises(error, match=words):
        Accelerator(soc, **{"core": "hppk-hls", "folder": tmp_path, **options})
    assert not soc.bus.slaves.keys() - {"csr"}
