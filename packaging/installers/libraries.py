"""What the bundled Linux binaries need from the system, read from the binaries themselves."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from elftools.elf.dynamic import DynamicSection
from elftools.elf.elffile import ELFFile
from elftools.elf.gnuversions import GNUVerNeedSection

from installers.project import BuildError, files_in

_PART_OF_GLIBC = re.compile(r"(ld-linux-x86-64|lib(c|m|mvec|dl|rt|util|pthread|resolv))\.so")
# Those that Debian does not simply name after the file.
_PACKAGES = {
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libgcc_s.so.1": "libgcc-s1",
    "libz.so.1": "zlib1g",
}


@dataclass(frozen=True)
class Needs:
    glibc: str
    libraries: tuple[str, ...]
    """Besides glibc's."""

    @property
    def debian_packages(self) -> list[str]:
        return [f"libc6 (>= {self.glibc})", *sorted(set(map(_package, self.libraries)))]


def needs_of(runtime: Path) -> Needs:
    names = {name for path in files_in(runtime) for name in _asked_for(path)}
    versions = [name[6:] for name in names if re.fullmatch(r"GLIBC_[\d.]+", name)]
    wanted = {name for name in names if ".so" in name and not _PART_OF_GLIBC.match(name)}
    missing = sorted(wanted - {path.name for path in runtime.rglob("*.so*")})
    if ours := [name for name in missing if re.search("Qt6|pyside|python", name)]:
        raise BuildError(f"{', '.join(ours)} is needed, but pruning.py took it out.")
    return Needs(max(versions, key=lambda v: list(map(int, v.split(".")))), tuple(missing))


def _is_binary(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def _asked_for(path: Path) -> Iterator[str]:
    """Libraries, and versions of their symbols."""
    if not _is_binary(path):
        return
    with path.open("rb") as file:
        for section in ELFFile(file).iter_sections():
            if isinstance(section, DynamicSection):
                tags: Iterator[Any] = section.iter_tags("DT_NEEDED")
                yield from (tag.needed for tag in tags)
            elif isinstance(section, GNUVerNeedSection):
                yield from (
                    each.name for _, versions in section.iter_versions() for each in versions
                )


def _package(library: str) -> str:
    name, _, version = library.lower().partition(".so.")
    return _PACKAGES.get(library) or f"{name}{'-' * name[-1].isdigit()}{version}"
