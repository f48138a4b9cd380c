"""Finds which source files use which: by Python's imports, C's includes and SystemVerilog's names.

flow/tests/test_dependencies.py says which uses are allowed. Generated files are not followed.
"""

from __future__ import annotations

import ast
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from flow import sources

C_SUFFIXES = (".c", ".h", ".cpp", ".S")
_INCLUDE = re.compile(r'^\s*#\s*include\s*["<](.+?)[">]', re.MULTILINE)


def _imported(text: str) -> Iterator[str]:
    """In `from a import b`, b may be a module, so both a and a.b are given."""
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


class Tree:
    """The sources under a folder. Every path is relative to it."""

    def __init__(self, root: Path) -> None:
        self.root = root
        folders = (path for path in root.glob("[!.]*/") if not path.name.startswith("build"))
        found = (path.relative_to(root) for folder in folders for path in folder.rglob("*"))
        self.files = {path for path in found if path.suffix in (".py", ".sv", *C_SUFFIXES)}
        self._by_name: defaultdict[str, list[Path]] = defaultdict(list)
        for path in self.files:
            self._by_name[path.name].append(path)

    def _modules(self, text: str) -> Iterator[list[Path]]:
        for name in _imported(text):
            stem = Path(*name.split("."))
            yield [p for p in (stem.with_suffix(".py"), stem / "__init__.py") if p in self.files]

    def _headers(self, user: Path, text: str) -> Iterator[list[Path]]:
        for name in _INCLUDE.findall(text):
            if (beside := Path(os.path.normpath(user.parent / name))) in self.files:
                yield [beside]
            else:
                yield [path for path in self._by_name[Path(name).name] if path.match(name)]

    def uses(self, user: Path) -> list[list[Path]]:
        """For each thing that `user` names, the files that it may mean.

        There are several only if headers share a name, and the compiler's options then decide.
        """
        path = self.root / user
        if user.suffix == ".sv":
            found = [self._by_name[f"{name}.sv"] for name in sources.names_in(path)]
        elif user.suffix == ".py":
            found = list(self._modules(path.read_text()))
        else:
            found = list(self._headers(user, path.read_text()))
        return [candidates for candidates in found if candidates]
