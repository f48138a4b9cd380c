"""What every program of the core starts from: its set, its field, and the use of the lanes."""

from api.description import SECRET_BYTES
from api.schemes.hppk import HiddenRingSet
from rtl.hppk.assembler.barrett import Modulus
from rtl.hppk.assembler.isa import LANES
from rtl.hppk.assembler.program import Program
from rtl.hppk.assembler.routines import low_bits
from rtl.hppk.assembler.values import Number

# A key has two sides, (f, S_1, R_1) and (h, S_2, R_2). Code that makes or loads one works on both
# at once, each in two lanes. Everything else gives each lane a segment, and the whole key.
SIDES = (0b0011, 0b1100)
SIDE_LANE = (0, 2)
EACH_LANE = tuple(1 << lane for lane in range(LANES))


class SetProgram(Program):
    def __init__(self, entry: HiddenRingSet) -> None:
        super().__init__()
        self.set = entry
        self.field = Modulus.constant(self, entry.p)
        self.any_element = (1 << 8 * entry.w) - 1
        self.any_ring_element = (1 << 8 * entry.r) - 1
        self.any_sum = (1 << 8 * entry.sum_bytes) - 1

    def rounds(self, segments: int) -> list[list[int]]:
        """The lanes of each segment, by round. Spare lanes repeat a segment, and so fail alike."""
        counts = (min(LANES, segments - first) for first in range(0, segments, LANES))
        return [[sum(EACH_LANE[k::count]) for k in range(count)] for count in counts]

    def send_secret(self, rounds: list[Number]) -> None:
        """Output the first bytes of the segments' values."""
        for segment, offset in enumerate(range(0, SECRET_BYTES, self.set.w)):
            x, left = rounds[segment // LANES], SECRET_BYTES - offset
            if left < self.set.w:
                x = low_bits(self, x, 8 * left)
            size = min(left, self.set.w)
            self.send(x, size, segment % LANES, secret=True, last=size == left)

    def send_records(self, records: list[tuple[int, list[tuple[Number, int]]]]) -> None:
        """Output public records, each a lane and its numbers with their sizes."""
        pieces = [(lane, *piece) for lane, record in records for piece in record]
        for position, (lane, number, size) in enumerate(pieces, 1):
            self.send(number, size, lane, last=position == len(pieces))
