"""What rooms, lines and codecs do to a waveform."""

import io

import numpy as np
import soundfile
from numpy.random import Generator
from scipy.signal import fftconvolve, resample_poly

from .corpora import RATE_HZ, Audio

_PACKET_SAMPLES = RATE_HZ // 50


def through_codec(samples: Audio, subtype: str) -> Audio:
    """Encodes and decodes with one of libsndfile's WAV codecs, such as ULAW or GSM610."""
    coded = io.BytesIO()
    soundfile.write(coded, samples.clip(-0.999, 0.999), RATE_HZ, subtype, format="WAV")
    coded.seek(0)
    decoded: Audio = soundfile.read(coded, frames=len(samples), dtype="float32")[0]
    return decoded


def degrade(samples: Audio, rng: Generator) -> Audio:
    """The same sound from a larger or smaller source, through a random room and line."""
    samples = resample_poly(samples, 24, int(rng.integers(21, 28)))
    if rng.random() < 0.3:
        samples = in_room(samples, rng, reverberation_s=(0.1, 0.7), direct_db=(0, 18))
    samples = samples / (np.abs(samples).max() + 1e-9)
    if rng.random() < 0.25:
        samples = (samples * rng.uniform(1.5, 6)).clip(-1, 1)
    samples = (samples * 10 ** rng.uniform(-1.3, 0)).astype(np.float32)
    if rng.random() < 0.5:
        samples = through_codec(samples, str(rng.choice(["GSM610", "GSM610", "ULAW", "ALAW", "IMA_ADPCM"])))
    if rng.random() < 0.1:
        arrived = rng.random(len(samples) // _PACKET_SAMPLES + 1) > rng.uniform(0.01, 0.08)
        samples = samples * np.repeat(arrived, _PACKET_SAMPLES)[: len(samples)]
    return samples


def in_room(
    samples: Audio, rng: Generator, reverberation_s: tuple[float, float], direct_db: tuple[float, float]
) -> Audio:
    """Adds a decay of noise (Polack's model). Its length, and the direct path's lead over it, are drawn from ranges."""
    length = int(rng.uniform(*reverberation_s) * RATE_HZ)
    response = rng.standard_normal(length) * 10 ** np.linspace(0, -3, length)
    response *= 10 ** (-rng.uniform(*direct_db) / 20) / np.linalg.norm(response)
    response[0] = 1
    return fftconvolve(samples, response.astype(np.float32))[: len(samples)]
