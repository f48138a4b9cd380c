"""The #[test] and #[quickcheck] functions of hls/kernels/, under XLS's interpreter.

The Python package has no runner for them. With its attribute removed a test is an ordinary
function, whose assert_eq becomes an assertion that the interpreter checks.
"""

import random
import re

import pytest

from hls import compiler
from hls.catalogue import SOURCES

ATTRIBUTE = re.compile(r"^#\[(test|quickcheck)\]\n(?=fn (\w+))", re.MULTILINE)
TRIALS = 300
NAMES = sorted(path.stem for path in SOURCES.glob("*.x"))
CASES = [(name, *found) for name in NAMES for found in ATTRIBUTE.findall(compiler.read(name))]


def any_value(type_text):
    """A value of a type such as bits[8][4][3], often at an edge."""
    value = compiler.xls().Value
    *inner, size = map(int, re.findall(r"\[(\d+)\]", type_text))
    if inner:
        return value.make_array([any_value(type_text.rpartition("[")[0]) for _ in range(size)])
    top = 2**size - 1
    number = random.choice((0, 1, top, top - random.getrandbits(min(size, 3))))
    if random.random() < 0.7:
        number = random.getrandbits(size)
    return value.parse(f"bits[{size}]:{number}")


def run(source, text, kind, name):
    xls = compiler.xls()
    package = xls.Package.parse_ir(compiler.to_ir(source, ATTRIBUTE.sub("\n", text)))
    mangled = xls.mangle_dslx_name(source, name)
    if kind == "test":
        # Only a function that asserts has this prefix, so a test that asserts nothing is not found.
        function = package.get_function(f"__itok{mangled}")
        function.interpret([xls.Value.make_token(), xls.Value.make_true()])
        return
    function = package.get_function(mangled)
    signature = function.get_type()
    types = [signature.get_param_type(i).to_string() for i in range(function.get_param_count())]
    for _ in range(TRIALS):
        arguments = [any_value(type_text) for type_text in types]
        assert function.interpret(arguments) == xls.Value.make_true(), f"{name} of {arguments}"


@pytest.mark.parametrize(("source", "kind", "name"), CASES)
def test_dslx(source, kind, name):
    run(source, compiler.read(source), kind, name)


@pytest.mark.parametrize("source", NAMES)
def test_every_file_has_tests_and_all_are_found(source):
    attributes = re.findall(r"#\[(?:test|quickcheck)", compiler.read(source))
    assert 0 < len(attributes) == sum(case[0] == source for case in CASES)


@pytest.mark.parametrize(
    ("kind", "name"), [("test", "edge_products"), ("quickcheck", "sums_two_products")]
)
def test_a_fold_that_drops_its_carry_fails(kind, name):
    broken = compiler.read("m31").replace("+ sum[31:] as Element", "")
    with pytest.raises((RuntimeError, AssertionError), match=f"Assertion failure|{name} of"):
        run("m31", broken, kind, name)
