"""Hands the user's clipboard to a small process, which keeps it until they copy something else.

Linux stores no clipboard: it lives in the program that owns it, which after a paste is us.
"""

import marshal
import subprocess
import sys
from contextlib import suppress
from typing import Any

from dictation.program import module_command


def start_keeper(module: str, contents: Any) -> None:
    """It returns once the keeper, which forks, says by ending that it owns the clipboard."""
    with suppress(OSError, subprocess.SubprocessError):
        subprocess.run(
            module_command(module),
            input=marshal.dumps(contents),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            cwd="/",
            timeout=10,
        )


def contents_to_keep() -> Any:
    """In the keeper."""
    return marshal.loads(sys.stdin.buffer.read())
