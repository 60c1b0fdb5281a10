"""Writes what is said after a program's name: flags, paths, quotations and pipes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from dictation.text.commands import Commands
from dictation.text.everyday import is_everyday
from dictation.text.language import load_language
from dictation.text.polishing.addresses import DOMAINS, EXTENSIONS
from dictation.text.polishing.numbers import is_number_word
from dictation.text.polishing.paths import ROOT, part_at
from dictation.text.polishing.terminal.vocabulary import (
    is_program,
    is_word,
    programs_named,
    vocabulary,
)
from dictation.text.tokens import Token, as_text

Choices = tuple[str, ...]
"""The ways to write one stretch of the line, the likeliest first."""

_OPERATORS = ("|", "&&", "||", "&", ";", ">", ">>", "<")
_BEFORE_PROGRAMS = ("|", "&&", "||", ";")
_DASHES = ("-", "--")
_OPENERS = ("~", "$", "*", "..", "+")
_QUOTES = ('"', "'")
_GLUED_FLAG = re.compile(r"(\w+)(--\w.*|-[A-Za-z]{1,3})")
_GLUED_SIGN = re.compile(r"(?i)(.*?)(pipe|dash|slash|dot|underscore)(.*)")


class _Kind(Enum):
    PROGRAM = auto()
    WORD = auto()
    SIGN = auto()
    SHORT_FLAG = auto()
    LONG_FLAG = auto()
    QUOTATION = auto()


@dataclass(frozen=True)
class _Part:
    kind: _Kind
    choices: Choices

    @property
    def sign(self) -> str:
        return self.choices[0] if self.kind is _Kind.SIGN else ""


class CommandLine:
    def __init__(
        self, program: str, words: Sequence[Token], installed: frozenset[str], commands: Commands
    ) -> None:
        """Without a `program`, the words go on with a command, or begin with a path."""
        self._installed, self._commands = installed, commands
        self._english = load_language("en")
        self._parts = [_Part(_Kind.PROGRAM, (program,))] if program else []
        rest = list(words)
        while rest:
            rest = self._read(rest)

    @property
    def stretches(self) -> list[Choices]:
        """Its parts, and what stands between them."""
        parts, stretches = self._parts, list[Choices]()
        for at, part in enumerate(parts):
            following = parts[at + 1] if at + 1 < len(parts) else None
            is_in_flag = at > 1 and parts[at - 2].kind is _Kind.LONG_FLAG
            if at:
                stretches.append(_between(parts[at - 1], part, following, is_in_flag=is_in_flag))
            stretches.append(part.choices)
        return stretches

    @property
    def text(self) -> str:
        return "".join(choices[0] for choices in self.stretches)

    def _read(self, words: list[Token]) -> list[Token]:
        """Add the next part, and return the words after it."""
        last = self._parts[-1] if self._parts else _Part(_Kind.WORD, ("",))
        known = vocabulary()
        end, sign = next(known.signs.at(words, 0), (1, ""))
        if not sign and words[0].text in (*_OPERATORS, *_DASHES, *_QUOTES, ".", "..", "~"):
            sign = words[0].text
        if not sign and self._joins_commands(words):
            sign = "&&"
        is_runner = last.kind is _Kind.PROGRAM and last.choices[0] in known.runners
        # Models hear "dash M quote" as "dash end quote".
        if last.sign == "-" and (not sign or any(known.flags.at(words, 0))):
            return self._read_short_flag(words)
        if sign in _QUOTES:
            return self._read_quotation(sign, words[end:])
        if words[0].key == "at" and end == 1 and self._parts:
            if last.kind is _Kind.PROGRAM and is_word(last.choices[0]):
                return self._add(_Kind.WORD, ("at",), words[1:])
            if last.kind is _Kind.WORD:
                is_common = is_everyday(self._parts[0].choices[0], "en")
                return self._add(
                    _Kind.SIGN, (" at ", "@") if is_common else ("@", " at "), words[1:]
                )
        if sign and not (last.sign == "--" and words[0].key in ("space", "star", "quote")):
            return self._add(_Kind.SIGN, (sign,), words[end:])
        if is_runner or last.sign in _BEFORE_PROGRAMS:
            named = programs_named(words, self._installed)
            usual = [each for each in named if each.is_exact and each.name in known.programs]
            for name, rest, is_exact in usual[::-1] or named:  # "apt get" before "apt"
                if is_exact or (name in known.programs and not is_word(words[0].text)):
                    return self._add(_Kind.PROGRAM, (name,), rest)
                if name in known.programs and len(words) - len(rest) > 1:  # "cube control"
                    return self._add(_Kind.PROGRAM, (name,), rest)
        if last.sign == "--":  # "dash dash one line" has no number
            end, text = (1, words[0].text) if words[0].key[1:] else part_at(words, 0, self._english)
            return self._add(_Kind.LONG_FLAG, (text.lower(),), words[end:])
        return self._read_word(words, last)

    def _joins_commands(self, words: Sequence[Token]) -> bool:
        """Models often write "and and" once, as they would a stutter."""
        if words[0].key != "and" or len(words) < 3 or len(self._parts) < 2:
            return False
        names = (self._parts[0].choices[0], words[1].text.lower())
        return all(name in vocabulary().programs and not is_everyday(name, "en") for name in names)

    def _add(self, kind: _Kind, choices: Choices, rest: list[Token]) -> list[Token]:
        self._parts.append(_Part(kind, tuple(dict.fromkeys(choices))))
        return rest

    def _read_short_flag(self, words: list[Token]) -> list[Token]:
        is_capital = words[0].key in vocabulary().capital and len(words) > 1
        words = words[is_capital:]
        end, text = part_at(words, 0, self._english)
        if found := re.fullmatch(r"([A-Za-z]+)(\d.*)", text) if end > 1 else None:
            end, text = len(found[1]), found[1]  # the number is the flag's value
        letters = [
            *self._commands.letters.get(words[0].key, "") * (end == 1 and not text.isdigit())
        ]
        letters += next(vocabulary().flags.at(words, 0), (0, ""))[1].split()
        choices = (*letters, text.lower()) if text.isalpha() else (text, *letters)
        if is_capital:
            choices = (choices[0].capitalize(),)
        is_name = len(choices[0]) > 2 and is_word(choices[0])
        return self._add(_Kind.WORD if is_name else _Kind.SHORT_FLAG, choices, words[end:])

    def _read_word(self, words: list[Token], last: _Part) -> list[Token]:
        word = words[0]
        if word.key in vocabulary().capital and len(words) > 1:
            end, text = part_at(words, 1, self._english)
            return self._add(_Kind.WORD, (text[0].upper() + text[1:],), words[end:])
        end, text = next(self._english.symbols.spoken.at(words, 0), (0, ""))
        end, text = (end, text) if text.isalpha() else part_at(words, 0, self._english)
        while text[-1].isdigit() and [w.key for w in words[end:-1][:1]] == ["point"]:
            end, fraction = part_at(words, end + 1, self._english)
            text += f".{fraction}"
        if last.sign == "." and (ending := _ending(words)):
            end, text = ending
        if last.sign == "$":
            choices: Choices = (text.upper(),)
        elif word.is_fixed:
            choices = (text,)
        elif end > 1 or (len(text) <= 3 and not text.startswith("-")):
            choices = (text.lower(),)
        else:
            choices = (text.lower(), text) if text.istitle() or text.isupper() else (text,)
        choices += tuple(name for name in vocabulary().names if name.lower() == text.lower())
        return self._add(_Kind.WORD, choices, words[end:])

    def _read_quotation(self, quote: str, words: list[Token]) -> list[Token]:
        """One that is not closed ends with the utterance."""
        signs = vocabulary().signs
        closings = (
            (start, end)
            for start in range(len(words))
            for end, sign in [(start + 1, words[start].text), *signs.at(words, start)]
            if sign in _QUOTES
        )
        start, end = next(closings, (len(words), len(words)))
        said = [*words[:start]]
        if said:
            said[-1] = replace(said[-1], closing=said[-1].closing.strip(".,"))
            said[0] = said[0].lowered() if self._english.is_usually_small(said[0].text) else said[0]
        is_small = self._english.grammar.is_function_word
        has_signs = any(any(signs.at(said, at)) for at in range(len(said)))
        if has_signs and not any(is_small(word.key) for word in said):
            text = CommandLine("", said, self._installed, self._commands).text
        else:
            text = re.sub(r"([$`])", r"\\\1", as_text(said)) if quote == '"' else as_text(said)
        return self._add(_Kind.QUOTATION, (quote + text + quote,), words[end:])


def _ending(words: Sequence[Token]) -> tuple[int, str] | None:
    """Of a file or a host, which models spell in any pieces: "T XT"."""
    texts = ((end, "".join(word.text for word in words[:end]).lower()) for end in (4, 3, 2, 1))
    return next(
        ((end, text) for end, text in texts if text in EXTENSIONS and words[end - 1 :]), None
    )


def _between(last: _Part, part: _Part, following: _Part | None, *, is_in_flag: bool) -> Choices:
    """A space, or nothing. Often only the judge can tell: "find -name", but "old-login"."""
    before, sign, text = last.sign, part.sign, part.choices[0]
    if " " in (before, sign) or sign == ";":
        return ("",)
    if last.kind is _Kind.PROGRAM or before in _OPERATORS or sign in _OPERATORS:
        return (" ",)
    if before:
        stands_alone = before in (".", "..", "*", "~") and (sign in _DASHES or text[0] in "-\"'")
        if stands_alone or (before in _DASHES and sign in (".", "--")):
            return (" ",)
        if sign in _DASHES and before == "/":
            return (" ",)
        return (" ", "") if before in ("..", "*", "~") and not sign else ("",)
    is_flag = last.kind in (_Kind.SHORT_FLAG, _Kind.LONG_FLAG)
    if not sign:
        if text.isdigit() and last.choices[0] + text in vocabulary().programs:
            return ("", " ")
        if text[0] == "-" or _Kind.QUOTATION in (last.kind, part.kind) or not text.isalpha():
            return (" ",)
        english = load_language("en")
        is_one_word = last.choices[0].isalpha() and is_word(last.choices[0] + text)
        if last.kind is _Kind.LONG_FLAG:
            may_join = is_one_word or is_number_word(Token(last.choices[0]), english)  # --oneline
            return (" ", "-", "") if may_join else (" ", "-")
        if is_in_flag and english.grammar.is_function_word(last.choices[0]):  # --force-with-lease
            return (" ", "-")
        return (" ", "") if is_one_word and not is_flag else (" ",)
    if sign == "-" and following and following.kind is _Kind.WORD:
        return ("", " ") if last.kind is _Kind.LONG_FLAG else (" ", "")
    if sign == "-" and following and following.choices[0].isdigit():
        return (" ", "")
    if sign in _DASHES or (is_flag and sign not in "=_"):
        return (" ",)
    if sign == ".":
        if not following or following.sign or following.kind is not _Kind.WORD:
            return (" ",)
        is_ending = following.choices[0] in EXTENSIONS | DOMAINS or following.choices[0].isdigit()
        return ("",) if is_ending else ("", " ")
    is_root = following and ROOT.match(sign + following.choices[0])
    return (" ", "") if sign in _OPENERS or is_root else ("", " ") if sign == "/" else ("",)


def separated(words: Sequence[Token], installed: frozenset[str]) -> list[Token]:
    """Signs and quotation marks that the model has glued to words become words of their own."""
    result: list[Token] = []
    for word in words:
        texts = [word.text] if word.is_snippet else _unglued(word.text, installed)
        tokens = [Token(text) for text in texts] if texts[1:] else [replace(word, opening="")]
        closing = re.sub('["”]', "", word.closing)
        is_fixed = tokens[-1].is_fixed and (word.is_snippet or not word.heard.hotword)
        tokens[-1] = replace(tokens[-1], closing=closing, is_fixed=is_fixed)
        quote = [Token('"')]
        result += quote * (word.opening[-1:] in ('"', "“")) + tokens
        result += quote * (closing != word.closing)
    return result


def _unglued(text: str, installed: frozenset[str]) -> list[str]:
    """ "checkout-b", "Pipetail" and ".slash", but not "apt-get" or "pipeline"."""
    if is_word(text) or is_program(text.lower(), installed):
        return [text]
    if found := _GLUED_FLAG.fullmatch(text):
        flag = found[2].lstrip("-")
        is_flag = found[2].startswith("--") or len(flag) == 1 or flag.isupper()
        if is_flag or is_program(found[1].lower(), installed):
            return [found[1], found[2].removesuffix(flag), flag]
    if found := _GLUED_SIGN.fullmatch(text):
        left, name, right = found[1], found[2].lower(), found[3].lower()
        is_ending = left.lower().rpartition(".")[2] in EXTENSIONS or left in ("", ".", "..")
        fits = {
            "pipe": right in vocabulary().programs,
            "dash": len(right) <= 2,
            "dot": right in EXTENSIONS,
        }.get(name, True)
        if (left or right) and is_ending and (fits or not right):
            return [each for each in (left, name, right) if each]
    return [text]
