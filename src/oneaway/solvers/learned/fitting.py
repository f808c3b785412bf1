"""Fits weights by the exact negative log-likelihood of each board's true partition."""

import inspect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
import torch

from oneaway.cache import cache_folder
from oneaway.errors import InputError, UnavailableError
from oneaway.files import digest_bytes, output_file
from oneaway.lexicon.states import Track
from oneaway.puzzle.board import FULL_BOARD
from oneaway.search.exact import ExactSearch
from oneaway.solvers.learned.features import Features
from oneaway.solvers.learned.heads import MARGIN
from oneaway.solvers.learned.network import Network, forward, layer_shapes
from oneaway.solvers.learned.subsets import Subsets, subsets

_BATCH = 8
_FOLDS = 5
_LEARNING_RATE = 6e-3
_WEIGHT_DECAY = 0.2


class Example(NamedTuple):
    features: Features
    answer: list[int]  # the numbers of the true groups, from yellow to purple where that is known


class Recipe(NamedTuple):
    networks: int = 5
    epochs: int = 8
    seed: int = 0


@contextmanager
def _repeatable() -> Iterator[None]:
    """Otherwise threads add up an indexed tensor's gradient in any order, and training drifts apart."""
    before = torch.are_deterministic_algorithms_enabled()
    torch.use_deterministic_algorithms(True)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(before)


@_repeatable()
def fit(examples: Sequence[Example], epochs: int, seed: int) -> Network:
    generator = torch.Generator().manual_seed(seed)
    weights = {}
    for name, (inputs, outputs) in layer_shapes(examples[0].features).items():
        weights[name] = (torch.randn(inputs, outputs, generator=generator) / inputs**0.5).requires_grad_()
        weights[f"{name}_bias"] = torch.zeros(outputs, requires_grad=True)
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=_WEIGHT_DECAY)
    steps = epochs * -(-len(examples) // _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _LEARNING_RATE, total_steps=steps + 1, pct_start=0.1
    )
    index = Subsets._make(map(torch.from_numpy, subsets(FULL_BOARD)))
    for _ in range(epochs):
        for numbers in torch.randperm(len(examples), generator=generator).split(_BATCH):
            batch = [examples[number] for number in numbers]
            parts = zip(*(example.features for example in batch), strict=True)
            stacked = Features._make(torch.from_numpy(np.stack(part)) for part in parts)
            scores, _ = forward(weights, stacked, index, torch)
            # The loss's gradient for a group's score is its probability, less 1 if it is a true group.
            gradients = np.array([ExactSearch(row, MARGIN).probabilities for row in scores.detach().numpy()])
            for row, example in zip(gradients, batch, strict=True):
                row[example.answer] -= 1
            optimiser.zero_grad()
            scores.backward(torch.from_numpy(gradients).float() / _BATCH)
            torch.nn.utils.clip_grad_norm_(weights.values(), 10)
            optimiser.step()
            schedule.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def held_out(examples: int, network: int) -> range:
    """The examples that one network of an ensemble is not trained on."""
    return range(network % _FOLDS, examples, _FOLDS)


def fit_ensemble(examples: Sequence[Example], recipe: Recipe, track: Track) -> list[Network]:
    """Each network leaves out a fifth of the examples, on which it errs as it will on new boards.

    Networks are cached under a digest of their inputs and code, so an interrupted run resumes.
    """
    code = (Path(inspect.getfile(function)).read_bytes() for function in (held_out, forward))
    arrays = (array.tobytes() for each in examples for array in (*each.features, np.array(each.answer)))
    inputs = digest_bytes(chain(code, arrays), 24)
    networks = []
    for number in track(range(recipe.networks), "Training"):
        seed = 1000 * recipe.seed + number
        path = cache_folder("networks") / f"{inputs}-{recipe.epochs}-{seed}.npz"
        network = _cached(path)
        if network is None:
            unseen = held_out(len(examples), number)
            network = fit([each for i, each in enumerate(examples) if i not in unseen], recipe.epochs, seed)
            # A cache that cannot be written costs only the chance to resume.
            with suppress(InputError, UnavailableError), output_file(path) as file:
                np.savez(file, allow_pickle=False, **network)
        networks.append(network)
    return networks


def _cached(path: Path) -> Network | None:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            return dict(arrays)
    except (BadZipFile, EOFError, OSError, ValueError):  # missing or damaged
        return None
