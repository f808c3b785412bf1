"""What can be known about a model without loading it, or importing torch."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from oneaway.files import digest, digest_bytes, parse_json

# Raise it when 8-bit arithmetic changes, so that cached and stored results are not reused.
INT8_VERSION = 3

_SIZE_IN_NAME = re.compile(r"(?<![a-z\d.])(\d+(?:\.\d+)?)([mb])(?![a-z\d])", re.IGNORECASE)
_HUB_TIMEOUT = 5
_FINGERPRINT_VALUES = 256
# By revision, so that a copy is known without the original: HuggingFaceTB/SmolLM2-1.7B, which `deep` uses.
_FINGERPRINTS = {"effd688a12921b4cc83e3312b6feb579f70f9c71": "3d252a4b4e151a07"}

_hub_revisions: dict[str, str | None] = {}


@dataclass(frozen=True)
class ModelFacts:
    parameters: int | None
    family: str | None  # such as "llama", "qwen" or "smollm"


def bits_settings(bits: int) -> dict[str, int]:
    """What a local model's precision adds to a solver's identity."""
    return {"bits": bits} | ({"int8_version": INT8_VERSION} if bits == 8 else {})


def model_folder(model: str, revision: str | None = None) -> Path | None:
    """The folder that the user gave, or the downloaded snapshot of a hub name."""
    if Path(model).expanduser().is_dir():
        return Path(model).expanduser()
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(model, "config.json", revision=revision)
    except ValueError:  # not a hub name
        return None
    return Path(config).parent if isinstance(config, str) else None


def model_label(model: str) -> str:
    """A hub name as it is; a folder without the path to it."""
    folder = Path(model).expanduser()
    return folder.resolve().name if folder.is_dir() else model


def model_revision(model: str) -> str | None:
    """The commit that would load, or a digest of a folder's files; None if the model cannot be found."""
    folder = model_folder(model)
    if folder is None:
        if model not in _hub_revisions:
            _hub_revisions[model] = _ask_hub(model)
        return _hub_revisions[model]
    if folder != Path(model).expanduser():
        return folder.name
    files = sorted((f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in folder.iterdir() if f.is_file())
    return digest(files, 16)


def _ask_hub(model: str) -> str | None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    try:
        return get_hf_file_metadata(hf_hub_url(model, "config.json"), timeout=_HUB_TIMEOUT).commit_hash
    except Exception:  # offline, gated or misspelt: loading the model says which
        return None


def describe_model(model: str) -> ModelFacts:
    """Parameters are counted in the weight files' headers or, failing that, read from the name ("1.5B")."""
    name = model_label(model).rpartition("/")[2]
    folder = model_folder(model)
    parameters = sum(math.prod(tensor.shape) for tensor in _tensors(folder)) if folder else 0
    if not parameters and (size := _SIZE_IN_NAME.search(name)):
        parameters = round(float(size[1]) * {"m": 1e6, "b": 1e9}[size[2].lower()])
    family = re.match(r"(?:meta-)?([a-z]+)", name.lower())
    return ModelFacts(parameters or None, family[1] if family else None)


def model_fingerprint(model: str, revision: str | None = None) -> str | None:
    """Equal for copies of a model, whatever their names, dates and shards; None if it is not on this disk.

    It is a digest of the first values of each layer's weights, which any fine-tuning changes.
    """
    folder = model_folder(model, revision)
    layers = sorted(t for t in (_tensors(folder) if folder else []) if ".layers." in t.name)
    return digest_bytes(map(_first_values, layers), 16) if layers else None


def is_same_model(given: str, original: str, revision: str | None) -> bool:
    """Whether a hub name or a folder is this model. A folder goes by its weights, if those are known."""
    if not Path(given).expanduser().is_dir():
        return given.lower() == model_label(original).lower()
    if expected := _FINGERPRINTS.get(revision or "") or model_fingerprint(original, revision):
        return model_fingerprint(given) == expected
    return model_label(given) == Path(original).name


class _Tensor(NamedTuple):
    name: str
    dtype: str
    shape: list[int]
    file: Path
    start: int


def _tensors(folder: Path) -> list[_Tensor]:
    """From the headers of the weight files; none if one is damaged. numpy's reader lacks bfloat16."""
    tensors = []
    try:
        for path in folder.glob("model*.safetensors"):
            with path.open("rb") as file:
                size = int.from_bytes(file.read(8), "little")
                header = parse_json(file.read(min(size, 10**8)).decode())
            header.pop("__metadata__", None)
            for name, about in header.items():
                start = 8 + size + about["data_offsets"][0]
                tensors.append(_Tensor(name, about["dtype"], about["shape"], path, start))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return []
    return tensors


def _first_values(tensor: _Tensor) -> bytes:
    """As bfloat16, which is the upper half of float32, so that a copy saved in either gives the same."""
    halves = 2 if tensor.dtype == "F32" else 1
    count = halves * min(_FINGERPRINT_VALUES, math.prod(tensor.shape))
    return np.fromfile(tensor.file, "<u2", count, offset=tensor.start)[halves - 1 :: halves].tobytes()
