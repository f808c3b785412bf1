"""One record for each statistical test: the designs that it serves, how it runs, and how it is worded."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy.special import chdtrc

from oneaway.stats.errors import StatsError, listing, option
from oneaway.stats.inference import classic
from oneaway.stats.inference.corpus import NORMAL
from oneaway.stats.inference.evidence import Evidence, Outcome
from oneaway.stats.inference.improvement import van_elteren
from oneaway.stats.inference.permutation import EXACT, RESAMPLED, SADDLEPOINT, TAIL, permutation_test
from oneaway.stats.inference.ranks import Ranking
from oneaway.stats.inference.subsets import RESAMPLES


@dataclass(frozen=True)
class Test:
    name: str
    titles: dict[str, str]  # for each design that it serves, what a paper calls it
    run: Callable[[Evidence], Outcome]
    aliases: tuple[str, ...] = ()
    of_means: bool = True  # or else of ranks
    of_mean_ranks: bool = False  # it follows Friedman's test, and ranks order the models
    allows_for_dependence: bool = False  # between runs or folds; other tests must also pass one that does
    needs_holm: bool = True
    uses_n: bool = False  # of summaries, for its degrees of freedom
    can_reach: Callable[[Evidence, float], bool] = lambda evidence, level: (
        True
    )  # with the best possible scores
    ways: dict[str, str] = field(default_factory=dict)  # of finding a p-value, in words


def _units(evidence: Evidence) -> int:
    """Independent items or clusters, in the pair that has the most."""
    return int(np.nanmax((evidence.within_runs or (None, evidence.differences))[1].df, initial=0)) + 1


def _signs_can_reach(evidence: Evidence, level: float) -> bool:
    return bool(2.0 ** (1 - _units(evidence)) <= level)


def _u_can_reach(evidence: Evidence, level: float) -> bool:
    starts = evidence.scores.cluster_starts
    fewer, more = np.sort(evidence.counts.clip(max=50 if starts is None else len(starts))).astype(int)[-2:]
    return math.comb(fewer + more, fewer) >= 2 / level


def _friedman_can_reach(evidence: Evidence, level: float) -> bool:
    df = len(evidence.plan.names) - 1
    return evidence.ranking is not None and chdtrc(df, evidence.ranking.n * df) <= evidence.plan.alpha


def _nemenyi_can_reach(evidence: Evidence, level: float) -> bool:
    critical = evidence.ranking.critical_difference(evidence.plan.alpha) if evidence.ranking else math.inf
    return _friedman_can_reach(evidence, level) and critical <= len(evidence.plan.names) - 1


def _shares_can_reach(evidence: Evidence, level: float) -> bool:
    fewer, more = np.sort(np.nan_to_num(evidence.counts).clip(max=50)).astype(int)[-2:]
    return evidence.design != "shares" or math.comb(fewer + more, fewer) >= 2 / level


def _paired(title: str) -> dict[str, str]:
    return {"paired": title, "folds": title}


_ALL = (
    Test(
        "permutation",
        _paired("paired permutation test of the mean difference") | {"corpus": "paired permutation test"},
        lambda evidence: evidence.data if evidence.design == "corpus" else permutation_test(evidence),
        can_reach=_signs_can_reach,
        ways={
            EXACT: "exact",
            RESAMPLED: f"{RESAMPLES:,} resamples with seed {{seed}}",
            SADDLEPOINT: f"a saddlepoint approximation to the tail below p = {TAIL}",
            NORMAL: "a normal approximation to the tail beyond every resample",
        },
    ),
    Test(
        "t",
        {
            "paired": "paired t-test",
            "folds": "corrected resampled t-test of Nadeau and Bengio",
            **dict.fromkeys(("unpaired", "runs", "summaries"), "Welch t-test"),
            "tasks": "t-test of the mean over tasks",
        },
        classic.t_test,
        aliases=("pairedt", "welch", "welcht", "corrected", "correctedt", "nadeaubengio"),
        allows_for_dependence=True,
        uses_n=True,
    ),
    Test(
        "wilcoxon",
        _paired("Wilcoxon signed-rank test"),
        classic.wilcoxon,
        of_means=False,
        can_reach=_signs_can_reach,
    ),
    Test(
        "mann-whitney",
        dict.fromkeys(("paired", "folds", "unpaired", "runs"), "Mann-Whitney U test"),
        classic.mann_whitney,
        aliases=("mannwhitneyu", "mwu"),
        of_means=False,
        can_reach=_u_can_reach,
    ),
    Test(
        "conover",
        _paired("Conover test"),
        classic.of_mean_ranks(Ranking.conover),
        of_means=False,
        of_mean_ranks=True,
        can_reach=_friedman_can_reach,
    ),
    Test(
        "nemenyi",
        _paired("Nemenyi test"),
        classic.of_mean_ranks(Ranking.nemenyi),
        of_means=False,
        of_mean_ranks=True,
        needs_holm=False,
        can_reach=_nemenyi_can_reach,
    ),
    Test(
        "z",
        {"summaries": "z-test", "shares": "z-test of two proportions"},
        lambda evidence: (classic.two_shares if evidence.design == "shares" else classic.t_test)(evidence),
        can_reach=_shares_can_reach,
        ways={EXACT: "Fisher's exact test in its place, as the counts are small"},
    ),
    Test("van-elteren", {"improvement": "Mann-Whitney U test stratified by task (van Elteren)"}, van_elteren),
)
TESTS = {test.name: test for test in _ALL}
DESIGNS = {  # what each holds, and its default test
    "paired": ("Paired scores", "permutation"),
    "unpaired": ("Unpaired scores", "mann-whitney"),
    "runs": ("Separately trained runs", "t"),
    "folds": ("Folds", "t"),
    "summaries": ("Means with errors", "z"),
    "shares": ("Accuracies", "z"),
    "corpus": ("Metrics such as F1 and BLEU", "permutation"),
}


def find_test(name: str) -> Test:
    spelling = re.sub(r"[^a-z]|test$", "", name.lower())
    offered = [test for test in _ALL if test.titles.keys() & DESIGNS.keys()]
    for test in offered:
        if spelling in (test.name.replace("-", ""), *test.aliases):
            return test
    raise StatsError(
        f"There is no test called {name!r}; choose {listing((test.name for test in offered), last='or')}."
    )


def check_serves(test: Test, design: str) -> None:
    if design not in test.titles:
        serving = listing((own.name for own in _ALL if design in own.titles), last="or")
        raise StatsError(f"{DESIGNS[design][0]} allow the {option('test')} {serving}, not {test.name}.")
