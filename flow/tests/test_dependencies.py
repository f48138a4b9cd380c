"""Holds the allowed dependencies between folders. docs/develop/architecture.md has the reasons."""

import re
from pathlib import Path

import pytest

from api.sets import FAMILIES
from flow.dependencies import Tree
from flow.sources import ROOT

# A folder or file, and what it may use beside itself. The longest path that matches decides.
ALLOWED = {
    "api": (),
    "golden": ("api",),
    "rtl/common": (),
    "rtl/common/m31/pqa_m31_lane.sv": ("rtl/common", "hls/rtl"),  # with HlsMultiplier
    "rtl/board": ("rtl/common", "api"),
    "rtl/soc": ("rtl/common", "api"),
    "rtl/hppk-hls": ("rtl/common", "hls/generated"),
    "hls": ("api", "flow"),
    "hls/generated": (),
    "hls/rtl": ("rtl/common", "hls/generated"),
    "host": ("api",),
    "host/include": (),
    "host/driver": ("api",),
    "host/cpu": ("api",),
    "host/support": ("host/include",),
    "host/lib": ("host/include", "host/support", "host/driver", "host/cpu"),
    "host/cli": ("host/include", "host/support", "api"),  # api/ is for embedding known answers
    "host/age": ("host/include", "host/support"),
    "host/python": (),
    "host/provider": ("host/include",),
    "host/examples": ("host/include",),
    "sim": ("host/include", "host/driver", "host/lib", "api", "flow"),
    "flow": ("api", "golden"),
    "litex_soc": (
        "api",
        "golden",
        "flow",
        "sim",
        "host/driver",
        "host/cpu",
        "rtl/common",
        "rtl/soc",
    ),
    "bench": ("api", "golden", "host", "sim", "flow"),
}
TEST_FOLDERS = ("cocotb_tests", "formal", "verify")
# Where each family of schemes has a folder or file of its own, which no other family may use.
FAMILY_HOMES = ("api/schemes", "golden", "host/cpu", "rtl")


def is_test(path):
    in_tests = path.parts[0] in TEST_FOLDERS or "tests" in path.parts
    return in_tests or path.name.startswith("test_") or path.name == "conftest.py"


def family_of(path):
    """A core's folder starts with its family's name, as rtl/rainbow-i does."""
    for home in FAMILY_HOMES:
        if path.is_relative_to(home):
            name = Path(path.relative_to(home).parts[0]).stem.split("-")[0]
            return name if name in FAMILIES else None
    return None


def owner_of(path):
    return max((place for place in ALLOWED if path.is_relative_to(place)), key=len, default=None)


def may_use(user, used):
    if is_test(user):
        return True
    if is_test(used) or len({family_of(user), family_of(used)} - {None}) > 1:
        return False
    owner = owner_of(user)
    if owner is None and user.parts[0] == "rtl":  # a core
        is_own = used.parts[0] == "rtl" and family_of(user) and family_of(user) == family_of(used)
        return bool(is_own) or used.is_relative_to("rtl/common") or used.is_relative_to("api")
    if owner is None:
        return False
    is_own = owner_of(used) == owner or used.parent == user.parent
    return is_own or any(used.is_relative_to(place) for place in ALLOWED[owner])


def breaches(root):
    tree = Tree(root)
    return sorted(
        f"{user} uses {candidates[0]}"
        for user in tree.files
        for candidates in tree.uses(user)
        if not any(may_use(user, used) for used in candidates)
    )


def test_every_folder_uses_only_what_it_may():
    assert breaches(ROOT) == []


def test_the_command_includes_no_generated_header_of_the_library():
    text = "".join(path.read_text() for path in (ROOT / "host/cli").rglob("*.[ch]"))
    assert set(re.findall(r'#include ["<](pqa\w*\.h)', text)) == {
        "pqaccel.h",
        "pqa_builtin_answers.h",
    }


@pytest.mark.parametrize(
    ("user", "text", "used"),
    [
        ("api/a.py", "from flow import b", "flow/b.py"),
        ("flow/a.py", "import cocotb_tests.support.b", "cocotb_tests/support/b.py"),
        ("golden/ntru/a.py", "from golden.smes.b import c", "golden/smes/b.py"),
        ("golden/a.c", '#include "cpu/b.h"', "host/cpu/b.h"),
        ("host/driver/a.c", '#include "b.h"', "host/lib/b.h"),
        ("host/cli/a.c", '#include "../lib/b.h"', "host/lib/b.h"),
        ("host/lib/a.c", "#include <b.h>", "host/tests/b.h"),
        ("rtl/ntru/pqa_a.sv", "pqa_b u_b ();", "rtl/smes/pqa_b.sv"),
        ("rtl/common/hash/pqa_a.sv", "import pqa_b_pkg::*;", "rtl/mlkem/pqa_b_pkg.sv"),
        ("unheard_of/a.py", "from api import b", "api/b.py"),
    ],
)
def test_a_forbidden_use_is_found(tmp_path, user, text, used):
    for name, content in ((user, text), (used, "")):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    assert breaches(tmp_path) == [f"{user} uses {used}"]
