"""Made-up records whose answers are known, for the tests of the report."""

import json
from dataclasses import replace

from bench.report import catalogue, collect, compare, data, page

KEM, NTRU = "ml-kem-768", "ntru-ees1087ep1"
LABELS = {KEM: "standard", NTRU: "legacy"}
TICKS_PER_US = 2000
LINK = {"set": KEM, "instruction": "ENCAPS", "cycles": 2000, "bytes": 1500, "turns": 3}
SOFT_RUNS = [
    data.SoftRun(way, KEM, operation, cycles + 500, cycles)
    for way, cycles in (
        ("DMA to cached RAM", 4188),
        ("registers", 7752),
        ("software at -O2", 900_000),
        ("software at -O3", 837_600),
    )
    for operation in catalogue.KEM_OPERATIONS
]


def timing(code, name, task, *us, is_cold=False, items=1):
    ticks = [each * TICKS_PER_US for each in us]
    kind = {"is_cold": is_cold, "items": items, "calls_a_run": 1}
    return {"kind": "timing", "code": code, "set": name, "task": task, "ticks": ticks, **kind}


def a_set(code, name, scheme, sizes=(1184, 2400, 1088)):
    parts = dict(
        zip(("public_key_bytes", "private_key_bytes", "ciphertext_bytes"), sizes, strict=True)
    )
    about = {
        "label": LABELS.get(name, "") if code == "cpu" else "",
        "level": 1,
        "signature_bytes": 0,
    }
    return {"kind": "set", "code": code, "name": name, "scheme": scheme, **about, **parts}


def hardware(core, name, operation, cycles, batch_cycles, fresh=None):
    counts = {"cycles": cycles, "key_load_cycles": 1000, "cold_cycles": cycles + 1000}
    streams = {"batch": 64, "batch_cycles": batch_cycles, "fresh_batch_cycles": fresh}
    names = {"core": core, "set": name, "operation": operation}
    return {"kind": "hardware", **names, **counts, **streams, "checked": 80}


def made_up_records():
    texts = dict.fromkeys(("cpu", "compiler", "openssl", "version"), "made up")
    rates = {"ticks_per_us": TICKS_PER_US, "cycles_per_tick": 1.5}
    load = {"own_share": 1, "others_share": 0, "was_quiet": True}
    yield {"kind": "machine", **texts, **rates, **load, "runs": 5, "rounds": 20, "seconds": 1}
    for name in catalogue.PEERS:
        yield {"kind": "peer", "name": name, "version": "", "can_run": True}
    yield a_set("cpu", KEM, "ML-KEM")
    yield hardware("mlkem", KEM, "encaps", 2000, 1000, 1200)
    yield timing("cpu", KEM, "encaps", 50, 10, 30, 20, 40)
    yield timing("cpu", KEM, "encaps", 60, is_cold=True)
    yield timing("cpu", KEM, "encaps", 4, items=64)
    yield timing("cpu", KEM, "encaps", 4.8, items=64, is_cold=True)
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


def made_up_report(*more):
    records = "\n".join(map(json.dumps, (*made_up_records(), *more)))
    found = collect.assemble(records, [], [{**LINK, "wire_ms": 5, "total_ms": 8}], SOFT_RUNS)
    routed = [
        data.Routed("mlkem", True, 100, 8, 20_000, 1, 2, 3, "a chip"),
        data.Routed("ntru", True, 200, 8, 10_000, 1, 2, 3, "a chip"),
    ]
    areas = [data.Artix("ntru", False, 7777, 1, 2, 3, "yosys")]
    rivals = [
        data.Rival(KEM, "encaps", 15, "cold", "cpu", "other code", "Zen 4", "a log"),
        data.Rival(KEM, "encaps", 10, "loaded", "fpga", "other core", "an FPGA", "a paper"),
    ]
    return replace(found, routed=routed, artix=areas, rivals=rivals)


def text_of(report):
    return page.render(report, compare.all_rows(report), page.Paths("", "manual", {}))
