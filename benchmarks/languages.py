"""Other languages, with the language detected, and spontaneous speech, beside faster-whisper."""

from benchmarks import tables
from benchmarks.contestants import faster_whisper_model
from benchmarks.corpus import Clip, clips, mixed_error_rate
from dictation import Transcriber

Heard = tuple[str | None, str]
"""The language and the text."""


def _peer(clip: Clip, language: str | None) -> Heard:
    segments, info = faster_whisper_model().transcribe(
        clip.audio, language=language, beam_size=1, temperature=0, without_timestamps=True
    )
    return info.language, " ".join(segment.text for segment in segments)


def _print_row(title: str, results: list[tuple[Clip, Heard, Heard]]) -> None:
    cells = []
    for side in (1, 2):
        right = sum(result[side][0] == result[0].language for result in results)
        cells.append(f"{100 * right / len(results):.1f}")
    scored = [result for result in results if result[0].text]
    for side in (1, 2):
        texts = [result[side][1] for result in scored]
        cells.append(f"{mixed_error_rate([r[0] for r in scored], texts):.1f}" if scored else "")
    tables.row(title, len(results), *cells)


def main() -> None:
    columns = ("Speech", "Clips", "Detected %", "Peer", "Errors %", "Peer")
    tables.heading("whisper-base; Chinese and Japanese are scored by character", *columns)
    for folder, language in (("multilingual", None), ("spontaneous", "en")):
        ours = Transcriber("whisper-base", language=language or "auto")
        results = []
        for clip in clips(folder):
            transcript = ours.transcribe(clip.audio)
            results.append((clip, (transcript.language, transcript.text), _peer(clip, language)))
        for code in sorted({clip.language for clip, _, _ in results} - {language}):
            _print_row(code, [result for result in results if result[0].language == code])
        _print_row(f"All of {folder}", results)


if __name__ == "__main__":
    main()
