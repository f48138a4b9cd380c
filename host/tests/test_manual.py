"""All that the command's help names is in the manual page."""

import re

from host.tests.support import COMMANDS, ROOT, Workspace, run

SOURCE = (ROOT / "host/cli/pqaccel.1.in").read_text()
PAGE = re.sub(r"\\f[BIR]", "", SOURCE).replace("\\-", "-")


def section(name):
    return re.search(rf"^\.SH {name}\n(.*?)^\.SH", PAGE, re.MULTILINE | re.DOTALL)[1]


def entries(name):
    headings = re.findall(r"^\.TP\n(.*)", section(name), re.MULTILINE)
    return {entry for heading in headings for entry in heading.split(", ")}


def help_text(*command):
    return run(COMMANDS["release"], *command, "--help").stdout.decode()


def synopses():
    names = re.findall(r"^  ([a-z]+) ", help_text().split("options:")[0], re.MULTILINE)
    assert "keygen" in names
    return {name: help_text(name) for name in names}


def test_every_command_with_its_arguments():
    usages = {re.search(r"pqaccel (.*) \[OPTION", text)[1] for text in synopses().values()}
    assert usages <= entries("COMMANDS")


def test_every_option_with_its_value():
    text = "".join([help_text(), *synopses().values()])
    options = set(re.findall(r"^  (--[\w-]+(?: [A-Z]+\b)?) ", text, re.MULTILINE))
    assert {"--pk F", "--version"} <= options <= entries("OPTIONS")


def test_every_device_and_exit_status():
    devices = re.sub(r"\(.*?\)", "", re.search(r"--device NAME +(.*)", help_text())[1])
    names = set(re.findall(r"[\w:\[\]]+", devices)) - {"or"}
    assert {"sim", "mmio:PATH"} <= names <= entries("DEVICES")
    statuses = re.findall(r"\b\d\b", help_text().split("exit status:")[1])
    assert set(statuses) == entries("EXIT STATUS")


def test_the_example_runs(tmp_path):
    space = Workspace(tmp_path, COMMANDS["release"])
    for line in re.findall(r"^pqaccel (.*)", section("EXAMPLES"), re.MULTILINE):
        space.run(f"{line} --device cpu")
    assert space["sent.bin"] == space["received.bin"] == space["opened.bin"]
