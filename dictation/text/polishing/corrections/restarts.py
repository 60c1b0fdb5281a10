"""Corrections that give up the whole sentence or question, and begin it again."""

from collections.abc import Iterator, Sequence

from dictation.text.polishing.corrections.context import Context, same
from dictation.text.polishing.corrections.cues import SURE

_FALSE_START_WORDS = 3


def restarts(context: Context) -> Iterator[tuple[int, int]]:
    """The points of each match, and where in `context.said` it retracts from."""
    yield from _new_questions(context)
    if context.is_whole and (points := _new_sentence(context)) is not None:
        yield points, 0


def _new_questions(context: Context) -> Iterator[tuple[int, int]]:
    """For a repair that asks anew: "When did, no, who did it?"."""
    grammar, said, repair = context.grammar, context.said, context.rest
    asks_at = context.question_word(repair)
    if asks_at is None or said[-1].closing == ".":
        return
    asked = [at for at, word in enumerate(said) if word.key in grammar.question_words]
    following = [word.key for word in repair[asks_at + 1 :]]
    is_clause = not (grammar.pronouns | grammar.articles).isdisjoint(following[:1])
    if is_clause and context.cue.points < SURE:
        return  # "when it rains" asks nothing
    if asked and asked[-1] == len(said) - 1 and not asks_at:
        yield 3 if len(said) <= 2 else 2, asked[-1]
        return
    is_whole_question = not grammar.auxiliaries.isdisjoint(following) or len(following) > 3
    opens = context.question_word(said) is not None
    if opens and context.is_whole and (is_whole_question or len(said) <= len(repair)):
        yield _abandonment(context, following), 0
    elif asked and len(said) - asked[-1] <= len(repair):
        has_preposition = asks_at and said[asked[-1] - 1].key in grammar.prepositions
        yield 2 if context.is_question else 0, max(asked[-1] - has_preposition, 0)
    elif context.is_whole and context.is_question and is_whole_question and not opens:
        yield 1 + (following[0] in grammar.auxiliaries), 0


def _abandonment(context: Context, after_question_word: Sequence[str]) -> int:
    """How plainly a question was given up for the one that follows."""
    auxiliaries, said = context.grammar.auxiliaries, context.said
    if said[-1].ends_sentence:
        named = {word.key for word in said if not context.is_function_word(word)}
        return 2 if named.isdisjoint(word.key for word in context.rest) else 3
    if len(said) == 2 and said[-1].key in auxiliaries and not said[-1].closing:
        return 4
    asks = context.rest[-1].closing.endswith("?")
    if len(said) <= _FALSE_START_WORDS and (context.is_function_word(said[-1]) or asks):
        return 3
    return 2 + (context.cue.has_cue_word and not auxiliaries.isdisjoint(after_question_word[:1]))


def _asks_again(context: Context) -> bool:
    """For a whole new question with its question word late: "..., no wait, it flows where?"."""
    grammar, rest = context.grammar, context.rest
    if not (context.is_question and context.cue.points >= 2 and rest[-1].closing.endswith("?")):
        return False
    has_asked = any(word.key in grammar.question_words for word in context.said)
    asks = rest[-1].key in grammar.question_words or any(
        word.key in grammar.question_words
        and before.key not in grammar.conjunctions
        and (before.closing or word.key not in grammar.relatives)
        and after.key not in grammar.pronouns | grammar.articles
        for before, word, after in zip(rest, rest[1:], rest[2:], strict=False)
    )
    return has_asked and asks and len(rest) > 4


def _new_sentence(context: Context) -> int | None:
    """For a repair that begins the whole sentence again."""
    grammar, said, repair = context.grammar, context.said, context.rest
    if _asks_again(context):
        return 3
    shared = next(
        (at for at, pair in enumerate(zip(said, repair, strict=False)) if not same(*pair)),
        min(len(said), len(repair)),
    )
    if shared >= 2 and len(repair) >= len(said) - 1:
        return (shared > 2) + (context.is_question or shared == len(said))
    # Nothing is lost with a few words that say nothing yet: "When does, no wait, the end is".
    says_nothing = len(said) <= _FALSE_START_WORDS and all(map(context.is_function_word, said))
    has_subject = repair[0].key in grammar.pronouns
    has_verb = any(word.key in grammar.auxiliaries for word in repair[1:])
    if says_nothing and said[-1].key not in grammar.articles and (has_subject or has_verb):
        return int(context.is_question) if len(repair) > len(said) else None
    return None
