"""The Windows installer. It is assembled on Linux or macOS, and NSIS wraps it."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from installers import runtime
from installers.icons import write_icon
from installers.project import DIST, PACKAGING, ROOT, VERSION, run, size_kb, workspace, write


def build(models: Sequence[str]) -> Path:
    folder = workspace("windows")
    runtime.assemble(runtime.WINDOWS, folder / "runtime", models)
    runtime.finish(runtime.WINDOWS, folder / "runtime")
    write_icon(folder / "dictation.ico", 256)
    write(folder / "dictation.cmd", '@"%~dp0runtime\\python.exe" -I -m dictation %*\r\n')
    shutil.copy(ROOT / "LICENSE", folder / "LICENSE.txt")
    installer = DIST / f"dictation-{VERSION}-windows-x64-setup.exe"
    values = {"VERSION": VERSION, "SOURCE": folder, "OUTPUT": installer, "SIZE": size_kb(folder)}
    defines = (f"-D{name}={value}" for name, value in values.items())
    run("makensis", "-V2", "-WX", *defines, PACKAGING / "windows" / "installer.nsi")
    return installer
