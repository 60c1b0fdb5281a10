"""Drops fillers and retracted words, and changes how words are written.

A rule makes an edit that is certain, and proposes one that is in doubt: see `text.proposals`.
"""

from collections.abc import Sequence
from itertools import groupby

from dictation.text.polishing.corrections import without_retracted
from dictation.text.polishing.fillers import without_fillers
from dictation.text.polishing.forms import with_spaced_marks, with_written_forms
from dictation.text.polishing.identifiers import case_at, with_identifiers
from dictation.text.polishing.mentions import with_mentions
from dictation.text.polishing.paths import with_paths
from dictation.text.polishing.repeats import without_repeats
from dictation.text.polishing.spelling import with_spelling
from dictation.text.polishing.terminal import as_command
from dictation.text.proposals import Decider, Judge
from dictation.text.style import Part, Style
from dictation.text.tokens import Piece, Token, as_text, tokens_of, with_tokens
from dictation.transcript import Segment

# Corrections come first, since a filler is often part of their cue.
_SLIPS = ((Part.CORRECTIONS, without_retracted), (Part.FILLERS, without_fillers))
_RULES = (
    *_SLIPS,
    (Part.FILLERS, without_repeats),
    (Part.WRITTEN_FORMS, with_written_forms),
    (Part.WRITTEN_FORMS, with_paths),
    (Part.WRITTEN_FORMS, with_mentions),
    (Part.WRITTEN_FORMS, with_spaced_marks),
)
_MOST_ROUNDS = 8


def polish(
    pieces: Sequence[Piece], style: Style, decider: Decider | None = None
) -> tuple[Piece, ...]:
    """For dictation. No rule reaches across a spoken mark."""
    decider = decider or style.decider()
    polished: list[Piece] = []
    for are_words, group in groupby(pieces, lambda piece: isinstance(piece, Token)):
        run = list(group)
        words = [piece for piece in run if isinstance(piece, Token)]
        polished += _dictated(words, style, decider) if are_words else run
        decider = decider.following(as_text(run))
    return tuple(polished)


def polish_segment(
    segment: Segment, parts: frozenset[Part] = frozenset(Part), judge: Judge | None = None
) -> Segment | None:
    """For files and captions, where nothing is a command. None if only fillers were said."""
    heard = tokens_of(segment.text, segment.words)
    polished = _polish_words(heard, Decider(judge, segment.language), parts)
    if polished == heard:
        return segment
    return with_tokens(segment, polished) if polished else None


def command_of(words: list[Token], style: Style, decider: Decider) -> Token | None:
    """In a terminal, the command that the words are, if they are one."""
    if style.programs is None or Part.WRITTEN_FORMS not in style.parts:
        return None
    return as_command(_with_identifiers(words, style, decider), style, decider)


def _with_identifiers(words: list[Token], style: Style, decider: Decider) -> list[Token]:
    """Repeats stay for now, since "dash dash" is none."""
    for part, rule in _SLIPS:
        words = rule(words, decider) if part in style.parts else words
    return with_identifiers(words, style.commands, decider)


def _dictated(words: list[Token], style: Style, decider: Decider) -> list[Token]:
    if command := command_of(words, style, decider):
        return [command]
    if any(case_at(words, at, style.commands)[1] for at in range(len(words))):
        words = _with_identifiers(words, style, decider)
    words = _polish_words(words, decider, style.parts)
    is_respelt = style.language == "en" and Part.WRITTEN_FORMS in style.parts
    return with_spelling(words, style.spelling) if is_respelt else words


def _polish_words(words: list[Token], decider: Decider, parts: frozenset[Part]) -> list[Token]:
    """One rule can make work for another, so all are applied until nothing changes."""
    for _ in range(_MOST_ROUNDS if decider.language.code else 0):
        unchanged = words
        for part, rule in _RULES:
            words = rule(words, decider) if part in parts else words
        if words == unchanged:
            break
    return words
