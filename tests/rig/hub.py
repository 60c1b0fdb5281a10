"""A model hub on the loopback interface, for the faults that the real one will not show."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from dictation.models.catalogue import Entry, ModelFile


class Hub(ThreadingHTTPServer):
    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = files
        self.fault = None
        self.ranges = []
        self.unstall = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def entry(self, name):
        files = tuple(
            ModelFile(path, len(data), hashlib.sha256(data).hexdigest())
            for path, data in self.files.items()
        )
        return Entry(name, "", "makers/model", "0" * 40, files)

    def handle_error(self, request, client_address):
        """A client that cancels hangs up on us."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        data = hub.files[self.path.split("/", 5)[5]]
        asked = self.headers.get("Range")
        hub.ranges.append(asked)
        start = int(asked[len("bytes=") : -1]) if asked and hub.fault != "ignores range" else 0
        body = {"flips a byte": b"?" + data[1:], "sign-in page": b"<html>"}.get(hub.fault, data)
        body = body[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        part = len(body) * 2 // 5
        self.wfile.write(body[:part])
        if hub.fault == "stalls":
            hub.unstall.wait(60)
        if hub.fault != "cuts":
            self.wfile.write(body[part:])

    def log_message(self, *_):
        """Keep the test output clean."""
