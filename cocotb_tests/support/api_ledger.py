"""Follows the requests of a stream through a core's ports, and holds the core to the protocol."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from api.packets import PUBLIC_OUTPUT, SECRET_OUTPUT, Request, unframe
from api.protocol import STATUS, Cause, Opcode, Outcome


@dataclass(frozen=True)
class Reply:
    cause: Cause
    coin_bytes: int
    cycles: int  # as measured at the ports, and found equal to the status word's count
    public: bytes  # the field on pdo
    secret: bytes  # the field on sdo
    # Edges, counted from the start of the stream.
    began: int = field(default=0, compare=False)  # it took the instruction word
    ended: int = field(default=0, compare=False)  # it first saw the status
    coin_words: int = field(default=0, compare=False)  # taken from rdi, used or not


def span(replies: Sequence[Reply]) -> int:
    """The cycles from a stream's first instruction word to its last status."""
    return replies[-1].ended - replies[0].began


def most_in_flight(replies: Sequence[Reply]) -> int:
    return max(
        sum(other.began <= reply.began < other.ended for other in replies) for reply in replies
    )


def framed(packets: Request) -> dict[str, list[int]]:
    """The packets that an instruction has, by their streams."""
    streams = {"pdi": packets.pdi, "sdi": packets.sdi, "kdi": packets.kdi}
    return {name: words for name, words in streams.items() if words}


class Flight:
    """A request from its instruction word until its status is taken."""

    def __init__(self, packets: Request, began: int) -> None:
        self.packets, self.began = packets, began
        self.ended: int | None = None
        self.unread = Counter({name: len(words) for name, words in framed(packets).items()})
        self.coin_words = 0

    @property
    def is_read(self) -> bool:
        return not self.unread.total()


class Ledger:
    """The driver reports each word that moves, and each method asserts that it was due."""

    def __init__(self, requests: Sequence[Request]) -> None:
        self.waiting = deque(requests)
        self.flights: deque[Flight] = deque()
        self.replies: list[Reply] = []

    def took(self, stream: str, now: int) -> None:
        if stream == "pdi" and not (self.flights and self.flights[-1].unread["pdi"]):
            self._begin(now)
        assert self.flights, f"{stream} is read while the core is idle"
        youngest = self.flights[-1]
        if stream == "rdi":
            youngest.coin_words += 1
        else:
            assert youngest.unread[stream], f"{stream} is read beyond its request's packet"
            youngest.unread[stream] -= 1

    def _begin(self, now: int) -> None:
        if self.flights:
            assert self.flights[-1].packets.overlaps, "an instruction is taken too early"
            assert self.flights[-1].is_read, "an instruction is taken before the last one's input"
        self.flights.append(Flight(self.waiting.popleft(), now))

    def saw_output(self) -> None:
        assert self.flights, "a word is offered while the core is idle"
        assert self.flights[0].is_read, "a word is offered before its request's input has ended"

    def saw_status(self, now: int) -> None:
        if self.flights[0].ended is None:
            self.flights[0].ended = now

    def took_status(self, pdo: Sequence[int], sdo: Sequence[int]) -> None:
        flight = self.flights.popleft()
        assert flight.ended is not None
        cycles = flight.ended - max(flight.began, self.replies[-1].ended if self.replies else 0)
        *public, word = pdo
        status = STATUS.unpack(word)
        cause = Cause(status["cause"])
        assert status["outcome"] == (Outcome.FAILURE if cause else Outcome.SUCCESS)
        assert status["cycles"] == cycles, f"the status counts {status['cycles']}, not {cycles}"

        public_kind = secret_kind = None
        if not cause:
            instruction = flight.packets.instruction
            opcode = Opcode(instruction["opcode"])
            public_kind = PUBLIC_OUTPUT.get(opcode)
            secret_kind = None if instruction["keep_key"] else SECRET_OUTPUT.get(opcode)
        self.replies.append(
            Reply(
                cause=cause,
                coin_bytes=status["coin_bytes"],
                cycles=cycles,
                public=unframe(public, public_kind),
                secret=unframe(sdo, secret_kind),
                began=flight.began,
                ended=flight.ended,
                coin_words=flight.coin_words,
            )
        )
