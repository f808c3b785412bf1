"""Cross-validated solvers against Samadarshi et al.'s models and people, and where the solvers miss.

Usage: python benchmarks/solver_published.py TRAIN.json PUBLISHED_FOLDER NAME=SCORES.npz...
Each scores file comes from `oneaway train TRAIN.json --scores-out SCORES.npz`.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from oneaway import stats
from oneaway.lab.published import read_published
from oneaway.lexicon.cards import Lookup
from oneaway.lexicon.store import Lexicon
from oneaway.puzzle.puzzle import cards_digest
from oneaway.puzzle.readers import read_puzzles
from oneaway.search.exact import ExactSearch


def groups_found(puzzles, knowledge_types, scores_files):
    """A row for each group, with a column for each solver that says whether it was found."""
    lexicon = Lexicon()
    table = pd.DataFrame(
        {
            "puzzle": puzzle.digest,
            "knowledge type": knowledge_types.get(cards_digest(true_group.cards)),
            "has an unknown card": not Lookup(lexicon, true_group.cards).known.all(),
        }
        for puzzle in puzzles
        for true_group in puzzle.groups
    )
    for name, path in scores_files.items():
        with np.load(path) as file:
            boards = zip(file["scores"], file["answers"], strict=True)
            table[name] = np.concatenate(
                [np.isin(answer, ExactSearch(scores).best()) for scores, answer in boards]
            )
    return table


def main():
    train, folder, *named = sys.argv[1:]
    files = dict(each.split("=", 1) for each in named)
    published = read_published(Path(folder))
    found = groups_found(read_puzzles(train).puzzles, published.knowledge_types, files)
    for column in ("knowledge type", "has an unknown card"):
        by = found.groupby(column)
        print(by[list(files)].mean().assign(n=by.size()).round(3), end="\n\n")

    ours = found.groupby("puzzle")[list(files)].mean()
    theirs = pd.DataFrame(
        {
            run.settings["published"]: {p.digest: result.metrics["groups"] for p, result in results.items()}
            for run, results in published.runs
        }
    )
    table = theirs.join(ours, how="inner")
    print(table.agg(["mean", "count"]).T.round(3), end="\n\n")
    for name in files:
        for pair in stats.compare(table, baseline=name).pairs:
            pair = pair if pair.a == name else pair.swapped()
            interval = f"{pair.difference:+.3f} ({pair.low:+.3f} to {pair.high:+.3f})"
            print(f"| {name} − {pair.b} | {pair.n} | {interval} | {pair.p_adjusted:.2g} |")


if __name__ == "__main__":
    main()
