"""Reads the kept sound of a history's entry again, with any model."""

from dataclasses import replace
from pathlib import Path

from dictation.app.recognition import options_for
from dictation.app.services import Services
from dictation.app.state import Destination
from dictation.audio.files import read_file
from dictation.desktop.protocols import Focus
from dictation.errors import DictationError
from dictation.models.library import Library
from dictation.models.progress import Watcher
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.recording import finals_of
from dictation.pipeline.scheduler import Scheduler
from dictation.text.steps import text_of


class Redoing:
    def __init__(self, services: Services, library: Library) -> None:
        self._services = services
        self._library = library

    def text_of(self, sound: Path, app: str, model: str) -> str:
        """What would be dictated into `app` today. The model in use stays in use. This waits."""
        services = self._services
        target = replace(services.outputs.target(Destination.TRANSCRIPT), window=Focus(0, app))
        settings, in_use = target.settings, services.loader.model
        if not (in_use and in_use.name == model):
            in_use = Scheduler(
                self._library.load(model, Watcher(), accelerator=settings.accelerator)
            )
        options = options_for(in_use, target, services)
        target = replace(target, is_translated=options.translate)
        finals = list(finals_of(read_file(sound), options, settings.vad, Recognizer()))
        written = (replace(each, segment=target.in_its_script(each.segment)) for each in finals)
        steps = [step for final in written for step in target.steps(final)]
        text = text_of(steps, target.style(finals[0].segment.language)) if finals else ""
        if not text.strip():
            raise DictationError("That model heard no words in it.", "Try another.")
        return text
