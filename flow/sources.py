"""Finds a design's files. Lint, simulation, proofs, synthesis and export all go through it.

Every module and package has a file of its own name, so a design's files are found by following the
names that its top uses. A core's rtl/<core>/sources.f says where to start: it lists the generated
files, which may not exist yet, and the top. A unit needs no list.

Uses only the standard library, because make runs it before any tool is installed.
"""

from __future__ import annotations

import argparse
import functools
import hashlib
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
GENERATED = Path("build/gen")
WRITTEN = (Path("hls"), Path("rtl"))  # the folders whose sources are in the repository
COMMON = Path("rtl/common")
# The folders whose modules stand alone, and that make's UNIT may name.
UNIT_FOLDERS = (COMMON, Path("rtl/hppk/engine"), Path("hls/rtl"))
BOARD = Path("rtl/board")
KERNELS = Path("hls/generated")

_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
# With another directive inside, such as `else, the block may hold code for synthesis too.
_SIMULATION_ONLY = re.compile(r"`ifndef SYNTHESIS\b[^`]*`endif")
_PROJECT_NAME = re.compile(r"\bpqa_\w+")


class SourceError(Exception):
    """A design is unknown, or one of its files is missing."""


class Design(NamedTuple):
    name: str
    top: str
    files: tuple[Path, ...]  # absolute, in compile order

    def digest(self) -> str:
        """A hash of what synthesis reads, so that a route outlasts a better comment."""
        return self._hash(_synthesised_text)

    def text_digest(self) -> str:
        """A hash of the files' names and whole contents, wherever the files lie."""
        return self._hash(Path.read_bytes)

    def _hash(self, read: Callable[[Path], bytes]) -> str:
        total = hashlib.sha256()
        for path in self.files:
            total.update(path.name.encode() + b"\0" + hashlib.sha256(read(path)).digest())
        return total.hexdigest()


def _synthesised_text(path: Path) -> bytes:
    """A file without its comments, indentation, empty lines and code for simulation alone."""
    if path.suffix != ".sv":
        return path.read_bytes()
    code = _COMMENT_OR_STRING.sub(
        lambda found: found[0] if found[0].startswith('"') else " ", path.read_text()
    )
    lines = (line.strip() for line in _SIMULATION_ONLY.sub("", code).splitlines())
    return "\n".join(filter(None, lines)).encode()


def core_names(root: Path = ROOT) -> list[str]:
    return sorted(path.parent.name for path in root.glob("rtl/*/sources.f"))


def unit_names(root: Path = ROOT) -> list[str]:
    stems = (path.stem for folder in UNIT_FOLDERS for path in (root / folder).rglob("pqa_*.sv"))
    return sorted(stem.removeprefix("pqa_") for stem in stems if not stem.endswith("_pkg"))


def handwritten(root: Path = ROOT) -> list[Path]:
    """All of the product's SystemVerilog that no tool made."""
    return sorted([*root.glob("rtl/**/*.sv"), *root.glob("hls/rtl/*.sv")])


def _check_known(kind: str, name: str, known: list[str]) -> None:
    if name not in known:
        raise SourceError(f"there is no {kind} '{name}'. The {kind}s are: {', '.join(known)}")


def _listed(name: str, root: Path) -> list[Path]:
    lines = (root / "rtl" / name / "sources.f").read_text().splitlines()
    entries = (re.split("//|#", line)[0].strip() for line in lines)
    return [Path(entry) for entry in entries if entry]


def _library(root: Path, folders: Iterable[Path]) -> dict[str, Path]:
    """The files under `folders`, by the name of the module or package that each holds."""
    return {path.stem: path for folder in folders for path in (root / folder).rglob("*.sv")}


def _whole_library(root: Path) -> dict[str, Path]:
    return _library(root, (GENERATED, *WRITTEN))


def find(name: str, root: Path = ROOT) -> Path:
    """The file of a module or package, such as pqa_fifo."""
    library = _whole_library(root)
    if name not in library:
        raise SourceError(f"there is no file {name}.sv")
    return library[name]


@functools.cache
def _project_names(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_PROJECT_NAME.findall(_COMMENT_OR_STRING.sub(" ", text))))


def _follow(files: Iterable[Path], library: Mapping[str, Path]) -> tuple[Path, ...]:
    ordered: list[Path] = []
    seen: set[Path] = set()

    def visit(path: Path) -> None:
        if path in seen:
            return
        seen.add(path)
        for name in _project_names(path.read_text() if path.exists() else ""):
            if name in library:
                visit(library[name])
        ordered.append(path)

    for path in files:
        visit(path)
    return tuple(ordered)


def with_dependencies(files: Iterable[Path], root: Path = ROOT) -> tuple[Path, ...]:
    """Return the files, each after the modules and packages that it names."""
    return _follow((root / path for path in files), _whole_library(root))


def _core_files(name: str, root: Path) -> tuple[Path, ...]:
    """The listed files are included whether or not they exist."""
    return _follow((root / path for path in _listed(name, root)), _library(root, WRITTEN))


def core(name: str, root: Path = ROOT) -> Design:
    _check_known("core", name, core_names(root))
    for path in _listed(name, root):
        if not (root / path).is_file():
            hint = f". Run `make {path}`" if GENERATED in path.parents else ""
            raise SourceError(f"rtl/{name}/sources.f lists {path}, which does not exist{hint}")
    return Design(name, "pqa_" + name.replace("-", "_"), _core_files(name, root))


def unit(name: str, root: Path = ROOT) -> Design:
    _check_known("unit", name, unit_names(root))
    top = f"pqa_{name}"
    return Design(name, top, with_dependencies([find(top, root)], root))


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


def _pairs() -> list[str]:
    """CORE:FILE for each file of each core, and -unit:NAME for each unit.

    make needs them before anything is generated.
    """
    files = ((name, path) for name in core_names() for path in _core_files(name, ROOT))
    of_cores = (f"{name}:{path.relative_to(ROOT)}" for name, path in files)
    return [*of_cores, *(f"-unit:{name}" for name in unit_names())]


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Print a design's files in compile order.")
    add_design_arguments(parser)
    parser.add_argument("--pairs", action="store_true", help="for make: list every design")
    arguments = parser.parse_args(argv)
    if arguments.pairs:
        print(*_pairs())
        return 0
    try:
        paths = [path.relative_to(ROOT) for path in choose(arguments.core, arguments.unit).files]
    except SourceError as error:
        print(error, file=sys.stderr)
        return 2
    print(*paths, sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
