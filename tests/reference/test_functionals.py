"""Each family of functionals against NumPy and SciPy, on every contour that has it."""

from itertools import groupby

import numpy as np
import pytest
from scipy import linalg, signal, stats

import voxcue

HOP_S = 0.01


def mean_and_deviation(values):
    return (np.mean(values), np.std(values)) if len(values) else (0, 0)


def named(names, values):
    return dict(zip(names.split(), values, strict=True))


def lengths(runs):
    seconds = HOP_S * np.array([len(list(run)) for run in runs])
    return named("meanSegLen maxSegLen minSegLen segLenStddev", (f(seconds) for f in (np.mean, max, min, np.std)))


def means(x):
    magnitudes = np.abs(x[x != 0])
    values = (
        x.mean(),
        mean_and_deviation(x[x > 0])[0],
        np.sqrt(np.mean(x**2)),
        stats.gmean(magnitudes) / magnitudes.mean(),
    )
    return named("amean posamean rqmean flatness", values)


def extremes(x):
    return named("range maxPos minPos", [np.ptp(x), x.argmax() / (len(x) - 1), x.argmin() / (len(x) - 1)])


def percentiles(x):
    p1, q1, q2, q3, p99 = np.percentile(x, [1, 25, 50, 75, 99])
    names = "quartile1 quartile2 quartile3 iqr1-2 iqr2-3 iqr1-3 percentile1.0 percentile99.0 pctlrange0-1"
    return named(names, [q1, q2, q3, q2 - q1, q3 - q2, q3 - q1, p1, p99, p99 - p1])


def moments(x):
    return named("stddev skewness kurtosis", [x.std(), stats.skew(x), stats.kurtosis(x, fisher=False)])


def segments(x):
    zones = np.digitize(x, x.min() + np.ptp(x) * np.array([0.25, 0.75]), right=True)
    return lengths(run for _, run in groupby(zones))


def times(x):
    above = {f"upleveltime{p}": np.mean(x > x.min() + p / 100 * np.ptp(x)) for p in (25, 50, 75, 90)}
    return {**above, "risetime": np.mean(np.diff(x) > 0), "leftctime": np.mean(np.diff(x, 2) > 0)}


def linear_prediction(x):
    r = signal.correlate(x - x.mean(), x - x.mean(), method="direct")[len(x) - 1 :][:6] / len(x)
    a = -linalg.solve_toeplitz(r[:5], r[1:])
    return named("lpgain lpc0 lpc1 lpc2 lpc3 lpc4", [r[0] + a @ r[1:], *a])


def regression(x):
    t, values = np.linspace(0, 1, len(x)), []
    for degree in (1, 2):
        fit = np.polyfit(t, x, degree)
        values += [*fit, np.mean((x - np.polyval(fit, t)) ** 2)]
    names = "linregc1 linregc2 linregerrQ qregc1 qregc2 qregc3 qregerrQ centroid"
    return named(names, [*values, np.average(t, weights=np.abs(x))])


def peaks(x):
    # Of equal values the first counts, where SciPy would take them all, so later ones are moved away a little.
    tilt = 1e-13 * np.ptp(x) * np.arange(len(x))
    tops, bottoms = (signal.find_peaks(y - tilt, prominence=(0.1 + 1e-9) * np.ptp(x))[0] for y in (x, -x))
    turns = np.sort(np.concatenate([tops, bottoms]))
    slopes = np.diff(x[turns]) / np.diff(turns * HOP_S)
    top_range, bottom_range = (np.ptp(x[places]) if len(places) else 0 for places in (tops, bottoms))
    height = mean_and_deviation(x[tops])[0]
    return {
        **named("meanPeakDist peakDistStddev", mean_and_deviation(np.diff(tops * HOP_S))),
        **named("peakRangeAbs peakRangeRel minRangeRel", [top_range, top_range / np.ptp(x), bottom_range / np.ptp(x)]),
        "peakMeanAbs": height,
        "peakMeanMeanDist": height - x.mean() if len(tops) else 0,
        "peakMeanRel": height / np.abs(x).mean(),
        **named("meanRisingSlope stddevRisingSlope", mean_and_deviation(slopes[slopes > 0])),
        **named("meanFallingSlope stddevFallingSlope", mean_and_deviation(-slopes[slopes < 0])),
    }


# With the number of columns of each. They and the five of the voiced runs make 6373.
FAMILIES = {
    means: 12 * 4 + 118 * 3,
    extremes: 130 * 3,
    percentiles: 130 * 9,
    moments: 130 * 3,
    segments: 118 * 4,
    times: 130 * 6,
    linear_prediction: 130 * 6,
    regression: 71 * 8,
    peaks: 118 * 12,
}


def extract(samples, rate, feature_set):
    rows = voxcue.features(samples, rate, feature_set).astype(float)
    return dict(zip(voxcue.Extractor(rate, feature_set).columns, rows.T, strict=True))


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_matches_on_all_its_contours(family, sound, rate):
    contours, found = extract(sound, rate, "compare"), extract(sound, rate, "compare-functionals")
    checked = 0
    for column, (contour, x) in enumerate(contours.items()):
        if column % 65 < 6:
            if family is segments:
                continue
            x = x[contours["F0final_sma"] > 0]
        for functional, value in family(x).items():
            if (name := f"{contour}_{functional}") in found:
                assert found[name][0] == pytest.approx(value, rel=1e-4, abs=1e-9 * x.std()), name
                checked += 1
    assert checked == FAMILIES[family]


def test_the_voiced_runs_match(sound, rate):
    voiced, found = extract(sound, rate, "compare")["F0final_sma"] > 0, extract(sound, rate, "compare-functionals")
    expected = {"nnz": voiced.mean(), **lengths(run for is_voiced, run in groupby(voiced) if is_voiced)}
    assert {name: found[f"F0final_sma_{name}"][0] for name in expected} == pytest.approx(expected, rel=1e-5)
    assert len(expected) + sum(FAMILIES.values()) == len(found)


@pytest.mark.parametrize("count", range(1, 14))
def test_percentiles_match_on_a_few_frames(count, sound):
    samples = sound[: 80 * count]
    x, found = extract(samples, 8000, "compare")["mfcc_sma[2]"], extract(samples, 8000, "compare-functionals")
    for functional, value in percentiles(x).items():
        assert found[f"mfcc_sma[2]_{functional}"][0] == pytest.approx(value, rel=1e-5)
