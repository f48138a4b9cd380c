"""Find every single fault that the operators can make in the RTL, and draw some by a seed.

Only logic that runs is faulted: continuous assignments, procedures, port connections and functions.
Whatever must be constant is left alone, since a fault there would merely stop the build.
"""

from __future__ import annotations

import hashlib
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from verify.syntax import Node, constant_functions, logic, parse, span

# What each binary operator becomes. Every pair gives a result of the same width and sign.
SWAPS = {
    **{"+": "-", "-": "+", "*": "+", "&": "|", "|": "&", "^": "|", "&&": "||", "||": "&&"},
    **{"==": "!=", "!=": "==", "<": "<=", "<=": "<", ">": ">=", ">=": ">"},
    **{"<<": ">>", ">>": "<<", ">>>": ">>"},
}
NEUTRAL_TERMS = {"&&": "1'b1", "||": "1'b0"}
RADIXES = {"b": (2, "b"), "o": (8, "o"), "d": (10, "d"), "h": (16, "x")}


class Fault(NamedTuple):
    """One change to one file. It is known by its text, so edits elsewhere do not rename it."""

    file: str  # relative to the checkout
    line: str  # the line where it begins
    operator: str
    old: str
    new: str  # empty where a statement is dropped
    repeat: int  # how many faults before it in the file read the same
    start: int  # of `old`, in bytes
    end: int

    @property
    def name(self) -> str:
        file = Path(self.file).name  # so that a fault keeps its name when its file is moved
        text = (file, self.line, _squeezed(self.old), _squeezed(self.new), self.repeat)
        return hashlib.sha256(repr(text).encode()).hexdigest()[:8]

    @property
    def folder(self) -> str:
        """As deep as the folder of a core, so all of rtl/common/ is one."""
        return "/".join(Path(self.file).parent.parts[:2]).removeprefix("rtl/")

    def __str__(self) -> str:
        change = f"`{_squeezed(self.new)}`" if self.new else "nothing"
        return f"{self.name} {self.file}: `{_squeezed(self.old)}` -> {change}, in `{self.line}`"


def _squeezed(text: str) -> str:
    return " ".join(text.split())


def _changes(node: Node, source: bytes) -> Iterator[tuple[str, str]]:
    """Each operator that applies to a node, with the text that it puts in the node's place."""

    def text(part: Node) -> str:
        return source[slice(*span(part))].decode()

    kind = node.kind.name
    if kind == "ExpressionStatement" and "Assignment" in node.expr.kind.name:
        yield "drop an assignment", ""
    elif kind == "ConditionalPredicate":
        yield "invert a condition", f"!({text(node)})"
    elif kind == "UnaryLogicalNotExpression":
        yield "drop a negation", f"(|{text(node.operand)})"
    elif kind in ("UnaryBitwiseNotExpression", "UnaryMinusExpression"):
        yield "drop a negation", text(node.operand)
    elif kind == "UnbasedUnsizedLiteralExpression":
        yield "change a constant", "'1" if text(node) == "'0" else "'0"
    elif kind == "IntegerLiteralExpression":
        yield "change a constant", str(int(text(node)) ^ 1)
    elif kind == "IntegerVectorExpression":
        digits = node.value.rawText
        radix, form = RADIXES[node.base.rawText[-1].lower()]
        flipped = format(int(digits, radix) ^ 1, form)
        yield "change a constant", text(node).removesuffix(digits) + flipped
    elif type(node).__name__ == "BinaryExpressionSyntax" and "Assignment" not in kind:
        left, symbol, right = text(node.left), node.operatorToken.rawText, text(node.right)
        if symbol in SWAPS:
            # The brackets keep the operands whole under an operator of another precedence.
            yield "swap an operator", f"({left}) {SWAPS[symbol]} ({right})"
        if symbol in NEUTRAL_TERMS:
            yield "drop a term", f"{NEUTRAL_TERMS[symbol]} {symbol} {right}"
            yield "drop a term", f"{left} {symbol} {NEUTRAL_TERMS[symbol]}"


def find(sources: Mapping[str, bytes]) -> list[Fault]:
    """Every possible fault in these files, which are given by name."""
    trees = parse(sources)
    constants = constant_functions(tree.root for tree in trees.values())
    faults = []
    for file, source in sources.items():
        repeats: Counter[str] = Counter()
        for node in logic(trees[file].root, constants):
            for operator, new in _changes(node, source):
                start, end = span(node)
                line = source[source.rfind(b"\n", 0, start) + 1 :].partition(b"\n")[0]
                code = _squeezed(line.decode().partition("//")[0])
                first = Fault(file, code, operator, source[start:end].decode(), new, 0, start, end)
                faults.append(first._replace(repeat=repeats[first.name]))
                repeats[first.name] += 1
    return faults


def _overlap(one: Fault, other: Fault) -> bool:
    return one.file == other.file and one.start < other.end and other.start < one.end


def draw(faults: Iterable[Fault], seed: int, count: int) -> list[Fault]:
    """Draw at least `count` faults that do not overlap, shared among the folders by their files.

    The seed and a fault's name give its rank, and each folder gives its first few. So editing a
    file can change the faults of other files only at the end of its own folder's share.
    """
    ranked = sorted(faults, key=lambda f: hashlib.sha256(f"{seed} {f.name}".encode()).digest())
    files = Counter({fault.file: fault.folder for fault in ranked}.values())
    wanted = {folder: math.ceil(count * n / files.total()) for folder, n in files.items()}
    drawn: list[Fault] = []
    for fault in ranked:
        if wanted[fault.folder] and not any(_overlap(fault, other) for other in drawn):
            wanted[fault.folder] -= 1
            drawn.append(fault)
    return sorted(drawn, key=lambda fault: (fault.file, fault.start))
