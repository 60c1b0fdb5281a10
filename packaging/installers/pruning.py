"""Takes out what Dictation never loads."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

_OF_PYTHON = """conda-meta CACHEDIR.TAG include libs Scripts Tools man ssl etc x86_64-conda*
    compiler_compat share/man share/doc share/info lib/pkgconfig lib/cmake lib/*.a lib/engines-3
    lib/ossl-modules lib/python3.1 *.pdb DLLs/*.pdb DLLs/_tk* DLLs/_test* DLLs/_ctypes_test*"""
_OF_STANDARD_LIBRARY = """test idlelib tkinter turtle* ensurepip lib2to3 pydoc_data curses venv
    cgi.py encodings/rot_13.py ctypes/macholib/fetch_macholib*
    config-* _sysconfigdata_*conda* *.orig lib-dynload/_tk* lib-dynload/_test* lib-dynload/xx*
    lib-dynload/_curses* lib-dynload/readline* lib-dynload/nis* lib-dynload/_crypt*"""
# PortAudio's ASIO builds hold Steinberg's SDK, whose licence is not a free one.
# Of the large word lists, 1 GB has room only for English, German, Spanish and French.
_OF_WHEELS = """bin .lock */direct_url.json */uv_*.json */sboms **/*.pyi **/*.lib **/*.a
    numpy/**/tests numpy/f2py numpy/_core/include numpy/distutils onnx/backend onnx/test
    tqdm/completion.sh onnx/reference onnx/**/*.h onnx/**/*.cc PyObjCTest
    onnxruntime/transformers onnxruntime/quantization onnxruntime/tools onnxruntime/datasets
    onnxruntime/capi/libonnxruntime.* onnxruntime/capi/onnxruntime.dll shiboken6/include
    _sounddevice_data/*/*asio* opencc/clib/bin opencc/clib/lib opencc/clib/lib64 opencc/clib/include
    wordfreq/data/large_[!def]* wordfreq/data/large_fi*
    wordfreq/data/jieba_* psutil/tests regex/tests lxml/includes
    av/**/*.pxd av/datasets.py aiohttp/**/*.pxd aiohttp/*.pxi **/*.pyx multidict/_testcapi*"""

# A list of what to keep, because some of Qt's other modules are under the GPL alone.
_QT_MODULES = "Core|Gui|Widgets|Svg|DBus|XcbQpa|WaylandClient"
_QT_PLUGINS = (
    "qxcb|qwayland|qwindows|qcocoa|qoffscreen|qsvg|qsvgicon|qico|qxdgdesktopportal|xdg-shell|adwaita|"
    "bradient|(compose|ibus)platforminputcontextplugin"
)
_OF_PYSIDE = re.compile(
    rf"""(__init__|_config|_git_pyside_version)\.py | support/.*\.py
    | Qt(Core|Gui|Widgets|Svg)\.(abi3\.so|pyd) | (lib)?pyside6\.abi3\..*
    | (Qt/lib/lib)?Qt6({_QT_MODULES})\.(so\.6|dll) | Qt/lib/Qt({_QT_MODULES})\.framework/.*
    | Qt/lib/libicu.* | (msvcp|vcruntime)140.*\.dll
    | (Qt/)?plugins/[^/]+/(lib)?({_QT_PLUGINS})\.(so|dll|dylib)""",
    re.VERBOSE,
)


def prune(runtime: Path, site: Path, *, keeps_libpython: bool) -> None:
    for library in runtime.glob("Library/bin/*.dll"):  # Windows looks for them beside the program
        library.replace(runtime / library.name)
    _remove(runtime, [*_OF_PYTHON.split(), "Library", "**/__pycache__"])
    _remove(runtime, [] if keeps_libpython else ["lib/libpython*"])
    _remove(site.parent, _OF_STANDARD_LIBRARY.split())
    _remove(site, _OF_WHEELS.split())
    for program in runtime.glob("bin/*"):
        if not re.fullmatch(r"python3(\.\d\d)?", program.name):
            program.unlink()
    for path in list((site / "PySide6").rglob("*")):
        name = path.relative_to(site / "PySide6").as_posix()
        if not path.is_dir() and not _OF_PYSIDE.fullmatch(name):
            path.unlink()
    for path in sorted(runtime.rglob("*"), reverse=True):
        if path.is_symlink() and not path.exists():
            path.unlink()
        elif path.is_dir() and not any(path.iterdir()):
            path.rmdir()


def _remove(folder: Path, patterns: Iterable[str]) -> None:
    for path in [path for pattern in patterns for path in folder.glob(pattern)]:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
