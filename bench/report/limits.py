"""The section on how far each core is from the most that the chip could do."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from api.sets import BY_NAME
from bench.report import catalogue, compare, work
from bench.report import markdown as md
from bench.report.compare import Row


class Limit(NamedTuple):
    row: Row
    work: work.Work
    least_cycles: float
    cycles: float  # for an item of a stream with one key, or for one call if there is no stream

    @property
    def distance(self) -> float:
        return self.cycles / self.least_cycles


def limit_of(row: Row) -> Limit | None:
    counts = work.of(BY_NAME[row.set.name])
    least = counts and counts.least_cycles(row.operation)
    if not (counts and least and row.hardware):
        return None
    return Limit(row, counts, least, row.hardware.batch_cycles or row.hardware.cycles)


def flat(row: Row) -> dict[str, Any]:
    """The row's columns in operations.csv."""
    limit = limit_of(row)
    return {
        "limit": limit and limit.work.resource.name,
        "limit_cycles": limit and round(limit.least_cycles, 4),
        "limit_distance": limit and round(limit.distance, 4),
    }


def grouped(limits: Iterable[Limit], key: Callable[[Limit], object]) -> Iterable[list[Limit]]:
    groups: dict[object, list[Limit]] = {}
    for limit in limits:
        groups.setdefault(key(limit), []).append(limit)
    return groups.values()


def core_line(limits: list[Limit]) -> list[str]:
    def end(limit: Limit) -> str:
        return f"{md.times(limit.distance)}: {md.code(limit.row.set.name)} {limit.row.operation}"

    nearest, *_ = ranked = sorted(limits, key=lambda limit: limit.distance)
    resource, routed = nearest.work.resource, nearest.row.routed
    taken = md.count(getattr(routed, resource.field, None)) + md.age(routed)
    share = f"{taken} of {resource.blocks}"
    return [md.code(nearest.row.core), resource.name, share, end(nearest), end(ranked[-1])]


def operation_line(limits: list[Limit]) -> list[str]:
    first = limits[0].row
    figures = [
        (
            md.count(limit.work.amounts[first.operation]),
            md.number(limit.least_cycles),
            md.count(limit.cycles),
            md.times(limit.distance),
        )
        for limit in limits
    ]
    return [
        md.code(first.core),
        " / ".join(md.code(limit.row.set.name) for limit in limits) + first.set.warning,
        first.operation,
        *(" / ".join(column) for column in zip(*figures, strict=True)),
    ]


def section(rows: list[Row]) -> Iterator[str]:
    limits = [limit for row in compare.by_trust(rows) if (limit := limit_of(row))]
    if not limits:
        return
    supply = " or ".join(f"{each.per_cycle:,} {each.unit}" for each in (work.DSP, work.RAM))
    yield "## Distance from the chip's limit"
    yield (
        f"In a cycle, the LFE5U-85F can give {supply} from block RAM. An operation's *limit* is "
        "the cycles in which the whole chip would do its main arithmetic, with no block ever idle. "
        "Its *distance* is the simulated cycles for an item of a stream with one key, over that "
        "limit. The limit is calculated. It holds for the core's method, and leaves out hashing, "
        "control, the ports and routing, so no real design reaches it."
    )
    yield md.table(
        "core | limited by | >blocks that it has | nearest to the limit | furthest from it",
        map(core_line, grouped(limits, lambda limit: limit.row.core)),
    )
    shown = (limit for limit in limits if limit.row.set.name not in catalogue.UNPLOTTED)
    groups = grouped(shown, lambda each: (each.row.core, each.row.set.scheme, each.row.operation))
    yield md.table(
        "core | sets | operation | >work: products or bits | >limit, cycles | >simulated cycles "
        "| >distance",
        map(operation_line, groups),
    )
    yield "The work is counted so, in the symbols of each scheme's formats:"
    yield md.table(
        "scheme | work",
        (
            [
                ", ".join(dict.fromkeys(limit.row.set.scheme for limit in group)),
                f"{group[0].work.counted}.",
            ]
            for group in grouped(limits, lambda limit: limit.work.counted)
        ),
    )
