"""Run the benchmark, and join its records with the routed, synthesised and quoted figures."""

from __future__ import annotations

import csv
import datetime
import json
import re
import signal
import statistics
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from api.sets import CORES
from bench.embed_figures import PUBLISHED, PUBLISHED_TEXTS
from bench.report import catalogue, data
from flow import artix, results, sources
from flow.sources import ROOT
from sim.link_times import Link

Record = dict[str, Any]
RIVALS = PUBLISHED.with_name("rivals.csv")
PLOTTED_RUNS = {name for names in catalogue.ROUND_4.values() for name in names}


def records_of(program: Path, options: Sequence[str], sets: Sequence[str]) -> str:
    command = [str(program), *options, "--", *sets]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode == -signal.SIGILL:
        raise data.ReportError("a peer was built for another CPU: run `make clean`, and try again")
    if done.returncode != 0:
        raise data.ReportError(
            f"the benchmark ended with status {done.returncode}: nothing is written"
        )
    return done.stdout


def count_cycles(program: Path, sets: Sequence[str]) -> str:
    """Return the records of these sets, or of all, on every core that has them."""
    records = ""
    for core in CORES.values():
        if own := [entry.name for entry in core.sets if not sets or entry.name in sets]:
            records += records_of(program, ["--count-cycles", f"--device=sim:{core.name}"], own)
    return records


def time_cpu(
    program: Path, peers: Sequence[Path], sets: Sequence[str], runs: str, seconds: str
) -> str:
    """Return the records. A peer whose file is absent is left out, and the report says so."""
    options = ["--time-cpu", f"--runs={runs}", f"--seconds={seconds}"]
    options += [f"--peer={peer.resolve()}" for peer in peers if peer.exists()]
    return records_of(program, options, sets)


def summarise(record: Record, ticks_per_us: float) -> data.Timing:
    times = [ticks / ticks_per_us for ticks in record["ticks"]]
    quartiles = statistics.quantiles(times, method="inclusive") if len(times) > 1 else times * 3
    q1, median, q3, mean = (round(value, 4) for value in (*quartiles, statistics.fmean(times)))
    return data.Timing(
        **{name: value for name, value in record.items() if name != "ticks"},
        runs=len(times),
        q1_us=q1,
        median_us=median,
        q3_us=q3,
        mean_us=mean,
        p99_us=round(sorted(times)[-1 - len(times) // 100], 4),
        series_us=[round(us, 2) for us in times] if record["set"] in PLOTTED_RUNS else [],
    )


def tools_of(entry: results.Entry) -> str:
    return ", ".join(f"{tool} {version}" for tool, version in entry["tools"].items())


def rtl_hashes(cores: Iterable[str], root: Path = ROOT) -> dict[str, str]:
    try:
        return {core: sources.core(core, root).digest() for core in sorted(set(cores))}
    except sources.SourceError as error:
        raise data.ReportError(str(error)) from error


def changed_cores(report: data.Report, root: Path = ROOT) -> list[str]:
    now = rtl_hashes(report.rtl_hashes, root)
    return [core for core, simulated in report.rtl_hashes.items() if now[core] != simulated]


def routed_cores(simulated: Mapping[str, str], root: Path) -> list[data.Routed]:
    return [
        data.Routed(
            core=core,
            is_current=entry["source_hash"] == simulated[core],
            speed_grade=int(entry["speed_grade"]),
            conditions=f"{entry['device']}, speed grade {entry['speed_grade']}; {tools_of(entry)}",
            **{name: entry[name] for name in ("fmax_mhz", "lut4", "ff", "dsp", "bram")},
        )
        for core, entry in results.load(root).items()
        if core in simulated
    ]


def artix_cores(simulated: Mapping[str, str], root: Path) -> list[data.Artix]:
    return [
        data.Artix(
            core=core,
            is_current=entry["source_hash"] == simulated[core],
            conditions=tools_of(entry),
            **{name: entry[name] for name in ("lut6", "ff", "dsp", "bram18")},
        )
        for core, entry in artix.load(root).items()
        if core in simulated
    ]


def with_clocks_and_areas(report: data.Report, root: Path = ROOT) -> data.Report:
    """Take what flow/ records now. A figure is current if it is of the RTL that was simulated."""
    hashes = report.rtl_hashes
    return replace(report, routed=routed_cores(hashes, root), artix=artix_cores(hashes, root))


def quoted_figures() -> list[data.Quoted]:
    with PUBLISHED.open(newline="") as table:
        return [
            data.Quoted(
                cycles=float(row["cycles"]),
                us=float(row["cycles"]) / float(row["clock_mhz"]) if row["clock_mhz"] else None,
                cpu=row["cpu"] + (f" at {row['clock_mhz']} MHz" if row["clock_mhz"] else ""),
                **{name: row[name] for name in PUBLISHED_TEXTS if name != "cpu"},
            )
            for row in csv.DictReader(table)
            if row["cycles"]
        ]


def quoted_rivals() -> list[data.Rival]:
    with RIVALS.open(newline="") as table:
        rows: list[Record] = list(csv.DictReader(table))
    return [data.Rival(**{**row, "us": float(row["us"])}) for row in rows]


def ethernet_rates(path: Path) -> list[data.EthernetRate]:
    names = [field.name for field in fields(data.EthernetRate)]
    try:
        rows = map(json.loads, path.read_bytes().splitlines())
        rates = [data.EthernetRate(*(row[name] for name in names)) for row in rows]
        if rates and all(rate.per_second > 0 and rate.clock_mhz > 0 for rate in rates):
            return rates
    except (ValueError, KeyError, TypeError) as error:
        raise data.ReportError(f"{path} has a row that is no rate: {error!r}") from error
    raise data.ReportError(f"{path} has no rate, or one that is not positive")


def output_of(*command: str) -> str:
    try:
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return "unknown"
    return done.stdout.strip()


def cpu_model() -> str:
    """A virtual machine's CPU often has a name that leaves its generation open."""
    text = Path("/proc/cpuinfo").read_text()
    found = re.search(r"cpu family\s*: (\d+)\nmodel\s*: (\d+)", text)
    return f" (family {found[1]}, model {found[2]})" if found else ""


def assemble(
    records: str,
    chosen_sets: Sequence[str],
    link: Sequence[Record],
    soft_cpu: Sequence[data.SoftRun] = (),
    ethernet: Sequence[data.EthernetRate] = (),
    root: Path = ROOT,
) -> data.Report:
    kinds: dict[str, list[Record]] = defaultdict(list)
    for line in records.splitlines():
        record = json.loads(line)
        kinds[record.pop("kind")].append(record)
    kinds["machine"][0]["cpu"] += cpu_model()
    if "was_quiet" not in kinds["machine"][0]:
        raise data.ReportError(
            "these timings are of another version: run `make bench` without TIMES"
        )
    machine = data.Machine(
        **kinds["machine"][0],
        verilator=" ".join(output_of("verilator", "--version").split()[:2]),
        commit=output_of("git", "describe", "--always", "--dirty"),
        date=datetime.date.today().isoformat(),
    )
    report = data.Report(
        machine=machine,
        chosen_sets=list(chosen_sets),
        rtl_hashes=rtl_hashes((record["core"] for record in kinds["hardware"]), root),
        sets=[data.Set(**record) for record in kinds["set"]],
        hardware=[data.Hardware(**record) for record in kinds["hardware"]],
        timings=[summarise(record, machine.ticks_per_us) for record in kinds["timing"]],
        routed=[],
        artix=[],
        quoted=quoted_figures(),
        rivals=quoted_rivals(),
        peers=[data.Peer(**record) for record in kinds["peer"]],
        link=[Link(**record) for record in link],
        soft_cpu=list(soft_cpu),
        ethernet=list(ethernet),
    )
    return with_clocks_and_areas(report, root)
