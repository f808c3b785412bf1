"""The per-puzzle scores of Samadarshi et al. (2024, arXiv 2406.11012), as runs in the store."""

import datetime
import os
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from oneaway.errors import InputError
from oneaway.files import read_text
from oneaway.lab.cells import Run
from oneaway.lab.keys import answer_order, canonical, content_key, puzzle_key
from oneaway.lab.store import Store
from oneaway.lab.trial import PuzzleResult
from oneaway.puzzle.archive import download
from oneaway.puzzle.layouts import table_rows
from oneaway.puzzle.puzzle import Puzzle, TrueGroup, cards_digest
from oneaway.puzzle.readers import parse_puzzles

SOURCE = "Samadarshi et al. 2024"
# Their files give no dates. These are the first and last of their puzzles in the archive.
PERIOD = (datetime.date(2023, 6, 12), datetime.date(2024, 8, 26))
# $ONEAWAY_PUBLISHED_URL replaces this.
REPOSITORY_URL = "https://raw.githubusercontent.com/mustafamariam/LLM-Connections-Solver"

ANSWERS_FILE, KNOWLEDGE_FILE = "gold_data.json", "model_reasoning.csv"
PLAYERS = {
    "claude3.5sonnet": "Claude 3.5 Sonnet",
    "gpt4o": "GPT-4o",
    "llama3.1405B": "Llama 3.1 405B",
    "gemini1.5pro": "Gemini 1.5 Pro",
    "mistral2large": "Mistral Large 2",
    "novice": "Novice humans",
    "expert": "Expert humans",
}
_ANSWERS_COMMIT = "ebc14cc62ac161cdcb80fdc2afb949450dcb36fe"
_SCORES_COMMIT = "53288fee6e13fdfa6a2d40dc534b07c249a3f3ff"
_COUNT, _WEIGHT = "unweightedclusteringscore", "weightedclusteringscore"

Row = dict[str, str]


@dataclass(frozen=True)
class Published:
    """Everything in their files: each run with its results, and each group's knowledge type."""

    runs: list[tuple[Run, dict[Puzzle, PuzzleResult]]]
    knowledge_types: dict[str, str]
    notes: list[str]

    def save(self, store: Store) -> None:
        for run, results in self.runs:
            store.plan([run], results)
            store.add(run.key, {puzzle_key(puzzle): result for puzzle, result in results.items()})
        store.add_knowledge_types(self.knowledge_types)


def _rows(text: str, name: str, *columns: str) -> list[Row]:
    rows = table_rows(text, *columns)
    if not rows:
        raise InputError(f"{name} does not have the columns and rows of the file that {SOURCE} published.")
    return rows


def _labelled_groups(puzzles: list[Puzzle], rows: list[Row]) -> dict[TrueGroup, Row]:
    """Each group's row. Rows give only a title, and titles recur, so match a puzzle's four at once."""
    starts = {cards_digest(row["category"] for row in rows[n : n + 4]): n for n in range(len(rows))}
    labelled: dict[TrueGroup, Row] = {}
    for puzzle in puzzles:
        start = starts.get(cards_digest(true_group.title for true_group in puzzle.groups))
        if start is not None:
            by_title = {cards_digest([row["category"]]): row for row in rows[start : start + 4]}
            labelled |= {
                true_group: by_title[cards_digest([true_group.title])] for true_group in puzzle.groups
            }
    return labelled


def infer_hits(count: int, weight: int, explained: list[bool]) -> str | None:
    """Which colours were right, from how many were and their weights; None if no answer scores so.

    Only yellow + purple and green + blue score alike. A group whose theme was `explained` rightly was
    found, which tells them apart. Where none was, each colour is "?".
    """
    fitting = [
        hits
        for hits in product((0, 1), repeat=4)
        if sum(hits) == count and sum(hit * points for points, hit in enumerate(hits, 1)) == weight
    ]
    if len(fitting) > 1:
        fitting = [h for h in fitting if all(hit >= known for hit, known in zip(h, explained, strict=True))]
        if len(fitting) != 1:
            return "????"
    return "".join(map(str, fitting[0])) if fitting else None


def _result(row: Row, explained: list[bool], name: str) -> PuzzleResult:
    try:
        count, weight = (int(row[column].removesuffix(".0")) for column in (_COUNT, _WEIGHT))
    except ValueError:
        count = weight = -1
    if not (0 <= count <= 4 and 0 <= weight <= 10):
        raise InputError(f"{name} has impossible scores for the puzzle that starts {row['allwords'][:30]}.")
    metrics = {"groups": count / 4, "solved": float(count == 4), "weighted": float(weight)}
    return PuzzleResult(metrics, infer_hits(count, weight, explained) or "")


def _without_weights(result: PuzzleResult) -> PuzzleResult:
    return PuzzleResult({name: result.metrics[name] for name in ("groups", "solved")}, hits="")


def _parse(read: Callable[[str], str]) -> Published:
    puzzles = [canonical(puzzle) for puzzle in parse_puzzles(read(ANSWERS_FILE), ANSWERS_FILE).puzzles]
    by_id = {puzzle.digest: puzzle for puzzle in puzzles}
    labelled = _labelled_groups(
        puzzles, _rows(read(KNOWLEDGE_FILE), KNOWLEDGE_FILE, "category", "reasoningtype")
    )
    runs, notes = [], []
    for stem, player in PLAYERS.items():
        name, column, results = f"{stem}_scores.csv", stem.lower().replace(".", ""), {}
        rows = _rows(read(name), name, "allwords", _COUNT, _WEIGHT)
        for row in rows:
            if puzzle := by_id.get(cards_digest(row["allwords"].split(", "))):
                # A model's column marks the groups whose theme it named, not all those that it found.
                explained = [labelled.get(group, {}).get(column) == "1" for group in puzzle.groups]
                results[puzzle] = _result(row, explained, name)
        if not results:
            raise InputError(f"No puzzle in {name} is in {ANSWERS_FILE}.")
        if skipped := len(rows) - len(results):
            notes.append(f"{name}: skipped {skipped} rows that repeat a puzzle or match none.")
        # As in the novices' file, whose weights seem to belong to other rows. Then none can be trusted.
        if impossible := sum(not result.hits for result in results.values()):
            results = {puzzle: _without_weights(result) for puzzle, result in results.items()}
            notes.append(
                f"{name}: in {impossible} rows the weighted score contradicts the count of groups, "
                "so only the counts were imported."
            )
        content = content_key(
            sorted((answer_order(p), r.hits, *r.metrics.values()) for p, r in results.items())
        )
        runs.append((Run({"published": player, "source": SOURCE, "scores": content}), results))
    types = {cards_digest(group.cards): row["reasoningtype"].casefold() for group, row in labelled.items()}
    return Published(runs, {cards: kind for cards, kind in types.items() if kind}, notes)


def read_published(folder: Path) -> Published:
    """From a folder that holds the nine files, or from a clone of their repository."""
    if (folder / "scoring" / KNOWLEDGE_FILE).is_file():
        folder /= "scoring"
    return _parse(lambda name: read_text(folder / name))


def fetch_published() -> Published:
    """From fixed commits of their repository."""
    base = os.environ.get("ONEAWAY_PUBLISHED_URL", REPOSITORY_URL).rstrip("/")

    def read(name: str) -> str:
        return download(
            f"{base}/{_ANSWERS_COMMIT if name == ANSWERS_FILE else _SCORES_COMMIT}/scoring/{name}", name
        )

    return _parse(read)
