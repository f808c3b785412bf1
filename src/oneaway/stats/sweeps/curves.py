"""Each setting's curve and share of the variance, from an additive model that assumes no shape."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import fdtrc

from oneaway.stats.data import Floats, Ints
from oneaway.stats.inference.estimates import SMALLEST_P, holm
from oneaway.stats.results import finite
from oneaway.stats.sweeps.reading import Setting
from oneaway.stats.sweeps.results import Effect

_MOST_FREE_VALUES = 10  # that each get a mean of their own; more are joined by a spline
_SPLINE_TERMS = 5
_MOST_PAIRED = 6  # settings, among which an interaction is looked for


@dataclass
class _Curve:
    setting: Setting
    values: Floats
    places: Ints  # of each row's value
    scale: str
    size: int  # terms

    @classmethod
    def of(cls, setting: Setting, rows: np.ndarray) -> "_Curve":
        values, places = np.unique(setting.numbers[rows], return_inverse=True)
        is_free = setting.levels or len(values) <= _MOST_FREE_VALUES
        return cls(
            setting,
            values,
            places,
            "category" if setting.levels else "log" if _suits_log(values) else "linear",
            len(values) - 1 if is_free else _SPLINE_TERMS,
        )

    def basis(self, size: int | None = None) -> Floats:
        """Values × terms: indicators, or a natural cubic spline with its knots at quantiles."""
        size = self.size if size is None or self.setting.levels else min(size, self.size)
        if size == len(self.values) - 1:
            return np.eye(len(self.values))[:, 1:]
        x = _logarithms(self.values) if self.scale == "log" else self.values
        x = (x - x[0]) / (x[-1] - x[0])
        knots = np.quantile(x, np.linspace(0, 1, size + 1))
        cubes = ((x[:, None] - knots[:-1]).clip(0) ** 3) / (1 - knots[:-1])
        return np.column_stack([x, cubes[:, :-1] - cubes[:, -1:]])


def _logarithms(values: Floats) -> Floats:
    """Zero, as in no weight decay, goes a decade below the least other value."""
    logs: Floats = np.log10(np.where(values > 0, values, values[values > 0][0] / 10))
    return logs


def _suits_log(values: Floats) -> bool:
    """Whether the values span a wide range, and lie more evenly on a log scale."""
    positive = values[values > 0]
    if values[0] < 0 or len(positive) < 3 or positive[-1] < 8 * positive[0]:
        return False
    evenly = np.arange(len(values))
    return bool(np.corrcoef(_logarithms(values), evenly)[0, 1] > np.corrcoef(values, evenly)[0, 1])


def _fit(blocks: list[Floats], outcome: Floats) -> tuple[Floats, float, int]:
    """Coefficients, the share of the variance left over, and the rank."""
    design = np.column_stack([np.ones(len(outcome)), *blocks])
    weights, _, rank, _ = np.linalg.lstsq(design, outcome, rcond=1e-9)
    return weights[1:], max(float(np.var(outcome - design @ weights) / outcome.var()), 1e-20), int(rank)


def _f_test(smaller: tuple[Floats, float, int], larger: tuple[Floats, float, int], n: int) -> float:
    gain, terms, df = smaller[1] - larger[1], larger[2] - smaller[2], n - larger[2]
    if not terms or df < 1:
        return np.nan
    return 1.0 if gain < 1e-12 else max(float(fdtrc(terms, df, gain / terms / (larger[1] / df))), SMALLEST_P)


def fit_curves(
    settings: list[Setting], rows: np.ndarray, outcome: Floats, alpha: float, lower_is_better: bool
) -> tuple[list[Effect], float, tuple[str, str, float] | None]:
    """The effects, the share that they explain together, and the strongest significant interaction."""
    curves, outcome = [_Curve.of(setting, rows) for setting in settings], outcome[rows]
    n = len(outcome)
    while n - 1 - sum(curve.size for curve in curves) < max(2, n // 3) and (
        flexible := [own for own in curves if own.size > 1 and not own.setting.levels]
    ):
        max(flexible, key=lambda curve: curve.size).size -= 1  # keep enough runs to measure the noise by
    blocks = [curve.basis()[curve.places] for curve in curves]
    full = _fit(blocks, outcome)
    without = [_fit(blocks[:at] + blocks[at + 1 :], outcome) for at in range(len(blocks))]
    p_values = np.array([_f_test(own, full, n) for own in without])
    weights = np.split(full[0], np.cumsum([curve.size for curve in curves])[:-1])
    residuals = outcome - sum(block @ own for block, own in zip(blocks, weights, strict=True))
    residuals -= residuals.mean()
    noise = np.sqrt(residuals @ residuals / max(n - full[2], 1))

    effects, adjusted = [], holm(p_values)
    for at, (curve, block, own, p_value) in enumerate(zip(curves, blocks, weights, p_values, strict=True)):
        # Settings that do nothing would still take some of the variance, by chance, if they were held fixed.
        held = [blocks[other] for other in np.flatnonzero(adjusted <= alpha) if other != at]
        share = _fit(held, outcome)[1] - _fit([*held, block], outcome)[1]
        heights = curve.basis() @ own - (block @ own).mean() + outcome.mean()
        values = [
            curve.setting.levels[int(value)] if curve.setting.levels else value
            for value in curve.values.tolist()
        ]
        effects.append(
            Effect(
                name=curve.setting.name,
                share=None if np.isnan(p_value) else max(share, 0),
                share_alone=max(1 - _fit([block], outcome)[1], 0),
                p_value=finite(p_value),
                p_adjusted=finite(adjusted[at]),
                significant=bool(adjusted[at] <= alpha),
                best=values[int(heights.argmin() if lower_is_better else heights.argmax())],
                shape=(
                    "varies"
                    if curve.setting.levels
                    else _shape(heights, 2 * noise * np.sqrt(2 * (curve.size + 1) / n))
                ),
                scale=curve.scale,
                values=tuple(values),
                curve=tuple(heights.tolist()),
                points=tuple(
                    zip(curve.places.tolist(), (heights[curve.places] + residuals).tolist(), strict=True)
                ),
            )
        )
    strongest = sorted(range(len(curves)), key=lambda at: -(effects[at].share or 0))
    return (
        [effects[at] for at in strongest],
        1 - full[1],
        _interaction([curves[at] for at in sorted(strongest[:_MOST_PAIRED])], blocks, outcome, full, alpha),
    )


def _shape(heights: Floats, noise: float) -> str:
    """A turn counts only if it is larger than the noise."""
    rises, falls = (
        (way * heights - np.minimum.accumulate(way * heights)).max() > noise + 1e-9 * np.ptp(heights)
        for way in (1, -1)
    )
    if not (rises and falls):
        return "rises" if (rises or not falls) and heights[-1] > heights[0] else "falls"
    peaks, dips = (
        heights.max() - heights[[0, -1]].max() > noise,
        heights[[0, -1]].min() - heights.min() > noise,
    )
    return "varies" if peaks == dips else "peaks" if peaks else "dips"


def _interaction(
    curves: list[_Curve], blocks: list[Floats], outcome: Floats, full: tuple[Floats, float, int], alpha: float
) -> tuple[str, str, float] | None:
    found, pairs = [], list(combinations(curves, 2))
    for one, other in pairs:
        left, right = (own.basis(2)[own.places] for own in (one, other))
        if left.shape[1] * right.shape[1] <= min((len(outcome) - full[2]) / 2, 100):
            larger = _fit([*blocks, np.einsum("ij,ik->ijk", left, right).reshape(len(outcome), -1)], outcome)
            if _f_test(full, larger, len(outcome)) <= alpha / len(pairs):
                found.append((one.setting.name, other.setting.name, full[1] - larger[1]))
    return max(found, key=lambda own: own[2], default=None)
