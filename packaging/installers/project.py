"""Places and facts that every installer needs."""

import shutil
import subprocess
import tomllib
from pathlib import Path
from string import Template

ROOT = Path(__file__).resolve().parents[2]
PACKAGING = ROOT / "packaging"
DIST = ROOT / "dist"
VERSION: str = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]


class BuildError(Exception):
    pass


def workspace(name: str) -> Path:
    folder = ROOT / "build" / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def run(*command: str | Path) -> None:
    if shutil.which(command[0]) is None:
        raise BuildError(f"This needs {command[0]}, which is not installed.")
    if subprocess.run(command).returncode:
        raise BuildError(f"{Path(command[0]).name} failed, and has said why above.")


def write(path: Path, content: str | bytes, *, executable: bool = False) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    path.chmod(0o755 if executable else 0o644)
    return path


def filled(template: str, **values: object) -> str:
    """A file of packaging/, with $version and the like put in."""
    text = (PACKAGING / template).read_text("utf-8")
    return Template(text).substitute(values, version=VERSION)


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())


def size_kb(folder: Path) -> int:
    return sum(path.stat().st_size for path in files_in(folder)) // 1024
