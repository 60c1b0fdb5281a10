"""What hotwords mend, what they break and what they cost."""

import argparse

from benchmarks.contestants import machine
from benchmarks.hotwords import recordings, synthetic, wait

PARTS = ["recordings", "synthetic", "wait"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--folders", nargs="+", default=["english-extra", "modern"])
    parser.add_argument("--every", type=int, default=1, help="use only every nth clip")
    parser.add_argument(
        "--models", nargs="+", default=["parakeet-v3", "whisper-base", "moonshine-tiny"]
    )
    parser.add_argument("--no-peer", action="store_true", help="leave out the usual methods")
    arguments = parser.parse_args()
    print(machine())
    for folder in arguments.folders if "recordings" in arguments.only else ():
        recordings.main(folder, arguments.every, arguments.models, peers=not arguments.no_peer)
    if "synthetic" in arguments.only:
        synthetic.main(arguments.models)
    if "wait" in arguments.only:
        wait.main(arguments.folders[0], arguments.every, arguments.models)


if __name__ == "__main__":
    main()
