"""The benchmark's report is consistent with its sources. No test here depends on a speed."""

import csv
import json

import pytest

from api.sets import BY_NAME
from flow import results
from host.tests.support import KEM, ROOT, SIGNER

with (ROOT / "bench/published.csv").open(newline="") as table:
    PUBLISHED = {(row["set"], row["operation"]): row for row in csv.DictReader(table)}


def test_each_quoted_figure_has_its_source():
    for (set_name, _), row in PUBLISHED.items():
        assert set_name in BY_NAME or set_name == "gf31"
        assert row["precision"] in (("exact", "about", "under") if row["cycles"] else ("",))
        assert all(row[column] for column in ("paper", "table", "cpu", "clock_mhz", "caveat"))
        assert not set('"\\') & set("".join(row.values())), "bench/json.c does not escape these"


def test_json_report(cli):
    report = json.loads(cli.run(f"bench {KEM} {SIGNER} mppk-115 --runs 3 --json").stdout)
    rows = {(row["set"], row["op"]): row for row in report["rows"]}
    assert len(rows) == 9 and report["rtl_outputs_checked"] == 3 * (51 + 16 + 16)

    single = json.loads(cli.run(f"decaps {KEM} --sk sk --ct ct --ss out --json").stdout)
    for count in ("cycles", "key_load_cycles"):
        assert rows[KEM, "decaps"][count] == single[count]

    routed = results.load().get("hppk")
    if routed:
        assert report["routed"]["hppk"]["is_current"] == results.is_current("hppk")
    for key, row in rows.items():
        time = pytest.approx(row["cycles"] / routed["fmax_mhz"], rel=1e-3) if routed else None
        assert row["rtl_us"] == time
        for code in ("cpu", "golden"):
            time = row[f"{code}_ticks"] / report["cpu"]["ticks_per_us"]
            assert row[f"{code}_us"] == pytest.approx(time, rel=1e-2)
        assert (str(row["paper"]["cycles"]) if row["paper"] else "") == PUBLISHED[key]["cycles"]


def test_tables_say_what_the_figures_are(cli):
    text = cli.run(f"bench {KEM} mppk-115 --runs 3").stdout.decode()
    for words in ("nothing ran on a board", "ticks are not core cycles", " 16941 ", " ~34000 "):
        assert words in text
    routed = "hppk" in results.load()
    assert ("no routed clock" in text) != routed
    assert ("FPGA against" in text) == routed
    assert ("OUT OF DATE" in text) == (routed and not results.is_current("hppk"))


def test_the_cpu_is_never_reported_as_hardware(cli):
    report = json.loads(cli.run(f"bench {KEM} --runs 1 --json --device cpu").stdout)
    assert {(row["ran_on"], row["rtl_us"]) for row in report["rows"]} == {("cpu", None)}
    assert b"Nothing ran on the RTL" in cli.run(f"bench {KEM} --runs 1 --device cpu").stdout
    cli.fail(f"bench {KEM} --device cpu --require-rtl", "would run on the CPU")
