"""The `openssl` command with the provider, against the same command without it."""

import json
import re
import signal

import pytest

from host.provider.tests.support import (
    HYBRID,
    KEMS,
    MODULE,
    OLDEST_OPENSSL,
    SIGNERS,
    read_log,
)
from host.tests.support import COMMANDS
from sim.board_tools import virtual_board

REQUEST = b"GET / HTTP/1.0\r\n\r\n"
KEYGEN = "genpkey -algorithm ML-KEM-768 -out new.pem"


def steps(log):
    """Checks that each ran on RTL, and that its core counted cycles for it."""
    assert all(entry.ran_on == "rtl" and entry.cycles > 0 for entry in log)
    return [f"{entry.operation} {entry.set}" for entry in log]


def certify(openssl, algorithm="ML-DSA-65"):
    openssl.run(
        f"req -x509 -newkey {algorithm} -noenc -subj /CN=test -keyout key.pem -out cert.pem"
    )


def test_it_offers_only_the_standard_schemes_under_openssls_names(ours):
    listed = ours.run("list -key-managers")
    names = {by: set(re.findall(f"IDs: (.*) @ {by}", listed)) for by in ("pqaccel", "default")}
    assert names["pqaccel"] < names["default"]
    assert len(names["pqaccel"]) == len((*KEMS, HYBRID, *SIGNERS))
    assert "ML-KEM on sim, ML-DSA on sim" in ours.run("list -providers -verbose")


@pytest.mark.parametrize("name", KEMS + SIGNERS)
def test_a_seed_gives_openssls_own_key_files(stock, ours, name):
    seed = bytes(range(64 if name in KEMS else 32)).hex()
    line = f"genpkey -algorithm {name} -pkeyopt hexseed:{seed} -outpubkey /dev/stderr"
    assert ours.run(line) == stock.run(line)
    assert steps(ours.take_log()) == [f"keygen {name.lower()}"]


@pytest.mark.parametrize("form", ["seed-priv", "seed-only", "priv-only"])
def test_pkeyutl_takes_every_form_of_key_to_the_device(stock, ours, form):
    for name, file in ("ML-KEM-768", "kem.pem"), ("ML-DSA-44", "dsa.pem"):
        formats = f"-provparam {name[:6].lower()}.output_formats={form}"
        stock.run(f"genpkey -algorithm {name} -provider default {formats} -out {file}")
    for sender, receiver in (ours, stock), (stock, ours):
        sender.run("pkeyutl -encap -inkey kem.pem -out ct -secret sent")
        receiver.run("pkeyutl -decap -inkey kem.pem -in ct -secret found")
        assert stock["sent"] == stock["found"] != b""
        signed = "-inkey dsa.pem -in ct -pkeyopt context-string:test"
        sender.run(f"pkeyutl -sign {signed} -out sig")
        receiver.run(f"pkeyutl -verify {signed} -sigfile sig")
    ours.run("pkeyutl -verify -inkey dsa.pem -in ct -sigfile sig", status=1)
    assert steps(ours.take_log()) == [
        *("encaps ml-kem-768", "sign ml-dsa-44"),
        *("decaps ml-kem-768", "verify ml-dsa-44", "verify ml-dsa-44"),
    ]


def test_speed(ours):
    table = ours.run("speed -seconds 1 -elapsed -mr ML-KEM-512 ML-DSA-44")
    assert len(re.findall(r"^\+F(9|10):", table, re.MULTILINE)) == 2
    assert set(steps(ours.take_log())) == {
        *(f"{operation} ml-kem-512" for operation in ("keygen", "encaps", "decaps")),
        *(f"{operation} ml-dsa-44" for operation in ("keygen", "sign", "verify")),
    }


def test_options_and_variables_do_without_a_configuration_file(stock):
    stock.environment |= {"PQACCEL_DEVICE": "sim", "PQACCEL_LOG": "stderr"}
    options = f"-provider-path {MODULE.parent} -provider pqaccel -provider default"
    printed = stock.run(f"genpkey {options} -propquery ?provider=pqaccel {KEYGEN[8:]}")
    assert steps(read_log(printed)) == ["keygen ml-kem-768"]


def test_a_variable_outranks_the_file(ours):
    ours.environment["PQACCEL_DEVICE"] = "cpu"
    ours.run(KEYGEN)
    assert [(entry.ran_on, entry.cycles) for entry in ours.take_log()] == [("cpu", 0)]


def test_signatures_go_to_the_cpu_only_by_their_own_setting(stock):
    line = "genpkey -algorithm ML-DSA-44"
    assert "would run on the CPU" in stock.with_provider(device="sim:mlkem").run(line, status=1)
    ours = stock.with_provider(device="sim:mlkem", signature_device="cpu")
    ours.run(line)
    ours.run(KEYGEN)
    assert [entry.ran_on for entry in ours.take_log()] == ["cpu", "rtl"]


# ---- TLS ----


def shake_hands(client, line, group=HYBRID, signer="ML-DSA-65"):
    printed = client.run(f"{line} -groups {group}", input=REQUEST)
    agreed = "TLSv1.3", group, f"type: {signer.replace('-', '').lower()}", "Verification: OK"
    assert all(words in printed for words in (*agreed, "HTTP/1.0 200 ok")), printed


@pytest.mark.parametrize("signer", SIGNERS)
def test_a_server_with_the_provider_and_a_stock_client(stock, ours, signer):
    certify(stock, signer)
    with ours.server() as line:
        shake_hands(stock, line, signer=signer)
    assert steps(ours.take_log()) == ["encaps ml-kem-768", f"sign {signer.lower()}"]


def test_a_client_with_the_provider_and_a_stock_server(stock, ours):
    certify(ours)
    assert steps(ours.take_log()) == ["keygen ml-dsa-65", "sign ml-dsa-65"]
    stock.run("verify -check_ss_sig -CAfile cert.pem cert.pem")
    with stock.server() as line:
        shake_hands(ours, line)
    log = ours.take_log()
    assert steps(log) == ["keygen ml-kem-768", "decaps ml-kem-768", "verify ml-dsa-65"]

    # The command reads the same counter. Only the sampling of the matrix makes two keys differ.
    line = "keygen ml-kem-768 --pk pk --sk sk --require-rtl --json"
    counted = json.loads(stock.run(line, program=COMMANDS["release"]))["cycles"]
    assert log[0].cycles == pytest.approx(counted, rel=0.2)


def test_the_oldest_openssl_takes_both_parts_with_the_provider(stock, ours):
    ours.program = OLDEST_OPENSSL
    assert "Library: OpenSSL 3.5." in ours.run("version")
    certify(ours)
    with ours.server() as line:
        shake_hands(stock, line)
    with stock.server() as line:
        shake_hands(ours, line)
    assert steps(ours.take_log()) == [
        *("keygen ml-dsa-65", "sign ml-dsa-65"),
        *("encaps ml-kem-768", "sign ml-dsa-65"),
        *("keygen ml-kem-768", "decaps ml-kem-768", "verify ml-dsa-65"),
    ]


@pytest.mark.parametrize(
    ("group", "kem"), [("MLKEM1024", "ml-kem-1024"), ("SecP256r1MLKEM768", "ml-kem-768")]
)
def test_openssls_other_groups_use_the_device_too(stock, ours, group, kem):
    certify(stock)
    with ours.server(f"-groups {group}") as line:
        shake_hands(stock, line, group)
    assert steps(ours.take_log()) == [f"encaps {kem}", "sign ml-dsa-65"]


# ---- Failures ----


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"device": None}, "no device is chosen"),
        ({"device": "fpga"}, "unknown device 'fpga'"),
        ({"device": "serial:absent"}, "no such port"),
        ({"device": "sim:hppk"}, "would run on the CPU"),
        ({"timeout_ms": "10s"}, "timeout_ms must be a number"),
        ({"log": "absent/log"}, "cannot write the log absent/log"),
    ],
)
def test_a_fault_is_an_error_and_openssl_does_not_step_in(stock, settings, words):
    stock.run("genpkey -algorithm ML-KEM-768 -out kem.pem")
    stock.run("genpkey -algorithm ML-DSA-44 -out dsa.pem")
    stock.run("pkeyutl -encap -inkey kem.pem -out ct -secret sent")
    stock.run("pkeyutl -sign -inkey dsa.pem -in ct -out sig")
    ours = stock.with_provider(**settings)
    lines = [
        KEYGEN,
        "pkeyutl -encap -inkey kem.pem -out out -secret secret",
        "pkeyutl -decap -inkey kem.pem -in ct -secret secret",
    ]
    if "log" not in settings:
        lines += ["pkeyutl -sign -inkey dsa.pem -in ct -out out"]
        lines += ["pkeyutl -verify -inkey dsa.pem -in ct -sigfile sig"]
    for line in lines:
        assert words in ours.run(line, status=1)
    assert ours.take_log() == []


def test_a_silent_board_times_out(stock):
    with virtual_board("mlkem") as board:
        board.process.send_signal(signal.SIGSTOP)
        ours = stock.with_provider(device=f"serial:{board.path}", timeout_ms=200)
        assert "no answer in 200 ms" in ours.run(KEYGEN, status=1)


def test_a_server_fails_while_its_board_is_unplugged_and_then_recovers(stock):
    certify(stock)
    port = stock.folder / "port"
    ours = stock.with_provider(device=f"serial:{port}", signature_device="sim")
    with ours.server() as line:
        for _ in range(2):
            with virtual_board("mlkem") as board:
                port.symlink_to(board.path)
                shake_hands(stock, line)
                port.unlink()
            assert "alert" in stock.run(f"{line} -groups {HYBRID}", input=REQUEST, status=1)
            assert steps(ours.take_log()) == ["encaps ml-kem-768", "sign ml-dsa-65"]
