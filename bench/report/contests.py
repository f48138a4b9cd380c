"""The ways in which an operation on the FPGA meets the CPU code that does the same work."""

from __future__ import annotations

from typing import NamedTuple

from bench.report import compare
from bench.report.compare import Row
from bench.report.data import Timing


class Contest(NamedTuple):
    row: Row
    how: str
    cycles: float  # for one item
    rival: Timing
    is_cold: bool  # no key is kept from one item to the next

    @property
    def ratio(self) -> float | None:
        return compare.ratio(self.row.us_of(self.cycles), self.rival.median_us)


def contest(
    row: Row, how: str, cycles: float | None, rival: Timing | None, *, is_cold: bool
) -> Contest | None:
    return Contest(row, how, cycles, rival, is_cold) if cycles and rival else None


def cold_call(row: Row) -> Contest | None:
    cycles = row.hardware and row.hardware.cold_cycles
    how = "one call" if row.operation == "keygen" else "one call, cold"
    return contest(row, how, cycles, row.fastest_cold, is_cold=True)


def loaded_call(row: Row) -> Contest | None:
    cycles = row.hardware.cycles if row.hardware and row.operation != "keygen" else None
    return contest(row, "one call, key loaded", cycles, row.fastest_loaded, is_cold=False)


def fresh_stream(row: Row) -> Contest | None:
    cycles = row.hardware and row.hardware.fresh_batch_cycles
    return contest(row, "a stream, fresh keys", cycles, row.fastest_fresh, is_cold=True)


def one_key_stream(row: Row) -> Contest | None:
    cycles = row.hardware.batch_cycles if row.hardware and row.operation != "keygen" else None
    return contest(row, "a stream, one key", cycles, row.fastest_one_key, is_cold=False)


def one_call(row: Row) -> Contest | None:
    return loaded_call(row) or cold_call(row)


def sustained(row: Row) -> Contest | None:
    """What a program with many items does: it brings each key if the core can take it so."""
    return fresh_stream(row) or one_key_stream(row) or one_call(row)
