"""False findings and power, by simulation: seeds, folds, the results table, margins and planned sample sizes.

python benchmarks/stats_error_rates.py [seeds] [folds] [table] [margin] [power] [--runs 100]
"""

import argparse

import numpy as np
import pandas as pd

from oneaway.stats import compare, power

random = np.random.default_rng(0)


def show(title, runs, trial):
    """`trial` returns one outcome, or several."""
    rates = np.atleast_1d(np.mean([trial() for _ in range(runs)], axis=0))
    print(f"| {title} | {' | '.join(f'{rate:.1%}' for rate in rates)} |", flush=True)


def differs(table, **options):
    return compare(table, **options).pairs[0].significant


def seeds(runs):
    """Equal means; then a difference of three standard deviations between runs."""
    for count, spread in ((3, 1), (4, 1), (5, 1), (3, 3), (5, 3)):

        def trial(count=count, spread=spread):
            a, b = random.normal(size=(2, count)) * [[1], [spread]]
            gaps = (0, 3 * np.sqrt((1 + spread**2) / 2))
            return [differs({"seed": range(count), "a": a + gap, "b": b}) for gap in gaps]

        show(f"{count} seeds" + ", one model 3 times as noisy" * (spread > 1), runs, trial)


def folds(runs):
    """10 x 10-fold cross-validation of real learners, on 300 fresh rows each time.

    Each learner sees its own five of ten equally useful features, so the two are equally good. For the power,
    the first one's features are half as strong again. The last figure takes folds for items.
    """
    from sklearn.model_selection import RepeatedStratifiedKFold
    from sklearn.naive_bayes import GaussianNB
    from sklearn.tree import DecisionTreeClassifier

    for learner in (GaussianNB(), DecisionTreeClassifier(random_state=0)):

        def trial(learner=learner):
            classes, noise = np.arange(300) % 2, random.normal(size=(2, 300, 5))
            splits = list(
                RepeatedStratifiedKFold(n_splits=10, n_repeats=10, random_state=0).split(noise[0], classes)
            )

            def scores(side, strength):
                x = noise[side] + strength * classes[:, None]
                return [
                    np.mean(learner.fit(x[train], classes[train]).predict(x[test]) == classes[test])
                    for train, test in splits
                ]

            equal = {
                "repeat": np.arange(100) // 10,
                "fold": np.arange(100) % 10,
                "a": scores(0, 0.6),
                "b": scores(1, 0.6),
            }
            return (
                differs(equal),
                differs(equal | {"a": scores(0, 0.9)}),
                differs({name: equal[name] for name in "ab"}),
            )

        show(f"10 x 10 folds, {type(learner).__name__}", max(runs // 5, 1), trial)


def table(runs):
    """Five equally good models on eight tasks: is any of them not bold somewhere?"""
    tasks = np.arange(8)

    def items(binary):
        values = random.normal(size=(800, 1)) + random.normal(size=(800, 5))
        return (
            pd.DataFrame(values > 0 if binary else values)
            .add_prefix("m")
            .assign(task=tasks.repeat(100), item=range(800))
        )

    def trained(scales, count):
        values = (10 + random.normal(size=(8 * count, 5))) * np.repeat(scales, count)[:, None]
        return (
            pd.DataFrame(values)
            .add_prefix("m")
            .assign(task=tasks.repeat(count), seed=np.tile(range(count), 8))
        )

    def accuracies():
        return pd.DataFrame(
            {
                "model": np.tile(list("abcde"), 8),
                "task": tasks.repeat(5),
                "acc": random.binomial(200, 0.7, 40) / 200,
                "n": 200,
            }
        )

    kinds = {
        "100 items a task, 0/1": lambda: items(True),
        "100 items a task, continuous": lambda: items(False),
        "3 seeds": lambda: trained(np.ones(8), 3),
        "5 seeds, on different scales": lambda: trained(3.0**tasks, 5),
        "accuracy and n": accuracies,
    }
    for title, make in kinds.items():

        def trial(make=make):
            found = compare(make(), by="task")
            return any(len(own.best) < 5 for own in (*found.by.values(), found.overall))

        show(title, runs, trial)


def right_or_wrong(n, only_a, only_b):
    kinds = random.choice(3, n, p=[only_a, only_b, 1 - only_a - only_b])
    both = (kinds == 2) & (random.random(n) < 0.7)
    return {"a": (kinds == 0) | both, "b": (kinds == 1) | both}


def margin(runs):
    """The true difference is the margin, where a false finding is likeliest; then it is 0."""
    kinds = {
        "200 continuous items": (
            0.3,
            lambda gap: {"a": random.normal(gap, 1, 200), "b": random.normal(size=200)},
        ),
        "1,000 0/1 items, 10% disagreeing": (
            0.03,
            lambda gap: right_or_wrong(1000, 0.05 + gap / 2, 0.05 - gap / 2),
        ),
        "150 0/1 items, a near copy": (0.03, lambda gap: right_or_wrong(150, gap, 0)),
        "5 seeds": (
            2,
            lambda gap: {"seed": range(5), "a": random.normal(gap, 1, 5), "b": random.normal(size=5)},
        ),
        "accuracy and n = 1,000": (
            0.06,
            lambda gap: {
                "model": ["a", "b"],
                "acc": random.binomial(1000, [0.8 + gap, 0.8]) / 1000,
                "n": [1000] * 2,
            },
        ),
    }
    for title, (size, make) in kinds.items():
        show(
            title,
            runs,
            lambda size=size, make=make: [
                compare(make(gap), margin=size).pairs[0].equivalent for gap in (size, 0)
            ],
        )


def planned(runs):
    """How often does `compare` find the difference, with the n that `power` asks for?"""

    def paired(n, gap):
        base = random.normal(size=n)
        return differs({"a": base + random.normal(gap, 1, n), "b": base})

    def unrelated(n, gap, **options):
        return differs({"a": random.random(n) < 0.7 + gap, "b": random.random(n) < 0.7}, **options)

    kinds = [
        ({"difference": 0.2, "sd": 1}, paired),
        ({"difference": 0.7, "sd": 1}, paired),
        ({"n": 7, "sd": 1}, paired),
        (
            {"n": 4, "sd": 1, "unpaired": True},
            lambda n, gap: differs(
                {"seed": range(n), "a": random.normal(gap, 1, n), "b": random.normal(size=n)}
            ),
        ),
        (
            {"difference": 0.5, "sd": 1, "unpaired": True},
            lambda n, gap: differs(
                {"a": random.normal(gap, 1, n), "b": random.normal(size=n)}, unpaired=True
            ),
        ),
        ({"difference": 0.05, "accuracy": 0.7}, unrelated),
        (
            {"difference": 0.1, "accuracy": 0.7, "unpaired": True},
            lambda n, gap: unrelated(n, gap, unpaired=True),
        ),
        (
            {"difference": 0.04, "accuracy": 0.7, "disagreement": 0.06},
            lambda n, gap: differs(right_or_wrong(n, 0.05, 0.01)),
        ),
    ]
    for options, trial in kinds:
        plan = power(**options)
        title = " ".join(f"--{name}" + f" {value}" * (value is not True) for name, value in options.items())
        show(f"`{title}` | {plan.n:,}", runs, lambda plan=plan, trial=trial: trial(plan.n, plan.difference))


if __name__ == "__main__":
    parts = {"seeds": seeds, "folds": folds, "table": table, "margin": margin, "power": planned}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--runs", type=int, default=100)
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        print(f"\n{name}: {parts[name].__doc__.splitlines()[0]}")
        random = np.random.default_rng(0)
        parts[name](arguments.runs)
