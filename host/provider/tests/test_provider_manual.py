"""The manual's page runs as printed, and what `make install` delivers works."""

import os
import re
import signal
import subprocess

from host.provider.tests.support import STOCK, read_log
from host.tests.support import BUILD, ROOT, run
from host.tests.test_first_steps import blocks
from host.tests.test_install import install

PAGE = "docs/use/openssl.md"


def without_counts(log):
    return [entry._replace(process=0, cycles=entry.cycles > 0) for entry in read_log(log)]


def test_the_page(tmp_path):
    """In a stand-in for the checkout, where `make` has nothing left to do."""
    (tmp_path / "build").symlink_to(BUILD)
    (tmp_path / ".tools").symlink_to(ROOT / ".tools")
    (tmp_path / "Makefile").write_text("provider:\n\t@true\n")
    options = {"cwd": tmp_path, "env": {"PATH": os.environ["PATH"]}}
    setup, keys, speed, server, client = blocks(PAGE, "sh")

    log = run("sh", "-ec", setup + keys, **options).stderr.decode()
    log = re.sub(r"^-+\n", "", log, flags=re.MULTILINE)  # `req` prints a rule
    assert without_counts(log) == without_counts(blocks(PAGE, "text")[0])
    assert b"encaps/s" in run("sh", "-ec", setup + speed, **options).stdout

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        ["sh", "-ec", setup + server], start_new_session=True, **pipes, **options
    ) as serving:
        try:
            assert any(line.startswith("ACCEPT") for line in serving.stdout)
            printed = run("sh", "-ec", client, cwd=tmp_path, env=STOCK).stderr
            log = serving.communicate(timeout=300)[1]
        finally:
            if serving.poll() is None:
                os.killpg(serving.pid, signal.SIGKILL)
    assert b"X25519MLKEM768" in printed and b"Verification: OK" in printed
    done = [(entry.operation, entry.ran_on) for entry in read_log(log)]
    assert done == [("encaps", "rtl"), ("sign", "rtl")]


def test_the_installed_provider_uses_the_library_beside_it(stock):
    install(f"PREFIX={stock.folder}/first")
    prefix = (stock.folder / "first").rename(stock.folder / "moved")
    ours = stock.with_provider(prefix / "lib/ossl-modules/pqaccel.so")
    ours.run("genpkey -algorithm ML-KEM-512")
    assert [entry.ran_on for entry in ours.take_log()] == ["rtl"]
    (prefix / "lib/libpqaccel.so.0").unlink()
    assert "ML-KEM on" not in ours.run("list -providers -verbose")
    line = f"list -providers -provider-path {prefix}/lib/ossl-modules -provider pqaccel"
    assert "libpqaccel.so.0" in stock.run(line, status=1)
