"""What may import what."""

import ast
from pathlib import Path

import pytest

LIBRARY = Path(__file__).parents[1] / "model/parity_lab"


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.split(".")[0]


@pytest.mark.parametrize(("name", "allowed"), [("streamlit", set()), ("ui", set()), ("plotly", {"reports"})])
def test_who_in_the_library_imports(name, allowed):
    assert {path.relative_to(LIBRARY).parts[0] for path in LIBRARY.rglob("*.py") if name in imported(path)} == allowed
