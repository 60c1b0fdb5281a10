import gc
import socket
import threading
import time
from contextlib import suppress

from aiohttp import web

from dictation.web.server import Server, listen_on


def test_a_caller_that_comes_as_the_server_closes_is_not_left_waiting():
    listener = listen_on("127.0.0.1", 0)
    server, is_busy = Server(web.Application(), [listener]), threading.Event()
    server.loop.call_soon_threadsafe(lambda: (is_busy.set(), time.sleep(0.3)))
    is_busy.wait()
    gc.disable()  # a collection would close a forgotten socket
    try:
        with socket.create_connection(listener.getsockname(), timeout=10) as caller:
            server.close()
            with suppress(ConnectionResetError):
                assert caller.recv(1) == b""
    finally:
        gc.enable()
