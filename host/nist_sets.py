"""Write the sizes and the lists of sets that pqaccel_nist.h includes."""

import sys
from pathlib import Path

from api.render import c_header, c_rows, write_whole
from api.sets import SETS


def main() -> None:
    lines = []
    rows: dict[str, list[tuple[object, ...]]] = {"KEMS": [], "SIGNATURES": []}
    for entry in SETS:
        prefix = f"pqa_{entry.name.replace('-', '_')}_crypto"
        constants = {
            "ALGNAME": f'"{entry.name}"',
            "PUBLICKEYBYTES": entry.public_key_bytes,
            "SECRETKEYBYTES": entry.private_key_bytes,
            "CIPHERTEXTBYTES": entry.ciphertext_bytes,
            "BYTES": entry.signature_bytes or entry.secret_bytes,
        }
        lines += [f"#define {prefix.upper()}_{k} {v}" for k, v in constants.items() if v] + [""]
        rows["SIGNATURES" if entry.signature_bytes else "KEMS"].append((prefix, prefix.upper()))
    for kind, sets in rows.items():
        lines += c_rows(f"PQA_NIST_{kind}", "the prefix of its functions, and of its sizes", sets)
    write_whole(Path(sys.argv[1]), c_header("PQACCEL_NIST_SETS_H", lines))


if __name__ == "__main__":
    main()
