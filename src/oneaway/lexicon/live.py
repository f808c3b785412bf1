"""What a live model adds to the lexicon: finer vectors for every card, and any vector for an unknown one."""

from dataclasses import dataclass

import numpy as np

from oneaway.lexicon.states import States
from oneaway.lexicon.vectors import Float32s, normalise

# The card's last token halfway up the model and near its top, and the probe.
_COMPARED = [1, 3, 4]
_BRIDGED = [0, 2]  # of those
# The strongest directions say what sort of word a card is, and would drown out what it means.
_LEVELLED = 64
_RIDGE = 2000


@dataclass(frozen=True)
class Bridge:
    """Maps from one model's states, fitted on a sample of the lexicon's entries."""

    mean: Float32s  # (views, width)
    spread: Float32s  # (views, width)
    whitening: Float32s  # (views, width, directions): x - x W Wᵀ levels the strongest directions
    to_lexicon: Float32s  # a ridge regression from states to the lexicon's vectors

    @classmethod
    def fit(cls, states: States, vectors: Float32s) -> "Bridge":
        standard = states[:, _COMPARED].astype(np.float32)
        mean, spread = standard.mean(axis=0), standard.std(axis=0) + 1e-6
        standard -= mean
        standard /= spread
        whitening = []
        for view in standard.swapaxes(0, 1):
            variances, directions = np.linalg.eigh(view.T @ view)
            kept = np.sqrt(variances[-_LEVELLED].clip(min=0) / variances[-_LEVELLED:])
            whitening.append(directions[:, -_LEVELLED:] * np.sqrt(1 - kept))
        inputs = standard[:, _BRIDGED].reshape(len(states), -1)
        gram = inputs.T @ inputs + _RIDGE * np.eye(inputs.shape[1], dtype=np.float32)
        to_lexicon = np.linalg.solve(gram, inputs.T @ vectors).astype(np.float32)
        # Rounded as it will be stored. Only the direction of the result matters.
        to_lexicon = (to_lexicon * (127 / np.abs(to_lexicon).max())).round()
        return cls(mean, spread, np.array(whitening), to_lexicon)

    def apply(self, states: States) -> tuple[list[Float32s], Float32s]:
        """Unit vectors for each view, and the vectors that the lexicon would hold for these cards."""
        standard = (states[:, _COMPARED] - self.mean) / self.spread
        views = [
            view - view @ directions @ directions.T
            for view, directions in zip(standard.swapaxes(0, 1), self.whitening, strict=True)
        ]
        vectors = standard[:, _BRIDGED].reshape(len(states), -1) @ self.to_lexicon
        return [view / np.linalg.norm(view, axis=1, keepdims=True) for view in views], normalise(vectors)

    def as_arrays(self) -> dict[str, np.ndarray]:
        return {**vars(self), "to_lexicon": self.to_lexicon.astype(np.int8)}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "Bridge":
        return cls(**{name: array.astype(np.float32) for name, array in arrays.items()})
