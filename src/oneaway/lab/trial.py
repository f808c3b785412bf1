"""One solver on one puzzle."""

import math
import time
from dataclasses import dataclass, field

from oneaway.lab.keys import answer_order, code_version
from oneaway.lab.metrics import find_hits, one_shot_metrics, pair_auc
from oneaway.puzzle.puzzle import Puzzle
from oneaway.solvers.autoplay import autoplay
from oneaway.solvers.base import Solver


@dataclass(frozen=True)
class PuzzleResult:
    """A prediction and its scores. A published result has scores only."""

    metrics: dict[str, float]
    # For each group of the answer: 1 found, 0 missed, ? either at even odds. Empty if not known.
    hits: str
    # The predicted groups, such as "0123 459a …": a hex digit per card, counted in the answer's order.
    grouping: str = ""
    probabilities: list[float | None] = field(default_factory=list)
    themes: list[str | None] = field(default_factory=list)
    seed: int | None = None
    code_version: str = field(default_factory=code_version)


_RIGHT_GROUPS = frozenset({"0123", "4567", "89ab", "cdef"})


def statements(grouping: str, probabilities: list[float | None]) -> list[tuple[float, bool]]:
    """Each probability that a prediction states, and whether its group was right."""
    groups = zip(probabilities, grouping.split(), strict=True)
    return [(stated, group in _RIGHT_GROUPS) for stated, group in groups if stated is not None]


def attempt(solver: Solver, puzzle: Puzzle, seed: int, play: bool = True) -> PuzzleResult:
    """Answer in one shot and, with `play`, play the game out. Time and measures are for the one shot."""
    board = puzzle.board(seed)
    started = time.perf_counter()
    reading = solver.read(board)
    judged, judging = time.perf_counter(), reading.measures.get("model_seconds")
    answer = reading.solve()
    finished = time.perf_counter()
    # A language model states what its replies took when they were first computed. The clock would
    # count loading the model, and would make a cached reply look free.
    if judging is not None:
        seconds = judging + finished - judged
    else:
        seconds = reading.measures.get("model_seconds", finished - started)

    hits = find_hits(puzzle, (group.words for group in answer.groups))
    metrics = {name: float(value) for name, value in reading.measures.items() if math.isfinite(value)}
    metrics |= one_shot_metrics(puzzle, hits) | {"seconds": round(seconds, 6)}
    metrics.pop("model_seconds", None)
    if reading.pair_scores is not None:
        auc = pair_auc(puzzle, reading.board, reading.pair_scores)
        metrics |= {} if auc is None else {"pair_auc": round(auc, 6)}
    if play:
        metrics["wins"] = float(autoplay(reading, puzzle, answer).won)

    digit = {card: f"{position:x}" for position, card in enumerate(answer_order(puzzle))}
    return PuzzleResult(
        metrics,
        hits="".join(str(int(hit)) for hit in hits),
        grouping=" ".join("".join(sorted(digit[card] for card in group.words)) for group in answer.groups),
        probabilities=[None if g.probability is None else round(g.probability, 4) for g in answer.groups],
        themes=[group.theme for group in answer.groups],
        seed=seed,
    )
