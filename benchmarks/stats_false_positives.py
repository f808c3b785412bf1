"""How often is a difference reported between models whose true means are equal?

python benchmarks/stats_false_positives.py [--runs 200] [--seed 0]
"""

import argparse

import numpy as np
import pandas as pd

from oneaway.stats import compare

ITEMS = 200
BETTER = "better"  # the one model that really differs, where a scenario has one


def table(scores, binary, better=False):
    """Items × models. 0/1 scores are the continuous ones cut at 0."""
    names = [f"m{i}" for i in range(scores.shape[1] - better)] + [BETTER] * better
    return pd.DataFrame((scores > 0) * 1.0 if binary else scores, columns=names)


def alike(random, models):
    """Each item has a difficulty that the models share."""
    return random.normal(size=(ITEMS, 1)) + random.normal(size=(ITEMS, models))


def ten_equal(random, binary):
    return table(alike(random, 10), binary)


def one_far_better(random, binary):
    return table(alike(random, 3) + np.array([0, 0, 4]), binary, better=True)


def near_copies(random, binary):
    """Four variants of one model, which differ on a tenth of the items, and an unrelated equal."""
    scores = alike(random, 6)
    copies = np.where(random.random((ITEMS, 4)) < 0.1, scores[:, 2:], scores[:, :1])
    return table(np.column_stack([scores[:, 1], copies]), binary)


def different_skew(random, binary):
    """A 0/1 score's mean fixes its skew, so there the models' chances on each item are what is skewed."""
    if binary:
        chances = np.column_stack(
            [random.beta(0.3, 0.7, ITEMS), np.full(ITEMS, 0.3), 0.35 - 0.35 * random.beta(0.5, 3, ITEMS)]
        )
        return table(chances - random.random((ITEMS, 3)), binary)
    right, left = random.exponential(size=(2, ITEMS)) - 1
    return table(np.column_stack([right, random.normal(size=ITEMS), -left]), binary)


def noisy_seeds(random, binary):
    """Three methods, each trained five times; a run's luck moves all of its scores."""
    runs = (alike(random, 15) + random.normal(0, 0.2, 15)).reshape(ITEMS * 5, 3)
    items, seeds = np.divmod(np.arange(ITEMS * 5), 5)
    return table(runs, binary).assign(item=items, seed=seeds)


def heavy_tail(random, binary, items=ITEMS):
    """Past what a test of means can promise: log-normal scores (skewness 6.2) against normal ones."""
    skewed = random.lognormal(size=items) - np.exp(0.5)
    return table(np.column_stack([skewed, random.normal(size=items)]), binary)


def heavy_tail_on_30_items(random, binary):
    return heavy_tail(random, binary, items=30)


SCENARIOS = [
    (scenario, binary)
    for scenario in (ten_equal, one_far_better, near_copies, different_skew, noisy_seeds)
    for binary in (False, True)
]


def splits_equals(result):
    return any(pair.significant for pair in result.pairs if BETTER not in (pair.a, pair.b))


def best_beats_baseline(result):
    """The habit of many papers: test only the best of the candidates, without correction."""
    best = next(model.name for model in result.models if model.name not in ("m0", BETTER))
    pair = result.pair(best, "m0")
    return pair.p_value <= 0.05 and pair.difference > 0


def false_positive_rates(scenario, binary, runs, seed, rivals=True):
    """The default's rate, then those of Conover and of the uncorrected habit, which average seeds away."""
    random, found = np.random.default_rng(seed), []
    for run in range(runs):
        scores = scenario(random, binary)
        default = compare(scores, seed=seed)
        found.append([splits_equals(default)])
        if rivals:
            averaged = scores.drop(columns="seed").groupby("item").mean() if "seed" in scores else scores
            plain = default if averaged is scores else compare(averaged, seed=seed)
            found[run] += [splits_equals(compare(averaged, test="conover")), best_beats_baseline(plain)]
    return np.mean(found, axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print(
        f"{options.runs} runs of {ITEMS} items; "
        f"one standard error at 5% is {(0.0475 / options.runs) ** 0.5:.1%}\n"
    )
    print("| Scenario | Scores | Default | Conover | Best against baseline, uncorrected |")
    print("| --- | --- | ---: | ---: | ---: |")
    for scenario, binary in [*SCENARIOS, (heavy_tail, False), (heavy_tail_on_30_items, False)]:
        rates = false_positive_rates(scenario, binary, options.runs, options.seed)
        cells = [scenario.__name__.replace("_", " "), "0/1" if binary else "continuous"]
        print(f"| {' | '.join(cells + [f'{rate:.1%}' for rate in rates])} |", flush=True)


if __name__ == "__main__":
    main()
