"""What every folder that leaves the repository has. Uses only the standard library."""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import Template

from flow import floorplan
from flow.sources import GENERATED, ROOT

FILES = ROOT / "flow" / "export_files"


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Give an empty folder with the licence. It replaces `folder` only once it is whole."""
    partial = folder.resolve().with_name(f"{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    shutil.copy(ROOT / "LICENSE", partial)
    yield partial
    shutil.rmtree(folder, ignore_errors=True)
    partial.rename(folder)


def write_readme(folder: Path, template: str, **fields: str) -> None:
    text = Template((FILES / template).read_text()).substitute(fields)
    (folder / "README.md").write_text(text + (FILES / "clock.md").read_text())


def add_core_files(folder: Path, core: str) -> None:
    """The protocol, as a page and for C, and the floorplan."""
    shutil.copy(ROOT / "docs/integrate/hardware-api.md", folder)
    shutil.copy(ROOT / GENERATED / "pqa_protocol.h", folder)
    (folder / "floorplan.json").write_text(json.dumps(floorplan.describe(core), indent=1) + "\n")


def add_bus_files(folder: Path) -> None:
    """The wrappers' page, and their registers for C."""
    shutil.copy(ROOT / "docs/integrate/soc.md", folder)
    shutil.copy(ROOT / GENERATED / "pqa_registers.h", folder)
