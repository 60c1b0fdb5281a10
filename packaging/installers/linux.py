"""The Debian package, and the portable archive."""

import gzip
import hashlib
import os
import platform
import shutil
import tarfile
from collections.abc import Sequence
from datetime import UTC, datetime
from email.utils import format_datetime
from pathlib import Path

from dictation.desktop.launcher import APP_ID, ICON, entry_text
from dictation.program import LICENCES
from installers import runtime
from installers.icons import write_icon
from installers.libraries import Needs, needs_of
from installers.project import (
    DIST,
    PACKAGING,
    ROOT,
    VERSION,
    BuildError,
    files_in,
    filled,
    run,
    size_kb,
    workspace,
    write,
)

# Loaded by name at run time, or not libraries at all, so no binary tells of them.
_ALSO_NEEDED = ("libpulse0", "libportaudio2", "ca-certificates", "fontconfig")
_MAINTAINER = os.environ.get("DICTATION_MAINTAINER", "Dictation developers <root@localhost>")
# Four fifths of these wheels' binaries are debugging information.
_UNSTRIPPED = ("aiohttp", "frozenlist", "multidict", "propcache")


def build_deb(models: Sequence[str]) -> Path:
    tree = workspace("deb")
    home = tree / runtime.LINUX.home.lstrip("/")
    needs = _assemble(home, models)
    _add_shared_files(tree / "usr", home)
    _set_modes(tree, home)
    sums = (
        f"{hashlib.md5(p.read_bytes()).hexdigest()}  {p.relative_to(tree)}\n"
        for p in files_in(tree)
    )
    write(tree / "DEBIAN" / "md5sums", "".join(sums))
    depends = ", ".join([*needs.debian_packages, *_ALSO_NEEDED])
    control = filled("linux/control", depends=depends, size=size_kb(tree), maintainer=_MAINTAINER)
    write(tree / "DEBIAN" / "control", control).parent.chmod(0o755)
    package = DIST / f"dictation_{VERSION}_amd64.deb"
    run("dpkg-deb", "--root-owner-group", "-Zgzip", "-z6", "--build", tree, package)
    return package


def build_tar(models: Sequence[str]) -> Path:
    folder = workspace("tar") / f"dictation-{VERSION}"
    needs = _assemble(folder, models)
    libraries = "\n".join(f"    {name}" for name in (*needs.libraries, "libpulse.so.0"))
    write(
        folder / "README.txt", filled("linux/portable.txt", glibc=needs.glibc, libraries=libraries)
    )
    shutil.copy(ROOT / "LICENSE", folder)
    _set_modes(folder, folder)
    archive = DIST / f"dictation-{VERSION}-linux-x86_64.tar.gz"
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
        tar.add(folder, folder.name, filter=_without_owner)
    return archive


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def _assemble(folder: Path, models: Sequence[str]) -> Needs:
    if platform.system() != "Linux":
        raise BuildError("The Linux installers are built on Linux.")
    runtime.assemble(runtime.LINUX, folder, models)
    runtime.finish(runtime.LINUX, folder)
    site = folder / runtime.LINUX.site_packages
    run(
        "strip",
        "--strip-debug",
        *(so for name in _UNSTRIPPED for so in (site / name).rglob("*.so")),
    )
    shutil.copy(PACKAGING / "linux" / "dictation", folder)
    needs = needs_of(folder)
    print(f"It needs glibc {needs.glibc} or later.", flush=True)
    return needs


def _add_shared_files(usr: Path, home: Path) -> None:
    share, now = usr / "share", datetime.now(UTC)
    (usr / "bin").mkdir()
    (usr / "bin" / "dictation").symlink_to("../lib/dictation/dictation")
    write(share / "applications" / f"{APP_ID}.desktop", entry_text(["dictation"], APP_ID))
    metadata = filled("linux/metainfo.xml", id=APP_ID, date=now.date())
    write(share / "metainfo" / f"{APP_ID}.metainfo.xml", metadata)
    icons = share / "icons" / "hicolor"
    write(icons / "scalable" / "apps" / f"{APP_ID}.svg", ICON.read_bytes())
    for size in (48, 64, 128, 256):
        write_icon(icons / f"{size}x{size}" / "apps" / f"{APP_ID}.png", size)
    write(share / "man" / "man1" / "dictation.1.gz", _gzipped(filled("linux/dictation.1")))
    write(share / "lintian" / "overrides" / "dictation", filled("linux/lintian-overrides"))
    docs = share / "doc" / "dictation"
    changes = filled("linux/changelog", maintainer=_MAINTAINER, date=format_datetime(now))
    write(docs / "changelog.gz", _gzipped(changes))
    ours = (ROOT / "LICENSE").read_text("utf-8")
    notices = Path(runtime.LINUX.home) / LICENCES
    write(docs / "copyright", filled("linux/copyright", ours=ours, notices=notices))
    manual = home / runtime.LINUX.site_packages / "dictation" / "manual"
    (docs / "manual").symlink_to(os.path.relpath(manual, docs))
    (docs / LICENCES.name).symlink_to(os.path.relpath(home / LICENCES, docs))


def _gzipped(text: str) -> bytes:
    return gzip.compress(text.encode(), mtime=0)


def _set_modes(tree: Path, home: Path) -> None:
    programs = (home / "dictation", *(home / "bin").iterdir())
    for path in (tree, *tree.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o755 if path.is_dir() or path in programs else 0o644)
