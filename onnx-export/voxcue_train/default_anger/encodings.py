"""What the Whisper encoder makes of a sample of the train clips: the data of the second opinion's head."""

import functools
import zlib
from collections.abc import Sequence

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tqdm import tqdm

from ..anger import ANGRY
from ..cache import FeatureCache
from . import whisper
from .channels import degrade
from .corpora import HOP_SAMPLES, Audio, Clip, loud_span

# Deeper layers know more of the words, and did worse on unheard corpora.
LAYERS = 6
# The encoder is slow, so it hears only a share of the clips that are not angry, and only the loudest part of each.
_SHARES = {"crema-d": 0.4, "emodb": 1.0, "resd": 0.6, "esc-10": 0.5, "donateacry": 0.4, "speechocean762": 0.35}
_OTHER_SHARE = 0.25
_LONGEST_FRAMES = 300
_PAD_FRAMES = 10
_DEGRADED_SHARE = 0.4


def chosen(clips: Sequence[Clip]) -> list[Clip]:
    """The clips to encode."""
    return [
        clip
        for clip in clips
        if clip.label == ANGRY or _generator(clip, 0).random() < _SHARES.get(clip.corpus, _OTHER_SHARE)
    ]


def encode(clips: Sequence[Clip], weights: whisper.Weights, cache: FeatureCache) -> NDArray[np.float32]:
    """One row of `whisper.layer_means` for each clip."""
    graph = whisper.Graph()
    model = graph.model(whisper.layer_means(graph, weights, LAYERS), "means", ["batch", "values"])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)

    def means(clip: Clip) -> NDArray[np.float32]:
        return session.run(None, {"features": _excerpt(clip)[None, :, None]})[0][0]

    settings = (whisper.REPOSITORY, LAYERS)
    progress = tqdm(clips, "encoding", unit="clip", disable=None)
    return np.stack([cache.get(clip.path, settings, functools.partial(means, clip)) for clip in progress])


def _generator(clip: Clip, purpose: int) -> np.random.Generator:
    return np.random.default_rng([zlib.crc32(clip.path.name.encode()), purpose])


def _excerpt(clip: Clip) -> Audio:
    rng = _generator(clip, 1)
    samples = clip.read()
    if not clip.held_aside and rng.random() < _DEGRADED_SHARE:
        samples = degrade(samples, rng)
        samples += rng.standard_normal(len(samples), np.float32) * samples.std() * 10 ** -rng.uniform(0.9, 2.2)
    power = samples[: len(samples) // HOP_SAMPLES * HOP_SAMPLES].reshape(-1, HOP_SAMPLES).var(axis=1)
    first, end = loud_span(power)
    first, end = max(first - _PAD_FRAMES, 0), end + _PAD_FRAMES
    # Single words, which the gate may cut from calm speech, must not look angry either.
    longest = _LONGEST_FRAMES if clip.emotion >= 0 else int(rng.integers(40, _LONGEST_FRAMES))
    if len(power[first:end]) > longest:
        first += int(np.convolve(np.sqrt(power[first:end]), np.ones(longest), "valid").argmax())
        end = first + longest
    return samples[first * HOP_SAMPLES : end * HOP_SAMPLES]
