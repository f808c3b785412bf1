"""Labelle's method: ask a model whether each two cards are related, and search for the best partition."""

from itertools import combinations
from typing import Any

import numpy as np

from oneaway.puzzle.board import GROUP_SIZE, Board
from oneaway.search.groups import Floats
from oneaway.solvers.base import Identity, ScoredReading, ScoringSolver
from oneaway.solvers.group_questions import rescore_likeliest
from oneaway.solvers.judge import Judge, JudgeOptions, group_scores
from oneaway.solvers.prompts import judge_prompt, prompt_settings
from oneaway.solvers.shots import Shots


class PairwiseSolver(ScoringSolver):
    class Options(JudgeOptions):
        pass

    options: Options

    def __init__(self, **given: Any) -> None:
        super().__init__(**given)
        options = self.options
        self.model = options.language_model()
        self.prompt = judge_prompt(options.prompt)
        self.shots = Shots(options.shots, options.examples, options.solver_seed)

    def identity(self) -> Identity:
        options = self.options
        fours = {"orders": options.orders, "budget": options.budget} if options.group_size == 4 else {}
        return Identity(
            {
                "solver": options.solver,
                **self.model.settings(),
                **prompt_settings(self.prompt),
                **self.shots.settings(),
                "aggregate": options.aggregate,
                "group_size": options.group_size,
                **fours,
                "search": options.search,
                **options.local_search_settings(),
            }
        )

    def judge(self, board: Board) -> Judge:
        return Judge(board, self.model, self.prompt, self.shots, self.options)

    def _read(self, board: Board) -> ScoredReading:
        if len(board) == GROUP_SIZE:
            return ScoredReading(board, np.zeros(1), calibrated=False)
        judge = self.judge(board)
        pairs = judge.blank_pairs()
        judge.ask_pairs(pairs, combinations(range(len(board)), 2))
        return self._reading(judge, pairs)

    def _reading(self, judge: Judge, pairs: Floats, unjudged: float = 0.0) -> ScoredReading:
        """`unjudged` is the score of any pair that is still blank."""
        judged = ~np.isnan(group_scores(pairs))
        pairs = np.where(np.isnan(pairs), unjudged, pairs)
        scores = group_scores(pairs)
        if self.options.group_size == 4:
            scores = rescore_likeliest(judge, scores, judged, self.options.budget // self.options.orders)
        # How far P(yes) can be trusted differs from model to model, so no one calibration would fit.
        reading = ScoredReading(judge.board, scores, calibrated=False)
        reading.pair_scores, reading.measures = pairs, judge.measures()
        return reading
