"""Live captions from the microphone, the system's sound, or both."""

import time
from dataclasses import replace

from dictation.app.captions.echoes import MICROPHONE, SYSTEM, EchoFilter
from dictation.app.captions.feed import Feed
from dictation.app.captions.meeting import Meeting
from dictation.app.captions.obs_file import ObsFile
from dictation.app.captions.record import CaptionRecord
from dictation.app.captions.sharing import Sharing
from dictation.app.services import Services
from dictation.app.state import Caption, CaptionHealth, Health
from dictation.app.work_thread import WorkThread
from dictation.errors import DictationError
from dictation.pipeline.session import Session
from dictation.storage import settings as choices
from dictation.web.networks import Network

_SOURCES = {
    choices.MICROPHONE: [MICROPHONE],
    choices.SYSTEM: [SYSTEM],
    choices.BOTH: [MICROPHONE, SYSTEM],
}
_TICK_S = 0.5
_RETRY_S = 2.0  # for a source that could not be opened in the first place
_QUIET_S = 3.0
_LAGGING_S = 4.0


class Captioning:
    """One run of live captions. Call it only on the controller's thread."""

    def __init__(self, services: Services, meeting: Meeting | None = None) -> None:
        self.meeting = meeting
        self.record = CaptionRecord()
        self.sharing = Sharing(lambda: services.preferences.settings)
        self.stopping = False
        self._services = services
        self._obs_file = ObsFile()
        self._echoes = EchoFilter()
        self._thread = WorkThread("captions", services.report)
        self._feeds: list[Feed] = []
        self._closing: list[Feed] = []
        """Feeds whose source was replaced, and which still have speech to finish."""
        self._setup: object = None
        self._health: CaptionHealth | None = None

    @property
    def sessions(self) -> list[Session]:
        return [feed.session for feed in self._closing + self._feeds if feed.session]

    def reconcile(self) -> None:
        """Open, close and reopen the sources, as the model and the settings require."""
        services = self._services
        settings, model = services.preferences.settings, services.loader.model
        longest_s = model and model.capabilities.longest_s
        chosen = choices.BOTH if self.meeting else settings.caption_source
        setup = (
            longest_s,
            chosen,
            settings.caption_speakers,
            settings.microphone,
            settings.vad,
            settings.pause,
        )
        if self.stopping or setup != self._setup:
            for session in self.sessions:
                session.stop()
            self._closing += self._feeds
            self._feeds, self._setup = [], None
        self._closing = [feed for feed in self._closing if feed.session]
        if self.stopping:
            return
        if model and not self._feeds:
            sources, self._setup = _SOURCES[chosen], setup
            for source in sources:
                feed = Feed(
                    services,
                    source,
                    label=source if len(sources) > 1 else "",
                    began_at=self.record.began_at,
                    thread=self._thread,
                    publish=self._publish,
                    after=self._closing[-1].session if self._closing else None,
                    meeting=self.meeting,
                )
                self._feeds.append(feed)
        for feed in self._feeds:
            if feed.session is None and time.monotonic() - feed.tried_at >= _RETRY_S:
                feed.open()
        self._tick()

    def share(self, network: Network, *, may_save: bool) -> None:
        self.stopping = False
        self._thread.post(lambda: self.sharing.start(network, may_save=may_save))

    def stop_sharing(self) -> None:
        self._thread.post(self.sharing.stop)

    def close(self, timeout_s: float = 0) -> None:
        """Call this once its sessions have ended."""
        self.stop_sharing()
        self._thread.post(self._obs_file.empty)
        self._thread.close(timeout_s)

    def _publish(self, caption: Caption) -> None:
        caption = replace(caption, event=self._echoes.filtered(caption.source, caption.event))
        self.sharing.show(caption.event, caption.source)
        for write in (self.record.add, self._obs_file.show):
            try:
                write(caption, self._services.preferences.settings)
            except DictationError as error:
                self._services.report(error)
        if self.meeting:
            self.meeting.add(caption)
        self._services.report(caption)

    def _tick(self) -> None:
        self._thread.post(self.sharing.stop_if_private)
        if self.stopping:
            return
        preferences = self._services.preferences
        self._thread.post(lambda: self._obs_file.refresh(preferences.settings))
        health = self._measure_health()
        if self.meeting and not preferences.settings.private:
            health = replace(health, text=f"Recording · {health.text}")
        if shared := self.sharing.shared:
            health = replace(health, text=f"{shared.sign} · {health.text}")
        if health != self._health:
            self._health = health
            self._services.report(health)
        self._services.control.post_later(_TICK_S, self._tick)

    def _measure_health(self) -> CaptionHealth:
        for feed in self._feeds:
            if feed.problem:
                return CaptionHealth(Health.DEAD, feed.problem)
        if not self._feeds or not all(feed.is_open for feed in self._feeds):
            return CaptionHealth(Health.STARTING, "Getting ready…")
        if (lag_s := max(session.lag_s for session in self.sessions)) > _LAGGING_S:
            return CaptionHealth(
                Health.LAGGING, f"{lag_s:.0f} s behind. A smaller model may keep up."
            )
        now = time.monotonic()
        if any(now - feed.spoke_at <= _QUIET_S for feed in self._feeds):
            return CaptionHealth(Health.LIVE, "Live")
        if any(feed.sound.is_sounding(now) for feed in self._feeds):
            return CaptionHealth(Health.SOUND, "Music or other sound")
        return CaptionHealth(Health.QUIET, "Quiet")
