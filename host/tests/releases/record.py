"""Store what one release's command writes, so that later releases can show that they open it.

    python -m host.tests.releases.record PATH/TO/pqaccel SET...

writes a folder for each set, under the version of that command. Run it once, at a release. Sealing
takes fresh coins, so a second run gives other files. Copy that release's pqaccel.h beside them.
"""

import argparse
import hashlib
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
MESSAGE = b"Written once, and read by every later release.\n"
# Fills one chunk of a sealed file, and begins a second.
LONG_MESSAGE = (MESSAGE * 2000)[:65600]
LONG_MESSAGE_SET = "ml-kem-768"
LARGEST_STORED_KEY = 4096


def keygen_coins(set_name: str) -> bytes:
    return hashlib.shake_256(f"stored {set_name}".encode()).digest(1 << 20)


def record(command: Path, set_name: str, folder: Path) -> None:
    def run(line: str, given: bytes = b"") -> None:
        operation, *options = line.split()
        words = [str(command), operation, set_name, *options, "--device", "cpu"]
        done = subprocess.run(words, cwd=folder, input=given, capture_output=True, check=False)
        if done.returncode != 0 and f"has no {operation} operation".encode() not in done.stderr:
            raise SystemExit(done.stderr.decode())

    folder.mkdir(parents=True)
    run("keygen --pk pk --sk sk --coins -", keygen_coins(set_name))
    run("encaps --pk pk --ct ct --ss ss")
    run("sign --sk sk --in - --sig sig", MESSAGE)
    run("encrypt --pk pk --in - --out encrypted", MESSAGE)
    run("seal --pk pk --in - --out sealed --insecure", MESSAGE)
    if set_name == LONG_MESSAGE_SET:
        run("seal --pk pk --in - --out long-sealed", LONG_MESSAGE)

    # Large keys are made again from their coins, and their digests show that they are the same.
    keys = [folder / "pk", folder / "sk"]
    if any(key.stat().st_size > LARGEST_STORED_KEY for key in keys):
        run("keygen --pk pk --sk sk --coins - --format raw --force", keygen_coins(set_name))
        for key in keys:
            digest = hashlib.sha256(key.read_bytes()).hexdigest()
            key.with_suffix(".sha256").write_text(f"{digest}\n")
            key.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path)
    parser.add_argument("sets", nargs="+")
    arguments = parser.parse_args()
    command = arguments.command.resolve()
    version = subprocess.check_output([command, "--version"], text=True).split()[-1]
    for set_name in arguments.sets:
        record(command, set_name, HERE / version / set_name)


if __name__ == "__main__":
    main()
