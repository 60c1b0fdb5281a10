"""`dictation serve`."""

import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dictation.app.model_choice import choose_model
from dictation.cli.listen import PORT, stop_on_signals
from dictation.cli.options import Recognition
from dictation.cli.output import echo, print_warning
from dictation.cli.transcribe import recording_options
from dictation.errors import DictationError
from dictation.models.library import Library
from dictation.pipeline.fallback import Fallback
from dictation.pipeline.language import AUTO
from dictation.pipeline.options import Options
from dictation.pipeline.recognizer import warm_up
from dictation.pipeline.recording import FileTranscriber
from dictation.speakers.diarizer import Speakers
from dictation.storage.api_key import VARIABLE, api_key, given_key
from dictation.storage.files import config_folder
from dictation.storage.settings import Settings

if TYPE_CHECKING:
    from dictation.web.api.query import Query

_SIGNAL_POLL_S = 0.5  # on Windows, Ctrl+C does not end a wait


@click.command()
@click.option(
    "--port",
    metavar="N",
    type=PORT,
    default=Settings.serve_port,
    show_default=True,
    help="0 takes any that is free.",
)
@click.option(
    "--host",
    metavar="NAME",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. With the default, only this computer can call.",
)
@click.option(
    "--allow-host",
    "host_names",
    metavar="NAME",
    multiple=True,
    help="Another name by which callers know this computer. It can be given several times.",
)
@recording_options
def serve(
    port: int,
    host: str,
    host_names: tuple[str, ...],
    track: int | None,
    speakers: Speakers | None,
    **options: Any,
) -> None:
    """Answer OpenAI's audio API, so that other programs can use our models.

    Callers need the key in DICTATION_API_KEY. Without that, one is made, kept and printed.
    """
    from dictation.web.api.access import is_local  # late: --help needs no web server
    from dictation.web.api.routes import serve_api
    from dictation.web.server import address_of, listen_on

    if not host.strip():  # the system would take it for every network
        raise click.BadParameter("It is empty.", param_hint="--host")
    key = api_key(config_folder())
    with listen_on(host.strip("[]"), port) as listener:
        models = _Models(Recognition(**options), track, speakers)
        stop = stop_on_signals()
        with closing(serve_api(listener, key, models, (host, *host_names))):
            if not is_local(listener):
                print_warning("Other computers can call, and the key and sound travel unencrypted.")
            echo(f"Address: {address_of(listener)}/v1")
            echo(f"Key: {f'the one in {VARIABLE}' if given_key() else key}")
            echo(f"Serving {models.names()[0]}. Press Ctrl+C to stop.", err=True)
            while not stop.wait(_SIGNAL_POLL_S):
                pass


class _Models:
    """The served model, and at most one other that a request has needed."""

    is_private = False

    def __init__(
        self, recognition: Recognition, track: int | None, speakers: Speakers | None
    ) -> None:
        self._recognition = recognition
        self._library = Library()
        options, fallback = recognition.load(for_files=True)
        options.model.run(lambda engine: warm_up(engine, options.languages), options.priority)
        self._name = Path(options.model.name).name or options.model.name
        self._loading = threading.Lock()
        self._other: Options | None = None
        self._served = FileTranscriber(
            options, recognition.vad, recognition.finishing, track, self._shared(fallback), speakers
        )

    def names(self) -> list[str]:
        return [self._name, *sorted(self._library.installed() - {self._name})]

    def transcriber(self, query: "Query") -> FileTranscriber:
        name = query.model if query.model in self.names() else self._model_for(query)
        if name == self._name:
            return self._served
        with self._loading:
            if not (self._other and self._other.model.name == name):
                self._other = None  # first free its memory
                bare = replace(self._recognition, model=name, language=AUTO, translate=False)
                self._other, _ = bare.load(for_files=True)
            other = self._other
        language = query.language or self._recognition.language or AUTO
        options = other.with_language(language, translate=self._recognition.translate)
        return replace(self._served, options=options, fallback=None)

    def _model_for(self, query: "Query") -> str:
        """Without --model, an installed one steps in for what the served one cannot do."""
        language = query.language or self._recognition.language
        try:
            self._served.options.with_language(language or AUTO, translate=query.translate)
        except DictationError:
            installed, translate = self._library.installed(), self._recognition.translate
            choice = choose_model(
                installed, language, translate=translate or query.translate, is_live=False
            )
            if self._recognition.model is None and choice.model in installed:
                return choice.model
        return self._name

    def _shared(self, fallback: Fallback | None) -> Fallback | None:
        """Two requests that need it at once must not both load it."""

        def load() -> Options:
            assert fallback
            with self._loading:
                return fallback.options()

        return fallback and replace(fallback, options=load)
