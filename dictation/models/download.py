"""The only code that uses the network."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from dictation.errors import DictationError, reason
from dictation.models.catalogue import Entry, ModelFile
from dictation.models.progress import Progress, Watcher

_CHUNK = 1 << 20
_PARTIAL_CONTENT = 206
_SHA1_LENGTH = 40


def download(entry: Entry, folder: Path, watcher: Watcher) -> None:
    """Fill `folder` with the entry's files, verified. Carries on from what is already there."""
    done = 0
    watcher.report(Progress("downloading", done, entry.size))
    entry = replace(entry, files=tuple(f if f.digest else _ask_hub(entry, f) for f in entry.files))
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
            raise _damaged(entry, file)
        done += file.size


def _is_intact(path: Path, file: ModelFile) -> bool:
    is_git_s = len(file.digest) == _SHA1_LENGTH
    start = hashlib.sha1(b"blob %d\0" % file.size) if is_git_s else hashlib.sha256()
    with path.open("rb") as content:
        return hashlib.file_digest(content, lambda: start).hexdigest() == file.digest


def _ask_hub(entry: Entry, file: ModelFile) -> ModelFile:
    """A commit fixes its files, so what the hub says of one at the pinned commit never changes."""
    from huggingface_hub import get_hf_file_metadata

    with _explained(entry):
        found = get_hf_file_metadata(_url(entry, file), token=False)
    digest, size = found.etag or "", found.size or 0
    is_hash = re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", digest)
    if not (is_hash and found.commit_hash == entry.revision and 0 < size <= 2 * file.size):
        raise _damaged(entry, file)
    return ModelFile(file.path, size, digest)


def _fetch(entry: Entry, file: ModelFile, target: BinaryIO) -> Iterator[int]:
    """Append the rest of the file to `target`, and give its size as it grows.

    The hub's own `hf_hub_download` can neither be cancelled nor checked against our hash.
    """
    # Late, so that using an installed model loads no network code.
    from huggingface_hub import constants, get_session

    size = target.tell()
    if size >= file.size:
        return
    with (
        _explained(entry),
        get_session().stream(
            "GET",
            _url(entry, file),
            headers={"Range": f"bytes={size}-", "Accept-Encoding": "identity"} if size else {},
            timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT,
        ) as response,
    ):
        response.raise_for_status()
        if response.status_code != _PARTIAL_CONTENT:
            size = target.truncate(0)
        for chunk in response.iter_bytes(_CHUNK):
            size += target.write(chunk)
            if size > file.size:
                return
            yield size


def _url(entry: Entry, file: ModelFile) -> str:
    from huggingface_hub import hf_hub_url

    return hf_hub_url(entry.repository, file.path, subfolder=entry.folder, revision=entry.revision)


@contextmanager
def _explained(entry: Entry) -> Iterator[None]:
    from huggingface_hub import get_session
    from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]
    from socksio import SOCKSError

    try:
        get_session()  # it reads the proxy's address
    except (ValueError, httpx.InvalidURL) as error:
        raise _bad_proxy(entry, "its address is not understood") from error
    try:
        yield
    except (httpx.ProxyError, SOCKSError) as error:
        raise _bad_proxy(entry, reason(error)) from error
    except (httpx.HTTPError, HfHubHTTPError, OfflineModeIsEnabled) as error:
        raise DictationError(
            f"{entry.name} could not be downloaded ({reason(error)}).",
            "Check the internet connection and try again, or use a model from a folder. "
            "Once a model is installed, no network is needed.",
        ) from error


def _bad_proxy(entry: Entry, why: str) -> DictationError:
    return DictationError(
        f"{entry.name} could not be downloaded through the proxy ({why}).",
        "Check all_proxy, https_proxy and http_proxy. An address begins with http://, https:// "
        "or socks5://, so write socks5:// in place of socks://.",
    )


def _damaged(entry: Entry, file: ModelFile) -> DictationError:
    return DictationError(
        f"{file.path} of {entry.name} arrived damaged.",
        "Try again. If this network has a sign-in page or a proxy, try another network.",
    )
