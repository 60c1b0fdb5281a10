"""The judge on the command line."""

from dictation.cli.output import model_progress, print_warning
from dictation.judge.on_demand import OnDemandJudge
from dictation.text.proposals import Judge


def judge_on_demand() -> Judge:
    """A judge that is downloaded, with a progress bar, when a sentence first needs it."""
    return OnDemandJudge(_load, print_warning)


def _load() -> Judge:
    from dictation.models.catalogue import JUDGE  # late: most text needs no model
    from dictation.models.library import Library

    with model_progress(JUDGE) as watcher:
        return Library().load_judge(watcher)
