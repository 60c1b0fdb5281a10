"""Takes the GPL out of PyAV's wheel.

Its FFmpeg is under the LGPL, but is linked with the video encoders x264 and x265, which are under
the GPL. We encode no video, so each is replaced by a library whose functions do nothing.
"""

import re
import sys
import tempfile
from pathlib import Path

from installers.project import BuildError, run, write

STAND_IN_BYTES = 200_000
"""A real encoder is ten times as large."""

_COMPILERS = {
    ".so": ("cc", "-shared", "-fPIC", "-s"),
    ".dll": ("x86_64-w64-mingw32-gcc", "-shared", "-s"),
    # FFmpeg asks for at least the version that it was linked with.
    ".dylib": ("cc", "-dynamiclib", "-arch", "arm64", "-compatibility_version", "9999"),
}


def replace_encoders(site: Path) -> None:
    libraries = [*site.glob("av.libs/*"), *site.glob("av/.dylibs/*")]
    (codecs,) = (path.read_bytes() for path in libraries if "avcodec" in path.name)
    if b"--enable-gpl" in codecs or b"libavcodec license: LGPL" not in codecs:
        raise BuildError("The FFmpeg in PyAV's wheel is not under the LGPL any more.")
    for library in libraries:
        if encoder := re.match(r"lib(x26[45])", library.name):
            names = re.findall(rb"(%s_\w+)\0" % encoder[1].encode(), codecs)
            _compile_stand_in(library, sorted({name.decode() for name in names}))


def _compile_stand_in(library: Path, functions: list[str]) -> None:
    kind = next(suffix for suffix in library.suffixes if suffix in _COMPILERS)
    if kind == ".dylib" and sys.platform != "darwin":
        raise BuildError("A Mac's libraries are compiled on a Mac.")
    own_name = {
        ".so": [f"-Wl,-soname,{library.name}"],
        ".dylib": ["-install_name", f"@loader_path/{library.name}"],
    }.get(kind, [])
    with tempfile.TemporaryDirectory() as folder:
        source = "".join(f"void *{name}(void) {{ return 0; }}\n" for name in functions)
        library.unlink()
        run(*_COMPILERS[kind], *own_name, write(Path(folder, "empty.c"), source), "-o", library)
