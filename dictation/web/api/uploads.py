"""Receives a request's form, within limits. The sound never gets a name on the disk."""

import asyncio
import io
import tempfile
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from typing import IO

from aiohttp import BodyPartReader, web
from aiohttp.http import HttpProcessingError

from dictation.errors import reason
from dictation.web.api.errors import ApiError, invalid

MOST_UPLOAD_BYTES = 10**9
MOST_HELD_BYTES = 2 * MOST_UPLOAD_BYTES
"""The limit for all requests together."""
MOST_REQUESTS = 64
MOST_FIELD_BYTES = 20 * 10**6
"""All fields together. Four speakers' samples of 10 s are up to 11 MB."""
MOST_FIELDS = 10_000
IN_MEMORY_BYTES = 25 * 10**6
STALL_S = 60
_CHUNK_BYTES = 2**18


class Uploads:
    """The uploads that are arriving, waiting or being worked on."""

    def __init__(self) -> None:
        self._held: list[Upload] = []

    @contextmanager
    def admit(self, request: web.Request, *, may_use_disk: bool) -> Iterator["Upload"]:
        upload = Upload(self, may_use_disk)
        self._held.append(upload)
        try:
            upload.grow_to(request.content_length or 0)
            yield upload
        finally:
            self._held.remove(upload)
            upload.close()

    def check_room(self) -> None:
        size = sum(each.size for each in self._held)
        if len(self._held) > MOST_REQUESTS or size > MOST_HELD_BYTES:
            message = (
                f"The queue is full: it holds {MOST_REQUESTS} requests and "
                f"{MOST_HELD_BYTES // 10**6:,} MB. Try again shortly."
            )
            raise ApiError(429, message, code="rate_limit_exceeded")


class Upload:
    def __init__(self, uploads: Uploads, may_use_disk: bool) -> None:
        self.size = 0
        self.fields: defaultdict[str, list[str]] = defaultdict(list)
        """Without the brackets of a list, and without empty values."""
        self.file: IO[bytes] | None = None
        self._uploads = uploads
        self._may_use_disk = may_use_disk
        self._closing = ExitStack()

    def close(self) -> None:
        self._closing.close()

    def keep_until(self, reading: Future[None]) -> None:
        """A worker may still be reading the file when its caller has gone."""
        closing = self._closing.pop_all()
        reading.add_done_callback(lambda _: closing.close())

    def grow_to(self, size: int) -> None:
        if size > MOST_UPLOAD_BYTES:
            limit = f"{MOST_UPLOAD_BYTES // 10**6:,} MB"
            raise _too_large(f"The upload is over {limit}. Compress the sound, or split it.")
        self.size = max(self.size, size)
        self._uploads.check_room()

    async def receive(self, request: web.Request) -> None:
        if request.content_type != "multipart/form-data":
            raise ApiError(
                400, "Send the request as multipart/form-data, with the sound in “file”."
            )
        try:
            await self._read_parts(request)
        except TimeoutError:
            raise ApiError(408, f"Nothing arrived for {STALL_S} s. Send it again.") from None
        except (ValueError, RuntimeError, AssertionError, HttpProcessingError) as error:
            message = f"The multipart form is malformed ({reason(error)})."
            raise ApiError(400, message) from error

    async def _read_parts(self, request: web.Request) -> None:
        parts, field_bytes = await request.multipart(), 0
        for _ in range(MOST_FIELDS + 1):
            part = await asyncio.wait_for(parts.next(), STALL_S)
            if part is None:
                return
            if not (isinstance(part, BodyPartReader) and part.name):
                raise ValueError("a part has no name, or has parts of its own")
            if part.name == "file":
                await self._read_file(part, request)
                continue
            value = bytearray()
            async for chunk in self._chunks(part, request):
                value += chunk
                if (field_bytes := field_bytes + len(chunk)) > MOST_FIELD_BYTES:
                    raise _too_large(
                        f"The fields besides “file” are over {MOST_FIELD_BYTES // 10**6} MB."
                    )
            if text := value.decode().strip():
                self.fields[part.name.partition("[")[0]].append(text)
        raise _too_large(f"The form has over {MOST_FIELDS:,} fields.")

    async def _read_file(self, part: BodyPartReader, request: web.Request) -> None:
        if self.file:
            raise invalid("file", "There are several files. Send one in each request.")
        memory = io.BytesIO()
        memory.name = name = (part.filename or "The file")[-100:]
        self.file = memory
        async for chunk in self._chunks(part, request):
            if self.file is memory and memory.tell() > IN_MEMORY_BYTES and self._may_use_disk:
                with _on_disk():
                    self.file = self._temporary_file(name)
                chunk, memory = memory.getvalue() + chunk, io.BytesIO()
            with _on_disk():
                self.file.write(chunk)
        with _on_disk():
            self.file.seek(0)

    def _temporary_file(self, name: str) -> IO[bytes]:
        temporary = self._closing.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        raw = io.FileIO(temporary.fileno(), "r+", closefd=False)
        raw.name = name  # for messages, and for the formats that only their suffix shows
        self._closing.callback(raw.close)
        return io.BufferedRandom(raw)

    async def _chunks(self, part: BodyPartReader, request: web.Request) -> AsyncIterator[bytes]:
        while not part.at_eof():
            chunk = await asyncio.wait_for(part.read_chunk(_CHUNK_BYTES), STALL_S)
            self.grow_to(request.content.total_bytes)
            yield chunk


def _too_large(message: str) -> ApiError:
    return ApiError(413, message, code="request_too_large")


@contextmanager
def _on_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _too_large(f"The disk cannot hold the upload ({reason(error)}).") from error
