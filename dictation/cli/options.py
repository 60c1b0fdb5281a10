"""The options that `listen` and `transcribe` share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import click

from dictation.app.model_choice import ModelChoice, choose_model
from dictation.audio.detectors import DETECTORS
from dictation.cli.hotwords import encoding_option
from dictation.cli.judge import judge_on_demand
from dictation.cli.output import model_progress, print_warning
from dictation.engines import accelerators
from dictation.hotwords.term import DEFAULT_BOOST, HIGHEST_BOOST, Hotword, check_boost
from dictation.models.library import Library
from dictation.pipeline.fallback import Fallback
from dictation.pipeline.finishing import Finishing
from dictation.pipeline.language import AUTO
from dictation.pipeline.options import Options, check_token_limit
from dictation.pipeline.scheduler import Scheduler
from dictation.storage.import_export import import_hotwords

Command = TypeVar("Command", bound=Callable[..., Any])

_OPTIONS = [
    click.option(
        "--model",
        metavar="NAME|FOLDER",
        help="A name from “dictation models list”, fetched on first use, or a folder. "
        "By default, the most accurate installed model that can do the job.",
    ),
    click.option(
        "--language",
        metavar="CODE|auto",
        help="By default a file's is detected, and live speech is in the system's. "
        "Several, as in de,en, are a shortlist to detect among.",
    ),
    click.option("--translate", is_flag=True, help="Write English, whatever is spoken."),
    click.option(
        "--polish",
        is_flag=True,
        help="Drop fillers and retracted words, and write numbers, times and addresses as usual.",
    ),
    click.option(
        "--hotwords",
        metavar="FILE",
        type=Path,
        help="A list of terms. “dictation hotwords show” prints it as it is understood.",
    ),
    encoding_option,
    click.option(
        "--boost",
        metavar="X",
        default=DEFAULT_BOOST,
        show_default=True,
        help=f"How much hotwords are favoured, from 0 to {HIGHEST_BOOST:g}.",
    ),
    click.option(
        "--vad",
        type=click.Choice(list(DETECTORS)),
        default="silero",
        show_default=True,
        help="The voice detector.",
    ),
    click.option(
        "--accelerator",
        type=click.Choice(list(accelerators.TITLES)),
        default=accelerators.AUTO,
        show_default=True,
        help="Where the encoder runs. One that is missing or fails gives way to the CPU.",
    ),
    click.option("--float-weights", is_flag=True, help="Do not quantise the model. Slower."),
    click.option("--full-window", is_flag=True, help="Have Whisper encode all 30 s. Slower."),
    click.option(
        "--tokens-per-second",
        metavar="N",
        type=float,
        help="Override the limit on how much text a second of speech may give.",
    ),
]


def recognition_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@dataclass(frozen=True)
class Recognition:
    """The values of `recognition_options`."""

    model: str | None
    language: str | None
    translate: bool
    polish: bool
    hotwords: Path | None
    encoding: str | None
    boost: float
    vad: str
    accelerator: str
    float_weights: bool
    full_window: bool
    tokens_per_second: float | None

    @cached_property
    def finishing(self) -> Finishing:
        return Finishing(
            polish=self.polish,
            translated=self.translate,
            language=self.language,
            judge=judge_on_demand(),
        )

    def load(self, *, for_files: bool = False) -> tuple[Options, Fallback | None]:
        # Check the arguments first, so that a mistake shows before any download.
        check_boost(self.boost)
        hotwords = (
            import_hotwords(self.hotwords, self.encoding, print_warning) if self.hotwords else ()
        )
        check_token_limit(self.tokens_per_second)
        choice = (
            choose_model(
                Library().installed(),
                self.language,
                translate=self.translate,
                is_live=not for_files,
            )
            if self.model is None
            else ModelChoice(self.model)
        )
        load = partial(self._options, hotwords, self.language or (AUTO if for_files else None))
        options = load(choice.model)
        if better := choice.better:
            click.echo(
                f"Using {choice.model}. For fewer errors, run “dictation models install "
                f"{better.name}” ({better.size_text}).",
                err=True,
            )
        return options, choice.fallback_by(load, print_warning)

    def _options(self, hotwords: Sequence[Hotword], language: str | None, model: str) -> Options:
        with model_progress(model) as watcher:
            engine = Library().load(
                model,
                watcher,
                float_weights=self.float_weights,
                full_window=self.full_window,
                accelerator=self.accelerator,
            )
        if engine.accelerator != accelerators.CPU:
            click.echo(f"Using {accelerators.TITLES[engine.accelerator]}.", err=True)
        return Options.of(
            Scheduler(engine, model),
            language,
            translate=self.translate,
            hotwords=hotwords,
            boost=self.boost,
            tokens_per_s=self.tokens_per_second,
        )
