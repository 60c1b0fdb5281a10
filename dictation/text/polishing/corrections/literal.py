"""Where a cue is an ordinary word, although dropping it would leave good language too."""

from dictation.text.polishing.corrections import kinds
from dictation.text.polishing.corrections.context import Context, Retraction, same

_MOST_GREETING_WORDS = 5


def is_literal(context: Context, retraction: Retraction) -> bool:
    if context.cue.is_unmistakable:
        return False
    return (
        _is_addressing(context)
        or _ends_in_address(context, retraction)
        or _is_answer(context, retraction)
        or _is_denied(context)
        or _is_reported(context, retraction)
        or _says_it_again(context, retraction)
    )


def _is_addressing(context: Context) -> bool:
    """ "Hi John, sorry, Sarah called", or the same without "Hi"."""
    said, language = context.said, context.language
    if len(said) > _MOST_GREETING_WORDS:
        return False
    names = [kinds.kind_of(said, at, language, opens=len(said) > 1) for at in range(len(said))]
    greets = [word.key in context.grammar.greetings for word in said]
    if any(greets[:2]):
        return names[-1] == kinds.NAME or greets[-1]
    return set(names) == {kinds.NAME}


def _ends_in_address(context: Context, retraction: Retraction) -> bool:
    """ "That was my fault, Peter, sorry, Mary", where the name is not the last of a list."""
    said, start = context.said, retraction.start
    if not (start and said[start - 1].closing) or context.grammar.nouns_are_capitalised:
        return False
    previous, own = (
        kinds.kind_of(said, at, context.language, opens=True) for at in (start - 1, start)
    )
    return own == kinds.NAME and previous != kinds.NAME and not context.is_question


def _is_answer(context: Context, retraction: Retraction) -> bool:
    """ "Chest pain, no. Dyspnea, no" and "Monday, no, Tuesday, yes"."""
    grammar, cue = context.grammar, context.cue_words
    if context.is_question or not all(word.key in grammar.no for word in cue):
        return False
    follows_item = not retraction.start or bool(context.said[retraction.start - 1].closing)
    others = [*context.said, *context.rest]
    has_answers = any(word.key in grammar.yes and word.closing for word in others)
    return (
        follows_item or has_answers or cue[-1].ends_sentence or context.rest[-1].key in grammar.no
    )


def _is_denied(context: Context) -> bool:
    """ "I don't mean Monday, I mean Tuesday" would come to deny Tuesday."""
    return not context.is_question and any(
        word.key in context.grammar.negations for word in context.said
    )


def _is_reported(context: Context, retraction: Retraction) -> bool:
    """ "I said Tuesday, I meant Wednesday" tells of a slip, and makes none."""
    near = context.said[max(retraction.start - 1, 0) : retraction.start + 2]
    return not context.is_question and any(word.key in context.grammar.saying for word in near)


def _says_it_again(context: Context, retraction: Retraction) -> bool:
    """ "We sold 40, actually 40 more than last year" adds to its words, and corrects none."""
    span = context.said[retraction.start : retraction.end]
    is_again = len(context.rest) > len(span) and all(map(same, span, context.rest))
    is_whole = bool(span[-1].closing) and not context.is_function_word(span[-1])
    return is_again and is_whole and context.cue.has_cue_word and not context.is_question
