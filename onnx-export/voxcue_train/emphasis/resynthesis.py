"""Gives a spoken phrase a new prosody with Praat's overlap-add: a focus on one word, no emphasis at all, or its own.

The shapes follow the phonetics of focus: a longer, stronger word with a pitch accent, a narrower range before it,
and after it a compressed stretch, which is low in statements and high in yes/no questions (Xu and Xu 2005; Liu and
Xu 2007). Every phrase passes through the same steps, so their artefacts say nothing about the label.
"""

from dataclasses import dataclass, replace

import numpy as np
import parselmouth
from numpy.random import Generator
from numpy.typing import NDArray
from parselmouth.praat import call
from scipy.ndimage import gaussian_filter1d, median_filter

from .lean import DECIBELS, SEMITONES, SETTINGS
from .phrases import Floats, Phrase, Times, owners

# The accents, in ToBI's notation, and their shares of the phrases with a focus.
ACCENTS = {"H* L-": 0.53, "L* H-": 0.35, "H* H-": 0.05, "H+L* L-": 0.07}
_HOP_S = SETTINGS.hop_ms / 1000
_PITCH_RANGE_HZ = (60, 520)


@dataclass(frozen=True)
class _Prosody:
    """One value for each frame of the original."""

    semitones: Times
    stretch: Times
    gain_db: Times
    # The share of the first difference that is added: vocal effort lifts the upper harmonics.
    effort: Times


class Voice:
    """A phrase, analysed once for any number of new prosodies."""

    def __init__(self, phrase: Phrase) -> None:
        self.phrase = phrase
        columns = dict(zip(SETTINGS.columns, phrase.rows(SETTINGS).T.astype(np.float64), strict=True))
        self.times_s = SETTINGS.centres_s(len(columns["log_f0"]))
        self.owners = owners(phrase.words_s, self.times_s)
        self.median_hz = float(np.exp(columns["log_f0"][0] - columns["relative_log_f0"][0]))
        semitones = median_filter(columns["relative_log_f0"] * SEMITONES, 5, mode="nearest").clip(-10, 12)
        # The speaker's melody, and the small movements that consonants cause, which any new melody keeps.
        self.melody = _smooth(semitones, 0.04)
        self.ripple = (semitones - self.melody).clip(-1.5, 1.5)
        self.vowels_db = _smooth(columns["relative_loudness"] * DECIBELS - 15 * (columns["voicing"] == 0), 0.025)
        self.voiced = columns["voicing"] > 0
        self.voiced_s = np.bincount(self.owners + 1, self.voiced, len(phrase.words_s) + 1)[1:] * _HOP_S
        self.peaks_db = np.array([self.vowels_db[self.owners == i].max(initial=-25) for i in range(len(self.voiced_s))])
        sound = parselmouth.Sound(phrase.samples.astype(np.float64), phrase.rate_hz)
        floor_hz, ceiling_hz = np.clip([0.55 * self.median_hz, 2.4 * self.median_hz], 55, 600)
        self.manipulation = call(sound, "To Manipulation", 0.01, floor_hz, ceiling_hz)

    def can_focus(self) -> bool:
        """Whether some word has the voice to carry an accent."""
        return bool((self.voiced_s >= 0.05).any())

    def unchanged(self, rng: Generator) -> Phrase:
        """The speaker's own prosody and labels, wider or narrower, faster or slower, and as smooth as a made one."""
        melody = _smooth(self.melody, rng.uniform(0.001, 0.04))
        semitones = rng.uniform(0.8, 1.5) * melody + rng.uniform(0.4, 1) * self.ripple
        level = np.zeros_like(semitones)
        return self._render(_Prosody(semitones, 1 + self._wander(0.08, rng), level, level), self.phrase.targets, rng)

    def flat(self, rng: Generator) -> Phrase:
        """An even delivery, in which no word stands out."""
        end_s = self.phrase.words_s[-1, 1]
        tone = self._line((0, rng.uniform(0, 2)), (end_s - 0.2, 0), (end_s, rng.choice([0, rng.uniform(-2, 2)])))
        semitones = rng.uniform(0, 0.15) * self.melody + rng.uniform(0, 1) * self.ripple + tone
        gain_db = self._evening_db(rng.uniform(0.5, 1))
        prosody = _Prosody(semitones, np.ones_like(tone), gain_db, np.zeros_like(tone))
        return self._render(prosody, np.zeros_like(self.phrase.targets), rng)

    def focused(self, accent: str, rng: Generator) -> Phrase:
        """One word, chosen at random, carries `accent`, and no other is emphasised."""
        durations_s = np.diff(self.phrase.words_s)[:, 0]
        chances = (self.voiced_s >= 0.05) * durations_s.clip(0.08, 0.3)
        word = int(rng.choice(len(chances), p=chances / chances.sum()))
        start_s, end_s = self.phrase.words_s[word]
        vowels = (self.owners == word) & self.voiced
        # Of two equally loud syllables, the earlier is more often the stressed one.
        nucleus_s = self.times_s[np.argmax(np.where(vowels, self.vowels_db - 6 * self.times_s, -np.inf))]
        within, after = (self._line((s - 0.03, 0), (s + 0.03, 1)) for s in (start_s, end_s))
        before, within = 1 - within, within - after
        stressed = np.exp(-0.5 * ((self.times_s - nucleus_s) / 0.09) ** 2) * within

        # A word that was swallowed regains a full syllable's length and level.
        longer = max(rng.uniform(0.85, 1.45), 1.0, rng.uniform(0.15, 0.28) / durations_s[word])
        shape = within + rng.uniform(0, 2) * stressed
        stretch = 1 + min(longer - 1, 1.5) * shape * within.sum() / shape.sum() + self._wander(0.05, rng)
        stretch += rng.uniform(-0.12, 0.08) * before + rng.uniform(-0.18, 0.1) * after
        last_start_s = self.phrase.words_s[-1, 0]
        stretch += max(rng.uniform(-0.4, 0.4), 0) * self._line((last_start_s, 0), (last_start_s + 0.15, 1))
        restored_db = np.clip(np.median(self.peaks_db) - self.peaks_db[word], 0, 10)
        gain_db = self._evening_db(rng.uniform(0, 0.6)) * (1 - within) + restored_db * within
        gain_db += rng.uniform(0, 4) * self._line((0, 1), (self.times_s[-1], 0))
        if accent.endswith("H-"):
            # A high voice is a strong one, so the tail of a question can be louder than its focus.
            gain_db += rng.uniform(-4, 3) * within + rng.uniform(-3, 5) * after
            effort = rng.uniform(0, 0.3) * stressed + rng.uniform(0, 0.3) * after
        else:
            gain_db += rng.uniform(-1, 3) * within + rng.uniform(0, 3) * stressed - rng.uniform(0, 9) * after
            effort = rng.uniform(0, 0.8) * stressed

        tune = self._tune(accent, nucleus_s, self._voice_ends_s(self.owners == word), 0.5 + 0.5 / longer, rng)
        # The speaker's own accents stay, and one may be added before the focus, but none outgrows the focus's movement.
        movement = np.ptp(tune[self.voiced]) + 0.1
        kept = rng.uniform(0.1, 1) * before + 0.15 * within + rng.uniform(0, 0.4) * after
        own = kept * (self.melody - self.melody[self.voiced].mean()) + self._wander(rng.uniform(0, 0.7), rng)
        semitones = tune + 0.3 * movement * np.tanh(own / (0.3 * movement)) + rng.uniform(0.5, 1.2) * self.ripple
        if word > 1 and rng.random() < 0.5:
            early_s = self.times_s[np.argmax(np.where((self.owners < word - 1) & (before > 0), self.vowels_db, -99))]
            early = self._line((early_s - 0.2, 0), (early_s + 0.05, 1), (early_s + rng.uniform(0.25, 0.8), 0))
            semitones += rng.uniform(0, 0.5) * movement * _smooth(early * before, 0.03)
        targets = (np.arange(len(durations_s)) == word).astype(np.float32)
        return self._render(_Prosody(semitones, stretch, gain_db, effort), targets, rng)

    def _tune(self, accent: str, nucleus_s: float, word_end_s: float, pace: float, rng: Generator) -> Times:
        """The accent and the tones around it. `pace` keeps a movement's speed within a word that is stretched."""
        draw = rng.uniform
        last_s = self._voice_ends_s(self.owners >= 0)
        onset_s = nucleus_s - pace * draw(0.08, 0.2)
        if accent == "H* L-":
            turn = (min(nucleus_s + draw(-0.04, 0.08), word_end_s - 0.03), draw(1.5, 10))
            onset, settled = draw(-2, 1), (turn[0] + pace * draw(0.1, 0.28), -draw(1.5, 7))
            boundary = draw(1, 6) if rng.random() < 0.25 else -draw(0, 2)
        elif accent == "L* H-":
            turn = (nucleus_s + draw(-0.06, 0.06), -draw(0, 4.5))
            onset, settled = draw(-1.5, 0.5), (max(turn[0] + 0.12, word_end_s + draw(-0.08, 0.25)), draw(1.5, 10))
            boundary = draw(0, 7)
        elif accent == "H* H-":
            turn = (nucleus_s + draw(0, 0.06), draw(3, 7))
            onset, settled, boundary = draw(-2, 0), (turn[0] + 0.2, turn[1] + draw(0, 2)), draw(1, 4)
        else:
            turn = (nucleus_s + draw(0.02, 0.08), -draw(3, 6))
            onset, settled, boundary = draw(0.5, 3), (turn[0] + 0.2, turn[1] - draw(0, 1)), draw(-1, 1)
        drift = draw(-2.5, 3) if accent.endswith("H-") else -draw(0, 1.5)
        tail_s = max(last_s - draw(0.15, 0.5), settled[0] + 0.01)
        start = (min(0, onset_s - 0.4), draw(-0.5, 3.5))
        points = [start, (onset_s, onset), turn, settled, (tail_s, settled[1] + drift)]
        return _smooth(self._line(*points, (max(last_s, tail_s + 0.15), settled[1] + drift + boundary)), 0.025)

    def _wander(self, deviation: float, rng: Generator) -> Times:
        """Noise that changes from syllable to syllable."""
        return self._line(*((s, rng.normal(0, deviation)) for s in self.times_s[::21]))

    def _voice_ends_s(self, frames: NDArray[np.bool_]) -> float:
        return float(self.times_s[frames & self.voiced][-1])

    def _line(self, *points: tuple[float, float]) -> Times:
        times_s, values = np.array(points).T
        return np.interp(self.times_s, np.maximum.accumulate(times_s), values)

    def _evening_db(self, share: float) -> Times:
        """Takes away `share` of each word's difference from the usual level."""
        gains_db = share * (np.median(self.peaks_db) - self.peaks_db).clip(-8, 8)
        return _smooth(np.append(gains_db, 0)[self.owners], 0.025)

    def _render(self, prosody: _Prosody, targets: Floats, rng: Generator) -> Phrase:
        rate_hz, duration_s = self.phrase.rate_hz, len(self.phrase.samples) / self.phrase.rate_hz
        register = max(rng.uniform(-2, 3), SEMITONES * np.log(70 / self.median_hz) - prosody.semitones.min())
        pitch_hz = (self.median_hz * np.exp((prosody.semitones + register) / SEMITONES)).clip(*_PITCH_RANGE_HZ)
        # Praat reads a contour in one call by way of a sound and a matrix; a call for each point is far slower.
        contour = parselmouth.Sound(pitch_hz, 1 / _HOP_S, self.times_s[0] - _HOP_S / 2)
        tier = call(call(call(contour, "Down to Matrix"), "To Pitch"), "Down to PitchTier")
        call([self.manipulation, tier], "Replace pitch tier")

        stretch = prosody.stretch * rng.uniform(0.8, 1.25)
        knots = np.arange(0, len(stretch), 3)
        knots = knots[np.abs(np.diff(stretch[knots], 2, prepend=9, append=9)) > 0.002]
        tier = call("Create DurationTier", "stretch", 0, duration_s)
        for knot in knots:
            call(tier, "Add point", self.times_s[knot], stretch[knot])
        call([self.manipulation, tier], "Replace duration tier")
        samples = call(self.manipulation, "Get resynthesis (overlap-add)").values[0]

        stretch = np.interp(self.times_s, self.times_s[knots], stretch[knots])
        new_times_s = (np.cumsum(stretch) - stretch / 2) * _HOP_S + (self.times_s[0] - _HOP_S / 2) * stretch[0]
        sample_times_s = np.arange(len(samples)) / rate_hz
        samples = samples + np.interp(sample_times_s, new_times_s, prosody.effort) * np.diff(samples, prepend=0)
        samples *= np.interp(sample_times_s, new_times_s, 10 ** (prosody.gain_db / 20))
        samples = (0.5 * samples / (np.abs(samples).max() + 1e-9)).astype(np.float32)
        words_s = np.interp(self.phrase.words_s, self.times_s, new_times_s)
        return replace(self.phrase, samples=samples, words_s=words_s, targets=targets)


def _smooth(values: Times, sigma_s: float) -> Times:
    return gaussian_filter1d(values, sigma_s / _HOP_S, mode="nearest")
