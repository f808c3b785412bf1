"""A second pair of eyes for someone who writes a puzzle."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from oneaway.errors import InputError
from oneaway.play.adviser import Adviser
from oneaway.play.difficulty import Difficulty, difficulty
from oneaway.play.explanation import ExplainedGroup, explain
from oneaway.play.session import Session
from oneaway.play.wording import Section, listed
from oneaway.puzzle.game import Game
from oneaway.puzzle.puzzle import Puzzle, TrueGroup
from oneaway.solvers.base import ScoredReading

# How far below the intended answer another may score, and how far above the median its new groups must.
# Chosen by `benchmarks/play_check.py --tune`.
_MOST_BEHIND = 3.0
_LEAST_SCORE = 7.0
_SEARCHED, _SHOWN = 20, 3
CAVEAT = "This check cannot prove that your answer is the only one, so have a friend play the puzzle too."


@dataclass(frozen=True)
class OtherAnswer:
    groups: list[list[str]]  # only those that differ from the intended answer
    text: str


@dataclass(frozen=True)
class DoubleFit:
    card: str
    group: str
    also_fits: str


@dataclass(frozen=True)
class Check:
    other_answers: list[OtherAnswer]
    double_fits: list[DoubleFit]
    unknown: list[str]
    order: list[str]  # the groups' names, likely easiest first; empty if the solver cannot tell
    difficulty: Difficulty | None
    report: list[Section]


@dataclass(frozen=True)
class Rival:
    """Another partition, by the groups that it does not share with the intended one."""

    groups: list[int]
    behind: float
    weakest: float

    def works(self, most_behind: float = _MOST_BEHIND, least_score: float = _LEAST_SCORE) -> bool:
        return self.behind <= most_behind and self.weakest >= least_score


def check(adviser: Adviser, puzzle: Puzzle) -> Check:
    session = Session(Game(puzzle.board()), puzzle)
    reading = adviser.reading(session.board)
    if not (isinstance(reading, ScoredReading) and reading.calibrated):
        raise InputError("A check needs a solver that states probabilities, such as instant or deep.")
    # Without the writer's levels, so that the order is the solver's own.
    groups = explain(reading, [TrueGroup(group.title, group.cards) for group in puzzle.groups])
    working = [one for one in rivals(reading, puzzle) if one.works()]
    changes = [list(map(reading.words, one.groups)) for one in working[:_SHOWN]]
    others = [_other_answer(changed, groups) for changed in changes]
    home = {card: group.name for group in groups for card in group.cards}
    strays = [(card, group.name) for group in groups for card in group.theme.also_fit]
    strays += [move for changed in changes[:1] for move in _moves(changed, groups)]
    doubles = [DoubleFit(card, home[card], name) for card, name in dict.fromkeys(strays)]
    ranked = sorted((group for group in groups if group.colour), key=lambda group: group.level or 0)
    spelling, rated = adviser.spelling(session.game), difficulty(adviser, session)
    assert rated
    fits = [f"{one.card} is in {one.group}, and also fits {one.also_fits}." for one in doubles]
    order = [f"{group.colour}: {group.name}" for group in ranked]
    report = [
        Section(
            "Other answers that may also work", [*([one.text for one in others] or ["None found."]), CAVEAT]
        ),
        Section("Cards that fit two groups", fits or ["None found."]),
        Section("Unknown cards", [spelling.text if spelling else "None."]),
        Section("Likely order of difficulty (a guess)", [*order, rated.text]),
    ]
    return Check(others, doubles, reading.unknown, [group.name for group in ranked], rated, report)


def rivals(reading: ScoredReading, puzzle: Puzzle) -> list[Rival]:
    """The solver's best partitions and every swap of two cards, best first."""
    intended = {reading.number(group.cards) for group in puzzle.groups}
    partitions = {frozenset(row) for row in reading.search().top(_SEARCHED)[0].tolist()}
    partitions.update(_swaps(reading, intended))
    scores = reading.scores - np.median(reading.scores)  # training leaves their zero arbitrary
    found = [
        Rival(
            new, float(scores[list(intended - partition)].sum() - scores[new].sum()), float(scores[new].min())
        )
        for partition in partitions
        if (new := sorted(partition - intended))
    ]
    return sorted(found, key=lambda one: (one.behind, one.groups))


def _swaps(reading: ScoredReading, intended: set[int]) -> Iterator[frozenset[int]]:
    for pair in combinations(intended, 2):
        first, second = (set(reading.table.members[group].tolist()) for group in pair)
        for swapped in map(set, product(first, second)):
            yield frozenset(
                intended - set(pair) | {reading.table.number(g ^ swapped) for g in (first, second)}
            )


def _moves(changed: list[list[str]], intended: Sequence[ExplainedGroup]) -> list[tuple[str, str]]:
    """Each card that joins three of an intended group, with that group's name."""
    return [
        (strangers.pop(), group.name)
        for cards in changed
        for group in intended
        if len(strangers := set(cards) - set(group.cards)) == 1
    ]


def _other_answer(changed: list[list[str]], intended: Sequence[ExplainedGroup]) -> OtherAnswer:
    moves = [f"{card} in {name}" for card, name in _moves(changed, intended)]
    opening = f"With {', and '.join(moves)}: " if len(moves) == len(changed) else ""
    return OtherAnswer(changed, opening + " / ".join(map(listed, changed)))
