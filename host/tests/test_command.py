"""What the command does with good input."""

import json
import os
import resource
import subprocess

import pytest

from api import sets
from golden import model
from host.tests.support import COMMANDS, DEVICES, KEM, SIGNER, Workspace

PLACES = {"sim": "rtl", "cpu": "cpu"}


def check_report(done, set_name, operation, device):
    report = json.loads(done.stdout)
    assert (report["set"], report["op"], report["ran_on"]) == (set_name, operation, PLACES[device])
    if device == "cpu":
        assert "cycles" not in report and "key_load_cycles" not in report
    else:
        assert report["cycles"] > 0
        assert (report["key_load_cycles"] > 0) == (operation != "keygen")


@pytest.mark.parametrize("device", DEVICES)
def test_each_operation_matches_the_golden_model(cli, device):
    for set_name, operation, files, outputs in [
        (KEM, "keygen", "--pk pk.new --sk sk.new --coins coins --format raw", ["pk", "sk"]),
        (KEM, "encaps", "--pk pk --ct ct.new --ss ss.new --coins coins", ["ct", "ss"]),
        (KEM, "decaps", "--sk sk --ct ct --ss ss.new", ["ss"]),
        (SIGNER, "sign", "--sk ds.sk --in msg --sig sig.new", ["sig"]),
        (SIGNER, "verify", "--pk ds.pk --in msg --sig sig", []),
    ]:
        done = cli.run(f"--device={device} {operation} {set_name.upper()} {files} --json")
        check_report(done, set_name, operation, device)
        for name in outputs:
            assert cli[f"{name}.new"] == cli[name]
            (cli.folder / f"{name}.new").unlink()


def test_sim_is_the_default_and_the_result_says_where_it_ran(cli):
    assert b"ran on rtl in " in cli.run(f"decaps {KEM} --sk sk --ct ct --ss out").stdout
    assert b"ran on cpu" in cli.run(f"decaps {KEM} --sk sk --ct ct --ss again --device cpu").stdout


@pytest.mark.parametrize(("set_name", "label"), [(KEM, b"broken"), ("mppk-115", b"research")])
def test_keygen_takes_fresh_coins_and_warns_in_one_line(cli, set_name, label):
    (warning,) = cli.run(f"keygen {set_name} --pk a.pk --sk a.sk").stderr.splitlines()
    assert b"warning" in warning and label in warning
    first = cli["a.sk"]
    cli.run(f"keygen {set_name} --pk a.pk --sk a.sk --force --coins /dev/urandom")
    second = cli["a.sk"]
    cli.run(f"keygen {set_name} --pk a.pk --sk a.sk --force")
    assert len({first, second, cli["a.sk"]}) == 3
    assert not [name for name in cli.contents() if name.startswith(".")]


def test_secrets_are_private_whatever_the_umask_or_the_old_file(cli):
    cli["old"] = b"readable"
    cli.run(f"keygen {KEM} --pk a.pk --sk a.sk --trace a.vcd", umask=0)
    cli.run(f"encaps {KEM} --pk a.pk --ct a.ct --ss old --force", umask=0o022)
    modes = [cli.mode(name) for name in ("a.pk", "a.ct", "a.sk", "a.vcd", "old")]
    assert modes == [0o666, 0o644, 0o600, 0o600, 0o600]


def test_a_trace_shows_the_run_and_is_kept_after_a_refusal(cli):
    cli.run(f"decaps {KEM} --sk sk --ct ct --ss out --trace run.vcd")
    first_word = int.from_bytes(cli["ss"][:8], "little")
    assert b"sdo_data_o" in cli["run.vcd"] and f"{first_word:b} ".encode() in cli["run.vcd"]
    cli["zero"] = bytes(len(cli["ct"]))
    cli.run(f"decaps {KEM} --sk sk --ct zero --ss none --trace refused.vcd", status=1)
    assert b"$enddefinitions" in cli["refused.vcd"] and "none" not in cli.contents()


def test_standard_streams_and_devices(cli):
    assert cli.run(f"decaps {KEM} --sk - --ct ct --ss -", input=cli["sk"]).stdout == cli["ss"]
    assert cli.run(f"decaps {KEM} --sk sk --ct ct --ss /dev/stdout").stdout == cli["ss"]
    cli.run(f"verify {SIGNER} --pk ds.pk --in - --sig sig", input=cli["msg"])
    cli.run(f"encaps {KEM} --pk pk --ct /dev/null --ss /dev/null --json")


def test_a_symbolic_link_is_followed_and_kept(cli):
    cli["real"] = b"old"
    (cli.folder / "link").symlink_to("real")
    cli.run(f"decaps {KEM} --sk sk --ct ct --ss link --force")
    assert (cli.folder / "link").is_symlink() and cli["real"] == cli["ss"]


HEX_FORMS = {
    "plain": lambda data: data.hex().encode(),
    "upper case in CRLF lines": lambda data: (
        data.hex("\n", 16).upper().replace("\n", "\r\n").encode()
    ),
    "spaced with a mark": lambda data: f"\n\t{data.hex(' ')} \r".encode("utf-8-sig"),
    "colons": lambda data: data.hex(":").encode(),
    "a C list": lambda data: ", ".join(f"0x{byte:02X}" for byte in data).encode(),
    "no-break spaces": lambda data: data.hex(" ").replace(" ", "\xa0").encode(),
    "UTF-16": lambda data: f"{data.hex()}\r\n".encode("utf-16"),
    "UTF-16 without a mark": lambda data: data.hex().encode("utf-16-be"),
}


@pytest.mark.parametrize("form", HEX_FORMS)
def test_hex_text_is_accepted(cli, form):
    for name in ("sk", "ct", "ds.pk", "sig"):
        cli[name] = HEX_FORMS[form](cli[name])
    assert cli.run(f"decaps {KEM} --sk sk --ct ct --ss - --device cpu").stdout == cli["ss"]
    cli.run(f"verify {SIGNER} --pk ds.pk --in msg --sig sig --device cpu")


def test_a_ciphertext_that_reads_as_text_is_still_raw(cli):
    cli["ct"] = b"a" * len(cli["ct"])
    expected = model.decaps(KEM, cli["sk"], cli["ct"]).ss
    assert cli.run(f"decaps {KEM} --sk sk --ct ct --ss -").stdout == expected


@pytest.mark.parametrize("length", [0, 65536, 65537, 200_000])
@pytest.mark.parametrize("device", DEVICES)
def test_messages_of_any_length(cli, device, length):
    cli["msg"] = os.urandom(length)
    cli.run(f"sign {SIGNER} --sk ds.sk --in msg --sig sig --force --device {device}")
    assert cli["sig"] == model.sign(SIGNER, cli["ds.sk"], cli["msg"]).sig
    cli.run(f"verify {SIGNER} --pk ds.pk --in msg --sig sig --device {device}")


def test_a_message_larger_than_memory(tmp_path):
    limit = 64 << 20
    cli = Workspace(tmp_path, COMMANDS["release"])
    with (tmp_path / "large").open("wb") as large:
        large.truncate(4 * limit)
    cli.run(f"keygen {SIGNER} --pk pk --sk sk")
    confined = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit))}
    cli.run(f"sign {SIGNER} --sk sk --in large --sig sig --device cpu", **confined)
    cli.run(f"verify {SIGNER} --pk pk --in large --sig sig --device cpu", **confined)


@pytest.mark.parametrize("device", DEVICES)
def test_list(cli, device):
    listed = json.loads(cli.run(f"list --json --device {device}").stdout)
    assert [row["name"] for row in listed] == [entry.name for entry in sets.SETS]
    table = cli.run(f"list --device {device}").stdout.decode().splitlines()
    for row, entry, line in zip(listed, sets.SETS, table[1:], strict=False):
        assert row["security"] == entry.scheme.security
        assert row["public_key_bytes"] == entry.public_key_bytes
        assert row["core"] == entry.core
        has_keygen = entry.core in ("hppk", "smes", "mlkem", "mldsa", "hqc", "ntru")
        in_rtl = row["operations"][not has_keygen :] if entry.core else []
        assert row["rtl_operations"] == (in_rtl if device == "sim" else [])
        assert line.split()[:3] == [entry.name, row["security"], str(entry.public_key_bytes)]
        assert line.endswith(" ".join(row["rtl_operations"]) or row.get("no_core_note", "none"))


def test_help_and_version(cli):
    assert b"decaps SET --sk F --ct F --ss F" in cli.run("--help").stdout
    assert b"--coins" in cli.run("keygen -h").stdout
    assert cli.run("--version").stdout.startswith(b"pqaccel 0.")


def test_a_closed_standard_stream_never_becomes_a_key_file(cli):
    def close_streams():
        os.close(1)
        os.close(2)

    streams = {"stdout": subprocess.DEVNULL, "preexec_fn": close_streams}
    cli.run(f"keygen {KEM} --pk a.pk --sk a.sk --coins coins --format raw", **streams)
    assert (cli["a.pk"], cli["a.sk"]) == (cli["pk"], cli["sk"])
