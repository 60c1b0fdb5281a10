"""Finds the marks that are dictated by name: "comma", "new line", "bullet point"."""

import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from dictation.text.commands import MOST_PHRASE_WORDS, Action, Commands, key
from dictation.text.language import Grammar, Language
from dictation.text.layout import letter_mark
from dictation.text.polishing.forms import find_forms
from dictation.text.polishing.numbers import is_number_word
from dictation.text.polishing.paths import find_paths
from dictation.text.proposals import NEAR_WORDS, Decider, Proposal
from dictation.text.tokens import Mark, Piece, Token, as_text

ITEMS = {
    Action.BULLET: Mark("- ", begins_item=True),
    Action.NUMBER: Mark("1. ", begins_item=True),
}
_NOUN_PHRASE_WORDS = 3
_VERB_PHRASE_WORDS = 5
_ITEM_WORDS = 2
_CLOSING_QUOTES = {" “": "” ", ' "': '" '}


class NamePlace(NamedTuple):
    """Words that may be the name of a mark or of a command, and those around them."""

    before: Sequence[Piece]
    said: Sequence[Token]
    after: Sequence[Token]


def with_marks(words: Sequence[Token], commands: Commands, decider: Decider) -> tuple[Piece, ...]:
    marks = {name: Mark(text) for name, text in commands.marks.items()}
    marks |= {name: ITEMS[each] for name, each in commands.actions.items() if each in ITEMS}
    lengths = [phrase_length(words, index, marks) for index in range(len(words))]
    if any(lengths):
        # The "Komma" of "zwei Komma fünf" is part of a number.
        for form in find_forms(words, decider.language):
            lengths[form.start + 1 : form.end] = [0] * (form.end - form.start - 1)
        # The "colon" of "localhost colon 8000" is part of an address.
        for path, *_ in find_paths(words, decider.language):
            if path.is_certain:
                lengths[path.start : path.end] = [0] * (path.end - path.start)
    pieces: list[Piece] = []
    index = 0
    while index < len(words):
        if length := _escaped_length(words, index, marks, commands):
            first, *rest = words[index + 1 : index + 1 + length]
            # The escape had the sentence's capital.
            pieces += [first.capitalised() if words[index].text.istitle() else first, *rest]
            index += 1 + length
            continue
        end = index + (lengths[index] or 1)
        place = NamePlace(pieces[-NEAR_WORDS:], words[index:end], words[end : end + NEAR_WORDS])
        if lengths[index] and _is_mark(place, marks, commands, decider):
            pieces += _with_stop(marks[name_of(place.said)], place)
        else:
            pieces += place.said
        index = end
    return tuple(pieces)


def _with_stop(mark: Mark, place: NamePlace) -> list[Mark]:
    """A sentence that ends in "close quote" keeps the model's stop, unless it has one inside."""
    last = place.before[-1] if place.before else None
    if mark.text in _CLOSING_QUOTES.values():  # it matches the one that opened
        marks = (piece.text for piece in reversed(place.before) if isinstance(piece, Mark))
        mark = Mark(next(filter(None, map(_CLOSING_QUOTES.get, marks)), mark.text))
    is_open = isinstance(last, Token) and place.said[-1].closing == "." and not place.after
    return [mark, Mark(". ")] if is_open and _closes(mark) else [mark]


def name_of(words: Sequence[Token]) -> str:
    """The key of the command that these words would be. A hotword is no part of one."""
    keys = [key(word.key) for word in words]
    return "".join(keys) if all(keys) else ""


def phrase_length(words: Sequence[Token], start: int, known: Collection[str]) -> int:
    """The number of words of the longest known phrase that begins at `start`, or 0."""
    name, length, is_broken = "", 0, False
    for end in range(start + 1, min(len(words), start + MOST_PHRASE_WORDS) + 1):
        if not (part := key(words[end - 1].key)):
            break
        name += part
        # "Something new. Line up" has none, but "New, line." at the very end does.
        if name in known and (not is_broken or end == len(words)):
            length = end - start
        is_broken = is_broken or bool(words[end - 1].closing)
    return length


def name_proposal(
    kind: str,
    place: NamePlace,
    sign: str,
    commands: Commands,
    grammar: Grammar,
    *,
    without_judge: bool,
) -> Proposal:
    """To take the words for the name of something that writes `sign`."""
    before, said, after = place
    last = before[-1] if before else None
    pause = last.closing if isinstance(last, Token) else ""
    lacks_stop = not (after or said[-1].closing)
    if "\n" in sign and isinstance(last, Token) and last.ends_sentence:
        sign = pause + sign.lstrip(".")
    word = last.text if isinstance(last, Token) and not pause else ""
    article = _words_since_article(before, commands)
    facts = {
        f"name {name_of(said)}": True,
        "pause before": bool(pause),
        "pause after": bool(after and said[-1].closing),
        "set off": bool(pause and (said[-1].closing or not after)),
        "plain name": name_of(said) not in commands.doubtful,
        "after a name": isinstance(last, Token) and not last.text.islower(),
        "capital next": bool(after and after[0].text[0].isupper()),
        f"article {article} words back": True,
        "after an article and a small word": article == 2 and word.islower(),
        "after a preposition": word.lower() in grammar.prepositions,
        "last of a list": bool(pause and after and after[0].key in grammar.conjunctions),
        "a negation is due": _is_negation_due(before, grammar),
    }
    return Proposal(
        kind=kind,
        before=as_text(before).removesuffix(pause),
        said=f"{pause} {as_text(said)}{'.' * lacks_stop}",
        written=sign,
        after=" " + as_text(after),
        facts=facts,
        without_judge=without_judge,
    )


def _is_mark(
    place: NamePlace, marks: Mapping[str, Mark], commands: Commands, decider: Decider
) -> bool:
    before, said, after = place
    name, last, language = name_of(said), before[-1] if before else None, decider.language
    mark, is_doubtful = marks[name], name in commands.doubtful
    word_before = last.text if isinstance(last, Token) and not last.closing else ""
    if word_before and commands.is_word_after(name, word_before):
        return False
    if _opens(mark) or _closes(mark):
        has_partner = _has_partner(place, mark, marks)
        if has_partner or is_doubtful:
            return has_partner
    if _is_certain(place, mark, is_doubtful, language.grammar):
        return True
    article = _words_since_article(before, commands)
    if mark.begins_item and not article and _is_in_list(place, marks):
        return True
    if "\n" in mark.text and _ends_line(place, is_doubtful or bool(article), language):
        return True
    has_text_before = bool(before or decider.before.strip())
    if is_doubtful and not has_text_before and "\n" not in mark.text and not said[-1].closing:
        return False  # no text begins with a comma: "Coma más fruta"
    if _is_needed_as_noun(place, article, language):
        return False
    is_plain = not is_doubtful and not article
    # Read as words, the name of a later mark would only mislead the judge.
    place = place._replace(after=after[: _next_mark(after, marks, commands)])
    follows_marks = mark.text.strip() == "." and any(isinstance(each, Mark) for each in before)
    has_company = follows_marks or len(place.after) < len(after)
    kind = "last mark" if not place.after else "mark" if before else "first mark"
    sign = "\n" + mark.text.strip() if mark.begins_item else mark.text.rstrip(" ")
    proposal = name_proposal(kind, place, sign, commands, language.grammar, without_judge=is_plain)
    if has_company and not place.after:
        proposal = replace(proposal, facts={**proposal.facts, "among other marks": 1})
    if decider.has_weight("mark", f"name {name}"):
        return decider.accepts(proposal)
    return not is_doubtful  # the user made this name up, and has said whether it is a word too


def _is_certain(place: NamePlace, mark: Mark, is_doubtful: bool, grammar: Grammar) -> bool:
    before, said, after = place
    last, is_stop = before[-1] if before else None, mark.text.strip() == "."
    if is_stop and not after and mark in before:
        return True  # whoever dictates one stop dictates the last too
    if isinstance(last, Mark) and ("\n" in mark.text or not is_doubtful):
        return True
    if isinstance(last, Token) and not last.closing:
        is_noun = grammar.nouns_are_capitalised and len(before) > 1 and last.text.istitle()
        return is_noun and not is_doubtful  # one noun seldom follows another
    if is_doubtful:
        opens = not isinstance(last, Token) or last.ends_sentence
        return (opens or is_stop) and (not after or said[-1].ends_sentence)
    is_item = last is None and len(after) <= _ITEM_WORDS  # "Bullet point eggs"
    return is_item or not after or bool(said[-1].closing)


def _is_in_list(place: NamePlace, marks: Mapping[str, Mark]) -> bool:
    """Whether another item is asked for too."""
    before, _, after = place
    items = {name for name, mark in marks.items() if mark.begins_item}
    has_earlier = any(isinstance(piece, Mark) and piece.begins_item for piece in before)
    opens = not before or (isinstance(before[-1], Token) and bool(before[-1].closing))
    has_later = any(phrase_length(after, at, items) for at in range(1, len(after)))
    return (has_earlier and bool(after)) or (opens and has_later)


def _ends_line(place: NamePlace, may_be_words: bool, language: Language) -> bool:
    """For a line break: after a greeting or a sign-off, or as the last thing that is said."""
    line = as_text(place.before).rpartition("\n")[2].rstrip(".,!")
    if letter_mark(line, language, next_line=()) is not None:
        return True
    is_led_up_to = language.grammar.is_function_word(line.rpartition(" ")[2].lower())
    return not (place.after or may_be_words or is_led_up_to)


def _next_mark(words: Sequence[Token], marks: Mapping[str, Mark], commands: Commands) -> int:
    """Where the first name stands that is very likely a mark, or else their end."""
    for start in range(len(words)):
        end = start + phrase_length(words, start, marks)
        name = name_of(words[start:end])
        if name and (
            name not in commands.doubtful or "\n" in marks[name].text or end == len(words)
        ):
            return start
    return len(words)


def _words_since_article(before: Sequence[Piece], commands: Commands) -> int:
    """2 for "the Oxford comma". 0 if no article is close before."""
    for count, piece in enumerate(reversed(before[-_NOUN_PHRASE_WORDS:]), 1):
        if isinstance(piece, Mark) or piece.closing:
            break
        if commands.is_article(piece.text):
            return count
    return 0


def _is_needed_as_noun(place: NamePlace, article: int, language: Language) -> bool:
    """Where grammar tells more than the judge can, which knows little but English."""
    before, said, after = place
    if said[-1].key in language.grammar.nouns and after and not said[-1].closing:
        is_of = after[0].text.partition("'")[0] in language.grammar.of
        if is_of or is_number_word(after[0], language):
            return True  # "à la ligne de départ", "Punkt zwei"
    if not (before and isinstance(before[-1], Token)) or before[-1].closing:
        return False
    if is_number_word(said[0], language):
        return not (article or after)  # "il a marqué deux points"
    since = [piece.text for piece in before[len(before) - article + 1 :]]
    is_inflected = bool(since) and since[-1].endswith(tuple(language.grammar.adjective_endings))
    return is_inflected and all(map(str.islower, since))  # "ein sehr heikler Punkt"


def _is_negation_due(before: Sequence[Piece], grammar: Grammar) -> bool:
    """In "je ne le veux point", the name of a mark is that negation."""
    for piece in reversed(before[-_VERB_PHRASE_WORDS:]):
        if isinstance(piece, Mark) or piece.closing or piece.key in grammar.negations:
            break
        if piece.key.partition("'")[0] in grammar.before_negations:
            return True
    return False


def _opens(mark: Mark) -> bool:
    return mark.text.startswith(" ") and not mark.text.endswith(" ")


def _closes(mark: Mark) -> bool:
    sign = mark.text.strip()[:1] or " "  # German closes with “
    is_closer = sign == '"' or unicodedata.category(sign) in ("Pe", "Pf", "Pi")
    return mark.text.endswith(" ") and is_closer


def _has_partner(place: NamePlace, mark: Mark, marks: Mapping[str, Mark]) -> bool:
    """Whether it is one of a pair with words between them: "quote", and later "unquote"."""
    before, _, after = place
    if _closes(mark):
        return any(isinstance(piece, Mark) and _opens(piece) for piece in before)
    closers = {name for name, each in marks.items() if _closes(each)}
    places = (at for at in range(len(after)) if phrase_length(after, at, closers))
    return next(places, 0) > 0


def _escaped_length(
    words: Sequence[Token], index: int, marks: Collection[str], commands: Commands
) -> int:
    """If "literal" is here, the number of words of the command that it escapes."""
    if words[index].key not in commands.literal:
        return 0
    actions = {name for name, each in commands.actions.items() if not index or each.is_complete}
    return phrase_length(words, index + 1, {*marks, *commands.literal, *actions})
