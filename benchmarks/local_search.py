"""How often each local search finds the best partition of a model's pairwise scores, and how fast.

    python benchmarks/local_search.py PUZZLES.json

It shares its judgements with `oneaway eval PUZZLES.json --sample 30 --solver pairwise --model MODEL`.
"""

import argparse
import time
from dataclasses import replace

from oneaway.lab.selection import Selection
from oneaway.puzzle.readers import read_puzzles
from oneaway.search.exact import ExactSearch
from oneaway.search.local import LocalSearch
from oneaway.solvers.pairwise import PairwiseSolver

SEARCHES = [
    LocalSearch("greedy"),
    LocalSearch("greedy", beam=1),
    LocalSearch("greedy", patience=5),
    LocalSearch("random"),
    LocalSearch("random", patience=5),
    LocalSearch("annealing"),
]


def measure(name, searches, boards, optima):
    started = time.process_time()
    found = [[scores[search(scores)].sum() for scores in boards] for search in searches]
    milliseconds = 1000 * (time.process_time() - started) / (len(searches) * len(boards))
    hits = [total > best - 1e-9 for totals in found for total, best in zip(totals, optima, strict=True)]
    print(f"{name:<32}optimum in {sum(hits) / len(hits):6.1%} of {len(hits):>4} runs {milliseconds:6.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("puzzles")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--sample", type=int, default=30)
    parser.add_argument("--seeds", type=int, default=10)
    arguments = parser.parse_args()

    solver = PairwiseSolver(model=arguments.model)
    puzzles = Selection(sample=arguments.sample).pick(read_puzzles(arguments.puzzles).puzzles)
    boards = [solver.read(puzzle.board()).scores for puzzle in puzzles]
    optima = [scores[ExactSearch(scores).best()].sum() for scores in boards]
    measure("exact", [lambda scores: ExactSearch(scores).best()], boards, optima)
    for search in SEARCHES:
        seeded = [replace(search, seed=seed).best for seed in range(arguments.seeds)]
        measure(f"{search.strategy}, k {search.beam}, patience {search.patience}", seeded, boards, optima)


if __name__ == "__main__":
    main()
