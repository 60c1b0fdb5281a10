"""What depends on the other lines of a text: how a greeting or an item ends, and a date's style."""

import re
from collections.abc import Sequence
from dataclasses import replace

from dictation.text.language import Language, Phrases
from dictation.text.sentences import sentence_starts
from dictation.text.tokens import Piece, Token, tokens_of

_FORMAL = "formal"
_MOST_NAME_WORDS = 5
_LONGEST_GREETING = 200  # characters; a paragraph is not split into words just to rule it out
_ITEM = re.compile(r"[ \t]*(?:[-*•]|\d+[.)]) \S")
_DAY = re.compile(r"(3[01]|[12]\d|[1-9])(st|nd|rd|th)?")
_DATE = re.compile(rf"\b([A-Z][a-z]+) {_DAY.pattern}\b(?![:.,]\d)")


def is_greeting(line: str, language: Language) -> bool:
    return bool(_kind(line, language.letters.greetings, language, has_name=True))


def letter_mark(line: str, language: Language, next_line: Sequence[Piece] | None) -> str | None:
    """What ends the line, if it is a greeting or a sign-off. It comes without its last mark.

    `next_line` is None until a line break is said. "Hi Tom" and "Thanks" may then be a whole chat.
    """
    letters = language.letters
    if kind := _kind(line, letters.sign_offs, language, has_name=False):
        is_signed = next_line is not None and _is_name(next_line, language)
        return letters.after_sign_off if kind == _FORMAL or is_signed else None
    kind = _kind(line, letters.greetings, language, has_name=True)
    return letters.after_greeting if kind == _FORMAL or (kind and next_line is not None) else None


def _kind(line: str, phrases: Phrases, language: Language, *, has_name: bool) -> str:
    if len(line) > _LONGEST_GREETING:
        return ""
    words = tokens_of(line)
    for end, kind in phrases.at(words, 0):
        if end == len(words) or (has_name and _is_name(words[end:], language)):
            return kind
    return ""


def _is_name(pieces: Sequence[Piece], language: Language) -> bool:
    """Also if there are no words."""
    words = [piece for piece in pieces if isinstance(piece, Token)]
    return (
        len(words) <= _MOST_NAME_WORDS
        and not any(word.ends_sentence for word in words[:-1])
        and all(
            word.key in language.letters.addressees
            or (word.text[0].isupper() and not language.grammar.is_function_word(word.key))
            for word in words
        )
    )


def is_running_text(text: str, language: Language) -> bool:
    """Whether its last line is a paragraph of sentences, and not a heading, an item or a name."""
    *above, line = text.split("\n")
    is_in_letter = any(is_greeting(each[:-1], language) for each in above)
    is_sentence = is_in_letter and line.count(" ") > 1 and not _is_name(tokens_of(line), language)
    return not _ITEM.match(line) and (is_sentence or len(sentence_starts(line, language.code)) > 1)


def item_mark(text: str) -> str | None:
    """If the last line is an item of a list: a stop if the item above has one, or else nothing."""
    *_, above, line = ["", *text.split("\n")]
    if not (_ITEM.match(above) and _ITEM.match(line)) or above.endswith(("?", "!", ":", ".m.")):
        return None
    return "." if above.rstrip().endswith(".") else ""


def in_style_of_dates(word: Token, text: str, after: Sequence[Piece], language: Language) -> Token:
    """If it is the day of a month that ends `text`: "3" or "3rd", like the date before."""
    day, months = _DAY.fullmatch(word.key), language.words.get("month")
    if not (day and months and language.code == "en"):
        return word

    def is_month(name: str) -> bool:
        return name.istitle() and any(months.at([Token(name)], 0))

    following = after[0].key if after and isinstance(after[0], Token) and not word.closing else ""
    # "In March 3 people left" has no date.
    is_day = not following.isalpha() or language.grammar.is_function_word(following)
    dates = [found for found in _DATE.finditer(text) if is_month(found[1])]
    if not (dates and is_day and is_month("".join(text.split()[-1:]))):
        return word
    endings = {"1": "st", "2": "nd", "3": "rd"} if not 10 < int(day[1]) < 20 else {}
    return replace(word, text=day[1] + (endings.get(day[1][-1], "th") if dates[-1][3] else ""))
