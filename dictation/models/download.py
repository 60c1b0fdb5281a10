"""The only code that uses the network."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from dictation.errors import DictationError, reason
from dictation.models.catalogue import Entry, ModelFile
from dictation.models.progress import Progress, Watcher

_CHUNK = 1 << 20
_PARTIAL_CONTENT = 206


def download(entry: Entry, folder: Path, watcher: Watcher) -> None:
    """Fill `folder` with the entry's files, verified. Carries on from what is already there."""
    done = 0
    watcher.report(Progress("downloading", done, entry.size))
    for file in entry.files:
        path = folder / file.path
        path.parent.mkdir(parents=True, exist_ok=True)
        # What an earlier attempt left may itself be what is wrong, so it earns one fresh start.
        for _ in range(2 if path.exists() else 1):
            with path.open("ab") as target:
                for size in _fetch(entry, file, target):
                    watcher.report(Progress("downloading", done + size, entry.size))
            if _is_intact(path, file):
                break
            path.unlink()
        else:
            raise DictationError(
                f"{file.path} of {entry.name} arrived damaged.",
                "Try again. If this network has a sign-in page or a proxy, try another network.",
            )
        done += file.size


def _is_intact(path: Path, file: ModelFile) -> bool:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == file.sha256


def _fetch(entry: Entry, file: ModelFile, target: BinaryIO) -> Iterator[int]:
    """Append the rest of the file to `target`, and give its size as it grows.

    The hub's own `hf_hub_download` can neither be cancelled nor checked against our hash.
    """
    # Late, so that using an installed model loads no network code.
    from huggingface_hub import constants, get_session, hf_hub_url
    from huggingface_hub.errors import OfflineModeIsEnabled
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

    size = target.tell()
    if size >= file.size:
        return
    try:
        with get_session().stream(
            "GET",
            hf_hub_url(entry.repository, file.path, revision=entry.revision),
            headers={"Range": f"bytes={size}-", "Accept-Encoding": "identity"} if size else {},
            timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT,
        ) as response:
            response.raise_for_status()
            if response.status_code != _PARTIAL_CONTENT:
                size = target.truncate(0)
            for chunk in response.iter_bytes(_CHUNK):
                size += target.write(chunk)
                if size > file.size:
                    return
                yield size
    except (httpx.HTTPError, OfflineModeIsEnabled) as error:
        raise DictationError(
            f"{entry.name} could not be downloaded ({reason(error)}).",
            "Check the internet connection and try again, or use a model from a folder. "
            "Once a model is installed, no network is needed.",
        ) from error
