"""Clips as a model sees them: cut into the library's utterances, with features from the library through the cache."""

import functools
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

import voxcue

from ..cache import FeatureCache
from ..contract import Contract
from . import clips as clip_tables
from .baselines import Labelled
from .batches import Rows
from .clips import Clip

# An utterance this much shorter than its clip's longest is often a click or a breath, so it is not learnt from.
_SHORTEST_SHARE = 1 / 3
_SAMPLE_SIZE = 200


@dataclass(frozen=True)
class Dataset:
    """For each clip, its utterances' model inputs and lengths in seconds. A silent clip has none."""

    clips: Sequence[Clip]
    utterances: Sequence[Sequence[Rows]]
    seconds: Sequence[NDArray[np.float32]]

    @classmethod
    def load(cls, clips: Sequence[Clip], contract: Contract, cache: FeatureCache, *, whole_clips: bool = False) -> Self:
        """With `whole_clips`, the speech gate is left out and each clip is one utterance."""
        loaded = clip_tables.each(clips, "features", lambda clip: _utterances(clip, contract, cache, whole_clips))
        utterances, seconds = zip(*loaded, strict=True)
        return cls(clips, utterances, seconds)

    def part(self, chosen: NDArray[np.bool_]) -> Self:
        """The chosen clips."""
        kept = np.flatnonzero(chosen).tolist()
        return type(self)(
            [self.clips[i] for i in kept], [self.utterances[i] for i in kept], [self.seconds[i] for i in kept]
        )

    def labelled(self) -> Labelled:
        """The utterances to learn from, each with its clip's label."""
        pairs = [
            (rows, clip.label)
            for clip, utterances, seconds in zip(self.clips, self.utterances, self.seconds, strict=True)
            for rows, length in zip(utterances, seconds, strict=True)
            if length >= _SHORTEST_SHARE * seconds.max()
        ]
        return [rows for rows, _ in pairs], np.array([label for _, label in pairs], np.int64)

    def sample(self) -> Sequence[Rows]:
        """Utterances from all over the data, enough to find the ranges for int8."""
        utterances = self.labelled()[0]
        return utterances[:: -(-len(utterances) // _SAMPLE_SIZE)]

    def digest(self) -> str:
        """Changes with any label or feature, so that a checkpoint is not resumed on other data."""
        digest = hashlib.sha256()
        for clip, utterances in zip(self.clips, self.utterances, strict=True):
            digest.update(bytes([clip.label]))
            for rows in utterances:
                digest.update(rows.data)
        return digest.hexdigest()


def _utterances(
    clip: Clip, contract: Contract, cache: FeatureCache, whole_clips: bool
) -> tuple[list[Rows], NDArray[np.float32]]:
    audio = functools.cache(lambda: clip_tables.audio(clip))

    def find_spans() -> NDArray[np.float32]:
        samples, rate = audio()
        spans = [(0, len(samples) / rate)] if whole_clips else voxcue.utterances(samples, rate)
        return np.array(spans, np.float32).reshape(-1, 2)

    def extract(start_s: float, end_s: float) -> Rows:
        samples, rate = audio()
        utterance = samples[round(start_s * rate) : round(end_s * rate)]
        return voxcue.features(utterance, rate, contract.feature_set, analysis_rate=contract.sample_rate)

    spans = cache.get(clip.path, (clip.source, "utterances", whole_clips), find_spans)
    utterances = []
    for span in spans.tolist():
        settings = (clip.source, span, contract.feature_set, contract.sample_rate)
        rows = cache.get(clip.path, settings, functools.partial(extract, *span))
        utterances.append(voxcue.prepare(rows, contract.normalisation, contract.k))
    return utterances, spans[:, 1] - spans[:, 0]
