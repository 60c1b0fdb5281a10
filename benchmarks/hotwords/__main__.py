"""What hotwords mend, what they break and what they cost, on speech that is held out."""

import argparse
from pathlib import Path

from benchmarks.contestants import machine
from benchmarks.hotwords import recordings, samples, synthetic, wait

PARTS = ["recordings", "languages", "synthetic", "wait"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--common-voice", type=Path, help="the folder that samples.py describes")
    parser.add_argument("--every", type=int, default=1, help="use only every nth clip")
    parser.add_argument(
        "--models", nargs="+", default=["parakeet-v3", "whisper-base", "moonshine-tiny"]
    )
    parser.add_argument("--no-peer", action="store_true", help="leave out the usual methods")
    arguments = parser.parse_args()
    root, every, models = arguments.common_voice, arguments.every, arguments.models
    print(machine())
    if "recordings" in arguments.only:
        sets = {"english-extra": samples.shared("english-extra")}
        if root:
            sets["Common Voice"] = samples.english_voices(root, held_out=True)
        for title, clips in sets.items():
            recordings.main(title, clips[::every], models, peers=not arguments.no_peer)
    if "languages" in arguments.only and root:
        clips = [
            each for code in samples.TEST_LANGUAGES for each in samples.common_voice(root, code)
        ]
        knowing = [model for model in models if not model.startswith("moonshine")]
        recordings.main("German, French and Spanish", clips[::every], knowing, peers=False)
    if "synthetic" in arguments.only:
        synthetic.main(models, every)
    if "wait" in arguments.only:
        wait.main("english-extra", every, models)


if __name__ == "__main__":
    main()
