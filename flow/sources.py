"""The one reader of source lists. Lint, simulation, synthesis and export all go through it.

A core lists its files in rtl/<core>/sources.f. A unit needs no list: every module and package
has a file of its own name, so a unit's files are found by following the names that it uses.

Uses only the standard library, because make runs it before any tool is installed.
"""

from __future__ import annotations

import argparse
import hashlib
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
GENERATED = Path("build/gen")
UNITS = Path("rtl/common")
BOARD = Path("rtl/board")
KERNELS = Path("hls/generated")

_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
_PROJECT_NAME = re.compile(r"\bpqa_\w+")


class SourceError(Exception):
    """A design is unknown, or one of its files is missing."""


class Design(NamedTuple):
    name: str
    top: str
    files: tuple[Path, ...]  # absolute, in compile order

    def digest(self) -> str:
        """A hash of the files' names and contents, wherever the files lie."""
        total = hashlib.sha256()
        for path in self.files:
            total.update(path.name.encode() + b"\0" + hashlib.sha256(path.read_bytes()).digest())
        return total.hexdigest()


def core_names(root: Path = ROOT) -> list[str]:
    return sorted(path.parent.name for path in root.glob("rtl/*/sources.f"))


def unit_names(root: Path = ROOT) -> list[str]:
    stems = (path.stem for path in (root / UNITS).glob("pqa_*.sv"))
    return sorted(stem.removeprefix("pqa_") for stem in stems if not stem.endswith("_pkg"))


def _check_known(kind: str, name: str, known: list[str]) -> None:
    if name not in known:
        raise SourceError(f"there is no {kind} '{name}'. The {kind}s are: {', '.join(known)}")


def _listed(name: str, root: Path) -> list[Path]:
    lines = (root / "rtl" / name / "sources.f").read_text().splitlines()
    entries = (re.split("//|#", line)[0].strip() for line in lines)
    return [Path(entry) for entry in entries if entry]


def core(name: str, root: Path = ROOT) -> Design:
    _check_known("core", name, core_names(root))
    listed = _listed(name, root)
    for path in listed:
        if not (root / path).is_file():
            hint = f". Run `make {path}`" if GENERATED in path.parents else ""
            raise SourceError(f"rtl/{name}/sources.f lists {path}, which does not exist{hint}")
    return Design(name, "pqa_" + name.replace("-", "_"), tuple(root / path for path in listed))


def with_dependencies(files: Iterable[Path], root: Path = ROOT) -> tuple[Path, ...]:
    """Return the files, each after the shared modules and packages that it names."""
    folders = (root / GENERATED, root / KERNELS, root / UNITS, root / BOARD)
    library = {path.stem: path for folder in folders for path in folder.glob("*.sv")}
    ordered: list[Path] = []
    seen: set[Path] = set()

    def visit(path: Path) -> None:
        if path in seen:
            return
        seen.add(path)
        for name in _PROJECT_NAME.findall(_COMMENT_OR_STRING.sub(" ", path.read_text())):
            if name in library:
                visit(library[name])
        ordered.append(path)

    for path in files:
        visit(root / path)
    return tuple(ordered)


def unit(name: str, root: Path = ROOT) -> Design:
    _check_known("unit", name, unit_names(root))
    return Design(name, f"pqa_{name}", with_dependencies([UNITS / f"pqa_{name}.sv"], root))


def names_in(path: Path) -> set[str]:
    """The words of a source, outside its comments and strings."""
    return set(re.findall(r"\w+", _COMMENT_OR_STRING.sub(" ", path.read_text())))


def add_design_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--core", default="", help="a folder of rtl/ that has a sources.f")
    parser.add_argument("--unit", default="", help="a module of rtl/common/, without pqa_")


def choose(core_name: str, unit_name: str) -> Design:
    """Return the design that make's CORE or UNIT names."""
    if bool(core_name) == bool(unit_name):
        raise SourceError(f"give either CORE= ({', '.join(core_names())}) or UNIT=")
    return core(core_name) if core_name else unit(unit_name)


def generated_files(root: Path = ROOT) -> list[Path]:
    """The files that make must generate before any core can be read."""
    listed = {path for name in core_names(root) for path in _listed(name, root)}
    return sorted(path for path in listed if GENERATED in path.parents)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Print a design's files in compile order.")
    add_design_arguments(parser)
    parser.add_argument("--generated", action="store_true", help="every core's generated files")
    arguments = parser.parse_args(argv)
    try:
        if arguments.generated:
            paths = generated_files()
        else:
            paths = [p.relative_to(ROOT) for p in choose(arguments.core, arguments.unit).files]
    except SourceError as error:
        print(error, file=sys.stderr)
        return 2
    print(*paths, sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
