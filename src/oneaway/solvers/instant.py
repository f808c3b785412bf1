"""The `instant` solver: the shipped lexicon and a small trained network, run with numpy alone."""

from pathlib import Path
from typing import Any

from oneaway.errors import InputError
from oneaway.lexicon.cards import Lookup
from oneaway.lexicon.near_spelling import near_spelling
from oneaway.lexicon.store import Lexicon
from oneaway.puzzle.board import Board
from oneaway.search.groups import Floats, group_table
from oneaway.solvers.base import Identity, Reading, ScoredReading, ScoringSolver
from oneaway.solvers.learned.evidence import Evidence
from oneaway.solvers.learned.features import features, subsets
from oneaway.solvers.learned.themes import name_theme
from oneaway.solvers.learned.weights import Weights, ensemble_scores, shipped_weights
from oneaway.solvers.options import SearchOptions, option


class InstantSolver(ScoringSolver):
    class Options(SearchOptions):
        weights: str | None = option(
            None, "Weights made by `oneaway train`, in place of the shipped ones.", path=True
        )

    options: Options
    # Whose weights it runs. A solver that builds on this one has another name, and the same weights.
    trained_as = "instant"

    def __init__(self, *, lexicon_object: Lexicon | None = None, **options: Any) -> None:
        super().__init__(**options)
        given = self.options.weights
        path = Path(given).expanduser() if given else shipped_weights(self.trained_as)
        self.lexicon, self.weights = lexicon_object or Lexicon(), Weights.load(path)
        if self.weights.solver != self.trained_as:
            raise InputError(f"{path} holds weights for {self.weights.solver}, not for {self.trained_as}.")
        if self.weights.lexicon != self.lexicon.digest:
            raise InputError(f"{path} was trained with another lexicon; run `oneaway train` again.")

    def identity(self) -> Identity:
        weights = self.weights
        return Identity(
            {
                "solver": self.options.solver,
                "weights": weights.digest,
                "lexicon": weights.lexicon,
                **self.options.local_search_settings(),
            },
            weights.training_period,
            weights.trained_on,
        )

    def evidence(self, board: Board) -> Evidence:
        return Evidence(Lookup(self.lexicon, board.cards))

    def scores(self, evidence: Evidence) -> Floats:
        return ensemble_scores(self.weights.networks, features(evidence), subsets(len(evidence.lookup)))

    def _read(self, board: Board) -> Reading:
        evidence, members = self.evidence(board), group_table(len(board)).members
        reading = ScoredReading(board, self.scores(evidence), lambda g: name_theme(evidence, members[g]))
        reading.unknown = list(board.pick(evidence.lookup.unknown))
        spellings = {card: near_spelling(self.lexicon, card) for card in reading.unknown}
        reading.near_spellings = {card: near for card, near in spellings.items() if near}
        return reading
