"""How many words the editor marks as doubtful, and how many of the wrong ones are among them.

Usage: python -m benchmarks.doubt MODEL...
"""

import sys
from collections.abc import Iterator

import jiwer

from benchmarks.corpus import Clip, clips, normalise
from dictation import Transcriber, Word
from dictation.text.recording import is_doubtful


def _judged(transcriber: Transcriber, clip: Clip) -> Iterator[tuple[Word, bool]]:
    """Each word, and whether it is wrong. Numbers are left out: they have many spellings."""
    words = [word for each in transcriber.transcribe(clip.path).segments for word in each.words]
    parts = [(word, text) for word in words for text in normalise(word.text).split()]
    compared = jiwer.process_words(normalise(clip.text), " ".join(text for _, text in parts))
    for chunk in compared.alignments[0]:
        for word, text in parts[chunk.hyp_start_idx : chunk.hyp_end_idx]:
            if text.isalpha():
                yield word, chunk.type != "equal"


def main() -> None:
    print("| Model | Words | Marked | Wrong words that are marked | Marked that are wrong |")
    print("|---|---|---|---|---|")
    for model in sys.argv[1:]:
        transcriber = Transcriber(model, language="en")
        judged = [each for clip in clips("modern")[::4] for each in _judged(transcriber, clip)]
        marked = [is_wrong for word, is_wrong in judged if is_doubtful(word)]
        wrong = sum(is_wrong for _, is_wrong in judged)
        print(
            f"| {model} | {len(judged)} | {len(marked) / len(judged):.0%} "
            f"| {sum(marked)} of {wrong} | {sum(marked)} of {len(marked)} |"
        )


if __name__ == "__main__":
    main()
