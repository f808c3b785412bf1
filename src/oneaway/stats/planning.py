"""`power`: how many items or seeds a difference needs, or what a given number can detect."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from oneaway.stats.comparison import compare
from oneaway.stats.display.document import Document, Printable, decimals_for, number
from oneaway.stats.errors import StatsError, check_alpha, counted, option
from oneaway.stats.inference import sensitivity
from oneaway.stats.inputs.sources import Source

MOST_ITEMS = 10**9


@dataclass(frozen=True, repr=False)
class Power(Printable):
    n: int  # for each model, if unpaired
    difference: float
    power: float  # what `n` achieves, which is at least what was asked for
    alpha: float
    unit: str
    test: str  # that `compare` then runs
    sd: float | None
    verdict: str
    read_as: str | None
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"notes": list(self.notes)}

    def _document(self, full: bool) -> Document:
        return [
            *[f"Read as: {self.read_as}"] * bool(self.read_as),
            self.verdict,
            *(f"Note: {note}" for note in self.notes),
        ]


@dataclass
class _Model:
    """What is assumed about the scores."""

    chance: Callable[[int, float], float]  # of finding that difference with that many items
    test: str
    unit: str
    note: str
    sd: float | None = None
    largest: float = math.inf  # difference that is possible
    read_as: str | None = None


def power(
    data: Source | None = None,
    *,
    difference: float | None = None,
    n: int | None = None,
    sd: float | None = None,
    accuracy: float | None = None,
    disagreement: float | None = None,
    unpaired: bool = False,
    power: float = 0.8,
    alpha: float = 0.05,
    **reading: Any,
) -> Power:
    """Say how many items or seeds a `difference` needs, or the least difference that `n` can detect.

    Args:
        data: a pilot's scores, as `compare` takes them; further keywords say how to read it.
        sd: the standard deviation of the per-item differences; if `unpaired`, of each model's scores or runs.
        accuracy: the weaker model's, as 0.8 or 80; `difference` and `disagreement` are in the same unit.
        disagreement: the share of items that exactly one of the two gets right. By default their errors are
            taken to be unrelated, which needs the most items.
        unpaired: the models get different items, or the scores are of separately trained runs.
        power: the wanted chance of finding the difference.
        alpha: the test's level; divide it by the number of pairs that will be tested.

    Raises:
        StatsError: an option is wrong, or the difference cannot be detected.
    """
    check_alpha(alpha)
    if (difference is None) == (n is None):
        raise StatsError(
            f"Give either a {option('difference')} to find n for, or {option('n')} to find the difference"
            " for."
        )
    if sum(own is not None for own in (data, sd, accuracy)) != 1:
        raise StatsError(f"Give one of {option('sd')}, {option('accuracy')} and a pilot's files.")
    for name, value in (
        ("difference", difference and abs(difference)),
        ("sd", sd),
        ("accuracy", accuracy),
        ("disagreement", disagreement),
    ):
        if value is not None and not 0 < value < math.inf:
            raise StatsError(f"{option(name)} must be more than 0, not {value:g}.")
    if not alpha < power < 1 or not (n is None or 2 <= n <= MOST_ITEMS):
        raise StatsError(
            f"{option('power')} must lie between alpha and 1, and {option('n')} between 2 and {MOST_ITEMS:,}."
        )
    if disagreement is not None and (accuracy is None or unpaired):
        raise StatsError(f"{option('disagreement')} goes with {option('accuracy')}, on the same items.")

    if data is not None:
        model = _of_pilot(data, unpaired, alpha, reading)
    else:
        model = (
            _of_sd(sd, unpaired, alpha) if sd else _of_accuracy(accuracy or 0, disagreement, unpaired, alpha)
        )
    each = " for each model" * (unpaired or model.unit == "run")
    if difference is not None:
        difference = abs(difference)
        if difference > model.largest * (1 + 1e-9):
            raise StatsError(
                f"With these figures the difference can be at most {model.largest:.3g}, not {difference:g};"
                " are they in one unit?"
            )
        n = _least_items(lambda size: model.chance(size, difference or 0) >= power)
        verdict = f"Finding a difference of {difference:g} takes {counted(n, model.unit)}{each}"
    else:
        n = int(n or 0)
        difference = _least_difference(
            lambda size: model.chance(n or 0, size) - power,
            min(model.largest, 1000 * (model.sd or math.inf)),
            n,
            model.unit,
        )
        verdict = (
            f"{counted(n, model.unit)}{each} can detect a difference of"
            f" {number(difference, decimals_for(difference) + 1)}"
        )
    verdict += f", with {power:.0%} power at α = {alpha:g} ({model.test})."
    return Power(
        n,
        difference,
        model.chance(n, difference),
        alpha,
        model.unit,
        model.test,
        model.sd,
        verdict,
        model.read_as,
        (model.note,),
    )


def _least_items(is_enough: Callable[[int], bool]) -> int:
    low, high = 1, 2
    while not is_enough(high):
        low, high = high, 2 * high
        if high > 2 * MOST_ITEMS:
            raise StatsError(f"That difference would take more than {MOST_ITEMS:,} items.")
    while high - low > 1:
        low, high = (low, middle) if is_enough(middle := (low + high) // 2) else (middle, high)
    return high


def _least_difference(surplus: Callable[[float], float], largest: float, n: int, unit: str) -> float:
    from scipy.optimize import brentq

    if surplus(largest) < 0:
        raise StatsError(f"{counted(n, unit)} are too few to detect any difference with that power.")
    return float(brentq(surplus, largest * 1e-12, largest, xtol=1e-300, rtol=1e-9, maxiter=500))


def _of_sd(sd: float, unpaired: bool, alpha: float) -> _Model:
    if unpaired:
        note = (
            f"This takes {sd:.3g} for the standard deviation of each model's scores. compare runs Welch's"
            f" test on seeds, and on other unpaired scores with {option('test', 't')}."
        )
        return _Model(
            lambda n, gap: sensitivity.of_welch(n, gap / sd, alpha), "Welch t-test", "score", note, sd
        )
    note = (
        f"This takes {sd:.3g} for the standard deviation of the per-item differences. For seeds, or different"
        f" items, add {option('unpaired', True)}."
    )
    return _Model(
        lambda n, gap: sensitivity.of_sign_flips(n, gap / sd, alpha),
        "paired permutation test",
        "item",
        note,
        sd,
    )


def _of_accuracy(accuracy: float, disagreement: float | None, unpaired: bool, alpha: float) -> _Model:
    whole = 100 if accuracy > 1 else 1
    if accuracy >= whole or (disagreement or 0) > whole:
        raise StatsError(
            f"{option('accuracy')} and {option('disagreement')} must be under {whole}, and in one unit."
        )
    base, unit = accuracy / whole, "The difference is in points. " * (whole == 100)
    if unpaired:
        note = f"{unit}The weaker model is taken to score {accuracy:g}."
        return _Model(
            lambda n, gap: sensitivity.of_two_shares(n, base, min(base + gap / whole, 1), alpha),
            "test of two proportions",
            "item",
            note,
            largest=whole - accuracy,
        )

    def chance(n: int, gap: float) -> float:
        unrelated = base * (1 - base - gap / whole) + (1 - base) * (base + gap / whole)
        return sensitivity.of_mcnemar(
            n, unrelated if disagreement is None else disagreement / whole, gap / whole, alpha
        )

    note = f"The models are taken to disagree on {(disagreement or 0) / whole:.1%} of the items."
    if disagreement is None:
        note = (
            "This takes the two models' errors to be unrelated. Similar models agree more, and need fewer"
            f" items: give {option('disagreement')} or a pilot's files."
        )
    return _Model(
        chance,
        "McNemar's exact test",
        "item",
        unit + note,
        largest=min(whole - accuracy, disagreement or math.inf),
    )


def _of_pilot(data: Source, unpaired: bool, alpha: float, reading: dict[str, Any]) -> _Model:
    """Among several models, the pair whose differences vary the most decides."""
    pilot = compare(data, by=None, unpaired=unpaired, **({"test": "t"} | reading))
    if pilot.design not in ("paired", "unpaired", "runs") or any(own.runs for own in pilot.models):
        raise StatsError(
            f"A pilot needs a score for each item, or one for each run; otherwise give {option('sd')} or"
            f" {option('accuracy')}."
        )
    pair = max(pilot.pairs, key=lambda own: own.sd or 0)
    if not pair.sd:
        raise StatsError(
            "The pilot's differences do not vary, so they cannot show how many items are needed."
        )
    model = _of_sd(pair.sd, pilot.design != "paired", alpha)
    differing = ((pair.higher or 0) + (pair.lower or 0)) / (pair.n or 1)
    if (
        pilot.design == "paired"
        and not pilot.clusters
        and np.isclose(pair.sd**2 * (1 - 1 / (pair.n or 1)) + (pair.difference or 0) ** 2, differing)
    ):  # 0/1 scores
        model = _Model(
            lambda n, gap: sensitivity.of_mcnemar(n, max(differing, gap), gap, alpha),
            "McNemar's exact test",
            "item",
            "",
            pair.sd,
            1,
        )
    model.unit, model.read_as = pilot.unit, pilot.read_as
    model.note = (
        f"This rests on the pilot's standard deviation of {pair.sd:.3g} ({pair.a} and {pair.b}), which a"
        " small pilot can get quite wrong."
    )
    return model
