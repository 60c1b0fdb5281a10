"""The Debian package, with its own Python."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import dictation
from tests.rig.debian.package import PYTHON, built_package

_PRINT_THOSE_PRESENT = """
import importlib, sys
for name in sys.argv[1:]:
    module, attribute = name.split(".")
    try:
        getattr(importlib.import_module(module), attribute)
        print(name)
    except (ImportError, AttributeError):
        pass
"""


def standard_names_in(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Attribute(value=ast.Name(id=module), attr=name):
                names = [name] if f"import {module}\n" in source else []
            case ast.ImportFrom(module=module, names=aliases):
                names = [alias.name for alias in aliases]
            case _:
                continue
        if module in sys.stdlib_module_names:
            yield from (f"{module}.{name}" for name in names)


def test_it_has_all_that_we_use_of_the_standard_library(gnome):
    """It is built for an old C library, so it lacks some of what ours has."""
    sources = (path.read_text() for path in Path(dictation.__file__).parent.rglob("*.py"))
    used = {name for source in sources for name in standard_names_in(source)}
    asking = ("-c", _PRINT_THOSE_PRESENT, *used)
    # Not those for Windows or macOS, which are missing from both.
    here = set(subprocess.check_output([sys.executable, *asking], text=True).split())
    assert "os.fsync" in here
    assert set(gnome.run(PYTHON, *asking).split()) == here


@pytest.mark.desktop
@pytest.mark.timeout(1200)
def test_it_transcribes_and_shares_with_nothing_of_the_checkout():
    checkout = built_package().parents[1]
    assert subprocess.run([checkout / "packaging" / "check", "deb"], check=False).returncode == 0
