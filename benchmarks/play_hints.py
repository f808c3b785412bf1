"""How many first hints help without giving the theme away, by the model-made labels in play_hints.csv.

    python benchmarks/play_hints.py spring-2026.json

Every puzzle gives two hints: with its answer known, and from the cards alone. A hint `helps` if it is true of
the group and tells a player what subject or kind of trick to look for. Otherwise it is `vague`, `misleads` or
`spoils`. Hints that have no label yet are printed with their group, to be labelled.
"""

import csv
import sys
from collections import Counter
from pathlib import Path

import oneaway
from oneaway.puzzle.readers import read_puzzles


def main():
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as file:
        labels = {(row["date"], row["source"], row["hint"]): row["label"] for row in csv.DictReader(file)}
    counts = {"answer": Counter(), "solver": Counter()}
    for puzzle in read_puzzles(sys.argv[1]).puzzles:
        for source, count in counts.items():
            first, last = (oneaway.hint(puzzle, level=level, blind=source == "solver") for level in (1, 5))
            key = (str(puzzle.date), source, first.steps[-1])
            if first.level > 1:  # it had no nudge, so it gave the theme or cards
                labels[key] = "spoils"
            count[labels.get(key, "unlabelled")] += 1
            if key not in labels:
                titles = {puzzle.group_of(card).title for card in last.words}
                print(*key, " + ".join(sorted(titles)), ", ".join(last.words), sep="\t")
    for source, count in counts.items():
        shares = ", ".join(f"{label} {n} ({n / count.total():.0%})" for label, n in count.most_common())
        print(f"From the {source}: {shares}")


if __name__ == "__main__":
    main()
