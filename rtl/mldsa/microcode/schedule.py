"""Splits a sequential program among the core's threads, and works out who must wait for whom.

Each thread runs its own operations in order, and counts those that are complete. An operation says
what it reads and writes. It then waits for the counts that make the threads' joint effect that of
the sequential program, so no schedule depends on a latency. It waits only for operations that come
before it in that program, so the waits cannot deadlock.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

LARGEST_COUNT = 127  # of pqa_mldsa_control_pkg's count_t


class Counter(Enum):
    """What an instruction can wait for. The first four are the threads."""

    MOVER = auto()
    DRAINER = auto()
    CODEC = auto()
    FRAMES = auto()
    OPERANDS = auto()  # frames whose operands have been read
    MATRIX = auto()  # rows that have been expanded
    HINTS = auto()  # hints that have been decoded


THREADS = (Counter.MOVER, Counter.DRAINER, Counter.CODEC, Counter.FRAMES)
# An operation's fields, by their names in pqa_mldsa_control_pkg. Those left out are zero.
Fields = Mapping[str, int | str]


@dataclass(frozen=True)
class Effect:
    """A part of an operation, which is over when `counter` counts it.

    To use a unit or a memory's port is to write it.
    """

    counter: Counter
    reads: Collection[Hashable] = ()
    writes: Collection[Hashable] = ()


@dataclass(frozen=True)
class Event:
    """The end of an effect."""

    order: int
    thread: Counter
    counter: Counter
    count: int
    implies: Mapping[Counter, int] = field(compare=False)  # the least counts at that moment


@dataclass(frozen=True)
class Instruction:
    """Waits until a counter has reached a count, and then issues its operation, if it has one."""

    counter: Counter = Counter.MOVER
    count: int = 0
    operation: Fields | None = None
    ends: bool = False


class Schedule:
    """One block of straight-line code. The threads start it together, with all counts at zero."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self._code: dict[Counter, list[Instruction]] = {thread: [] for thread in THREADS}
        self._counts = dict.fromkeys(Counter, 0)
        self._seen = {thread: dict.fromkeys(Counter, 0) for thread in THREADS}
        self._writer: dict[Hashable, Event] = {}
        self._readers: defaultdict[Hashable, list[Event]] = defaultdict(list)

    def issue(
        self, thread: Counter, fields: Fields, *effects: Effect, after: Iterable[Event] = ()
    ) -> Event:
        """Add an operation, and return the end of its last effect."""
        needs = {*after, *(event for effect in effects for event in self._hazards(thread, effect))}
        *earlier, last = self._waits(thread, needs) or [Instruction()]
        self._code[thread] += [*earlier, Instruction(last.counter, last.count, fields)]
        for effect in effects:
            self._record(thread, effect)
        return self.events[-1]

    def code(self, thread: Counter) -> list[Instruction]:
        """A thread's instructions. The last waits for the last effect that the thread caused."""
        own = [event for event in self.events if event.thread is thread]
        counts = {event.counter: event.count for event in own}
        *earlier, last = [Instruction(*wait) for wait in counts.items()] or [Instruction()]
        return [*self._code[thread], *earlier, Instruction(last.counter, last.count, ends=True)]

    def _hazards(self, thread: Counter, effect: Effect) -> Iterable[Event]:
        yield from (self._writer[place] for place in effect.reads if place in self._writer)
        # A thread is a pipeline that writes last, so it cannot overtake its own reads or writes.
        for place in effect.writes:
            users = [*self._readers[place], self._writer.get(place)]
            yield from (event for event in users if event and event.thread is not thread)

    def _waits(self, thread: Counter, needs: Iterable[Event]) -> list[Instruction]:
        """The fewest waits that cover `needs`, with the likeliest to be long at the end."""
        seen = self._seen[thread]
        waits = []
        for event in sorted(needs, key=lambda event: event.order, reverse=True):
            if seen[event.counter] < event.count:
                waits.append(Instruction(event.counter, event.count))
                seen.update({name: max(seen[name], n) for name, n in event.implies.items()})
        return waits[::-1]

    def _record(self, thread: Counter, effect: Effect) -> None:
        count = self._counts[effect.counter] = self._counts[effect.counter] + 1
        if count > LARGEST_COUNT:
            raise ValueError(f"a block counts more than {LARGEST_COUNT} of {effect.counter.name}")
        implies = {**self._seen[thread], effect.counter: count}
        event = Event(len(self.events), thread, effect.counter, count, implies)
        self.events.append(event)
        for place in effect.reads:
            self._readers[place].append(event)
        for place in effect.writes:
            self._writer[place] = event
            self._readers[place] = []
