"""Works out the edit for each spoken step."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from dictation.caret import Caret
from dictation.chord import DELETE, ENTER, TAB, Chord
from dictation.errors import DictationError
from dictation.text.commanding import Command, Phrase, Verbatim
from dictation.text.commands import Action
from dictation.text.draft import Draft, cannot_select
from dictation.text.edit import Edit, Join, Span
from dictation.text.finding import find
from dictation.text.interpreting import Step
from dictation.text.locating import in_place_of, locate, recased, units_meant, wordings
from dictation.text.revising import deleted, span_of, units_of
from dictation.text.shortcuts import EDGES, IN_TERMINALS, SHORTCUTS, STEPS
from dictation.text.style import Style

Suggest = Callable[[str, str], Sequence[str]]
"""What may have been said in place of some words, in a language. The likeliest comes first."""

MOST_CHOICES = 5

_KEYS = {Action.ENTER: (ENTER,), Action.TAB: (TAB,)}
_CASES = (Action.CAPITALISE, Action.ALL_CAPS, Action.LOWER_CASE)
_LAST_UNITS = {Action.DELETE_WORD: "word", Action.DELETE_SENTENCE: "sentence"}
_LEFT, _RIGHT = STEPS["character", "back"], STEPS["character", "forward"]
_AT_THE_CARET = {*_KEYS, Action.PRESS, Action.PASTE, Action.TYPE_THAT, Action.AS_SPOKEN}
_UNDOING = (Action.SCRATCH, Action.UNDO, Action.REDO)
_MOST_ARROWS = 2000


class Editor:
    """For one text field. Make a new one when the caret may have moved unseen, or an edit fails."""

    def __init__(self, suggest: Suggest = lambda words, language: ()) -> None:
        self.in_terminal = False
        self.choices: tuple[str, ...] | None = None
        """For the words that are being corrected; None unless that was the last step."""
        self.correction: tuple[str, str] | None = None
        """The old and the new words, if the last step chose or spelt some in place of others."""
        self._suggest = suggest
        self._draft = Draft()
        self._corrected: Span = (0, 0)
        """From the caret."""
        self._sought: list[str] = []
        self._not_typed: Phrase | None = None

    @property
    def last_text(self) -> str:
        """What was dictated last, by itself."""
        return self._draft.last_text

    @property
    def before(self) -> str:
        """The text before the caret, as far as it is known."""
        return self._draft.field.before

    def needs_whole_field(self, step: Step) -> bool:
        """Whether the step may reach further than the text near the caret."""
        if not isinstance(step, Command):
            return False
        if step.action in _UNDOING:
            return self._draft.has_left_the_caret
        return step.action not in _AT_THE_CARET

    def see(self, caret: Caret, *, can_select: bool = True) -> None:
        """Go by what is really there. Without `can_select`, text is mended by typing it again."""
        if not self._draft.see(caret, can_select=can_select):
            self.choices = None

    def see_nothing(self) -> None:
        """The app does not show its text now, so only what we wrote there is known."""
        self._draft.can_select = False

    def edit(
        self, step: Step, style: Style, join: Join | None = None, may_mend: bool = True
    ) -> Edit:
        """The edit is taken to be applied. Without `may_mend`, new words change no earlier ones."""
        choices, self.choices, self.correction = self.choices, None, None
        field = self._draft.field
        span = span_of(field) if choices is None else _moved(self._corrected, len(field.before))
        if (
            isinstance(step, Verbatim)
            and step.is_spelt
            and span[0] < span[1]
            and not self._draft.is_selection_cut
        ):
            return self._correct(span, step, style)
        if not isinstance(step, Command):
            self._not_typed = None
            return self._draft.write(step, style, join, may_mend=may_mend)
        if step.action is Action.CHOOSE and choices is not None:
            if step.count > len(choices):
                self.choices = choices
                raise DictationError(
                    f"There is no choice {step.count}.", "Say “spell”, and the letters."
                )
            return self._correct(span, Verbatim(choices[step.count - 1]), style)
        if step.action is Action.TYPE_THAT and (not_typed := self._not_typed):
            self._not_typed = None
            return self._draft.write(not_typed, style)
        return self._obey(step, style)

    def on_one_line(self, edit: Edit) -> Edit:
        """In place of the edit that was just made: the same, with spaces for its line breaks."""
        return self._draft.on_one_line(edit)

    def _obey(self, command: Command, style: Style) -> Edit:
        action, draft = command.action, self._draft
        if keys := command.keys or _KEYS.get(action):
            return draft.press(keys)
        if command.targets:
            return self._at_named_words(command, style)
        if command.is_sentence and not draft.field.selected:
            return draft.write(command.as_text, style)
        if action in _LAST_UNITS:
            command = Command(Action.DELETE, unit=_LAST_UNITS[action], direction="back")
        if command.action in (Action.SELECT, Action.DELETE):
            return self._act(command, units_meant(command, draft.field, style.language), style)
        if action in (Action.MOVE, Action.GO_TO):
            return self._move(command, style)
        if action is Action.SELECT_AGAIN:
            return self._select_again(command, style)
        if action is Action.UNSELECT:
            end = span_of(draft.field)[1]
            return draft.select((end, end))
        if action is Action.SCRATCH and draft.has_own_selection:
            return self._at_that(Command(Action.DELETE_THAT), style)
        if action in _UNDOING:
            return (
                draft.redo()
                if action is Action.REDO
                else draft.undo(is_scratch=action is Action.SCRATCH)
            )
        if action is Action.AS_SPOKEN:
            return draft.unpolish(style)
        if action in SHORTCUTS:
            return self._use_shortcut(action)
        if action in (*_CASES, Action.SELECT_THAT, Action.DELETE_THAT, Action.CORRECT_THAT):
            return self._at_that(command, style)
        return draft.write(command.as_text, style)

    def _at_named_words(self, command: Command, style: Style) -> Edit:
        draft = self._draft
        field, sought = draft.field, wordings(command.targets[0].words, style)
        if found := locate(command, field, style):
            named, span = found
            self._sought = wordings(named.words, style)
            if command.action is not Action.REPLACE:
                return self._act(command, span, style)
            if isinstance(named.new, Verbatim):
                return self._correct(span, named.new, style)
            return draft.put(span, in_place_of(named.new, field.text, span, style))
        # In a terminal, "select" and "delete" begin the commands of other programs.
        if command.is_sentence or self.in_terminal or draft.is_password:
            return draft.write(command.as_text, style)
        self._not_typed = command.as_text
        raise DictationError(
            f"“{sought[0]}” is not in the text."
            if draft.can_select
            else f"This app does not show its text, so “{sought[0]}” cannot be found.",
            "To write what you said, say “type that”.",
        )

    def _at_that(self, command: Command, style: Style) -> Edit:
        """The selection, or else what was written last, or else the word before the caret."""
        draft, is_deleting = self._draft, command.action is Action.DELETE_THAT
        if draft.is_selection_cut:
            if is_deleting:
                return draft.press((DELETE,), can_be_undone=True)
            raise DictationError("Dictation cannot read all that is selected.", "Select less.")
        if not draft.that and is_deleting:
            raise DictationError(
                "Nothing is selected or was just written.", "Say which words to delete."
            )
        last_word = Command(Action.SELECT, unit="word", direction="back")
        return self._act(
            command, draft.that or units_meant(last_word, draft.field, style.language), style
        )

    def _act(self, command: Command, span: Span, style: Style) -> Edit:
        action, draft = command.action, self._draft
        field = draft.field
        words = field.text[slice(*span)]
        if action in (Action.DELETE, Action.DELETE_THAT):
            return draft.revise(deleted(field, span, style.language))
        if action in _CASES:
            return draft.put(span, recased(action, words))
        if action in (Action.GO_BEFORE, Action.GO_AFTER):
            return self._go(span[action is Action.GO_AFTER])
        if action not in (Action.CORRECT, Action.CORRECT_THAT):
            return draft.select(span)
        start, end = span = span[0], span[0] + (len(words.rstrip(".,;:!? \xa0")) or len(words))
        words = field.text[start:end]
        edit = draft.select(span) if draft.can_select else Edit()
        others = dict.fromkeys(self._suggest(words, style.language))
        self.choices = tuple(each for each in others if each != words)[:MOST_CHOICES]
        self._corrected = _moved(span, -len(draft.field.before))
        return edit

    def _correct(self, span: Span, new: Verbatim, style: Style) -> Edit:
        text = self._draft.field.text
        written = in_place_of(new, text, span, style)
        edit = self._draft.put(span, written)
        self.correction = text[slice(*span)], written
        self._draft.last_text = written
        return edit

    def _select_again(self, command: Command, style: Style) -> Edit:
        field = self._draft.field
        if not (sought := self._sought or [field.selected] * bool(field.selected)):
            return self._obey(replace(command, action=Action.SELECT, unit="word"), style)
        (start, end), places = span_of(field), find(sought, field.text, style)
        is_back = command.direction == "back"
        others = (
            [p for p in places[::-1] if p[1] <= start]
            if is_back
            else [p for p in places if p[0] >= end]
        )
        if not others:
            side = "before" if is_back else "after"
            raise DictationError(
                f"There is no “{sought[0][:40]}” {side} this place.", "Nothing is changed."
            )
        return self._draft.select(others[0])

    def _move(self, command: Command, style: Style) -> Edit:
        """By keys where only the app knows the way: along its wrapped lines, or in unseen text."""
        is_edge, is_vertical = command.action is Action.GO_TO, command.direction in ("up", "down")
        side = "back" if command.direction in ("back", "up") else "forward"
        unit = command.unit or ("document" if is_edge else "line" if is_vertical else "character")
        if self.in_terminal and is_edge and unit in ("paragraph", "document"):
            unit = "line"
        if self._draft.can_select and unit in ("word", "sentence", "paragraph"):
            span = units_meant(replace(command, unit=unit), self._draft.field, style.language)
            return self._go(span[side == "forward"])
        if not (key := (EDGES if is_edge else STEPS).get((unit, side))):
            raise DictationError(
                f"This app does not show where its {unit}s begin and end.",
                "Move by lines, words or characters.",
            )
        return self._draft.press((key,) * command.count)

    def _go(self, to: int) -> Edit:
        draft = self._draft
        if draft.can_select:
            return draft.select((to, to))
        field, here = draft.field, len(draft.field.before)
        between = field.text[min(here, to) : max(here, to)]
        steps = len(units_of(between, "character", ""))
        if field.selected or "\n" in between or steps > _MOST_ARROWS:
            raise cannot_select()
        return draft.step_to(to, (_LEFT if to < here else _RIGHT,) * steps)

    def _use_shortcut(self, action: Action) -> Edit:
        draft = self._draft
        if not (key := (IN_TERMINALS if self.in_terminal else SHORTCUTS).get(action)):
            raise DictationError(
                "A terminal has no key for that.", "Name the keys: “press control A”."
            )
        keys: tuple[Chord, ...] = (key,)
        span, that = None, draft.that
        is_on_words = action not in (Action.PASTE, Action.SELECT_ALL)
        if is_on_words and that and draft.can_select and not draft.field.selected:
            span = draft.select(that).select
            keys += (_RIGHT,) * (action is not Action.CUT)  # or the next words would replace them
        return replace(draft.press(keys, can_be_undone=action is not Action.COPY), select=span)


def _moved(span: Span, by: int) -> Span:
    return span[0] + by, span[1] + by
