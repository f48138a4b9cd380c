"""The register map is sound, and docs/integrate/soc.md shows it."""

from pathlib import Path

from api import generate_registers, registers


def test_nothing_overlaps():
    offsets = [register.offset for register in registers.REGISTERS]
    assert offsets == sorted(set(offsets) & set(range(0, registers.WINDOW_BYTES, 4)))
    for register in registers.REGISTERS:
        bits = [bit for f in register.fields for bit in range(f.lsb, f.lsb + f.width)]
        assert bits == sorted(set(bits) & set(range(registers.WIDTH)))
        assert bits[:1] in ([], [0])


def test_the_page_has_the_table():
    page = (Path(__file__).parent.parent / "docs/integrate/soc.md").read_text()
    table = generate_registers.table()
    assert f"\n\n{table}\n\n" in page, "`python3 -m api.generate_registers` prints today's table"
