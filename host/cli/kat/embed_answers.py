"""Write the known answers of `pqaccel selftest`: one accepted and one refused case of each set."""

import argparse
import re
from pathlib import Path

from api import sets
from api.render import write_whole

VECTORS = Path("vectors")


def chosen_lines(path: Path) -> list[str]:
    """A file's common lines, and those of its first case of each result."""
    text = re.sub(r"#.*", "", path.read_text())
    cases = re.split(r"^(?=count = )", text, flags=re.MULTILINE)
    firsts = (next(c for c in cases if f"result = {result}" in c) for result in ("ok", "fail"))
    return [line for case in (cases[0], *firsts) for line in case.splitlines() if line]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("header", type=Path)
    lines = [
        "// Generated from vectors/. Do not edit.",
        "static const struct {",
        "    const char *set;",
        "    const char *text;",
        "} builtin_answers[] = {",
    ]
    for entry in sets.SETS:
        (path,) = (p for p in VECTORS.glob(f"*/{entry.name}.rsp") if p.parent.name != "sealed")
        lines.append(f'    {{"{entry.name}",')
        lines += [f'     "{line}\\n"' for line in chosen_lines(path)]
        lines.append("    },")
    write_whole(parser.parse_args().header, [*lines, "};"])


if __name__ == "__main__":
    main()
