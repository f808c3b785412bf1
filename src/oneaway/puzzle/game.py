"""The NYT's rules: "one away" is reported, and the fourth mistake loses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from oneaway.errors import InputError
from oneaway.puzzle.board import FULL_BOARD, GROUP_SIZE, Board, Cards, card_key
from oneaway.puzzle.clues import Clue, Reply

MISTAKES_ALLOWED = 4


def mistakes_made(left: int) -> int | None:
    """None if no game in play can have that many left."""
    return MISTAKES_ALLOWED - left if 0 < left <= MISTAKES_ALLOWED else None


@dataclass(frozen=True)
class Game:
    """A board and the guesses made so far, in order."""

    board: Board
    clues: tuple[Clue, ...] = ()
    # For a player who joined half-way: mistakes that no clue records, or None if nobody said how many.
    other_mistakes: int | None = 0

    @classmethod
    def joined(cls, board: Board, clues: Sequence[Clue], mistakes: int | None) -> "Game":
        """A game that began elsewhere. `mistakes` counts all so far, with any among the clues."""
        if mistakes is None:
            return cls(board, tuple(clues), 0 if len(board) == FULL_BOARD and not clues else None)
        if not 0 <= mistakes < MISTAKES_ALLOWED:
            raise InputError(f"A game in play has 0 to {MISTAKES_ALLOWED - 1} mistakes, not {mistakes}.")
        recorded = sum(clue.reply is not Reply.CORRECT for clue in clues)
        return cls(board, tuple(clues), max(0, mistakes - recorded))

    @property
    def solved(self) -> tuple[Cards, ...]:
        return tuple(clue.cards for clue in self.clues if clue.reply is Reply.CORRECT)

    @property
    def remaining(self) -> Cards:
        gone = {card_key(card) for group in self.solved for card in group}
        return tuple(card for card in self.board.cards if card_key(card) not in gone)

    @property
    def mistakes_left(self) -> int:
        recorded = sum(clue.reply is not Reply.CORRECT for clue in self.clues)
        return max(0, MISTAKES_ALLOWED - recorded - (self.other_mistakes or 0))

    @property
    def open_one_aways(self) -> list[Cards]:
        """The "one away" guesses whose three cards that belong together are still in play."""
        in_play = set(map(card_key, self.remaining))
        return [
            clue.cards
            for clue in self.clues
            if clue.reply is Reply.ONE_AWAY and len(clue.keys & in_play) >= GROUP_SIZE - 1
        ]

    @property
    def won(self) -> bool:
        return not self.remaining

    @property
    def over(self) -> bool:
        return self.won or not self.mistakes_left

    def in_play(self, guess: Sequence[str]) -> Cards:
        """The guess as the board spells it, if it is four different cards that are not solved yet."""
        spelling = {card_key(card): card for card in self.remaining}
        for card in Clue(tuple(guess), Reply.WRONG).cards:
            if card_key(card) not in spelling:
                raise InputError(f"{card} is not among the cards still in play.")
        return tuple(spelling[card_key(card)] for card in guess)

    def after(self, guess: Sequence[str], reply: Reply) -> "Game":
        """The game after one more guess. As in the real game, a repeated guess is refused."""
        if self.over:
            raise InputError("The game is over.")
        clue = Clue(self.in_play(guess), reply)
        if any(clue.keys == earlier.keys for earlier in self.clues):
            raise InputError(f"{', '.join(clue.cards)} was guessed already.")
        return replace(self, clues=(*self.clues, clue))
