"""Set the hardware beside the CPU: one row for each of our operations, and their ranking."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from bench.report import catalogue
from bench.report.data import (
    GOLDEN,
    OPERATIONS,
    TUNED,
    Hardware,
    Quoted,
    Report,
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
    fastest_loaded: Timing
    fastest_cold: Timing | None
    fastest_in_bulk: Timing  # single calls or a batch

    def us_of(self, cycles: float | None) -> float | None:
        return ratio(cycles, self.routed and self.routed.fmax_mhz)

    @property
    def core(self) -> str:
        return self.hardware.core if self.hardware else ""

    @property
    def fpga_us(self) -> float | None:
        return self.us_of(self.hardware and self.hardware.cycles)

    @property
    def fpga_cold_us(self) -> float | None:
        return self.us_of(self.hardware and self.hardware.cycles + self.hardware.key_load_cycles)

    @property
    def fastest(self) -> Timing:
        """A peer that cannot keep a key may beat all the code that can."""
        cold = self.fastest_cold
        if cold and cold.code != TUNED and cold.median_us < self.fastest_loaded.median_us:
            return cold
        return self.fastest_loaded

    @property
    def compared_us(self) -> float | None:
        """The FPGA's time for the same work as the fastest CPU code's."""
        return self.fpga_cold_us if self.fastest.is_cold else self.fpga_us

    @property
    def fpga_per_second(self) -> float | None:
        return ratio(1e6, self.us_of(self.hardware and self.hardware.batch_cycles))

    @property
    def cpu_per_second(self) -> float:
        return 1e6 / self.fastest_in_bulk.median_us

    @property
    def time_area(self) -> float | None:
        """Microseconds times thousands of LUT4."""
        return self.fpga_us * self.routed.lut4 / 1000 if self.fpga_us and self.routed else None

    @property
    def time_ratio(self) -> float | None:
        return ratio(self.compared_us, self.fastest.median_us)

    @property
    def loaded_ratio(self) -> float | None:
        return ratio(self.fpga_us, self.fastest_loaded.median_us)

    @property
    def cold_ratio(self) -> float | None:
        return ratio(self.fpga_cold_us, median_of(self.fastest_cold))

    @property
    def batch_ratio(self) -> float | None:
        return ratio(self.cpu_per_second, self.fpga_per_second)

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
        }
        return {k: round(v, 4) if isinstance(v, float) else v for k, v in cells.items()}


def rows_of(report: Report, entry: Set, operation: str) -> Iterator[Row]:
    tuned, golden = (report.timing(code, entry.name, operation) for code in (TUNED, GOLDEN))
    if not tuned or not golden:
        return
    rivals = [t for t in report.timings_of(entry.name, operation) if t.code != GOLDEN]
    singles = [timing for timing in rivals if timing.items == 1]
    cores: list[Hardware | None] = [
        h for h in report.hardware if (h.set, h.operation) == (entry.name, operation)
    ]
    for hardware in cores or [None]:
        yield Row(
            set=entry,
            operation=operation,
            hardware=hardware,
            routed=report.routed_core(hardware.core) if hardware else None,
            tuned=tuned,
            golden=golden,
            paper=report.quote(entry.name, operation),
            fastest_loaded=fastest(timing for timing in singles if not timing.is_cold) or tuned,
            fastest_cold=fastest(timing for timing in singles if timing.is_cold),
            fastest_in_bulk=fastest(t for t in rivals if t.code != TUNED or not t.is_cold) or tuned,
        )


def all_rows(report: Report) -> list[Row]:
    return [
        row
        for entry in report.our_sets
        for operation in OPERATIONS
        for row in rows_of(report, entry, operation)
    ]


def on_usual_core(rows: Iterable[Row]) -> dict[tuple[str, str], Row]:
    """By set and operation."""
    usual = (row for row in rows if row.core not in catalogue.SECOND_CORES)
    return {(row.set.name, row.operation): row for row in usual}


class Standing(NamedTuple):
    """One operation of one scheme, over all its sets."""

    name: str
    worst: Row
    worst_ratio: float
    best_ratio: float
    sets: int


def ranking(rows: Iterable[Row], in_batch: bool = False) -> list[Standing]:
    """The FPGA's worst operation first, each by its worst set."""
    groups: dict[str, list[tuple[float, Row]]] = {}
    for row in rows:
        if value := row.batch_ratio if in_batch else row.time_ratio:
            second = f" on {row.core}" if row.core in catalogue.SECOND_CORES else ""
            groups.setdefault(f"{row.set.scheme} {row.operation}{second}", []).append((value, row))
    standings = []
    for name, members in groups.items():
        members.sort(key=lambda member: member[0])
        (best, _), (worst, row) = members[0], members[-1]
        standings.append(Standing(name, row, worst, best, len(members)))
    return sorted(standings, key=lambda standing: -standing.worst_ratio)
