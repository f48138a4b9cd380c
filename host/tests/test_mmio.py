"""The mmio device: its driver on the Verilated wrapper, and its mapping on plain files."""

import fcntl
import os
import re
import struct
from pathlib import Path

import pytest

from api import registers
from api.protocol import IDENTITY_MAGIC, INSTRUCTION, Opcode
from api.sets import SETS
from host.tests.support import BUILD, COMMANDS, KEM, run

CASES = BUILD / "host-tests/mmio/cases"
SOURCE = (Path(__file__).parent / "mmio/wrapper_cases.c").read_text()
# The first set of each scheme on each core.
SET_NAMES = sorted({(s.core, s.scheme): s.name for s in reversed(SETS) if s.core}.values())
OPEN = f"decaps {KEM} --sk sk --ct ct --ss new --timeout 0.05 --device mmio:"


@pytest.mark.parametrize("set_name", SET_NAMES)
def test_the_wrapper_gives_the_bytes_of_the_cpu(set_name):
    run(CASES, "gives_the_bytes_of_the_cpu", set_name)


@pytest.mark.parametrize("name", re.findall(r"^TEST\((\w+)\)", SOURCE, re.MULTILINE))
def test_case(tmp_path, name):
    run(CASES, name, cwd=tmp_path)


def window(**changes):
    """The registers of an idle wrapper."""
    fields = {
        "ID": {"magic": IDENTITY_MAGIC, "version": registers.VERSION},
        "CONFIG": {"depth": 16},
        "STATE": {"idle": 1},
        "ROOM": {"pdi": 16},
    }
    data = bytearray(registers.WINDOW_BYTES)
    for name in fields | changes:
        register = registers.BY_NAME[name]
        value = register.layout.pack(**fields.get(name, {}) | changes.get(name, {}))
        struct.pack_into("<I", data, register.offset, value)
    return bytes(data)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "bar has 0 bytes, and the registers take 256"),
        (window()[:-1], "bar has 255 bytes"),
        (b"a user's own file" * 99, "bar is not a pqaccel core: its first register is 0x73752061"),
        (b"\xff" * 4096, "bar: the registers read as all ones"),
        (window(ID={"version": 2}), "bar has version 2 of the register map"),
        (window(CONFIG={"depth": 0}), "the CONFIG register has the impossible value"),
    ],
    ids=["empty", "short", "foreign", "gone", "version", "depth"],
)
def test_a_wrong_file_is_named_and_left_alone(cli, data, words):
    cli["bar"] = data
    cli.fail(OPEN + "bar", words, status=3)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"ROOM": {"sdi": 17}}, "the ROOM register has the impossible value 0x00001110"),
        ({"WAITING": {"pdo": 17}}, "the WAITING register has the impossible value"),
        ({"STATE": {"fault": 1}}, "an access was refused"),
        ({"STATE": {"idle": 0}}, "did not answer for 50 ms"),
        ({"WAITING": {"sdo": 16}}, "did not answer for 50 ms"),
    ],
)
def test_registers_that_make_no_sense(cli, changes, words):
    cli["bar"] = window(**changes)
    assert words in cli.run(OPEN + "bar", status=3).stderr.decode()


def test_the_mapping_reads_and_writes_the_file(cli):
    cli["bar"] = window()
    assert b"did not answer" in cli.run(OPEN + "bar", status=3).stderr
    expected = bytearray(window())
    identify = INSTRUCTION.pack(opcode=Opcode.IDENTIFY, batch=1)
    zeroise = registers.BY_NAME["CONTROL"].layout.pack(zeroise=1)
    for name, value in (("CONTROL", zeroise), ("PDI_LAST", identify >> 32)):
        struct.pack_into("<I", expected, registers.BY_NAME[name].offset, value)
    assert cli["bar"] == expected


def test_a_path_that_cannot_be_mapped(cli):
    (cli.folder / "folder").mkdir()
    os.mkfifo(cli.folder / "pipe")
    cli["resource2_wc"] = window()
    cli.fail(OPEN, "needs a path")
    cli.fail(OPEN + "absent", "cannot open absent: No such file", status=3)
    cli.fail(OPEN + "folder", "cannot open folder: Is a directory", status=3)
    cli.fail(OPEN + "pipe", "pipe is neither a UIO device nor a PCIe resource file", status=3)
    cli.fail(OPEN + "./resource2_wc", "without _wc", status=3)


@pytest.mark.parametrize("device", ["mmio:absent", "serial:absent"])
def test_the_benchmark_refuses_cycles_that_include_waits(cli, device):
    cli.fail(f"bench --device {device}", "needs the sim or cpu device", "waits for the host")


def test_a_file_in_use(cli):
    cli["bar"] = window()
    with (cli.folder / "bar").open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        cli.fail(OPEN + "bar", "bar is in use", status=3)


def test_a_file_without_permission(tmp_path):
    (tmp_path / "bar").write_bytes(window())
    (tmp_path / "bar").chmod(0o444)
    # File modes do not bind root, unless it gives up the capability.
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = (*unprivileged, COMMANDS["release"], "list", "--device", "mmio:bar")
    message = run(*command, cwd=tmp_path, status=3).stderr
    assert b"cannot open bar: Permission denied. It must be readable and writable" in message
