"""Makes examples from prose: as a model would write it if it were dictated, and as it is typed."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from benchmarks.polish.data import Example
from dictation.storage.commands import read_commands
from dictation.text.commands import Action, key
from dictation.text.language import load_language
from dictation.text.marks import ITEMS
from dictation.text.polishing.number_words import in_words
from dictation.text.polishing.numbers import is_number_word
from dictation.text.tokens import Token

_MOST_WORDS = 16
# Of the marks and commands, these are said most often and are most often just words.
_USUAL_SIGNS = (".", ",", ":", "\n")
_CUES = {
    "en": ["no wait", "sorry", "I mean", "no", "actually", "make that", "correction", "or rather"],
    "de": ["nein", "Entschuldigung", "ich meine", "sorry", "nein warte", "Quatsch"],
    "fr": ["non", "pardon", "je veux dire", "non pardon", "enfin", "ou plutôt"],
    "es": ["no", "perdón", "digo", "quiero decir", "mejor dicho", "no espera"],
}
_ASIDES = {
    "en": ["sorry", "I mean", "no", "actually", "no wait", "excuse me"],
    "de": ["Entschuldigung", "ich meine", "nein", "sorry", "nein warte"],
    "fr": ["désolé", "pardon", "non", "enfin", "non attends"],
    "es": ["perdón", "disculpa", "no", "digo", "no espera"],
}
_MAILBOXES = "info support sales anna david maria peter mark billing jobs help john bookings hr"
_HOSTS = ["example.com", "company.net", "garden.org", "acme.com", "irs.gov"]
_TIME = re.compile(r"(?<![\d:])(1[0-2]|[1-9]):([0-5]\d)\b(?: ?[aApP]\.?[mM]\b(?:\.(?=.))?)?")


def _short(sentences: Sequence[str], pattern: str = "") -> list[str]:
    return [s for s in sentences if s.count(" ") < _MOST_WORDS and re.search(pattern, s)]


def _lowered(sentence: str, language: str) -> str:
    is_small = load_language(language).is_usually_small(sentence) and not sentence.startswith("I ")
    return sentence[0].lower() + sentence[1:] if is_small else sentence


def _spoken(left: str, name: str, right: str, language: str, draw: random.Random) -> str:
    """With a mark's name between two texts, punctuated in one of the ways that models do it."""
    before, after = draw.choices([("", ""), (",", ""), (",", ","), ("", ",")], [6, 1, 2, 1])[0]
    if not right:
        return f"{left}{before} {name}."
    if right[0].isupper() and after:
        return f"{left}{before} {name}. {right}"
    right = right if draw.random() < 0.4 else _lowered(right, language)
    return f"{left}{before} {name}{after} {right}"


def marks(sentences: Sequence[str], language: str, count: int) -> Iterator[tuple[bool, Example]]:
    """Each with one spoken mark, and whether that ends it. Rare marks get a quarter of `count`."""
    commands, draw = read_commands()[language], random.Random(0)
    signs = commands.marks | {
        name: "\n" + ITEMS[each].text for name, each in commands.actions.items() if each in ITEMS
    }
    plain = _short(sentences, r"^[^\d\"“„«]*[^\W\d]\.$")
    for phrase in (each for each in commands.phrases if key(each) in signs):
        sign = signs[key(phrase)].strip(" \xa0")
        if key(phrase) in commands.doubtful and sign in '“”"':
            continue  # a rule pairs these
        pattern = rf"(?<=[^\W\d])[ \xa0]?{re.escape(sign)}(?: |$)"
        pattern = rf"(?<=[^\W\d]) ?{re.escape(sign)} ?" if sign in "-(„“«¿¡" else pattern
        pool = plain if "\n" in sign else _short(sentences, pattern) or plain
        for _ in range(count if sign in _USUAL_SIGNS else count // 4):
            text, other = draw.choice(pool), draw.choice(plain)
            if found := re.search(pattern, text):
                left, right = text[: found.start()], text[found.end() :]
            else:
                left, right = text[:-1], other
            is_last = sign in ".?!:…" and draw.random() < (0.2 if sign == ":" else 0.5)
            right = "" if is_last else right or other
            said = _spoken(left, phrase, right, language, draw)
            yield not right, Example(said, f"{left}{signs[key(phrase)]}{right}".strip())


def _after_adjectives(sentences: Sequence[str], language: str) -> Iterator[tuple[str, str]]:
    """The texts around a noun that follows an article and a word that is no noun."""
    grammar = load_language(language).grammar
    article = rf"\b(?:{'|'.join(sorted(grammar.articles))})"
    ends_phrase = rf"(?:[.,]| (?:{'|'.join(sorted(grammar.prepositions))}) )"
    nouns = Counter(re.findall(rf"{article} (\w+)(?={ends_phrase})", "\n".join(sentences)))
    for text in _short(sentences):
        for found in re.finditer(rf"{article} ([^\W\dA-Z]+) (\w+)(?={ends_phrase})", text):
            if not nouns[found[1]] and nouns[found[2]] > 1:
                yield text[: found.start(2)], text[found.end(2) :]


def marks_as_words(sentences: Sequence[str], language: str, count: int) -> Iterator[Example]:
    """A mark's name stands for a noun: after an adjective, in a list, or counted."""
    commands, known = read_commands()[language], load_language(language)
    in_list = rf"(?<=\w, )\w{{4,}}(?= (?:{'|'.join(sorted(known.grammar.conjunctions))}) )"
    for phrase in (each for each in commands.phrases if key(each) in commands.doubtful):
        first, *rest = phrase.split()
        if language != "en" and commands.marks[key(phrase)].strip() in (".", ":"):
            for start, end in islice(_after_adjectives(sentences, language), 2 * count):
                yield from (Example(*[start + phrase + each] * 2) for each in (".", end))
        if is_number_word(Token(first), known):  # "deux points"
            patterns = [rf"(?<=\w )(?:\d\d?|{first}) \w+s(?={end})" for end in (r"\.$", " ")]
        else:
            patterns = [] if rest else [in_list]
        for pattern in patterns:
            for text in [text for text in sentences if re.search(pattern, text)][:count]:
                yield Example(*[re.sub(pattern, phrase, text, count=1)] * 2)


def breaks_that_open(sentences: Sequence[str], language: str, count: int) -> Iterator[Example]:
    """A line break or an item is also asked for at the start of an utterance or a sentence."""
    commands, draw = read_commands()[language], random.Random(0)
    texts = _short(sentences, r"\w\.$")
    for phrase in commands.phrases:
        if (
            commands.marks.get(key(phrase), "").startswith("\n")
            or commands.actions.get(key(phrase)) in ITEMS
        ):
            for text in draw.sample(texts, count):
                left = draw.choice(["", draw.choice(texts) + " "])
                said = f"{phrase[0].upper()}{phrase[1:]} {_lowered(text, language)}"
                yield Example(left + said, left + text)


def names_that_open(sentences: Sequence[str], language: str, count: int) -> Iterator[Example]:
    """A mark's name begins the subject, or else is dictated to go on with a sentence."""
    commands, draw = read_commands()[language], random.Random(0)
    articles = "|".join(sorted(load_language(language).grammar.articles))
    subject = rf"(?i)^(?:{articles}) \w+ "
    texts, with_commas = _short(sentences, subject), _short(sentences, r"\w, [a-z]")
    for phrase in commands.phrases:
        name, sign = phrase[0].upper() + phrase[1:], commands.marks.get(key(phrase), "")
        if sign or commands.actions.get(key(phrase)) in ITEMS:
            for text in draw.sample(texts, count):
                yield Example(*[re.sub(subject, f"{name} ", text)] * 2)
        if sign == ", ":
            for rest in (text.partition(", ")[2] for text in with_commas[: 3 * count]):
                yield Example(f"{name} {rest}", rest)


def commands_at_the_end(sentences: Sequence[str], language: str, count: int) -> Iterator[Example]:
    commands, draw = read_commands()[language], random.Random(0)
    wanted = (Action.ENTER, Action.TAB, Action.SCRATCH, Action.UNDO, Action.DELETE_WORD)
    phrases = [each for each in commands.phrases if commands.actions.get(key(each)) in wanted]
    for text, phrase in islice(zip(_short(sentences, r"\w\.$"), cycle(phrases)), count):
        # What is said into a form is often only a name or a number.
        if found := re.search(r"(?<=[a-z] )(?:[A-Z]\w\w+ ?|\d+)+", text):
            text = found[0].strip() + "."
        yield Example(_spoken(text[:-1], phrase, "", language, draw), text)


def commands_as_words(sentences: Sequence[str], language: str, count: int) -> Iterator[Example]:
    """A sentence is cut after a small word, and goes on with a command's phrase as its verb."""
    commands, grammar = read_commands()[language], load_language(language).grammar
    phrases = cycle(p for p in commands.phrases if " " in p and key(p) in commands.actions)
    leads = "|".join(
        sorted(grammar.conjunctions | grammar.auxiliaries | grammar.negations | {"to"})
    )
    starts = (re.match(rf".+? (?:{leads}) ", text) for text in _short(sentences))
    for found in islice(filter(None, starts), count):
        yield Example(*[f"{found[0]}{next(phrases)}."] * 2)


def capitals(sentences: Sequence[str], count: int) -> Iterator[Example]:
    """Words to be written in capitals, and sentences with the command as their subject."""
    draw, grammar = random.Random(0), load_language("en").grammar
    for text in _short(sentences, r"^[A-Za-z ]{30,}\.$")[:count]:
        words = [word for word in text[:-1].lower().split() if not grammar.is_function_word(word)]
        said = " ".join(words[-draw.randint(2, 3) :])
        yield Example(f"Upper case {said}.", said)
    for text in _short(sentences, r"^(?:It|This|The \w+) \w+s(?: \w+){1,5}\.$")[:count]:
        yield Example(*[re.sub(r"^(?:It|This|The \w+)", "Upper case", text)] * 2)


def stutters(sentences: Sequence[str], language: str, count: int) -> Iterator[Example]:
    grammar, draw = load_language(language).grammar, random.Random(0)
    for text in _short(sentences)[:count]:
        words = text.split(" ")
        small = [at for at, word in enumerate(words) if grammar.is_function_word(word.lower())]
        verbs = [at + 1 for at in small if words[at].lower() in grammar.pronouns]
        start = draw.choice([0, *small, *small, *verbs])
        end = start + draw.choice([1, 1, 1, 2, 2, 3])
        again = " ".join(words[start:])
        pause = "," if draw.random() < (0.3 if end == start + 1 else 0.7) else ""
        again = again if start else _lowered(again, language)
        yield Example(f"{' '.join(words[:end])}{pause} {again}", text)


def _set_off(cue: str, draw: random.Random) -> str:
    before, after = draw.choices([(",", ","), (",", ""), ("", ""), (".", ",")], [12, 5, 1, 2])[0]
    return f"{before} {cue[0].upper() + cue[1:] if before == '.' else cue}{after}"


def corrections(sentences: Sequence[str], language: str, count: int) -> Iterator[Example]:
    """A wrong word of the same kind comes first, at times with the word before it said again."""
    known, draw = load_language(language), random.Random(0)
    grammar = known.grammar
    texts = [text.split(" ") for text in _short(sentences, r"\.$")]
    leads = grammar.articles | grammar.prepositions

    def kind(before: str, word: str) -> str:
        listed = (name for name, each in known.corrections.kinds.items() if word.lower() in each)
        if word.isdigit() or not word.isalpha() or grammar.is_function_word(word.lower()):
            return "number" if word.isdigit() else ""
        if word.istitle() and not grammar.nouns_are_capitalised:
            return next(listed, "name")
        return next(listed, f"after {before}" if before in leads else "")

    by_kind: dict[str, list[tuple[list[str], int]]] = {}
    for words in texts:
        for at in range(1, len(words)):
            by_kind.setdefault(kind(words[at - 1], words[at].rstrip(".")), []).append((words, at))
    del by_kind[""]
    sizes = [len(places) ** 0.5 for places in by_kind.values()]
    for places in draw.choices(list(by_kind.values()), sizes, k=count):
        (words, at), (other, other_at) = draw.choice(places), draw.choice(places)
        again = words[at - 1] in leads and draw.random() < 0.7
        # The word after it may be said twice too: "three boxes, no, four boxes".
        tail = words[at + 1 : at + 2] if draw.random() < 0.3 and words[at].isalnum() else []
        slip = " ".join([other[other_at], *tail]).rstrip(".,")
        slip += _set_off(draw.choice(_CUES[language]), draw)
        yield Example(" ".join([*words[:at], slip, *words[at - again :]]), " ".join(words))


def asides(sentences: Sequence[str], language: str, count: int) -> Iterator[Example]:
    """Two whole sentences with a cue between them that corrects nothing."""
    draw, texts = random.Random(0), _short(sentences, r"^[^,]*\w\.$")
    by_first_word: dict[str, list[str]] = {}
    for text in texts:
        by_first_word.setdefault(text.split(" ")[0].lower(), []).append(text)
    for text in texts[:count]:
        # The second begins with one of the last words of the first, and so looks like a repair.
        pools = [by_first_word.get(word.lower(), []) for word in text[:-1].split(" ")[-4:]]
        other = draw.choice(draw.choice([pool for pool in pools if pool] or [texts]))
        if other != text:
            cue = _set_off(draw.choice(_ASIDES[language]), draw)
            said = f"{text[:-1]}{cue} {_lowered(other, language)}"
            yield Example(said, said)
    questions = _short(sentences, r"^[^,]*\w\?$")
    for text, question in islice(zip(texts[::-1], questions, strict=False), count // 12):
        first, second = draw.sample([text, question], 2)
        said = f"{first[:-1]}, {draw.choice(_ASIDES[language])}, {_lowered(second, language)}"
        yield Example(said, said)


def english_forms(sentences: Sequence[str], count: int) -> Iterator[Example]:
    """Times, pounds and addresses, and other things that are written like them."""
    draw = random.Random(0)

    def figures(text: str, span: tuple[int, int], is_time: bool) -> Example:
        hour, minute = draw.randrange(1, 13), draw.randrange(10, 60, 5)
        spelt = f"{in_words(hour)} {in_words(minute)}"
        # Besides a time, only a price is said in two halves.
        may_spell = is_time or text[span[0]] == "$"
        heard = draw.choice([f"{hour}{minute}", f"{hour}.{minute}", *[spelt] * 2 * may_spell])
        typed = f"{hour}:{minute}" if is_time else heard
        return Example(*(text[: span[0]] + each + text[span[1] :] for each in (heard, typed)))

    for text in [text for text in sentences if _TIME.search(text)][:count]:
        yield figures(text, _TIME.search(text).span(), is_time=True)
    other = re.compile(
        r"(?:\b(?:at|by|from|to|around|about|for|is|and) )(\$?[\d.,]{2,}\d)(?![\d:/])"
    )
    for text in [text for text in sentences if other.search(text) and ":" not in text][:count]:
        yield figures(text, other.search(text).span(1), is_time=False)
    for text in sentences:
        if re.search(r"[£$]\d+\b(?![.,]\d| [mb]illion)", text) and draw.random() < 0.5:
            text = text.replace("$", "£")
            yield Example(re.sub(r"£(\d+)", r"\1 pounds", text), text)
    for text in [text for text in sentences if re.search(r"\w@\w+\.\w", text)][:count]:
        name, host = draw.choice(_MAILBOXES.split()), draw.choice(_HOSTS)
        forms = (f"{name} at {host}", f"{name}@{host}")
        yield Example(*(re.sub(r"[\w.-]+@[\w.-]*\w", each, text, count=1) for each in forms))
    noun = re.compile(r" (?:help|support|info|information|sales|jobs|service|orders|contact)\b")
    for found in islice(filter(None, map(noun.search, _short(sentences))), count):
        start = found.string[: found.end()].replace("information", "info")
        yield Example(*[f"{start} at {draw.choice(_HOSTS)}."] * 2)
    place = re.compile(r"(?<=[a-z]) (?:at|on|in|from) (?:the )?\w+(?=[.?!,]| (?:and|for|if|to) )")
    for text in list(filter(place.search, sentences))[: 2 * count]:
        yield Example(*[place.sub(f" at {draw.choice(_HOSTS)}", text, count=1)] * 2)
