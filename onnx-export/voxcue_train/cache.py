"""Keeps computed features on disk, one `.npy` file for each piece of audio and its settings."""

import contextlib
import hashlib
import io
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from . import atomic
from .contract import FEATURE_VERSION

DEFAULT_FOLDER = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "voxcue" / "features"
_Value = TypeVar("_Value", bound=np.floating)


@dataclass(frozen=True)
class FeatureCache:
    """Any number of runs and processes may share a folder, and it may be deleted at any time."""

    folder: Path = DEFAULT_FOLDER

    def get(self, audio: Path, settings: object, compute: Callable[[], NDArray[_Value]]) -> NDArray[_Value]:
        """What `compute` returned for this file as it is now. The `repr` of `settings` must hold all else it uses."""
        status = audio.stat()
        key = repr((FEATURE_VERSION, str(audio.resolve()), status.st_size, status.st_mtime_ns, settings))
        digest = hashlib.sha256(key.encode()).hexdigest()
        entry = self.folder / digest[:2] / f"{digest[2:]}.npy"
        with contextlib.suppress(FileNotFoundError, ValueError, EOFError):  # a damaged entry is made again
            return np.load(entry, allow_pickle=False)
        rows = compute()
        data = io.BytesIO()
        np.save(data, rows, allow_pickle=False)
        atomic.write(entry, data.getvalue())
        return rows
