"""Count what each instruction puts on the serial link, for a table in docs/integrate/board.md.

The command and its serial driver run against the virtual board. Times follow from the counts.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, astuple, dataclass
from pathlib import Path
from typing import Any

from api import link
from api.protocol import INSTRUCTION, Opcode
from flow import job
from sim.board_tools import BUILD, MOST_KEY_BYTES, Frame, relay, virtual_board

COMMAND = BUILD / "bin/pqaccel"
BITS_PER_BYTE = 10
# An assumption: the adapter's latency timer at its least.
TURN_MS = 1
MESSAGE = bytes(32)
STEPS = {
    "keygen": "--pk pk --sk sk --force",
    "encaps": "--pk pk --ct ct --ss ss --force",
    "decaps": "--sk sk --ct ct --ss ss --force",
    "encrypt": "--pk pk --in message --out ct --force",
    "decrypt": "--sk sk --in ct --out plain --force",
    "sign": "--sk sk --in message --sig sig --force",
    "verify": "--pk pk --in message --sig sig",
}


@dataclass(frozen=True)
class Link:
    set: str
    instruction: str
    cycles: int
    bytes: int
    turns: int
    wire_ms: float
    total_ms: float


class Tally:
    """Charges each request and its reply to the instruction that is open. Retries do not count."""

    def __init__(self) -> None:
        self.bytes: Counter[Opcode] = Counter()
        self.turns: Counter[Opcode] = Counter()
        self._opcode: Opcode | None = None
        self._request: Frame | None = None
        self._number = -1

    def on_request(self, frame: Frame) -> bytes:
        if frame.header["number"] != self._number:
            self._request, self._number = frame, frame.header["number"]
            if self._opcode is None and frame.words:
                self._opcode = Opcode(INSTRUCTION.unpack(frame.words[0])["opcode"])
        return frame.raw

    def on_reply(self, frame: Frame) -> bytes:
        if self._request and self._opcode and frame.header["number"] == self._number:
            self.bytes[self._opcode] += len(self._request.raw) + len(frame.raw)
            self.turns[self._opcode] += 1
            self._request = None
            if frame.header["last"] and not frame.header["secret"]:
                self._opcode = None
        return frame.raw


def pqaccel(folder: Path, line: str) -> Any:
    command = [str(COMMAND), *line.split(), "--json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise job.FlowError(done.stderr)
    return json.loads(done.stdout)


def measure(entry: dict[str, Any], folder: Path, large_keys: bool) -> Iterator[Link]:
    name = entry["name"]
    keygen_cycles = 0
    with virtual_board(entry["core"]) as board:
        for step in (step for step in STEPS if step in entry["operations"]):
            tally = Tally()
            line = f"{step} {name} {STEPS[step]}"
            alone = pqaccel(folder, f"{line} --device sim")
            key = "public_key_bytes" if "--pk" in line else "private_key_bytes"
            if alone["ran_on"] != "rtl" or (entry[key] > MOST_KEY_BYTES and not large_keys):
                continue
            with relay(board, tally.on_request, tally.on_reply) as port:
                pqaccel(folder, f"{line} --device serial:{port} --timeout 120")
            if step == "keygen":
                keygen_cycles = alone["cycles"]
            elif tally.bytes.pop(Opcode.KEYGEN, 0):
                # A key that is stored as its seed is first made again, which has its own row.
                alone["key_load_cycles"] -= keygen_cycles
            for opcode in (opcode for opcode in tally.bytes if opcode is not Opcode.IDENTIFY):
                cycles = alone["key_load_cycles" if "LOAD" in opcode.name else "cycles"]
                count, turns = tally.bytes[opcode], tally.turns[opcode]
                wire_ms = count * BITS_PER_BYTE * 1000 / link.BAUD
                yield Link(
                    name, opcode.name, cycles, count, turns, wire_ms, wire_ms + turns * TURN_MS
                )


def print_table(rows: Iterator[Link]) -> None:
    print("| set | instruction | core's cycles | bytes | turns | wire, ms | with turns, ms |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for row in rows:
        print(
            "| `{}` | `{}` | {:,} | {:,} | {:,} | {:,.1f} | {:,.0f} |".format(*astuple(row)),
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", help="by default, the first of each scheme on each core")
    parser.add_argument("--large-keys", action="store_true", help="spend minutes on each of those")
    parser.add_argument("--json", action="store_true", help="print the rows for the report")
    arguments = parser.parse_args()
    names = arguments.sets
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "message").write_bytes(MESSAGE)
        known = {entry["name"]: entry for entry in pqaccel(folder, "list") if entry["core"]}
        if unknown := set(names) - set(known):
            raise job.FlowError(f"no core runs {', '.join(sorted(unknown))}")
        firsts: dict[tuple[str, str], str] = {}
        for name, entry in known.items():
            firsts.setdefault((entry["core"], entry["scheme"]), name)
        rows = (
            row
            for name in names or firsts.values()
            for row in measure(known[name], folder, arguments.large_keys)
        )
        if arguments.json:
            print(json.dumps([asdict(row) for row in rows]))
        else:
            print_table(rows)


if __name__ == "__main__":
    job.main(main)
