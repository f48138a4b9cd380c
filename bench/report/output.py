"""Write a report's folder, and publish it. Each folder appears whole or not at all."""

from __future__ import annotations

import csv
import json
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from api.render import write_whole
from bench.report import compare, headline, limits, links, page, plots, summary
from bench.report.data import Report, ReportError
from flow.sources import ROOT

JSON = "report.json"
HEADLINE = re.compile(r"(?<=<!-- make bench-publish -->\n).*?(?=<!-- end -->)", re.DOTALL)


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        new = Path(scratch) / "new"
        new.mkdir()
        yield new
        shutil.rmtree(folder, ignore_errors=True)
        new.rename(folder)


def write_csv(path: Path, rows: Sequence[dict[str, Any]]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]) if rows else [], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def operations(report: Report, rows: list[compare.Row]) -> list[dict[str, Any]]:
    model = links.Model(report, rows)
    return [row.flat() | model.flat(row) | limits.flat(row) for row in rows]


def write_attachments(folder: Path, report: Report, rows: list[compare.Row]) -> dict[str, str]:
    """Return the title of each plot by its name."""
    timings = [{k: v for k, v in asdict(t).items() if k != "series_us"} for t in report.timings]
    write_csv(folder / "operations.csv", operations(report, rows))
    write_csv(folder / "timings.csv", timings)
    return plots.draw_all(folder, report, rows)


def write(folder: Path, report: Report, records: str) -> None:
    rows = compare.all_rows(report)
    manual = (ROOT / "docs/performance/method.md").relative_to(folder.resolve(), walk_up=True)
    with replacing(folder) as new:
        (new / "runs.jsonl").write_text(records)
        whole = {**asdict(report), "operations": operations(report, rows)}
        (new / JSON).write_text(json.dumps(whole) + "\n")
        paths = page.Paths("", str(manual), write_attachments(new, report, rows))
        (new / "report.md").write_text(page.render(report, rows, paths))


def publish(report: Report, force: bool, root: Path = ROOT) -> None:
    """Replace the pages of results, docs/results/ and the README's headline table."""
    if (gaps := list(summary.gaps(report))) and not force:
        raise ReportError(
            "\n  ".join(["this run is not fit to publish (FORCE=1 overrules):", *gaps])
        )
    rows = compare.all_rows(report)
    readme, found = HEADLINE.subn(
        lambda _: f"\n{page.wrapped(headline.blocks(report, rows))}\n",
        (root / "README.md").read_text(),
    )
    if found != 1:
        raise ReportError(
            "README.md needs one pair of lines `<!-- make bench-publish -->` and `<!-- end -->`"
        )
    with replacing(root / "docs/results") as new:
        paths = page.Paths("../results/", "method.md", write_attachments(new, report, rows))
        texts = {each.name: page.render(report, rows, paths, [each]) for each in page.PAGES}
    for name, text in texts.items():
        write_whole(root / "docs/performance" / name, text.splitlines())
    write_whole(root / "README.md", readme.splitlines())
