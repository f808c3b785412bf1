"""An entry's vector: two spaces end to end, stored at two bits a dimension.

For a fixed size, many coarse dimensions estimate a cosine better than a few fine ones.
"""

import numpy as np
from numpy.typing import NDArray

Float32s = NDArray[np.float32]

# "meaning" is trained to bring each word list together; "general" is the language model's own geometry.
MEANING, GENERAL = slice(0, 320), slice(320, 704)
SPACES = {"meaning": MEANING, "general": GENERAL}

# The best four-level quantiser for a unit normal (Max 1960).
_LEVELS = np.array([-1.510, -0.453, 0.453, 1.510], dtype=np.float32)
_SHIFTS = np.array([0, 2, 4, 6], dtype=np.uint8)
_BYTE_VALUES = _LEVELS[(np.arange(256)[:, None] >> _SHIFTS) & 3]


def normalise(vectors: Float32s) -> Float32s:
    """Unit length in each space, so that a dot product is a cosine. A zero vector stays zero."""
    return np.hstack([unit_rows(vectors[:, space]) for space in SPACES.values()])


def unit_rows(vectors: Float32s) -> Float32s:
    rows: Float32s = vectors / (np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + 1e-9)
    return rows


def pack_vectors(vectors: Float32s) -> NDArray[np.uint8]:
    """Four dimensions to a byte. Only the direction of each row is kept."""
    scaled = vectors / (np.sqrt(np.square(vectors).mean(axis=1, keepdims=True)) + 1e-9)
    codes = np.digitize(scaled, (_LEVELS[1:] + _LEVELS[:-1]) / 2).astype(np.uint8)
    packed: NDArray[np.uint8] = (codes.reshape(len(codes), -1, 4) << _SHIFTS).sum(axis=2, dtype=np.uint8)
    return packed


def unpack_vectors(packed: NDArray[np.uint8]) -> Float32s:
    values: Float32s = _BYTE_VALUES.take(packed, axis=0)
    return values.reshape(len(packed), 4 * packed.shape[1])
