"""The table of tools in docs/develop/flow.md is that of the installer."""

import re

from flow.install_tools import GROUPS
from flow.sources import ROOT


def test_the_page_lists_each_group_with_its_size():
    page = (ROOT / "docs/develop/flow.md").read_text()
    rows = re.findall(r"^\| `(\w+)` \| .+ \| ([\d,]+) \| .+ \|$", page, re.MULTILINE)
    assert dict(rows) == {name: f"{group.megabytes:,}" for name, group in GROUPS.items()}
