"""Training `instant` and `deep` on puzzles, and cross-validating them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from oneaway.errors import InputError
from oneaway.lexicon import prompt
from oneaway.lexicon.cards import Lookup
from oneaway.lexicon.live import Bridge
from oneaway.lexicon.spelling import plain_text, squash
from oneaway.lexicon.states import StateCache, Track, untracked
from oneaway.lexicon.store import Lexicon
from oneaway.lm.catalog import model_revision
from oneaway.puzzle.board import FULL_BOARD
from oneaway.puzzle.puzzle import Puzzle
from oneaway.search.groups import Floats, group_table
from oneaway.solvers.deep import live_evidence
from oneaway.solvers.learned.evidence import Evidence
from oneaway.solvers.learned.features import features, subsets
from oneaway.solvers.learned.fitting import Example, Recipe, fit_blend, fit_ensemble
from oneaway.solvers.learned.second_look import second_look
from oneaway.solvers.learned.weights import Weights, ensemble_scores

MIN_PUZZLES, MAX_PUZZLES = 10, 10_000  # features take 0.6 MB a puzzle
# The blend must learn from scores that err as they will on new boards, so they are cross-validated.
_BLEND_FOLDS, _BLEND_NETWORKS = 5, 2


class TrainingSet:
    """Puzzles as the features that solving uses."""

    def __init__(
        self,
        puzzles: Sequence[Puzzle],
        solver: str,
        model: str | None,
        anchors: int,
        track: Track = untracked,
    ) -> None:
        if not MIN_PUZZLES <= len(puzzles) <= MAX_PUZZLES:
            raise InputError(
                f"Training takes {MIN_PUZZLES} to {MAX_PUZZLES:,} puzzles, not {len(puzzles):,}."
            )
        self.puzzles, self.solver, self.lexicon = puzzles, solver, Lexicon()
        self._live = self._read_cards(model, anchors, track) if solver == "deep" else None
        self.examples = [self.example(puzzle) for puzzle in track(puzzles, "Gathering evidence")]

    def _read_cards(self, model: str | None, anchors: int, track: Track) -> tuple[StateCache, Bridge]:
        if model and Path(model).expanduser().is_dir():
            model = str(Path(model).expanduser().resolve())
        states = (
            StateCache(model, model_revision(model)) if model else StateCache(prompt.MODEL, prompt.REVISION)
        )
        words = self.lexicon.anchors()[:anchors]
        states.fill(
            [*words, *(plain_text(card) for puzzle in self.puzzles for card in puzzle.board().cards)], track
        )
        vectors = self.lexicon.vectors(self.lexicon.find([squash(word) for word in words]))
        return states, Bridge.fit(states.get(words), vectors)

    def evidence(self, puzzle: Puzzle) -> Evidence:
        board = puzzle.board().sorted()
        return (
            live_evidence(self.lexicon, *self._live, board)
            if self._live
            else Evidence(Lookup(self.lexicon, board.cards))
        )

    def example(self, puzzle: Puzzle) -> Example:
        cards, table = puzzle.board().sorted().cards, group_table(FULL_BOARD)
        answer = [table.number(map(cards.index, category.cards)) for category in puzzle.categories]
        return Example(features(self.evidence(puzzle)), answer)

    def train(self, recipe: Recipe, track: Track = untracked) -> Weights:
        dates = [puzzle.date for puzzle in self.puzzles if puzzle.date]
        networks = fit_ensemble(self.examples, recipe, track)
        period, puzzles = (
            (min(dates), max(dates)) if dates else None,
            frozenset(p.digest for p in self.puzzles),
        )
        trained = networks, self.solver, self.lexicon.digest, period, puzzles
        if not self._live:
            return Weights(*trained)
        states, bridge = self._live
        lighter = recipe._replace(networks=min(recipe.networks, _BLEND_NETWORKS))
        looks = self._looks(states, cross_validate(self.examples, _BLEND_FOLDS, lighter, track), track)
        blend = fit_blend(list(looks.values()))
        return Weights(*trained, states.model, states.revision, bridge.as_arrays(), blend)

    def cross_validated_scores(self, folds: int, recipe: Recipe, track: Track = untracked) -> Floats:
        """As `cross_validate`, and then `deep`'s second look, with a blend fitted on the other folds."""
        scores = cross_validate(self.examples, folds, recipe, track)
        if not self._live:
            return scores
        looks = self._looks(self._live[0], scores, track)
        blends = np.array(
            [fit_blend([each for i, each in looks.items() if i % folds != fold]) for fold in range(folds)]
        )
        for i, (look, _) in looks.items():
            scores[i] = blends[i % folds] @ look
        return scores

    def _looks(self, states: StateCache, scores: Floats, track: Track) -> dict[int, tuple[Floats, list[int]]]:
        """The second look and the answer, by puzzle number, wherever these scores are unsure."""
        looks = {}
        for i in track(range(len(scores)), "Reading cards together"):
            texts = [plain_text(card) for card in self.puzzles[i].board().sorted().cards]
            if (look := second_look(scores[i], texts, states.next_cards)) is not None:
                looks[i] = look, self.examples[i].answer
        return looks


def cross_validate(
    examples: Sequence[Example], folds: int, recipe: Recipe, track: Track = untracked
) -> Floats:
    """Each example's scores, from networks that never saw it. Example `i` is in fold `i % folds`."""
    scores = np.zeros((len(examples), len(group_table(FULL_BOARD))))
    for fold in range(folds):
        networks = fit_ensemble([each for i, each in enumerate(examples) if i % folds != fold], recipe, track)
        for i in range(fold, len(examples), folds):
            scores[i] = ensemble_scores(networks, examples[i].features, subsets(FULL_BOARD))
    return scores
