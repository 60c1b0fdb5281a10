"""Answers OpenAI's audio API from the running app, with its model and its hotword lists."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from dictation.app.outputs.target import Target
from dictation.app.recognition import OptionsCache
from dictation.app.services import Services
from dictation.app.work_thread import WorkThread
from dictation.pipeline.fallback import Fallback
from dictation.pipeline.finishing import Finishing
from dictation.pipeline.language import AUTO
from dictation.pipeline.recording import FileTranscriber
from dictation.pipeline.scheduler import Priority
from dictation.storage.api_key import api_key

if TYPE_CHECKING:
    from dictation.web.api.query import Query
    from dictation.web.server import Server

HOST = "127.0.0.1"


class Serving:
    def __init__(
        self, services: Services, folder: Path, fallback: Callable[[], Fallback | None]
    ) -> None:
        """The API key is stored in `folder`."""
        self.options = OptionsCache(services, Priority.FILES)
        self._services = services
        self._folder = folder
        self._fallback = fallback
        self._port: int | None = None
        self._thread: WorkThread | None = None
        self._server: Server | None = None

    def reconcile(self) -> None:
        """Start or stop the server to match the settings. Call it on the controller's thread."""
        settings = self._services.preferences.settings
        if (port := settings.serve_port if settings.serve else None) != self._port:
            self._port = port
            self._thread = self._thread or WorkThread("serving", self._services.report)
            self._thread.post(partial(self._listen_on, port))

    def close(self, timeout_s: float) -> None:
        if self._thread:
            self._thread.post(partial(self._listen_on, None))
            self._thread.close(timeout_s)

    def _listen_on(self, port: int | None) -> None:
        from dictation.web.api.routes import serve_api  # late: it brings the web server
        from dictation.web.server import listen_on

        if self._server:
            self._server.close()
            self._server = None
        if port:
            key = api_key(self._folder)
            self._server = serve_api(listen_on(HOST, port), key, self)

    # The rest is called on the server's threads.

    @property
    def is_private(self) -> bool:
        return self._services.preferences.settings.private

    def names(self) -> list[str]:
        return [Path(self._services.loader.name).name]

    def transcriber(self, query: "Query") -> FileTranscriber:
        from dictation.web.api.errors import ApiError

        services, loader = self._services, self._services.loader
        settings = services.preferences.settings
        if loader.model is None and loader.progress:
            raise ApiError(503, "The model is loading. Try again shortly.", code="model_loading")
        options = self.options.get(Target(output=services.outputs.transcript, settings=settings))
        known = options.model.capabilities.languages
        # A recording need not be in the system's language, and only a caller asks for English.
        codes = options.languages if settings.language else settings.shortlist
        options = options.with_language(",".join(c for c in codes if c in known) or AUTO)
        options.model.run(lambda engine: None, Priority.FILES)  # loads it, if it was unloaded
        services.control.post(lambda: None)  # and has its idle time counted again
        finishing = Finishing(language=settings.language)
        return FileTranscriber(options, settings.vad, finishing, fallback=self._fallback())
