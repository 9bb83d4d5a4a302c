"""The log-mel rows of every training sound, clean and through random channels, kept on disk and in memory."""

import io
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

import voxcue

from .. import atomic
from ..anger import GARBAGE, NOT_ANGRY
from . import synthetic
from .channels import degrade, in_room
from .corpora import HOP_SAMPLES, RATE_HZ, ROOMY, TRAIN_TRACKS, Audio, Clip, loud_span, read_audio

# The row of a clip at which a sound made from it begins, and the clip's rows for each of the sound's.
_Origin = tuple[float, float]
_Sound = Callable[[Clip, np.random.Generator], tuple[Audio, _Origin]]

BANDS = 40
_LONGEST_SAMPLES = 6 * RATE_HZ
# Small sources get more copies, because training returns to each of their clips more often.
_COPIES = {"crema-d": 4, "emodb": 5, "resd": 4, "ambience": 20, "hold-music": 60}
_OTHER_COPIES = 3
# Name: (label, number of sounds, maker).
_SYNTHETIC = {
    "tones": (GARBAGE, 300, synthetic.tones),
    "noise": (GARBAGE, 400, synthetic.noise),
    "music": (GARBAGE, 400, synthetic.music),
    "espeak-ng": (NOT_ANGRY, 300, synthetic.voice),
}


@dataclass(frozen=True)
class Bank:
    """Sound i is a version of `clips[i]`. Its rows are `rows[bounds[i, 0] : bounds[i, 1]]`."""

    clips: list[Clip]
    rows: NDArray[np.float16]
    """Natural logarithms of band power, less that of the sound's loudest frame."""
    bounds: NDArray[np.int64]
    spans: NDArray[np.int64]
    """Like `bounds`, without the quiet start and end."""
    backgrounds: NDArray[np.float32]
    """The band power of each sound's quietest frames."""
    origins: NDArray[np.float64]

    def source_rows(self, sounds: NDArray[np.int64], places: NDArray[np.floating]) -> NDArray[np.floating]:
        """Where in their clips the `places` [sounds, N] in `rows` lie."""
        return self.origins[sounds, :1] + (places - self.bounds[sounds, :1]) * self.origins[sounds, 1:]


def load_bank(clips: Sequence[Clip], music: Path, folder: Path) -> Bank:
    """Reads from `folder` the parts that are there, and makes the others."""
    versions, parts = [], []
    for name, own, sound in tqdm(list(_parts(clips, music)), "features", unit="part", disable=None):
        path = folder / f"{name}-{zlib.crc32(' '.join(clip.path.name for clip in own).encode()):08x}.npz"
        if not path.exists():
            rng = np.random.default_rng(zlib.crc32(name.encode()))
            data = io.BytesIO()
            np.savez(data, allow_pickle=False, **_part(sound(clip, rng) for clip in own))
            atomic.write(path, data.getvalue())
        versions += own
        with np.load(path) as part:
            parts.append(dict(part))
    rows, lengths, spans, backgrounds, origins = (
        np.concatenate([part[key] for part in parts]) for key in ("rows", "lengths", "spans", "backgrounds", "origins")
    )
    starts = (np.cumsum(lengths) - lengths)[:, None]
    return Bank(versions, rows, np.hstack([starts, starts + lengths[:, None]]), starts + spans, backgrounds, origins)


def _parts(clips: Sequence[Clip], music: Path) -> Iterator[tuple[str, list[Clip], _Sound]]:
    unlabelled = Clip(Path(), "", "", GARBAGE, emotion=-1, heard_anger=0.0, held_aside=False)
    clips = [*clips, *(replace(unlabelled, path=music / f"{name}.wav", corpus="hold-music") for name in TRAIN_TRACKS)]
    for corpus in dict.fromkeys(clip.corpus for clip in clips):
        own = [clip for clip in clips if clip.corpus == corpus and not clip.held_aside]
        for copy in range(_COPIES.get(corpus, _OTHER_COPIES)):
            yield f"{corpus}-{copy}", own, partial(_recorded, clean=copy == 0)
    for name, (label, count, make) in _SYNTHETIC.items():
        yield name, [replace(unlabelled, corpus=name, label=label)] * count, partial(_made, make=make)


def _recorded(clip: Clip, rng: np.random.Generator, clean: bool) -> tuple[Audio, _Origin]:
    samples = read_audio(clip.path)
    start = rng.integers(max(len(samples) - _LONGEST_SAMPLES, 0) + 1)
    samples = samples[start : start + _LONGEST_SAMPLES]
    if clean:
        return samples, (start / HOP_SAMPLES, 1)
    # Dry speech is often moved to a room like crema-d's, so that the room does not tell the corpus.
    if clip.label != GARBAGE and clip.corpus not in ROOMY and rng.random() < 0.4:
        samples = in_room(samples, rng, reverberation_s=(0.15, 0.45), direct_db=(-8, 5))
    degraded = degrade(samples, rng)
    return degraded, (start / HOP_SAMPLES, len(samples) / len(degraded))


def _made(_: Clip, rng: np.random.Generator, make: Callable[[np.random.Generator], Audio]) -> tuple[Audio, _Origin]:
    return make(rng) if rng.random() < 0.5 else degrade(make(rng), rng), (0, 1)


def _part(sounds: Iterable[tuple[Audio, _Origin]]) -> dict[str, NDArray[Any]]:
    rows, spans, backgrounds, origins = [], [], [], []
    for samples, origin in sounds:
        origins.append(origin)
        power = np.exp(voxcue.features(samples, RATE_HZ)[:, :BANDS])
        level = power[:, 2:].sum(axis=1)  # The lowest bands hold rumble, and no voice.
        power /= level.max()
        rows.append(np.log(power).astype(np.float16))
        spans.append(loud_span(level))
        backgrounds.append(power[level <= np.quantile(level, 0.1)].mean(axis=0))
    return {
        "rows": np.concatenate(rows),
        "lengths": np.array([len(own) for own in rows]),
        "spans": np.array(spans),
        "backgrounds": np.array(backgrounds),
        "origins": np.array(origins, np.float64),
    }
