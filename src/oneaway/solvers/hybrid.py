"""The model proposes groups, only those and their near neighbours are judged, and search decides."""

from dataclasses import replace
from itertools import combinations, product
from typing import Any

import numpy as np

from oneaway.puzzle.board import GROUP_SIZE, Board
from oneaway.search.groups import Floats, group_table
from oneaway.solvers.base import Identity, ScoredReading
from oneaway.solvers.generative import Writer, WriterOptions
from oneaway.solvers.pairwise import PairwiseSolver
from oneaway.solvers.prompts import PROMPT_NAMES, prompt_settings, writer_prompt
from oneaway.solvers.solution import Theme

_CORE_SIZE = GROUP_SIZE - 1


class HybridSolver(PairwiseSolver):
    """A proposal's *core* is its three best-linked cards. Its neighbours add any card that is in no core.

    Those loose cards are also judged against each other, so a useless proposal ends as plain `pairwise`.
    """

    class Options(WriterOptions, PairwiseSolver.Options):
        pass

    options: Options

    def __init__(self, **given: Any) -> None:
        super().__init__(**given)
        options = self.options
        # A prompt file asks for yes or no, so it cannot ask for proposals too.
        prompt = writer_prompt(options.prompt if options.prompt in PROMPT_NAMES else "default")
        self.writer = Writer(self.model, prompt, self.shots, options.decoding)

    def identity(self) -> Identity:
        identity = super().identity()
        writing = prompt_settings(self.prompt, self.writer.prompt) | self.writer.settings()
        return replace(identity, settings=identity.settings | writing)

    def _read(self, board: Board) -> ScoredReading:
        if len(board) == GROUP_SIZE:
            return super()._read(board)
        answer, completion = self.writer.answer(board)
        proposals = [
            group.positions for group in answer if _CORE_SIZE <= len(group.positions) <= GROUP_SIZE + 1
        ]
        judge = self.judge(board)
        pairs = judge.blank_pairs()
        judge.ask_pairs(pairs, (pair for cards in proposals for pair in combinations(cards, 2)))
        cores = _cores(proposals, pairs)
        loose = [card for card in range(len(board)) if not any(card in core for core in cores)]
        judge.ask_pairs(pairs, product(loose, range(len(board))))

        # The loose cards' pairs are a fair sample of what the pairs between cores would score.
        reading = self._reading(judge, pairs, pairs[loose].sum() / (len(loose) * (len(board) - 1)))
        table = group_table(len(board))
        themes = {table.number(group.positions): group.theme for group in answer if group.valid}
        reading.theme = lambda group: Theme(themes.get(group))
        reading.measures["tokens"] += completion.tokens
        reading.measures["model_seconds"] += completion.seconds
        return reading


def _cores(proposals: list[tuple[int, ...]], pairs: Floats) -> list[tuple[int, ...]]:
    """At most one trio from each proposal, best-linked first, with no card in two."""
    trios = [
        (trio, number) for number, cards in enumerate(proposals) for trio in combinations(cards, _CORE_SIZE)
    ]
    cores: dict[int, tuple[int, ...]] = {}
    for trio, number in sorted(trios, key=lambda entry: -pairs[np.ix_(entry[0], entry[0])].sum()):
        if number not in cores and not any(set(trio) & set(core) for core in cores.values()):
            cores[number] = trio
    return list(cores.values())[: len(pairs) // GROUP_SIZE]
