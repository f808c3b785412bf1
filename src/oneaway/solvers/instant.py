"""The `instant` solver: the shipped lexicon and a small trained network, run with numpy alone."""

from pathlib import Path

from oneaway.errors import InputError
from oneaway.lexicon.cards import Lookup
from oneaway.lexicon.near_spelling import near_spelling
from oneaway.lexicon.store import Lexicon
from oneaway.puzzle.board import Board
from oneaway.search.groups import Floats, group_table
from oneaway.solvers.base import Identity, Reading, ScoredReading, Solver
from oneaway.solvers.learned.evidence import Evidence
from oneaway.solvers.learned.features import features, subsets
from oneaway.solvers.learned.themes import name_theme
from oneaway.solvers.learned.weights import Weights, ensemble_scores, shipped_weights
from oneaway.solvers.options import SolverOptions


class InstantSolver(Solver):
    def __init__(self, options: SolverOptions) -> None:
        path = Path(options.weights).expanduser() if options.weights else shipped_weights(options.solver)
        self.lexicon, self.weights = Lexicon(), Weights.load(path)
        if self.weights.solver != options.solver:
            raise InputError(f"{path} holds weights for {self.weights.solver}, not for {options.solver}.")
        if self.weights.lexicon != self.lexicon.digest:
            raise InputError(f"{path} was trained with another lexicon; run `oneaway train` again.")

    def identity(self) -> Identity:
        weights = self.weights
        return Identity(
            {"solver": weights.solver, "weights": weights.digest, "lexicon": weights.lexicon},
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
