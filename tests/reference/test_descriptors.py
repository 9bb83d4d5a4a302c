"""Each of ComParE's energy and spectral descriptors, and its delta, against its formula in double precision."""

import numpy as np
import pytest
from formulas import deltas, frames
from scipy import fft, ndimage, signal, stats

import voxcue


def mel(hz):
    return 2595 * np.log10(1 + hz / 700)


def auditory(power, hz):
    corners = np.linspace(mel(20), mel(hz[-1]), 28)
    bank = np.array([np.interp(mel(hz), corners[band : band + 3], [0, 1, 0]) for band in range(26)])
    bands = np.maximum(power @ bank.T, 32768.0**-2)
    w2 = (2 * np.pi * 700 * (10 ** (corners[1:-1] / 2595) - 1)) ** 2
    knee = [(2 * np.pi * corner_hz) ** 2 for corner_hz in (400, 1200, 3100)]
    loudness = (w2 + knee[1]) * w2**2 / ((w2 + knee[0]) ** 2 * (w2 + knee[2]))
    logs = np.log(bands)
    rasta = signal.lfilter([0.2, 0.1, 0, -0.1, -0.2], [1, -np.exp(-2 * np.pi * 0.01)], logs - logs[0], axis=0)
    filtered = (np.exp(rasta) * loudness) ** 0.33
    mfccs = fft.dct(logs, norm="ortho") * (1 + 11 * np.sin(np.pi * np.arange(26) / 22))
    return {
        "audspec_lengthL1norm_sma": ((bands * loudness) ** 0.33).mean(axis=1),
        "audspecRasta_lengthL1norm_sma": filtered.mean(axis=1),
        **{f"audSpec_Rfilt_sma[{band}]": filtered[:, band] for band in range(26)},
        **{f"mfcc_sma[{i}]": mfccs[:, i] for i in range(1, 15)},
    }


def peaks_to_valleys(power):
    turns = np.sort(np.concatenate([signal.argrelmax(power)[0], signal.argrelmin(power)[0]]))
    return np.abs(np.diff(power[turns])).sum()


def shape(power, hz):
    share = power / power.sum(axis=1, keepdims=True)
    centroid = share @ hz
    variance, third, fourth = ((share * (hz - centroid[:, None]) ** order).sum(axis=1) for order in (2, 3, 4))
    bark = 13 * np.arctan(0.00076 * hz) + 3.5 * np.arctan((hz / 7500) ** 2)
    magnitudes, half_bin = np.sqrt(power), hz[0] / 2

    def band(low, high):
        return power @ (np.clip(hz + half_bin, low, high) - np.clip(hz - half_bin, low, high)) / hz[0]

    columns = {
        "fband250-650": band(250, 650),
        "fband1000-4000": band(1000, 4000),
        **{f"spectralRollOff{p:.1f}": hz[(share.cumsum(axis=1) >= p / 100).argmax(axis=1)] for p in (25, 50, 75, 90)},
        "spectralFlux": np.sqrt((np.diff(magnitudes, axis=0, prepend=magnitudes[:1]) ** 2).mean(axis=1)),
        "spectralCentroid": centroid,
        "spectralEntropy": stats.entropy(power, base=2, axis=1),
        "spectralVariance": variance,
        "spectralSkewness": third / variance**1.5,
        "spectralKurtosis": fourth / variance**2,
        "spectralSlope": np.polyfit(hz, power.T, 1)[0],
        "psySharpness": 0.11 * share @ (bark * np.maximum(1, 0.066 * np.exp(0.171 * bark))),
        "spectralHarmonicity": np.array([peaks_to_valleys(frame) for frame in power]),
    }
    return {f"pcm_fftMag_{name}_sma": values for name, values in columns.items()}


@pytest.fixture(scope="module")
def expected(sound, rate):
    short, long = frames(sound, rate, 20), frames(sound, rate, 60)
    fft_size = 256 * rate // 8000
    power, hz = np.abs(fft.rfft(short * np.hamming(short.shape[1]), fft_size)) ** 2, fft.rfftfreq(fft_size, 1 / rate)
    before, at, after = long[:, :-2], long[:, 1:-1], long[:, 2:]
    return {
        "pcm_RMSenergy_sma": np.sqrt((short**2).mean(axis=1)),
        "pcm_zcr_sma": ((before * at < 0) | ((at == 0) & (before * after < 0))).sum(axis=1) / long.shape[1],
        **auditory(power, hz),
        **shape(power[:, 1:], hz[1:]),
    }


@pytest.fixture(scope="module")
def found(sound, rate):
    return dict(zip(voxcue.Extractor(rate, "compare").columns, voxcue.features(sound, rate, "compare").T, strict=True))


@pytest.mark.parametrize("name", voxcue.Extractor(8000, "compare").columns[6:65])
def test_a_descriptor_and_its_delta_follow_the_formula(name, expected, found):
    smoothed = ndimage.uniform_filter1d(expected[name], 3, mode="nearest")
    tolerance = {"rtol": 1e-3, "atol": 1e-4 * smoothed.std()}
    np.testing.assert_allclose(found[name], smoothed, **tolerance)
    np.testing.assert_allclose(found[name.replace("_sma", "_sma_de")], deltas(smoothed), **tolerance)


@pytest.mark.parametrize("name", voxcue.Extractor(8000, "compare").columns[:6])
def test_a_voicing_delta_is_taken_within_each_run(name, found):
    runs, count = ndimage.label(found[name] != 0)
    slopes = np.zeros(len(runs))
    for (run,) in ndimage.find_objects(runs):
        slopes[run] = deltas(found[name][run].astype(float))
    assert count > 0
    np.testing.assert_allclose(found[name + "_de"], slopes, atol=1e-4 * slopes.std())
