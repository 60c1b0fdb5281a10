"""Spoken commands: how many are obeyed from sound, and how many sentences are taken for one.

A command is obeyed if what the model heard does to a field just what its right words would.
`--tuning` uses the mail and the names that the rules were made on, and prints each miss. Without
it, the mail, the names and the counts are others, and the voices are faster and in some noise.
"""

import argparse
import hashlib
import io
import os
import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile
import soxr

from benchmarks.contestants import CACHE, load
from benchmarks.corpus import SPEECH_VARIABLE, clips
from benchmarks.polish.dictating import segment_of
from benchmarks.tables import heading, milliseconds, row
from benchmarks.voices import VOICES, speak
from dictation.app.outputs.target import Target
from dictation.app.outputs.transcript_output import TranscriptOutput
from dictation.app.outputs.writer import steps_for
from dictation.app.recognition import OptionInputs
from dictation.errors import DictationError
from dictation.hotwords.names import names_near
from dictation.pipeline.recognizer import Final, Recognizer
from dictation.pipeline.recording import finals_of
from dictation.pipeline.scheduler import Scheduler
from dictation.storage.commands import read_commands
from dictation.storage.settings import Settings
from dictation.text.commands import Action
from dictation.text.editor import Editor
from dictation.text.field import Field
from dictation.text.sentences import split_sentences
from dictation.text.steps import Command, Step
from dictation.text.text_box import TextBox
from dictation.transcript import SAMPLE_RATE, Floats

FOLDER = Path(__file__).parent
_VOICES = {"en": VOICES, **{code: (f"espeak-{code}",) for code in ("de", "fr", "es")}}
_COMMANDS = read_commands()
_FOR_THE_APP = (Action.STOP, Action.HELP, Action.SWITCH, Action.REMEMBER, Action.SLEEP)
_NOISE, _FASTER = 0.003, 1.06


def script(language: str, name: str) -> tuple[str, list[list[str]], list[str]]:
    """A mail, the commands to say to it, each after its lead-up, and some sentences."""
    text = (FOLDER / "spoken_commands" / f"{name}-{language}.txt").read_text("utf-8")
    mail, commands, sentences = (part.strip() for part in text.split("\n---\n"))
    cases = [each.split(" > ") for each in re.split(r" \| |\n", commands)]
    return mail, cases, re.split(r" \| |\n", sentences)


def target_for(field: Field, language: str) -> Target:
    settings = Settings(language=language, polish=True)
    output = TranscriptOutput(lambda report: None)
    return Target(output=output, settings=settings, commands=_COMMANDS, caret=field.caret)


def outcome(mail: str, lead_up: Sequence[str], steps: Sequence[Step], language: str) -> object:
    box = TextBox(Field(mail))
    editor = Editor(lambda words, language: ["one", "two", "three", "four"])
    target, done = target_for(box.field, language), []
    earlier = [s for said in lead_up for s in target.steps(Final(segment_of(said, language)))]
    for step in (*earlier, *steps):
        if isinstance(step, Command) and step.action in _FOR_THE_APP:
            done.append((step.action, step.language))
            continue
        editor.see(box.field.caret)
        try:
            edit = editor.edit(step, target.style(language))
        except DictationError as error:
            done.append(error.cause)
        else:
            box.apply(edit)
            done.append((edit.keys, editor.choices))
    return box.field, done


def is_taken_for_command(before: str, steps: Sequence[Step], language: str) -> bool:
    """Also if it only was not typed."""
    plain = [step.as_text if isinstance(step, Command) else step for step in steps]
    return plain != steps and outcome(before, (), steps, language) != outcome(
        before, (), plain, language
    )


def _by_espeak(text: str, language: str) -> Floats:
    """It is a robot's voice, which models mishear far more than a person's."""
    sound = subprocess.check_output(["espeak-ng", "--stdout", "-s", "140", "-v", language, text])
    audio, rate = soundfile.read(io.BytesIO(sound), dtype="float32")
    return np.pad(soxr.resample(audio, rate, SAMPLE_RATE), SAMPLE_RATE // 2)


def sound_of(text: str, voice: str, *, is_tuning: bool) -> Floats:
    path = CACHE / "commands" / f"{hashlib.sha1(f'{voice} {text}'.encode()).hexdigest()}.npy"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        audio = speak(text, voice) if voice in VOICES else _by_espeak(text, voice[-2:])
        np.save(path, audio.astype(np.float16))
    audio = np.load(path).astype(np.float32)
    if is_tuning:
        return audio
    audio = soxr.resample(audio, SAMPLE_RATE * _FASTER, SAMPLE_RATE)
    return audio + np.random.default_rng(0).normal(0, _NOISE, len(audio)).astype(np.float32)


def from_sound(model: str, voices: str, *, is_tuning: bool) -> None:
    scheduler = Scheduler(load(model))
    columns = ("Obeyed", "Sentences taken for one", "A command, ms", "A sentence, ms")
    heading(f"From sound, with {model}; times are medians of CPU time", "Voice", *columns)
    for language, own in _VOICES.items():
        mail, cases, sentences = script(language, "tuning" if is_tuning else "held-out")
        target = target_for(Field(mail), language)
        options = OptionInputs.of(scheduler, target, ()).options(print)
        names = names_near(Field(mail).caret, language)
        options = replace(options, vocabulary=options.vocabulary.with_passing(names))
        for voice in (each for each in own if re.search(voices, each)):
            right: dict[bool, list[bool]] = {True: [], False: []}
            waits: dict[bool, list[float]] = {True: [], False: []}
            for is_command, (*lead_up, said) in (
                *((True, case) for case in cases),
                *((False, [sentence]) for sentence in sentences),
            ):
                audio = sound_of(said, voice, is_tuning=is_tuning)
                began = time.process_time()
                finals = list(finals_of([audio], options, "silero", Recognizer()))
                steps = [step for final in finals for step in steps_for(target, final)]
                result = outcome(mail, lead_up, steps, language)
                waits[is_command].append(time.process_time() - began)
                meant = target.steps(Final(segment_of(said, language)))
                right[is_command].append(
                    result == outcome(mail, lead_up, meant, language)
                    if is_command
                    else not is_taken_for_command(mail, steps, language)
                )
                if is_tuning and not right[is_command][-1]:
                    print("   ", said, "¦", *(final.segment.text for final in finals), flush=True)
            row(
                Path(voice).stem,
                f"{sum(right[True])} of {len(cases)}",
                f"{right[False].count(False)} of {len(sentences)}",
                *(next(iter(milliseconds(waits[each]))) for each in (True, False)),
            )


def ordinary_sentences() -> Iterator[tuple[str, str]]:
    """Each with its language."""
    for path in sorted((FOLDER / "polish" / "sentences").glob("fluent-*.txt")):
        lines = path.read_text("utf-8").splitlines()
        yield from ((path.stem[-2:], line) for line in lines if line and line[0] != "#")
    if os.environ.get(SPEECH_VARIABLE):
        for folder in ("english", "english-extra", "modern", "spontaneous", "multilingual", "long"):
            for clip in (each for each in clips(folder) if each.language in _COMMANDS):
                yield from ((clip.language, each.strip()) for each in split_sentences(clip.text))


def from_text() -> None:
    """Each is spoken after the twenty before it, whose words a command could name."""
    earlier: list[str] = []
    taken = 0
    for language, sentence in ordinary_sentences():
        before = " ".join(earlier[-20:])
        steps = target_for(Field(before), language).steps(Final(segment_of(sentence, language)))
        if is_taken_for_command(before, steps, language):
            taken += 1
            print("   ", sentence)
        earlier.append(sentence)
    heading("From text", "Sentences", "Taken for a command")
    row(len(earlier), taken)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["sound", "text"], nargs="?")
    parser.add_argument("--model", default="parakeet-v3")
    parser.add_argument(
        "--voices", default="", help="a pattern for their names, such as cori|espeak"
    )
    parser.add_argument("--tuning", action="store_true")
    arguments = parser.parse_args()
    if arguments.part != "sound":
        from_text()
    if arguments.part != "text":
        from_sound(arguments.model, arguments.voices, is_tuning=arguments.tuning)
