"""Set the hardware beside the CPU: one row for each of our operations, and their ranking."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from bench.report import catalogue
from bench.report.data import (
    GOLDEN,
    OPERATIONS,
    OURS,
    TUNED,
    Hardware,
    Quoted,
    Report,
    Rival,
    Routed,
    Set,
    Timing,
)


def ratio(top: float | None, bottom: float | None) -> float | None:
    return top / bottom if top and bottom else None


def fastest(timings: Iterable[Timing]) -> Timing | None:
    return min(timings, key=lambda timing: timing.median_us, default=None)


def median_of(timing: Timing | None) -> float | None:
    return timing.median_us if timing else None


def fastest_keeping_its_key(timings: list[Timing]) -> Timing | None:
    """None unless it is tuned: code that loses to another's cold call is no rival."""
    loaded = fastest(timing for timing in timings if not timing.is_cold)
    if not loaded:
        return None
    same_code = OURS if loaded.code in OURS else (loaded.code,)
    others = (timing for timing in timings if timing.code not in same_code)
    return None if any(other.median_us < loaded.median_us for other in others) else loaded


@dataclass(frozen=True)
class Row:
    """One operation of one set, on one core if any has it. A ratio above 1 is the FPGA's loss."""

    set: Set
    operation: str
    hardware: Hardware | None
    routed: Routed | None
    tuned: Timing
    golden: Timing
    paper: Quoted | None
    quoted: Rival | None  # the fastest that is quoted for a CPU
    timings: list[Timing]  # of all CPU code but the golden model

    # ---- The CPU's side ----

    @property
    def singles(self) -> list[Timing]:
        return [timing for timing in self.timings if timing.items == 1]

    @property
    def from_bytes(self) -> list[Timing]:
        """The calls that keep nothing of a key from one item to the next."""
        return [timing for timing in self.timings if timing.is_cold or self.operation == "keygen"]

    @property
    def fastest_loaded(self) -> Timing | None:
        return fastest_keeping_its_key(self.singles)

    @property
    def fastest_cold(self) -> Timing | None:
        return fastest(timing for timing in self.from_bytes if timing.items == 1)

    @property
    def fastest_peer_cold(self) -> Timing | None:
        return fastest(timing for timing in self.from_bytes if timing.code not in OURS)

    @property
    def fastest(self) -> Timing:
        """The rival for one call: with a loaded key where there is one, and otherwise cold."""
        return self.fastest_loaded or self.fastest_cold or self.tuned

    @property
    def fastest_one_key(self) -> Timing | None:
        """The rival for a stream with one key: single calls or a batch."""
        return fastest_keeping_its_key(self.timings)

    @property
    def fastest_fresh(self) -> Timing | None:
        """The rival for a stream with fresh keys: single calls or a batch."""
        return fastest(self.from_bytes)

    @property
    def cpu_per_second(self) -> float:
        return 1e6 / min(timing.median_us for timing in self.timings)

    # ---- The FPGA's side ----

    def us_of(self, cycles: float | None) -> float | None:
        return ratio(cycles, self.routed and self.routed.fmax_mhz)

    @property
    def core(self) -> str:
        return self.hardware.core if self.hardware else ""

    @property
    def is_on_second_core(self) -> bool:
        return bool(self.core) and self.core != catalogue.usual_core(self.set.name)

    @property
    def fpga_us(self) -> float | None:
        return self.us_of(self.hardware and self.hardware.cycles)

    @property
    def fpga_cold_us(self) -> float | None:
        return self.us_of(self.hardware and self.hardware.cold_cycles)

    @property
    def fpga_batch_us(self) -> float | None:
        return self.us_of(self.hardware and self.hardware.batch_cycles)

    @property
    def fpga_fresh_us(self) -> float | None:
        return self.us_of(self.hardware and self.hardware.fresh_batch_cycles)

    @property
    def compared_us(self) -> float | None:
        """The FPGA's time for the same work as `fastest`."""
        return self.fpga_cold_us if self.fastest.is_cold else self.fpga_us

    @property
    def fpga_per_second(self) -> float | None:
        return ratio(1e6, self.fpga_batch_us)

    @property
    def time_area(self) -> float | None:
        """Microseconds times thousands of LUT4."""
        return self.fpga_us * self.routed.lut4 / 1000 if self.fpga_us and self.routed else None

    # ---- The FPGA's time over the CPU's ----

    @property
    def time_ratio(self) -> float | None:
        return ratio(self.compared_us, self.fastest.median_us)

    @property
    def loaded_ratio(self) -> float | None:
        return ratio(self.fpga_us, median_of(self.fastest_loaded))

    @property
    def cold_ratio(self) -> float | None:
        return ratio(self.fpga_cold_us, median_of(self.fastest_cold))

    @property
    def batch_ratio(self) -> float | None:
        return ratio(self.fpga_batch_us, median_of(self.fastest_one_key))

    @property
    def fresh_batch_ratio(self) -> float | None:
        return ratio(self.fpga_fresh_us, median_of(self.fastest_fresh))

    @property
    def peer_cold_ratio(self) -> float | None:
        return ratio(self.fpga_cold_us, median_of(self.fastest_peer_cold))

    @property
    def peer_fresh_batch_ratio(self) -> float | None:
        return ratio(self.fpga_fresh_us, median_of(self.fastest_peer_cold))

    def against(self, rival: Rival | None) -> tuple[float | None, float | None]:
        """The ratios of one call and of a stream, with the key as the rival has it."""
        if not rival:
            return None, None
        if rival.key == "cold":
            return ratio(self.fpga_cold_us, rival.us), ratio(self.fpga_fresh_us, rival.us)
        return ratio(self.fpga_us, rival.us), ratio(self.fpga_batch_us, rival.us)

    def flat(self) -> dict[str, Any]:
        """The row as operations.csv has it."""

        def fields(prefix: str, source: object, names: str) -> dict[str, Any]:
            return {prefix + name: getattr(source, name, None) for name in names.split()}

        spread = "runs q1_us median_us q3_us"
        sizes = "public_key_bytes private_key_bytes ciphertext_bytes signature_bytes"
        cells = {
            "set": self.set.name,
            "operation": self.operation,
            **fields("", self.set, f"scheme label {sizes}"),
            **fields("", self.hardware, "core cycles key_load_cycles batch batch_cycles"),
            **fields("", self.routed, "fmax_mhz is_current lut4 ff dsp bram"),
            **fields("", self, "fpga_us fpga_cold_us fpga_per_second time_area"),
            **fields("cpu_", self.tuned, spread),
            **fields("golden_", self.golden, spread),
            **fields("paper_", self.paper, "cycles us precision"),
            **fields("fastest_", self.fastest, "code is_cold median_us"),
            **fields("fastest_loaded_", self.fastest_loaded, "code median_us"),
            **fields("fastest_cold_", self.fastest_cold, "code median_us"),
            **fields("", self, "cpu_per_second time_ratio loaded_ratio cold_ratio batch_ratio"),
            **fields("", self.hardware, "cold_cycles fresh_batch_cycles"),
            **fields("fastest_fresh_", self.fastest_fresh, "code median_us"),
            **fields("", self, "fresh_batch_ratio"),
            **fields("peer_cold_", self.fastest_peer_cold, "code median_us"),
            **fields("", self, "peer_cold_ratio peer_fresh_batch_ratio"),
            **fields("quoted_", self.quoted, "code key us"),
            **dict(
                zip(("quoted_ratio", "quoted_batch_ratio"), self.against(self.quoted), strict=True)
            ),
            **fields("", self.hardware, "mean_cycles p99_cycles"),
        }
        return {k: round(v, 4) if isinstance(v, float) else v for k, v in cells.items()}


def rows_of(report: Report, entry: Set, operation: str) -> Iterator[Row]:
    tuned, golden = (report.timing(code, entry.name, operation) for code in (TUNED, GOLDEN))
    if not tuned or not golden:
        return
    key = (entry.name, operation)
    quoted = (r for r in report.rivals if (r.set, r.operation) == key and r.kind == "cpu")
    best_quoted = min(quoted, key=lambda rival: rival.us, default=None)
    cores: list[Hardware | None] = [h for h in report.hardware if (h.set, h.operation) == key]
    for hardware in cores or [None]:
        yield Row(
            set=entry,
            operation=operation,
            hardware=hardware,
            routed=report.routed_core(hardware.core) if hardware else None,
            tuned=tuned,
            golden=golden,
            paper=report.quote(*key),
            quoted=best_quoted,
            timings=[timing for timing in report.timings_of(*key) if timing.code != GOLDEN],
        )


def all_rows(report: Report) -> list[Row]:
    return [
        row
        for entry in report.our_sets
        for operation in OPERATIONS
        for row in rows_of(report, entry, operation)
    ]


def by_trust(rows: Iterable[Row]) -> list[Row]:
    """The most trusted scheme first."""
    return sorted(rows, key=lambda row: catalogue.trust_rank(row.set.name))


def on_usual_core(rows: Iterable[Row]) -> dict[tuple[str, str], Row]:
    """By set and operation."""
    return {(row.set.name, row.operation): row for row in rows if not row.is_on_second_core}


def with_fresh_keys(rows: Iterable[Row]) -> list[Row]:
    """The rows of the sets whose core takes a key with each request."""
    usual = on_usual_core(rows).values()
    fresh = [row for row in usual if row.hardware and row.hardware.fresh_batch_cycles]
    names = {row.set.name for row in fresh if row.operation != "keygen"}
    return [row for row in fresh if row.set.name in names]


class Standing(NamedTuple):
    """One operation of one scheme, over all its sets."""

    name: str
    worst: Row
    worst_ratio: float
    best_ratio: float
    sets: int


def ranking(rows: Iterable[Row], measure: Callable[[Row], float | None]) -> list[Standing]:
    """The FPGA's worst operation first, each by its worst set."""
    groups: dict[str, list[tuple[float, Row]]] = {}
    for row in rows:
        if value := measure(row):
            second = f" on {row.core}" if row.is_on_second_core else ""
            name = f"{row.set.scheme}{row.set.warning} {row.operation}{second}"
            groups.setdefault(name, []).append((value, row))
    standings = []
    for name, members in groups.items():
        members.sort(key=lambda member: member[0])
        (best, _), (worst, row) = members[0], members[-1]
        standings.append(Standing(name, row, worst, best, len(members)))
    return sorted(standings, key=lambda standing: -standing.worst_ratio)
