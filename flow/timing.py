"""Turn nextpnr's timing report into text that uses the names in the RTL."""

from __future__ import annotations

import re
from typing import Any

from flow.synth import Netlist

INSTANCE = "u_design."
ENDPOINTS_SHOWN = 20

Report = dict[str, Any]  # nextpnr's JSON report


def _name_rank(name: str) -> tuple[bool, int]:
    """Of a register's many aliases, prefer the `_q` name nearest to where it is declared."""
    return re.search(r"_q\b", name) is not None, name.count(".")


def _cell_labels(module: dict[str, Any]) -> dict[str, str]:
    """Name each flip-flop after its register, and each other cell after its source line."""
    wires = [name for name, wire in module["netnames"].items() if not wire["hide_name"]]
    bit_names = {
        bit: name
        for name in sorted(wires, key=_name_rank)
        for bit in module["netnames"][name]["bits"]
    }
    labels = {}
    for name, cell in module["cells"].items():
        line = re.search(r"\w+\.sv:\d+", cell["attributes"].get("src", ""))
        if cell["type"] == "TRELLIS_FF":
            label = bit_names.get(cell["connections"]["Q"][0], "a register")
        elif not cell["hide_name"]:
            label = re.sub(r"(\.\d+)+$", "", name)  # the blocks of one memory
        else:
            label = f"{cell['type']} {line[0]}" if line else cell["type"]
        labels[INSTANCE + name] = label
    return labels


def _label(labels: dict[str, str], cell: str) -> str:
    packed = re.sub(r"\$(CCU2|DPRAM|RAMW)_\w+$", "", cell)  # nextpnr splits these cells
    return labels.get(packed, "the harness" if cell.startswith("$auto") else "logic")


def _critical_path(path: list[dict[str, Any]], labels: dict[str, str]) -> list[str]:
    rows: list[tuple[str, float, float]] = []  # a run of like cells, its logic and its wire delay
    for step in path:
        label = _label(labels, step["to"]["cell"])
        is_wire = step["type"] == "routing"
        if not rows or label != rows[-1][0] or (is_wire and not label.startswith("CCU2C")):
            rows.append((label, 0.0, 0.0))
        _, logic, wire = rows[-1]
        delay = step["delay"]
        rows[-1] = (label, logic, wire + delay) if is_wire else (label, logic + delay, wire)
    lines, total = ["Critical path, in ns:", "   wire  logic  total"], 0.0
    for label, logic, wire in rows:
        total += logic + wire
        lines.append(f"  {wire:5.2f}  {logic:5.2f}  {total:5.2f}  {label}")
    return lines


def _slowest_endpoints(report: Report, labels: dict[str, str]) -> list[str]:
    latest: dict[str, float] = {}
    for net in report["detailed_net_timings"]:
        for end in net["endpoints"]:
            label = _label(labels, end["cell"])
            latest[label] = max(latest.get(label, 0.0), *end["delay"])
    slowest = sorted(latest.items(), key=lambda item: -item[1])[:ENDPOINTS_SHOWN]
    return ["Latest arrivals, in ns:", *(f"  {delay:5.2f}  {label}" for label, delay in slowest)]


def describe(report: Report, netlist: Netlist, top: str) -> str:
    """Return each clock's critical path, and the registers that would limit a clock next."""
    labels = _cell_labels(netlist["modules"][top])
    lines = _slowest_endpoints(report, labels)
    for path in report["critical_paths"]:
        if path["from"] == path["to"] != "<async>":
            lines += [f"On the clock {path['from']}:"] if len(report["fmax"]) > 1 else []
            lines += _critical_path(path["path"], labels)
    return "\n".join([*lines, ""])
