"""More voices than the corpora have: excerpts of their speech, which Praat gives another size, pitch and pace."""

import io
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import parselmouth
import soundfile
from numpy.random import Generator
from parselmouth.praat import call
from scipy.signal import lfilter, resample_poly
from tqdm import tqdm

from .. import atomic
from ..anger import GARBAGE
from .corpora import RATE_HZ, Audio, Clip

# New voices for each clip, on average. Calm corpora get the most, since they have the most speakers and words.
_PER_CLIP = {"crema-d": 0.4, "resd": 1.0}
_OTHER_PER_CLIP = 2.0
_LONGEST_SAMPLES = 7 * RATE_HZ // 2
_LOWEST_HZ, _HIGHEST_HZ = 60, 650


def changed_voices(clips: Sequence[Clip], folder: Path) -> list[Clip]:
    """Clips of new voices. Their recordings go into `folder`, unless they are there."""
    voices = []
    speech = [clip for clip in clips if clip.label != GARBAGE and not clip.held_aside]
    for clip in tqdm(speech, "voices", unit="clip", disable=None):
        seed = zlib.crc32(f"{clip.corpus}/{clip.speaker}/{clip.path.name}".encode())
        for number in range(int(_PER_CLIP.get(clip.corpus, _OTHER_PER_CLIP) + np.random.default_rng(seed).random())):
            path = folder / f"{clip.path.stem}-{seed:08x}-{number}.wav"
            if not path.exists():
                data = io.BytesIO()
                soundfile.write(
                    data, _changed(clip.read(), np.random.default_rng([seed, number])), RATE_HZ, format="WAV"
                )
                atomic.write(path, data.getvalue())
            voices.append(replace(clip, path=path, changed=True))
    return voices


def _changed(samples: Audio, rng: Generator) -> Audio:
    start = rng.integers(max(len(samples) - _LONGEST_SAMPLES, 0) + 1)
    speed = int(rng.integers(21, 28))  # in 24ths; it moves the formants
    sound = parselmouth.Sound(resample_poly(samples[start : start + _LONGEST_SAMPLES], 24, speed), RATE_HZ)
    manipulation = call(sound, "To Manipulation", 0.01, _LOWEST_HZ, _HIGHEST_HZ)
    pitch, duration = (call(manipulation, f"Extract {name} tier") for name in ("pitch", "duration"))
    height, span, length = np.exp(rng.uniform([-0.2, -0.3, -0.2], [0.45, 0.5, 0.15]))
    if call(pitch, "Get number of points"):
        mean_hz = call(pitch, "Get mean (points)", 0, 0)
        new_hz = f"{np.clip(height * mean_hz, 80, 380)} * (self / {mean_hz}) ^ {span}"
        call(pitch, "Formula", f"min(max({new_hz}, {_LOWEST_HZ}), {_HIGHEST_HZ})")
    call(duration, "Add point", 0, length * speed / 24)
    for name, tier in (("pitch", pitch), ("duration", duration)):
        call([tier, manipulation], f"Replace {name} tier")
    parselmouth.praat.run(f"random_initializeWithSeedUnsafelyButPredictably({rng.integers(2**31)})")
    changed = lfilter([1, rng.uniform(-0.8, 0.4)], 1, call(manipulation, "Get resynthesis (overlap-add)").values[0])
    return np.asarray(0.5 * changed / (np.abs(changed).max() + 1e-9), np.float32)
