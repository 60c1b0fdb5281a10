"""Runs a web application on a thread of its own."""

import asyncio
import logging
import socket
import sys
import threading
import warnings
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from typing import Any

from aiohttp import web

from dictation.errors import DictationError, reason

MOST_CONNECTIONS = 800
"""Below the usual limit of 1,024 open files, so that the app can still save its own."""
_IDLE_S = 15
_CLOSING_S = 0.5
_SETTING_UP_S = 0.02

# aiohttp's messages quote what a caller sent.
_NO_LOG = logging.Logger(__name__)
_NO_LOG.disabled = True
warnings.filterwarnings("ignore", category=RuntimeWarning, module=r"aiohttp\.multipart")


def listen_on(host: str, port: int) -> socket.socket:
    """Port 0 is any free one. Callers wait in line until a `Server` has the socket."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=MOST_CONNECTIONS)
    except (OSError, TypeError) as error:  # TypeError is for a name that cannot be one
        why = reason(error).partition(" (while")[0]
        raise DictationError(
            f"Cannot listen on {host}, port {port} ({why}).",
            "Choose a port that is free, and an address of this computer.",
        ) from error


def address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class Server:
    """A handler is cancelled when its caller hangs up."""

    def __init__(self, application: web.Application, listeners: Sequence[socket.socket]) -> None:
        _allow_open_files()
        self.loop = asyncio.new_event_loop()
        self._runner = web.AppRunner(
            application,
            logger=_NO_LOG,
            access_log=None,
            handler_cancellation=True,
            auto_decompress=False,
            keepalive_timeout=_IDLE_S,
            shutdown_timeout=_CLOSING_S,
        )
        self._listening: list[asyncio.Server] = []
        self._thread = threading.Thread(target=self.loop.run_forever, name="web", daemon=True)
        self._thread.start()
        self._do(self._start(listeners))

    def close(self) -> None:
        self._do(self._stop())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()

    def _do(self, work: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self.loop).result()

    async def _start(self, listeners: Sequence[socket.socket]) -> None:
        await self._runner.setup()
        for listener in listeners:
            self._listening.append(
                await self.loop.create_server(self._accept, sock=listener, backlog=MOST_CONNECTIONS)
            )

    def _accept(self) -> asyncio.BaseProtocol:
        server = self._runner.server
        return server() if server and len(server.connections) < MOST_CONNECTIONS else _HangUp()

    async def _stop(self) -> None:
        # asyncio forgets a connection that it has accepted but not yet set up, and leaves it open.
        with suppress(NotImplementedError):  # Windows' loop has no readers
            for listener in (sock for each in self._listening for sock in each.sockets):
                self.loop.remove_reader(listener.fileno())
        await asyncio.sleep(_SETTING_UP_S)
        for each in self._listening:
            each.close()
        await self._runner.cleanup()


class _HangUp(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()


def _allow_open_files() -> None:
    """macOS starts a program with a limit of 256."""
    if sys.platform != "win32":
        import resource

        limit, highest = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= limit < 1024:
            raised = 1024 if highest == resource.RLIM_INFINITY else min(1024, highest)
            resource.setrlimit(resource.RLIMIT_NOFILE, (raised, highest))
