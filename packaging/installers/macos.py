"""The app bundle for Apple silicon, in a disk image."""

import os
import platform
from collections.abc import Sequence
from pathlib import Path

from dictation.desktop.launcher import APP_ID
from installers import runtime
from installers.icons import write_icon
from installers.project import (
    DIST,
    PACKAGING,
    VERSION,
    BuildError,
    files_in,
    filled,
    run,
    workspace,
    write,
)

_MACH_O = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def build(models: Sequence[str]) -> Path:
    if platform.system() != "Darwin":
        raise BuildError(
            "This needs a Mac, for Apple's compiler, codesign and hdiutil. "
            "The release workflow runs it on one."
        )
    volume = workspace("macos")
    contents = volume / "Dictation.app" / "Contents"
    assemble(contents, models)
    _compile_launcher(contents)
    runtime.finish(runtime.MACOS, contents / "Resources", embedded=True)
    _sign(contents.parent)
    (volume / "Applications").symlink_to("/Applications")
    image = DIST / f"dictation-{VERSION}-macos-arm64.dmg"
    run(
        "hdiutil",
        "create",
        "-ov",
        "-format",
        "ULMO",
        "-volname",
        "Dictation",
        "-srcfolder",
        volume,
        image,
    )
    return image


def assemble(contents: Path, models: Sequence[str]) -> None:
    runtime.assemble(runtime.MACOS, contents / "Resources", models)
    write_icon(contents / "Resources" / "dictation.icns", 1024)
    information = filled("macos/Info.plist", id=APP_ID, oldest=runtime.MACOS.system[1])
    write(contents / "Info.plist", information)


def _compile_launcher(contents: Path) -> None:
    resources, python = contents / "Resources", f"python{runtime.PYTHON}"
    (contents / "MacOS").mkdir()
    run(
        *("cc", "-Wall", "-Werror", "-arch", "arm64", PACKAGING / "macos" / "launcher.c"),
        f"-mmacosx-version-min={runtime.MACOS.system[1]}",
        *(f"-I{resources / 'include' / python}", f"-L{resources / 'lib'}", f"-l{python}"),
        *("-Wl,-rpath,@executable_path/../Resources/lib", "-o", contents / "MacOS" / "Dictation"),
    )


def _sign(app: Path) -> None:
    """Apple silicon runs nothing unsigned. macOS ties permissions to the signer."""
    if not (identity := os.environ.get("DICTATION_SIGNING_IDENTITY")):
        print("Without DICTATION_SIGNING_IDENTITY, each build must be given its permissions anew.")
    sign = ("codesign", "--force", "--sign", identity or "-")
    hardened = (
        "--options",
        "runtime",
        "--entitlements",
        PACKAGING / "macos" / "entitlements.plist",
    )
    run(*sign, *hardened, *filter(_is_code, files_in(app / "Contents" / "Resources")))
    run(*sign, *hardened, app)
    run("codesign", "--verify", "--strict", app)


def _is_code(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in _MACH_O
