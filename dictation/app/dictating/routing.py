"""Sends the text of one stretch of listening to the transcript, or to the app with the focus."""

from collections.abc import Mapping
from dataclasses import dataclass

from dictation.app.context import Context
from dictation.app.dictating.delivery import Delivery, Parcel
from dictation.app.state import Aside
from dictation.decoding.tokens import TokenTable
from dictation.desktop.protocols import Focus
from dictation.pipeline.events import Event
from dictation.storage.settings import Profile
from dictation.text.commands import Commands
from dictation.text.composing import Composer


@dataclass(frozen=True)
class Aim:
    """Where an utterance goes. It is taken as the speech begins."""

    focus: Focus | None
    profile: Profile


class Route:
    """Without `delivery`, everything goes to the transcript."""

    def __init__(
        self, context: Context, delivery: Delivery | None, spoken: Mapping[str, Commands]
    ) -> None:
        self._context = context
        self._delivery = delivery
        self._spoken = spoken
        self._sleeps = context.sleeps.count
        self._is_aimed = self._is_last = False
        self.aim = self._take_aim()
        """None while one of our own windows has the focus."""

    def stop(self) -> None:
        """Whatever is still to come was meant for the window that has the focus now."""
        self._hold_aim()
        self._is_last = True

    def write(self, event: Event, tokens: TokenTable) -> None:
        self._hold_aim()
        if self.aim and self._delivery:
            self._type(event, self.aim, self._delivery, tokens)
        elif not (self._delivery and self._delivery.asleep):
            if event.type == "final":
                self._context.keep(event.text, "")
            self._context.report(event)
        if (event.type == "final" or not event.text) and not self._is_last:
            self._is_aimed = False

    def mark_gap(self, mark: Event) -> None:
        """It is never typed. What follows it was said after any sleep of the machine."""
        self._sleeps = self._context.sleeps.count
        self._context.keep(mark.text, "")
        if self.aim is None:
            self._context.report(mark)

    def _hold_aim(self) -> None:
        if not self._is_aimed:
            self.aim, self._is_aimed = self._take_aim(), True

    def _take_aim(self) -> Aim | None:
        if self._delivery is None or self._delivery.own_window_is_active:
            return None
        focus = self._delivery.typist.focus()
        return Aim(focus, self._context.settings().profile_for(focus.app if focus else ""))

    def _type(self, event: Event, aim: Aim, delivery: Delivery, tokens: TokenTable) -> None:
        was_asleep = delivery.asleep
        if event.type == "final":
            watch, sleeps = self._context.sleeps, self._sleeps
            composer = self._composer(event, aim.profile, tokens)
            delivery.deliver(Parcel(event.text, composer, aim.focus, lambda: watch.count != sleeps))
        if not was_asleep:
            self._context.report(Aside(event))

    def _composer(self, final: Event, profile: Profile, tokens: TokenTable) -> Composer:
        settings = self._context.settings()
        language = "en" if settings.translate else final.language
        commands = (self._spoken.get(language) if settings.commands else None) or Commands()
        return Composer(
            commands=commands,
            is_common=tokens.prefers_lower_case,
            kept={w.text for w in final.words if w.hotword and w.hotword not in commands.phrases},
            prose=profile.prose,
            line_breaks=profile.line_breaks,
        )
