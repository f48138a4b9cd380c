"""The installer's refusals and its resuming, with the package managers replaced by fakes."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from flow import install_tools as installer


@pytest.fixture
def machine(monkeypatch, tmp_path, capsys):
    """A supported machine with room. `failure` is raised by the next package manager to run."""
    state = SimpleNamespace(root=tmp_path / "tools", free=10**11, calls=[], failure=None)

    def call(*what):
        state.calls.append(what)
        failure, state.failure = state.failure, None
        if failure:
            raise failure

    async def conda_install(root, prefix, specs):
        call("conda", *specs)

    def install(group):
        status = installer.main([str(state.root), group])
        state.out, state.err = capsys.readouterr()
        return status

    monkeypatch.setattr(installer.platform, "system", lambda: "Linux")
    monkeypatch.setattr(installer.platform, "machine", lambda: "x86_64")
    monkeypatch.setattr(installer.platform, "libc_ver", lambda: ("glibc", "2.36"))
    monkeypatch.setattr(installer.shutil, "disk_usage", lambda _: SimpleNamespace(free=state.free))
    monkeypatch.setattr(installer, "conda_install", conda_install)
    monkeypatch.setattr(installer, "pip_install", lambda pip, arguments: call("pip", *arguments))
    state.install = install
    state.done = lambda: {mark.stem for mark in state.root.glob("*.done")}
    return state


@pytest.mark.parametrize(
    ("probe", "answer", "cause"),
    [
        ("system", "Darwin", "Darwin"),
        ("machine", "aarch64", "aarch64"),
        ("libc_ver", ("", ""), "glibc"),
    ],
)
def test_another_platform_is_refused_untouched(machine, monkeypatch, probe, answer, cause):
    monkeypatch.setattr(installer.platform, probe, lambda: answer)
    assert machine.install("build") == 1
    assert cause in machine.err
    assert not machine.root.exists()


def test_an_old_python_is_refused(machine, monkeypatch):
    monkeypatch.setattr(installer, "OLDEST_PYTHON", (3, 99))
    assert machine.install("build") == 1
    assert "Python 3.99 or later" in machine.err


def test_too_little_space_is_refused_every_time(machine):
    machine.free = 500_000_000
    for _ in range(2):
        assert machine.install("build") == 1
        assert "only 500 MB" in machine.err
    assert not machine.calls


def test_a_group_says_its_size_and_installs_once(machine):
    assert machine.install("fpga") == 0
    assert f"about {installer.GROUPS['fpga'].megabytes} MB" in machine.out
    date = (machine.root / "fpga.done").stat().st_mtime_ns
    assert machine.install("fpga") == 0
    assert [call[0] for call in machine.calls] == ["conda", "pip"]
    assert (machine.root / "fpga.done").stat().st_mtime_ns == date


@pytest.mark.parametrize(
    ("failure", "status"), [(KeyboardInterrupt(), 130), (installer.InstallError("no network"), 1)]
)
def test_a_stopped_run_resumes(machine, failure, status):
    machine.failure = failure
    assert machine.install("test") == status
    assert not machine.done()
    machine.free = 100_000_000  # the first attempt took the rest
    assert machine.install("test") == 0
    assert machine.done() == {"test"}
    assert ["--ignore-installed" in call for call in machine.calls] == [False, True]


def test_new_pins_for_the_build_group_forget_the_groups_inside_it(machine):
    assert machine.install("build") == machine.install("test") == 0
    (machine.root / "build.done").write_text("verilator=5.0\n")
    assert machine.install("build") == 0
    assert machine.done() == {"build"}


def test_moved_tools_are_installed_again(machine):
    assert machine.install("build") == 0
    machine.root = machine.root.rename(machine.root.with_name("elsewhere"))
    assert machine.install("build") == 0
    assert len(machine.calls) == 2


def python_with(monkeypatch, modules, status=0):
    """Pretend that the system's Python has only these modules, and how its commands end."""
    monkeypatch.setattr(installer.importlib.util, "find_spec", lambda name: name in modules)
    ended = subprocess.CompletedProcess([], status)
    monkeypatch.setattr(installer.subprocess, "run", lambda *_, **__: ended)


def test_pip_needs_no_ensurepip(monkeypatch, tmp_path):
    python_with(monkeypatch, {"pip"})
    assert installer.find_pip(tmp_path)[0] == installer.sys.executable


def test_ensurepip_stands_in_for_pip(monkeypatch, tmp_path):
    python_with(monkeypatch, {"ensurepip"})
    assert installer.find_pip(tmp_path)[0].startswith(str(tmp_path))


@pytest.mark.parametrize("modules", [set(), {"ensurepip"}], ids=["absent", "disabled"])
def test_without_either_the_package_is_named(monkeypatch, tmp_path, modules):
    python_with(monkeypatch, modules, status=1)
    with pytest.raises(installer.InstallError, match="python3-pip"):
        installer.find_pip(tmp_path)


def test_a_failed_fetch_leaves_no_installer_library(monkeypatch, tmp_path):
    python_with(monkeypatch, {"pip"}, status=1)
    with pytest.raises(installer.InstallError, match="pip failed"):
        installer.fetch_rattler(tmp_path)
    assert not list(tmp_path.glob("py-rattler*"))


@pytest.mark.parametrize(("usable", "status"), [(True, 0), (False, 1)])
def test_a_crash_in_pythons_shutdown_cannot_change_the_status(tmp_path, usable, status):
    root = tmp_path / "tools"
    if usable:  # and complete, so that nothing is downloaded
        root.mkdir()
        (root / "valgrind.done").write_text(installer.GROUPS["valgrind"].conda[0] + "\n")
    else:
        root.touch()
    run_with_fatal_shutdown = (
        "import atexit, os, runpy; atexit.register(os._exit, 134); "
        f"runpy.run_path({installer.__file__!r}, run_name='__main__')"
    )
    command = [sys.executable, "-c", run_with_fatal_shutdown, str(root), "valgrind"]
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    assert ended.returncode == status
    assert ("File exists" in ended.stderr) != usable
