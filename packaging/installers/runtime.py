"""A folder that runs Dictation wherever it is put, for any system, assembled on any."""

import asyncio
import compileall
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from py_compile import PycInvalidationMode

import rattler

from dictation.models.library import BUNDLED
from dictation.program import LICENCES
from installers import ffmpeg, licences, pruning
from installers.models import add_model
from installers.project import ROOT, run, write

# The same as the one that builds, whose bytecode it gets.
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"

# readline is under the GPL. The rest serve modules that we do not use, or come with the system.
_UNWANTED_CONDA = (
    *("readline", "ncurses", "tk", "tzdata", "libnsl", "libxcrypt", "ca-certificates", "pip"),
    *("ld_impl", "zstd", "libgcc", "libgomp", "_openmp_mutex", "vcomp"),
)
_UNWANTED_WHEELS = ("hf-xet",)  # our downloader does not use it


@dataclass(frozen=True)
class Target:
    conda: str
    wheels: str
    system: tuple[str, str]
    """The oldest that conda's packages may ask for."""
    site_packages: str
    home: str
    """Where it is installed, as far as that is known. Only tracebacks and defaults have it."""


_UNIX_SITE = f"lib/python{PYTHON}/site-packages"
LINUX = Target(
    "linux-64", "x86_64-manylinux_2_34", ("__glibc", "2.34"), _UNIX_SITE, "/usr/lib/dictation"
)
WINDOWS = Target(
    "win-64", "x86_64-pc-windows-msvc", ("__win", "10"), "Lib/site-packages", "C:/Dictation"
)
MACOS = Target(
    "osx-arm64",
    "aarch64-apple-darwin",
    ("__osx", "14.4"),  # Qt is built for it, although its wheel says 14.0
    _UNIX_SITE,
    "/Applications/Dictation.app/Contents/Resources",
)


def assemble(target: Target, folder: Path, models: Sequence[str]) -> None:
    """The headers and libpython are still there afterwards; `finish` takes them out."""
    print(f"Assembling Python {PYTHON} and the wheels for {target.conda}…", flush=True)
    asyncio.run(_install_python(target, folder))
    site = folder / target.site_packages
    _install_wheels(target, site)
    ffmpeg.replace_encoders(site)
    components = [*licences.of_conda(folder), *licences.of_wheels(site), *licences.of_the_rest()]
    for name in models:
        components.append(add_model(name, folder / BUNDLED))
    write(folder / LICENCES, licences.notices(components))


def finish(target: Target, folder: Path, *, embedded: bool = False) -> None:
    pruning.prune(folder, folder / target.site_packages, keeps_libpython=embedded)
    licences.check_files(folder)
    # The user cannot write there, and without bytecode every start would take seconds.
    compileall.compile_dir(
        (folder / target.site_packages).parent,
        quiet=1,
        workers=0,
        force=True,
        stripdir=str(folder),
        prependdir=target.home,
        invalidation_mode=PycInvalidationMode.CHECKED_HASH,
    )


async def _install_python(target: Target, folder: Path) -> None:
    system = [target.system, *([] if target is WINDOWS else [("__unix", "0")])]
    solved = await rattler.solve(
        ["conda-forge"],
        [f"python={PYTHON}"],
        platforms=[rattler.Subdir(target.conda), "noarch"],
        virtual_packages=[
            rattler.GenericVirtualPackage(
                rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
            )
            for name, version in system
        ],
    )
    await rattler.install(
        [record for record in solved if not record.name.normalized.startswith(_UNWANTED_CONDA)],
        folder,
        cache_dir=ROOT / ".cache" / "conda",
        platform=rattler.Subdir(target.conda),
        execute_link_scripts=False,
        show_progress=False,
        alternative_target_prefix=target.home,
    )


def _install_wheels(target: Target, site: Path) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        never = "".join(f"{name}; python_version < '0'\n" for name in _UNWANTED_WHEELS)
        run(
            *("env", f"MACOSX_DEPLOYMENT_TARGET={MACOS.system[1]}"),
            *(sys.executable, "-m", "uv", "pip", "install", "--quiet", "--link-mode=copy"),
            *("--python", sys.executable, "--python-platform", target.wheels, "--target", site),
            *("--overrides", write(Path(temporary, "overrides.txt"), never)),
            *("--only-binary=:all:", "--no-binary=dictation", "--reinstall-package=dictation"),
            ROOT,
        )
