"""Trained weights on disk: an `.npz` file of plain arrays, with no pickle."""

import datetime
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO
from zipfile import BadZipFile

import numpy as np

from oneaway.errors import InputError
from oneaway.files import digest_bytes
from oneaway.lexicon.store import Lexicon
from oneaway.lexicon.vectors import Float32s
from oneaway.search.groups import Floats
from oneaway.solvers.learned.features import Features
from oneaway.solvers.learned.fingerprint import code_digest, probes_agree
from oneaway.solvers.learned.network import Network, forward
from oneaway.solvers.learned.subsets import subsets

_ABOUT = ("solver", "lexicon", "code", "probe", "training_period", "model", "revision", "blend")


def shipped_weights(solver: str) -> Path:
    return Path(__file__).with_name(f"{solver}.npz")


def ensemble(networks: list[Network], features: Features) -> tuple[Floats, Float32s]:
    """The networks' mean scores, and the geometric mean of their `card_fits`."""
    index = subsets(len(features.cards))
    scores, fits = zip(*(forward(network, features, index) for network in networks), strict=True)
    return np.mean(scores, 0, np.float64), np.exp(np.log(np.array(fits) + 1e-9).mean(axis=0))


@dataclass(frozen=True)
class Weights:
    """An ensemble of networks, and what it was trained on."""

    networks: list[Network]
    solver: str
    lexicon: str  # the digest of the lexicon that gave the features
    code: str  # the digest of the code that did, and what that code makes of fixed boards
    probe: list[float]
    training_period: tuple[datetime.date, datetime.date] | None
    trained_on: frozenset[str]  # the digests of its puzzles
    # The weights of `trust_signs` and, if any puzzle had colours, of `colour_signs`.
    heads: dict[str, np.ndarray]
    # For `deep`: the language model, the arrays of its `Bridge`, and the weights of `second_look`'s rows.
    model: str | None = None
    revision: str | None = None
    bridge: dict[str, np.ndarray] = field(default_factory=dict)
    blend: list[float] = field(default_factory=list)

    @property
    def digest(self) -> str:
        arrays = [part[name] for part in (*self.networks, self.heads, self.bridge) for name in sorted(part)]
        arrays.append(np.array(self.blend))
        return digest_bytes((array.tobytes() for array in arrays), 16)

    def misfit(self, lexicon: Lexicon) -> str | None:
        """What these weights were trained with that is different now, if anything."""
        if self.lexicon != lexicon.digest:
            return "another lexicon"
        views = len(self.bridge.get("mean", ()))
        if self.code != code_digest() and not probes_agree(lexicon, self.networks[0], views, self.probe):
            return "another version's features"
        return None

    def save(self, file: BinaryIO) -> None:
        facts = {name: getattr(self, name) for name in _ABOUT} | {"trained_on": sorted(self.trained_on)}
        about = json.dumps(facts, default=str)
        layers = {
            f"networks/{name}": np.stack([each[name] for each in self.networks]) for name in self.networks[0]
        }
        others = {
            f"{part}/{name}": array
            for part in ("heads", "bridge")
            for name, array in getattr(self, part).items()
        }
        np.savez(file, allow_pickle=False, about=about, **layers, **others)

    @classmethod
    def load(cls, path: Path) -> "Weights":
        try:
            with np.load(path, allow_pickle=False) as file:
                about = json.loads(str(file["about"]))
                layers, heads, bridge = (
                    {name.removeprefix(folder): file[name] for name in file if name.startswith(folder)}
                    for folder in ("networks/", "heads/", "bridge/")
                )
            networks = [
                dict(zip(layers, arrays, strict=True)) for arrays in zip(*layers.values(), strict=True)
            ]
            period = about.pop("training_period")
            period = period and tuple(map(datetime.date.fromisoformat, period))
            about["trained_on"] = frozenset(about.get("trained_on", ()))
            # Weights that record no features are from before any did, and `misfit` refuses them.
            return cls(
                networks,
                training_period=period,
                heads=heads,
                bridge=bridge,
                **{"code": "", "probe": []} | about,
            )
        except OSError as error:
            raise InputError(f"Cannot read the weights {path}: {error.strerror}.") from error
        except (BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path} is not a weights file made by `oneaway train`.") from error
