"""Cuts an utterance in which the language changes, since Whisper writes only one."""

from dictation.audio.utterance import Utterance
from dictation.pipeline.language import AUTO, among, sure_language
from dictation.pipeline.recognizer import LANGUAGE_IS_SURE_S, Recognizer


def in_languages(recognizer: Recognizer, utterance: Utterance) -> tuple[Utterance, ...]:
    """Its halves, if each is surely in a language of its own, and else the whole."""
    if recognizer.language != AUTO or utterance.duration_s < 2 * LANGUAGE_IS_SURE_S:
        return (utterance,)
    whole = recognizer.languages_heard(utterance)
    if not whole or sure_language(whole):
        return (utterance,)
    halves = utterance.halves()
    heard = (recognizer.engine.encode(half.audio).language_log_probs() for half in halves)
    first, second = (sure_language(among(whole, each)) for each in heard)
    if not (first and second) or first == second:
        return (utterance,)
    recognizer.drop_utterance()
    return halves
