"""Opens and ends the sessions of dictation. It belongs to the controller's thread."""

from collections.abc import Mapping
from dataclasses import dataclass

from dictation.app.context import Context
from dictation.app.dictating.delivery import Delivery
from dictation.app.dictating.routing import Route
from dictation.app.spooling import DiskSpool
from dictation.app.state import Destination, Level, Phase
from dictation.audio.chime import play_chime
from dictation.audio.sources import Source
from dictation.engines.protocols import Engine
from dictation.pipeline.comparison import ComparingRecognizer
from dictation.pipeline.events import Event
from dictation.pipeline.notices import Notice, Trouble
from dictation.pipeline.recognizer import Options, Recognizer
from dictation.pipeline.session import Session
from dictation.text.commands import Commands

_MOST_TAKES = 16
_INPUT_TROUBLES = (Trouble.NO_SIGNAL, Trouble.FELL_SILENT, Trouble.NO_INPUT)


@dataclass(eq=False)
class Take:
    """One stretch of listening, until its last text is out."""

    session: Session
    spool: DiskSpool
    destination: Destination
    route: Route
    recognizer: Recognizer
    phase: Phase = Phase.OPENING
    trouble: Trouble | None = None
    cancelled: bool = False


class Dictating:
    """A new take listens at once, while earlier ones finish. They are recognised in order."""

    def __init__(self, context: Context, spoken: Mapping[str, Commands]) -> None:
        self.takes: list[Take] = []
        self.wanted = False
        self.destination = Destination.TRANSCRIPT
        self.delivery: Delivery | None = None
        self.last_app = ""
        self._context = context
        self._spoken = spoken
        self._recognizer: Recognizer | None = None

    @property
    def is_listening(self) -> bool:
        return bool(self.takes) and self.takes[-1].phase is not Phase.FINISHING

    @property
    def is_due(self) -> bool:
        """Whether to `begin`."""
        return self.wanted and not self.is_listening and len(self.takes) < _MOST_TAKES

    def want(self, destination: Destination) -> None:
        if destination is not self.destination:
            self.end_take()
        if self.delivery and not self.wanted:
            self.delivery.asleep = False
        self.wanted, self.destination = True, destination

    def begin(self, source: Source, engine: Engine) -> None:
        context, settings = self._context, self._context.settings()
        self.wanted = False  # stays so if the settings are refused
        recognizer = self._recognizer_for(self.destination, engine)
        spool = DiskSpool(context.pending, context.post)

        # Looked up, since a cycle would keep the model in memory until Python next collects.
        def own_take() -> Take:
            return next(take for take in self.takes if take.spool is spool)

        session = Session(
            source,
            recognizer,
            on_event=lambda event: context.post(lambda: self._on_event(own_take(), event)),
            on_end=lambda error: context.post(lambda: self._on_end(own_take(), error)),
            on_level=lambda rms: context.report(Level(rms)),
            vad=settings.vad,
            pause_s=settings.pause,
            spool=None if self.destination is Destination.COMPARISON else spool,
        )
        delivery = self.delivery if self.destination is Destination.FOCUSED_APP else None
        route = Route(context, delivery, self._spoken)
        self.takes.append(Take(session, spool, self.destination, route, recognizer))
        self.wanted = True
        session.listen()
        if delivery:
            delivery.prepare()

    def end_take(self) -> None:
        """If listening is still wanted, the next begins with the present choices."""
        if self.is_listening:
            take = self.takes[-1]
            take.phase = Phase.FINISHING
            take.session.stop()
            take.route.stop()

    def cancel(self) -> None:
        self.wanted = False
        for take in self.takes:
            take.cancelled = True
            take.session.abandon()
        if self.delivery:
            self.delivery.cancel()

    def use(self, engine: Engine) -> None:
        """Also for the speech that is waiting: the old model may have been too slow for it."""
        self.end_take()
        self._recognizer = None
        for take in self.takes:
            take.recognizer = self._recognizer_for(take.destination, engine)

    def _recognizer_for(self, destination: Destination, engine: Engine) -> Recognizer:
        if destination is Destination.COMPARISON:
            return ComparingRecognizer(engine, Options(), self._context.report)
        # It is kept from take to take, since tuning one is slow.
        self._recognizer = self._recognizer or Recognizer(engine, Options())
        return self._recognizer

    def _on_event(self, take: Take, event: Event) -> None:
        if take.cancelled:
            return
        if event.type == "listening":
            if take.phase is Phase.OPENING:
                take.phase = Phase.LISTENING
                if self._context.settings().sound:
                    play_chime()
        elif isinstance(event, Notice):
            self._on_notice(take, event)
        elif take.destination is not Destination.COMPARISON:
            take.route.write(event, take.recognizer.engine.tokens)
            if event.type == "final" and (aim := take.route.aim) and aim.focus:
                self.last_app = aim.focus.app

    def _on_notice(self, take: Take, notice: Notice) -> None:
        if notice.trouble in _INPUT_TROUBLES and not notice.is_over:
            take.trouble = notice.trouble
        elif notice.trouble is take.trouble:
            take.trouble = None
        if notice.trouble is Trouble.MISSED:
            self._context.on_pending()
        self._context.report(notice)
        if notice.mark and take.destination is not Destination.COMPARISON:
            take.route.mark_gap(notice.mark)

    def _on_end(self, take: Take, error: Exception | None) -> None:
        self.takes.remove(take)
        take.spool.close(discard=take.cancelled)
        self._context.on_pending()
        if error:
            self.wanted &= take.phase is Phase.FINISHING
            raise error
