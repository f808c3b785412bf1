"""Training `instant` and `deep` on puzzles, and cross-validating them."""

from collections.abc import Container, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from oneaway.errors import InputError
from oneaway.lexicon import prompt
from oneaway.lexicon.cards import Lookup
from oneaway.lexicon.live import Bridge
from oneaway.lexicon.spelling import plain_text, squash
from oneaway.lexicon.states import StateCache, Track, untracked
from oneaway.lexicon.store import Lexicon
from oneaway.lexicon.vectors import Float32s
from oneaway.lm.catalog import model_revision
from oneaway.puzzle.board import FULL_BOARD
from oneaway.puzzle.puzzle import Puzzle
from oneaway.search.groups import Floats, group_table
from oneaway.solvers.deep import live_evidence
from oneaway.solvers.learned.colours import colour_signs
from oneaway.solvers.learned.evidence import Evidence
from oneaway.solvers.learned.features import features
from oneaway.solvers.learned.fingerprint import code_digest, probe
from oneaway.solvers.learned.fitting import Example, Recipe, fit_ensemble, held_out
from oneaway.solvers.learned.heads import fit_blend, fit_colours, fit_temperature, stated_losses
from oneaway.solvers.learned.second_look import second_look
from oneaway.solvers.learned.temperature import tempered, trust_signs
from oneaway.solvers.learned.weights import Weights, ensemble

MIN_PUZZLES, MAX_PUZZLES = 10, 10_000  # features take 0.25 MB a puzzle
_BLEND_BOARDS = 200  # plenty for its two weights


class TrainingSet:
    """Puzzles as the features that solving uses."""

    def __init__(
        self,
        puzzles: Sequence[Puzzle],
        solver: str,
        model: str | None,
        anchors: int,
        track: Track = untracked,
        lexicon: Lexicon | None = None,
    ) -> None:
        if not MIN_PUZZLES <= len(puzzles) <= MAX_PUZZLES:
            raise InputError(
                f"Training takes {MIN_PUZZLES} to {MAX_PUZZLES:,} puzzles, not {len(puzzles):,}."
            )
        self.puzzles, self.solver, self.lexicon = puzzles, solver, lexicon or Lexicon()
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
        answer = [table.number(map(cards.index, true_group.cards)) for true_group in puzzle.groups]
        return Example(features(self.evidence(puzzle)), answer)

    def train(self, recipe: Recipe, track: Track = untracked, leave_out: Container[int] = ()) -> Weights:
        """Weights from the puzzles whose numbers are not in `leave_out`."""
        numbers = [i for i in range(len(self.puzzles)) if i not in leave_out]
        puzzles, examples = [self.puzzles[i] for i in numbers], [self.examples[i] for i in numbers]
        networks = fit_ensemble(examples, recipe, track)
        # What is fitted on top must learn from scores that err as they will on new boards.
        unseen = {
            numbers[i]: ensemble([network], examples[i].features)
            for number, network in enumerate(networks)
            for i in held_out(len(examples), number)
        }
        dates = [puzzle.date for puzzle in puzzles if puzzle.date]
        weights = Weights(
            networks,
            self.solver,
            self.lexicon.digest,
            code_digest(),
            probe(self.lexicon, networks[0], len(self._live[1].mean) if self._live else 0),
            (min(dates), max(dates)) if dates else None,
            frozenset(puzzle.digest for puzzle in puzzles),
            self._heads(unseen, track),
        )
        if not self._live:
            return weights
        states, bridge = self._live
        looks = []
        for i in track(list(unseen)[:_BLEND_BOARDS], "Reading cards together"):
            scores = tempered(unseen[i][0], self.examples[i].features, weights.heads["temperature"])
            if (look := self._second_look(i, scores)) is not None:
                looks.append((look, self.examples[i].answer))
        arrays, blend = bridge.as_arrays(), fit_blend(looks)
        return replace(weights, model=states.model, revision=states.revision, bridge=arrays, blend=blend)

    def _heads(self, unseen: dict[int, tuple[Floats, Float32s]], track: Track) -> dict[str, Floats]:
        trust, losses, colours = [], [], []
        for i in track(list(unseen), "Calibrating"):
            (scores, fits), (inputs, answer) = unseen[i], self.examples[i]
            trust.append(trust_signs(inputs, scores))
            losses.append(stated_losses(scores, answer))
            if self.puzzles[i].groups[0].level is not None:
                colours.append([colour_signs(inputs, fits, scores, group) for group in answer])
        heads = {"temperature": fit_temperature(np.array(trust), np.array(losses))}
        return heads | ({"colours": fit_colours(np.array(colours))} if colours else {})

    def _second_look(self, number: int, scores: Floats) -> Floats | None:
        texts = [plain_text(card) for card in self.puzzles[number].board().sorted().cards]
        return second_look(scores, texts, self._live[0].next_cards) if self._live else None

    def cross_validated_scores(self, folds: int, recipe: Recipe, track: Track = untracked) -> Floats:
        """Each puzzle's scores, from weights that never saw it. Puzzle `i` is in fold `i % folds`."""
        scores = np.zeros((len(self.examples), len(group_table(FULL_BOARD))))
        for fold in range(folds):
            numbers = range(fold, len(scores), folds)
            weights = self.train(recipe, track, leave_out=numbers)
            for i in numbers:
                inputs = self.examples[i].features
                scores[i] = tempered(
                    ensemble(weights.networks, inputs)[0], inputs, weights.heads["temperature"]
                )
                if (look := self._second_look(i, scores[i])) is not None:
                    scores[i] = np.array(weights.blend) @ look
        return scores
