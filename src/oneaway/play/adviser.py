"""A solver that remembers, so that a slow one reads each board once however many clues follow."""

from dataclasses import replace
from functools import lru_cache

from oneaway.errors import InputError
from oneaway.play.belief import Basis, Belief
from oneaway.play.explanation import ExplainedGroup, explain
from oneaway.play.session import Session
from oneaway.play.share import GameResult, result
from oneaway.play.spelling import Spelling, check_spelling
from oneaway.puzzle.board import Board
from oneaway.puzzle.clues import Clue, Reply
from oneaway.puzzle.game import Game
from oneaway.puzzle.puzzle import Puzzle, TrueGroup
from oneaway.solvers.autoplay import autoplay
from oneaway.solvers.base import Reading, ScoredReading, Solver, check_alternatives
from oneaway.solvers.instant import InstantSolver
from oneaway.solvers.solution import Solution

KEPT_READINGS = 64
KEPT_ANSWERS = 256


class Adviser:
    """For one thread at a time, as solvers are."""

    def __init__(self, solver: Solver) -> None:
        self.solver = solver
        self._read = lru_cache(KEPT_READINGS)(solver.read)
        self._believe = lru_cache(KEPT_ANSWERS)(self._believe_afresh)
        self._solve = lru_cache(KEPT_ANSWERS)(self._solve_afresh)

    def reading(self, board: Board) -> Reading:
        return self._read(board.sorted())

    def _solve_afresh(self, board: Board, clues: tuple[Clue, ...], alternatives: int) -> Solution:
        return self.reading(board).solve(clues, alternatives)

    def solution(self, board: Board, clues: tuple[Clue, ...], alternatives: int = 0) -> Solution:
        check_alternatives(alternatives)
        return self._solve(board, clues, alternatives)

    def next_guess(self, session: Session) -> list[str]:
        """The solver's guess; empty if it has no legal one."""
        guess = self.solution(session.board, session.clues).next_guess
        try:
            session.game.after(guess, Reply.CORRECT)
        except InputError:
            return []
        return guess

    def belief(self, session: Session, blind: bool = False) -> Belief:
        """The answer where it is known, unless `blind`; otherwise what the solver makes of the clues."""
        if session.answer and not blind:
            known = {group.cards: group for group in self.true_groups(session)}
            belief = Belief.certain(Basis.ANSWER, session, [known[group.cards] for group in session.missing])
        else:
            belief = self._believe(session)
        return (
            replace(belief, lexicon=self.solver.lexicon) if isinstance(self.solver, InstantSolver) else belief
        )

    def true_groups(self, session: Session) -> list[ExplainedGroup]:
        """The answer's groups or, where it is not known, the solved ones."""
        true_groups = session.answer.groups if session.answer else session.found
        return explain(self.reading(session.board), true_groups)

    def _believe_afresh(self, session: Session) -> Belief:
        reading = self.reading(session.board)
        groups = self.solution(session.board, session.clues).groups
        if isinstance(reading, ScoredReading) and reading.calibrated:
            partition = [*(tuple(group.words) for group in groups), *session.game.solved]
            explained = explain(reading, [TrueGroup("", cards) for cards in partition])
            weights = reading.search(session.clues).probabilities
            return Belief(Basis.PROBABILITIES, reading.board, weights, tuple(explained[: len(groups)]))
        # A model that writes its own answer may invent a card, use one twice or repeat a failed guess.
        usable, game = [], Game(session.board, tuple(c for c in session.clues if c.reply is Reply.CORRECT))
        for group in groups:
            try:
                Session(Game(session.board, (*session.clues, Clue(tuple(group.words), Reply.CORRECT))))
                game = game.after(group.words, Reply.CORRECT)
            except InputError:
                continue
            usable.append(TrueGroup(group.theme or "", game.solved[-1]))
        return Belief.certain(Basis.OPINION, session, explain(reading, usable))

    def spelling(self, game: Game) -> Spelling | None:
        """What to tell the player about cards in play that the solver does not know, if there are any."""
        reading = self.reading(game.board)
        return check_spelling(game.remaining, reading.unknown, reading.near_spellings)

    def trained_on(self, puzzle: Puzzle) -> bool:
        return puzzle.digest in self.solver.identity().trained_on

    def own_result(self, puzzle: Puzzle) -> GameResult:
        """The solver's own game, played without the answer."""
        player = "The solver, which was trained on this puzzle," if self.trained_on(puzzle) else "The solver"
        return result(autoplay(self.reading(puzzle.board()), puzzle), puzzle, player)
