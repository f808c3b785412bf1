"""A game in progress, with its answer where that is known."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from oneaway.errors import InputError
from oneaway.puzzle.board import Board, Cards, card_key
from oneaway.puzzle.clues import Clue, Reply
from oneaway.puzzle.game import Game
from oneaway.puzzle.puzzle import Puzzle, TrueGroup

Move = tuple[Sequence[str], Reply | None]


@lru_cache(256)  # the page asks about each position several times
def _refuse_contradiction(game: Game) -> None:
    # Imported here, so that a browser can show a new board while numpy is still downloading.
    import numpy as np

    from oneaway.search.constraints import search_with_clues
    from oneaway.search.groups import group_table

    search_with_clues(game.board, np.zeros(len(group_table(len(game.board)))), game.clues)


@dataclass(frozen=True)
class Session:
    """Its clues can always be true: they fit the answer or, without one, each other."""

    game: Game
    answer: Puzzle | None = None

    def __post_init__(self) -> None:
        if self.answer:
            for clue in self.game.clues:
                if self.answer.reply(clue.cards) is not clue.reply:
                    raise InputError(f"The clue {clue} is not what this puzzle replies to that guess.")
        elif self.game.clues:
            _refuse_contradiction(self.game)

    @property
    def board(self) -> Board:
        return self.game.board

    @property
    def clues(self) -> tuple[Clue, ...]:
        return self.game.clues

    def group_id(self, cards: Cards) -> int:
        """A number for these cards that stays the same when one of them is respelt."""
        order = [card for group in self.answer.groups for card in group.cards] if self.answer else None
        keys = set(map(card_key, cards))
        return sum(1 << at for at, card in enumerate(order or self.board.cards) if card_key(card) in keys)

    def after(self, moves: Iterable[Move]) -> "Session":
        """The session after these guesses. A reply of None is left to the answer."""
        game = self.game
        for guess, reply in moves:
            if not reply and not self.answer:
                raise InputError("The answer to this board is not known, so each guess needs its reply.")
            game = game.after(guess, reply or self._true_reply(guess))
        return Session(game, self.answer)

    def _true_reply(self, guess: Sequence[str]) -> Reply:
        assert self.answer
        return self.answer.reply(guess)

    def undone(self) -> "Session":
        if not self.clues:
            raise InputError("There is no guess to undo.")
        return Session(replace(self.game, clues=self.clues[:-1]), self.answer)

    @property
    def found(self) -> list[TrueGroup]:
        """The solved groups in the order found, with their titles and levels where known."""
        return [
            self.answer.group_of(cards[0]) if self.answer else TrueGroup("", cards)
            for cards in self.game.solved
        ]

    @property
    def missing(self) -> list[TrueGroup]:
        """The answer's unsolved groups, easiest first; none where the answer is not known."""
        true_groups = self.answer.groups if self.answer else ()
        return sorted((c for c in true_groups if c not in self.found), key=lambda c: c.level or 0)
