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
        self.next_faults = []
        """Each is for one request for a large file."""
        self.ranges = []
        self.unstall = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def entry(self, name):
        files = tuple(
            ModelFile(path, len(data), hashlib.sha256(data).hexdigest())
            for path, data in self.files.items()
        )
        return Entry(name, "", "makers/model", "0" * 40, files, languages=["en"])

    def close(self):
        self.unstall.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that cancels hangs up on us."""


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        """Large files have their SHA-256 for a tag, and small ones git's own hash."""
        data, revision = self._data(), self.path.split("/")[4]
        in_git = hashlib.sha1(b"blob %d\0%s" % (len(data), data))
        digest = hashlib.sha256(data) if len(data) > 1e6 else in_git
        self.send_response(200)
        self.send_header("X-Repo-Commit", "1" * 40 if self.server.fault == "moved" else revision)
        self.send_header("ETag", f'"{digest.hexdigest()}"')
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()

    def _data(self):
        files, path = self.server.files, self.path.split("/", 5)[5]
        return files.get(path) or files[path.rpartition("/")[2]]

    def do_GET(self):
        hub, data = self.server, self._data()
        asked = self.headers.get("Range")
        hub.ranges.append(asked)
        fault = hub.next_faults.pop(0) if hub.next_faults and len(data) > 1e7 else hub.fault
        if isinstance(fault, int):
            self.send_response(fault)
            self.send_header("Retry-After", "0")
            self.send_header("Content-Length", "0")
            self.end_headers()
            return
        is_whole = not asked or fault in ("ignores range", "sign-in page")
        start = 0 if is_whole else int(asked[len("bytes=") : -1])
        body = {"flips a byte": b"?" + data[1:], "sign-in page": b"<html>"}.get(fault, data)
        body = body[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        part = len(body) * 2 // 5
        self.wfile.write(body[:part])
        if fault == "stalls" and len(data) > 1e7:
            hub.unstall.wait(60)
        if fault != "cuts":
            self.wfile.write(body[part:])

    def log_message(self, *_):
        """Keep the test output clean."""
