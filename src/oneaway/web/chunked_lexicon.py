"""A lexicon whose largest arrays arrive a few rows at a time, so that a browser can advise early."""

import io
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oneaway.lexicon.store import Lexicon
from oneaway.web.worker_files import MissingFilesError

CHUNK_BYTES = 160_000  # each request costs the tab memory, and each byte delays the first advice
_SMALLEST_SPLIT = 4_000_000
_SHAPES = "chunked.json"


def _rows_per_chunk(array: NDArray[Any]) -> int:
    return CHUNK_BYTES // int(array[:1].nbytes)


def _is_wide_integer(array: NDArray[Any]) -> bool:
    return array.dtype.kind in "iu" and array.itemsize > 2


def _compressible(array: NDArray[Any]) -> NDArray[Any]:
    """Wide integers, which mostly rise, as their steps with like bytes together."""
    if not _is_wide_integer(array):
        return array
    steps = np.diff(array.ravel(), prepend=array.dtype.type(0))
    return steps.view(np.uint8).reshape(len(steps), -1).T.ravel().view(array.dtype).reshape(array.shape)


def _restored(array: NDArray[Any]) -> NDArray[Any]:
    if not _is_wide_integer(array):
        return array
    steps = array.ravel().view(np.uint8).reshape(array.itemsize, -1).T.ravel().view(array.dtype)
    return np.cumsum(steps, dtype=array.dtype, out=array.reshape(-1)).reshape(array.shape)


def split_lexicon(folder: Path) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """The files that every board needs, and the chunks of the tables that have a wide row for each entry."""
    lexicon = Lexicon(folder)
    whole, chunks, shapes = {}, {}, {}
    for path in sorted(folder.glob("*.npy")):
        array = lexicon.array(path.stem)
        if array.ndim == 2 and len(array) > array.shape[1] and array.nbytes > _SMALLEST_SPLIT:
            shapes[path.stem] = array.shape, array.dtype.str
            rows = _rows_per_chunk(array)
            for number, start in enumerate(range(0, len(array), rows)):
                chunks[f"{path.stem}-{number}.bin"] = array[start : start + rows].tobytes()
        else:
            np.save(file := io.BytesIO(), _compressible(array), allow_pickle=False)
            whole[path.name] = file.getvalue()
    return whole | {_SHAPES: json.dumps(shapes).encode()}, chunks


class ChunkedArray:
    """Stands in for an array that is read by row. Reading a row that has not arrived raises."""

    def __init__(self, name: str, shape: list[int], dtype: str) -> None:
        self._name, self._rows = name, np.empty(shape, dtype)
        self.shape, self.dtype = self._rows.shape, self._rows.dtype
        self._step = _rows_per_chunk(self._rows)
        self._chunk_of_row = np.arange(len(self)) // self._step
        self._arrived = np.zeros(self._chunk_of_row[-1] + 1, dtype=bool)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        chunks = np.ravel(self._chunk_of_row[index[0] if isinstance(index, tuple) else index])
        missing: Iterable[int] = set(chunks[~self._arrived[chunks]].tolist())
        if missing:
            raise MissingFilesError(*(f"{self._name}-{number}.bin" for number in missing))
        return self._rows[index]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self[:], dtype, copy=copy)

    def receive(self, number: int, content: bytes) -> None:
        rows = self._rows[number * self._step : (number + 1) * self._step]
        rows[:] = np.frombuffer(content, self.dtype).reshape(rows.shape)
        self._arrived[number] = True


class ChunkedLexicon(Lexicon):
    """Reads a folder of `split_lexicon`'s whole files into memory, and is then given the chunks."""

    def __init__(self, folder: Path) -> None:
        shapes = json.loads((folder / _SHAPES).read_text())
        self._arrays: dict[str, Any] = {name: ChunkedArray(name, *layout) for name, layout in shapes.items()}
        self._arrays |= {
            path.stem: _restored(np.load(path, allow_pickle=False)) for path in folder.glob("*.npy")
        }
        super().__init__(folder)

    def array(self, name: str) -> Any:
        return self._arrays[name]

    def receive(self, chunk: str, content: bytes) -> None:
        name, _, number = chunk.removesuffix(".bin").rpartition("-")
        self._arrays[name].receive(int(number), content)
