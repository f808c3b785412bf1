"""A finished game as the emoji grid that players share."""

from dataclasses import dataclass

from oneaway.puzzle.board import FULL_BOARD, GROUP_SIZE
from oneaway.puzzle.game import MISTAKES_ALLOWED, Game
from oneaway.puzzle.puzzle import Puzzle, TrueGroup

SQUARES = "🟨🟩🟦🟪"


@dataclass(frozen=True)
class GameResult:
    summary: str
    title: str
    rows: list[str]  # a row of squares a guess

    @property
    def shared(self) -> str:
        return "\n".join([self.title, *self.rows])


def shade(puzzle: Puzzle, true_group: TrueGroup) -> int:
    """Which of the four colours a group takes: its level, or else its place in the answer."""
    return puzzle.groups.index(true_group) if true_group.level is None else true_group.level


def summary(game: Game, player: str = "You") -> str:
    mistakes = MISTAKES_ALLOWED - game.mistakes_left
    if game.won and game.other_mistakes is None:
        return f"{player} won."
    if game.won:
        return f"{player} won with {mistakes or 'no'} mistake{'' if mistakes == 1 else 's'}."
    groups = (FULL_BOARD - len(game.remaining)) // GROUP_SIZE
    ending = "lost" if game.over else "ran out of guesses to offer"
    return f"{player} {ending}, with {groups or 'no'} group{'' if groups == 1 else 's'} found."


def result(game: Game, puzzle: Puzzle, player: str = "You") -> GameResult:
    rows = [
        "".join(SQUARES[shade(puzzle, puzzle.group_of(card))] for card in clue.cards) for clue in game.clues
    ]
    return GameResult(summary(game, player), f"Connections {puzzle.date or ''}".strip(), rows)
