"""Fits the classifiers that decide on hotwords, and writes assets/hotword-weights.json.

Usage: python -m scripts.fit_hotwords FOLDER, with Common Voice as benchmarks/hotwords/samples.py
describes it. That module also keeps the benchmark's speakers and terms out. The first run takes
about an hour on one core; what the models said is kept in .cache, so later ones take minutes.

Each is fitted on the cases that the ones before it let through.
"""

import argparse
import json
import math
import random
import re
from collections.abc import Sequence
from pathlib import Path

import lightgbm
import numpy as np
import torch

from benchmarks.hotwords.cases import Example, TrainingSet
from benchmarks.hotwords.samples import training_samples
from dictation.hotwords import classifiers

HIDDEN = 16
STEPS = 600
DECAY = 4e-3
MOST_WRONG = 40_000
TREES = 250
BOOSTING = {
    "objective": "binary",
    "num_leaves": 16,
    "learning_rate": 0.07,
    "min_sum_hessian_in_leaf": 5,
    "lambda_l2": 10,
    "feature_fraction": 0.5,
    "max_bin": 63,
    "num_threads": 1,
    "verbose": -1,
}
# More of these never counts against a term, and more of those never for it.
FOR = re.compile("^support")
AGAINST = re.compile("^distance|^rival .* lead|padding|terms listed|heard: is a medicine")
# Of the misheard terms that come to a step, the share that it must let through.
KEPT = {"look up": 0.98, "search": 0.8, "score": 0.985}
# How many terms may be missed rather than one be written wrongly.
WRONG_TERM, WRONG_MEDICINE = 1, 3


def sign_of(feature: str) -> int:
    return bool(FOR.search(feature)) - bool(AGAINST.search(feature))


def fit_trees(examples: Sequence[Example]) -> dict:
    def nested(node: dict) -> list | float:
        if "leaf_value" in node:
            return round(node["leaf_value"], 3)
        children = (nested(node[side]) for side in ("left_child", "right_child"))
        return [node["split_feature"], round(node["threshold"], 4), *children]

    names = list(examples[0].features)
    values = np.array([[each.features[name] for name in names] for each in examples], float)
    truth, weights = np.array([(each.is_right, each.weight) for each in examples]).T
    settings = BOOSTING | {"monotone_constraints": list(map(sign_of, names))}
    model = lightgbm.train(settings, lightgbm.Dataset(values, truth, weight=weights), TREES)
    trees = [nested(each["tree_structure"]) for each in model.dump_model()["tree_info"]]
    costs = {"write": WRONG_TERM, "write a medicine": WRONG_MEDICINE}
    bars = {each: round(math.log(cost), 2) for each, cost in costs.items()}
    return {"features": names, "bars": bars, "trees": trees}


def fit_network(examples: Sequence[Example]) -> dict:
    examples = thinned(examples)
    names = list(examples[0].features)
    values = np.array([[each.features[name] for name in names] for each in examples], np.float32)
    least, most = np.quantile(values, [0.001, 0.999], axis=0, method="nearest")
    values = values.clip(least, most)
    mean, spread = values.mean(axis=0), values.std(axis=0) + 1e-3
    inputs = torch.tensor((values - mean) / spread)
    truth = torch.tensor([float(each.is_right) for each in examples])
    weights = torch.tensor([each.weight for each in examples])
    signs = torch.tensor([[sign_of(name)] for name in names])

    torch.manual_seed(0)
    first, second = torch.nn.Linear(len(names), HIDDEN), torch.nn.Linear(HIDDEN, 1)
    direct = torch.zeros(len(names), requires_grad=True)
    optimiser = torch.optim.Adam([*first.parameters(), *second.parameters(), direct], lr=0.05)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for _ in range(STEPS):
        odds = inputs @ direct + second(torch.tanh(first(inputs)))[:, 0]
        loss = torch.nn.functional.binary_cross_entropy_with_logits(
            odds, truth, weights, reduction="sum"
        )
        size = first.weight.square().sum() + second.weight.square().sum()
        size = size + direct.square().sum() / 10
        optimiser.zero_grad()
        (loss / (weights * truth).sum() + DECAY * size).backward()
        optimiser.step()
        schedule.step()
        with torch.no_grad():
            first.weight *= first.weight * signs.T >= 0
            direct *= direct * signs[:, 0] >= 0
            second.weight.clamp_(min=0)

    scaled = first.weight.detach().numpy().T / spread[:, None]
    slopes = direct.detach().numpy() / spread
    return {
        "features": {
            name: {"range": rounded([low, high]), "direct": slope, "weights": rounded(own)}
            for name, low, high, slope, own in zip(
                names, least, most, rounded(slopes), scaled, strict=True
            )
        },
        "biases": rounded(first.bias.detach().numpy() - mean @ scaled),
        "output": rounded(second.weight.detach().numpy()[0]),
        "offset": round(second.bias.item() - float(mean @ slopes), 4),
        "bars": {},
    }


def thinned(examples: Sequence[Example]) -> list[Example]:
    """Some of the wrong ones, each weighed for those that are left out."""
    step = math.ceil(sum(not each.is_right for each in examples) / MOST_WRONG)
    chance = random.Random(0)
    return [
        each if each.is_right else each._replace(weight=each.weight * step)
        for each in examples
        if each.is_right or chance.random() < 1 / step
    ]


def rounded(values: Sequence[float]) -> list[float]:
    return [round(float(each), 4) + 0.0 for each in values]


def bar_that_keeps(share: float, fitted: dict, examples: Sequence[Example]) -> float:
    right = [each.features for each in examples if each.is_right]
    return round(float(np.quantile(classifiers.Network(fitted).log_odds(right), 1 - share)), 2)


def save(fitted: dict) -> None:
    text = json.dumps(fitted).replace("}, ", "},\n").replace('{"features": {', '\n{"features": {\n')
    classifiers.WEIGHTS.write_text(text.replace("]], [", "]],\n[") + "\n")
    classifiers.classifiers.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only-decision", action="store_true", help="keep the two networks")
    arguments = parser.parse_args()
    cases = TrainingSet(training_samples(arguments.folder))
    fitted = json.loads(classifiers.WEIGHTS.read_bytes())
    screens = (
        ("stretch", cases.stretches, ("look up", "search")),
        ("proposal", cases.proposals, ("score",)),
    )
    for name, gather, purposes in () if arguments.only_decision else screens:
        own = fitted[name] = fit_network(examples := gather())
        own["bars"] = {each: bar_that_keeps(KEPT[each], own, examples) for each in purposes}
        save(fitted)
    save(fitted | {"decision": fit_trees(cases.decisions())})


if __name__ == "__main__":
    main()
