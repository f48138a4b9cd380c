"""Every family, scheme, set and core, gathered from the files of api/schemes/.

`python -m api.sets` answers make's questions about them.
"""

from __future__ import annotations

import argparse
import importlib
import pkgutil
from collections import Counter
from collections.abc import Iterable, Mapping

from api import schemes
from api.description import Core, Family

# Each is one byte on the wire, where 0 stands for none.
NUMBERS = range(1, 256)


class DescriptionError(Exception):
    """The files of api/schemes/ contradict themselves or each other."""


def _check_unique(what: str, values: Iterable[object]) -> None:
    for value, count in Counter(values).items():
        if count > 1:
            raise DescriptionError(f"api/schemes/ uses the {what} {value!r} {count} times")


def _check_family(name: str, family: Family) -> None:
    file = f"api/schemes/{name}.py"
    if not family.sets:
        raise DescriptionError(f"{file} has no set")
    for kind, things in (("set", family.sets), ("core", family.cores)):
        for thing in things:
            if thing.id not in NUMBERS:
                raise DescriptionError(f"{file}: the {kind} {thing.name} needs an id from 1 to 255")
    for entry in family.sets:
        if entry.core and entry.core not in (c.name for c in family.cores if entry in c.sets):
            raise DescriptionError(f"{file}: no core named {entry.core} lists {entry.name}")
        if entry.scheme.typical_set not in (other.name for other in family.sets):
            raise DescriptionError(f"{file} lacks its typical set, {entry.scheme.typical_set}")
    for core in family.cores:
        for missing in set(core.demo_sets) - {entry.name for entry in core.sets}:
            raise DescriptionError(f"{file}: the core {core.name} lacks its demo set {missing}")


def check(families: Mapping[str, Family]) -> None:
    for name, family in families.items():
        _check_family(name, family)
    entries = [entry for family in families.values() for entry in family.sets]
    cores = [core for family in families.values() for core in family.cores]
    _check_unique("set id", (entry.id for entry in entries))
    _check_unique("set name", (entry.name for entry in entries))
    _check_unique("scheme name", (scheme.name for scheme in {entry.scheme for entry in entries}))
    _check_unique("core id", (core.id for core in cores))
    _check_unique("core name", (core.name for core in cores))


def _gather() -> dict[str, Family]:
    names = (module.name for module in pkgutil.iter_modules(schemes.__path__))
    found = {name: importlib.import_module(f"api.schemes.{name}").FAMILY for name in names}
    check(found)
    return dict(sorted(found.items(), key=lambda item: item[1].sets[0].id))


FAMILIES = _gather()
SETS = tuple(sorted((s for f in FAMILIES.values() for s in f.sets), key=lambda s: s.id))
BY_NAME = {entry.name: entry for entry in SETS}
SCHEMES = tuple(dict.fromkeys(entry.scheme for entry in SETS))
CORES: dict[str, Core] = {
    core.name: core
    for core in sorted((c for f in FAMILIES.values() for c in f.cores), key=lambda c: c.id)
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Print the names of sets.")
    question = parser.add_mutually_exclusive_group(required=True)
    question.add_argument("--demo", nargs="+", choices=CORES, help="the demo's, for these cores")
    question.add_argument("--typical", action="store_true", help="one of each scheme with a core")
    arguments = parser.parse_args()
    if arguments.typical:
        print(*(scheme.typical_set for scheme in SCHEMES if BY_NAME[scheme.typical_set].core))
    for core in map(CORES.__getitem__, arguments.demo or ()):
        print(*core.demo_sets or (entry.name for entry in core.sets))


if __name__ == "__main__":
    main()
