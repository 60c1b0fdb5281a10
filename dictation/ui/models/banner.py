"""Shows, in the window, a download that goes on in the background."""

from functools import partial

from dictation.app.state import State
from dictation.models.catalogue import BEST_MODEL
from dictation.models.library import Library
from dictation.ui.banner import Banner
from dictation.ui.models.tasks import ModelTasks
from dictation.ui.pickers import model_title


class DownloadBanner(Banner):
    def __init__(self, library: Library, tasks: ModelTasks, state: State) -> None:
        super().__init__()
        self._tasks = tasks
        self._in_use = state.model_in_use
        self._model = ""
        self._is_dismissed = False
        tasks.changed.connect(self._refresh)
        self.dismissed.connect(self._dismiss)
        if BEST_MODEL not in state.installed and library.partial_size(BEST_MODEL):
            self._offer_again(BEST_MODEL, f"{model_title(BEST_MODEL)} is partly downloaded.")

    def show_state(self, state: State) -> None:
        self._in_use = state.model_in_use

    def _refresh(self) -> None:
        tasks, progress = self._tasks, self._tasks.progress
        ended, self._model = self._model, tasks.downloading
        if self._model and not self._is_dismissed:
            title, cancel = model_title(self._model), ("Cancel", tasks.cancel)
            goes_on = f" Dictation goes on with {model_title(self._in_use)}." * bool(self._in_use)
            if progress and progress.total:
                text = f"Downloading {title}: {progress.amount}.{goes_on}"
                self.tell(text, cancel, (progress.done, progress.total))
            else:
                self.tell(f"Preparing {title}. This is done once.{goes_on}", cancel, (0, 0))
        elif ended and not self._model:
            self._is_dismissed = False
            if tasks.problem:
                self._offer_again(ended, tasks.problem)
            else:
                self.hide()

    def _offer_again(self, model: str, why: str) -> None:
        self.tell(why, ("Resume", partial(self._tasks.download, model)))

    def _dismiss(self) -> None:
        self._is_dismissed = bool(self._model)
