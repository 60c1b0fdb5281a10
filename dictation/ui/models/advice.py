"""What to tell the user about choosing a model."""

from dictation.app.model_choice import needed_languages
from dictation.app.state import State
from dictation.models.catalogue import Entry, catalogue, word_errors
from dictation.models.speed import Speeds
from dictation.pipeline.language import AUTO, system_language
from dictation.ui.pickers import language_name, model_title

_WITHOUT_SPACES = ("ja", "th", "zh")


def better_model(state: State, speeds: Speeds) -> str | None:
    """The most accurate that keeps up here and knows the user's language, unless it is in use."""
    languages = needed_languages(state.settings)
    if languages in ("", AUTO) and len(state.languages) == 1:
        languages = state.languages[0]
    elif state.settings.model and state.model in catalogue() and languages == AUTO:
        # Whoever chose this model is content to have its languages detected.
        languages = ",".join(catalogue()[state.model].languages) or AUTO
    best = speeds.recommend(languages, translates=state.settings.translate)
    return None if best == state.model else best


def main_language(state: State) -> str:
    codes = [*needed_languages(state.settings).split(","), system_language()]
    return next((code for code in codes if code not in ("", AUTO)), "en")


def accuracy(entry: Entry, language: str) -> str:
    if (errors := word_errors().get(entry.name, {}).get(language)) is None:
        return f"Not measured in {language_name(language)}"
    units = "characters" if language in _WITHOUT_SPACES else "words"
    # Words that it adds count too, so the errors can outnumber those spoken.
    return f"{max(0, min(99, 100 - errors)):.0f} of 100 {units} right"


def why_better(model: str, speeds: Speeds) -> str:
    if not speeds.keeps_up(model):
        return f"{model_title(model)} is the quickest."
    gain = catalogue()[model].gain
    return f"{model_title(model)} is the most accurate one that is fast enough. {gain}".strip()


def use_label(model: str, state: State) -> str:
    size = "" if model in state.installed else f" ({catalogue()[model].size_text} download)"
    return f"Use {model_title(model)}{size}"
