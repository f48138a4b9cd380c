"""Compile sves_peer.rs against the pinned crate cryptography-rs."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.peers.fetch_crate import CRATES, cargo_environment

# The crate, and its one dependency.
NEEDED = ("cryptography-rs", "rust-mp")
MANIFEST = """\
[workspace]
[package]
name = "sves-peer"
version = "0.0.0"
edition = "2021"
[[bin]]
name = "sves-peer"
path = {source}
[profile.dev]
debug = false
incremental = false
[dependencies]
"""


def build(program: Path, tools: Path, linker: str) -> None:
    environment = cargo_environment(tools)
    print("peers: compiling the crate cryptography-rs", flush=True)
    program.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=program.parent) as scratch:
        work = Path(scratch)

        def cargo(*words: str) -> None:
            if subprocess.run(["cargo", *words], cwd=work, env=environment, check=False).returncode:
                sys.exit("peers: cargo failed, as shown above. Run make again to retry")

        source = json.dumps(str(Path(__file__).resolve().with_name("sves_peer.rs")))
        pins = "".join(f'{name} = "={CRATES[name][0]}"\n' for name in NEEDED)
        (work / "Cargo.toml").write_text(MANIFEST.format(source=source) + pins)
        cargo("generate-lockfile", "--quiet")
        for name in NEEDED:
            if f'checksum = "{CRATES[name][1]}"' not in (work / "Cargo.lock").read_text():
                sys.exit(f"peers: {name} does not have the SHA-256 {CRATES[name][1]}")
        cargo("rustc", "--quiet", "--locked", "--target-dir=out", "--", f"-Clinker={linker}")
        (work / "out" / "debug" / "sves-peer").replace(program)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("tools", type=Path, help="the tool folder")
    parser.add_argument("linker", help="the C compiler that links it")
    arguments = parser.parse_args()
    build(arguments.program.resolve(), arguments.tools.resolve(), arguments.linker)
