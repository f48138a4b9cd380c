"""Tell the RTL that runs from what only builds constants, by slang's syntax trees."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pyslang.syntax import SyntaxNode, SyntaxTree

Node = Any  # a node's attributes depend on its kind

# Nodes that hold only constants, or no logic. A generate block's body is reached past its header.
CONSTANT_KINDS = {
    *("ModuleHeader", "ParameterDeclarationStatement", "ParameterValueAssignment"),
    *("TypedefDeclaration", "DataDeclaration", "FunctionPrototype", "AttributeInstance"),
    *("InstanceName", "ElementSelect", "RangeList", "ElabSystemTask", "EventControlWithExpression"),
    *("ImmediateAssertStatement", "ImmediateAssertionMember", "ConcurrentAssertionMember"),
}
# For these kinds, only the named children are logic.
LOGIC_CHILDREN = {
    "IfGenerate": ("block", "elseClause"),
    "LoopGenerate": ("block",),
    "ForLoopStatement": ("statement",),
    "StandardCaseItem": ("clause",),
    "AssignmentPatternItem": ("expr",),
    "CastExpression": ("right",),
    "MultipleConcatenationExpression": ("concatenation",),
    "StreamingConcatenationExpression": (),
}


def parse(sources: Mapping[str, bytes]) -> dict[str, SyntaxTree]:
    """Each file's tree, by its name."""
    # The board names its core by a macro. A name of the same length keeps every offset.
    trees = {
        file: SyntaxTree.fromText(source.replace(b"`PQA_CORE ", b"some_core ").decode())
        for file, source in sources.items()
    }
    for file, tree in trees.items():
        if any(diagnostic.isError() for diagnostic in tree.diagnostics):
            raise SyntaxError(f"{file} cannot be parsed. `make lint-rtl` says why")
    return trees


def span(node: Node) -> tuple[int, int]:
    """Its first byte, and the one after its last."""
    return node.sourceRange.start.offset, node.sourceRange.end.offset


def _children(node: Node) -> list[Node]:
    return [child for child in node if isinstance(child, SyntaxNode)]


def _descendants(node: Node) -> Iterator[Node]:
    yield node
    for child in _children(node):
        yield from _descendants(child)


def _called(node: Node) -> str:
    return str(node.left.getLastToken().rawText) if node.kind.name == "InvocationExpression" else ""


def _function_name(node: Node) -> str:
    return str(node.prototype.name.getLastToken().rawText)


def _is_assertion(node: Node) -> bool:
    """pqa_assert, or a use of it. It is no part of the hardware, so no test could see it weaken."""
    if node.kind.name == "ModuleDeclaration":
        return bool(node.header.name.rawText == "pqa_assert")
    return bool(node.kind.name == "HierarchyInstantiation" and node.type.rawText == "pqa_assert")


def logic(node: Node, constants: set[str]) -> Iterator[Node]:
    """The nodes that are worked out as the design runs, in the order of the text."""
    kind = node.kind.name
    if kind in CONSTANT_KINDS or _is_assertion(node) or _called(node) in ("$bits", "$clog2"):
        return
    if kind == "FunctionDeclaration" and _function_name(node) in constants:
        return
    yield node
    if kind in LOGIC_CHILDREN:
        children = [getattr(node, name) for name in LOGIC_CHILDREN[kind]]
    else:
        children = _children(node)
    for child in children:
        if child is not None:
            yield from logic(child, constants)


def _functions(root: Node) -> Iterator[Node]:
    return (node for node in _descendants(root) if node.kind.name == "FunctionDeclaration")


def constant_functions(roots: Iterable[Node]) -> set[str]:
    """The functions that a constant calls, directly or not."""
    names: set[str] = set()
    callees: dict[str, set[str]] = {}
    for root in roots:
        for function in _functions(root):
            inner = callees.setdefault(_function_name(function), set())
            inner.update(map(_called, _descendants(function)))
        calls = Counter(map(_called, _descendants(root)))
        names.update(calls - Counter(map(_called, logic(root, set()))))
    while more := {name for caller in names for name in callees.get(caller, ())} - names:
        names |= more
    return names


def lines_that_never_run(sources: Mapping[str, bytes]) -> dict[str, set[int]]:
    """The lines of the functions that no logic calls, directly or not. They are no hardware."""
    trees = parse(sources)
    functions = {
        file: {_function_name(node): node for node in _functions(tree.root)}
        for file, tree in trees.items()
    }
    packages = [file for file in sources if file.endswith("_pkg.sv")]
    running: set[tuple[str, str]] = set()

    def follow(file: str, nodes: Iterable[Node]) -> None:
        """A call is to the file's own function, or else to that of every package that has one."""
        for name in set(map(_called, nodes)):
            for owner in [file] if name in functions[file] else packages:
                if name in functions[owner] and (owner, name) not in running:
                    running.add((owner, name))
                    follow(owner, _descendants(functions[owner][name]))

    for file, tree in trees.items():
        follow(file, logic(tree.root, set(functions[file])))
    lines: dict[str, set[int]] = {file: set() for file in sources}
    for file, source in sources.items():
        for name, function in functions[file].items():
            if (file, name) not in running:
                first, last = (source.count(b"\n", 0, at) + 1 for at in span(function))
                lines[file].update(range(first, last + 1))
    return lines
