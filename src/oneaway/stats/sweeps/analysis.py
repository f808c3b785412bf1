"""`factors`: which settings go with a result, alone and with the others held fixed."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from oneaway.stats.display.shown import Factors
from oneaway.stats.errors import check_alpha, counted, listing
from oneaway.stats.inference.estimates import holm
from oneaway.stats.inputs import directions
from oneaway.stats.inputs.options import Names, Options, Where, conditions
from oneaway.stats.inputs.sources import Source
from oneaway.stats.results import finite
from oneaway.stats.sweeps.association import confounding, least_squares, spearman
from oneaway.stats.sweeps.curves import fit_curves
from oneaway.stats.sweeps.reading import Setting, Sweep, read_sweep
from oneaway.stats.sweeps.results import Term
from oneaway.stats.table import describe

_HIGH_INFLATION = 10  # the usual line for a variance inflation factor


def factors(
    data: Source,
    target: str,
    *,
    columns: Names | None = None,
    ignore: Names | None = None,
    where: Where | None = None,
    lower_is_better: bool | None = None,
    alpha: float = 0.05,
) -> Factors:
    """Say which settings drive `target`, from a table with one row for each run.

    Args:
        data: a DataFrame, a mapping of columns or a path.
        target: the column that holds the result.
        columns: the settings; by default every column that is no id and no other result.
        ignore: columns that are not settings.
        where: keep only some rows, as for `compare`.
        lower_is_better: which end of the target is best; by default its name decides.
        alpha: the accepted chance of any false finding among the settings.

    Raises:
        StatsError: the data or an option is wrong or ambiguous; the message says what resolves it.
    """
    check_alpha(alpha)
    sweep = read_sweep(data, target, columns, Options(ignore=ignore or (), where=conditions(where)))
    lower = bool(directions.lower_is_better(sweep.target)) if lower_is_better is None else lower_is_better
    rows, fitted, confounded = _choose_for_fitting(sweep)
    coefficients, r_squared = _coefficients(sweep, fitted, rows, alpha)
    effects, explained, interaction = (
        fit_curves(fitted, rows, sweep.outcome, alpha, lower) if fitted else ([], None, None)
    )

    shown = [own for own in sweep.settings if len(own.terms) == 1 or own.name not in confounded]
    rhos, p_values = np.array([spearman(row, sweep.outcome) for own in shown for row in own.terms]).T
    labels = [label for own in shown for label in _term_labels(own)]
    terms = [
        Term(*label, finite(rho), finite(p_value), finite(adjusted), **coefficients.get(label[0], {}))
        for label, rho, p_value, adjusted in zip(labels, rhos, p_values, holm(p_values), strict=True)
    ]
    terms.sort(key=lambda term: (-abs(term.coefficient or 0), -abs(term.spearman or 0)))
    leaving = f" Left out: {describe(sweep.left_out)}." * bool(sweep.left_out)
    return Factors(
        target=sweep.target,
        lower_is_better=lower,
        n=int(rows.sum()),
        settings=tuple(effects),
        explained=explained,
        interaction=interaction,
        r_squared=r_squared,
        terms=tuple(terms),
        constant=tuple(sweep.constant),
        confounded=confounded,
        alpha=alpha,
        notes=tuple(sweep.notes),
        read_as=(
            f"{counted(len(rows), 'run')}; {'lower' if lower else 'higher'} {sweep.target} is better."
            f" Settings: {listing(own.name for own in sweep.settings)}.{leaving}"
        ),
        left_out=tuple(map(str, sweep.left_out)),
    )


def _term_labels(setting: Setting) -> Sequence[tuple[str, str, str | None, str | None]]:
    """Each term's name, setting, level and reference level."""
    return [
        (f"{setting.name} = {level}", setting.name, level, setting.levels[0]) for level in setting.levels[1:]
    ] or [(setting.name, setting.name, None, None)]


def _choose_for_fitting(sweep: Sweep) -> tuple[np.ndarray, list[Setting], dict[str, tuple[str, ...]]]:
    """The rows and settings that a fit can use, and what each confounded setting repeats."""
    gaps = {setting.name: np.isnan(setting.numbers) for setting in sweep.settings}
    common = [setting for setting in sweep.settings if gaps[setting.name].mean() <= 0.5]
    rows = np.ones(len(sweep.outcome), dtype=bool)
    for setting in common:
        rows &= ~gaps[setting.name]
    if not rows.all():
        gapped = listing((setting.name for setting in common if gaps[setting.name].any()), last="or")
        sweep.notes.append(f"The fits leave out {counted(int((~rows).sum()), 'row')} with no {gapped}.")

    varying = {
        own.name: own.terms[:, rows]
        for own in common
        if rows.any() and np.ptp(own.terms[:, rows], axis=1).all()
    }
    if thin := [setting.name for setting in sweep.settings if setting.name not in varying]:
        sweep.notes.append(f"Too often empty, or too seldom varied, to be fitted: {listing(thin)}.")
    confounded = confounding(varying)
    fitted = [setting for setting in common if setting.name in varying.keys() - confounded.keys()]
    if sum(len(setting.terms) for setting in fitted) + 2 > rows.sum() or not np.ptp(sweep.outcome[rows]):
        return rows, [], {}
    return rows, fitted, confounded


def _coefficients(
    sweep: Sweep, settings: list[Setting], rows: np.ndarray, alpha: float
) -> tuple[dict[str, dict[str, Any]], float | None]:
    """Each term's fields of the straight-line fit, and its R²."""
    if not settings:
        return {}, None
    names = [label[0] for setting in settings for label in _term_labels(setting)]
    fit = least_squares(
        np.vstack([setting.terms[:, rows] for setting in settings]), sweep.outcome[rows], alpha
    )
    if unsteady := [
        name for name, factor in zip(names, fit.inflation, strict=True) if factor > _HIGH_INFLATION
    ]:
        sweep.notes.append(f"Nearly confounded, so their coefficients are unreliable: {listing(unsteady)}.")
    adjusted = holm(fit.p_values)
    fields = {
        name: {
            "coefficient": float(fit.slopes[i]),
            "low": finite(fit.intervals[i, 0]),
            "high": finite(fit.intervals[i, 1]),
            "p_value": finite(fit.p_values[i]),
            "p_adjusted": finite(adjusted[i]),
            "significant": bool(adjusted[i] <= alpha),
        }
        for i, name in enumerate(names)
    }
    return fields, fit.r_squared
