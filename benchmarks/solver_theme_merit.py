"""Fits the weights that choose a theme's name (`_MERIT` in themes.py), and shows names at each merit.

A name's target is its cosine with the real title, by a sentence encoder.

Usage: python benchmarks/solver_theme_merit.py TRAINING_PUZZLES.json
"""

import random
import re
import sys

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from oneaway.puzzle.readers import read_puzzles
from oneaway.solvers.instant import InstantSolver
from oneaway.solvers.learned.candidates import candidates
from oneaway.solvers.learned.features import features
from oneaway.solvers.learned.themes import Themes
from oneaway.solvers.learned.weights import ensemble

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def titles_and_names(puzzles):
    solver = InstantSolver()
    for puzzle in puzzles:
        board = puzzle.board().sorted()
        evidence = solver.evidence(board)
        found = candidates(evidence)
        themes = Themes(
            board.cards, evidence, found, ensemble(solver.weights.networks, features(evidence, found))[1]
        )
        for group in puzzle.groups:
            yield group.title, list(themes.names(np.array(sorted(map(board.position, group.cards)))))


@torch.inference_mode()
def encode(texts):
    tokenizer, model = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    texts, vectors = sorted(set(texts), key=len), {}
    for start in range(0, len(texts), 256):
        batch = texts[start : start + 256]
        bare = [re.sub('_|"|words for|to do with', "", text.lower()) for text in batch]
        inputs = tokenizer(bare, padding=True, return_tensors="pt")
        sums = (model(**inputs).last_hidden_state * inputs.attention_mask[..., None]).sum(1)
        vectors |= zip(batch, torch.nn.functional.normalize(sums).numpy(), strict=True)
    return vectors


def main():
    groups = list(titles_and_names(read_puzzles(sys.argv[1]).puzzles))
    pairs = [(title, name) for title, names in groups for name in names]
    vectors = encode(text for title, name in pairs for text in (title, name.text))
    signs = np.array([name.signs for _, name in pairs])
    targets = [vectors[title] @ vectors[name.text] for title, name in pairs]
    weights = np.linalg.solve(signs.T @ signs + np.eye(signs.shape[1]), signs.T @ targets)
    print(weights.round(2).tolist())
    best = [
        (*max((name.signs @ weights, name.text) for name in names), title) for title, names in groups if names
    ]
    for low in np.arange(0.3, 0.6, 0.05):
        band = [f"{title}: {text}" for merit, text, title in best if low <= merit < low + 0.05]
        above = sum(merit >= low for merit, _, _ in best) / len(groups)
        print(
            f"{low:.2f} ({above:.0%} of groups reach it)",
            *random.Random(0).sample(band, min(16, len(band))),
            sep=" | ",
        )


if __name__ == "__main__":
    main()
