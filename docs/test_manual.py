"""Whatever the manual points to exists: pages, headings, files and make targets."""

import re
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
INDEX = ROOT / "docs/README.md"
FOLDERS = sorted(
    path.name
    for path in ROOT.iterdir()
    if path.is_dir() and not path.name.startswith((".", "_", "build"))
)
# These pages describe an exported folder, and not the repository.
EXPORT_TEMPLATES = ROOT / "flow/export_files"
FENCED_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
CODE_SPAN = re.compile(r"`([^`]+)`")


def files(*patterns):
    found = [path for pattern in patterns for path in ROOT.glob(pattern)]
    found += [path for top in FOLDERS for each in patterns for path in (ROOT / top).rglob(each)]
    return sorted(found)


PAGES = [page for page in files("*.md") if page.parent != EXPORT_TEMPLATES]
# The changelog also names what is gone.
CURRENT_PAGES = [page for page in PAGES if page.name != "CHANGELOG.md"]


def name_of(page):
    return str(page.relative_to(ROOT))


def prose(page):
    return FENCED_BLOCK.sub("", page.read_text())


def code(page):
    """The page's code spans and shell examples."""
    blocks = [text for kind, text in FENCED_BLOCK.findall(page.read_text()) if kind == "sh"]
    return CODE_SPAN.findall(prose(page)) + blocks


def links(page):
    """Each relative link, as the file that it names and its anchor."""
    for link in re.findall(r"\]\(([^)\s]+)\)", CODE_SPAN.sub("", prose(page))):
        if not re.match(r"\w+:", link):
            path, _, anchor = link.partition("#")
            yield ((page.parent / path).resolve() if path else page), anchor


def anchors(page):
    """The anchors that GitHub gives to the page's headings. It numbers those that repeat."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    slugs = Counter(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings)
    return {f"{slug}-{n}" if n else slug for slug, count in slugs.items() for n in range(count)}


def repository_paths(text):
    """Words that begin with a top folder. A placeholder, such as NAME or <core>, matches all."""
    for path in re.findall(rf"(?<![\w/.$-])(?:{'|'.join(FOLDERS)})/[\w./*<>-]*", text):
        yield re.sub(r"<\w+>|(?!README)[A-Z]{3,}", "*", path).rstrip("./")


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_a_file_and_a_heading(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


@pytest.mark.parametrize("page", CURRENT_PAGES, ids=name_of)
def test_named_paths_exist(page):
    named = {path for text in code(page) for path in repository_paths(text)}
    # A path with a placeholder, or of the example scheme, may name a file that the reader writes.
    needed = {re.sub(r"/[^/]*\*.*", "", path) for path in named if "/toy" not in path}
    assert sorted(path for path in needed if not (ROOT / path).exists()) == []


@pytest.mark.parametrize("page", CURRENT_PAGES, ids=name_of)
def test_named_make_targets_exist(page):
    rules = "\n".join(path.read_text() for path in files("Makefile", "*.mk"))
    targets = set(" ".join(re.findall(r"^\.PHONY:(.*)", rules, re.MULTILINE)).split())
    named = re.findall(r"^make ([a-z][\w-]*)", "\n".join(code(page)), re.MULTILINE)
    assert sorted(set(named) - targets) == []


def test_the_index_lists_every_page():
    listed = {target for target, _ in links(INDEX)} | {INDEX}
    assert [name_of(page) for page in INDEX.parent.rglob("*.md") if page not in listed] == []


def test_sources_name_pages_that_exist():
    missing = [
        f"{name_of(source)} names {page}"
        for source in files("*.c", "*.h", "*.cpp", "*.sv", "*.x", "*.py", "*.mk", "*.in")
        for page in re.findall(r"\bdocs/[\w/-]+\.md", source.read_text())
        if not (ROOT / page).exists()
    ]
    assert missing == []
