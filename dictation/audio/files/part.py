"""A stretch of a file that can be read as a file of its own."""

import io
from dataclasses import dataclass
from mmap import mmap
from typing import IO, Any

Contents = bytes | mmap


@dataclass(frozen=True)
class Part:
    """`header`, followed by the file's bytes from `start` to `end`."""

    start: int
    end: int
    header: bytes = b""
    is_cut_off: bool = False


class PartFile(io.RawIOBase):
    def __init__(self, file: IO[bytes], part: Part) -> None:
        self._file = file
        self._part = part
        self._size = len(part.header) + part.end - part.start
        self._place = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origins = {io.SEEK_SET: 0, io.SEEK_CUR: self._place, io.SEEK_END: self._size}
        self._place = max(0, origins[whence] + offset)
        return self._place

    def readinto(self, buffer: Any) -> int:
        header = self._part.header
        wanted = max(0, min(len(buffer), self._size - self._place))
        data = header[self._place : self._place + wanted]
        if len(data) < wanted:
            self._file.seek(self._part.start + max(0, self._place - len(header)))
            data += self._file.read(wanted - len(data))
        buffer[: len(data)] = data
        self._place += len(data)
        return len(data)
