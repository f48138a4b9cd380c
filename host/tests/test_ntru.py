"""NTRUEncrypt through the command: outside answers, cryptography-rs itself, and bad input."""

import json
import os
import random

import pytest

from api.schemes.ntru import NTRU_SETS
from golden import known_answers, ntru
from golden.ntru import ntru_forge
from host.tests.support import BUILD, DEVICES, KEM, run

SMALL, LARGE = NTRU_SETS
ENCRYPT = "--pk pk --in msg --out"
DECRYPT = "--sk sk --out out --in"
PLACES = {"sim": "rtl", "cpu": "cpu", "cpu --portable": "cpu"}

every_set = pytest.mark.parametrize("entry", NTRU_SETS, ids=lambda entry: entry.name)
every_device = pytest.mark.parametrize("device", DEVICES)


def report_of(space, line, **options):
    return json.loads(space.run(f"{line} --json --force", **options).stdout)


def with_known_case(space, entry):
    case = known_answers.cases(entry.name)[1]
    for name in "pk", "sk", "msg", "ct":
        space[name] = getattr(case, name)
    space["coins"] = case.encrypt_coins
    return space


def as_trits(entry, sk):
    """The long form of a private key."""
    digits = [0] * (entry.n + 4)
    for rank, position in enumerate(ntru_forge.private_positions(entry, sk)):
        digits[position] = 1 if rank < entry.d else 2
    packed = [sum(digits[i + k] * 3**k for k in range(5)) for i in range(0, entry.n, 5)]
    return b"\xfe" + sk[1 : entry.public_key_bytes] + bytes(packed)


@pytest.mark.parametrize("device", PLACES)
@every_set
def test_cryptography_rs_in_both_directions(release, entry, device):
    def peer(verb, *values, status=0):
        words = (value.hex() for value in values)
        done = run(BUILD / "peers/sves-peer", entry.name, verb, *words, status=status)
        return [bytes.fromhex(line) for line in done.stdout.decode().splitlines()]

    source = random.Random(f"{os.environ.get('SEED')} {entry.name} {device}")
    release["seed"] = source.randbytes(4 * entry.b_bytes)
    release.run(f"keygen {entry.name} --pk pk --sk sk --coins seed --format raw --device {device}")
    pairs = (release["pk"], release["sk"]), peer("keygen", source.randbytes(48))
    lengths = entry.message_bytes, source.randrange(entry.message_bytes)
    for (pk, sk), length in zip(pairs, lengths, strict=True):
        release["pk"], release["sk"] = pk, sk
        release["msg"] = msg = source.randbytes(length)
        release["b"] = source.randbytes(entry.b_bytes)
        sent = report_of(
            release, f"encrypt {entry.name} {ENCRYPT} ours --coins b --device {device}"
        )
        assert peer("encrypt", pk, msg, release["b"]) == [release["ours"]]
        assert peer("decrypt", sk, release["ours"]) == [msg]
        peer("decrypt", sk, bytes([release["ours"][0] ^ 0x80]) + release["ours"][1:], status=1)

        (release["theirs"],) = peer("encrypt", pk, msg, source.randbytes(entry.b_bytes))
        received = report_of(release, f"decrypt {entry.name} {DECRYPT} theirs --device {device}")
        assert release["out"] == msg
        assert sent["ran_on"] == received["ran_on"] == PLACES[device]


@pytest.mark.parametrize("device", PLACES)
@every_set
def test_outside_answers(release, entry, device, outside_vectors):
    text = outside_vectors("ntru", f"{entry.name.removeprefix('ntru-')}.rsp").read_bytes()
    report = report_of(release, f"kat {entry.name} - --device {device}", input=text)
    assert (report["cases"], report["failed"]) == (text.count(b"\ncount = "), 0)
    assert report["ran_on"] == PLACES[device]


@pytest.mark.parametrize(
    ("old", "new", "status", "words"),
    [
        ("", "", 0, ""),
        ("\n", "\r\n", 0, ""),
        ("roundtrip", "lenient", 1, "file:1: decrypt accepted what it must refuse"),
        ("roundtrip", "other", 2, "file:2: kind must be"),
        ("b = ", "b = 00", 1, "file:8: encrypt gave another ct"),
        ("msg = ", "msg = 00", 1, "encrypt failed: the message has 179 bytes"),
        ("\nresult", "00\nresult", 2, "file:8: expected a ciphertext"),
        ("note", "nose", 2, "file:3: unknown field 'nose'"),
    ],
)
def test_the_layout_of_outside_answers(cli, old, new, status, words):
    with_known_case(cli, SMALL)
    files = {"pk": "pk", "sk": "sk", "msg": "msg", "b": "coins", "ct": "ct"}
    fields = "".join(f"{name} = {cli[file].hex()}\n" for name, file in files.items())
    text = f"count = 0\nkind = roundtrip\nnote = any words\n{fields}result = ok"
    cli["file"] = text.replace(old, new).encode()
    assert words in cli.run(f"kat {SMALL.name} file --device cpu", status=status).stderr.decode()


def test_a_decrypted_message_is_compared_with_its_length(cli):
    with_known_case(cli, SMALL)
    for msg, status in (cli["msg"], 0), (cli["msg"][:-1], 1), (cli["msg"] + b"\0", 1):
        fields = f"sk = {cli['sk'].hex()}\nct = {cli['ct'].hex()}\nmsg = {msg.hex()}"
        cli["file"] = f"count = 0\n{fields}\nresult = ok\n".encode()
        cli.run(f"kat {SMALL.name} file --device cpu", status=status)


@every_device
def test_pipes_hex_and_modes(cli, device):
    with_known_case(cli, SMALL)
    cli["sk"] = cli["sk"].hex(" ").encode()
    options = f"{SMALL.name} --device {device} --in - --out"
    for msg in b"", b"00ff\n":
        first, second = (cli.run(f"encrypt {options} - --pk pk", input=msg).stdout for _ in "12")
        assert first != second
        assert cli.run(f"decrypt {options} - --sk sk", input=first).stdout == msg
        cli.run(f"decrypt {options} out --sk sk --force", input=second.hex().upper().encode())
        assert (cli["out"], cli.mode("out")) == (msg, 0o600)


def test_a_legacy_set_needs_no_warning_and_no_flag(cli):
    done = cli.run(f"keygen {SMALL.name} --pk a.pk --sk a.sk")
    assert b"ran on rtl" in done.stdout and done.stderr == b""
    cli.run(f"seal {SMALL.name} --pk a.pk --in msg --out sealed --device cpu")
    assert cli.run("open --sk a.sk --in sealed --out - --device cpu").stdout == cli["msg"]


@every_device
@every_set
def test_every_failed_check_looks_the_same(release, entry, device):
    space = with_known_case(release, entry)
    line = f"decrypt {entry.name} {DECRYPT} ct --device {device}"
    accepted = [report_of(space, line)]
    space["ct"] = ntru.encrypt(entry.name, space["pk"], b"", space["coins"]).ct
    accepted.append(report_of(space, line))
    (space.folder / "out").unlink()
    refusals = set()
    for case in known_answers.cases(entry.name):
        if not case.ok:
            space["sk"], space["ct"] = case.sk, case.ct
            done = space.run(f"{line} --json", status=1)
            refusals.add((done.stdout, done.stderr))
    assert "out" not in space.contents()
    ((report, message),) = refusals
    assert message == b"pqaccel: ct: the ciphertext does not decrypt under this key\n"
    assert accepted[0] == accepted[1] == json.loads(report) | {"result": "ok"}
    assert accepted[0]["ran_on"] == PLACES[device]


@every_device
@every_set
def test_bad_messages_and_coins(release, entry, device):
    space, other = with_known_case(release, entry), LARGE if entry is SMALL else SMALL
    encrypt = f"encrypt {entry.name} --device {device} --out out --pk pk --in"
    space["long"] = space["msg"] + b"!"
    for file in "long", "/dev/zero":
        space.fail(f"{encrypt} {file}", f"{file}: ", f"{entry.message_bytes} bytes", "pqaccel seal")
    space["few"] = space["coins"][:-1]
    space.fail(f"{encrypt} msg --coins few", "few: too few coins")
    space["other"] = bytes(other.ciphertext_bytes)
    decrypt = f"decrypt {entry.name} --device {device} {DECRYPT} other"
    space.fail(decrypt, "other: expected a ciphertext", f"a ciphertext of {other.name}")
    assert b"the coins are constant" in space.run(f"{encrypt} msg --coins /dev/zero").stderr


@every_device
def test_retries_end_at_the_draw_limit(release, device):
    space = with_known_case(release, SMALL)
    space["pk"] = ntru_forge.scaled(SMALL, space["pk"], 4)
    space["msg"], short_b, enough_b = ntru_forge.lopsided(SMALL, 1)
    # The core is silent for half a million cycles.
    line = f"encrypt {SMALL.name} {ENCRYPT} out --coins coins --device {device} --timeout 250"
    space["coins"] = short_b * 256 + enough_b
    space.fail(line, "coins: ", "256 times in a row")
    space["coins"] = short_b * 255 + enough_b
    space.run(line)
    assert space["out"] == ntru.encrypt(SMALL.name, space["pk"], space["msg"], enough_b).ct


@every_device
@every_set
def test_every_form_of_a_private_key(release, entry, device):
    space = with_known_case(release, entry)
    trits = as_trits(entry, space["sk"])
    assert len(trits) == entry.long_private_key_bytes
    for sk in b"\xff" + space["sk"][1:], trits, trits.hex().encode():
        space["sk"] = sk
        report = report_of(space, f"decrypt {entry.name} {DECRYPT} ct --device {device}")
        assert (space["out"], report["ran_on"]) == (space["msg"], PLACES[device])


@every_device
def test_a_malformed_key_is_refused_with_its_cause(cli, device):
    entry, space = SMALL, with_known_case(cli, SMALL)
    sk, start = space["sk"], entry.public_key_bytes
    first, *middle, last = ntru_forge.private_positions(entry, sk)
    trits = as_trits(entry, sk)
    empty = trits.index(0, start)
    faults = {
        "first bytes": [
            b"\x01" + sk[1:],
            b"\xfe" + sk[1:],
            b"\x02" + trits[1:],
            *(sk[:at] + b"\x07" + sk[at + 1 :] for at in range(1, 5)),
        ],
        "beyond the polynomial": [
            ntru_forge.with_positions(entry, sk, [first, *middle, entry.n]),
            ntru_forge.with_positions(entry, sk, [last, *middle[:-1], last, 2047]),
            trits[:-1] + bytes([trits[-1] + 81]),
        ],
        "listed twice": [ntru_forge.with_positions(entry, sk, [first, *middle, first])],
        "wrong number of": [trits[:empty] + bytes([x]) + trits[empty + 1 :] for x in (1, 2, 243)],
    }
    for words, keys in faults.items():
        for space["sk"] in keys:
            line = f"decrypt {entry.name} {DECRYPT} ct --device {device}"
            space.fail(line, "sk: malformed key", words)
    space["pk"] = sk[:start]
    space.fail(f"encrypt {entry.name} {ENCRYPT} out --device {device}", "pk: ", "first bytes")


def test_other_sets_point_to_seal(cli):
    cli.fail(f"encrypt {KEM} {ENCRYPT} out", "has no encrypt operation", "pqaccel seal")


def test_the_benchmark_on_sim(release):
    rows = json.loads(release.run(f"bench {SMALL.name} --runs 1 --json").stdout)["rows"]
    assert [(row["op"], row["ran_on"], row.get("message_bytes")) for row in rows] == [
        ("keygen", "rtl", None),
        ("encaps", "rtl", None),
        ("decaps", "rtl", None),
        ("encrypt", "rtl", SMALL.message_bytes),
        ("decrypt", "rtl", SMALL.message_bytes),
    ]
