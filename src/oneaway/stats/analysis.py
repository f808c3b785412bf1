"""Run a test on the evidence, correct for the number of tests, and write down the findings."""

from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import numpy as np
from scipy.special import ndtri

from oneaway.stats.data import Floats, Plan, Scores, Summaries, rounded
from oneaway.stats.design import SMALL_SAMPLE, Sample
from oneaway.stats.errors import StatsError, option
from oneaway.stats.inference import pairs
from oneaway.stats.inference.corpus import resampled
from oneaway.stats.inference.equivalence import no_worse
from oneaway.stats.inference.estimates import SMALLEST_P, cluster_totals, holm
from oneaway.stats.inference.evidence import EFFECTS, Evidence, Outcome
from oneaway.stats.results import Findings, Friedman, Model, Pair, finite
from oneaway.stats.significance import DESIGNS, TESTS, Test, check_serves

_SIZES = np.array(["very small", "small", "medium", "large", "consistent", None], object)


@dataclass
class Tested:
    """One comparison, with its p-values not yet corrected."""

    sample: Sample
    evidence: Evidence
    test: Test
    outcome: Outcome
    caveats: list[str] = field(default_factory=list)


def run_test(sample: Sample, plan: Plan, test: Test | None) -> Tested:
    data = sample.data
    if test is None:
        needs_t = (isinstance(data, Scores) and data.run_means) or (
            sample.design == "summaries"
            and isinstance(data, Summaries)
            and (data.counts < SMALL_SAMPLE).any()
        )
        test = TESTS["t" if needs_t else DESIGNS[sample.design][1]]
    check_serves(test, sample.design)
    if isinstance(data, Summaries):
        if test.uses_n and np.isnan(data.counts).all():
            raise StatsError(
                f"A t-test needs the number of scores behind each mean; give it with {option('n')}."
            )
        evidence = pairs.summarised(data, plan, test.uses_n)
    elif isinstance(data, Scores):
        evidence = {"unpaired": pairs.unpaired, "runs": pairs.runs}.get(sample.design, pairs.paired)(
            data, plan
        )
    else:
        evidence = resampled(data, plan)
    return tested(sample, evidence, test)


def tested(sample: Sample, evidence: Evidence, test: Test) -> Tested:
    untestable = np.isnan(evidence.differences.variances)
    outcome = (
        Outcome(evidence.differences.variances.copy(), evidence.differences.means)
        if untestable.all()
        else test.run(evidence)
    )
    if (evidence.within_runs or evidence.design == "folds") and not test.allows_for_dependence:
        # Other tests see only the average run, or take folds as independent.
        outcome.p_values, outcome.low, outcome.high = (
            np.maximum(outcome.p_values, evidence.differences.p_values()),
            None,
            None,
        )
    outcome.p_values = np.where(untestable, np.nan, outcome.p_values.clip(SMALLEST_P))
    return Tested(sample, evidence, test, outcome)


def conclude(family: list[Tested]) -> list[Findings]:
    """One correction covers every pair of every comparison."""
    p_values = np.concatenate([own.outcome.p_values for own in family])
    adjusted = holm(p_values) if len(family) > 1 or family[0].test.needs_holm else p_values
    adjusted[p_values <= SMALLEST_P] = SMALLEST_P
    size, alpha = int((~np.isnan(p_values)).sum()), family[0].evidence.plan.alpha
    level = alpha / max(int((adjusted > alpha).sum()), 1)  # that Holm's next step would need
    parts = np.split(adjusted, np.cumsum([len(own.outcome.p_values) for own in family])[:-1])
    return [_findings(own, part, size, level) for own, part in zip(family, parts, strict=True)]


def _findings(found: Tested, adjusted: Floats, family_size: int, level: float) -> Findings:
    evidence, sample, test = found.evidence, found.sample, found.test
    plan, ranking = evidence.plan, evidence.ranking
    significant = adjusted <= plan.alpha
    if test.of_mean_ranks and ranking and ranking.friedman()[1] > plan.alpha:
        significant[:] = False
    scores = evidence.data if isinstance(evidence.data, Scores) else None
    is_paired = "n" in evidence.effects
    return Findings(
        models=_models(found, scores),
        pairs=_pairs(found, adjusted, significant, family_size),
        friedman=_friedman(found),
        design=evidence.design,
        test=test.name,
        alpha=plan.alpha,
        lower_is_better=plan.lower_is_better,
        metric=sample.metric,
        baseline=plan.baseline,
        seed=plan.seed,
        margin=plan.margin,
        unit=sample.unit,
        items=(scores.values.shape[1] if scores else int(evidence.counts[0])) if is_paired else None,
        clusters=sample.clusters,
        folds=(scores and scores.folds) or None,
        corrected_over=family_size,
        too_few=not significant.any()
        and not np.isnan(adjusted).all()
        and not test.can_reach(evidence, level),
        caveats=tuple(found.caveats),
        notes=tuple(sample.notes),
        read_as="",
        left_out=(),
    )


def _optional(values: Any, kind: type = float) -> list[Any]:
    """As Python's numbers, with None for NaN and infinity."""
    known = np.isfinite(values)
    if known.all() or not known.any():
        return values.astype(kind).tolist() if known.all() else [None] * len(values)
    return list(np.where(known, np.where(known, values, 0).astype(kind).astype(object), None).tolist())  # type: ignore[call-overload]


def _interval(found: Tested) -> tuple[Floats, Floats]:
    """An interval for each difference that holds 0 exactly when the test finds none.

    Where the two would disagree, the bound nearer 0 is read off the p-value (Miettinen's test-based bound). A
    test of ranks cannot narrow an interval of means, so there the interval is withheld.
    """
    evidence, outcome, plan = found.evidence, found.outcome, found.evidence.plan
    means, (low, high) = (
        evidence.differences.means,
        (evidence.intervals or evidence.differences).bounds(plan.alpha),
    )
    if outcome.low is not None and outcome.high is not None:
        own = np.isfinite(outcome.low + outcome.high) & ~evidence.both_zero_one
        low, high = np.where(own, outcome.low, low), np.where(own, outcome.high, high)
    low, high = np.minimum(low, means), np.maximum(high, means)
    differs = outcome.p_values <= plan.alpha
    slack = 1e-6 * (high - low)
    disagrees = (differs != ((low > slack) | (high < -slack))) | (~differs & (low * high > 0))
    nearer = means * (1 - ndtri(plan.alpha / 2) / ndtri(outcome.p_values.clip(max=0.6) / 2))
    low, high = (
        np.where(disagrees & (means > 0), nearer, low),
        np.where(disagrees & (means < 0), nearer, high),
    )
    withheld = np.isnan(outcome.p_values) | (
        differs & (disagrees | (outcome.leads * means < 0)) & (not found.test.of_means)
    )
    widest = plan.bounds[1] - plan.bounds[0]
    return np.where(withheld, np.nan, low.clip(-widest)), np.where(withheld, np.nan, high.clip(max=widest))


def _pairs(found: Tested, adjusted: Floats, significant: Any, family_size: int) -> tuple[Pair, ...]:
    evidence, outcome, plan = found.evidence, found.outcome, found.evidence.plan
    names, first, second = np.array(plan.names, object), evidence.first, evidence.second
    is_tested, (low, high) = ~np.isnan(adjusted), _interval(found)
    effects = {
        name: np.where(is_tested | (name in ("n", "cohens_d")), evidence.effects.get(name, np.nan), np.nan)
        for name in EFFECTS
    }
    detectable = (evidence.intervals or evidence.differences).detectable(plan.alpha / max(family_size, 1))
    margin_columns: list[Any] = []
    if plan.margin is not None:
        a_holds, b_holds = no_worse(evidence, plan.margin, plan.alpha / max(family_size, 1))
        holding = [
            (a,) * x + (b,) * y
            for a, b, x, y in zip(
                names[first], names[second], a_holds.tolist(), b_holds.tolist(), strict=True
            )
        ]
        margin_columns = [(a_holds & b_holds).tolist(), holding]
    columns = (
        names[first].tolist(),
        names[second].tolist(),
        _optional(effects["n"], int),
        *map(_optional, (evidence.differences.means, low, high)),
        repeat(found.test.name),
        np.where(is_tested, np.asarray(outcome.methods), np.array(None)).tolist(),
        *map(_optional, (outcome.p_values, adjusted)),
        significant.tolist(),
        np.where(
            significant, names[np.where((outcome.leads > 0) != plan.lower_is_better, first, second)], None
        ).tolist(),  # type: ignore[call-overload]
        _optional(effects["cohens_d"]),
        _effect_sizes(effects, outcome.p_values <= plan.alpha).tolist(),
        _optional(effects["rank_biserial"]),
        _optional(np.where(is_tested & ~significant, detectable, np.nan)),
        _optional(effects["sd"]),
        _optional(effects["paired_d"]),
        _optional(effects["higher"], int),
        _optional(effects["lower"], int),
        *margin_columns,
    )
    return tuple(map(Pair, *columns))


def _effect_sizes(effects: dict[str, Floats], differs: Any) -> Any:
    """Cohen's (1988) thresholds. A paired gain can be steady however widely the items vary."""
    size, paired = np.abs(effects["cohens_d"]), np.abs(effects["paired_d"])
    is_consistent = (
        (size < 0.5)
        & (differs | (paired >= 0.8))
        & ((np.abs(effects["rank_biserial"]) >= 0.5) | (paired >= 0.5))
        & ~np.isnan(paired)
    )
    return _SIZES[
        np.where(
            is_consistent,
            4,
            np.where(
                np.isfinite(size), np.digitize(np.fmax(size, paired.clip(max=0.49)), [0.2, 0.5, 0.8]), 5
            ),
        )
    ]


def _friedman(found: Tested) -> Friedman | None:
    ranking, plan = found.evidence.ranking, found.evidence.plan
    if ranking is None or len(plan.names) < 3:
        return None
    (statistic, p_value), (f, f_p_value) = ranking.friedman(), ranking.iman_davenport()
    critical = None if found.test.needs_holm else ranking.critical_difference(plan.alpha)
    return Friedman(
        statistic, max(p_value, SMALLEST_P), ranking.n, finite(f), max(f_p_value, SMALLEST_P), critical
    )


def _models(found: Tested, scores: Scores | None) -> tuple[Model, ...]:
    evidence, plan = found.evidence, found.evidence.plan
    means, blank = evidence.means.means, np.full(len(plan.names), np.nan)
    low, high = np.clip(evidence.bounds or evidence.means.bounds(plan.alpha), *plan.bounds)
    gaps = scores.values.shape[1] - evidence.counts if scores and "n" in evidence.effects else blank
    runs = np.array(list(map(len, scores.run_means))) if scores and scores.run_means else blank
    columns = (
        means.tolist(),
        _optional(np.minimum(low, means)),
        _optional(np.maximum(high, means)),
        *(_optional(own, int) for own in (evidence.counts, gaps, runs)),
    )
    models = list(
        map(Model, plan.names, *columns, _optional(evidence.ranking.means if evidence.ranking else blank))
    )
    standing = _standing(found, scores)
    return tuple(
        models[i]
        for i in np.lexsort(
            (np.array(plan.names), rounded(standing if plan.lower_is_better else -standing, 11))
        )
    )


def _standing(found: Tested, scores: Scores | None) -> Floats:
    """What orders the models, in the direction of the scores.

    A model that skipped the hard items has a flattering mean. So with gaps, this is the model term in a
    least-squares fit of score = model + item.
    """
    evidence = found.evidence
    if evidence.ranking and found.test.of_mean_ranks:
        return evidence.ranking.means if evidence.plan.lower_is_better else -evidence.ranking.means
    if not scores or "n" not in evidence.effects or evidence.counts.min() == scores.values.shape[1]:
        return evidence.means.means
    residuals, present = cluster_totals(scores.values - np.nanmean(scores.values, axis=0), None)
    normal_matrix = np.diag(present.sum(axis=1)) - (present / present.sum(axis=0)) @ present.T
    effects: Floats = np.linalg.lstsq(normal_matrix, residuals.sum(axis=1), rcond=1e-10)[0]
    return effects
