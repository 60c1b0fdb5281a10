"""Who may call: anyone with the key, under a name that is this computer's."""

import secrets
import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import ip_address

from aiohttp import web

from dictation.web.api.errors import ApiError


def is_local(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


class Access:
    def __init__(self, key: str, names: Iterable[str], *, is_local: bool) -> None:
        """Unless the server `is_local`, any address and the computer's own name pass too."""
        self._key = _bytes(key)
        self._is_local = is_local
        own = () if self._is_local else (name := socket.gethostname(), f"{name}.local")
        self._names = {each.lower().rstrip(".") for each in ("localhost", *own, *names)}

    def check_host(self, host: str) -> None:
        """A foreign name means that a web page has pointed its own at us (DNS rebinding)."""
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        with suppress(ValueError):
            if ip_address(name).is_loopback or not self._is_local:
                return
        if name.lower().rstrip(".") not in self._names:
            message = (
                f"The host “{name:.100}” is not this server's. Use its own address, "
                "or start “dictation serve” with --allow-host."
            )
            raise ApiError(403, message, code="invalid_host")

    def check_key(self, authorization: str) -> None:
        scheme, _, key = authorization.partition(" ")
        if not (scheme.lower() == "bearer" and secrets.compare_digest(_bytes(key), self._key)):
            message = "The key is missing or wrong. Send it as “Authorization: Bearer KEY”."
            raise ApiError(401, message, code="invalid_api_key")


async def allow_origin(request: web.Request, response: web.StreamResponse) -> None:
    """Any origin may ask. A browser never adds the key by itself, so a page gains nothing."""
    response.headers["Cache-Control"] = "no-store"
    response.headers["Vary"] = "Origin"
    asked = {
        "Access-Control-Allow-Origin": "Origin",
        "Access-Control-Allow-Methods": "Access-Control-Request-Method",
        "Access-Control-Allow-Headers": "Access-Control-Request-Headers",
        "Access-Control-Allow-Private-Network": "Access-Control-Request-Private-Network",
    }
    if "Origin" in request.headers and response.status != 403:
        response.headers["Access-Control-Expose-Headers"] = "*"
        for answer, question in asked.items():
            if (value := request.headers.get(question)) and value.isascii():
                response.headers[answer] = value


def _bytes(key: str) -> bytes:
    return key.strip().encode(errors="surrogateescape")
