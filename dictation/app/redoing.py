"""Reads the kept sound of a history's entry again, with any model."""

from dataclasses import replace
from pathlib import Path

from dictation.app.recognition import Choices
from dictation.app.services import Services
from dictation.audio.files import read_file
from dictation.desktop.protocols import Focus
from dictation.errors import DictationError
from dictation.models.library import Library
from dictation.models.progress import Watcher
from dictation.pipeline.language import system_locale
from dictation.pipeline.recording import transcribe_blocks
from dictation.pipeline.scheduler import Scheduler
from dictation.text.chinese import in_one_script
from dictation.text.steps import steps_of, text_of


class Redoing:
    def __init__(self, services: Services, library: Library) -> None:
        self._services = services
        self._library = library

    def text_of(self, sound: Path, app: str, model: str) -> str:
        """What would be dictated into `app` today. The model in use stays in use. This waits."""
        services = self._services
        target = replace(services.target(services.transcript), window=Focus(0, app))
        settings, in_use = target.settings, services.loader.model
        if not (in_use and in_use.name == model):
            in_use = Scheduler(
                self._library.load(model, Watcher(), accelerator=settings.accelerator)
            )
        choices = Choices.of(in_use, target, services.preferences.hotwords.lists)
        options = choices.options(services.report)
        target = replace(target, is_translated=options.translate)
        transcript = transcribe_blocks(read_file(sound), options, settings.vad)
        style = target.style(transcript.language or "")
        tags = (target.profile.language, settings.language, system_locale())
        segments = (in_one_script(each, *tags) for each in transcript.segments)
        text = text_of((step for each in segments for step in steps_of(each, style)), style)
        if not text.strip():
            raise DictationError("That model heard no words in it.", "Try another.")
        return text
