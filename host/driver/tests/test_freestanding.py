"""The driver and the manual's example, as `make driver-rv32` compiles them."""

import struct

from host.tests.support import BUILD, ROOT, run

SOURCES = [*(path.stem for path in (ROOT / "host/driver").glob("*.c")), "example"]
OBJECTS = [BUILD / "driver" / f"{name}.o" for name in SOURCES]
BINUTILS = ROOT / ".tools/build/bin/x86_64-conda-linux-gnu-"
ELF32, RISC_V = 1, 243


def test_the_objects_are_for_a_32_bit_risc_v():
    for path in OBJECTS:
        assert struct.unpack_from("<4xB13xH", path.read_bytes()) == (ELF32, RISC_V)


def test_it_needs_only_memcpy_and_memset():
    symbols = run(f"{BINUTILS}nm", "--portability", *OBJECTS).stdout.decode().splitlines()
    kinds = [line.split()[:2] for line in symbols if " " in line]
    needed = {name for name, kind in kinds if kind == "U"}
    defined = {name for name, kind in kinds if kind != "U"}
    assert "pqa_driver_collect" in needed
    assert needed - defined <= {"memcpy", "memset", "board_now_ms"}


def test_it_fits_a_small_system():
    def code_and_state(*objects):
        totals = run(f"{BINUTILS}size", "--totals", *objects).stdout.splitlines()[-1]
        code, data, zeroed = map(int, totals.split()[:3])
        return code, data + zeroed

    assert code_and_state(*OBJECTS[:-1])[1] == 0, "the driver has global state"
    # Firmware links the queue, as the example does, or direct requests. direct.c bounds its state.
    direct = [path for path in OBJECTS if path.stem in ("direct", "pieces")]
    code, state = code_and_state(*(path for path in OBJECTS if path not in direct))
    assert code <= 8192 and 0 < state <= 512
    assert code_and_state(*direct, BUILD / "driver/shapes.o")[0] <= 4096
