"""The wheel, its declarations and types, and its page of the manual."""

import ctypes
import os
import re
import sysconfig
import zipfile

from api.sets import SETS
from host.python.tests.installing import VERSION, WHEEL, run_script
from host.tests.support import BUILD, COMPILER, ROOT, TOOLS, run
from host.tests.test_first_steps import blocks, without_counts
from host.tests.test_install import HEADER

PAGE = "docs/use/python.md"


def test_the_manual_runs_as_printed(tmp_path):
    """The Python blocks are one program, which runs once the package is installed."""
    for name in "host", "README.md":
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "build").symlink_to(BUILD)
    (tmp_path / "Makefile").write_text("wheel:\n\t@true\n")
    (tmp_path / "page.py").write_text("\n".join(blocks(PAGE, "python")))
    install, *later = blocks(PAGE, "sh")
    # In place of a download, pip finds the pinned Matplotlib already there.
    lend = f"export PYTHONPATH={sysconfig.get_path('purelib')}\n"
    script = "".join([install, "python page.py\n", lend, *later])
    path = os.pathsep.join([f"{TOOLS}/bin", os.environ["PATH"]])
    settings = {"PATH": path, "HOME": str(tmp_path), "PIP_NO_INDEX": "1"}
    printed = run("sh", "-ec", script, cwd=tmp_path, env=settings).stdout.decode()
    (shown,) = blocks(PAGE, "text")
    assert without_counts(shown) in without_counts(printed)
    assert len(re.findall(r"ml-kem-\d+ +..caps +[1-9]\d+ cycles on rtl", printed)) == 6
    assert (tmp_path / "cycles.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "key.sec").stat().st_mode & 0o777 == 0o600


def test_it_works_with_the_systems_python_and_openssl(environment):
    script = """if True:
        import importlib.metadata, pqaccel, ssl
        key = pqaccel.Device().generate("ml-kem-512")
        again = key.device.load_private_key(key.private_bytes())
        assert again.unseal(key.public_key().seal(b"text")) == b"text"
        print(pqaccel.__version__, importlib.metadata.version("pqaccel"))
        print(key.device.last_report.ran_on)
    """
    done = run_script(environment, script)
    assert (done.stdout.decode().split(), done.stderr) == ([VERSION, VERSION, "rtl"], b"")


def test_the_wheel_holds_the_package_the_library_and_their_licences():
    sources = {path.name for path in (ROOT / "host/python/pqaccel").iterdir() if path.is_file()}
    with zipfile.ZipFile(WHEEL) as wheel:
        names = wheel.namelist()
        assert wheel.read("pqaccel/libpqaccel.so") == (BUILD / "lib/libpqaccel.so").read_bytes()
    packed = {name.removeprefix("pqaccel/") for name in names if ".dist-info/" not in name}
    assert packed == sources | {"py.typed", "libpqaccel.so", "LICENSE.aws-lc"}
    assert f"pqaccel-{VERSION}.dist-info/licenses/LICENSE" in names


def test_the_structs_and_constants_are_the_headers(pqaccel):
    native = pqaccel._native
    claims = [f"PQA_{name} == {value:d}" for name, value in native.Pqa.__members__.items()]
    for name, struct in vars(native).items():
        if isinstance(struct, type) and issubclass(struct, ctypes.Structure):
            # The library owns these two, and may add to their ends.
            relation = ">=" if name in ("pqa_set", "pqa_report") else "=="
            claims.append(f"sizeof({name}) {relation} {ctypes.sizeof(struct)}")
            for field, _ in struct._fields_:
                claims.append(f"offsetof({name}, {field}) == {getattr(struct, field).offset}")
                claims.append(f"sizeof(({name} *)0)->{field} == {getattr(struct, field).size}")
    assert len(claims) > 100
    source = HEADER + "".join(f'_Static_assert({claim}, "");\n' for claim in claims)
    run(COMPILER, "-fsyntax-only", "-x", "c", "-", input=source.encode())


def test_the_prototypes_are_the_headers(pqaccel):
    def kind_in_c(text):
        if "*" in text:
            return "pointer"
        return {"size_t": ctypes.c_size_t, "void": None}.get(text.split()[0], ctypes.c_int)

    def kind_in_python(kind):
        return kind if kind in (None, ctypes.c_size_t, ctypes.c_int) else "pointer"

    for name, declared in pqaccel._native.PROTOTYPES.items():
        pattern = rf"^PQA_API (?:PQA_MUST_CHECK )?([^(;]*?){name}\((.*?)\);"
        result, parameters = re.search(pattern, HEADER, re.MULTILINE | re.DOTALL).groups()
        parts = [result, *(part for part in parameters.split(",") if part != "void")]
        assert list(map(kind_in_python, declared)) == list(map(kind_in_c, parts)), name


def test_the_sets_are_the_projects_and_only_the_safe_ones_are_offered(pqaccel):
    found = pqaccel.sets(allow_insecure=True)
    assert [(s.name, s.public_key_bytes) for s in found] == [
        (s.name, s.public_key_bytes) for s in SETS
    ]
    assert {s.security for s in pqaccel.sets()} == {"standard", "draft", "legacy"}
    assert pqaccel.find_set("ML-KEM-768").operations == {"keygen", "encaps", "decaps"}
