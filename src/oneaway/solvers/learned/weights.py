"""Trained weights on disk: an `.npz` file of plain arrays, with no pickle."""

import datetime
import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO
from zipfile import BadZipFile

import numpy as np

from oneaway.errors import InputError
from oneaway.lexicon.vectors import Float32s
from oneaway.search.groups import Floats
from oneaway.solvers.learned.features import Features, Subsets
from oneaway.solvers.learned.network import forward

Network = dict[str, Float32s]

_ABOUT = ("solver", "lexicon", "training_period", "model", "revision", "blend")


def shipped_weights(solver: str) -> Path:
    return Path(__file__).with_name(f"{solver}.npz")


def ensemble_scores(networks: list[Network], features: Features, index: Subsets) -> Floats:
    scores: Floats = np.mean([forward(network, *features, index) for network in networks], 0, np.float64)
    return scores


@dataclass(frozen=True)
class Weights:
    """An ensemble of networks, and what it was trained on."""

    networks: list[Network]
    solver: str
    lexicon: str  # the digest of the lexicon that gave the features
    training_period: tuple[datetime.date, datetime.date] | None
    trained_on: frozenset[str]  # the digests of its puzzles
    # For `deep`: the language model, the arrays of its `Bridge`, and the weights of `second_look`'s rows.
    model: str | None = None
    revision: str | None = None
    bridge: dict[str, np.ndarray] = field(default_factory=dict)
    blend: list[float] = field(default_factory=list)

    @property
    def digest(self) -> str:
        arrays = [part[name] for part in (*self.networks, self.bridge) for name in sorted(part)]
        arrays.append(np.array(self.blend))
        return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()[:16]

    def save(self, file: BinaryIO) -> None:
        facts = {name: getattr(self, name) for name in _ABOUT} | {"trained_on": sorted(self.trained_on)}
        about = json.dumps(facts, default=str)
        layers = {
            f"networks/{name}": np.stack([each[name] for each in self.networks]) for name in self.networks[0]
        }
        bridge = {f"bridge/{name}": array for name, array in self.bridge.items()}
        np.savez(file, allow_pickle=False, about=about, **layers, **bridge)

    @classmethod
    def load(cls, path: Path) -> "Weights":
        try:
            with np.load(path, allow_pickle=False) as file:
                about = json.loads(str(file["about"]))
                layers, bridge = (
                    {name.removeprefix(folder): file[name] for name in file if name.startswith(folder)}
                    for folder in ("networks/", "bridge/")
                )
            networks = [
                dict(zip(layers, arrays, strict=True)) for arrays in zip(*layers.values(), strict=True)
            ]
            period = about.pop("training_period")
            period = period and tuple(map(datetime.date.fromisoformat, period))
            about["trained_on"] = frozenset(about.get("trained_on", ()))
            return cls(networks, training_period=period, bridge=bridge, **about)
        except OSError as error:
            raise InputError(f"Cannot read the weights {path}: {error.strerror}.") from error
        except (BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path} is not a weights file made by `oneaway train`.") from error
