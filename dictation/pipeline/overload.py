"""What gives way when the model is slower than the speaker: partials, beams, and at last speech."""

import time
from collections.abc import Callable

from dictation.audio.utterance import Utterance
from dictation.pipeline.jobs import Gap, JobQueue, Kind, Route
from dictation.pipeline.notices import Notice, Trouble, begun, over
from dictation.transcript import SAMPLE_RATE

# Each is a lag of the finals.
NO_PARTIALS_S = 1.5
ONE_BEAM_S = 2.5
WARNING_S = 5.0
CAPTIONS_JUMP_S = 10.0

MOST_IN_MEMORY = 300 * SAMPLE_RATE

_LAGGING = "The model is slower than your speech, so the text comes late. Use a smaller model."


def missed(cause: str, is_kept: bool, start: int, end: int) -> Gap:
    fate = "is kept for another try" if is_kept else "is missing from the text"
    return Gap(Trouble.MISSED, f"{{}} of speech {fate}. {cause}", start, end)


class Backlog:
    """The listener's way to hand in finals."""

    def __init__(
        self,
        jobs: JobQueue,
        notify: Callable[[Notice], None],
        *,
        stays_live: bool,
        may_run_ahead: bool,
    ) -> None:
        self._jobs = jobs
        self._notify = notify
        self._stays_live = stays_live
        self._may_run_ahead = may_run_ahead
        self._began_at = time.monotonic()
        self._lagging_since: int | None = None

    def add(self, utterance: Utterance, route: Route, is_saved: bool) -> None:
        if self._stays_live and self._jobs.lag_s > CAPTIONS_JUMP_S:
            for job in self._jobs.skip_finals():
                self._give_up(job.utterance, job.end, job.route)
        is_full = self._jobs.samples_in_memory > MOST_IN_MEMORY
        if is_full and not is_saved:
            self._give_up(utterance, utterance.end, route)
            return
        # A pipe may bring sound long before its time, and that is not the model's fault.
        spoken_at = self._began_at + utterance.end / SAMPLE_RATE if self._may_run_ahead else 0
        self._jobs.add(Kind.FINAL, utterance, route, not_before=spoken_at, spooled=is_full)

    def watch(self, heard: int) -> None:
        lag_s = self._jobs.lag_s
        if self._lagging_since is None and lag_s > WARNING_S:
            self._lagging_since = heard
            self._notify(begun(Trouble.LAGGING, _LAGGING, heard))
        elif self._lagging_since is not None and not lag_s:
            text = "The model has caught up after {}."
            self._notify(over(Trouble.LAGGING, text, self._lagging_since, heard))
            self._lagging_since = None

    def _give_up(self, utterance: Utterance, end: int, route: Route) -> None:
        is_kept = route.spool.keep(utterance.start, utterance.audio)
        cause = "The model was too far behind. Use a smaller one."
        self._jobs.add_gap(missed(cause, is_kept, utterance.start, end))
