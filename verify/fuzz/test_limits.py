"""Each parser's size limit, from both sides, and the files within it that cost the most."""

import resource

import pytest

from api.sets import BY_NAME
from golden import known_answers
from host.tests.key_formats import armoured, der
from host.tests.support import COMMANDS, KEM, Workspace

MLKEM = "ml-kem-768"
DECAPS = f"decaps {MLKEM} --sk file --ct ct --ss ss --force --device cpu"
# PKCS #8 up to the seed.
SEED_WRAPPING = bytes.fromhex("3054020100300b060960864801650304040204428040")
MIB = 1 << 20


def confine():
    """Turn a runaway into a failure. These count the command's own work, not the time of day."""
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    resource.setrlimit(resource.RLIMIT_DATA, (400 * MIB, 400 * MIB))


@pytest.fixture
def space(tmp_path):
    space = Workspace(tmp_path, COMMANDS["release"])
    space["ct"] = known_answers.cases(MLKEM)[0].ct
    return space


def test_a_key_may_take_32_times_its_size_and_64_kib(space):
    case, limit = known_answers.cases(MLKEM)[0], 32 * BY_NAME[MLKEM].private_key_bytes + 65536
    space["file"] = case.sk.hex().encode().ljust(limit)
    space.run(DECAPS)
    assert space["ss"] == case.ss
    space["file"] += b" "
    space.fail(DECAPS, f"found {limit + 1} bytes")


def test_pem_may_have_16_keys_among_any_other_blocks(space):
    case = known_answers.cases(MLKEM)[0]
    key = armoured(b"PRIVATE KEY", SEED_WRAPPING + case.keygen_coins)
    space["file"] = b"-----BEGIN \n" * 4000 + armoured(b"A", b"") * 2000 + key * 16
    space.run(DECAPS, preexec_fn=confine)
    assert space["ss"] == case.ss
    space["file"] += key
    space.fail(DECAPS, "more than 16 keys")


@pytest.mark.parametrize(
    ("name", "identifier", "parameters"),
    [("DSA", "2a8648ce380401", 3), ("DH", "2a864886f70d010301", 2)],
)
def test_a_foreign_key_is_named_and_not_computed_with(space, name, identifier, parameters):
    huge, small = der(2, b"\x7f" * 20_000), der(2, b"\x05")
    algorithm = der(
        0x30, der(6, bytes.fromhex(identifier)), der(0x30, huge, small * (parameters - 1))
    )
    key = der(0x30, der(2, b"\0"), algorithm, der(4, huge))
    for space["file"] in key, armoured(b"PRIVATE KEY", key):
        space.fail(DECAPS, f"found a private key of {name}", preexec_fn=confine)


def test_known_answers_may_take_64_mib(space):
    answers = (known_answers.path(KEM).read_bytes() + b"#").ljust(64 * MIB)
    line = f"kat {KEM} - --device cpu"
    space.run(line, input=answers, preexec_fn=confine)
    space.fail(line, "more than 64 MiB", input=answers + b" ", preexec_fn=confine)


def test_empty_lines_of_outside_answers_cost_no_memory(space):
    answers = b"kind = retry".ljust(32 * MIB, b"\n")
    space.fail("kat ntru-ees1087ep1 - --device cpu", "no case", input=answers, preexec_fn=confine)


@pytest.mark.parametrize("field", ["length", "keygen_coins_used"])
@pytest.mark.parametrize("size", [16 * MIB + 1, 1 << 64])
def test_a_size_in_known_answers_may_be_16_mib(space, field, size):
    text = f"count = 0\n{field} = {size}\n".encode()
    space.fail(f"kat {KEM} - --device cpu", f":2: {field} must be", "16777216", input=text)


def test_an_endless_sealed_file_is_refused_at_its_first_bad_part(space):
    case = known_answers.cases(MLKEM)[0]
    space["sk"] = case.sk
    line = "open --sk sk --out out --device cpu --in"
    space.fail(f"{line} /dev/zero", "not a sealed file", status=1, preexec_fn=confine)
    huge = space.folder / "sparse" / "huge"
    huge.parent.mkdir()
    with huge.open("wb") as file:
        file.write(b"PQAE\x01%c%s%s" % (len(MLKEM), MLKEM.encode(), case.ct))
        file.truncate(1 << 40)
    space.fail(f"{line} {huge}", "does not open", status=1, preexec_fn=confine)
    huge.unlink()
