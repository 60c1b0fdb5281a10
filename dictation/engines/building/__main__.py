import sys
from pathlib import Path

from dictation.engines.building.builder import build
from dictation.engines.registry import family_of
from dictation.runtime import Precision

if __name__ == "__main__":
    source, target, precision, parts = sys.argv[1:]
    plan = family_of(Path(source)).plan(Path(source))
    build(plan, Path(target), Precision(precision), encoder_only=parts == "encoder")
