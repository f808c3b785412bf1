"""How often `oneaway check` finds two planted cards that can swap, and how often it flags real puzzles.

    python benchmarks/play_check.py spring-2026.json
    python benchmarks/play_check.py validation.json --tune

Each pair of groups in play_swaps.txt replaces two groups of a real puzzle, in three puzzles drawn at random.
"""

import argparse
import random
from itertools import product
from pathlib import Path

from oneaway.play.adviser import Adviser
from oneaway.play.check import check, rivals
from oneaway.puzzle.puzzle import Puzzle, TrueGroup
from oneaway.puzzle.readers import read_puzzles
from oneaway.solvers.instant import InstantSolver

HOSTS = 3


def planted(puzzles, tuning):
    """Each planted puzzle, with one of the groups that its swap makes."""
    lines = Path(__file__).with_name("play_swaps.txt").read_text(encoding="utf-8").upper().splitlines()
    rng = random.Random(0)
    for line in [line for line in lines if not line.startswith("#")][not tuning :: 2]:
        *parts, both = line.split(" | ")
        both, threes = both.split(", "), [part.split(": ") for part in parts]
        cards = {*both, *(card for _, three in threes for card in three.split(", "))}
        free = [one for one in puzzles if cards.isdisjoint(one.board().cards)]
        for host in rng.sample(free, HOSTS):
            rng.shuffle(both)
            pair = [TrueGroup(t, (*three.split(", "), c)) for (t, three), c in zip(threes, both, strict=True)]
            others = [TrueGroup(group.title, group.cards) for group in rng.sample(host.groups, 2)]
            yield Puzzle((*pair, *others)), {*pair[0].cards[:3], both[1]}


def share(flags):
    return f"{sum(flags)} of {len(flags)} ({sum(flags) / len(flags):.0%})"


def tune(adviser, real, swaps):
    found = [[rivals(adviser.reading(one.board()), one) for one in some] for some in (swaps, real)]
    for behind, weakest in product(range(2, 5), range(5, 10)):
        flags = [[any(r.works(behind, weakest) for r in one) for one in some] for some in found]
        print(f"behind {behind}, weakest {weakest}: planted {share(flags[0])}, real {share(flags[1])}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles")
    parser.add_argument(
        "--tune", action="store_true", help="try other thresholds, on the pairs kept for that"
    )
    arguments = parser.parse_args()
    adviser, real = Adviser(InstantSolver()), read_puzzles(arguments.puzzles).puzzles
    swaps = list(planted(real, arguments.tune))
    if arguments.tune:
        return tune(adviser, real, [puzzle for puzzle, _ in swaps])
    answers = [check(adviser, puzzle).other_answers for puzzle, _ in swaps]
    named = [
        any(set(group) == swapped for other in others for group in other.groups)
        for others, (_, swapped) in zip(answers, swaps, strict=True)
    ]
    print(f"planted puzzles flagged: {share(list(map(bool, answers)))}; with the swap named: {share(named)}")
    print(f"real puzzles flagged: {share([bool(check(adviser, one).other_answers) for one in real])}")


if __name__ == "__main__":
    main()
