"""The caret on Linux, through AT-SPI."""

from collections.abc import Iterator
from contextlib import contextmanager

from dictation.caret import Caret
from dictation.desktop.caret.atspi_bus import Bus, NoAnswerError, unreachable
from dictation.desktop.caret.atspi_focus import PASSWORD_ROLE, Focused, FocusWatcher, State
from dictation.desktop.caret.atspi_text import FieldText
from dictation.desktop.protocols import Focus, GrabbingHotkeys, Hotkeys
from dictation.text.edit import Span

_PATIENCE_S = 0.25


class AtSpiCaret:
    def __init__(self, hotkeys: Hotkeys | None = None) -> None:
        self._grabs = hotkeys if isinstance(hotkeys, GrabbingHotkeys) else None
        self._bus = Bus(_PATIENCE_S)
        self._focus = FocusWatcher()

    @property
    def password_had_focus(self) -> bool:
        focused = self._focus.last
        return focused is not None and focused.role == PASSWORD_ROLE

    @property
    def active_window(self) -> Focus | None:
        return self._focus.active_window

    def read(self, whole: bool = False) -> Caret | None:
        with _asking():
            if (focused := self._focused()) is None or focused.is_terminal:
                return None
            if focused.role == PASSWORD_ROLE:
                return Caret(is_password=True)
            return FieldText(self._bus, focused, whole=whole).caret
        return None

    def select(self, span: Span) -> None:
        with _asking():
            if focused := self._focused():
                FieldText(self._bus, focused, whole=True).select(span)

    def in_terminal(self) -> bool:
        with _asking():
            return (focused := self._focused()) is not None and focused.is_terminal
        return False

    def close(self) -> None:
        self._focus.close()
        self._bus.close()

    def _focused(self) -> Focused | None:
        """An app that is not on the bus sends no event when it takes the focus."""
        if (focused := self._focus.last) is None:
            return None
        role, states, window_states = self._bus.ask(
            focused.field.call("Accessible.GetRole"),
            focused.field.call("Accessible.GetState"),
            focused.window.call("Accessible.GetState"),
        )
        has_focus = State.FOCUSED.is_in(states) and State.ACTIVE.is_in(window_states)
        has_focus |= self._grabs is not None and self._grabs.took_focus(self._focus.lost_at)
        takes_text = State.EDITABLE.is_in(states) or focused.is_terminal or role == PASSWORD_ROLE
        return focused._replace(role=role) if has_focus and takes_text else None


@contextmanager
def _asking() -> Iterator[None]:
    try:
        yield
    except NoAnswerError:
        pass
    except TimeoutError:
        raise  # it is an OSError too
    except OSError as error:
        raise unreachable(error) from error
