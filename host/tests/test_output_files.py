"""No command loses a file: outputs appear whole and together, and replace nothing unasked."""

import os
import signal
import subprocess
import time

import pytest

from host.tests.support import COMPILER, ENVIRONMENT, KEM, ROOT, SIGNER, run

SET = "ml-kem-768"
NTRU = "ntru-ees1087ep1"
KEYGEN = f"keygen {SET} --pk new.pk --sk new.sk --device cpu"
FILE_SYSTEMS = {
    "usual": "",
    "FAT": "no-tmpfile no-links",
    "NFS": "no-tmpfile no-rename-flags",
    "FUSE": "no-tmpfile no-rename-flags no-links",
}
every_file_system = pytest.mark.parametrize("oddities", FILE_SYSTEMS.values(), ids=FILE_SYSTEMS)


@pytest.fixture(scope="session")
def odd_disk(tmp_path_factory):
    """Gives the environment of a command whose disk has some oddities."""
    library = tmp_path_factory.mktemp("odd_disk") / "odd_disk.so"
    run(COMPILER, "-shared", "-fPIC", ROOT / "host/tests/programs/odd_disk.c", "-o", library)

    def environment(oddities, log=os.devnull):
        settings = {"LD_PRELOAD": str(library), "ODD_DISK": oddities, "ODD_DISK_LOG": str(log)}
        return ENVIRONMENT | settings

    return environment


@pytest.fixture
def log(tmp_path_factory):
    path = tmp_path_factory.mktemp("log") / "log"
    path.touch()
    return path


def is_a_pair(space, pk="new.pk", sk="new.sk"):
    return space.run(f"pubkey {SET} --sk {sk} --pk - --device cpu").stdout == space[pk]


@pytest.mark.parametrize(
    "line",
    [
        f"keygen {KEM} --pk old --sk new",
        f"keygen {KEM} --pk new --sk old",
        f"pubkey {NTRU} --sk ntru.sk --pk old",
        f"encaps {KEM} --pk pk --ct old --ss new",
        f"encaps {KEM} --pk pk --ct new --ss old",
        f"decaps {KEM} --sk sk --ct ct --ss old",
        f"sign {SIGNER} --sk ds.sk --in msg --sig old",
        f"encrypt {NTRU} --pk ntru.pk --in msg --out old",
        f"decrypt {NTRU} --sk ntru.sk --in ntru.ct --out old",
        f"seal {NTRU} --pk ntru.pk --in - --out old",
        "open --sk ntru.sk --in sealed --out old",
        f"verify {SIGNER} --pk ds.pk --in msg --sig sig --trace old",
        f"selftest {KEM} --trace old",
    ],
)
def test_no_output_replaces_a_file_without_force(cli, line):
    if "ntru" in line:
        cli.run(f"keygen {NTRU} --pk ntru.pk --sk ntru.sk --device cpu")
        cli.run(f"encrypt {NTRU} --pk ntru.pk --in msg --out ntru.ct --device cpu")
        cli.run(f"seal {NTRU} --pk ntru.pk --in msg --out sealed --device cpu")
    line += "" if "--trace" in line else " --device cpu"
    for old in b"", cli["ss"], cli["sk"].hex().encode():
        cli["old"] = old
        cli.fail(line, "old: it already exists; --force")
    names = set(cli.contents())
    cli.run(f"{line} --force")
    assert cli["old"] != old and set(cli.contents()) - names <= {"new"}


def test_a_link_to_a_file_is_a_file_that_exists(cli):
    (cli.folder / "link").symlink_to("ss")
    cli.fail(f"decaps {KEM} --sk sk --ct ct --ss link", "link: it already exists")
    (cli.folder / "dangling").symlink_to("absent")
    cli.fail(f"decaps {KEM} --sk sk --ct ct --ss dangling --force", "link to nothing")
    cli.fail(f"decaps {KEM} --sk sk --ct ct --ss absent/", "absent/: cannot write it")


@every_file_system
def test_files_are_created_and_replaced_on_any_file_system(release, odd_disk, oddities):
    release.run(KEYGEN, env=odd_disk(oddities))
    first = release.contents()
    release.fail(KEYGEN, "already exists", env=odd_disk(oddities))
    release.run(f"{KEYGEN} --force", env=odd_disk(oddities))
    assert release.contents().keys() == first.keys() == {"new.pk", "new.sk"}
    assert release["new.sk"] != first["new.sk"] and is_a_pair(release)
    assert release.mode("new.sk") == 0o600


def test_the_contents_are_synced_before_the_names_and_each_folder_after(release, odd_disk, log):
    (release.folder / "private").mkdir()
    release.run(KEYGEN.replace("new.sk", "private/sk"), env=odd_disk("", log))
    expected = ["sync file"] * 2 + ["name sk", "name new.pk"] + ["sync folder"] * 2
    assert log.read_text().splitlines() == expected


@every_file_system
@pytest.mark.parametrize("fault", ["file-sync-fails", "folder-sync-fails"])
def test_a_sync_that_fails_changes_no_file(release, odd_disk, oddities, fault):
    failing = odd_disk(f"{oddities} {fault}")
    release.fail(KEYGEN, "Input/output error", env=failing)
    release.run(KEYGEN)
    release.fail(f"{KEYGEN} --force", "Input/output error", env=failing)


def start_keygen_that_waits_for_coins(space, options, environment):
    """Returns once the command has opened its outputs, which it does before it reads."""
    line = f"{KEYGEN} --coins - {options}"
    process = space.start(line, env=environment, stderr=subprocess.PIPE)
    process.stdin.write(os.urandom(1 << 18))  # more than a pipe holds
    process.stdin.flush()
    return process


@every_file_system
def test_a_file_that_appears_meanwhile_is_not_replaced(release, odd_disk, oddities):
    with start_keygen_that_waits_for_coins(release, "", odd_disk(oddities)) as process:
        release["new.pk"] = b"another program's"
        assert b"new.pk: it already exists" in process.communicate(timeout=60)[1]
    assert process.returncode == 2 and release.contents() == {"new.pk": b"another program's"}


@every_file_system
def test_the_old_key_comes_back_when_its_partner_cannot_be_placed(release, odd_disk, oddities):
    release["new.sk"] = b"the old key"
    with start_keygen_that_waits_for_coins(release, "--force", odd_disk(oddities)) as process:
        (release.folder / "new.pk").mkdir()
        assert b"new.pk: cannot write it" in process.communicate(timeout=60)[1]
    assert process.returncode == 2
    assert release.contents() == {"new.sk": b"the old key", "new.pk": None}


@pytest.mark.parametrize("options", ["", "--force"])
def test_two_writers_at_once_leave_one_matching_pair(release, odd_disk, log, options):
    """The first stops between its two files, which is when the second could get in."""
    with release.start(f"{KEYGEN} {options}", env=odd_disk("stop-at-first-name")) as first:
        assert os.WIFSTOPPED(os.waitpid(first.pid, os.WUNTRACED)[1])
        with release.start(f"{KEYGEN} --force", env=odd_disk("", log)) as second:
            while second.poll() is None and "wait lock" not in log.read_text():
                time.sleep(0.01)
            first.send_signal(signal.SIGCONT)
    assert (first.returncode, second.returncode) == (0, 0)
    assert is_a_pair(release) and len(release.contents()) == 2


def test_of_many_writers_without_force_exactly_one_succeeds(release):
    release.run(KEYGEN)
    line = f"encaps {SET} --pk new.pk --ct ct --ss ss --device cpu"
    writers = [release.start(line, stderr=subprocess.DEVNULL) for _ in range(6)]
    for writer in writers:
        writer.communicate(timeout=120)
    assert sorted(writer.returncode for writer in writers) == [0, 2, 2, 2, 2, 2]
    received = release.run(f"decaps {SET} --sk new.sk --ct ct --ss - --device cpu").stdout
    assert received == release["ss"]


def test_a_signal_after_the_first_name_does_not_stop_the_second(release, odd_disk):
    release.run(KEYGEN, env=odd_disk("signal-at-first-name"))
    assert is_a_pair(release)


@pytest.fixture(params=["closed", "a pipe with no reader", "a full disk"])
def broken_output(request):
    """Options of run() that break standard output."""
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe, open("/dev/full", "wb") as full:
        if request.param == "closed":
            yield {"preexec_fn": lambda: os.close(1)}
        else:
            yield {"stdout": full if request.param == "a full disk" else pipe}


def test_the_status_tells_of_the_files_and_not_of_the_result_line(release, broken_output):
    release["new.sk"], release["msg"], release["opened"] = b"old", b"a message", b"old"
    for line in (
        f"{KEYGEN} --force",
        f"seal {SET} --pk new.pk --in msg --out sealed --device cpu --json",
        "open --sk new.sk --in sealed --out opened --device cpu --force",
    ):
        assert b"the files are written" in release.run(line, **broken_output).stderr
    assert release["opened"] == b"a message"


def test_an_output_that_is_lost_fails_and_places_no_file(release, broken_output):
    release["new.sk"] = b"old"
    line = f"{KEYGEN} --force".replace("new.pk", "-")
    release.fail(line, "standard output: cannot write it", **broken_output)
    release.fail("list --device cpu", "cannot write to standard output", **broken_output)
