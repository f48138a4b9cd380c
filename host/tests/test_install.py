"""What `make install` and `make lib` deliver works without the checkout."""

import os
import re
import shlex
import shutil
import sys

import pytest

from api.schemes.mlkem import MLKEM_SETS
from api.sets import SETS
from flow.fetch_aws_lc import ARCHIVE_NAME
from host.tests.support import BUILD, ONE_SET_OF_EACH_SCHEME, ROOT, run

TOOLS = ROOT / ".tools/build"
PINNED = f"{TOOLS}/bin/x86_64-conda-linux-gnu-"
SYSTEM_CC = shutil.which("gcc")
CC = SYSTEM_CC or f"{PINNED}gcc"
# The pinned compiler finds the pinned OpenSSL, which then stands in for the system's.
ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    **({} if SYSTEM_CC else {"CPPFLAGS": f"-I{TOOLS}/include", "LDFLAGS": f"-L{TOOLS}/lib"}),
    **({} if SYSTEM_CC else {"LD_LIBRARY_PATH": f"{TOOLS}/lib"}),
}
PROGRAMS = ROOT / "host/tests/programs"
HEADER = (ROOT / "host/include/pqaccel.h").read_text()
DECLARED = set(re.findall(r"^PQA_API[^(]*?(pqa_\w+)\(", HEADER, re.MULTILINE))


def make(*arguments, launcher=(), **options):
    return run(*launcher, "make", "-C", ROOT, *arguments, env=ENVIRONMENT, **options)


def install(*arguments):
    make("--old-file=all", "install", f"BUILD={BUILD}", *arguments)


def build_example(prefix, *extra, source=ROOT / "host/examples/kem.c"):
    query = (f"{TOOLS}/bin/pkg-config", "--cflags", "--libs", "pqaccel")
    flags = run(*query, env={**ENVIRONMENT, "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"}).stdout
    program = prefix / "kem"
    strict = ("-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror")
    run(CC, *strict, source, *extra, *shlex.split(flags.decode()), "-o", program, env=ENVIRONMENT)
    return program


def exported(library):
    table = run(f"{PINNED}nm", "-D", "--defined-only", library).stdout.decode()
    return {line.split()[-1] for line in table.splitlines()}


@pytest.fixture
def prefix(tmp_path):
    install(f"PREFIX={tmp_path}/a prefix")
    return tmp_path / "a prefix"


def test_the_example_runs_on_both_devices(prefix):
    program = build_example(prefix)
    assert b"secrets agree on rtl" in run(program, env=ENVIRONMENT).stdout
    assert b"secrets agree on cpu" in run(program, "cpu", env=ENVIRONMENT).stdout


def test_the_nist_header_serves_every_set(prefix):
    program = build_example(prefix, source=PROGRAMS / "nist.c")
    for device, names in ("cpu", [s.name for s in SETS]), ("sim", ONE_SET_OF_EACH_SCHEME[:2]):
        assert run(program, device, *names, env=ENVIRONMENT).stdout.decode().split() == names
    strict = ("-std=c++11", "-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only")
    run(f"{PINNED}g++", *strict, f"-I{prefix}/include", "-x", "c++", PROGRAMS / "nist.c")


def test_a_program_keeps_its_own_openssl(prefix):
    user = prefix / "user.c"
    user.write_text(
        "#include <openssl/crypto.h>\n#include <stdlib.h>\n"
        "__attribute__((constructor)) static void check(void) {\n"
        "    if (OPENSSL_version_minor() != OPENSSL_VERSION_MINOR) abort();\n}\n"
    )
    flags = [ENVIRONMENT[name] for name in ("CPPFLAGS", "LDFLAGS") if name in ENVIRONMENT]
    program = build_example(prefix, user, *flags, "-lcrypto")
    assert b"secrets agree on rtl" in run(program, env=ENVIRONMENT).stdout


def assert_mlkem_runs_on_the_cpu(prefix):
    """With the system's OpenSSL, which in Debian 12 is 3.0 and has no ML-KEM."""
    program = build_example(prefix, source=PROGRAMS / "nist.c")
    loaded = run(program, env=ENVIRONMENT | {"LD_TRACE_LOADED_OBJECTS": "1"}).stdout.decode()
    assert f"{prefix}/lib/pqaccel" not in loaded
    names = [entry.name for entry in MLKEM_SETS]
    assert run(program, "cpu", *names, env=ENVIRONMENT).stdout.decode().split() == names
    assert "mlkem-native" in (prefix / "share/doc/pqaccel/aws-lc/LICENSE").read_text()


def test_mlkem_on_the_cpu_needs_nothing_of_openssl(prefix):
    assert_mlkem_runs_on_the_cpu(prefix)
    # An OpenSSL of any version lacks ML-KEM if only its base provider is active.
    sections = "openssl_conf = a", "[a]", "providers = b", "[b]", "base = c", "[c]", "activate = 1"
    (prefix / "base.cnf").write_text("\n".join(sections))
    lacking = ENVIRONMENT | {"OPENSSL_CONF": f"{prefix}/base.cnf"}
    assert run(prefix / "kem", "cpu", "ml-kem-768", env=lacking).stdout.split() == [b"ml-kem-768"]


def test_nothing_installed_looks_into_the_checkout(prefix):
    moved = prefix.rename(prefix.with_name("moved"))
    for path in moved.rglob("*"):
        assert path.resolve().is_relative_to(moved)
    for name in ("bin/pqaccel", "lib/libpqaccel.so"):
        dynamic = run(f"{PINNED}readelf", "-d", moved / name).stdout.decode()
        assert str(ROOT) not in dynamic and "libstdc++" not in dynamic
    assert "[libpqaccel.so.0]" in dynamic and "libgmp" not in dynamic and "PATH" not in dynamic
    loaded = run(moved / "bin/pqaccel", env={"LD_TRACE_LOADED_OBJECTS": "1"}).stdout.decode()
    assert loaded.count(f"{moved}/bin/../lib/pqaccel/") == 2 and str(TOOLS) not in loaded
    assert "libgmp" not in loaded
    run(moved / "bin/pqaccel", "selftest", "--require-rtl", "hppk-ds-64", env={}, cwd="/")


def test_the_installed_command_starts_its_benchmark(prefix):
    program = prefix / "lib/pqaccel/pqaccel-bench"
    loaded = run(program, env={"LD_TRACE_LOADED_OBJECTS": "1"}).stdout.decode()
    assert loaded.count(f"{prefix}/lib/pqaccel/") == 3 and str(TOOLS) not in loaded
    (prefix / "link").symlink_to("bin/pqaccel")
    line = (prefix / "link", "bench", "hppk-ds-64", "--runs", "1")
    assert b"matched the golden model" in run(*line, env={}, cwd="/").stdout
    program.unlink()
    assert b"cannot start the benchmark" in run(*line, env={}, status=3).stderr


def test_the_library_exports_exactly_its_header(prefix):
    assert exported(prefix / "lib/libpqaccel.so") == DECLARED
    assert b"golden" not in (prefix / "lib/libpqaccel.so").read_bytes()


def test_destdir_stages_an_install(tmp_path):
    install(f"DESTDIR={tmp_path}", "PREFIX=/opt/pq")
    assert (tmp_path / "opt/pq/lib/pkgconfig/pqaccel.pc").read_text().startswith("prefix=/opt/pq\n")
    assert (tmp_path / "opt/pq/include/pqaccel.h").read_text() == HEADER
    assert "latency_timer" in (tmp_path / "opt/pq/lib/udev/rules.d/70-pqaccel.rules").read_text()


def test_what_is_bundled_comes_with_its_licence(prefix):
    texts = prefix / "share/doc/pqaccel"
    assert (texts / "LICENSE").read_text() == (ROOT / "LICENSE").read_text()
    assert "Apache License" in (texts / "openssl/LICENSE.txt").read_text()
    assert "LESSER GENERAL PUBLIC" in (texts / "gmp/COPYING.LESSERv3").read_text()


@pytest.mark.parametrize("settings", [["PREFIX=~"], ["DESTDIR=~", "PREFIX="]])
def test_a_tilde_is_the_home_folder(tmp_path, settings):
    install(f"HOME={tmp_path}", *settings)
    assert (tmp_path / "bin/pqaccel").exists() and not (ROOT / "~").exists()


def test_make_lib_compiles_again_only_for_other_settings(tmp_path):
    goal = tmp_path / "obj/system/host/lib/error.o"

    def compiled_at(flags):
        make(goal, f"BUILD={tmp_path}", f"CC={CC}", f"CFLAGS={flags}")
        return goal.stat().st_mtime_ns

    assert compiled_at("-O0") == compiled_at("-O0") < compiled_at("-O1 -DQUOTED='\"a b\"'")


def test_make_lib_needs_no_pinned_tool_and_with_its_archive_no_network(tmp_path):
    offline = tmp_path / "offline"
    run(CC, PROGRAMS / "offline.c", "-o", offline, env=ENVIRONMENT)
    denied = run(offline, sys.executable, "-c", "import socket; socket.socket()", status=1)
    assert b"Network is down" in denied.stderr

    elsewhere = [f"{name}={tmp_path}/{name.lower()}" for name in ("BUILD", "GEN", "TOOLS")]
    assert b"needs a C compiler" in make("lib", "CC=absent", *elsewhere, status=2).stderr
    assert b"64-bit" in make("lib", f"CC={CC}", "CFLAGS=-m32", *elsewhere, status=2).stderr
    settings = (f"CC={CC}", "CFLAGS=-Og", f"PREFIX={tmp_path}", *elsewhere)
    wrong = make("lib", *settings, f"AWS_LC_ARCHIVE={ROOT}/LICENSE", status=2)
    assert f"is not {ARCHIVE_NAME}".encode() in wrong.stderr
    archive = ROOT / ".tools/cache" / ARCHIVE_NAME
    make("install-lib", *settings, f"AWS_LC_ARCHIVE={archive}", launcher=[offline])
    assert not (tmp_path / "tools").exists()
    assert_mlkem_runs_on_the_cpu(tmp_path)
    assert exported(tmp_path / "lib/libpqaccel.so") == DECLARED
    assert (tmp_path / "include/pqaccel_nist_sets.h").exists()
    program = build_example(tmp_path)
    assert b"secrets agree on cpu" in run(program, "cpu", env=ENVIRONMENT).stdout
    assert b"only cpu" in run(program, status=1, env=ENVIRONMENT).stderr
