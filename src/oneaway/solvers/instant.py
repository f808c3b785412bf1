"""The `instant` solver: the shipped lexicon and a small trained network, run with numpy alone."""

from functools import cache
from pathlib import Path
from typing import Any

from oneaway.errors import InputError
from oneaway.lexicon.cards import Lookup
from oneaway.lexicon.near_spelling import near_spelling
from oneaway.lexicon.store import Lexicon, open_lexicon
from oneaway.puzzle.board import Board
from oneaway.search.groups import Floats, group_table
from oneaway.solvers.base import Identity, Reading, ScoredReading, ScoringSolver
from oneaway.solvers.learned.candidates import candidates
from oneaway.solvers.learned.colours import colour_signs
from oneaway.solvers.learned.evidence import Evidence
from oneaway.solvers.learned.features import features
from oneaway.solvers.learned.fingerprint import code_digest
from oneaway.solvers.learned.temperature import tempered
from oneaway.solvers.learned.themes import Themes
from oneaway.solvers.learned.weights import Weights, ensemble, shipped_weights
from oneaway.solvers.options import SearchOptions, option


class InstantSolver(ScoringSolver):
    class Options(SearchOptions):
        weights: str | None = option(
            None, "Weights made by `oneaway train`, in place of the shipped ones.", path=True
        )
        lexicon: str | None = option(
            None, "A folder made by `oneaway build-lexicon`. It needs --weights trained with it.", path=True
        )

    options: Options
    # Whose weights it runs. A solver that builds on this one has another name, and the same weights.
    trained_as = "instant"

    def __init__(self, *, lexicon_object: Lexicon | None = None, **options: Any) -> None:
        """`lexicon_object` is for one whose arrays are not files, as in a browser."""
        super().__init__(**options)
        given, folder = self.options.weights, self.options.lexicon
        path = Path(given).expanduser() if given else shipped_weights(self.trained_as)
        self.lexicon, self.weights = lexicon_object or open_lexicon(folder), Weights.load(path)
        if self.weights.solver != self.trained_as:
            raise InputError(f"{path} holds weights for {self.weights.solver}, not for {self.trained_as}.")
        if misfit := self.weights.misfit(self.lexicon):
            flags = f" --solver {self.trained_as}" + (f" --lexicon {folder}" if folder else "")
            raise InputError(
                f"{f'The weights in {path}' if given else 'The shipped weights'} were trained with {misfit}. "
                f"Run `oneaway train PUZZLES{flags} --out new.npz`, then give --weights new.npz."
            )

    def identity(self) -> Identity:
        weights = self.weights
        return Identity(
            {
                "solver": self.options.solver,
                "weights": weights.digest,
                "lexicon": weights.lexicon,
                "features": code_digest(),
                **self.options.local_search_settings(),
            },
            weights.training_period,
            weights.trained_on,
        )

    def evidence(self, board: Board) -> Evidence:
        return Evidence(Lookup(self.lexicon, board.cards))

    def reconsidered(self, scores: Floats, evidence: Evidence) -> Floats:
        """The final scores, for a solver that has more to go on than the networks do."""
        return scores

    def _read(self, board: Board) -> Reading:
        evidence, members, heads = self.evidence(board), group_table(len(board)).members, self.weights.heads
        found = candidates(evidence)
        inputs = features(evidence, found)
        raw, fits = ensemble(self.weights.networks, inputs)
        scores = self.reconsidered(tempered(raw, inputs, heads["temperature"]), evidence)
        themes = Themes(board.cards, evidence, found, fits)
        reading = ScoredReading(board, scores, lambda group: themes.theme(members[group]))
        if "colours" in heads:
            reading.colour_scores = cache(
                lambda group: colour_signs(inputs, fits, raw, group) @ heads["colours"]
            )
        reading.unknown = list(board.pick(evidence.lookup.unknown))
        spellings = {card: near_spelling(self.lexicon, card) for card in reading.unknown}
        reading.near_spellings = {card: near for card, near in spellings.items() if near}
        return reading
