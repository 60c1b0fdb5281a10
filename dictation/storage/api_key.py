"""The server's key: one line, in a file that only the user can read."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from dictation.errors import DictationError, reason
from dictation.size_limits import read_at_most
from dictation.storage.files import write_atomically

VARIABLE = "DICTATION_API_KEY"
_MOST_BYTES = 1024


def given_key() -> str:
    """The key from the environment, or an empty text."""
    return os.environ.get(VARIABLE, "").strip()


def api_key(folder: Path) -> str:
    """The key from the environment, or else the stored one, which is made the first time."""
    return given_key() or _stored_key(folder / "api-key")


def _stored_key(path: Path) -> str:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (path.exists() and read_at_most(path, _MOST_BYTES).strip()):
            key = f"sk-{secrets.token_hex(24)}\n"  # some clients insist on OpenAI's prefix
            write_atomically(path, key.encode(), keep_permissions=False)
        with suppress(OSError):  # a backup may have come back open to all
            path.chmod(0o600)
        (key,) = read_at_most(path, _MOST_BYTES).decode("utf-8-sig").split()
    except (OSError, ValueError) as error:
        why = reason(error) if isinstance(error, OSError) else "it must hold one word"
        raise DictationError(
            f"Cannot use the key in {path} ({why}).",
            f"Delete that file to get a new key, or set {VARIABLE}.",
        ) from error
    return key
