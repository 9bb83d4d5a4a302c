"""Pitch and voice quality against Praat, on real speech. Prints the figures."""

import numpy as np
import parselmouth
import pytest
import soundfile
from parselmouth.praat import call
from scipy import signal

import voxcue

# Recordings are taken at even steps through each corpus's test rows.
CORPORA = {
    "crema-d": ("clips.csv", 120),
    "harper-valley": ("clips.csv", 2),
    "librispeech-dev": ("words.csv", 50),
    "emodb": ("words.csv", 100),
    "ravdess": ("clips.csv", 80),
}


@pytest.fixture(scope="module")
def recordings(clips):
    """The corpus, the sound, and Praat's pitch at the centre of each of our frames."""
    chosen = []
    for corpus, (table, count) in CORPORA.items():
        rows = [row for row in clips(corpus, table) if row["split"] == "test"]
        for row in rows[:: max(1, len(rows) // count)][:count]:
            sound = parselmouth.Sound(*soundfile.read(row["path"]))
            pitch = sound.to_pitch_ac(time_step=0.01)
            centres = np.arange(0.03, sound.duration - 0.03, 0.01)
            chosen.append((corpus, sound, np.nan_to_num([pitch.get_value_at_time(t) for t in centres])))
    return chosen


def descriptors(samples, sound):
    return voxcue.features(samples, int(sound.sampling_frequency), "compare")


def pitch_errors(recordings, channel):
    """Gross errors among frames that both call voiced, and the share of Praat's voiced frames that we find."""
    corpora = np.concatenate([[corpus] * len(praat) for corpus, _, praat in recordings])
    praat = np.concatenate([praat for *_, praat in recordings])
    ours = np.concatenate([descriptors(channel(sound), sound)[: len(praat), 0] for _, sound, praat in recordings])
    for name, rows in [*((corpus, corpora == corpus) for corpus in CORPORA), ("all", True)]:
        both = rows & (ours > 0) & (praat > 0)
        gross, found = np.mean(np.abs(ours[both] / praat[both] - 1) > 0.2), both.sum() / np.sum(rows & (praat > 0))
        extra = np.mean(ours[rows & (praat == 0)] > 0)
        print(f"\n{channel.__name__}, {name}: gross {gross:.1%}, found {found:.1%}, extra {extra:.1%}", end="")
    return gross, found, extra


def test_pitch_agrees_with_praat(recordings):
    def as_recorded(sound):
        return sound.values[0]

    gross, found, extra = pitch_errors(recordings, as_recorded)
    assert gross <= 0.03 and found >= 0.9 and extra <= 0.12


def test_pitch_survives_the_telephone_band(recordings):
    """Praat still hears the whole band."""

    def telephone(sound):
        band = signal.butter(6, [300, 3400], "bandpass", fs=sound.sampling_frequency, output="sos")
        return signal.sosfilt(band, sound.values[0])

    gross, found, extra = pitch_errors(recordings, telephone)
    assert gross <= 0.03 and found >= 0.8 and extra <= 0.12


def test_voice_quality_tracks_praat_across_recordings(recordings):
    ours, praat = [], []
    for sound in [sound for corpus, sound, _ in recordings if corpus != "harper-valley"][::2]:
        rows = descriptors(sound.values[0], sound)
        ours.append([values[values != 0].mean() for values in rows[:, 2:6].T])
        pulses, limits = call(sound, "To PointProcess (periodic, cc)", 75, 600), (0, 0, 0.0001, 0.02, 1.3)
        praat.append(
            [
                call(pulses, "Get jitter (local)", *limits),
                call(pulses, "Get jitter (ddp)", *limits),
                call([sound, pulses], "Get shimmer (local)", *limits, 1.6),
                call(sound.to_harmonicity_cc(), "Get mean", 0, 0),
            ]
        )
    names = ["jitter", "DDP jitter", "shimmer", "HNR"]
    results = []
    for name, a, b in zip(names, np.transpose(ours), np.transpose(praat), strict=True):
        results.append((np.corrcoef(a, b)[0, 1], np.median(a / b)))
        print(f"\n{name}: r = {results[-1][0]:.2f}, median ratio {results[-1][1]:.2f}, {len(a)} recordings", end="")
    assert all(r >= 0.8 and 0.7 < ratio < 1.3 for r, ratio in results)
