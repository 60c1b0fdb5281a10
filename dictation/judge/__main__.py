import sys
from pathlib import Path

from dictation.engines.building.builder import build
from dictation.judge.family import JudgeFamily
from dictation.runtime import Precision

if __name__ == "__main__":
    source, target, precision, _ = sys.argv[1:]
    build(JudgeFamily().plan(Path(source)), Path(target), Precision(precision), encoder_only=False)
