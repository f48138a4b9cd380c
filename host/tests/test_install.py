"""What `make install` and `make lib` deliver works without the checkout."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from host.tests.support import BUILD, ROOT, run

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
HEADER = (ROOT / "host/include/pqaccel.h").read_text()


def make(*arguments, **options):
    return run("make", "-C", ROOT, *arguments, env=ENVIRONMENT, **options)


def install(*arguments):
    make("--old-file=all", "install", f"BUILD={BUILD}", *arguments)


def build_example(prefix, *extra, source=ROOT / "host/examples/kem.c"):
    query = (f"{TOOLS}/bin/pkg-config", "--cflags", "--libs", "pqaccel")
    flags = run(*query, env={**ENVIRONMENT, "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"}).stdout
    program = prefix / "kem"
    strict = ("-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror")
    sources = (source, *extra)
    run(CC, *strict, *sources, *shlex.split(flags.decode()), "-o", program, env=ENVIRONMENT)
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


def test_only_the_cpu_devices_mlkem_needs_a_recent_openssl(prefix):
    text = (ROOT / "host/examples/kem.c").read_text().replace("hppk-kem-64-m2", "ml-kem-768")
    source = prefix / "mlkem.c"
    source.write_text(text.replace("pk[204], sk[83], ct[208]", "pk[1184], sk[2400], ct[1088]"))
    program = build_example(prefix, source=source)
    bundled = ENVIRONMENT | {"LD_LIBRARY_PATH": f"{prefix}/lib/pqaccel"}
    assert b"secrets agree on cpu" in run(program, "cpu", env=bundled).stdout

    # An OpenSSL of any version lacks ML-KEM if only its base provider is active.
    sections = "openssl_conf = a", "[a]", "providers = b", "[b]", "base = c", "[c]", "activate = 1"
    (prefix / "base.cnf").write_text("\n".join(sections))
    lacking = [ENVIRONMENT | {"OPENSSL_CONF": f"{prefix}/base.cnf"}]
    lacking.append(lacking[0] | bundled)
    loaded = run(program, env=ENVIRONMENT | {"LD_TRACE_LOADED_OBJECTS": "1"}).stdout.decode()
    if b"ML-KEM-768" not in Path(re.search(r"libcrypto\S* => (.*) \(", loaded)[1]).read_bytes():
        lacking.append(ENVIRONMENT)
    for environment in lacking:
        assert b"secrets agree on rtl" in run(program, env=environment).stdout
        message = run(program, "cpu", status=1, env=environment).stderr
        assert b"needs OpenSSL 3.5 or later" in message and b"runs with OpenSSL 3." in message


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
    run(moved / "bin/pqaccel", "selftest", "--require-rtl", "hppk-ds-64", env={}, cwd="/")


def test_the_library_exports_exactly_its_header(prefix):
    declared = set(re.findall(r"^PQA_API[^(]*?(pqa_\w+)\(", HEADER, re.MULTILINE))
    assert exported(prefix / "lib/libpqaccel.so") == declared
    assert b"golden" not in (prefix / "lib/libpqaccel.so").read_bytes()


def test_destdir_stages_an_install(tmp_path):
    install(f"DESTDIR={tmp_path}", "PREFIX=/opt/pq")
    assert (tmp_path / "opt/pq/lib/pkgconfig/pqaccel.pc").read_text().startswith("prefix=/opt/pq\n")
    assert (tmp_path / "opt/pq/include/pqaccel.h").read_text() == HEADER


def test_make_lib_needs_none_of_the_pinned_tools(tmp_path):
    elsewhere = (f"BUILD={tmp_path}/build", f"TOOLS={tmp_path}/tools")
    assert b"needs a C compiler" in make("lib", "CC=absent", *elsewhere, status=2).stderr
    make("install-lib", f"CC={CC}", "CFLAGS=-Og", f"PREFIX={tmp_path}", *elsewhere)
    assert not (tmp_path / "tools").exists()
    program = build_example(tmp_path)
    assert b"secrets agree on cpu" in run(program, "cpu", env=ENVIRONMENT).stdout
    assert b"only cpu" in run(program, status=1, env=ENVIRONMENT).stderr
