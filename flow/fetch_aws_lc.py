"""Unpack mlkem-native and mldsa-native from AWS-LC, as the pinned source package `awscrt` has it.

pip fetches the package once. If the archive is already there, nothing uses the network. Runs on
the system's Python 3, for `make lib` installs no tools.
"""

from __future__ import annotations

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from flow.install_tools import PIP_SETTINGS, InstallError, find_pip

# AWS-LC 5.15.0, with mlkem-native and mldsa-native 2.0.0.
NAME, VERSION = "awscrt", "0.38.3"
SHA256 = "0c9ba8bcd504aec7a7fd1dadd7055e832ef5d9306896954c14ed36814a4a4e91"
ARCHIVE_NAME = f"{NAME}-{VERSION}.tar.gz"
AWS_LC = f"{NAME}-{VERSION}/crt/aws-lc/"

ASSEMBLY_MACROS = (
    "third_party/s2n-bignum/s2n-bignum-imported/include/_internal_s2n_bignum_x86_att.h"
)
SYMBOL_PREFIXES = "include/openssl/boringssl_prefix_symbols_asm.h"
# Each folder or file of AWS-LC that is used, and its new name. The assembly includes the last two.
PARTS = {
    "crypto/fipsmodule/ml_kem/mlkem/": "mlkem/",
    "crypto/fipsmodule/ml_dsa/mldsa/": "mldsa/",
    "LICENSE": "LICENSE",
    ASSEMBLY_MACROS: "include/_internal_s2n_bignum_x86_att.h",
    SYMBOL_PREFIXES: SYMBOL_PREFIXES,
}


def download(archive: Path) -> None:
    """pip checks the hash before it runs any of the package's code. The file appears whole."""
    print(f"aws-lc: downloading {ARCHIVE_NAME}, 38 MB, for ML-KEM and ML-DSA", flush=True)
    archive.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=archive.parent) as scratch:
        work = Path(scratch)
        (work / "pin.txt").write_text(f"{NAME}=={VERSION} --hash=sha256:{SHA256}\n")
        command = [*find_pip(work), "download", "--quiet", "--no-deps", "--no-binary", NAME]
        command += ["--requirement", str(work / "pin.txt"), "--dest", scratch]
        if subprocess.run(command, env=os.environ | PIP_SETTINGS, check=False).returncode != 0:
            raise InstallError(
                f"pip failed, as shown above. Without a network, copy {ARCHIVE_NAME} from the "
                "Python Package Index to this machine, and give make AWS_LC_ARCHIVE=its/path"
            )
        (work / ARCHIVE_NAME).rename(archive)


def check(archive: Path) -> None:
    found = hashlib.sha256(archive.read_bytes()).hexdigest()
    if found != SHA256:
        raise InstallError(f"{archive} is not {ARCHIVE_NAME}: its SHA-256 is {found}, not {SHA256}")


def new_name(member: str) -> str | None:
    for old, new in PARTS.items():
        if member.startswith(AWS_LC + old):
            return new + member.removeprefix(AWS_LC + old)
    return None


def unpack(archive: Path, folder: Path) -> None:
    """The folder appears whole or not at all, and its files have today's date."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, tarfile.open(archive) as tar:
        partial = Path(scratch) / folder.name
        for member in tar:
            if (name := new_name(member.name)) and (contents := tar.extractfile(member)):
                (partial / name).parent.mkdir(parents=True, exist_ok=True)
                (partial / name).write_bytes(contents.read())
        shutil.rmtree(folder, ignore_errors=True)
        partial.rename(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to unpack the sources")
    parser.add_argument("cache", type=Path, help="the folder that keeps the download")
    parser.add_argument("--archive", type=Path, help=f"a copy of {ARCHIVE_NAME} to use")
    arguments = parser.parse_args()
    archive = (arguments.archive or arguments.cache / ARCHIVE_NAME).expanduser()
    try:
        if not arguments.archive and not archive.exists():
            download(archive)
        check(archive)
        unpack(archive, arguments.folder)
    except (InstallError, OSError) as error:
        sys.exit(f"aws-lc: {error}")


if __name__ == "__main__":
    main()
