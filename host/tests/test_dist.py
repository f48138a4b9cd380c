"""Installed from the archive or from a clone, the product works after the checkout is deleted.

A whole build takes minutes. So `make test` lends both checkouts its own compiled objects, and they
only link and install. Under `make test-dist` the archive is built from nothing, and lends to the
clone, which is shown to hold the same files. Both share the installed tools through a link.
"""

import json
import os
import shutil
import subprocess
import tarfile
import time

import pytest

from api.sets import SETS
from host.tests.support import BUILD, DEVICES, ONE_SET_OF_EACH_SCHEME, ROOT, run

TOOLS = (ROOT / ".tools").resolve()
IS_FROM_NOTHING = bool(os.environ.get("PQA_FROM_NOTHING"))
# A user's own: without the pinned tools, and without the settings of the make that started this.
USER = {
    "PATH": os.pathsep.join(p for p in os.get_exec_path() if "/.tools/" not in p),
    "GIT_CONFIG_GLOBAL": os.devnull,
    "PYTHONDONTWRITEBYTECODE": "1",
}
MAKE = shutil.which("make", path=USER["PATH"]) or TOOLS / "build/bin/make"


def git(folder, *arguments):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    return run("git", "-C", folder, *identity, *arguments, env=USER)


def contents(folder):
    files = (p for p in folder.rglob("*") if p.is_file() and ".git" not in p.parts)
    return {p.relative_to(folder): (p.read_bytes(), os.access(p, os.X_OK)) for p in files}


def clone_of_the_working_tree(work):
    """So the sources under test are today's, whether or not they are committed."""
    git(work, "init", "--bare", "origin.git")
    git(ROOT, f"--git-dir={work}/origin.git", "--work-tree=.", "add", ".", ":!build-*")
    git(ROOT, f"--git-dir={work}/origin.git", "--work-tree=.", "commit", "-m", "The sources")
    git(work, "clone", (work / "origin.git").as_uri(), "clone")
    return work / "clone"


def lend(lender, build, checkout):
    """Copy what was generated and compiled, and date it all after the sources."""
    shutil.copytree(lender / "build/gen", checkout / "build/gen")
    for part in ("obj/release", "obj/golden", "sim"):
        unneeded = shutil.ignore_patterns("Vpqa_*", "tests")
        shutil.copytree(build / part, checkout / "build" / part, ignore=unneeded)
    now = time.time_ns()
    for path in (checkout / "build").rglob("*"):
        os.utime(path, ns=(now, now))


def install(checkout, prefix):
    (checkout / ".tools").symlink_to(TOOLS)
    # Not run(), whose time limit a whole build exceeds.
    subprocess.run([MAKE, "install", f"PREFIX={prefix}"], cwd=checkout, env=USER, check=True)


def test_installs_from_the_archive_and_a_clone_outlive_them(tmp_path):
    work = tmp_path / "work"
    work.mkdir()
    clone = clone_of_the_working_tree(work)
    cloned = contents(clone)
    assert run(MAKE, "dist", cwd=clone, env=USER).stderr == b""
    (archive,) = (clone / "build/dist").iterdir()
    with tarfile.open(archive) as opened:
        opened.extractall(work, filter="data")
    unpacked = work / archive.name.removesuffix(".tar.gz")
    assert contents(unpacked) == cloned

    if not IS_FROM_NOTHING:
        lend(ROOT, BUILD, unpacked)
    install(unpacked, tmp_path / "from-archive")
    lend(unpacked, unpacked / "build", clone)
    install(clone, tmp_path / "from-clone")
    shutil.rmtree(work)

    for prefix in (tmp_path / "from-archive", tmp_path / "from-clone"):
        command = prefix / "bin/pqaccel"
        loaded = run(command, env={"LD_TRACE_LOADED_OBJECTS": "1"}).stdout.decode()
        assert "libcrypto" in loaded and ".tools" not in loaded and "not found" not in loaded
        version = run(command, "--version", env={}).stdout.split()[-1].decode()
        assert unpacked.name == f"pqaccel-{version}"
        assert f'"pqaccel {version}"' in (prefix / "share/man/man1/pqaccel.1").read_text()
        names = [s.name for s in SETS if s.core] if IS_FROM_NOTHING else ONE_SET_OF_EACH_SCHEME
        for device, place in zip(DEVICES, ("rtl", "cpu"), strict=True):
            arguments = ("selftest", "--json", "--device", device, *names)
            report = json.loads(run(command, *arguments, env={}, cwd="/").stdout)
            assert (report["cases"], report["failed"]) == (2 * len(names), 0)
            assert report["ran_on"] == place


@pytest.mark.parametrize("change", ["README.md", "new.c"])
def test_dist_warns_of_what_it_leaves_out(tmp_path, change):
    clone = clone_of_the_working_tree(tmp_path)
    (clone / change).write_text("not committed")
    assert b"lacks what is not committed" in run(MAKE, "dist", cwd=clone, env=USER).stderr


def test_dist_does_not_pack_an_enclosing_repository(tmp_path):
    clone = clone_of_the_working_tree(tmp_path)
    (clone / ".git").rename(tmp_path / ".git")
    assert b"needs git" in run(MAKE, "dist", cwd=clone, env=USER, status=2).stderr
    assert not (clone / "build").exists()
