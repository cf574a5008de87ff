"""numba renews cached code only when the loop's own file changes, so a loop must need no other."""

import ast
from pathlib import Path

import sentikit


def borrowed(source):
    """Return the names from other files of ours that the compiled functions of `source` use."""
    tree = ast.parse(source)

    def names(*nodes):
        return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}

    foreign, used = set(), set()
    for node in tree.body:
        if isinstance(node, ast.ImportFrom) and node.module.startswith("sentikit"):
            foreign |= {alias.asname or alias.name for alias in node.names}
        elif isinstance(node, ast.Assign) and names(node.value) & foreign:
            foreign |= names(*node.targets)
        elif isinstance(node, ast.FunctionDef):
            used |= names(*node.body) if names(*node.decorator_list) & COMPILING else set()
    return foreign & used


COMPILING = {"compiled", "helper"}
STALE = """
from sentikit.limits import A, B, Ints
TWICE = 2 * A
@compiled
def loop(x: Ints):
    return x + TWICE + B
"""


def test_no_compiled_loop_uses_a_constant_or_helper_from_another_file():
    files = Path(sentikit.__file__).parent.rglob("*.py")
    found = {path.name: borrowed(path.read_text(encoding="utf-8")) for path in files}

    assert borrowed(STALE) == {"TWICE", "B"}
    assert {name: names for name, names in found.items() if names} == {}
