"""What is known for and against a term at a place. Log-probabilities are in nats.

Commonness is on the Zipf scale. A share is a distance for each sound or letter of the longer text.
"""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from dictation.hotwords.classifiers import Features
from dictation.hotwords.proposals import TermProposal
from dictation.hotwords.rivals import Rival, common_medicines, is_medicine, medicines
from dictation.hotwords.sounds.dictionaries import commonness
from dictation.hotwords.sounds.distance import consonants, distance, outline
from dictation.hotwords.sounds.pronouncing import as_spoken
from dictation.hotwords.stretches import Stretch
from dictation.letters import fold

_FAR_BEHIND = -15.0
_ENDING = re.compile("'?s?'?$")


class Context(NamedTuple):
    """What holds for a whole reading."""

    language: str
    is_transducer: bool
    usual_log_prob: float
    """The mean for a token. It is low in noise, in a strong accent and from a small model."""


def of_stretch(stretch: Stretch, context: Context) -> Features:
    """Whether the model's words look like a mistake."""
    words, language = stretch.words, context.language
    common = [_commonness(word, language) for word in words]
    # German gives every noun a capital, so there only a rare word's says that it is a name.
    capitals = [
        word[0].isupper() and word != "I" and (language != "de" or zipf < 3)
        for word, zipf in zip(words, common, strict=True)
    ]
    return {
        "doubt": _doubt(stretch.log_prob),
        "doubt of the surer end": _doubt(max(stretch.log_probs[0], stretch.log_probs[-1])),
        "usual doubt": _doubt(context.usual_log_prob),
        "heard: commonness": min(common),
        "heard: commonness of the commoner end": max(common[0], common[-1]),
        "heard: is no word": min(common) == 0,
        "heard: words": len(words),
        "heard: letters": math.log(len(stretch.text)),
        "heard: is a name": any(capitals[stretch.opens_sentence :]),
        "heard: is a medicine": stretch.text.lower() in medicines(),
        "opens a sentence": stretch.opens_sentence,
        "sounds are known": bool(as_spoken(stretch.text, language)),
        "is English": language == "en",
        "is a transducer": context.is_transducer,
    }


def of_proposal(
    proposal: TermProposal, context: Context, best_support: float, padding: float
) -> Features:
    """How like the model's words the term is, with no run of the model.

    `padding` is how much nearer the same term is to an overlapping stretch.
    """
    stretch, hotword, spelling, sounds, apart, _ = proposal
    heard, letters = as_spoken(stretch.text, context.language) if sounds else "", fold(stretch.text)
    bare, bare_term = letters.replace(" ", ""), spelling.replace(" ", "")
    spelt_apart = Levenshtein.normalized_distance(bare, bare_term)
    if not sounds:  # words that sound the same may then share no letter, and only lengths tell
        apart, spelt_apart = abs(len(bare) - len(bare_term)), 0.0
    hard, hard_term = consonants(heard), consonants(sounds)
    return {
        "support at best": best_support,
        "distance": apart,
        "distance, near 0": math.log(0.2 + apart),
        "distance share": apart / max(len(heard), len(sounds)) if sounds else 0.0,
        "distance of consonants": distance(hard, hard_term),
        "distance of first sounds": distance(heard[:1], sounds[:1]),
        "distance of last sounds": distance(heard[-1:], sounds[-1:]),
        "distance share of letters": spelt_apart,
        "surplus sounds heard": len(outline(heard)) - len(outline(sounds)),
        "padding": padding,
        "has the same letters": bare == bare_term,
        "is another form of the word": (
            bare != bare_term and _ENDING.sub("", bare) == _ENDING.sub("", bare_term)
        ),
        "term: commonness": _commonness(spelling, context.language),
        "term: words": spelling.count(" ") + 1,
        "term: letters": math.log(len(spelling)),
        "term: is a name": not hotword.term.islower(),
        "term: is a medicine": is_medicine(proposal),
        "term: is said unlike its spelling": (
            distance(as_spoken(spelling, context.language), sounds) / len(sounds) if sounds else 0.0
        ),
    }


def of_support(proposal: TermProposal, support: float, among: int) -> Features:
    """`support` is by how much the model prefers the term to its own words: seldom above 0."""
    return {
        "support": support,
        "support for each letter": support / len(proposal.spelling),
        "support, near 0": -math.log(1 - min(support, 0.0)),
        "terms listed": math.log(among),
    }


def of_rival(
    kind: str, proposal: TermProposal, rival: Rival | None, lead_in_support: float
) -> Features:
    """No rival counts as one that is far behind."""
    if rival is None:
        values = (-1.5, -0.2, _FAR_BEHIND, 0.0)
    else:
        values = (
            proposal.distance - rival.distance,
            max(
                -0.2, proposal.distance / len(proposal.sounds) - rival.distance / len(rival.sounds)
            ),
            max(_FAR_BEHIND, lead_in_support),
            max(commonness(rival.word), 2.0 * (rival.word in common_medicines())),
        )
    names = ("lead in distance", "lead in share", "lead in support", "commonness")
    return {f"{kind}: {name}": value for name, value in zip(names, values, strict=True)}


def _doubt(log_prob: float) -> float:
    """On a scale that tells a very sure word from a sure one."""
    return math.log(0.01 - min(log_prob, 0.0))


@lru_cache(maxsize=4096)
def _commonness(text: str, language: str) -> float:
    """That of its rarest word."""
    return min((commonness(word, language) for word in fold(text).split()), default=0.0)
