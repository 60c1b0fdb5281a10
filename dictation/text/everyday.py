"""How common a word is in a language, from the wordfreq library's lists."""

from functools import lru_cache

# These cover "will", "mark" and "apple", but not "swift" or "python".
_EVERYDAY_WORDS = 5000
_LIST_NAMES = {"hr": "sh", "bs": "sh", "sr": "sh", "no": "nb", "nn": "nb", "tl": "fil"}


def is_everyday(word: str, language: str) -> bool:
    """A language that has no list is judged by the English one, for the terms that it borrows."""
    ranks = word_ranks(language) or word_ranks("en")
    return ranks.get(word.casefold(), _EVERYDAY_WORDS) < _EVERYDAY_WORDS


@lru_cache(maxsize=4)
def word_ranks(language: str) -> dict[str, int]:
    """The case-folded words that come at least once in a million, the commonest at 0.

    Empty if there is no list for the language.
    """
    import wordfreq  # late: it takes a fifth of a second

    path = wordfreq.available_languages("small").get(_LIST_NAMES.get(language, language))
    words = (
        (word for equally_common in wordfreq.read_cBpack(path) for word in equally_common)
        if path
        else ()
    )
    return {word: rank for rank, word in enumerate(words)}
