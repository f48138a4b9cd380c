"""The AXI4-Lite registers. The SystemVerilog, C and docs/integrate/soc.md follow this file.

These numbers are a public interface: add to them, and never change or reuse one.
"""

from typing import Literal, NamedTuple

from api.protocol import IDENTITY_MAGIC, Layout
from api.protocol import Field as Bits

VERSION = 1
WINDOW_BYTES = 256
WIDTH = 32


class Field(NamedTuple):
    name: str
    lsb: int
    width: int
    meaning: str


class Register(NamedTuple):
    name: str
    offset: int
    access: Literal["r", "w", "rw"]
    meaning: str = ""
    fields: tuple[Field, ...] = ()  # bits outside them are reserved, and zero

    @property
    def layout(self) -> Layout:
        return Layout(**{field.name: Bits(field.lsb, field.width) for field in self.fields})


def _flags(**meanings: str) -> tuple[Field, ...]:
    return tuple(Field(name, bit, 1, text) for bit, (name, text) in enumerate(meanings.items()))


_ID = (
    Field("core", 0, 8, "the core's number, as `IDENTIFY` gives it; 0 if its folder has none"),
    Field("version", 8, 8, f"of this map: {VERSION}"),
    Field("magic", 16, 16, f"{IDENTITY_MAGIC:#x}"),
)
_CONFIG = (
    Field("depth", 0, 8, "the 64-bit words that each FIFO holds"),
    Field("has_kdi", 8, 1, "the core has that stream"),
)
_CONTROL = _flags(
    abort="abort the core, wipe the FIFOs and clear `fault`",
    zeroise="the same, and wipe the keys",
    clear_fault="clear `fault`",
)
_STATE = _flags(
    idle="no instruction is running or queued, and no wipe is under way",
    done="a status word waits in the `pdo` FIFO",
    blocked="an output FIFO is full",
    starved="the core is at work, and ready for a word from an empty FIFO",
    fault="an access was refused",
)
_ROOM = tuple(
    Field(name, 8 * number, 8, f"the words that `{name}` can take")
    for number, name in enumerate(("pdi", "sdi", "rdi", "kdi"))
)
_WAITING = (
    Field("pdo", 0, 8, "the words in the `pdo` FIFO"),
    Field("pdo_ends", 8, 1, "the newest of them is the status word"),
    Field("sdo", 16, 8, "the words in the `sdo` FIFO"),
    Field("sdo_ends", 24, 1, "the newest of them ends its packet"),
)

REGISTERS = (
    Register("ID", 0x00, "r", fields=_ID),
    Register("CONFIG", 0x04, "r", fields=_CONFIG),
    Register("CONTROL", 0x08, "w", fields=_CONTROL),
    Register("STATE", 0x0C, "r", fields=_STATE),
    Register("IRQ_ENABLE", 0x10, "rw", "the bits of `STATE` that raise `irq`; 0 after reset"),
    Register("ROOM", 0x14, "r", fields=_ROOM),
    Register("WAITING", 0x18, "r", fields=_WAITING),
    Register("IN_LOW", 0x1C, "w", "bits 31:0 of the next word, for any input"),
    Register("PDI_HIGH", 0x20, "w", "bits 63:32; sends the word on `pdi`"),
    Register("PDI_LAST", 0x24, "w", "the same, and ends the packet"),
    Register("SDI_HIGH", 0x28, "w", "bits 63:32; sends the word on `sdi`"),
    Register("SDI_LAST", 0x2C, "w", "the same, and ends the packet"),
    Register("RDI_HIGH", 0x30, "w", "bits 63:32; sends the word on `rdi`"),
    Register("KDI_HIGH", 0x38, "w", "bits 63:32; sends the word on `kdi`"),
    Register("KDI_LAST", 0x3C, "w", "the same, and ends the packet"),
    Register("PDO_LOW", 0x40, "r", "bits 31:0 of the oldest word of `pdo`"),
    Register("PDO_HIGH", 0x44, "r", "bits 63:32; removes the word"),
    Register("SDO_LOW", 0x48, "r", "bits 31:0 of the oldest word of `sdo`"),
    Register("SDO_HIGH", 0x4C, "r", "bits 63:32; removes the word"),
)
BY_NAME = {register.name: register for register in REGISTERS}
