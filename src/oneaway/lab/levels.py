"""A stored result still holds once its puzzle's levels become known, so it is not computed again."""

from collections.abc import Sequence
from dataclasses import replace

from oneaway.lab.cells import Run
from oneaway.lab.keys import canonical, puzzle_key, renumbering
from oneaway.lab.metrics import one_shot_metrics
from oneaway.lab.store import Store
from oneaway.lab.trial import PuzzleResult
from oneaway.puzzle.puzzle import Puzzle


def add_levels_to_results(store: Store, runs: Sequence[Run], puzzles: Sequence[Puzzle]) -> None:
    """Where a run has one of these puzzles without its levels, copy the result to the version with them."""
    stored = store.puzzle_keys()
    versions = [(puzzle, _without_levels(puzzle)) for puzzle in puzzles]
    versions = [(puzzle, bare) for puzzle, bare in versions if bare != puzzle and puzzle_key(bare) in stored]
    for run in runs if versions else ():
        old = store.results(run.key)
        new = {
            puzzle_key(puzzle): _with_levels(old[puzzle_key(bare)], bare, puzzle)
            for puzzle, bare in versions
            if puzzle_key(bare) in old and puzzle_key(puzzle) not in old
        }
        store.add(run.key, new)


def _without_levels(puzzle: Puzzle) -> Puzzle:
    return canonical(replace(puzzle, groups=tuple(replace(c, level=None) for c in puzzle.groups)))


def _with_levels(result: PuzzleResult, bare: Puzzle, puzzle: Puzzle) -> PuzzleResult:
    hit_of = {group.cards: hit for group, hit in zip(bare.groups, result.hits, strict=True)}
    hits = "".join(hit_of[group.cards] for group in puzzle.groups)
    return replace(
        result,
        metrics=result.metrics | one_shot_metrics(puzzle, [hit == "1" for hit in hits]),
        hits=hits,
        grouping=" ".join(
            map("".join, map(sorted, result.grouping.translate(renumbering(bare, puzzle)).split()))
        ),
    )
