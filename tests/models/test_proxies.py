"""Downloads through a SOCKS proxy on the loopback interface."""

import os
import select
import socket
import threading
from socketserver import BaseRequestHandler, ThreadingTCPServer

import pytest
from huggingface_hub import close_session

from dictation import DictationError
from dictation.models.catalogue import catalogue
from dictation.models.download import download
from dictation.models.progress import Watcher


class Socks5(BaseRequestHandler):
    """It leads to the test's hub, whatever is asked for."""

    def handle(self):
        client = self.request
        client.recv(512)
        client.sendall(self.server.greeting)
        if not client.recv(512):
            return
        self.server.was_used = True
        client.sendall(b"\5\0\0\1" + bytes(6))
        with socket.create_connection(self.server.hub) as hub:
            other = {client: hub, hub: client}
            while data := (ready := select.select(other, [], [])[0][0]).recv(2**20):
                other[ready].sendall(data)


@pytest.fixture
def proxy(hub, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with ThreadingTCPServer(("127.0.0.1", 0), Socks5) as server:
        server.daemon_threads, server.was_used = True, False
        server.hub, server.greeting = hub.server_address, b"\5\0"
        server.address = f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        close_session()  # the next one reads the variables
        yield server
        close_session()
        server.shutdown()


def test_a_download_goes_through_it(proxy, hub, tmp_path, monkeypatch):
    monkeypatch.setenv("all_proxy", f"socks5://{proxy.address}")
    download(catalogue()["moonshine-tiny"], tmp_path, Watcher())
    assert proxy.was_used
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == hub.files


@pytest.mark.parametrize(
    ("address", "greeting"),
    [
        ("socks://me:secret@{}/", b"\5\0"),  # as GNOME writes the scheme
        ("socks4://{}", b"\5\0"),
        ("socks5://{}x", b"\5\0"),
        ("socks5://{}", b"HTTP/1.1 400 Bad Request\r\n\r\n"),
        ("socks5://{}", b"\5\2"),  # it wants a password
    ],
)
def test_one_that_cannot_be_used_is_named(proxy, tmp_path, monkeypatch, address, greeting):
    proxy.greeting = greeting
    monkeypatch.setenv("all_proxy", address.format(proxy.address))
    with pytest.raises(DictationError, match=r"through the proxy.*socks5://") as failure:
        download(catalogue()["moonshine-tiny"], tmp_path, Watcher())
    assert "secret" not in str(failure.value)
