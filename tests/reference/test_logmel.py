"""Log-mel against librosa."""

import librosa
import numpy as np
from formulas import deltas, frames

import voxcue


def test_logmel_matches_librosa(sound, rate):
    framed = frames(sound, rate, 25)
    framed = framed - framed.mean(axis=1, keepdims=True)
    length, fft_size = framed.shape[1], 256 * rate // 8000
    # librosa cannot remove each frame's mean, so it gets the frames end to end.
    bands = librosa.feature.melspectrogram(
        y=np.pad(framed, ((0, 0), (0, fft_size - length))).ravel(),
        sr=rate,
        n_fft=fft_size,
        hop_length=fft_size,
        window=np.pad(np.hamming(length), (0, fft_size - length)),
        center=False,
        n_mels=40,
        fmin=20,
        htk=True,
        norm=None,
    )
    static = np.log(np.column_stack([bands.T, framed.var(axis=1)]) + 1e-10)
    np.testing.assert_allclose(voxcue.features(sound, rate), np.hstack([static, deltas(static)]), rtol=0, atol=1e-3)
