"""From hidden states to the lexicon's vectors. It learns from lists and descriptions, never from puzzles."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from oneaway.lexicon.states import StateCache
from oneaway.lexicon.vectors import GENERAL, MEANING, Float32s

_COMPONENTS = 2048
_SAMPLE = 16_000
_CHUNK = 4000
# Components weaker than this one keep their relative size; stronger ones are levelled down to it.
_WHITENED = 50
_LISTS_PER_STEP = 384
_PASSES = 30
_TEMPERATURE = 0.06


def principal_components(cache: StateCache, texts: Sequence[str], seed: int) -> Tensor:
    """Each text's states, standardised, reduced by randomised PCA, and partly whitened."""
    torch.manual_seed(seed)
    sample = (
        torch.from_numpy(cache.get([texts[i] for i in torch.randperm(len(texts))[:_SAMPLE]]))
        .flatten(1)
        .float()
    )
    spread, mean = torch.std_mean(sample, dim=0)

    def standardised(states: Tensor) -> Tensor:
        return ((states - mean) / spread).bfloat16()

    sample = standardised(sample)
    basis = torch.randn(sample.shape[1], min(_COMPONENTS, *sample.shape))
    for _ in range(2):
        basis = torch.linalg.qr((sample.T @ (sample @ basis.bfloat16())).float()).Q
    reduced = (sample @ basis.bfloat16()).float()
    variances, rotation = (part.flip(-1) for part in torch.linalg.eigh(reduced.T @ reduced / len(reduced)))
    scales = (variances + variances[_WHITENED]).rsqrt()
    basis = (basis @ rotation * scales / (variances * scales**2).mean().sqrt()).bfloat16()
    chunks = (cache.get(texts[start : start + _CHUNK]) for start in range(0, len(texts), _CHUNK))
    return torch.cat([standardised(torch.from_numpy(chunk).flatten(1)) @ basis for chunk in chunks])


class _Projection(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.direct = nn.Linear(inputs, outputs, bias=False)
        nn.init.orthogonal_(self.direct.weight, 0.3)
        self.deep = nn.Sequential(nn.Linear(inputs, 2 * outputs), nn.GELU(), nn.Linear(2 * outputs, outputs))

    def forward(self, components: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16):
            return normalize((self.direct(components) + self.deep(components)).float(), dim=-1)


def _info_nce_loss(vectors: Tensor) -> Tensor:
    """Given four members of each list, match each member with the other three of its own list."""
    others = normalize(vectors.sum(1, keepdim=True) - vectors, dim=-1)
    logits = torch.einsum("amd,bmd->mab", others.bfloat16(), vectors.bfloat16()).float() / _TEMPERATURE
    own = torch.arange(len(vectors)).expand(len(logits), -1)
    return cross_entropy(logits, own) + cross_entropy(logits.transpose(1, 2), own)


def _train(components: Tensor, lists: Sequence[Sequence[int]], width: int, seed: int) -> Tensor:
    random = np.random.default_rng(seed)
    projection = _Projection(components.shape[1], width)
    batch = min(_LISTS_PER_STEP, len(lists))
    steps = _PASSES * len(lists) // batch
    optimiser = torch.optim.AdamW(projection.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, total_steps=steps, pct_start=0.1)
    members = [np.array(rows) for rows in lists]
    # A large theme has more to teach than a small one, but not in proportion.
    shares = np.sqrt([min(len(rows), 100) for rows in lists])
    for _ in range(steps):
        numbers = random.choice(len(lists), batch, False, shares / shares.sum())
        chosen = [random.permutation(members[number])[:4] for number in numbers]
        inputs = components[torch.from_numpy(np.array(chosen))] * (torch.rand(components.shape[1]) > 0.1)
        optimiser.zero_grad()
        _info_nce_loss(projection(inputs)).backward()
        optimiser.step()
        schedule.step()
    with torch.no_grad():
        return torch.cat([projection(chunk) for chunk in components.split(_CHUNK)])


def _evenly_spread(vectors: Tensor) -> Tensor:
    """Centred and rotated at random, which spreads the variance evenly, as the two-bit storage needs."""
    width = vectors.shape[1]
    rotation = torch.linalg.qr(torch.randn(width, width)).Q
    spread: Tensor = normalize(vectors - vectors.mean(0), dim=-1) @ rotation * width**0.5
    return spread


def project(components: Tensor, themes: Sequence[Sequence[int]], seed: int) -> Float32s:
    """A vector for each row. `themes` holds the rows of each theme's members."""
    torch.manual_seed(seed)
    meaning = _train(components, [rows for rows in themes if len(rows) >= 4], MEANING.stop, seed)
    general = components[:, : GENERAL.stop - GENERAL.start].float()
    return torch.cat([_evenly_spread(meaning), _evenly_spread(general)], dim=1).numpy()
