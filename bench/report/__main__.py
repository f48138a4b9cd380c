"""Measure everything and write the report, or publish the last one."""

import argparse
import json
import sys
from pathlib import Path

from api.render import write_whole
from bench.report import collect, data, output, soft_cpu, summary
from flow import job

RUNS = "1000"
# About what 1,000 runs of the round 4 KEMs need, apart from McEliece's key generation.
SECONDS = "300"


def warn(report: data.Report) -> None:
    for warning in summary.warnings(report):
        print(f"bench: warning: {warning}")


def time_cpu(arguments: argparse.Namespace) -> str:
    """The timings need a quiet machine, so they are kept even if the report then fails."""
    times: Path = arguments.times or arguments.folder.with_name("times.jsonl")
    if not arguments.times:
        print(f"bench: checking, then timing for up to {arguments.seconds} s", flush=True)
        records = collect.time_cpu(
            arguments.program, arguments.peer, arguments.set, arguments.runs, arguments.seconds
        )
        write_whole(times, records.splitlines())
    return times.read_text()


def measure(arguments: argparse.Namespace) -> None:
    link = json.loads(arguments.link.read_text()) if arguments.link else []
    soft_runs = soft_cpu.read(arguments.soft_cpu) if arguments.soft_cpu else []
    rates = collect.ethernet_rates(arguments.ethernet) if arguments.ethernet else []
    records = "".join(path.read_text() for path in arguments.cycles)
    records = records or collect.count_cycles(arguments.program, arguments.set)
    records += time_cpu(arguments)
    report = collect.assemble(records, arguments.set, link, soft_runs, rates)
    output.write(arguments.folder, report, records)
    warn(report)
    print(f"bench: wrote {arguments.folder / 'report.md'}")


def publish(arguments: argparse.Namespace) -> None:
    report = collect.with_clocks_and_areas(data.load(arguments.folder / output.JSON))
    if (changed := collect.changed_cores(report)) and not arguments.force:
        raise data.ReportError(
            f"the RTL of {', '.join(changed)} has changed since this run: run `make bench` again "
            "(FORCE=1 overrules)"
        )
    output.publish(report, arguments.force)
    warn(report)
    print("bench: wrote docs/performance/, docs/results/ and the README's table")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.report", description=__doc__)
    commands = parser.add_subparsers(required=True)
    measuring, publishing = commands.add_parser("measure"), commands.add_parser("publish")
    for command, action in ((measuring, measure), (publishing, publish)):
        command.add_argument("folder", type=Path, help="the report's")
        command.set_defaults(action=action)
    measuring.add_argument("--program", type=Path, required=True, help="pqaccel-bench")
    measuring.add_argument(
        "--cycles", type=Path, action="append", default=[], help="from its --count-cycles"
    )
    measuring.add_argument("--times", type=Path, help="an earlier run's times.jsonl, to use again")
    measuring.add_argument("--link", type=Path, help="from sim.link_times --json")
    measuring.add_argument("--soft-cpu", type=Path, help="what `make litex-exchange` printed")
    measuring.add_argument("--ethernet", type=Path, help="the simulated rates over Ethernet")
    measuring.add_argument("--peer", type=Path, action="append", default=[])
    measuring.add_argument("--set", action="append", default=[], help="by default, every one")
    measuring.add_argument("--runs", default=RUNS, help="of each task, if it has the time")
    measuring.add_argument("--seconds", default=SECONDS, help="for all the timed runs together")
    publishing.add_argument("--force", action="store_true", help="even a partial or disturbed run")
    arguments = parser.parse_args()
    try:
        arguments.action(arguments)
    except data.ReportError as error:
        sys.exit(f"bench: {error}")


if __name__ == "__main__":
    job.main(main)
