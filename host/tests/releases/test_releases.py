"""What an earlier release stored still opens, and a program that was built for it still runs."""

import hashlib
import json
import re
import shutil

import pytest

from api.sets import SETS
from host.tests.releases.record import HERE, LONG_MESSAGE, MESSAGE, keygen_coins
from host.tests.support import BUILD, COMPILER, DEVICES, ENVIRONMENT, ROOT, TOOLS, run

RELEASES = sorted(path.parent for path in HERE.glob("*/pqaccel.h"))
STORED = sorted(path for release in RELEASES for path in release.iterdir() if path.is_dir())


def one_set_of_each_scheme(folder):
    stored = [entry for entry in reversed(SETS) if (folder / entry.name).is_dir()]
    return sorted({entry.scheme: entry.name for entry in stored}.values())


def test_every_scheme_of_the_first_release_is_stored():
    assert len(one_set_of_each_scheme(HERE / "0.1.0")) == 7


def remake_large_keys(space, set_name):
    line = f"keygen {set_name} --pk pk --sk sk --format raw --coins - --device cpu"
    space.run(line, input=keygen_coins(set_name))
    for key in "pk", "sk":
        assert hashlib.sha256(space[key]).hexdigest() == space[f"{key}.sha256"].decode().strip()


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("folder", STORED, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_stored_files_open(release, folder, device):
    def result(line, given=b""):
        operation, options = line.split(maxsplit=1)
        line = f"{operation} {folder.name} {options} --device {device}"
        return release.run(line, input=given).stdout

    shutil.copytree(folder, release.folder, dirs_exist_ok=True)
    stored = release.contents()
    if "pk" not in stored:
        remake_large_keys(release, folder.name)

    if "sig" in stored:
        result("verify --pk pk --in - --sig sig", MESSAGE)
        result("sign --sk sk --in - --sig new.sig", b"another")
        result("verify --pk pk --in - --sig new.sig", b"another")
    else:
        assert result("decaps --sk sk --ct ct --ss -") == stored["ss"]
        assert result("open --sk sk --in sealed --out -") == MESSAGE
        sent = result("encaps --pk pk --ct new.ct --ss -")
        assert result("decaps --sk sk --ct new.ct --ss -") == sent
    if "encrypted" in stored:
        assert result("decrypt --sk sk --in encrypted --out -") == MESSAGE
    if "long-sealed" in stored:
        report = json.loads(result("open --sk sk --in sealed --out opened --json"))
        assert report["cipher"] == {1: "AES-128-GCM", 2: "AES-256-GCM"}[stored["sealed"][4]]
        assert result("open --sk sk --in long-sealed --out -") == LONG_MESSAGE


def build(program, source, headers):
    libraries = [f"-L{BUILD}/lib", "-lpqaccel", f"-Wl,-rpath,{BUILD}/lib"]
    libraries += [f"-L{TOOLS}/lib", "-Wl,--no-as-needed", "-lcrypto", f"-Wl,-rpath,{TOOLS}/lib"]
    run(COMPILER, "-Wall", "-Werror", f"-I{headers}", source, *libraries, "-o", program)
    return program


def test_a_program_of_the_first_release_runs_with_todays_library(tmp_path):
    folder = HERE / "0.1.0"
    program = build(tmp_path / "program", folder / "program.c", folder)
    assert b"libpqaccel.so.0 " in run(program, env={"LD_TRACE_LOADED_OBJECTS": "1"}).stdout
    names = one_set_of_each_scheme(folder)
    for device, place in zip(DEVICES, ("rtl", "cpu"), strict=True):
        lines = run(program, device, *names, env=ENVIRONMENT).stdout.decode().splitlines()
        assert [line.split()[::2] for line in lines] == [[name, place] for name in names]
        assert f"ml-kem-512 standard {place}" in lines


@pytest.mark.parametrize("folder", RELEASES, ids=lambda path: path.name)
def test_its_functions_numbers_and_fields_are_unchanged(tmp_path, folder):
    """One program names all that the old header declares, and is built against each header."""
    header = re.sub(r"/\*.*?\*/", "", (folder / "pqaccel.h").read_text(), flags=re.DOTALL)
    prototypes = re.findall(r"^PQA_API [^;]*;", header, re.MULTILINE)
    facts = re.findall(r"\b(PQA_\w+) = ", header)
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", header, re.DOTALL):
        for pointer, plain in re.findall(r"\(\*(\w+)\)\(.*;|(\w+);", body):
            field = pointer or plain
            facts += [f"offsetof({name}, {field})", f"sizeof((({name} *)0)->{field})"]
    assert len(prototypes) > 30 and "offsetof(pqa_report, coin_bytes)" in facts

    # A changed prototype conflicts with the old one, and a function that is gone fails to link.
    functions = ", ".join(re.search(r"(\w+)\(", prototype)[1] for prototype in prototypes)
    lines = ["#include <pqaccel.h>", *prototypes, f"void *functions[] = {{{functions}}};"]
    lines += ["int main(void) {", *(f'printf("{fact} %ld\\n", (long){fact});' for fact in facts)]
    source = tmp_path / "facts.c"
    source.write_text("\n".join([*lines, "}"]))
    then = run(build(tmp_path / "then", source, folder)).stdout
    assert run(build(tmp_path / "now", source, ROOT / "host/include")).stdout == then
