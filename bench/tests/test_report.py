"""The report's arithmetic and its warnings, on made-up records whose answers are known."""

import csv
import json
import re
import sys
from dataclasses import replace

import pytest

from bench.report import catalogue, collect, compare, data, markdown, output, page, plots, quotes
from flow import artix, results
from host.tests.support import BUILD, ROOT, run

KEM, NTRU = "ml-kem-768", "ntru-ees1087ep1"
TICKS_PER_US = 2000
LINK = {"set": KEM, "instruction": "ENCAPS", "cycles": 2000, "bytes": 1500, "turns": 3}
README = "before\n<!-- make bench-publish -->\nold table\n<!-- end -->\nafter\n"


def timing(code, name, task, *us, is_cold=False, items=1):
    ticks = [each * TICKS_PER_US for each in us]
    kind = {"is_cold": is_cold, "items": items, "calls_a_run": 1}
    return {"kind": "timing", "code": code, "set": name, "task": task, "ticks": ticks, **kind}


def a_set(code, name, scheme, sizes=(1184, 2400, 1088)):
    parts = dict(
        zip(("public_key_bytes", "private_key_bytes", "ciphertext_bytes"), sizes, strict=True)
    )
    about = {"label": "legacy" if code == "cpu" else "", "level": 1, "signature_bytes": 0}
    return {"kind": "set", "code": code, "name": name, "scheme": scheme, **about, **parts}


def hardware(core, name, operation, cycles, batch_cycles):
    counts = {"cycles": cycles, "key_load_cycles": 1000, "batch_cycles": batch_cycles}
    names = {"core": core, "set": name, "operation": operation}
    return {"kind": "hardware", **names, **counts, "inputs": 16, "batch": 16}


def made_up_records():
    texts = dict.fromkeys(("cpu", "compiler", "openssl", "version"), "made up")
    rates = {"ticks_per_us": TICKS_PER_US, "cycles_per_tick": 1.5, "own_share": 1}
    yield {"kind": "machine", **texts, **rates, "runs": 5, "rounds": 20, "seconds": 1}
    for name in catalogue.PEERS:
        yield {"kind": "peer", "name": name, "version": "", "can_run": True}
    yield a_set("cpu", KEM, "ML-KEM")
    yield hardware("mlkem", KEM, "encaps", 2000, 1000)
    yield timing("cpu", KEM, "encaps", 50, 10, 30, 20, 40)
    yield timing("cpu", KEM, "encaps", 60, is_cold=True)
    yield timing("cpu", KEM, "encaps", 4, items=16)
    yield timing("golden", KEM, "encaps", 1)
    yield timing("liboqs", KEM, "encaps", 5, is_cold=True)
    yield a_set("cpu", NTRU, "NTRUEncrypt")
    yield hardware("ntru", NTRU, "encrypt", 1000, 4000)
    yield timing("cpu", NTRU, "encrypt", 40)
    yield timing("golden", NTRU, "encrypt", 400)
    yield timing("libntru", NTRU, "encrypt", 10)
    schemes = ("Classic McEliece", "BIKE", "HQC", "Kyber")
    times = ((9000, 20, 900), (200, 30, 800), (1000, 2000, 3000), (1, 1, 1))
    for name, scheme, each in zip(catalogue.ROUND_4[1], schemes, times, strict=True):
        yield a_set("liboqs", name, scheme, (2249, 2305, 4433))
        for task, us in zip(catalogue.KEM_OPERATIONS, each, strict=True):
            yield timing("liboqs", name, task, us, us, 4 * us)


@pytest.fixture(scope="module")
def report():
    records = "\n".join(map(json.dumps, made_up_records()))
    found = collect.assemble(records, [], [{**LINK, "wire_ms": 5, "total_ms": 8}])
    routed = [
        data.Routed("mlkem", True, 100, 20_000, 1, 2, 3, "a chip"),
        data.Routed("ntru", True, 200, 10_000, 1, 2, 3, "a chip"),
    ]
    return replace(found, routed=routed, artix=[data.Artix("ntru", False, 7777, 1, 2, 3, "yosys")])


def text_of(report):
    return page.render(report, compare.all_rows(report), {}, "", "manual")


def test_times_and_ratios(report):
    row = compare.all_rows(report)[0].flat()
    spread = [row[f"cpu_{name}"] for name in ("q1_us", "median_us", "q3_us", "runs")]
    assert spread == [20, 30, 40, 5]
    assert (row["fpga_us"], row["fpga_cold_us"], row["time_area"]) == (20, 30, 400)
    # The golden model is faster still, and so is the batch, but neither is a rival for one call.
    assert (row["fastest_code"], row["time_ratio"], row["cold_ratio"]) == ("liboqs", 6, 6)
    assert row["loaded_ratio"] == 0.6667
    assert (row["fpga_per_second"], row["cpu_per_second"], row["batch_ratio"]) == (1e5, 25e4, 2.5)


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
    larger = replace(rows[1], hardware=replace(rows[1].hardware, core="other", cycles=16_000))
    ranked = [(s.name, s.worst_ratio, s.best_ratio) for s in compare.ranking([*rows, larger])]
    assert ranked == [("NTRUEncrypt encrypt", 8, 0.5), ("ML-KEM encaps", 6, 6)]
    assert [s.worst_ratio for s in compare.ranking(rows, in_batch=True)] == [2.5, 2]


def test_the_page_shows_losses_wins_and_sources(report):
    text = text_of(report)
    for words in (
        "| `ml-kem-768` encaps | 2,000 + 1,000 | 30.0 | 5.00 (liboqs, cold) | CPU, 6.0× |",
        "| `ntru-ees1087ep1` encrypt | 1,000 | 5.00 | 10.0 (libntru) | FPGA, 2.0× |",
        "less time in 1 of 2 operations",
        "| `hqc-128` | 2.00 [?] | 4.00 [0.145] | 6.00 [0.229] | 3 / 3 / 3",
        "| 2,249 | 2,305 [2,289] | 4,433 [4,481] |",
        "| 1 | BIKE | Classic McEliece | BIKE |",
        "| `ENCAPS` | 20.0 | 1,500 | 3 | 5,000 | 8,000 |",
        "| `ntru-ees1087ep1` | encrypt | libntru | ≥ 1 | **0.250, missed** |",
        "| 7,777† |",
        "Ticks are not core cycles",
        "Nothing was measured on a board",
    ):
        assert words in " ".join(text.split())
    assert "Warning" not in text


def test_what_is_missing_or_stale_is_said_with_its_remedy(report):
    peers = [replace(p, can_run=p.name != "libntru") for p in report.peers if p.name != "liboqs"]
    stale = [replace(report.routed[0], is_current=False)]
    busy = replace(report.machine, own_share=0.5)
    text = text_of(replace(report, peers=peers, routed=stale, machine=busy))
    for words in (
        "`liboqs` is missing, and with it its ML-KEM, Kyber, HQC.* `make bench-peers` builds it",
        "`libntru` is missing.* AVX2",
        "`mlkem` are out of date.* `make pnr CORE=mlkem`",
        r"encaps \| 2,000 \+ 1,000 \| 30.0† \|",
        "`ntru` has no routed clock",
        r"encrypt \| 1,000 \| – \| 10.0 \(libntru\) \| – \|",
        "The machine was busy.* 50%",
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
    assert "| 2,000 + 1,000 | 60.0† |" in text_of(renewed)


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
    links = links_of(tmp_path / "docs/performance/results.md")
    files = {f"../results/{path.name}" for path in (tmp_path / "docs/results").iterdir()}
    assert set(links) == files | {"method.md"} and "../results/round4-runs.png" in files


@pytest.mark.parametrize(
    ("change", "readme", "words"),
    [
        ({"chosen_sets": [KEM]}, README, "Only these sets"),
        ({"peers": []}, README, "is missing"),
        ({}, "no markers\n", "needs one pair"),
    ],
)
def test_a_refusal_to_publish_writes_nothing(report, tmp_path, change, readme, words):
    (tmp_path / "README.md").write_text(readme)
    with pytest.raises(data.ReportError, match=words):
        output.publish(replace(report, **change), False, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == [readme]


def test_the_readme_has_its_markers():
    assert len(output.HEADLINE.findall((ROOT / "README.md").read_text())) == 1


def test_from_the_runner_to_the_folder(tmp_path):
    def command(*words, status=0):
        done = run(sys.executable, "-m", "bench.report", *words, status=status, cwd=ROOT)
        return (done.stdout + done.stderr).decode()

    folder, link = tmp_path / "report", tmp_path / "link.json"
    link.write_text("[]")
    measure = [
        "measure",
        folder,
        f"--runner={BUILD / 'bench/runner'}",
        f"--link={link}",
        "--runs=4",
    ]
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
