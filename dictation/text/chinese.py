"""Writes Chinese in one script. The models mix Simplified and Traditional at random."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from dictation.transcript import Segment

_SIMPLIFIED = "t2s"
# OpenCC's conversions, by the script or the region in a tag such as zh-Hant or zh_TW.UTF-8.
_CONVERSIONS = {"hans": _SIMPLIFIED, "cn": _SIMPLIFIED, "sg": _SIMPLIFIED}
_CONVERSIONS |= {"hant": "s2tw", "tw": "s2tw", "hk": "s2hk", "mo": "s2hk"}
_BY_DEFAULT = {"zh": _SIMPLIFIED, "yue": "s2hk"}


def in_one_script(segment: Segment, *tags: str) -> Segment:
    """Convert to the script of the first of `tags` that names one. Hotwords stay as spelt."""
    if segment.language not in _BY_DEFAULT:
        return segment
    parts = (part for tag in tags for part in re.split(r"[-_.,]", tag.lower())[1:])
    names = (_CONVERSIONS[part] for part in parts if part in _CONVERSIONS)
    convert = _converter(next(names, _BY_DEFAULT[segment.language]))
    # The right character depends on its neighbours, so the text is converted whole.
    letters = list(convert(segment.text))
    if len(letters) != len(segment.text):
        letters = [convert(letter)[0] for letter in segment.text]
    words, end = [], 0
    for word in segment.words:
        start = segment.text.index(word.text, end)
        end = start + len(word.text)
        if word.hotword:
            letters[start:end] = word.text
        words.append(replace(word, text="".join(letters[start:end])))
    return replace(segment, text="".join(letters), words=tuple(words))


@cache
def _converter(name: str) -> Callable[[str], str]:
    from opencc import OpenCC  # late: most people never speak Chinese

    convert: Callable[[str], str] = OpenCC(name).convert
    return convert
