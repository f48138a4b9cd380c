"""Write the quoted and the routed figures as C, so that an installed `pqaccel bench` has them."""

import argparse
import csv
import json
from pathlib import Path

from api.render import write_whole
from api.sets import SETS
from flow import results

PUBLISHED = Path(__file__).with_name("published.csv")
PUBLISHED_TEXTS = ("set", "operation", "precision", "paper", "table", "cpu", "caveat")
AREAS = ("lut4", "ff", "dsp", "bram")


def initialiser(fields: dict[str, object]) -> str:
    return "    {" + ", ".join(f".{k} = {json.dumps(v)}" for k, v in fields.items()) + "},"


def published_rows() -> list[str]:
    with PUBLISHED.open(newline="") as table:
        rows = [row for row in csv.DictReader(table) if row["cycles"]]
    return [
        initialiser(
            {name: row[name] for name in PUBLISHED_TEXTS}
            | {"cycles": float(row["cycles"]), "clock_mhz": float(row["clock_mhz"] or 0)}
        )
        for row in rows
    ]


def routed_rows() -> list[str]:
    return [
        initialiser(
            {"core": core, "device": entry["device"], "speed_grade": int(entry["speed_grade"])}
            | {"fmax_mhz": entry["fmax_mhz"], "is_current": results.is_current(core)}
            | {name: entry[name] for name in AREAS}
        )
        for core, entry in results.load().items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("header", type=Path)
    lines = [
        "// Generated from bench/published.csv, api/schemes/ and flow/results.json. Do not edit."
    ]
    for kind, rows in (("published", published_rows()), ("routed", routed_rows())):
        lines += [f"static const bench_{kind} {kind}_figures[] = {{", *rows, "    {0},", "};"]
    lengths = (f"    [{entry.id}] = {entry.scheme.stream_items}," for entry in SETS)
    lines += ["static const size_t stream_items[] = {", *lengths, "};"]
    write_whole(parser.parse_args().header, lines)


if __name__ == "__main__":
    main()
