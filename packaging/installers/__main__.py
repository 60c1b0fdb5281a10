import sys

from dictation.errors import DictationError
from installers import linux, macos, windows
from installers.project import DIST, BuildError

LARGEST_BYTES = 250_000_000
BUILDERS = {
    "deb": linux.build_deb,
    "tar": linux.build_tar,
    "windows": windows.build,
    "macos": macos.build,
}


def main() -> None:
    DIST.mkdir(exist_ok=True)
    try:
        built = BUILDERS[sys.argv[1]]()
    except (BuildError, DictationError) as error:
        sys.exit(f"Error: {error}")
    size = built.stat().st_size
    print(f"{built} ({size / 1e6:.0f} MB)")
    if size > LARGEST_BYTES:
        sys.exit(f"Error: That is over {LARGEST_BYTES / 1e6:.0f} MB. See what pruning.py can drop.")


main()
