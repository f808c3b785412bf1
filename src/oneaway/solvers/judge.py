"""Yes-or-no questions about the cards of one board, and the scores that the answers give."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, permutations
from operator import itemgetter

import numpy as np

from oneaway.errors import InputError
from oneaway.lm.base import Chat, Verdict
from oneaway.lm.model import LanguageModel, ServedModel
from oneaway.puzzle.board import Board
from oneaway.search.groups import Floats, group_table
from oneaway.solvers.options import SearchOptions, option
from oneaway.solvers.prompts import Prompt, PromptOptions
from oneaway.solvers.shots import Shots

Positions = tuple[int, ...]

# Each combines the log-probabilities for the orders of one set of cards.
_AGGREGATES: dict[str, Callable[[list[float]], float]] = {
    "max": np.max,
    "min": np.min,
    "mean": lambda logs: np.logaddexp.reduce(logs) - np.log(len(logs)),
    "first": itemgetter(0),
    "last": itemgetter(-1),
}
# The most different orders first: as given, reversed, and two that complete a Latin square.
_LATIN_SQUARE = [(0, 1, 2, 3), (3, 2, 1, 0), (1, 0, 3, 2), (2, 3, 0, 1)]
_ORDERS_OF_FOUR = list(dict.fromkeys([*_LATIN_SQUARE, *permutations(range(4))]))


class JudgeOptions(SearchOptions, PromptOptions):
    aggregate: str = option(
        "max",
        "How to combine the answers for different orders of the same cards.",
        choices=tuple(_AGGREGATES),
        after_judging=True,
    )
    group_size: int = option(2, "Cards in one question.", choices=(2, 4))
    orders: int = option(
        2, "Orders in which four cards are asked about.", within=(1, 24), only_with={"group_size": 4}
    )
    budget: int = option(
        240, "The most four-card questions for one board.", within=(1, 43_680), only_with={"group_size": 4}
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.budget < self.orders:
            raise InputError(f"A budget of {self.budget} is too small to ask in {self.orders} orders.")


class Judge:
    def __init__(
        self, board: Board, model: LanguageModel, prompt: Prompt, shots: Shots, options: JudgeOptions
    ) -> None:
        self.board, self._model, self._prompt, self._shots = board, model, prompt, shots
        self._aggregate = _AGGREGATES[options.aggregate]
        self._orders: dict[int, Sequence[Positions]] = {
            2: [(0, 1), (1, 0)],
            4: _ORDERS_OF_FOUR[: options.orders],
        }
        self._verdicts: list[list[Verdict]] = []  # for each set of cards, one per order

    def chats(self, sets: Sequence[Positions]) -> list[Chat]:
        """A question for each order of each set of cards. The sets are all of one size."""
        shots = self._shots.judgements(self.board, len(sets[0]))
        return [
            self._prompt.chat(shots, self._prompt.ask(self.board.pick(cards[place] for place in order)))
            for cards in sets
            for order in self._orders[len(cards)]
        ]

    def ask(self, sets: Sequence[Positions]) -> Floats:
        """The log-probability that each set of cards is related."""
        if not sets:
            return np.zeros(0)
        flat, orders = self._model.judge(self.chats(sets)), len(self._orders[len(sets[0])])
        answers = [flat[start : start + orders] for start in range(0, len(flat), orders)]
        self._verdicts += answers
        return np.array([self._aggregate([v.log_probability for v in verdicts]) for verdicts in answers])

    def blank_pairs(self) -> Floats:
        """A matrix for `ask_pairs`, in which NaN marks a pair that is not judged."""
        return np.where(np.eye(len(self.board)), 0.0, np.nan)

    def ask_pairs(self, scores: Floats, pairs: Iterable[Positions]) -> None:
        """Fill in these pairs, where they are blank."""
        new = sorted({(min(pair), max(pair)) for pair in pairs if np.isnan(scores[pair])})
        for (a, b), score in zip(new, self.ask(new), strict=True):
            scores[a, b] = scores[b, a] = score

    def measures(self) -> dict[str, float]:
        verdicts = [verdict for answers in self._verdicts for verdict in answers]
        measures = {
            "questions": len(verdicts),
            "tokens": sum(verdict.tokens for verdict in verdicts),
            "model_seconds": sum(verdict.seconds for verdict in verdicts),
        }
        if verdicts:
            spreads = [
                np.ptp(np.exp([v.log_probability for v in vs])) for vs in self._verdicts if len(vs) > 1
            ]
            measures["order_gap"] = float(np.mean(spreads))
            measures["yes_no_mass"] = float(np.mean([verdict.mass for verdict in verdicts]))
            if isinstance(self._model, ServedModel):
                measures["estimated"] = float(np.mean([verdict.estimated for verdict in verdicts]))
        return measures


def group_scores(pair_scores: Floats) -> Floats:
    """Each group's sum over its six pairs."""
    members = group_table(len(pair_scores)).members
    scores: Floats = np.sum([pair_scores[a, b] for a, b in combinations(members.T, 2)], axis=0)
    return scores
