"""Print the rates of streams over the Ethernet link, and what they cost the host.

The library, the link's RTL and the core's all run, in simulated time, at a bitstream's clock.
"""

from __future__ import annotations

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any, NamedTuple

from api import sets
from api.render import write_whole
from flow import bitstream, board, job
from sim.board_tools import BUILD

PROGRAM = BUILD / "sim" / "ethernet" / "time-stream"
BOARD = "ecpix5"
# From the library's call to the wire, and again from the wire to the library. It is an assumption.
LATENCY_US = 25.0
MOST_LATENCY_US = 10_000


class Stream(NamedTuple):
    set: str
    operation: str
    keys: str
    items: int


STREAMS = (
    Stream("ml-kem-768", "encaps", "fresh", 256),
    Stream("ml-kem-768", "encaps", "loaded", 256),
    Stream("ml-kem-768", "decaps", "loaded", 256),
    Stream("hqc-1", "decaps", "loaded", 64),
)


def measure(stream: Stream, latency_us: float = LATENCY_US) -> dict[str, Any]:
    core = sets.BY_NAME[stream.set].core or ""
    mhz = bitstream.choose_clock(board.find(BOARD), core, "").mhz
    work = f"{stream.operation}-{stream.keys}"
    arguments = (PROGRAM, stream.set, work, stream.items, int(mhz * 1000), latency_us)
    done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise job.FlowError(f"{stream.set} {work}: {done.stderr.strip()}")
    return {
        "set": stream.set,
        "operation": stream.operation,
        "keys": stream.keys,
        "core": core,
        "clock_mhz": round(float(mhz), 2),
        "count": stream.items,
        "host_latency_us": latency_us,
        **json.loads(done.stdout),
    }


HEADING = """\
| set | operation | key | batch | clock, MHz | a second | bytes in | bytes out | library, µs \
| with the kernel, µs |
|---|---|---|--:|--:|--:|--:|--:|--:|--:|"""
ROW = (
    "| `{set}` | {operation} | {keys} | {count} | {clock_mhz:.2f} | {per_second:,.0f} "
    "| {bytes_to_board:,.0f} | {bytes_from_board:,.0f} | {library_cpu_us:.1f} | {host_cpu_us:.1f} |"
)
NOTES = """
Rates are simulated, from a batch's call to its return, on a wire of 1 Gbit/s. They assume that a
datagram takes {latency_us:g} µs between the library and the wire, each way, and that the host's own
work takes no time. Bytes are for each operation, with every frame's preamble and gap.
The last two columns are that work for each operation, measured on this CPU by replaying the board's
replies: in the library alone, and through a loopback socket. Neither has a network card's
interrupts, or the cost of waking up."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--latency-us", type=float, default=LATENCY_US)
    parser.add_argument("--into", type=Path, help="also write each row as a line of JSON")
    given = parser.parse_args()
    if not 0 <= given.latency_us <= MOST_LATENCY_US:
        raise job.FlowError(f"LATENCY_US must be 0 to {MOST_LATENCY_US}")
    rows = [measure(stream, given.latency_us) for stream in STREAMS]
    print(HEADING, *(ROW.format(**row) for row in rows), sep="\n")
    print(NOTES.format(latency_us=given.latency_us))
    if given.into:
        write_whole(given.into, [json.dumps(row) for row in rows])


if __name__ == "__main__":
    job.main(main)
