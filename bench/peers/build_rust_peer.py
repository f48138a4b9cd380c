"""Compile one of this folder's Rust files against the pinned crates that it needs."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from bench.peers.fetch_crate import CRATES, cargo_environment


class Recipe(NamedTuple):
    crates: tuple[str, ...]  # each is held to its pin
    manifest: str  # the target and the profile
    product: str  # in cargo's folder
    rust_flags: str = ""


RECIPES = {
    "sves_peer": Recipe(
        ("cryptography-rs", "rust-mp"),
        '[profile.release]\nopt-level = 0\n[[bin]]\nname = "peer"',
        "peer",
    ),
    "libcrux_calls": Recipe(
        tuple(name for name in CRATES if name.startswith("libcrux-")),
        "[profile.release]\nlto = true\ncodegen-units = 1\npanic = 'abort'\n"
        '[lib]\ncrate-type = ["cdylib"]',
        "libpeer.so",
        "-Ctarget-cpu=native -Clink-arg=-Wl,-soname,libcrux_calls.so",
    ),
}
PACKAGE = '[workspace]\n[package]\nname = "peer"\nversion = "0.0.0"\nedition = "2021"'


def manifest(source: Path, recipe: Recipe) -> str:
    pins = (f'{name} = "={CRATES[name][0]}"' for name in recipe.crates)
    path = f"path = {json.dumps(str(source))}"
    return "\n".join([PACKAGE, recipe.manifest, path, "[dependencies]", *pins, ""])


def build(source: Path, product: Path, tools: Path, linker: str) -> None:
    recipe = RECIPES[source.stem]
    environment = cargo_environment(tools) | {"RUSTFLAGS": f"-Clinker={linker} {recipe.rust_flags}"}
    print(f"peers: compiling the crate {recipe.crates[0]}", flush=True)
    product.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=product.parent) as scratch:
        work = Path(scratch)

        def cargo(*words: str) -> None:
            if subprocess.run(["cargo", *words], cwd=work, env=environment, check=False).returncode:
                sys.exit("peers: cargo failed, as shown above. Run make again to retry")

        (work / "Cargo.toml").write_text(manifest(source, recipe))
        cargo("generate-lockfile", "--quiet")
        for name in recipe.crates:
            if f'checksum = "{CRATES[name][1]}"' not in (work / "Cargo.lock").read_text():
                sys.exit(f"peers: {name} does not have the SHA-256 {CRATES[name][1]}")
        cargo("build", "--release", "--quiet", "--locked", "--target-dir=out")
        (work / "out" / "release" / recipe.product).replace(product)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("product", type=Path)
    parser.add_argument("tools", type=Path, help="the tool folder")
    parser.add_argument("linker", help="the C compiler that links it")
    given = parser.parse_args()
    build(given.source.resolve(), given.product.resolve(), given.tools.resolve(), given.linker)
