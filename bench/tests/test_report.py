"""The report's arithmetic and its warnings, on made-up records whose answers are known."""

import csv
import json
import re
import sys
from dataclasses import replace

import pytest

from api.sets import BY_NAME
from bench.report import catalogue, collect, compare, data, markdown, output, page, plots, quotes
from bench.tests.made_up import (
    KEM,
    TICKS_PER_US,
    a_set,
    hardware,
    made_up_records,
    made_up_report,
    text_of,
    timing,
)
from flow import artix, results
from host.tests.support import BUILD, ROOT, run

README = "before\n<!-- make bench-publish -->\nold table\n<!-- end -->\nafter\n"


@pytest.fixture(scope="module")
def report():
    return made_up_report()


def test_times_and_ratios(report):
    row = compare.all_rows(report)[0].flat()
    spread = [row[f"cpu_{name}"] for name in ("q1_us", "median_us", "q3_us", "runs")]
    assert spread == [20, 30, 40, 5]
    assert (row["fpga_us"], row["fpga_cold_us"], row["time_area"]) == (20, 30, 400)
    # The golden model is faster still, and so is the batch, but neither is a rival for one call.
    assert (row["fastest_code"], row["time_ratio"], row["cold_ratio"]) == ("liboqs", 6, 6)
    assert (row["fpga_per_second"], row["cpu_per_second"], row["batch_ratio"]) == (1e5, 25e4, 2.5)
    assert (row["fastest_fresh_code"], row["fresh_batch_ratio"]) == ("cpu", 2.5)
    assert (row["peer_cold_ratio"], row["peer_fresh_batch_ratio"]) == (6, 2.4)
    assert (row["quoted_us"], row["quoted_ratio"], row["quoted_batch_ratio"]) == (15, 2, 0.8)


def test_a_loaded_key_stands_only_against_tuned_code_that_keeps_one(report):
    def ratios(*timings):
        records = ({k: v for k, v in each.items() if k != "kind"} for each in timings)
        own = [collect.summarise(record, TICKS_PER_US) for record in records]
        row = replace(compare.all_rows(report)[0], timings=own)
        return row.loaded_ratio, row.batch_ratio, row.time_ratio

    ours_cold = timing("cpu", KEM, "encaps", 10, is_cold=True)
    slow, tuned = timing("peer", KEM, "encaps", 40), timing("peer", KEM, "encaps", 5)
    assert ratios(ours_cold) == ratios(ours_cold, slow) == (None, None, 3)
    assert ratios(ours_cold, tuned) == (4, 2, 4)
    # Where loading costs next to nothing, our own cold call may come out ahead by chance.
    assert ratios(ours_cold, timing("cpu", KEM, "encaps", 20)) == (1, 0.5, 1)


def test_a_loaded_key_never_stands_for_a_cold_call(report):
    row = compare.all_rows(report)[1]
    assert (row.fastest.code, row.time_ratio, row.cold_ratio) == ("libntru", 0.5, None)


def test_the_plots_set_a_cold_call_beside_a_cold_call(report):
    found = plots.entrants(report, compare.all_rows(report), (("encaps",), ("encaps",)))
    assert {each.style: each.us[1] for each in found if each.set.name == KEM} == {
        plots.OURS: 30,
        plots.FPGA: 20,
        plots.COLD_FPGA: 30,
    }


def test_the_worst_operation_is_ranked_first(report):
    rows = compare.all_rows(report)
    larger = replace(rows[1], hardware=replace(rows[1].hardware, cycles=16_000))
    standings = compare.ranking([*rows, larger], lambda row: row.time_ratio)
    ranked = [(s.name, s.worst_ratio, s.best_ratio) for s in standings]
    assert ranked == [("NTRUEncrypt (legacy) encrypt", 8, 0.5), ("ML-KEM encaps", 6, 6)]
    assert [s.worst_ratio for s in compare.ranking(rows, lambda row: row.batch_ratio)] == [2.5, 2]


def test_the_page_shows_losses_wins_and_sources(report):
    text = text_of(report)
    for words in (
        "| `ml-kem-768` encaps | a stream, fresh keys | 1,200 | 12.0 | 4.80 (ours) | CPU, 2.5× |",
        "| `ml-kem-768` encaps | one call, cold | 3,000 | 30.0 | 5.00 (liboqs) | CPU, 6.0× |",
        "| `ntru-ees1087ep1` (legacy) | encrypt | 1,000 | 1,000 | 5.00 | 50.0 | 10.0 | FPGA, 2.0×",
        "| other code | cold | 15.0 | theirs, 2.0× | FPGA, 1.2× |",
        "| other core | loaded | 10.0 | theirs, 2.0× | level |",
        "less time in 1 of 2 single calls, and in 0 of 1 streams",
        "speed grade 8 and the best seed",
        "at the core's ports",
        "| `hqc-128` | 2.00 [?] | 4.00 [0.145] | 6.00 [0.229] | 3 / 3 / 3",
        "| 2,249 | 2,305 [2,289] | 4,433 [4,481] |",
        "| 1 | decaps | HQC | – | BIKE, Classic McEliece, HQC |",
        "| `ENCAPS` | 20.0 | 1,500 | 3 | 5,000 | 8,000 |",
        "| `ml-kem-768` | encaps | liboqs, cold | 5.00 | 60.0, cold | 12.0 |",
        "| 7,777† |",
        "Ticks are not core cycles",
        "Nothing was measured on a board",
    ):
        assert words in " ".join(text.split())
    assert "Warning" not in text


def test_signing_stands_against_the_cpu_and_other_cores_by_its_mean(report):
    name = "ml-dsa-44"
    tail = {"mean_cycles": 9000, "p99_cycles": 29_000}
    records = (
        *made_up_records(),
        a_set("cpu", name, "ML-DSA"),
        hardware("mldsa", name, "sign", 7000, 8000) | tail,
        timing("cpu", name, "sign", *[20] * 197, 1020, 2020, 3020, is_cold=True),
        timing("liboqs", name, "sign", 30, 30, 60, is_cold=True),
        timing("golden", name, "sign", 1),
    )
    found = collect.assemble("\n".join(map(json.dumps, records)), [], [])
    text = text_of(replace(found, routed=[replace(report.routed[0], core="mldsa")]))
    assert (
        "| 7,000 | 9,000 | 29,000 | 1,000 | 100 | 300 | 50.0 | 1,020 | 40.0 | 60.0 | CPU, 2.5×"
        in text
    )
    assert "| sign, mean | 9,000 | 10,000 | 29,876 | GMU | 100 | 258 | ours, 2.6× |" in text


def test_the_round_4_ranking_takes_our_hqc_from_its_keys_bytes():
    name = "hqc-1"
    text = text_of(
        made_up_report(
            a_set("cpu", name, "HQC v5.1.0"),
            timing("cpu", name, "keygen", 100),
            timing("cpu", name, "encaps", 1),
            timing("cpu", name, "encaps", 50, is_cold=True),
            timing("cpu", name, "decaps", 700, is_cold=True),
        )
    )
    assert (
        "| 1 | keygen | HQC | HQC, BIKE, Classic McEliece | BIKE, HQC, Classic McEliece |" in text
    )
    assert "| 1 | encaps | Classic McEliece | Classic McEliece, HQC, BIKE |" in text
    assert "wins 3 of these 3 with our HQC, and 1 with liboqs's" in text


def test_the_hppk_papers_rivals_are_timed_by_a_peer():
    entries = (ROOT / "bench/peers/liboqs_peer.c").read_text()
    for own, rivals in quotes.HPPK_DS_RIVALS.values():
        assert own in BY_NAME and all(f'"{name}"' in entries for name in rivals)
    name = "sphincs-sha2-192s"
    text = text_of(
        made_up_report(
            a_set("liboqs", name, "SPHINCS+ small"),
            timing("liboqs", name, "sign", 300_000, is_cold=True),
        )
    )
    assert f"| 3 | `{name}` | 524,116 | 5,012,149 | 4,333 | – | 300,000 | – | 1,184 |" in text


def test_what_is_missing_or_stale_is_said_with_its_remedy(report):
    peers = [replace(p, can_run=p.name != "libntru") for p in report.peers if p.name != "liboqs"]
    stale = [replace(report.routed[0], is_current=False)]
    busy = replace(report.machine, own_share=0.6, others_share=0.3, was_quiet=False)
    text = text_of(replace(report, peers=peers, routed=stale, machine=busy))
    for words in (
        "`liboqs` is missing, and with it its ML-KEM, Kyber, HQC.* `make bench-peers` builds it",
        "`libntru` is missing.* AVX2",
        "`mlkem` are out of date.* `make pnr CORE=name`",
        r"one call, cold \| 3,000 \| 30.0† \|",
        "`ntru` has no routed clock",
        r"encrypt \| 1,000 \| 1,000 \| – \| – \| 10.0 \| – \|",
        "The machine was busy.* 40% .* 30%",
    ):
        assert re.search(words, text), words


def test_a_recorded_figure_is_current_only_for_the_rtl_that_was_simulated(report, tmp_path):
    empty = collect.with_clocks_and_areas(report, tmp_path)
    assert "`mlkem` has no routed clock" in text_of(empty) and not empty.artix
    assert not plots.ranking(compare.all_rows(empty))

    figures = dict.fromkeys(("fmax_mhz", "lut4", "lut6", "ff", "dsp", "bram", "bram18"), 50)
    entry = {**figures, "device": "a chip", "speed_grade": 8, "tools": {}}
    hashes = {**report.rtl_hashes, "mlkem": "older", "not simulated": "any"}
    (tmp_path / "flow").mkdir()
    for path in (results.RESULTS, artix.AREAS):
        results.write(tmp_path / path, {k: {**entry, "source_hash": v} for k, v in hashes.items()})
    renewed = collect.with_clocks_and_areas(report, tmp_path)
    for found in (renewed.routed, renewed.artix):
        assert {each.core: each.is_current for each in found} == {"mlkem": False, "ntru": True}
    assert "| 3,000 | 60.0† |" in text_of(renewed)


def test_a_change_to_the_rtl_since_the_run_is_found(report):
    assert collect.changed_cores(report) == []
    older = replace(report, rtl_hashes={**report.rtl_hashes, "ntru": "older"})
    assert collect.changed_cores(older) == ["ntru"]


@pytest.mark.parametrize(
    ("value", "text"), [(0.01234, "0.0123"), (9.996, "10.0"), (123456.7, "123,457"), (None, "–")]
)
def test_numbers(value, text):
    assert markdown.number(value) == text


def test_the_catalogue_agrees_with_the_makefile_and_the_quotes():
    names = re.search("PEER_NAMES := (.*)", (ROOT / "bench/peers/peers.mk").read_text())[1]
    assert names.split() == list(catalogue.PEERS)
    assert set(quotes.ROUND_4) == collect.PLOTTED_RUNS


def test_each_quoted_time_is_of_a_set_and_has_its_source():
    for rival in collect.quoted_rivals():
        assert rival.operation.upper() in BY_NAME[rival.set].scheme.operations.names
        assert rival.key in ("cold", "loaded") and rival.kind in ("cpu", "fpga")
        assert rival.us > 0 and rival.code and rival.hardware and rival.source


def links_of(path):
    return re.findall(r"\]\(([^#)]+)\)", path.read_text())


def test_publishing_replaces_the_page_its_files_and_the_headline(report, tmp_path):
    (tmp_path / "docs/results").mkdir(parents=True)
    (tmp_path / "docs/performance").mkdir()
    for name in ("docs/results/old.png", "docs/performance/method.md"):
        (tmp_path / name).touch()
    (tmp_path / "README.md").write_text(README)
    output.publish(report, False, tmp_path)
    readme = (tmp_path / "README.md").read_text()
    assert re.fullmatch(README.replace("old table", r".*CPU, 6\.0×.*"), readme, re.DOTALL)
    assert "old table" not in readme
    pages = (tmp_path / "docs/performance" / each.name for each in page.PAGES)
    links = [link for path in pages for link in links_of(path)]
    files = {f"../results/{path.name}" for path in (tmp_path / "docs/results").iterdir()}
    assert set(links) == files | {"method.md"} and "../results/round4-runs.png" in files


@pytest.mark.parametrize(
    ("change", "readme", "words"),
    [
        ({"chosen_sets": [KEM]}, README, "Only these sets"),
        ({"peers": []}, README, "is missing"),
        ({"soft_cpu": []}, README, "soft CPU was left out"),
        ({}, "no markers\n", "needs one pair"),
    ],
)
def test_a_refusal_to_publish_writes_nothing(report, tmp_path, change, readme, words):
    (tmp_path / "README.md").write_text(readme)
    with pytest.raises(data.ReportError, match=words):
        output.publish(replace(report, **change), False, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == [readme]


def test_a_busy_run_is_not_published(report, tmp_path):
    busy = replace(report.machine, was_quiet=False)
    with pytest.raises(data.ReportError, match="The machine was busy"):
        output.publish(replace(report, machine=busy), False, tmp_path)


def test_the_readme_has_its_markers():
    assert len(output.HEADLINE.findall((ROOT / "README.md").read_text())) == 1


def test_from_the_program_to_the_folder(tmp_path):
    def command(*words, status=0):
        done = run(sys.executable, "-m", "bench.report", *words, status=status, cwd=ROOT)
        return (done.stdout + done.stderr).decode()

    folder = tmp_path / "report"
    measure = ["measure", folder, f"--program={BUILD / 'lib/pqaccel/pqaccel-bench'}", "--runs=4"]
    assert "nothing is written" in command(*measure, "--set=absent", status=1)
    assert not folder.exists()
    with pytest.raises(data.ReportError, match="run `make bench` first"):
        data.load(folder / output.JSON)

    said = command(*measure, "--set=hppk-ds-64", f"--peer={tmp_path / 'liboqs.peer.so'}")
    assert "`liboqs` is missing" in said
    assert all((folder / name).exists() for name in links_of(folder / "report.md"))
    with (folder / "operations.csv").open() as table:
        rows = list(csv.DictReader(table))
    again = compare.all_rows(data.load(folder / output.JSON))
    assert [row["operation"] for row in rows] == ["keygen", "sign", "verify"]
    assert [float(row["cpu_median_us"]) for row in rows] == [row.tuned.median_us for row in again]
    assert all(row["label"] == "research" and int(row["cycles"]) for row in rows)

    command(*measure, "--set=hppk-ds-64", f"--times={tmp_path / 'times.jsonl'}")
    assert [row.tuned for row in compare.all_rows(data.load(folder / output.JSON))] == [
        row.tuned for row in again
    ]
