"""The baseline: the model writes the answer."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from oneaway.lm.base import Completion
from oneaway.lm.model import LanguageModel, Settings
from oneaway.puzzle.board import GROUP_SIZE, Board, card_key
from oneaway.puzzle.clues import Clue, Reply
from oneaway.puzzle.game import Game
from oneaway.search.constraints import search_with_clues
from oneaway.search.groups import group_table
from oneaway.solvers.answers import WrittenGroup, read_answer
from oneaway.solvers.base import Identity, Reading, Solver
from oneaway.solvers.options import option
from oneaway.solvers.prompts import (
    Prompt,
    PromptOptions,
    card_list,
    card_text,
    prompt_settings,
    writer_prompt,
)
from oneaway.solvers.shots import Shots
from oneaway.solvers.solution import Group, Solution

# Room for the JSON and the themes; the cards' own length is added.
_ANSWER_TOKENS = 256
_FEEDBACK = {
    Reply.ONE_AWAY: "Exactly three of these belong together: {}.",
    Reply.WRONG: "No three of these belong together: {}.",
}


class WriterOptions(PromptOptions):
    decoding: str = option(
        "constrained",
        "Hold the model to a partition of the cards, or let it write freely.",
        choices=("constrained", "free"),
    )


class Writer:
    """Asks a model for the groups among the cards still in play."""

    def __init__(self, model: LanguageModel, prompt: Prompt, shots: Shots, decoding: str) -> None:
        self.model, self.prompt, self.shots = model, prompt, shots
        self.constrained = decoding == "constrained"

    def settings(self) -> Settings:
        """What writing adds to the settings of the model, the prompt and the shots."""
        # Free writing adds nothing, which keeps the runs that are stored without this setting.
        return self.model.writing_settings() | ({"decoding": "constrained"} if self.constrained else {})

    def answer(self, board: Board, clues: Sequence[Clue] = ()) -> tuple[list[WrittenGroup], Completion]:
        # Shuffled, since a weak model groups the cards as it meets them, and sorted cards are not neutral.
        cards = list(Game(board, tuple(clues)).remaining)
        random.Random(" ".join(map(card_key, cards))).shuffle(cards)
        feedback = sorted(
            _FEEDBACK[clue.reply].format(card_list(sorted(clue.cards, key=card_key)))
            for clue in clues
            if clue.reply is not Reply.CORRECT
        )
        chat = self.prompt.chat(self.shots.solutions(board), "\n".join([self.prompt.ask(cards), *feedback]))
        texts = [card_text(card) for card in cards]
        limit = _ANSWER_TOKENS + len("".join(texts).encode())
        model = self.model
        completion = (
            model.write_partition(chat, texts, limit) if self.constrained else model.write(chat, limit)
        )
        return read_answer(completion.text, board), completion


class GenerativeSolver(Solver):
    Options = WriterOptions
    options: WriterOptions

    def __init__(self, **given: Any) -> None:
        super().__init__(**given)
        options = self.options
        shots = Shots(options.shots, options.examples, options.solver_seed)
        self.writer = Writer(options.language_model(), writer_prompt(options.prompt), shots, options.decoding)

    def identity(self) -> Identity:
        return Identity(
            {
                "solver": self.options.solver,
                **self.writer.model.settings(),
                **prompt_settings(self.writer.prompt),
                **self.writer.shots.settings(),
                **self.writer.settings(),
            }
        )

    def _read(self, board: Board) -> Reading:
        return GenerativeReading(board, self.writer)


class GenerativeReading(Reading):
    """Asks again for each set of clues. `invalid` is about the first answer; costs add up over them all."""

    def __init__(self, board: Board, writer: Writer) -> None:
        super().__init__(board)
        self._writer = writer
        self._solutions: dict[frozenset[Clue], Solution] = {}

    def solve(self, clues: Sequence[Clue] = (), alternatives: int = 0) -> Solution:
        if (key := frozenset(clues)) not in self._solutions:
            self._solutions[key] = self._ask(clues)
        return self._solutions[key]

    def _ask(self, clues: Sequence[Clue]) -> Solution:
        if clues:  # refuses clues that contradict each other
            search_with_clues(self.board, np.zeros(len(group_table(len(self.board)))), clues)
        remaining = list(Game(self.board, tuple(clues)).remaining)
        if len(remaining) <= GROUP_SIZE:
            return Solution([Group(remaining, None, None)] if remaining else [], remaining)

        written, completion = self._writer.answer(self.board, clues)
        wanted = len(remaining) // GROUP_SIZE
        guessed = {frozenset(map(card_key, clue.cards)) for clue in clues}
        groups: dict[tuple[int, ...], Group] = {}
        # Only as many as the board has count, or listing more groups would pay.
        in_play = [group for group in written if set(self.board.pick(group.positions)) & set(remaining)]
        for group in in_play[:wanted]:
            words = list(self.board.pick(group.positions))
            if (
                group.valid
                and set(words) <= set(remaining)
                and frozenset(map(card_key, words)) not in guessed
            ):
                groups.setdefault(group.positions, Group(words, None, group.theme))

        whole = len(in_play) == wanted and len(set().union(*groups)) == len(remaining)
        self.measures.setdefault("invalid", float(not whole))
        if self._writer.constrained:
            self.measures.setdefault("constrained", float(completion.constrained))
        for name, cost in (("tokens", completion.tokens), ("model_seconds", completion.seconds)):
            self.measures[name] = self.measures.get(name, 0) + cost
        answer = list(groups.values())
        return Solution(answer, answer[0].words if answer else [])
