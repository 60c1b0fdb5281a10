"""Our Debian package, built and installed."""

import compileall
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

from tests.rig.debian.machine import Machine
from tests.rig.debian.roots import locked

PYTHON = "/usr/lib/dictation/bin/python3"

_CHECKOUT = Path(__file__).resolve().parents[3]
_DIST = _CHECKOUT / "dist"


def built_package(*, may_be_old=False):
    """It is built again if a source has changed since."""
    with locked(_DIST / ".lock"):
        package = _newest_package()
        if not package or not (may_be_old or _changed_at(package) > max(_source_times())):
            try:
                subprocess.run([_CHECKOUT / "packaging" / "build", "deb", "--small"], check=True)
            except BaseException:
                for unfinished in _DIST.glob("*.deb"):
                    unfinished.unlink()
                raise
        return _newest_package()


def install(package, root, folder):
    """Returns a layer to put over the root."""
    with closing(Machine(folder, [root], [(package.parent, "/srv")])) as machine:
        machine.run("dpkg", "--install", f"/srv/{package.name}", user=0)
    return machine.changes


def replace_code(layer):
    """With the checkout's, which takes seconds where a build takes minutes."""
    [code] = layer.glob("usr/lib/dictation/lib/python*.??/site-packages/dictation")
    shutil.rmtree(code)
    shutil.copytree(_CHECKOUT / "dictation", code)
    compileall.compile_dir(code, quiet=1)


def _newest_package():
    return max(_DIST.glob("dictation_*_amd64.deb"), key=_changed_at, default=None)


def _source_times():
    yield _changed_at(_CHECKOUT / "pyproject.toml")
    for folder in ("dictation", "packaging"):
        for path in (_CHECKOUT / folder).rglob("*"):
            if path.is_file() and path.suffix != ".pyc":
                yield _changed_at(path)


def _changed_at(path):
    return path.stat().st_mtime
