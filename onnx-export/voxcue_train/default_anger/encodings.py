"""What the Whisper encoder makes of the train clips. The default model and the second opinion both learn from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tqdm import tqdm

from ..cache import FeatureCache
from . import whisper
from .channels import through_codec
from .corpora import HOP_SAMPLES, Audio, Clip, loud_span

# Deeper layers know more of the words, and alone they did worse on unheard corpora.
LAYERS = 6
# A frame of an encoding stands for this many log-mel rows, which is four of Whisper's own frames.
FRAME_ROWS = 8
# The encoder is slow, so it hears only this many rows of a clip: the loudest.
_LONGEST_ROWS = {
    "emodb": 500,
    "resd": 500,
    "librispeech-dev": 300,
    "speechocean762": 300,
    "esc-10": 150,
    "donateacry": 200,
}
_OTHER_LONGEST_ROWS = 400
_DEGRADED_SHARE = 0.25


@dataclass(frozen=True)
class Encoding:
    """The encoder's view of an excerpt of a clip."""

    first_row: int
    frames: NDArray[np.float16]
    """[frames, LAYERS * width]."""
    loudness: NDArray[np.float32]
    """Of each frame, up to 1."""

    def mean(self) -> NDArray[np.float32]:
        """Over time, as `whisper.layer_means` takes it."""
        return np.asarray(self.frames.mean(axis=0, dtype=np.float32))


def encode(clips: Sequence[Clip], weights: whisper.Weights, cache: FeatureCache) -> list[Encoding]:
    """One encoding for each clip."""
    graph = whisper.Graph()
    model = graph.model(whisper.layer_frames(graph, weights, LAYERS), "frames", ["batch", "time", "values"])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)

    def frames_of(samples: Audio) -> NDArray[np.float16]:
        frames = session.run(None, {"features": samples[None, :, None]})[0][0][:-1]
        return frames.reshape(-1, FRAME_ROWS // 2, frames.shape[1]).mean(axis=1).astype(np.float16)

    encodings = []
    for number, clip in enumerate(tqdm(clips, "encoding", unit="clip", disable=None)):
        first_row, samples = _excerpt(clip, np.random.default_rng(number))
        frames = cache.get(clip.path, (whisper.REPOSITORY, LAYERS, number), partial(frames_of, samples))
        power = samples.reshape(len(frames), -1).var(axis=1) + 1e-20
        encodings.append(Encoding(first_row, frames, (power / power.max()) ** 0.25))
    return encodings


def _excerpt(clip: Clip, rng: np.random.Generator) -> tuple[int, Audio]:
    """Its first row, and the samples of a whole number of frames."""
    samples = clip.read()
    power = samples[: len(samples) // HOP_SAMPLES * HOP_SAMPLES].reshape(-1, HOP_SAMPLES).var(axis=1)
    first, end = loud_span(power)
    first, end = max(first - FRAME_ROWS, 0), min(end + FRAME_ROWS, len(power))
    longest = _LONGEST_ROWS.get(clip.corpus, _OTHER_LONGEST_ROWS)
    if end - first > longest:
        first += int(np.convolve(np.sqrt(power[first:end]), np.ones(longest), "valid").argmax())
        end = first + longest
    length = max((end - first + FRAME_ROWS // 2) // FRAME_ROWS, 1) * FRAME_ROWS * HOP_SAMPLES
    samples = samples[first * HOP_SAMPLES :][:length]
    samples = np.pad(samples, (0, length - len(samples)))
    if not clip.held_aside and rng.random() < _DEGRADED_SHARE:
        samples = samples / (np.abs(samples).max() + 1e-9) * 0.5
        noisy = samples + rng.standard_normal(length) * samples.std() * 10 ** -rng.uniform(1, 2.2)
        samples = through_codec(noisy.astype(np.float32), str(rng.choice(["GSM610", "ULAW"])))
    return first, samples
