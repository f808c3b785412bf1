"""Everything that a report says, worked out once for the page and the terminal."""

from dataclasses import dataclass
from functools import cached_property

from oneaway import stats
from oneaway.errors import InputError
from oneaway.lab.report.comparisons import NEARLY_FINISHED, cohorts, compare_entries, most_shared
from oneaway.lab.report.matched import Contest, contests
from oneaway.lab.report.scores import Entry, StoreScores
from oneaway.lab.report.settings import SettingEffects, setting_effects
from oneaway.lab.report.standings import Ranking, Standing, rank

MAX_RANKINGS = 6
_NAMES_LISTED = 3


@dataclass(frozen=True)
class Findings:
    scores: StoreScores
    metric: str = "groups"

    def __post_init__(self) -> None:
        if not any(entry.has(self.metric).any() for entry in self.scores.entries):
            raise InputError(f"No run in the store has a score for {self.metric}.")

    @cached_property
    def tested(self) -> list[Entry]:
        """The only entries that any test or chart sees."""
        return [e for e in self.scores.entries if not e.trained and e.has(self.metric).any()]

    @cached_property
    def comparison(self) -> stats.Comparison | None:
        return compare_entries(self.tested, self.metric)

    @cached_property
    def pairs(self) -> list[stats.Pair]:
        """Those that were tested, each with the run that scored higher first."""
        pairs = self.comparison.pairs if self.comparison else ()
        return [
            pair.swapped() if (pair.difference or 0) < 0 else pair
            for pair in pairs
            if pair.p_value is not None
        ]

    @cached_property
    def rankings(self) -> list[Ranking]:
        """The one with the most of the user's own runs comes first."""
        if not self.comparison:
            return []
        found = sorted(
            cohorts(self.tested, self.metric, 2), key=lambda c: -sum(not e.run.published for e in c.entries)
        )
        return [rank(cohort, self.metric, self.comparison) for cohort in found[:MAX_RANKINGS]]

    @cached_property
    def unranked(self) -> list[Standing]:
        """The entries that are in no ranking, each on its own puzzles."""
        ranked = {row.entry for ranking in self.rankings for row in ranking.rows}
        return [Standing(e, self.metric, e.has("groups")) for e in self.scores.entries if e not in ranked]

    @cached_property
    def entries(self) -> list[Entry]:
        """All of them, in the order of the leaderboards."""
        rows = [row for ranking in self.rankings for row in ranking.rows] + self.unranked
        return list(dict.fromkeys(row.entry for row in rows))

    @property
    def charted(self) -> list[Standing]:
        """Rows that one chart can fairly hold: the first ranking's, or a lone run."""
        if self.rankings:
            return self.rankings[0].rows
        return [row for row in self.unranked if [row.entry] == self.tested]

    def why_unranked(self, entry: Entry) -> str:
        if entry.trained:
            return "trained on these puzzles"
        if not entry.has(self.metric).any():
            return f"no score for {self.metric}"
        if entry.share_done < NEARLY_FINISHED:
            return "too little of it is done"
        if len(self.rankings) == MAX_RANKINGS:
            return "on other puzzles; narrow the report with --only"
        return "no finished run shares two of its puzzles"

    @cached_property
    def setting_effects(self) -> list[SettingEffects]:
        return setting_effects(self.tested, self.metric)

    @cached_property
    def contests(self) -> list[Contest]:
        return contests(self.tested, self.metric)

    @cached_property
    def headlines(self) -> list[str]:
        """The main results."""
        if not self.comparison:
            return [f"Nothing was tested: {self.why_untested}."]
        tested = self.pairs
        # Rankings with the same first two have one headline.
        by_top_two: dict[tuple[Entry, ...], Ranking] = {}
        for ranking in self.rankings:
            by_top_two.setdefault(tuple(row.entry for row in ranking.rows[:2]), ranking)
        leads = [self._lead(ranking) for ranking in by_top_two.values()] or [
            f"No run is ranked until more is done. So far, {_verdict(max(tested, key=lambda p: p.n or 0))}."
        ]
        return [
            *leads,
            f"Pairs of runs that differ: {sum(pair.significant for pair in tested):,} of {len(tested):,} "
            "(paired permutation tests with Holm's correction, α = 0.05).",
            *map(self.describe, self.contests),
        ]

    @property
    def why_untested(self) -> str:
        entries, metric = self.scores.entries, self.metric
        scored = [entry for entry in entries if entry.has(metric).any()]
        if self.scores.run_count == 1:
            return "the report has only one run"
        if len({entry.run.key for entry in scored}) == 1:
            return f"only one run has a score for {metric}"
        if most_shared([entry.scores[metric] for entry in self.tested]) == 1:
            return "no two runs share more than one puzzle that can be tested"
        if most_shared([entry.scores[metric] for entry in scored]):
            return "runs share only puzzles that one of them was trained on"
        if most_shared([entry.scores["groups"] for entry in entries]):
            return f"the puzzles that runs share have no score for {metric}"
        return "no two runs have a puzzle in common"

    def _lead(self, ranking: Ranking) -> str:
        first, second = (row.entry.name for row in ranking.rows[:2])
        where = f"On the {ranking.puzzles:,} puzzles that {len(ranking.rows)} runs share"
        score = f"{ranking.rows[0].score.mean:.3f} for {self.metric}"
        if len(leaders := [row.entry.marked_name for row in ranking.leaders]) > 1:
            more = len(leaders) - _NAMES_LISTED
            *others, last = [*leaders[:_NAMES_LISTED], f"{more} more"] if more > 1 else leaders
            lead = f"{where}, {', '.join(others)} and {last} tie for first place, with {score}."
        else:
            pair = ranking.tests.pair(first, second)
            standing = "is significantly better than" if pair.winner == first else "is not shown to beat"
            runner_up = f"the runner-up, {ranking.rows[1].entry.marked_name}"
            runner_up += "" if pair.n == ranking.puzzles else ", on all that those two share"
            lead = f"{where}, {leaders[0]} leads with {score}. It {standing} {runner_up} ({_figures(pair)})."
        better = [pair for pair in self.pairs if pair.significant and pair.b == first]
        return f"{lead} But {_verdict(better[0])}." if better else lead

    def describe(self, contest: Contest) -> str:
        count = len(contest.matches)
        opening = (
            f"{contest.solver} against {contest.baseline}, in {count} matched setting{'s' * (count > 1)}"
        )
        if not (gain := contest.gain) or gain.p_value is None:
            return f"{opening}: too few shared puzzles to test."
        time = f", taking {contest.time_ratio:.3g} times as long" if contest.time_ratio else ""
        significance = "" if gain.significant else ", which is not significant"
        figures = f"{gain.difference:+.3f} for {self.metric} ({_evidence(gain, 'p')})"
        return f"{opening}: {figures}{significance}{time}."


def _figures(pair: stats.Pair) -> str:
    return f"{pair.difference:+.3f}, {_evidence(pair, 'Holm p')}"


def _evidence(pair: stats.Pair, p: str) -> str:
    interval = "" if pair.low is None else f"95% interval {pair.low:+.3f} to {pair.high:+.3f}, "
    return f"{interval}{p} = {pair.p_adjusted:.2g}, n = {pair.n:,}"


def _verdict(pair: stats.Pair) -> str:
    relation = "is significantly better than" if pair.significant else "is not shown to differ from"
    return f"{pair.a} {relation} {pair.b} on all that those two share ({_figures(pair)})"
