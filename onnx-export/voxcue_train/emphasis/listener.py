"""A stand-in for EmoDB's listeners: it grades the words of other speech as they graded theirs.

They graded only five training sentences, which a network would learn by heart. A smooth regression on a few
measures of each word cannot, and its grades on hours of other speech teach the network what they heard.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d, median_filter
from scipy.special import expit, logit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from .lean import DECIBELS, SEMITONES, SETTINGS
from .phrases import Example, Floats

# The logits are regressed at this scale, which is about that of the listeners' grades, 0 to 3.
_LOGITS_PER_GRADE = 4.0
# A regression falls short of the extremes. On sentences left out, this much more makes its odds right.
_SHORTFALL_LOGITS = 0.4


class Listener:
    """Learns from timed examples whose targets are graded."""

    def __init__(self, examples: Sequence[Example]) -> None:
        measures = np.concatenate([_measures(example) for example in examples])
        grades = logit(np.concatenate([example.targets for example in examples])) / _LOGITS_PER_GRADE
        regression = SVR(C=1, epsilon=0.2, gamma=0.25 / measures.shape[1])
        self.model = make_pipeline(StandardScaler(), regression).fit(measures, grades)

    def hear(self, example: Example) -> Floats:
        """For each word of a timed example, the chance that the listeners would call it emphasised."""
        return expit(_LOGITS_PER_GRADE * self.model.predict(_measures(example)) + _SHORTFALL_LOGITS).astype(np.float32)


def _measures(example: Example) -> NDArray[np.float64]:
    """A row for each word: its own measures, and how they differ from the phrase's mean and highest."""
    columns = dict(zip(SETTINGS.columns, example.rows.T.astype(np.float64), strict=True))
    voiced = columns["voicing"] > 0
    semitones = median_filter(columns["relative_log_f0"] * SEMITONES, 5, mode="nearest").clip(-12, 14)
    spread = 1 + (semitones[voiced].std() if voiced.any() else 0)
    height = semitones / spread
    loudness_db = columns["relative_loudness"] * DECIBELS
    sonority = 10 ** (loudness_db / 20) * (0.3 + 0.7 * voiced)
    # How far each stands out at the scale of a syllable from that of a word or two.
    pitch_bump, sonority_bump = (gaussian_filter1d(x, 5) - gaussian_filter1d(x, 30) for x in (height, sonority))
    rows: list[list[float]] = []
    for word in range(len(example.targets)):
        frames = np.flatnonzero(example.owners == word)
        if not len(frames):  # shorter than a hop: its neighbour's last frame stands in
            frames = np.append(0, np.flatnonzero((example.owners >= 0) & (example.owners < word)))[-1:]
        vowels = frames[voiced[frames]] if voiced[frames].any() else frames
        weights = np.exp(loudness_db[frames] / 10)
        lengths = [np.log(len(frames)), np.log(len(vowels)), columns["word_syllables"][frames[0]]]
        levels = [loudness_db[frames].max(), np.log(weights.sum()), sonority_bump[frames].max()]
        levels.append(columns["log_energy"][frames].max() - columns["log_energy"].max())
        pitches = [height[vowels].max(), np.average(height[frames], weights=weights), pitch_bump[vowels].max()]
        movements = [
            np.ptp(height[vowels]),
            np.log1p(np.ptp(semitones[vowels])),
            height[vowels[-1]] - height[vowels[0]],
        ]
        rows.append(lengths + levels + pitches + movements)
    own = np.array(rows)
    places = np.arange(len(rows))
    edges = [places == 0, places == places[-1], np.full(len(rows), np.log(spread))]
    return np.column_stack([own, own - own.mean(axis=0), own - own.max(axis=0), *edges])
