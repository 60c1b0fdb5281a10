"""What to tell the user about choosing a model, and about what its download left behind."""

from functools import partial

from dictation.app.state import State
from dictation.models.catalogue import catalogue, size_text, three_choices
from dictation.models.library import WORTH_DELETING, Library
from dictation.models.speed import KEEPS_UP, Speeds
from dictation.pipeline.language import AUTO, system_language
from dictation.ui.banner import Banner
from dictation.ui.models.tasks import ModelTasks
from dictation.ui.news import spoken_language
from dictation.ui.pickers import model_title


def better_model(state: State, speeds: Speeds) -> str | None:
    """The most accurate that keeps up here and knows the user's language, unless it is in use."""
    best = speeds.recommend(_needed_languages(state), translates=state.settings.translate)
    return None if best == state.model else best


def recommended(state: State) -> dict[str, float]:
    """Three for the user's language, each with its word errors in percent on the same speech."""
    entries = three_choices(_needed_languages(state), translates=state.settings.translate)
    in_english = all(entry.english_errors for entry in entries)
    return {e.name: e.english_errors if in_english else e.other_errors for e in entries}


def _needed_languages(state: State) -> str:
    language = spoken_language(state)
    return f"{AUTO},{system_language()}" if language == AUTO else language


def why_better(model: str, speeds: Speeds) -> str:
    if (speeds.expected(model) or 0) < KEEPS_UP:
        return f"{model_title(model)} is the quickest."
    return (
        f"{model_title(model)} is the best that should keep up. {catalogue()[model].gain}".strip()
    )


def use_label(model: str, state: State) -> str:
    size = "" if model in state.installed else f" ({catalogue()[model].size_text} download)"
    return f"Use {model_title(model)}{size}"


class SpareDownloadOffer(Banner):
    """Once a large model has been installed, offers to delete what it was converted from."""

    def __init__(self, library: Library, tasks: ModelTasks, state: State) -> None:
        super().__init__()
        self._library = library
        self._tasks = tasks
        self._installed = state.installed

    def show_state(self, state: State) -> None:
        if state.progress or self._tasks.doing:
            return
        new, self._installed = state.installed - self._installed, state.installed
        for model in new:
            if (size := self._library.spare_size(model)) >= WORTH_DELETING:
                self.tell(
                    f"{model_title(model)} is ready. Its {size_text(size)} download is needed "
                    "again only for an accelerator.",
                    ("Delete the download", partial(self._tasks.delete_download, model)),
                    other=("Keep", self.hide),
                )
