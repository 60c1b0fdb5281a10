"""Shares a talk's captions as a read-only page, behind a secret in its address."""

import asyncio
import json
import secrets
import socket
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from aiohttp import web

from dictation.errors import DictationError
from dictation.pipeline.events import Event
from dictation.web.networks import THIS_COMPUTER, Network
from dictation.web.server import Server, address_of, listen_on
from dictation.web.talk import Talk

USUAL_PORT = 8378
MOST_GUESSES = 10
"""Different wrong secrets from one address in `GUESSING_S`."""
GUESSING_S = 60
STREAM_S = 60
"""After this the page must connect again, which drops phones that have left the room."""
TICK_S = 1

_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none looks like another on a projector
_SECRET_LENGTH = 8  # 40 bits
_TICKS_TO_HEARTBEAT = 5
_LINES_AT_ONCE = 100
_BUFFER_BYTES = 32_768
_ASSETS = Path(__file__).parent.parent / "assets" / "web"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Room:
    """Listens from its creation until `close`. Any thread may call its public methods."""

    def __init__(
        self,
        network: Network,
        port: int | None = None,
        *,
        may_save: bool = False,
        on_readers: Callable[[int], object] = lambda count: None,
    ) -> None:
        """`on_readers` is told of a new count, at most once a second, on the server's thread."""
        listeners = _listeners(network, port)
        self._secret = "".join(secrets.choice(_LETTERS) for _ in range(_SECRET_LENGTH))
        self.network = network
        self.address = f"{address_of(listeners[0])}/{self._secret}"
        self.obs_address = f"{address_of(listeners[-1])}/{self._secret}?obs"
        self.may_save = may_save
        self.readers = 0
        self._on_readers = on_readers
        self._talk = Talk()
        self._streams: set[asyncio.Event] = set()
        """Each is set when there may be something to send."""
        self._guesses: defaultdict[str | None, set[str]] = defaultdict(set)
        self._guesses_end_at = 0.0
        self._ticks = 0
        self._has_ended = False
        self._server = Server(self._application(), listeners)
        self._server.loop.call_soon_threadsafe(self._tick)

    def show(self, event: Event, source: str = "") -> None:
        """Takes a partial or a final, and returns at once."""
        with suppress(RuntimeError):  # it has just been closed
            self._server.loop.call_soon_threadsafe(self._add, event, source)

    def close(self) -> None:
        """Readers get what has been shown, and are told that the talk is over."""
        self._server.close()

    def _application(self) -> web.Application:
        application = web.Application()
        secret = f"/{{secret:[A-Za-z0-9]{{{_SECRET_LENGTH}}}}}"
        application.router.add_get(secret + "{slash:/?}", self._page)
        application.router.add_get(secret + "/captions", self._captions, allow_head=False)
        application.router.add_get("/{name:page\\.(js|css)}", _script_or_style)
        application.router.add_get("/{other:.*}", _no_such_talk)
        application.on_shutdown.append(self._end)
        return application

    def _add(self, event: Event, source: str) -> None:
        if self._talk.add(event, source):
            self._wake()

    def _wake(self) -> None:
        for stream in self._streams:
            stream.set()

    def _tick(self) -> None:
        self._server.loop.call_later(TICK_S, self._tick)
        self._ticks += 1
        if self._ticks % _TICKS_TO_HEARTBEAT == 0:
            self._wake()
        if self.readers != len(self._streams):
            self.readers = len(self._streams)
            self._on_readers(self.readers)

    async def _end(self, _application: web.Application) -> None:
        self._has_ended = True
        self._wake()

    async def _check_secret(self, request: web.Request) -> None:
        if (now := time.monotonic()) > self._guesses_end_at:
            self._guesses.clear()
            self._guesses_end_at = now + GUESSING_S
        # The right secret is refused too, or the limit would slow nobody down.
        if len(self._guesses.get(request.remote, ())) >= MOST_GUESSES:
            raise web.HTTPTooManyRequests(
                text="Too many wrong addresses. Wait a minute, then try again.",
                headers={"Retry-After": str(GUESSING_S)},
            )
        guess = request.match_info["secret"].lower()
        if not secrets.compare_digest(guess, self._secret):
            # A page that is left over from the last talk keeps asking, and is one guess.
            self._guesses[request.remote].add(guess)
            await _no_such_talk(request)

    async def _page(self, request: web.Request) -> web.Response:
        await self._check_secret(request)
        return _asset("page.html", "text/html")

    async def _captions(self, request: web.Request) -> web.StreamResponse:
        await self._check_secret(request)
        seen = request.query.get("after", "0")
        if not (seen.isascii() and seen.isdigit() and len(seen) < 10):
            raise web.HTTPBadRequest(text="“after” must be a whole number.")
        response = web.StreamResponse(headers=_HEADERS | {"Content-Type": "text/event-stream"})
        response.force_close()
        await response.prepare(request)
        transport, changed = request.transport, asyncio.Event()
        assert transport
        # Left alone, the system holds megabytes for a reader that has stalled.
        connection = transport.get_extra_info("socket")
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER_BYTES)
        self._streams.add(changed)
        try:
            async with asyncio.timeout(STREAM_S):
                await self._send(response, int(seen), changed)
        except (TimeoutError, ConnectionError):
            pass
        finally:
            self._streams.remove(changed)
            if transport.get_write_buffer_size():
                transport.abort()
        return response

    async def _send(self, response: web.StreamResponse, seen: int, changed: asyncio.Event) -> None:
        state = None
        while True:
            changed.clear()
            message, seen = self._talk.since(seen, _LINES_AT_ONCE)
            if seen < self._talk.revision:
                await response.write(message)
                continue
            before, state = state, (self.may_save, self._has_ended)
            if state != before or not message:  # it is the heartbeat too
                data = json.dumps({"maySave": self.may_save, "hasEnded": self._has_ended})
                message += f"event: state\ndata: {data}\n\n".encode()
            has_ended = self._has_ended
            await response.write(message)
            if has_ended:
                return
            await changed.wait()


def _listeners(network: Network, port: int | None) -> list[socket.socket]:
    """A socket on the network, and one on loopback for OBS if that is another address."""
    hosts = dict.fromkeys(str(each.address) for each in (network, THIS_COMPUTER))

    def on(port: int) -> list[socket.socket]:
        with ExitStack() as stack:
            listeners = [stack.enter_context(listen_on(host, port)) for host in hosts]
            stack.pop_all()
            return listeners

    if port is None:
        with suppress(DictationError):
            return on(USUAL_PORT)
    return on(port or 0)


def _asset(name: str, kind: str) -> web.Response:
    data = (_ASSETS / name).read_bytes()
    response = web.Response(body=data, content_type=kind, charset="utf-8", headers=_HEADERS)
    response.force_close()  # a phone would hold several connections, and they are limited
    return response


async def _script_or_style(request: web.Request) -> web.Response:
    name = request.match_info["name"]
    return _asset(name, "text/javascript" if name.endswith(".js") else "text/css")


async def _no_such_talk(_request: web.Request) -> web.Response:
    raise web.HTTPNotFound(
        text="There are no captions here. Check the address: each talk has its own."
    )
