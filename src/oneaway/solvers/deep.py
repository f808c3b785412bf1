"""The `deep` solver: `instant`, with a live language model reading each card, and some cards together."""

from dataclasses import replace
from typing import Any

import numpy as np

from oneaway.errors import InputError
from oneaway.lexicon.cards import COMPOSED_SHARE, Lookup
from oneaway.lexicon.live import Bridge
from oneaway.lexicon.states import StateCache
from oneaway.lexicon.store import Lexicon
from oneaway.lexicon.vectors import normalise
from oneaway.lm.catalog import bits_settings, is_same_model, model_label
from oneaway.puzzle.board import Board
from oneaway.search.groups import Floats
from oneaway.solvers.base import Identity
from oneaway.solvers.instant import InstantSolver
from oneaway.solvers.learned.evidence import Evidence
from oneaway.solvers.learned.second_look import second_look
from oneaway.solvers.model_options import LocalModelOptions


def live_evidence(lexicon: Lexicon, states: StateCache, bridge: Bridge, board: Board) -> Evidence:
    lookup = Lookup(lexicon, board.cards)
    views, vectors = bridge.apply(states.get(lookup.texts))
    lookup.vectors[~lookup.known] = normalise(vectors + COMPOSED_SHARE * lookup.vectors)[~lookup.known]
    return Evidence(lookup, views)


class DeepSolver(InstantSolver):
    class Options(InstantSolver.Options, LocalModelOptions):
        pass

    options: Options
    trained_as = "deep"

    def __init__(self, **given: Any) -> None:
        super().__init__(**given)
        options, trained_for = self.options, str(self.weights.model)
        if options.model and not is_same_model(options.model, trained_for, self.weights.revision):
            raise InputError(
                f"These weights are for {trained_for}; make some for {options.model} with "
                "`oneaway train --solver deep`, and give them as --weights."
            )
        self.states = StateCache(options.model or trained_for, self.weights.revision, options.bits)
        self.bridge = Bridge.from_arrays(self.weights.bridge)

    def identity(self) -> Identity:
        identity, states = super().identity(), self.states
        model = {
            "model": model_label(str(self.weights.model)),
            "revision": states.revision,
            **bits_settings(states.bits),
        }
        return replace(identity, settings={**identity.settings, **model})

    def evidence(self, board: Board) -> Evidence:
        return live_evidence(self.lexicon, self.states, self.bridge, board)

    def reconsidered(self, scores: Floats, evidence: Evidence) -> Floats:
        look = second_look(scores, evidence.lookup.texts, self.states.next_cards)
        return scores if look is None else np.array(self.weights.blend) @ look
