"""Write hls/generated/. Nothing is written unless every kernel compiles."""

from __future__ import annotations

from pathlib import Path

from api.render import write_whole
from flow import job
from hls import compiler
from hls.catalogue import CATALOGUE, GENERATED


def compile_all() -> dict[str, str]:
    return {kernel.file_name: compiler.to_verilog(kernel) for kernel in CATALOGUE}


def out_of_date(wanted: dict[str, str], folder: Path) -> list[str]:
    """The files that are missing, different, or made by no kernel."""
    found = {path.name: path.read_text() for path in folder.glob("*.sv")}
    return sorted(name for name in wanted | found if wanted.get(name) != found.get(name))


def main() -> None:
    wanted = compile_all()
    # A file that is right keeps its date, or make would rebuild the models that use it.
    for name in out_of_date(wanted, GENERATED):
        if name in wanted:
            write_whole(GENERATED / name, wanted[name].splitlines())
        else:
            (GENERATED / name).unlink()
        print(f"hls: {'wrote' if name in wanted else 'removed'} hls/generated/{name}")
    print(f"hls: {len(wanted)} kernels are current")


if __name__ == "__main__":
    job.main(main)
