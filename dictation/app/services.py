"""What dictating, captioning and recovery all use."""

from collections.abc import Callable
from dataclasses import dataclass

from dictation.app.loader import Loader
from dictation.app.outputs.road import Road
from dictation.app.outputs.target import Output, Target
from dictation.app.preferences import Preferences
from dictation.app.state import Report
from dictation.app.work_thread import WorkThread
from dictation.desktop.sleep import SleepWatch
from dictation.storage.pending import PendingSpeech


@dataclass(frozen=True, kw_only=True)
class Services:
    preferences: Preferences
    loader: Loader
    road: Road
    transcript: Output
    pending: PendingSpeech
    sleeps: SleepWatch
    report: Callable[[Report], None]
    control: WorkThread
    """The controller's thread. After each piece of work on it, the state is published."""

    def target(self, output: Output) -> Target:
        """For speech that begins now."""
        settings, model = self.preferences.settings, self.loader.model
        return Target(
            output=output,
            settings=settings,
            commands=self.preferences.commands_in_use,
            machine_sleeps=self.sleeps.count,
            is_translated=settings.translate
            and model is not None
            and model.capabilities.translates,
        )
