"""What `factors` finds, as plain records."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Effect:
    """One setting's part in the result, whatever the shape of its curve."""

    name: str
    share: float | None  # of the target's variance, with the other significant settings held fixed
    share_alone: float
    p_value: float | None
    p_adjusted: float | None
    significant: bool
    best: float | str  # of the values tried
    shape: str  # rises, falls, peaks, dips or varies
    scale: str  # linear, log or category
    values: tuple[float | str, ...]
    curve: tuple[float, ...]  # the target at each value, with the other settings held fixed
    points: tuple[tuple[int, float], ...]  # each run's value, by position, and its target adjusted likewise


@dataclass(frozen=True)
class Term:
    """A numeric factor, or one level of a categorical one, in a straight-line fit."""

    name: str
    factor: str
    level: str | None
    reference: str | None  # the level that the coefficient is measured from
    spearman: float | None  # for a level: that level against all the rest
    spearman_p_value: float | None
    spearman_p_adjusted: float | None = None
    coefficient: float | None = None  # standard deviations of the target for one of the term
    low: float | None = None
    high: float | None = None
    p_value: float | None = None
    p_adjusted: float | None = None
    significant: bool = False


@dataclass(frozen=True, repr=False)
class SweepFindings:
    """The settings and the terms, each strongest first."""

    target: str
    lower_is_better: bool
    n: int  # rows in the fits
    settings: tuple[Effect, ...]
    explained: float | None  # the share of the variance that all the curves explain together
    interaction: tuple[str, str, float] | None  # the strongest significant one, and its share
    r_squared: float | None  # of the straight-line fit
    terms: tuple[Term, ...]
    constant: tuple[str, ...]
    confounded: dict[str, tuple[str, ...]]  # left out of the fits: the factors that each one repeats
    alpha: float
    notes: tuple[str, ...]
    read_as: str
    left_out: tuple[str, ...]
