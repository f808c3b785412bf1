"""Themes, reasons and colours on the groups that `instant` gets right, and a tally of a sample's labels.

Usage: python benchmarks/solver_themes.py PUZZLES.json
solver_themes.csv holds model-written labels, by date and theme: whether the theme is helpful, vague or
misleading against the real title, and how many of its reasons are untrue or give the wrong sense. Every
theme on a wrong group counts as misleading.
"""

import csv
import random
import sys
from collections import Counter
from pathlib import Path

import numpy as np

import oneaway
from oneaway.puzzle.readers import read_puzzles

SAMPLE = 150


def main():
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as file:
        labels = {(row["date"], row["theme"]): row for row in csv.DictReader(file)}
    shown, purple = [], []
    for puzzle in read_puzzles(sys.argv[1]).puzzles:
        true = {frozenset(group.cards): group for group in puzzle.groups}
        groups = [(g, true.get(frozenset(g.words))) for g in oneaway.solve(puzzle.board().cards).groups]
        shown += [(str(puzzle.date), *pair) for pair in groups]
        if all(real for _, real in groups):
            purple.append(any(group.colour == "purple" and real.level == 3 for group, real in groups))
    right = [group for _, group, real in shown if real]
    print(f"{len(right)} right groups: a theme for {np.mean([bool(g.theme) for g in right]):.0%}, ", end="")
    print(f"a reason for every card for {np.mean([all(g.reasons) for g in right]):.0%}")
    print(f"purple named on {sum(purple)} of {len(purple)} solved boards")

    tally = Counter()
    for date, group, real in random.Random(0).sample(shown, min(SAMPLE, len(shown))):
        side = "right" if real else "wrong"
        if not group.theme:
            tally[side, "no theme"] += 1
        elif row := labels.get((date, group.theme)):
            tally[side, row["label"]] += 1
            tally[side, "reasons"] += sum(map(bool, group.reasons))
            tally[side, "untrue reasons"] += int(row["untrue_reasons"])
        else:
            print(
                "unlabelled", date, real.title if real else "(wrong)", group.theme, *group.reasons, sep=" | "
            )
    print(*(f"{side} groups, {label}: {count}" for (side, label), count in sorted(tally.items())), sep="\n")


if __name__ == "__main__":
    main()
