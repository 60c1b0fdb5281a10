import sys
from pathlib import Path

import numpy as np

from dictation.engines.building import moonshine, whisper
from dictation.engines.building.builder import GraphBuilder, Plan
from dictation.engines.conversion import DECODER, EMBEDDINGS, ENCODER
from dictation.runtime import Precision


def build(plan: Plan, target: Path, precision: Precision, encoder_only: bool) -> None:
    graph = GraphBuilder(plan.weight, precision, target / ENCODER)
    plan.encoder(graph)
    graph.save()
    if encoder_only:
        return
    graph = GraphBuilder(plan.weight, precision, target / DECODER)
    plan.decoder(graph)
    graph.save()
    # Outside the graph the table can be mapped, and only the rows in use take memory.
    kind = np.float32 if precision is Precision.FLOAT else np.float16
    np.save(target / EMBEDDINGS, plan.weight("decoder.embed_tokens.weight").astype(kind))


if __name__ == "__main__":
    family, source, target, precision, parts = sys.argv[1:]
    plan = (whisper.plan if family == "whisper" else moonshine.plan)(Path(source))
    build(plan, Path(target), Precision(precision), encoder_only=parts == "encoder")
