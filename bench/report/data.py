"""Everything that a report is made from, and its JSON."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import final

from sim.link_times import Link

# The `code` of pqaccel's own entrants. Any other is a peer's name.
TUNED, PORTABLE, GOLDEN = "cpu", "portable", "golden"
OURS = (TUNED, PORTABLE)
OPERATIONS = ("keygen", "encaps", "decaps", "encrypt", "decrypt", "sign", "verify")


class ReportError(Exception):
    """A failure that the user can act on."""


@dataclass(frozen=True)
class Machine:
    cpu: str
    compiler: str
    openssl: str
    version: str
    ticks_per_us: float
    cycles_per_tick: float  # estimated from a chain of additions
    runs: int  # asked of each task
    rounds: int
    seconds: float  # that the rounds took
    own_share: float  # of that time, in which the benchmark had the processor
    others_share: float  # of the other processors' time, in which they worked
    was_quiet: bool
    verilator: str
    commit: str
    date: str

    @property
    def ghz(self) -> float:
        return self.ticks_per_us * self.cycles_per_tick / 1000


@dataclass(frozen=True)
class Set:
    code: str
    name: str
    scheme: str
    label: str
    level: int  # the NIST level that a peer claims, or 0
    public_key_bytes: int
    private_key_bytes: int
    ciphertext_bytes: int
    signature_bytes: int

    @property
    def warning(self) -> str:
        """What follows the name wherever a result is shown."""
        return f" ({self.label})" if self.label not in ("", "standard") else ""


@final
@dataclass(frozen=True)
class Hardware:
    core: str
    set: str
    operation: str
    cycles: int  # the median of the inputs
    key_load_cycles: int
    cold_cycles: int  # with the key in the request if the core can take it so, or else its load
    checked: int  # the outputs that equalled the golden model's
    batch: int  # the items of a stream
    batch_cycles: float | None  # for each item, with one key; None if it is too slow to simulate
    fresh_batch_cycles: float | None  # for each item, with a key of its own
    # Only for signing that takes a varying number of attempts. The key is loaded.
    mean_cycles: float | None = None
    p99_cycles: float | None = None


@dataclass(frozen=True)
class Timing:
    code: str
    set: str
    task: str
    is_cold: bool
    items: int
    calls_a_run: int
    runs: int
    q1_us: float
    median_us: float
    q3_us: float
    mean_us: float
    p99_us: float
    series_us: list[float]  # every run in order, where the report plots them


@final
@dataclass(frozen=True)
class Routed:
    core: str
    is_current: bool
    fmax_mhz: float
    speed_grade: int
    lut4: int
    ff: int
    dsp: int
    bram: int
    conditions: str


@dataclass(frozen=True)
class Artix:
    core: str
    is_current: bool
    lut6: int
    ff: int
    dsp: int
    bram18: int
    conditions: str


@final
@dataclass(frozen=True)
class Quoted:
    set: str
    operation: str
    cycles: float
    us: float | None
    precision: str
    paper: str
    table: str
    cpu: str
    caveat: str


@final
@dataclass(frozen=True)
class Rival:
    """A line of bench/rivals.csv: a time that is quoted for another machine."""

    set: str
    operation: str
    us: float
    key: str  # "cold" or "loaded"
    kind: str  # "cpu" or "fpga"
    code: str
    hardware: str
    source: str


@dataclass(frozen=True)
class Peer:
    name: str
    version: str
    can_run: bool


@dataclass(frozen=True)
class SoftRun:
    """One operation on the simulated RISC-V CPU, from its key's bytes."""

    way: str  # how the CPU reaches the core, or how its software is built
    set: str
    operation: str
    first_cycles: int  # with empty caches
    warm_cycles: int


@dataclass(frozen=True)
class EthernetRate:
    """What the report takes from a row of `make ethernet-rates`."""

    set: str
    operation: str
    keys: str  # "fresh" or "loaded"
    clock_mhz: float  # of the core, on the board
    count: int  # the items of the stream
    host_latency_us: float  # assumed, each way
    per_second: float


LISTS = {
    "sets": Set,
    "hardware": Hardware,
    "timings": Timing,
    "routed": Routed,
    "artix": Artix,
    "quoted": Quoted,
    "rivals": Rival,
    "peers": Peer,
    "link": Link,
    "soft_cpu": SoftRun,
    "ethernet": EthernetRate,
}


@dataclass(frozen=True)
class Report:
    machine: Machine
    chosen_sets: list[str]  # empty if every set was run
    rtl_hashes: dict[str, str]  # of each core's sources, as they were simulated
    sets: list[Set]
    hardware: list[Hardware]
    timings: list[Timing]
    routed: list[Routed]
    artix: list[Artix]
    quoted: list[Quoted]
    rivals: list[Rival]
    peers: list[Peer]
    link: list[Link]
    soft_cpu: list[SoftRun]
    ethernet: list[EthernetRate]

    @property
    def our_sets(self) -> list[Set]:
        return [entry for entry in self.sets if entry.code == TUNED]

    @property
    def peer_sets(self) -> list[Set]:
        return [entry for entry in self.sets if entry.code != TUNED]

    @cached_property
    def _by_task(self) -> dict[tuple[str, str], list[Timing]]:
        index: dict[tuple[str, str], list[Timing]] = {}
        for timing in self.timings:
            index.setdefault((timing.set, timing.task), []).append(timing)
        return index

    def timings_of(self, set_name: str, task: str) -> list[Timing]:
        return self._by_task.get((set_name, task), [])

    def timing(self, code: str, set_name: str, task: str) -> Timing | None:
        """The code's single call, with a loaded key if it can keep one."""
        found = (t for t in self.timings_of(set_name, task) if t.code == code and t.items == 1)
        return min(found, key=lambda timing: timing.is_cold, default=None)

    def median(self, code: str, set_name: str, task: str) -> float | None:
        timing = self.timing(code, set_name, task)
        return timing.median_us if timing else None

    def quote(self, set_name: str, operation: str) -> Quoted | None:
        return next((q for q in self.quoted if (q.set, q.operation) == (set_name, operation)), None)

    def routed_core(self, core: str) -> Routed | None:
        return next((entry for entry in self.routed if entry.core == core), None)


def load(path: Path) -> Report:
    if not path.exists():
        raise ReportError(f"there is no {path}: run `make bench` first")
    try:
        found = json.loads(path.read_text())
        lists = {name: [kind(**entry) for entry in found[name]] for name, kind in LISTS.items()}
        machine = Machine(**found["machine"])
        return Report(machine, found["chosen_sets"], found["rtl_hashes"], **lists)
    except (ValueError, KeyError, TypeError) as error:
        raise ReportError(f"{path} is not a report of this version: run `make bench`") from error
