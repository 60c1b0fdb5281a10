"""Who may call the API, and its limits."""

import http.client
import io
import json
import socket
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from shutil import copytree

import numpy as np
import openai
import pytest
import soundfile

from benchmarks.contestants import MAKERS_MOONSHINE
from dictation import DictationError
from dictation.pipeline.finishing import Finishing
from dictation.pipeline.options import Options
from dictation.pipeline.recording import FileTranscriber
from dictation.pipeline.scheduler import Scheduler
from dictation.storage.api_key import api_key
from dictation.web.api import job, uploads
from dictation.web.api.access import Access
from dictation.web.api.errors import ApiError
from dictation.web.api.routes import serve_api
from dictation.web.server import listen_on
from tests.rig.desktop import wait_for
from tests.web.conftest import KEY, client_for

PATH = "/v1/audio/transcriptions"
FORM = {"Authorization": f"Bearer {KEY}", "Content-Type": "multipart/form-data; boundary=cut"}


def part(name, value):
    return (
        f'--cut\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n'.encode() + value + b"\r\n"
    )


END = b"--cut--\r\n"


class Served:
    """A real model, behind a gate at which requests can be held."""

    is_private = False

    def __init__(self, engine):
        self.gate = threading.Event()
        self.gate.set()
        self.files = []
        self._transcriber = FileTranscriber(Options.of(Scheduler(engine)), "silero", Finishing())
        listener = listen_on("127.0.0.1", 0)
        self.port = listener.getsockname()[1]
        self.server = serve_api(listener, KEY, self, ["notes.test"])
        self.client = client_for(f"http://127.0.0.1:{self.port}/v1")

    def names(self):
        return ["ours"]

    def transcriber(self, query):
        self.files.append(query.file)
        self.gate.wait(60)
        return self._transcriber

    def transcribe(self, file):
        return self.client.audio.transcriptions.create(file=file, model="ours").text

    def ask(self, method, path, headers, body=None):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            response.error = json.loads(response.read() or "{}").get("error")
        if response.status >= 400:
            assert set(response.error) == {"message", "type", "param", "code"}
        return response


@pytest.fixture
def served(load_engine):
    models = Served(load_engine(MAKERS_MOONSHINE))
    yield models
    models.gate.set()
    models.server.close()


@pytest.mark.parametrize("given", ["", "Bearer", "Bearer sk-tes", "Bearer ключ".encode(), KEY])
def test_every_request_needs_the_key(served, given):
    for method, path in (("GET", "/v1/models"), ("POST", PATH), ("GET", f"/?key={KEY}")):
        response = served.ask(method, path, {"Authorization": given})
        assert (response.status, response.error["code"]) == (401, "invalid_api_key")


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *((host, 200) for host in ("localhost:1", "LOCALHOST", "[::1]:1", "notes.test")),
        *((host, 403) for host in ("page.test", "localhost.page.test", "127.0.0.1.test", "")),
        ("192.0.2.1", 403),
    ],
)
def test_a_foreign_host_is_refused_even_with_the_key(served, host, status):
    assert served.ask("GET", "/v1/models", FORM | {"Host": host}).status == status


def test_a_server_for_the_network_takes_addresses_but_no_foreign_name():
    access = Access(KEY, ["desk.test"], is_local=False)
    for host in ("192.0.2.1:8377", "[2001:db8::1]", "desk.test.", socket.gethostname()):
        access.check_host(host)
    with pytest.raises(ApiError, match="is not this server"):
        access.check_host("page.test:8377")


def test_a_note_app_passes_the_preflight_and_can_read_errors(served):
    origin = {"Origin": "app://obsidian.md"}
    asked = {"Access-Control-Request-Method": "POST"}
    asked |= {"Access-Control-Request-Headers": "authorization,x-stainless-os"}
    preflight = served.ask("OPTIONS", PATH, origin | asked)
    assert preflight.status == 204
    assert preflight.headers["Access-Control-Allow-Headers"] == "authorization,x-stainless-os"
    refused, allowed = (served.ask("GET", "/v1/models", origin | key) for key in ({}, FORM))
    assert (refused.status, allowed.status) == (401, 200)
    for response in (preflight, refused, allowed):
        assert response.headers["Access-Control-Allow-Origin"] == "app://obsidian.md"
        assert "Access-Control-Allow-Credentials" not in response.headers


@pytest.mark.parametrize(
    ("body", "kind", "cause"),
    [
        (b"{}", "application/json", "multipart/form-data"),
        (b"x", "multipart/form-data", "boundary"),
        (b"", None, "malformed"),
        (b"junk" * 99, None, "malformed"),
        (part("file", b"cut off")[:-3], None, "malformed"),
        (b"--cut\r\n\r\nnameless\r\n" + END, None, "no name"),
        (b"--cut\r\nno header\r\n\r\n\r\n" + END, None, "malformed"),
        (part("prompt", b"\xff") + END, None, "utf-8"),
        (part("model", b"ours") + END, None, "no “file”"),
        (part("file", b"one") + part("file", b"two") + END, None, "several files"),
    ],
)
def test_a_bad_form_gets_a_400(served, body, kind, cause):
    response = served.ask("POST", PATH, FORM | ({"Content-Type": kind} if kind else {}), body)
    assert response.status == 400
    assert cause in response.error["message"]


def test_a_short_sound_that_cannot_be_converted_gets_a_400(served, sentence):
    data = bytearray(sentence.read_bytes())
    data[22] = 185  # channels
    with pytest.raises(openai.BadRequestError, match="is damaged"):
        served.transcribe(bytes(data))


def test_other_paths_and_methods_are_errors_in_the_same_shape(served):
    assert served.ask("POST", "/v1/chat/completions", FORM).status == 404
    assert served.ask("GET", PATH, FORM).status == 405


def test_too_large_an_upload_is_refused_before_it_is_sent(served):
    response = served.ask("POST", PATH, FORM | {"Content-Length": str(10**9 + 1)})
    assert (response.status, response.error["message"][:27]) == (413, "The upload is over 1,000 MB")


@pytest.mark.parametrize(
    ("limit", "parts"),
    [
        ("MOST_UPLOAD_BYTES", [part("file", bytes(2000))]),
        ("MOST_FIELD_BYTES", [part("prompt", b"a" * 600)] * 2),
        ("MOST_FIELDS", [part("keywords[]", b"")] * 1001),
    ],
)
def test_an_upload_of_unstated_length_has_limits_too(served, monkeypatch, limit, parts):
    monkeypatch.setattr(uploads, limit, 1000)
    assert served.ask("POST", PATH, FORM, iter([*parts, END])).status == 413


def test_an_upload_that_stalls_gives_up_its_place(served, monkeypatch):
    monkeypatch.setattr(uploads, "STALL_S", 0.05)
    assert served.ask("POST", PATH, FORM | {"Content-Length": "999"}, b"--cut\r\n").status == 408


def test_a_full_queue_answers_429_and_then_recovers(served, monkeypatch, sentence):
    monkeypatch.setattr(uploads, "MOST_REQUESTS", 2)
    served.gate.clear()
    with ThreadPoolExecutor() as pool:
        waiting = pool.map(served.transcribe, [sentence] * 2)
        wait_for(lambda: len(served.files) == 2)
        with pytest.raises(openai.RateLimitError) as raised:
            served.transcribe(sentence)
        assert raised.value.response.headers["Retry-After"]
        served.gate.set()
        assert list(waiting) == [served.transcribe(sentence)] * 2


@pytest.mark.parametrize("is_private", [False, True])
def test_a_large_upload_waits_on_disk_unless_in_private(served, monkeypatch, beckett, is_private):
    monkeypatch.setattr(uploads, "IN_MEMORY_BYTES", 1000)
    served.is_private = is_private
    assert "Ever tried" in served.transcribe(beckett)
    assert isinstance(served.files[0], io.BytesIO) == is_private
    assert served.files[0].name == "beckett.wav"


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("stream", [b"true", b"false"])
def test_a_caller_that_hangs_up_ends_its_work(served, monkeypatch, two_cities, stream):
    begun, ended, run = [], threading.Event(), job.Job.run

    def watched(self):
        begun.append(self)
        try:
            run(self)
        finally:
            ended.set()

    monkeypatch.setattr(job.Job, "run", watched)
    monkeypatch.setattr(uploads, "IN_MEMORY_BYTES", 1000)
    soundfile.write(file := io.BytesIO(), np.tile(two_cities, 10), 16_000, format="WAV")
    with closing(http.client.HTTPConnection("127.0.0.1", served.port)) as connection:
        body = part("stream", stream) + part("file", file.getvalue()) + END
        connection.request("POST", PATH, body, FORM)
        wait_for(lambda: begun and begun[0].result.duration_s)
    assert ended.wait(60)
    assert begun[0].result.duration_s < 200
    wait_for(lambda: served.files[0].closed)


def test_the_stored_key_stays_the_same_and_the_users_own(tmp_path, monkeypatch):
    monkeypatch.delenv("DICTATION_API_KEY", raising=False)
    assert api_key(tmp_path / "one") == api_key(tmp_path / "one") != api_key(tmp_path / "other")
    folder = copytree(
        Path(__file__).parents[1] / "storage/api-key-version-1", tmp_path / "released"
    )
    assert api_key(folder) == "sk-" + "0" * 48
    assert stat.S_IMODE((folder / "api-key").stat().st_mode) == 0o600
    (folder / "api-key").write_text("\n")
    assert len(api_key(folder)) == 51
    (folder / "api-key").write_text("two words")
    with pytest.raises(DictationError, match="one word"):
        api_key(folder)
