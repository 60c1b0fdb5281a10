"""The plain-text dictionaries of other programs. Each reader gives None for a text not its own."""

import re
from collections.abc import Sequence

from dictation.hotwords.lists.guesses import Guesser
from dictation.hotwords.lists.table import Entry, Table, table_of_entries

_Lines = Sequence[tuple[int, str]]
"""Those that are not blank, with their numbers."""

# Not a path, a TeX command, or a row of our own with a strength.
_DRAGON_PAIR = re.compile(r"[^\\:]+\\{1,2}[^\W_][^\\]*")
_OWN_ROW = re.compile(r"\t|[,;] *+[-+]?[\d.]*+ *+([,;]|$)")
_HUNSPELL_WORD = re.compile(r"(?:\\/|[^/\t])+?(?=/|\t| \w\w:|$)")


def tool_table(text: str, suffix: str, guesser: Guesser) -> Table | None:
    numbered = enumerate(map(str.rstrip, text.split("\n")), 1)
    lines = [(number, line) for number, line in numbered if line]
    if not lines:
        return None
    for reader in (_libreoffice, _aspell, _chrome, _gboard, _talon):
        if table := reader(lines):
            return table
    return _dragon(lines, guesser) or _hunspell(lines, suffix, guesser) or _word(lines, suffix)


def dragon_entry(number: int, text: str) -> Entry:
    """The written form, then a backslash or two, then the spoken form."""
    written, _, spoken = text.partition("\\\\" if "\\\\" in text else "\\")
    return Entry(number, written.strip(), 1, [spoken.rpartition("\\")[2].strip()])


def _dragon(lines: _Lines, guesser: Guesser) -> Table | None:
    if lines[0][1].lower().startswith("@version="):
        return table_of_entries(dragon_entry(*line) for line in lines[1:])
    # Before version 11 it had no header.
    pair = next((line for line in lines if _DRAGON_PAIR.fullmatch(line[1])), None)
    if pair is None or re.search("[,;]", lines[0][1]):  # that may be a header
        return None
    if any(_OWN_ROW.search(line) for _, line in lines):
        return None
    if guesser.ask("backslashes", "sound", pair[0], pair[1].partition("\\")[2]) == "text":
        return None
    return table_of_entries(dragon_entry(*line) for line in lines)


def _libreoffice(lines: _Lines) -> Table | None:
    if lines[0][1] != "OOoUserDict1":
        return None
    end = next((i for i, (_, line) in enumerate(lines) if line.startswith("---")), len(lines))
    is_banned = any(line.lower() == "type: negative" for _, line in lines[:end])
    entries = []
    for number, line in lines[end + 1 :]:
        word, _, better = line.partition("==")
        word = re.sub(r"=|\[.{0,9}?\]", "", word)  # where to hyphenate
        if is_banned:
            entries.append(Entry(number, word, 0 if better else -1, (), better))
        elif not word.startswith("#"):
            entries.append(Entry(number, word))
    return table_of_entries(entries)


def _aspell(lines: _Lines) -> Table | None:
    if lines[0][1].startswith("personal_ws-"):
        return _words(lines[1:])
    if lines[0][1].startswith("personal_repl-"):
        parts = ((number, *line.partition(" ")) for number, line in lines[1:])
        return table_of_entries(Entry(n, right, 1, [wrong]) for n, wrong, _, right in parts)
    return None


def _chrome(lines: _Lines) -> Table | None:
    words = [line for line in lines if not line[1].startswith("checksum_v1 =")]
    return _words(words) if len(words) < len(lines) else None


def _gboard(lines: _Lines) -> Table | None:
    if not lines[0][1].startswith("# Gboard Dictionary"):
        return None
    rows = ((number, f"{line}\t".split("\t")) for number, line in lines if line[0] != "#")
    return table_of_entries(shortcut_entry(number, *cells[:2]) for number, cells in rows)


def shortcut_entry(number: int, shortcut: str, phrase: str) -> Entry:
    if phrase and shortcut.strip() not in ("", phrase):
        return Entry(number, shortcut, 1, (), phrase)
    return Entry(number, phrase or shortcut)


def _talon(lines: _Lines) -> Table | None:
    lines = [(number, line.strip()) for number, line in lines if line.lstrip()[0] != "#"]
    end = next((i for i, (_, line) in enumerate(lines) if set(line) == {"-"}), 0)
    if not any(line.startswith("list:") for _, line in lines[:end]):
        return None
    entries = []
    for number, line in lines[end + 1 :]:
        spoken, _, written = (part.strip() for part in line.partition(":"))
        written = re.sub(r"""^(["'])(.*)\1$""", r"\2", written)
        entries.append(Entry(number, written or spoken, 1, [spoken]))
    return table_of_entries(entries)


def _hunspell(lines: _Lines, suffix: str, guesser: Guesser) -> Table | None:
    """A count, then words with their flags."""
    count = lines[0][1].partition("#")[0].strip()
    if not count.isdecimal() or len(lines) < 2:
        return None
    is_about_right = len(count) < 9 and abs(int(count) - len(lines) + 1) <= len(lines) // 10
    if suffix != ".dic" and not (
        is_about_right and guesser.ask("heading", "heading", *lines[0]) == "heading"
    ):
        return None
    words = ((number, _HUNSPELL_WORD.match(line)) for number, line in lines[1:] if line[0] != "#")
    return _words([(number, word[0].replace("\\/", "/")) for number, word in words if word])


def _word(lines: _Lines, suffix: str) -> Table | None:
    """Microsoft Word's, in which a comma is no separator."""
    if lines[0][1].startswith("#LID "):
        return _words(lines[1:])
    return _words(lines) if suffix == ".dic" else None


def _words(lines: _Lines) -> Table:
    return table_of_entries(Entry(number, line.strip()) for number, line in lines)
