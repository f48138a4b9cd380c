"""The encodings in the pages of the hardware API and of both links are those of api/."""

import re
from pathlib import Path

import pytest

from api import ethernet, link, protocol
from api.packets import INPUTS, PUBLIC_OUTPUT, SECRET_OUTPUT, request
from api.protocol import HEADER, STATUS, Opcode, Outcome, Segment

DOCS = Path(__file__).parent.parent / "docs" / "integrate"
PAGES = "hardware-api.md", "serial-link.md", "ethernet.md"
PAGE = "".join((DOCS / name).read_text() for name in PAGES)
LINK_LAYOUTS = link.LAYOUTS | ethernet.LAYOUTS


def table(heading):
    """The rows of the table whose first column has this heading, as lists of cells."""
    (body,) = re.findall(rf"^\| {heading} \|.*\n\|[-|]+\n((?:\|.*\n)+)", PAGE, re.MULTILINE)
    return [
        [cell.strip().replace("`", "") for cell in row.split("|")[1:-1]]
        for row in body.splitlines()
    ]


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("opcode", Opcode),
        ("segment type", Segment),
        ("outcome", Outcome),
        ("cause", protocol.Cause),
        ("core", protocol.Core),
        ("kind", link.Request),
        ("signal", ethernet.Signal),
    ],
)
def test_values(heading, values):
    assert [(row[0], int(row[1])) for row in table(heading)] == [(v.name, v) for v in values]


@pytest.mark.parametrize("word", ["instruction", "header", "status", "identity", *LINK_LAYOUTS])
def test_layouts(word):
    fields = (LINK_LAYOUTS.get(word) or getattr(protocol, word.upper())).fields
    assert [row[:2] for row in table(f"{word} field")] == [
        [name, f"{lsb + width - 1}:{lsb}" if width > 1 else str(lsb)]
        for name, (lsb, width) in fields.items()
    ]


def test_fields_of_each_opcode():
    for name, _, _, *cells in table("opcode"):
        listed = [[Segment[kind] for kind in re.findall("[A-Z_]{2,}", cell)] for cell in cells]
        opcode = Opcode[name]
        outputs = [
            [kinds[opcode]] if opcode in kinds else [] for kinds in (PUBLIC_OUTPUT, SECRET_OUTPUT)
        ]
        assert listed == [list(INPUTS.get(opcode, ())), *outputs]


def test_fields_of_a_request_that_brings_its_key():
    listed = {
        Opcode[name]: [[Segment[kind] for kind in re.findall("[A-Z_]+", cell)] for cell in cells]
        for name, *cells in table("with `with_key`")
    }
    shapes = {opcode: shape.with_key() for opcode, shape in protocol.SHAPES.items() if shape.key}
    assert listed == {
        opcode: [list(shape.pdi), [shape.sdi] if shape.sdi else []]
        for opcode, shape in shapes.items()
    }


def test_constants():
    for text in (
        f"| {protocol.IDENTITY_MAGIC:#x} |",
        f"the protocol's version, {protocol.VERSION} |",
        f"`IDENTITY` has {protocol.IDENTITY_BYTES} bytes",
        f"at {protocol.SEGMENT_BYTES:,} bytes",
        f"| {protocol.DRAW_LIMIT} draws",
        f"| {link.REQUEST_SYNC:#x} |",
        f"| {link.REPLY_SYNC:#x} |",
        f"the link's version, {link.VERSION} |",
        f"up to {link.MOST_WORDS} more words",
        f"{link.FILLER_BYTES:,} bytes of {link.FILLER:#x}",
        f"After {link.SILENCE_SECONDS} seconds with no intact request",
        f"{link.PATIENCE_CYCLES:,} cycles after the request",
    ):
        assert text in PAGE


def test_the_numbers_of_the_ethernet_link():
    assert {name: int(bit) for name, bit, _ in table("tag")} == ethernet.TAGS
    sizes = {name: int(words.replace(",", "")) for name, words in table("buffer")}
    assert sizes == {**ethernet.INPUT_WORDS, "output": ethernet.OUTPUT_WORDS}
    for text in (
        f"UDP port {ethernet.PORT},",
        f"more than {ethernet.MOST_BYTES:,} bytes",
        f"up to {ethernet.MOST_REPLY_WORDS} words of output, in groups of {ethernet.GROUP_WORDS}.",
        f"| {ethernet.COMMAND_SYNC:#x} |",
        f"| {ethernet.ANSWER_SYNC:#x} |",
        f"| 23:16 | the link's version, {ethernet.VERSION} |",
        f"A tag has {ethernet.TAG_BITS} bits",
        f"silent for {ethernet.GRACE_SECONDS} to {ethernet.GRACE_SECONDS + 1} seconds",
        f"| {link.SILENCE_SECONDS} seconds without a request",
        f"until {ethernet.PATIENCE_CYCLES:,} cycles after",
    ):
        assert text in PAGE


def test_example():
    assert [int(row[1], 16) for row in table("stream") if row[1] != "the secret"] == [
        *request(Opcode.DECAPS, 5, bytes(range(12))).pdi,
        HEADER.pack(kind=Segment.SECRET, end_of_type=1, last_segment=1, length=8),
        STATUS.pack(outcome=Outcome.SUCCESS, cycles=100),
    ]
