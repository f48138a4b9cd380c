"""The commands that a newcomer meets first run as printed, and print what the README shows."""

import os
import re
import shutil

from host.tests.support import BUILD, ENVIRONMENT, ROOT, TOOLS, run


def blocks(page, language):
    text = (ROOT / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def run_in_checkout(folder, script):
    """Runs a script in a stand-in for the checkout, where `make` has nothing left to do."""
    (folder / "build").symlink_to(BUILD)
    (folder / "Makefile").write_text("all demo:\n\t@true\n")
    shutil.copy(ROOT / "README.md", folder)
    environment = ENVIRONMENT | {"PATH": os.environ["PATH"], "MAKEFLAGS": "--no-print-directory"}
    done = run("sh", "-ec", script, cwd=folder, env=environment)
    assert b"pqaccel:" not in done.stderr
    return done.stdout.decode()


def without_counts(text):
    """Cycles vary a little from key to key."""
    return re.sub(r"(?<= )\d+\b", "N", text)


def test_the_readme_seals_and_signs_a_file_and_shows_the_real_output(tmp_path):
    printed = run_in_checkout(tmp_path, blocks("README.md", "sh")[0])
    assert (tmp_path / "opened.md").read_bytes() == (ROOT / "README.md").read_bytes()
    assert printed.count("ok, ran on rtl") == 6
    assert without_counts(printed) == without_counts(blocks("README.md", "text")[0])


def test_a_first_result(tmp_path):
    printed = run_in_checkout(tmp_path, "".join(blocks("docs/start/first-result.md", "sh")))
    assert (printed.count("ok, ran on rtl"), printed.count("ok, ran on cpu")) == (5, 1)
    assert (tmp_path / "again.txt").read_text() == "meet at noon\n"


def test_the_examples_of_the_commands_pages(tmp_path):
    """OpenSSL and pqaccel each decapsulate for the other, and every `cmp` must agree."""
    path = os.pathsep.join([f"{BUILD}/bin", f"{TOOLS}/bin", os.environ["PATH"]])
    scripts = blocks("docs/use/command-line.md", "sh") + blocks("docs/use/key-files.md", "sh")
    assert sum(script.count("\ncmp ") for script in scripts) >= 4
    for number, script in enumerate(scripts):
        (tmp_path / str(number)).mkdir()
        run("sh", "-ec", script, cwd=tmp_path / str(number), env=ENVIRONMENT | {"PATH": path})
