"""Model-written puzzles that ship with the package. None is from The New York Times."""

from functools import cache
from pathlib import Path

from oneaway.errors import InputError
from oneaway.puzzle.puzzle import Puzzle
from oneaway.puzzle.readers import read_puzzles

SAMPLES_FILE = Path(__file__).with_name("samples.json")


def sample_puzzles() -> list[Puzzle]:
    """The sample puzzles. They have levels, and no dates."""
    return read_puzzles(SAMPLES_FILE).puzzles


@cache
def example_puzzle(number: int) -> Puzzle:
    """One of the sample puzzles, counted from 1."""
    samples = sample_puzzles()
    if not 1 <= number <= len(samples):
        raise InputError(f"The examples are numbered 1 to {len(samples)}, so there is no example {number}.")
    return samples[number - 1]
