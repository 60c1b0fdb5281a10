"""The judge on the command line."""

from dictation.cli.output import model_progress, print_warning
from dictation.judge.on_demand import OnDemandJudge
from dictation.text.proposals import Judge


def judge_on_demand() -> Judge:
    """It is fetched, with a progress bar, when the first sentence is in doubt."""
    return OnDemandJudge(_load, print_warning)


def _load() -> Judge:
    from dictation.models.catalogue import JUDGE  # late: most text needs no model
    from dictation.models.library import Library

    with model_progress(JUDGE) as watcher:
        return Library().load_judge(watcher)
