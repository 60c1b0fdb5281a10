"""The only code that uses the network."""

import hashlib
import logging
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from dictation.errors import CancelledError, DictationError, reason
from dictation.models.catalogue import Entry, ModelFile
from dictation.models.progress import Progress, Watcher

_CHUNK = 1 << 18
_SHA1_LENGTH = 40
_LARGEST_PAGE = 1 << 22
_PATIENCE_S = 300.0
"""How long a download that had begun waits for the connection or the hub to come back."""
_RETRY_AFTER_S = 3.0


def download(entry: Entry, folder: Path, watcher: Watcher) -> None:
    """Fill `folder` with the entry's files, verified. Carries on from what is already there."""
    done = 0
    watcher.report(Progress("downloading", done, entry.size))
    entry = replace(entry, files=tuple(f if f.digest else _ask_hub(entry, f) for f in entry.files))
    gives_up_at = 0.0

    def advance(size: int) -> None:
        nonlocal gives_up_at
        gives_up_at = time.monotonic() + _PATIENCE_S
        watcher.report(Progress("downloading", done + size, entry.size))

    def waits_to_retry() -> bool:
        if time.monotonic() < gives_up_at and watcher.cancel.wait(_RETRY_AFTER_S):
            raise CancelledError
        return time.monotonic() < gives_up_at

    for file in entry.files:
        path = folder / file.path
        path.parent.mkdir(parents=True, exist_ok=True)
        # What an earlier attempt left may itself be what is wrong, so it earns one fresh start.
        for _ in range(2 if path.exists() else 1):
            with path.open("ab") as target, _explained(entry):
                while not _fetch(entry, file, _Target(target, file.size, advance), waits_to_retry):
                    pass
            if is_intact(path, file):
                break
            path.unlink()
        else:
            raise _damaged(entry, file)
        done += file.size


class _TooLongError(Exception):
    pass


class _Target:
    """The file that the hub's client writes to.

    The client starts again when its request for the rest is answered with a whole document. That
    may be a network's sign-in page, so what we have is only replaced by more than a page holds.
    """

    def __init__(self, file: BinaryIO, size: int, on_growth: Callable[[int], None]) -> None:
        self._file = file
        self._size = size
        self._on_growth = on_growth
        self._new_start = None if file.seek(0, os.SEEK_END) else bytearray()

    def tell(self) -> int:
        return self._file.tell() if self._new_start is None else len(self._new_start)

    def seek(self, _start: int) -> None:
        self._new_start = bytearray()

    def truncate(self) -> None:
        """`write` does that, once it is safe."""

    def write(self, data: bytes) -> None:
        if self.tell() + len(data) > self._size:
            raise _TooLongError
        if self._new_start is not None:
            self._new_start += data
            if len(self._new_start) < min(self._size, _LARGEST_PAGE):
                return
            data, self._new_start = bytes(self._new_start), None
            self._file.seek(0)
            self._file.truncate()
        self._file.write(data)
        self._on_growth(self.tell())


def is_intact(path: Path, file: ModelFile) -> bool:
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


def _fetch(entry: Entry, file: ModelFile, target: Any, waits_to_retry: Callable[[], bool]) -> bool:
    """Append the rest of the file to `target`. False if that is to be tried again.

    The hub's `http_get` resumes after a stall and waits when it is told to. `hf_hub_download`,
    which is built on it, would discard the bytes of a download that is interrupted.
    """
    # Late, so that using an installed model loads no network code.
    from huggingface_hub import constants, file_download
    from huggingface_hub.errors import HfHubHTTPError
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]
    from tqdm import tqdm

    if target.tell() >= file.size:
        return True
    # Its 10 MB would hold up progress and cancelling, and be lost at every stall.
    constants.DOWNLOAD_CHUNK_SIZE = _CHUNK
    for module in ("file_download", "utils._http"):  # they would print each retry
        logging.getLogger(f"huggingface_hub.{module}").setLevel(logging.ERROR)
    no_bar: Any = partial(tqdm, disable=True)
    try:
        file_download.http_get(
            _url(entry, file),
            target,
            resume_size=target.tell(),
            headers={"Accept-Encoding": "identity"},
            expected_size=file.size,
            tqdm_class=no_bar,
        )
    except (httpx.TransportError, HfHubHTTPError) as error:
        status = error.response.status_code if isinstance(error, HfHubHTTPError) else None
        if (status in (None, 408, 429) or (status or 0) >= 500) and waits_to_retry():
            return False
        raise
    except (OSError, _TooLongError) as error:
        if getattr(error, "errno", None) or isinstance(error, ConnectionError):
            raise  # the disk, or offline mode. The client's own OSError is for a wrong size
        raise _damaged(entry, file) from error
    return True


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
