"""What a program gets over each link: simulated where a model ran, and calculated elsewhere."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from api import link as serial
from api.description import Operation
from api.protocol import SHAPES, WORD_BYTES, Opcode, Segment
from api.sets import BY_NAME
from bench.report import catalogue, compare, contests, soft_cpu, summary
from bench.report import markdown as md
from bench.report.compare import Row
from bench.report.contests import Contest
from bench.report.data import Report
from sim.link_times import BITS_PER_BYTE, MESSAGE, TURN_MS

NAMES = ["Ethernet", "DMA", "registers", "serial"]
SIMULATED = "‡"
# A full datagram of UDP takes 1,538 byte times on the wire, and carries 1,472.
ETHERNET_BYTES_PER_US = 125 * 1472 / 1538
SERIAL_FRAME_BYTES = serial.MOST_WORDS * WORD_BYTES


class Traffic(NamedTuple):
    """The bytes of one item, with its instruction, headers and status."""

    to_core: float
    from_core: float


def coin_bytes(name: str, opcode: Opcode) -> int:
    """Those of one attempt where their count varies, or 0 if the core has no single attempts."""
    entry = BY_NAME[name]
    fixed = {
        Opcode.KEYGEN: entry.key_seed_bytes,
        Opcode.ENCAPS: entry.encaps_coin_bytes,
        Opcode.SIGN: entry.sign_coin_bytes,
    }
    attempt = entry.attempt(Operation[opcode.name])
    return attempt.coin_bytes if attempt else fixed.get(opcode, 0)


def streams_its_key(row: Row) -> bool:
    return row.operation == "encaps" and BY_NAME[row.set.name].scheme.kdi_batch > 0


def traffic(row: Row, is_cold: bool) -> Traffic:
    entry, opcode = BY_NAME[row.set.name], Opcode[row.operation.upper()]
    sizes = {
        Segment.PUBLIC_KEY: entry.public_key_bytes,
        Segment.PRIVATE_KEY: entry.private_key_bytes,
        Segment.CIPHERTEXT: entry.ciphertext_bytes,
        Segment.SECRET: entry.secret_bytes,
        Segment.SIGNATURE: entry.signature_bytes,
        Segment.MESSAGE: entry.max_message_bytes or len(entry.message_field(MESSAGE)),
        Segment.PLAINTEXT: entry.max_message_bytes + 1,
    }

    def packet(*fields: Segment | None) -> int:
        words = (1 + math.ceil(sizes[field] / WORD_BYTES) for field in fields if field)
        return WORD_BYTES * (1 + sum(words))

    shape = SHAPES[opcode]
    sent: float = packet(*shape.pdi, shape.sdi, shape.key if is_cold else None)
    if streams_its_key(row) and not is_cold:
        sent += entry.public_key_bytes / entry.scheme.kdi_batch
    return Traffic(sent + coin_bytes(entry.name, opcode), packet(shape.pdo, shape.sdo))


def unqueued_cycles(row: Row, is_cold: bool) -> float:
    """The core's part of an item, for a host that makes one request at a time."""
    assert row.hardware
    if is_cold:
        return row.hardware.cold_cycles
    return (streams_its_key(row) and row.hardware.batch_cycles) or row.hardware.cycles


class Cost(NamedTuple):
    us: float
    rival_us: float
    is_simulated: bool

    @property
    def ratio(self) -> float:
        return self.us / self.rival_us

    @property
    def mark(self) -> str:
        return SIMULATED * self.is_simulated


# µs for an item, and whether they were simulated.
Time = tuple[float | None, bool]


class Model:
    """The time of an item over each link, from what this run simulated."""

    def __init__(self, report: Report, rows: list[Row]) -> None:
        self._usual = compare.on_usual_core(rows)
        self._serial_ms = {(each.set, each.instruction): each.total_ms for each in report.link}
        self._soft = {(r.way, r.set, r.operation): r.warm_cycles for r in report.soft_cpu}
        self._rates = {(r.set, r.operation, r.keys == "fresh"): r for r in report.ethernet}
        self.board_mhz = min((rate.clock_mhz for rate in report.ethernet), default=None)

    def cycles_per_byte(self, way: str) -> float | None:
        """What the soft CPU's calls took beyond the core's own cycles, over their bytes."""
        cycles = moved = 0.0
        for (its_way, name, operation), whole in self._soft.items():
            row = self._usual.get((name, operation))
            if its_way == way and row and row.hardware:
                cycles += whole - unqueued_cycles(row, True)
                moved += sum(traffic(row, True))
        return compare.ratio(cycles, moved)

    def _over_bus(self, contest: Contest, way: str) -> Time:
        row, is_cold = contest.row, contest.is_cold
        if is_cold and (cycles := self._soft.get((way, row.set.name, row.operation))):
            return row.us_of(cycles), True
        if not (rate := self.cycles_per_byte(way)):
            return None, False
        # With redraws, a stream's mean is above one call's median.
        in_core = max(unqueued_cycles(row, is_cold), contest.cycles)
        return row.us_of(in_core + rate * sum(traffic(row, is_cold))), False

    def _over_serial(self, contest: Contest) -> Time:
        row, is_cold = contest.row, contest.is_cold
        opcode = Opcode[row.operation.upper()]
        if ms := self._serial_ms.get((row.set.name, opcode.name)):
            # A key that travelled with its request has no load.
            loads = {Segment.PUBLIC_KEY: "LOAD_PUBLIC", Segment.PRIVATE_KEY: "LOAD_PRIVATE"}
            if is_cold and (key := SHAPES[opcode].key):
                ms += self._serial_ms.get((row.set.name, loads[key]), 0)
            return 1000 * ms, True
        moved = traffic(row, is_cold)
        turns = sum(math.ceil(each / SERIAL_FRAME_BYTES) for each in moved)
        return 1e6 * sum(moved) * BITS_PER_BYTE / serial.BAUD + 1000 * turns * TURN_MS, False

    def ethernet_bound_us(self, contest: Contest) -> float:
        return max(
            max(traffic(contest.row, contest.is_cold)) / ETHERNET_BYTES_PER_US,
            contest.row.us_of(contest.cycles) or 0,
            compare.ratio(contest.cycles, self.board_mhz) or 0,
        )

    def _over_ethernet(self, contest: Contest) -> Time:
        if rate := self._rates.get((contest.row.set.name, contest.row.operation, contest.is_cold)):
            return 1e6 / rate.per_second, True
        return self.ethernet_bound_us(contest), False

    def costs(self, row: Row) -> dict[str, Cost | None]:
        """By the link's name."""
        contest = contests.sustained(row)
        if not contest or not row.routed:
            return dict.fromkeys(NAMES)
        times = (
            self._over_ethernet(contest),
            self._over_bus(contest, soft_cpu.DMA),
            self._over_bus(contest, soft_cpu.REGISTERS),
            self._over_serial(contest),
        )
        return {
            name: Cost(us, contest.rival.median_us, is_simulated) if us else None
            for name, (us, is_simulated) in zip(NAMES, times, strict=True)
        }

    def flat(self, row: Row) -> dict[str, Any]:
        """The row's columns in operations.csv."""
        cells: dict[str, Any] = {}
        for name, cost in self.costs(row).items():
            cells[f"{name.lower()}_us"] = cost and round(cost.us, 4)
            cells[f"{name.lower()}_ratio"] = cost and round(cost.ratio, 4)
            cells[f"{name.lower()}_is_simulated"] = cost and cost.is_simulated
        return cells


def kinds(model: Model) -> Iterator[list[str]]:
    def bus(way: str) -> list[str]:
        rate = model.cycles_per_byte(way)
        return [
            "a VexRiscv that makes one request at a time, on a 32-bit bus",
            "its cycles, [beside a soft CPU](#beside-a-soft-cpu)" if rate else "none",
            f"the core's cycles, and {md.number(rate)} for each byte, which "
            "is the mean of the simulated calls. Small requests cost more",
        ]

    ethernet = [
        "a host that keeps the core's queue full, over UDP at 1 Gbit/s each way"
        + (f", with the core at {model.board_mhz:g} MHz" if model.board_mhz else ""),
        "[a whole stream](#streams-over-ethernet)" if model.board_mhz else "none",
        f"the slower of the core's stream and the wire, at {ETHERNET_BYTES_PER_US:.0f} MB/s each "
        "way. This is a bound",
    ]
    over_serial = [
        f"the library, one request at a time, at {serial.BAUD / 1e6:g} Mbaud",
        "[its bytes and turns](#time-over-the-serial-link), whose times are calculated",
        f"the bytes, and a turn for each {SERIAL_FRAME_BYTES:,} of them each way. This is a bound",
    ]
    lines = (ethernet, bus(soft_cpu.DMA), bus(soft_cpu.REGISTERS), over_serial)
    return ([name, *line] for name, line in zip(NAMES, lines, strict=True))


def operation_line(contest: Contest, model: Model) -> list[str]:
    def cell(us: float | None, mark: str = "") -> str:
        text = summary.fpga_time(row, us)
        return (f"**{text}**" if us and us * md.LEVEL <= contest.rival.median_us else text) + mark

    row = contest.row
    return [
        md.set_name(row.set),
        row.operation,
        md.NONE if row.operation == "keygen" else "fresh" if contest.is_cold else "loaded",
        " / ".join(map(md.count, traffic(row, contest.is_cold))),
        md.number(contest.rival.median_us),
        cell(row.us_of(contest.cycles)),
        *(cell(cost.us, cost.mark) if cost else md.NONE for cost in model.costs(row).values()),
    ]


def ethernet_streams(report: Report, rows: list[Row], model: Model) -> Iterator[str]:
    if not report.ethernet:
        return
    usual = compare.on_usual_core(rows)
    lines = []
    for rate in report.ethernet:
        stream = contests.fresh_stream if rate.keys == "fresh" else contests.one_key_stream
        if (row := usual.get((rate.set, rate.operation))) and (contest := stream(row)):
            cpu = 1e6 / contest.rival.median_us
            figures = (rate.count, rate.per_second, 1e6 / model.ethernet_bound_us(contest), cpu)
            lines.append(
                [md.set_name(row.set), rate.operation, rate.keys, *map(md.count, figures)]
                + [md.winner(cpu / rate.per_second)]
            )
    yield "### Streams over Ethernet"
    yield (
        "The library and the board's logic ran these in simulated time, with an assumed "
        f"{report.ethernet[0].host_latency_us:g} µs each way in the host. The bound is what the "
        "calculation above gives for the same stream. Neither counts the host's own work."
    )
    yield md.table(
        "set | operation | key | >items | >a second: simulated | >bound | >on the CPU | faster",
        lines,
    )


def serial_counts(report: Report, rows: list[Row]) -> Iterator[str]:
    usual = compare.on_usual_core(rows)
    clocks = {name: row for (name, _), row in usual.items() if row.hardware}
    # Two operations may load the same key.
    once = {(entry.set, entry.instruction): entry for entry in report.link}
    yield "### Time over the serial link"
    yield (
        "Bytes and turns are counted on the virtual board, for one call with fresh coins. Their "
        f"times are calculated, with an assumed {TURN_MS} ms of USB latency for each turn. SMES's "
        "public key is left out: each megabyte takes 3.3 s."
    )
    yield md.table(
        "set | instruction | >in the core, µs | >bytes | >turns | >on the wire, µs | >with turns, "
        "µs",
        (
            [
                md.set_name(clocks[entry.set].set),
                md.code(entry.instruction),
                summary.fpga_time(clocks[entry.set], clocks[entry.set].us_of(entry.cycles)),
                md.count(entry.bytes),
                md.count(entry.turns),
                md.count(entry.wire_ms * 1000),
                md.count(entry.total_ms * 1000),
            ]
            for entry in once.values()
            if entry.set in clocks
        ),
    )


def section(report: Report, rows: list[Row]) -> Iterator[str]:
    model = Model(report, rows)
    usual = compare.on_usual_core(compare.by_trust(rows)).values()
    shown = (row for row in usual if row.set.name not in catalogue.UNPLOTTED)
    yield "## What a program gets over a link"
    yield (
        "These are µs for each item of a long run, with a fresh key wherever the core takes one "
        "with the request. **Bold** beats the fastest CPU code. A figure with "
        f"{SIMULATED} is simulated, and every other is calculated. Where no clock is named it is "
        "the core's routed one, which **a whole SoC need not reach**. The bytes leave out coins "
        "whose count varies, and a batch of SMES shares one pass of its public key."
    )
    yield md.table(f"link | the host | simulated, {SIMULATED} | calculated from", kinds(model))
    yield md.table(
        "set | operation | key | >bytes in / out | >CPU | >at the ports | "
        + " | ".join(f">{name}" for name in NAMES),
        (operation_line(contest, model) for row in shown if (contest := contests.sustained(row))),
    )
    yield from ethernet_streams(report, rows, model)
    yield from serial_counts(report, rows)
