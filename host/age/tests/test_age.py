"""The plugin under the pinned age, against published answers, and on its own protocol."""

import base64
import json
import os
import re
import signal
import subprocess

import pytest

from api.link import Request
from host.tests.support import BUILD, DEVICES, ROOT, Workspace, run
from host.tests.test_first_steps import blocks, without_counts
from sim.board_tools import relay, virtual_board

AGE = ROOT / ".tools/age/bin"
PLUGIN = BUILD / "bin/age-plugin-pqaccel"
PATH = os.pathsep.join([str(PLUGIN.parent), str(AGE), os.defpath])
PLACES = {"sim": r"rtl \(sim\) in [1-9]\d+ cycles, after [1-9]\d+ for the key", "cpu": "cpu"}
MESSAGE = b"a backup\n" * 10_000
every_device = pytest.mark.parametrize("device", DEVICES)


def on(device):
    return {"PATH": PATH, "PQACCEL_DEVICE": device}


@pytest.fixture
def age(tmp_path):
    """Ann and Bob have keys, and `file` is for both. Ann's is also in `device`, for the plugin."""
    space = Workspace(tmp_path, AGE / "age")
    for name in "ann", "bob":
        run(AGE / "age-keygen", "-pq", "-o", tmp_path / name)
        space[f"{name}.pub"] = run(AGE / "age-keygen", "-y", tmp_path / name).stdout
    space["device"] = run(PLUGIN, "--identity", tmp_path / "ann").stdout
    space.run("-R bob.pub -R ann.pub -o file", input=MESSAGE)
    return space


# ---- With age ----


def test_the_manual_runs_as_printed(tmp_path):
    """Its `make install` is the real one, and only the page itself puts the plugin on PATH."""
    install = f"$(MAKE) -C {ROOT} BUILD={BUILD} --old-file=all install"
    (tmp_path / "Makefile").write_text(f"install:\n\t@{install}\n")
    (tmp_path / "backup.tar").write_bytes(MESSAGE)
    script = "".join(blocks("docs/use/age.md", "sh"))
    assert script.count("\ncmp ") == 3
    settings = {"PATH": f"{AGE}{os.pathsep}{os.environ['PATH']}", "HOME": str(tmp_path)}
    done = run("sh", "-ec", script, cwd=tmp_path, env=settings)
    (shown,) = blocks("docs/use/age.md", "text")
    assert without_counts(shown) in without_counts(done.stderr.decode())
    assert (tmp_path / "device-key.txt").stat().st_mode & 0o777 == 0o600


@every_device
def test_it_opens_what_age_encrypted_and_says_where(age, device):
    age.run("--armor -R ann.pub -o text", input=MESSAGE)
    for name in "file", "text":
        done = age.run(f"-d -i device {name}", env=on(device))
        assert done.stdout == MESSAGE
        assert re.search(f"decaps ran on {PLACES[device]}; X25519", done.stderr.decode())


@every_device
def test_age_alone_opens_what_it_encrypted(age, device):
    done = age.run("-e -i device -R bob.pub -o sent", input=MESSAGE, env=on(device))
    assert re.search(f"encaps ran on {PLACES[device]}; X25519", done.stderr.decode())
    assert age.run("-d -i ann sent").stdout == age.run("-d -i bob sent").stdout == MESSAGE


def test_age_refuses_to_mix_it_with_a_classic_recipient(age):
    run(AGE / "age-keygen", "-o", age.folder / "classic")
    age.fail("-e -i device -i classic -o sent", "post-quantum", status=1, env=on("cpu"))


def test_a_file_for_others_goes_to_the_next_identity(age):
    age.run("-R bob.pub -o other", input=MESSAGE)
    age.fail("-d -i device -o out other", "no identity matched", status=1, env=on("cpu"))
    assert age.run("-d -i device -i bob other", env=on("cpu")).stdout == MESSAGE


@pytest.mark.parametrize(
    ("device", "words"),
    [("fpga", "unknown device 'fpga'"), ("sim:hqc", "RTL is required"), ("serial:none", "none")],
)
def test_a_device_that_cannot_do_it_is_an_error(age, device, words):
    for line in "-d -i device -o out file", "-e -i device -o out file":
        age.fail(line, f"on the device '{device}'", words, status=1, env=on(device))


def test_it_works_where_it_was_installed(age, tmp_path):
    settings = f"BUILD={BUILD}", f"PREFIX={tmp_path}/prefix"
    run(
        "make", "-C", ROOT, "--old-file=all", "install", *settings, env={"PATH": os.environ["PATH"]}
    )
    programs = (tmp_path / "prefix").rename(tmp_path / "moved") / "bin"
    loaded = run(programs / PLUGIN.name, env={"LD_TRACE_LOADED_OBJECTS": "1"}).stdout.decode()
    assert loaded.count(f"{programs}/../lib") == 2 and str(ROOT) not in loaded
    assert age.run("-d -i device file", env={"PATH": str(programs)}).stdout == MESSAGE


# ---- Published answers ----


def answers(device, seed, coins, ct, info="00"):
    lines = run(BUILD / "host-tests/age-answers", device, seed, coins, ct, info).stdout.decode()
    return dict(line.split() for line in lines.splitlines())


@every_device
def test_the_answers_of_xwing(outside_vectors, device):
    cases = json.loads(outside_vectors("x-wing", "xwing.json").read_text())
    assert cases
    for case in cases:
        found = answers(device, case["seed"], case["eseed"], case["ct"])
        assert (found["pk"], found["ct"]) == (case["pk"], case["ct"])
        assert found["sent"] == found["received"] == case["ss"]


@every_device
def test_the_answer_of_hpke_for_the_suite_of_age(outside_vectors, device):
    cases = json.loads(outside_vectors("x-wing", "hpke-pq.json").read_text())
    (case,) = (c for c in cases if (c["kem_id"], c["kdf_id"], c["aead_id"]) == (0x647A, 1, 3))
    found = answers(device, case["skRm"], case["ikmE"], case["enc"], case["info"])
    assert (found["pk"], found["ct"]) == (case["pkRm"], case["enc"])
    assert (found["key"], found["nonce"]) == (case["key"], case["base_nonce"])


# ---- The protocol, where age does not take it ----


def encoded(data):
    return base64.b64encode(data).decode().rstrip("=")


def decoded(text):
    return base64.b64decode(text + "==")


def stanza(line, body=b""):
    text = encoded(body)
    return "\n".join(
        [f"-> {line}", *(text[at : at + 64] for at in range(0, len(text) + 1, 64)), ""]
    )


def anns_stanza(age):
    """Its ciphertext as text, and its body."""
    ct, body = re.findall(r"-> mlkem768x25519 (.*)\n(.*)", age["file"].decode("latin-1"))[1]
    return ct, decoded(body)


def request(age, *commands):
    identity = stanza(f"add-identity {age['device'].decode().strip()}")
    return "".join([identity, *commands, stanza("done"), stanza("ok") * 8]).encode()


def exchange(age, *commands, machine="identity-v1"):
    """The answers, without the message of where it ran."""
    given = request(age, *commands)
    said = run(PLUGIN, f"--age-plugin={machine}", input=given, env=on("cpu")).stdout.decode()
    found = [(line, decoded(body)) for line, body in re.findall(r"-> (.*)\n([^-]*)", said)]
    assert found.pop() == ("done", b"")
    return [answer for answer in found if answer[0] != "msg"]


def test_each_file_gets_one_key_and_unknown_stanzas_of_any_size_are_ignored(age):
    ct, body = anns_stanza(age)
    good = [stanza(f"recipient-stanza {file} mlkem768x25519 {ct}", body) for file in (0, 0, 2)]
    changed = stanza(f"recipient-stanza 1 mlkem768x25519 {ct}", bytes(32))
    large = stanza(f"recipient-stanza 0 other {'x ' * 50_000}x", bytes(48_000))
    first, second = exchange(age, large, stanza("grease a b", b"c"), *good[:2], changed, good[2])
    assert (first[0], second[0]) == ("file-key 0", "file-key 2")
    assert first[1] == second[1] and len(first[1]) == 16


def test_a_malformed_stanza_stops_its_own_file(age):
    ct, body = anns_stanza(age)
    good = [stanza(f"recipient-stanza {file} mlkem768x25519 {ct}", body) for file in (0, 1)]
    for words, data, cause in (
        ("", body, b"one argument"),
        (f" {ct} more", body, b"one argument"),
        (f" {ct[:-4]}", body, b"1120 bytes"),
        (f" {ct}{'A' * 4000}", body, b"1120 bytes"),
        (f" {ct[:-1]}B", body, b"1120 bytes"),  # a spare bit is set
        (f" {ct}", body[:-1], b"32 bytes"),
        (f" {ct}", body + bytes(48), b"32 bytes"),
    ):
        bad = stanza(f"recipient-stanza 0 mlkem768x25519{words}", data)
        error, key = exchange(age, stanza("recipient-stanza 0 X25519 a"), good[0], bad, good[1])
        assert (error[0], key[0]) == ("error stanza 0 2", "file-key 1") and cause in error[1]


def test_what_else_is_refused(age):
    ct, body = anns_stanza(age)
    good = stanza(f"recipient-stanza 0 mlkem768x25519 {ct}", body)
    weak = stanza(
        f"recipient-stanza 0 mlkem768x25519 {encoded(decoded(ct)[:-32] + bytes(32))}", body
    )
    identity = stanza(f"add-identity {age['device'].decode().strip()}")
    for machine, commands, kind, cause in (
        ("identity", [weak], "stanza 0 0", b"low order"),
        ("identity", [identity.replace("-1", "-1Q"), good], "identity 1", b"wrong length"),
        ("identity", [identity] * 64, "identity 64", b"at most 64"),
        ("identity", [good] * 1025, "internal", b"at most 1024"),
        ("identity", [stanza("recipient-stanza 1 a"), good], "internal", b"in order"),
        ("recipient", [stanza("add-recipient age1pqaccel1q")], "recipient 0", b"age1pq"),
        ("recipient", [stanza("wrap-file-key", bytes(17))], "internal", b"16 bytes"),
    ):
        ((line, text),) = exchange(age, *commands, machine=f"{machine}-v1")
        assert line == f"error {kind}" and cause in text


def test_a_broken_exchange_ends_with_its_cause():
    for given, words in (
        (b"-> add-identity", b"input ended"),
        (b"done\n\n", b"does not begin"),
        (b"-> done\r\n\r\n", b"not printable"),
        (b"-> a  b\n\n", b"empty word"),
        (b"-> a\nAA==\n", b"without padding"),
    ):
        done = run(PLUGIN, "--age-plugin=identity-v1", input=given, status=1)
        assert words in done.stderr and done.stdout == b""
    assert b"state machines" in run(PLUGIN, "--age-plugin=identity-v2", status=2).stderr


def test_a_signal_waits_until_the_board_is_zeroised(age):
    ct, body = anns_stanza(age)
    given = request(age, stanza(f"recipient-stanza 0 mlkem768x25519 {ct}", body))
    kinds = []

    def signal_at_the_first_secret(frame):
        kinds.append(frame.header["kind"])
        if kinds[-1] == Request.SDI:
            plugin.send_signal(signal.SIGTERM)
        return frame.raw

    with virtual_board("mlkem") as board, relay(board, signal_at_the_first_secret) as port:
        command = [PLUGIN, "--age-plugin=identity-v1"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, env=on(f"serial:{port}"), **pipes) as plugin:
            assert plugin.communicate(given, timeout=300)[0] == b""
    assert plugin.returncode == -signal.SIGTERM and kinds[-1] == Request.ZEROISE


# ---- Identity files ----


def test_identities_convert_both_ways_however_the_file_was_saved(age):
    text = (age["ann"] + age["bob"]).decode()
    native = "".join(re.findall(r"AGE-.*\n", text)).encode()
    for data in (
        text.encode(),
        text.replace("\n", "\r\n").encode("utf-16"),
        f"# Zoë's\n{text}".replace("\n", " \r\n\r\n\t").encode("utf-8-sig"),
        text.rstrip().encode(),
    ):
        converted = run(PLUGIN, "--identity", input=data).stdout
        assert converted.startswith(age["device"])
        assert run(PLUGIN, "--native", "-", input=converted).stdout == native


def test_a_file_that_is_no_identity_is_refused_with_the_cause(age):
    good = age["device"]
    for data, words in (
        (b"# nothing\n", b"holds no identity"),
        (good + run(AGE / "age-keygen").stdout, b"line 4: this identity is X25519 alone"),
        (good[:30] + (b"P" if good[30:31] == b"Q" else b"Q") + good[31:], b"checksum is wrong"),
        (good[:-3], b"cut short"),
        (age["ann.pub"], b"a recipient"),
        (age["file"], b"is encrypted"),
        (b"#" * (1 << 20) + b"\n", b"over 1 MiB"),
    ):
        age["given"] = data
        done = run(PLUGIN, "--identity", age.folder / "given", status=2)
        assert words in done.stderr and done.stdout == b""
    assert b"absent: No such file" in run(PLUGIN, "--identity", "absent", status=2).stderr
    terminal, screen = os.openpty()
    assert b"terminal" in run(PLUGIN, "--native", input=good, stdout=screen, status=2).stderr
    os.close(terminal)
    os.close(screen)
