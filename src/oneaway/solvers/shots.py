"""Worked examples for a prompt: seeded, and never from the puzzle being solved."""

import json
import random
from itertools import cycle, islice
from pathlib import Path

from oneaway.errors import InputError
from oneaway.files import digest
from oneaway.puzzle.board import GROUP_SIZE, Board, Cards, card_key
from oneaway.puzzle.puzzle import Puzzle
from oneaway.puzzle.readers import read_puzzles
from oneaway.puzzle.samples import sample_puzzles
from oneaway.solvers.prompts import card_text

Shot = tuple[Cards, str]


class Shots:
    """Nearly every board gets the same shots, so that the model's work on them is reused."""

    def __init__(self, count: int, examples: str | None, seed: int) -> None:
        self.count, self.seed = count, seed
        puzzles = []
        if count:
            puzzles = read_puzzles(Path(examples).expanduser()).puzzles if examples else sample_puzzles()
        # Ordered by content, so that the file's layout and order change nothing.
        self._puzzles = sorted(puzzles, key=lambda puzzle: digest([seed, _groups(puzzle)]))

    def settings(self) -> dict[str, str | int]:
        if not self.count:
            return {"shots": 0}
        content = [[_groups(puzzle), _answer(puzzle)] for puzzle in self._puzzles]
        return {"shots": self.count, "examples_digest": digest(content, 16), "solver_seed": self.seed}

    def judgements(self, board: Board, size: int) -> list[Shot]:
        """Questions about `size` cards with their answers: half yes and half no, and yes if one is over."""
        shots = []
        for number, puzzle in enumerate(islice(cycle(self._unrelated(board, 1)), self.count)):
            chance = random.Random(f"{self.seed} {number}")
            group, other = chance.sample(_groups(puzzle), 2)
            strangers = 0 if number % 2 == 0 else chance.randint(1, size // 2)
            cards = chance.sample(group, size - strangers) + chance.sample(other, strangers)
            shots.append((tuple(chance.sample(cards, size)), "no" if strangers else "yes"))
        random.Random(self.seed).shuffle(shots)  # or the model could learn to alternate
        return shots

    def solutions(self, board: Board) -> list[Shot]:
        """Whole puzzles, shuffled, with their answers as JSON."""
        return [
            (puzzle.board(self.seed).cards, _answer(puzzle)) for puzzle in self._unrelated(board, self.count)
        ]

    def _unrelated(self, board: Board, needed: int) -> list[Puzzle]:
        """Up to `count` examples, less any with four cards on the board: it may be this very puzzle."""
        keys = set(map(card_key, board.cards))
        usable = (p for p in self._puzzles if sum(len(keys & c.keys) for c in p.groups) < GROUP_SIZE)
        found = list(islice(usable, self.count))
        if self.count and len(found) < needed:
            raise InputError(
                f"{self.count} shots need {needed} example puzzles besides this one, but there are "
                f"{len(found)}; give more with --examples, or use fewer --shots."
            )
        return found


def _groups(puzzle: Puzzle) -> list[list[str]]:
    return sorted(sorted(true_group.keys) for true_group in puzzle.groups)


def _answer(puzzle: Puzzle) -> str:
    groups = [
        {"theme": card_text(true_group.title), "words": sorted(map(card_text, true_group.cards))}
        for true_group in puzzle.groups
    ]
    return json.dumps({"groups": groups}, ensure_ascii=False)
