"""The views beyond the ports: links, the soft CPU, the chip's limits, and the first plot."""

import json
from dataclasses import asdict, replace

import pytest

from api import packets
from api.protocol import WORD_BYTES, Opcode
from api.sets import BY_NAME, SETS
from bench.report import collect, compare, data, glance, limits, links, soft_cpu, work
from bench.tests.made_up import KEM, a_set, hardware, made_up_report, text_of, timing

RATE = data.EthernetRate(KEM, "encaps", "fresh", 50, 256, 25, 40_000)
PRINTED = """simulated CPU cycles   keygen   encaps   decaps
   cold   warm   cold   warm   cold   warm
DMA to cached RAM  3,052  2,301  2,925  2,159  3,909  3,035  ml-kem-768 gives the known answers
registers     11,449   10,047   7,942   6,112   9,554   6,726  ml-kem-768 gives the known answers
software at -O3    1,212,659   1,210,380   6   5   4   3  ml-kem-768 gives the known answers
"""


@pytest.fixture(scope="module")
def report():
    return made_up_report()


def costs(report, place):
    rows = compare.all_rows(report)
    found = links.Model(report, rows).costs(rows[place])
    return {name: cost and (round(cost.us, 1), cost.is_simulated) for name, cost in found.items()}


def test_an_items_bytes_are_those_of_its_packets(report):
    entry = BY_NAME[KEM]
    request = packets.request(Opcode.ENCAPS, entry.id, with_key=bytes(entry.public_key_bytes))
    row = compare.all_rows(report)[0]
    answer = (8 + 1088) + (8 + 32) + 8
    assert links.traffic(row, True) == (WORD_BYTES * len(request.pdi) + 32, answer)
    assert links.traffic(row, False) == (8 + 32, answer)


def test_a_simulated_link_is_taken_as_it_ran(report):
    assert costs(replace(report, ethernet=[RATE]), 0) == {
        "Ethernet": (25, True),
        "DMA": (41.9, True),
        "registers": (77.5, True),
        "serial": (8000, True),
    }


def test_a_cold_item_pays_for_its_keys_load_over_the_serial_link(report):
    load = replace(report.link[0], instruction="LOAD_PUBLIC", total_ms=3)
    assert costs(replace(report, link=[*report.link, load]), 0)["serial"] == (11_000, True)


def test_every_other_link_is_calculated(report):
    # 224 bytes in and 1,512 out, and 4,000 cycles at 200 MHz. The soft CPU took half a cycle for a
    # byte by DMA, and two through the registers.
    assert costs(report, 1) == {
        "Ethernet": (20, False),
        "DMA": (24.3, False),
        "registers": (37.4, False),
        "serial": (8786.7, False),
    }
    # The board's slower clock counts, and a rate for a loaded key is none for fresh keys.
    loaded = replace(report, ethernet=[replace(RATE, keys="loaded")])
    assert (costs(loaded, 0)["Ethernet"], costs(loaded, 1)["Ethernet"]) == (
        (24, False),
        (80, False),
    )
    assert costs(replace(report, soft_cpu=[]), 1)["DMA"] is None


def test_the_wire_bounds_a_fast_core(report):
    fast = replace(report, routed=[replace(report.routed[0], fmax_mhz=1000)])
    assert costs(fast, 0)["Ethernet"] == (10.3, False)


def test_the_page_has_each_view(report):
    text = text_of(replace(report, ethernet=[RATE]))
    for words in (
        "| fresh | 1,232 / 1,144 | 4.80 | 12.0 | 25.0‡ | 41.9‡ | 77.5‡ | 8,000‡ |",
        "| encaps | fresh | 256 | 40,000 | 41,667 | 208,333 | CPU, 5.2× |",
        "| DMA to cached RAM | 4,688 | 4,188 | 200× |",
        "| `mlkem` | DSP blocks | 2 of 156 | 13×: `ml-kem-768` encaps |",
        "| `ntru` | block RAM | 3 of 208 |",
        "| encaps | 12,416 | 79.6 | 1,000 | 13× |",
    ):
        assert words in text
    assert text.index("## Where the FPGA wins and loses") < text.index("## Latency")


def test_the_first_plot_tells_wins_from_losses(report):
    [axes] = glance.figure(report, compare.all_rows(report)).axes
    cells = [text.get_text() for text in axes.texts if text.get_text()[0] in "×÷"]
    assert cells[:8] == ["÷6.0", "÷2.5", "÷2.5", "÷2.5", "÷8.7‡", "÷16‡", "÷1,700‡", "×2.0"]
    is_blue = [patch.get_facecolor()[2] > patch.get_facecolor()[0] for patch in axes.patches]
    assert is_blue == [cell[0] == "×" for cell in cells]


def test_an_operation_with_no_stream_is_shown_by_its_one_call(report):
    name = "smes-80"
    found = made_up_report(
        a_set("cpu", name, "SMES"),
        hardware("smes", name, "keygen", 539_000, None),
        timing("cpu", name, "keygen", 2700),
        timing("golden", name, "keygen", 9000),
    )
    found = replace(found, routed=[replace(report.routed[0], core="smes")])
    rows = compare.all_rows(found)
    assert limits.limit_of(rows[-1]).distance == pytest.approx(4, abs=0.01)
    text = "".join(links.section(found, rows))
    assert "| keygen | – | 8 / 567,640 | 2,700 | 5,400 | 5,400 |" in text


@pytest.mark.parametrize(
    ("name", "operation", "amount"),
    [
        ("ml-kem-1024", "decaps", 14 * 896 + 24 * 512),
        ("ml-dsa-65", "keygen", 3 * (11 * 1024 + 30 * 256)),
        ("ml-dsa-44", "sign", 3 * (4.25 * (13 * 1024 + 20 * 256) + 4 * 1280)),
        ("hqc-1", "decaps", 17_669 * 219),
        ("ntru-ees1087ep1", "decrypt", 2 * 1087 * 11 * 126),
        ("rainbow-i", "verify", 5050 * 64 * 4),
        ("smes-80", "encaps", 3 * 124_950 / 2),
        ("hppk-kem-64-m2", "encaps", 4 * (4 * 16 + 12 * 32)),
    ],
)
def test_work_counts(name, operation, amount):
    assert work.of(BY_NAME[name]).amounts[operation] == pytest.approx(amount, rel=0.002)


def test_work_is_counted_only_for_a_sets_own_operations():
    for entry in SETS:
        counted = work.of(entry).amounts if work.of(entry) else {}
        assert {name.upper() for name in counted} <= set(entry.scheme.operations.names)


def test_the_soft_cpus_table_is_read(tmp_path):
    (tmp_path / "rows").write_text(PRINTED)
    runs = soft_cpu.read(tmp_path / "rows")
    assert len(runs) == 9 and runs[4] == data.SoftRun("registers", KEM, "encaps", 7942, 6112)


@pytest.mark.parametrize(
    ("read", "text", "words"),
    [
        (soft_cpu.read, PRINTED.replace("gives the known answers", "FAILED"), "is no result"),
        (soft_cpu.read, PRINTED.replace("registers", "wires"), "no row 'registers'"),
        (collect.ethernet_rates, "", "has no rate"),
        (collect.ethernet_rates, '{"set": "ml-kem-768"}', "KeyError.*operation"),
        (collect.ethernet_rates, json.dumps({**asdict(RATE), "per_second": 0}), "not positive"),
    ],
)
def test_a_damaged_simulation_is_refused(tmp_path, read, text, words):
    (tmp_path / "rows").write_text(text)
    with pytest.raises(data.ReportError, match=words):
        read(tmp_path / "rows")


def test_an_ethernet_rate_may_have_more_members(tmp_path):
    (tmp_path / "rows").write_text(json.dumps({**asdict(RATE), "core": "mlkem"}) + "\n")
    assert collect.ethernet_rates(tmp_path / "rows") == [RATE]
