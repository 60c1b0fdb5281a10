import argparse
import sys

from dictation.errors import DictationError
from dictation.models.catalogue import BEST_MODEL, DEFAULT_MODEL, JUDGE
from installers import linux, macos, models, windows
from installers.project import DIST, BuildError

LARGEST_BYTES = 1_000_000_000
"""Unless further models are asked for."""
BUILDERS = {
    "deb": linux.build_deb,
    "tar": linux.build_tar,
    "windows": windows.build,
    "macos": macos.build,
}


def main() -> None:
    parser = argparse.ArgumentParser("packaging/build")
    parser.add_argument("kind", choices=BUILDERS)
    parser.add_argument("--small", action="store_true", help=f"leave {BEST_MODEL} out")
    parser.add_argument(
        "--model",
        action="append",
        default=[],
        choices=models.BUNDLABLE,
        help="put this model inside too",
    )
    arguments = parser.parse_args()
    DIST.mkdir(exist_ok=True)
    inside = [DEFAULT_MODEL, JUDGE, *([] if arguments.small else [BEST_MODEL]), *arguments.model]
    try:
        built = BUILDERS[arguments.kind](list(dict.fromkeys(inside)))
    except (BuildError, DictationError) as error:
        sys.exit(f"Error: {error}")
    size = built.stat().st_size
    print(f"{built} ({size / 1e6:.0f} MB)")
    if size > LARGEST_BYTES and not arguments.model:
        sys.exit(f"Error: That is over {LARGEST_BYTES / 1e6:.0f} MB. See what pruning.py can drop.")


main()
