"""A temporary file of per-run results, so that percentiles need not hold every run in memory."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile, gettempdir
from typing import IO, NamedTuple

import numpy as np

from parity_lab.engine.chance import Array
from parity_lab.engine.runs import Spread, spread

_SLAB = 2_000_000  # values summarised at a time


class Stored(NamedTuple):
    """The position and layout in the file of one batch's (year, scope, group, run) array."""

    offset: int
    shape: tuple[int, ...]
    dtype: np.dtype[np.generic]


class RunStore:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def store(self, values: Array) -> Stored:
        with _explained():
            offset = self._file.seek(0, 2)
            self._file.write(values.tobytes())
            self._file.flush()
        return Stored(offset, values.shape, values.dtype)

    def summarise(self, parts: list[Stored]) -> Spread:
        """Return the mean and percentiles over the runs of all the batches, reading a few years at a time."""
        years = parts[0].shape[0]
        step = max(1, _SLAB // sum(math.prod(part.shape[1:]) for part in parts))
        slabs = [
            spread(np.concatenate([self._years(part, first, min(step, years - first)) for part in parts], axis=-1))
            for first in range(0, years, step)
        ]
        return Spread(*(np.concatenate(column) for column in zip(*slabs, strict=True)))

    def _years(self, part: Stored, first: int, count: int) -> Array:
        yearly = math.prod(part.shape[1:]) * part.dtype.itemsize
        self._file.seek(part.offset + first * yearly)
        return np.frombuffer(self._file.read(count * yearly), part.dtype).reshape(count, *part.shape[1:])


@contextmanager
def run_store() -> Iterator[RunStore]:
    """Yield an empty store. The operating system removes its file, however the process ends."""
    with _explained():
        file = TemporaryFile(prefix="parity-lab-")  # noqa: SIM115
    try:
        yield RunStore(file)
    finally:
        with _explained():
            file.close()


@contextmanager
def _explained() -> Iterator[None]:
    """Make any OSError name the temporary folder, and say what to do."""
    folder = gettempdir()
    try:
        yield
    except OSError as error:
        reason = f"{error.strerror}, so the runs cannot be kept there. Make room, or set TMPDIR to another folder"
        raise OSError(error.errno, reason, folder) from None
