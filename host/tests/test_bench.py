"""The benchmark's report is consistent with its sources. No test here depends on a speed."""

import csv
import json
from pathlib import Path

import pytest

from api.sets import BY_NAME
from flow import results
from host.tests.support import COMMANDS, KEM, ROOT, SIGNER, Workspace

with (ROOT / "bench/published.csv").open(newline="") as table:
    PUBLISHED = {(row["set"], row["operation"]): row for row in csv.DictReader(table)}


def test_each_quoted_figure_has_its_source():
    for (set_name, _), row in PUBLISHED.items():
        assert set_name in BY_NAME or set_name == "gf31"
        assert row["precision"] in (("exact", "about", "under") if row["cycles"] else ("",))
        assert all(row[column] for column in ("paper", "table", "cpu", "caveat"))
        assert row["clock_mhz"] or "no clock" in row["caveat"]


def test_json_report(cli):
    report = json.loads(cli.run(f"bench {KEM} {SIGNER} mppk-115 --runs 3 --json").stdout)
    rows = {(row["set"], row["op"]): row for row in report["rows"]}
    assert len(rows) == 9 and report["rtl_outputs_checked"] == 3 * (51 + 16 + 16 + 3 * 128)
    for row in rows.values():
        assert row["stream"]["cycles"] == row["stream_cycles"] and row["stream"]["cpu_us"] > 0
        assert row["op"] == "keygen" or row["stream_cycles"] < row["cycles"] / 2

    single = json.loads(cli.run(f"decaps {KEM} --sk sk --ct ct --ss out --json").stdout)
    for count in ("cycles", "key_load_cycles"):
        assert rows[KEM, "decaps"][count] == single[count]

    routed = results.load().get("hppk")
    if routed:
        assert report["routed"]["hppk"]["is_current"] == results.is_current("hppk")
    for key, row in rows.items():
        time = pytest.approx(row["cycles"] / routed["fmax_mhz"], rel=1e-3) if routed else None
        assert row["rtl_us"] == time and row["security"] == BY_NAME[key[0]].scheme.security
        for code in ("cpu", "golden"):
            time = row[f"{code}_ticks"] / report["cpu"]["ticks_per_us"]
            assert row[f"{code}_us"] == pytest.approx(time, rel=1e-2)
        assert (str(row["paper"]["cycles"]) if row["paper"] else "") == PUBLISHED[key]["cycles"]


def test_tables_say_what_the_figures_are(cli):
    text = cli.run(f"bench {KEM} mppk-115 --runs 3").stdout.decode()
    for words in (
        "nothing ran on a board",
        "ticks are not core cycles",
        " 16941 ",
        " ~34000 ",
        "an item of a stream",
    ):
        assert words in text
    for name, label in (KEM, "broken"), ("mppk-115", "research"):
        assert text.count(name) == text.count(f"{name} ({label})") >= 6
    routed = "hppk" in results.load()
    assert ("no routed clock" in text) != routed
    assert ("FPGA against" in text) == routed
    assert ("OUT OF DATE" in text) == (routed and not results.is_current("hppk"))


def test_the_cpu_is_never_reported_as_hardware(cli):
    report = json.loads(cli.run(f"bench {KEM} --runs 1 --json --device cpu").stdout)
    assert {(row["ran_on"], row["rtl_us"]) for row in report["rows"]} == {("cpu", None)}
    assert b"Nothing ran on the RTL" in cli.run(f"bench {KEM} --runs 1 --device cpu").stdout
    cli.fail(f"bench {KEM} --device cpu --require-rtl", "would run on the CPU")


def test_smes_has_a_batch_row_and_makes_its_keys_on_the_rtl(release):
    report = json.loads(release.run("bench smes-80 --runs 1 --json --require-rtl").stdout)
    keygen, single, _, half, batch = report["rows"]
    assert {row["ran_on"] for row in report["rows"]} == {"rtl"}
    assert keygen["cycles"] <= 550_000
    assert (keygen["op"], batch["op"], half["batch"]) == ("keygen", "encaps", 8)
    assert batch["batch"] == 16 and half["cycles"] < single["cycles"] / 7
    assert batch["cycles"] < single["cycles"] / 14 and single["paper"]["cycles"] == 105200


def test_mldsa_has_a_stream_of_verifications_and_the_tail_of_signing(release):
    report = json.loads(release.run("bench ml-dsa-44 --runs 50 --json --require-rtl").stdout)
    _, sign, verify = report["rows"]
    assert report["rtl_outputs_checked"] == (51 + 64) + 50 + 2 * (16 + 64)
    # A quarter of the attempts pass, so 1 signature in 100 needs four times the mean of them.
    mean, tail = sign["mean"]["cycles"], sign["p99"]["cycles"]
    assert sign["cycles"] < mean and 2.5 * mean < tail < 4.5 * mean
    assert sign["mean"]["cpu_us"] <= sign["p99"]["cpu_us"] and sign["cpu_is_cold"]
    assert verify["stream_cycles"] < verify["fresh_stream"]["cycles"] and "mean" not in verify
    assert [rival["name"] for rival in verify["rivals"]] == ["GMU"]


def test_the_smes_study_quotes_the_paper_and_judges_by_its_own_figures(tmp_path):
    if "avx2" not in Path("/proc/cpuinfo").read_text().split():
        pytest.skip("the study needs AVX2")
    cli = Workspace(tmp_path, COMMANDS["release"])
    report = json.loads(cli.run("bench --smes-cpu --runs 1 --json").stdout)
    assert [row["paper"] for row in report["table_1"]] == [4.49, 1.83, 0.54, None]
    assert [row["paper"] for row in report["table_2"]] == [915.2, 760.8, 501.6, None]
    assert report["table_9"][0]["paper open"] == 1860.8 and len(report["figure_1"]) == 10
    assert len(report["targets"]) == 3 * 12
    for row in report["targets"]:
        assert row["ratio"] == pytest.approx(row["first"] / row["second"], abs=1e-3)
        ratio = row["first"] / row["second"]
        least, most = row["at least"], row["at most"]
        assert row["met"] == ((least or 0) <= ratio <= (most or ratio) if least or most else None)
    cli.fail("bench --smes-cpu smes-80", "takes only --runs and --json")
