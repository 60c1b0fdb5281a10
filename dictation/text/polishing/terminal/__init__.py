"""In a terminal, tells a command from prose and writes it as a command. In doubt it is prose."""

import re
from collections.abc import Sequence

from dictation.text.everyday import is_everyday
from dictation.text.language import Language, load_language
from dictation.text.polishing.terminal.arguments import Choices, CommandLine, separated
from dictation.text.polishing.terminal.vocabulary import (
    Program,
    is_program,
    is_word,
    programs_named,
    vocabulary,
)
from dictation.text.proposals import Decider, Proposal
from dictation.text.style import Style
from dictation.text.tokens import Token, joined

_PROMPT = "```bash\n"
_MOST_WORDS = 80
_MOST_PROGRAMS = 4
_MOST_SMALL_WORDS = 3
_MOST_VARIANTS = 16
_SHELL_PROMPT = re.compile(r"^.*?[$#%>](?: |$)")
_SYNTAX = re.compile(r" --?\w| (?:[|&>]+|<) |\w; ")
_OPENS_WITH_SYNTAX = re.compile(r"--?[^\W\d]|(?:~|\.\.?)?/\w|[A-Z_]+=")


def as_command(words: Sequence[Token], style: Style, decider: Decider) -> Token | None:
    """The whole command as one fixed word, or None if the words are prose."""
    if style.programs is None or not 0 < len(words) <= _MOST_WORDS:
        return None
    alone = decider.alone("en")
    line = _command_line(words, style, decider, alone)
    return joined(words, _likeliest(line.stretches, alone), bare=True) if line else None


def _command_line(
    said: Sequence[Token], style: Style, decider: Decider, alone: Decider
) -> CommandLine | None:
    installed = style.programs or frozenset()
    words = separated(said, installed)
    is_announced = len(words) > 1 and words[0].key in vocabulary().announcers
    announcer, words = words[:is_announced], words[is_announced:]
    programs = programs_named(words, installed)[:_MOST_PROGRAMS]
    lines = [CommandLine(each.name, each.rest, installed, style.commands) for each in programs]
    plain = CommandLine("", words, installed, style.commands)
    small_words = _small_words(plain.text, decider.language)
    if is_announced:
        if programs and (programs[0].is_exact or not small_words):
            exact = [line for line, each in zip(lines, programs, strict=True) if each.is_exact]
            return _best(exact or [plain, *lines], alone)
        # "Command line tools are missing" is a sentence.
        is_sentence = small_words and is_everyday(words[0].text, "en") and not announcer[0].closing
        return None if is_sentence else plain
    begun = _SHELL_PROMPT.sub("", decider.before.rpartition("\n")[2]).split()
    is_in_command = bool(begun) and is_program(begun[0], installed)
    piped = re.match(r"[|&]+ (\S+)", plain.text)
    opens = _OPENS_WITH_SYNTAX.match(plain.text) or (piped and is_program(piped[1], installed))
    if not small_words and (is_in_command or opens):
        return plain
    if begun and not is_in_command:  # a sentence goes on
        return None
    proposals = [
        _proposal(words, program, line.text, decider.language)
        for program, line in zip(programs, lines, strict=True)
    ]
    if sure := [line for line, each in zip(lines, proposals, strict=True) if each.facts["sure"]]:
        return _best(sure, alone)
    is_exact = bool(programs) and programs[0].is_exact
    is_unknown = not (is_exact or is_everyday(words[0].text, "en"))
    if not small_words and _SYNTAX.search(plain.text) and (is_exact or is_unknown):
        return _best([plain, *lines] if is_unknown else lines, alone)
    if small_words > _MOST_SMALL_WORDS and not _SYNTAX.search(plain.text):
        return None
    best = alone.choose(proposals)
    return None if best is None else lines[best]


def _best(lines: Sequence[CommandLine], decider: Decider) -> CommandLine:
    return lines[decider.likeliest(_PROMPT, [f"{line.text}\n" for line in lines])]


def _small_words(line: str, language: Language) -> int:
    """Articles, pronouns and the like, which commands seldom have outside quotations."""
    grammars = (language.grammar, load_language("en").grammar)
    words = re.sub(r"\".*?\"|(?<!\w)'.*?'", "", line).lower().split()
    return sum(
        any(each.is_function_word(word) or word in each.negations for each in grammars)
        for word in words
    )


def _proposal(said: Sequence[Token], program: Program, line: str, language: Language) -> Proposal:
    arguments, is_common = line.removeprefix(program.name), is_everyday(program.name, "en")
    small_words, syntax = _small_words(arguments, language), _SYNTAX.search(arguments)
    begins_plainly = syntax and not _small_words(arguments[: syntax.start()], language)
    # The judge can tell "pytest fails sometimes" from a command only if it knows the program.
    is_known = is_word(program.name) or program.name in vocabulary().programs
    may_be_sentence = small_words or (is_known and re.fullmatch(r"(?: [A-Za-z']+)+", arguments))
    is_sure = not is_common and (begins_plainly or not may_be_sentence)
    # Both readings have their signs written, or a path alone would make it a command.
    name = " ".join(word.text for word in said[: len(said) - len(program.rest)])
    sentence = name + arguments if name else program.name + arguments.lstrip()
    sentence = sentence[0].upper() + sentence[1:]
    return Proposal(
        kind="command line",
        before="",
        said=f"{sentence}{said[-1].closing or '.'}\n",
        written=f"{_PROMPT}{line}\n",
        after="",
        facts={
            "sure": program.is_exact and bool(is_sure),
            "small words": min(small_words, 3),
            "everyday word": is_common,
            "usual program": program.name in vocabulary().programs,
            "misheard": not program.is_exact,
            "syntax": bool(syntax),
            "question": "?" in said[-1].closing,
            "one word": not program.rest,
        },
        without_judge=program.is_exact and not (small_words or is_common),
    )


def _likeliest(stretches: Sequence[Choices], decider: Decider) -> str:
    """Each open choice is settled in turn, with the later ones at their defaults."""
    texts = [choices[0] for choices in stretches]
    open_places = [at for at, choices in enumerate(stretches) if len(choices) > 1]
    for at in open_places[:_MOST_VARIANTS]:
        before, after = _PROMPT + "".join(texts[:at]), "".join(texts[at + 1 :]) + "\n"
        texts[at] = stretches[at][decider.likeliest(before, stretches[at], after)]
    return "".join(texts)
