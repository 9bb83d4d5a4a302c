"""Sounds of a telephone line that no corpus has: signalling tones, noise, music and a synthetic voice."""

import io
import subprocess

import numpy as np
import soundfile
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.signal import lfilter, resample_poly, square

from .corpora import RATE_HZ, Audio

Signal = NDArray[np.float64]

_TIMES_S = np.arange(4 * RATE_HZ) / RATE_HZ
_DTMF_ROWS_HZ = (697, 770, 852, 941)
_DTMF_COLUMNS_HZ = (1209, 1336, 1477, 1633)
# Dial, ringback and busy tones of several countries (ITU-T E.180), voicemail's beep, and fax's CNG and CED.
_SIGNALS_HZ = ((350, 440), (440, 480), (480, 620), (400, 450), (425,), (400,), (1000,), (1100,), (2100,))
_SCALES = ((0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10), (0, 3, 5, 7, 10))

_LANGUAGES = ("en-us", "en-gb", "en-us", "en", "de", "es", "fr", "it", "pl", "pt", "ru", "nl", "hi", "tr", "sv")
_VARIANTS = ("", "", "", "+m1", "+m2", "+m3", "+m4", "+m7", "+f1", "+f2", "+f3", "+f4", "+f5", "+klatt", "+klatt2")
_WORDS = (
    "thank you for calling please hold the line I would like to check my account balance order was never "
    "delivered yes no hello okay can help me with a new card payment tomorrow morning address is wrong what "
    "time do open that sounds good why not 7 12 30 48 195 2600"
)


def tones(rng: Generator) -> Audio:
    """DTMF, call-progress tones, a modem's two-tone keying, or any beeps."""
    kind = rng.integers(5)
    if kind == 0:
        bits = np.repeat(rng.integers(2, size=len(_TIMES_S)), RATE_HZ // 300)[: len(_TIMES_S)]
        return _normalised(np.sin(2 * np.pi * np.cumsum(rng.choice([980, 1650]) + 200 * bits) / RATE_HZ))
    on_s, off_s = np.exp(rng.uniform(np.log(0.05), np.log([0.4, 0.3] if kind == 1 else [3, 1])))
    bursts = (_TIMES_S // (on_s + off_s)).astype(int)
    count = bursts[-1] + 1
    if kind == 1:
        hz = np.stack([rng.choice(_DTMF_ROWS_HZ, count), rng.choice(_DTMF_COLUMNS_HZ, count)])[:, bursts]
    elif kind == 2:
        hz = rng.uniform(200, 2500, (rng.integers(1, 3), 3))[:, bursts % rng.integers(1, 4)]
    else:
        hz = np.array(_SIGNALS_HZ[rng.integers(len(_SIGNALS_HZ))])[:, None]
    return _normalised(np.sin(2 * np.pi * hz * _TIMES_S).sum(axis=0) * (_TIMES_S % (on_s + off_s) < on_s))


def noise(rng: Generator) -> Audio:
    """Steady noise of any colour, mains hum, or bursts like breath, rustle and knocks."""
    signal = _coloured(rng)
    kind = rng.integers(5)
    if kind == 0:
        hum = square(2 * np.pi * rng.choice([50, 60, 100, 120, 217]) * _TIMES_S, rng.uniform(0.05, 0.5))
        signal = signal * rng.uniform(0, 0.5) + hum - hum.mean()
    elif kind == 1:
        corners_s = np.cumsum(rng.uniform(0.08, 0.5, 50))
        signal *= np.interp(_TIMES_S, corners_s, rng.random(50) ** 4)
    elif kind == 2:
        knocks = rng.random(len(_TIMES_S)) < rng.uniform(1.5, 8) / RATE_HZ
        signal *= lfilter([1], [1, -np.exp(-1 / rng.uniform(10, 600))], knocks) + 1e-3
    return _normalised(signal)


def music(rng: Generator) -> Audio:
    """One to four instruments that play random notes of one scale, often with drums."""
    beat_samples = int(RATE_HZ * rng.uniform(0.1, 0.3))
    scale = np.array(_SCALES[rng.integers(len(_SCALES))]) + rng.uniform(0, 12)
    voices = [_instrument(rng, scale, beat_samples) * rng.uniform(0.3, 1) for _ in range(rng.integers(1, 5))]
    if rng.random() < 0.5:
        since_s = _TIMES_S % (beat_samples * rng.integers(1, 4) / RATE_HZ)
        voices.append(_coloured(rng) * np.exp(-since_s / rng.uniform(0.01, 0.1)) * rng.uniform(0.2, 1.5))
    return _normalised(np.sum(voices, axis=0))


def voice(rng: Generator) -> Audio:
    """Calm words from espeak-ng, in a random language and voice."""
    words = [
        word + rng.choice(["", ",", ".", "?"], p=[0.8, 0.08, 0.08, 0.04]) for word in rng.choice(_WORDS.split(), 9)
    ]
    command = ["espeak-ng", "--stdout", "-v", rng.choice(_LANGUAGES) + rng.choice(_VARIANTS)]
    command += ["-s", str(rng.integers(130, 200)), "-p", str(rng.integers(30, 75)), " ".join(words)]
    wave = subprocess.run(command, check=True, capture_output=True).stdout
    samples, rate_hz = soundfile.read(io.BytesIO(wave))
    return _normalised(resample_poly(samples, RATE_HZ, rate_hz))


def _instrument(rng: Generator, scale: Signal, beat_samples: int) -> Signal:
    lengths = beat_samples * rng.choice([1, 1, 2, 2, 4, 8], 40)
    notes = np.repeat(np.arange(40), lengths)[: len(_TIMES_S)]
    since_s = _TIMES_S - (np.cumsum(lengths) - lengths)[notes] / RATE_HZ
    hz = (55 * 2 ** (rng.choice(scale, 40) / 12 + rng.integers(4)))[notes]
    hz = hz * (1 + rng.choice([0, 0, 0.004, 0.012]) * np.sin(2 * np.pi * 5.5 * _TIMES_S))
    phase = (2 * np.pi * np.cumsum(hz) / RATE_HZ % (2 * np.pi)).astype(np.float32)
    harmonics = np.arange(1, 13, dtype=np.float32)[:, None]
    levels = rng.uniform(0.2, 1, (12, 1)) * harmonics ** -rng.uniform(0.3, 2.5)
    signal = (levels * np.sin(harmonics * phase) * (harmonics * hz < RATE_HZ / 2)).sum(axis=0)
    return signal * np.minimum(since_s / rng.uniform(0.003, 0.06), 1) * np.exp(-since_s * rng.uniform(0, 3) ** 2)


def _coloured(rng: Generator) -> Signal:
    spectrum = np.fft.rfft(rng.standard_normal(len(_TIMES_S)))
    hz = np.fft.rfftfreq(len(_TIMES_S), 1 / RATE_HZ)
    ripple = np.interp(hz, np.linspace(0, RATE_HZ / 2, 12), rng.normal(0, rng.choice([0, 0.5, 1.2]), 12))
    signal = np.fft.irfft(spectrum * (hz + 20) ** rng.uniform(-1.1, 0.4) * np.exp(ripple))
    return signal / signal.std()


def _normalised(signal: Signal) -> Audio:
    return (0.5 * signal / np.abs(signal).max()).astype(np.float32)
