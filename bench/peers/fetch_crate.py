"""Fetch one pinned crate with cargo, for the C sources inside it. No Rust is compiled."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# The version of each crate, and the SHA-256 of its archive.
CRATES = {
    "pqcrypto-rainbow": (
        "0.3.0",
        "72022fc0deb051cef2561928a84a989146f4e994fb4ac2c4a819c27f67f92ac3",
    ),
    "oqs-sys": ("0.11.0", "ac6d66ee528a895ce5cc08851698d109c5d7ee5d7a0b3b40d61550eda91e414f"),
    "ntru": ("0.5.6", "1529ecefb499c128db3cfdcff1f30106ed379b00443cd674e7a9afc49962a987"),
    "cryptography-rs": (
        "0.8.0",
        "4588671f293e51d8bb4f9fa9d22c206727e95fae40fb59723cb50539048dd6bb",
    ),
    "rust-mp": ("0.3.0", "f273b83e3762a6a96c9de5a8d3b278260355fe4ac71dbe0b319bc1e514a7a385"),
    "libcrux-ml-kem": (
        "0.0.11",
        "4ceed00367748ec0b545bc4a7b0521f8c9fd476d02484340f0a95b0f45f828cd",
    ),
    "libcrux-intrinsics": (
        "0.0.9",
        "de82722c9c7419a311e84ee902e9643a15e39a6fcaade87f21e94f8d0f30fa70",
    ),
    "libcrux-platform": (
        "0.0.4",
        "8bf8bee8c35d34867a3762d6ee7b74e8523a882855c3cfce30484e9554342206",
    ),
    "libcrux-secrets": (
        "0.0.7",
        "03c4ba47b3596f2771213ff162c792e9b93ddc0cdd178a2e407e00bb8ae4afcd",
    ),
    "libcrux-sha3": ("0.0.11", "2c8117e86e1f03417d8ebe50ed298c6ee0b05557783a75697d0c59a2ef2dcfc6"),
    "libcrux-traits": ("0.0.9", "8958bb5c3780eb7c3355aeeb051629b830e47bfefd36befed93c81b53366bbc4"),
}
# cryptography-rs, which build_rust_peer.py compiles, asks for this.
OLDEST_CARGO = (1, 87)
INSTALLER = Path(__file__).resolve().parents[2] / "flow" / "install_tools.py"
MANIFEST = """\
[workspace]
[package]
name = "peers"
version = "0.0.0"
edition = "2021"
[lib]
path = "empty.rs"
[dependencies]
{name} = {{ version = "={version}", default-features = false }}
"""


def has_usable_cargo() -> bool:
    if not shutil.which("cargo"):
        return False
    said = subprocess.run(["cargo", "--version"], capture_output=True, text=True, check=False)
    version = re.match(r"cargo (\d+)\.(\d+)", said.stdout)
    return version is not None and tuple(map(int, version.groups())) >= OLDEST_CARGO


def cargo_environment(tools: Path) -> dict[str, str]:
    """Uses the user's own cargo if it will do, and installs the pinned one otherwise."""
    if has_usable_cargo():
        return dict(os.environ)
    if subprocess.run([sys.executable, INSTALLER, tools, "cargo"], check=False).returncode != 0:
        sys.exit(1)
    path = f"{tools / 'cargo' / 'bin'}{os.pathsep}{os.environ['PATH']}"
    return {"CARGO_HOME": str(tools / "cache" / "cargo"), **os.environ, "PATH": path}


def fetch(name: str, folder: Path, tools: Path) -> None:
    """The folder appears whole or not at all, and then a mark beside it holds the pin."""
    version, checksum = CRATES[name]
    mark = folder.with_suffix(".done")
    if mark.exists() and mark.read_text() == checksum:
        return  # the mark keeps its date, or another crate's pin would rebuild this one
    environment = cargo_environment(tools)
    print(f"peers: fetching the crate {name} {version}", flush=True)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        work = Path(scratch)
        (work / "empty.rs").touch()
        (work / "Cargo.toml").write_text(MANIFEST.format(name=name, version=version))
        command = ["cargo", "vendor", "--quiet", "--respect-source-config"]
        done = subprocess.run(
            command, cwd=work, env=environment, stdout=subprocess.DEVNULL, check=False
        )
        if done.returncode != 0:
            sys.exit("peers: cargo failed, as shown above. Run make again to retry")
        crate = work / "vendor" / name
        found = json.loads((crate / ".cargo-checksum.json").read_text())["package"]
        if found != checksum:
            sys.exit(f"peers: {name} {version} has the SHA-256 {found}, not {checksum}")
        shutil.rmtree(folder, ignore_errors=True)
        crate.rename(folder)
    mark.write_text(checksum)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crate", choices=CRATES)
    parser.add_argument("folder", type=Path, help="where to unpack it")
    parser.add_argument("tools", type=Path, help="the tool folder")
    arguments = parser.parse_args()
    fetch(arguments.crate, arguments.folder, arguments.tools.resolve())
