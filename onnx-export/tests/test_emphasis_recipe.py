"""The parts of the default emphasis model's recipe, with real Praat and eSpeak. Praat measures what comes out."""

import numpy as np
import parselmouth
import pytest

from voxcue_train.emphasis import espeak
from voxcue_train.emphasis.lean import SETTINGS
from voxcue_train.emphasis.listener import Listener
from voxcue_train.emphasis.phrases import Example
from voxcue_train.emphasis.resynthesis import Voice

WORDS = ["many", "young", "women", "never", "mail", "money", "away"]


@pytest.fixture(scope="module")
def voice():
    speaker = espeak.Speaker()
    speaker.library.espeak_SetVoiceByName(b"en-us+f3")
    phrase = speaker.sentence(WORDS, np.random.default_rng(0))
    assert len(phrase.words_s) == len(WORDS)
    return Voice(phrase.part(0, len(WORDS)))


def semitones_by_word(phrase):
    pitch = parselmouth.Sound(phrase.samples, phrase.rate_hz).to_pitch(0.01, 60, 600)
    hz, times_s = pitch.selected_array["frequency"], pitch.xs()
    return [12 * np.log2(hz[(hz > 0) & (times_s >= start) & (times_s < end)]) for start, end in phrase.words_s]


def focus_against_tail(voice, accent):
    """For several early foci: the accent's pitch over that of the words after the next, in semitones."""
    rng, differences = np.random.default_rng(1), []
    while len(differences) < 8:
        phrase = voice.focused(accent, rng)
        (focus,) = np.flatnonzero(phrase.targets)
        if focus < len(WORDS) - 2:
            words = semitones_by_word(phrase)
            accent_pitch = np.quantile(words[focus], 0.9 if accent == "H* L-" else 0.1)
            differences.append(accent_pitch - np.median(np.concatenate(words[focus + 2 :])))
    return np.array(differences)


def test_a_high_accent_lies_over_a_low_tail_and_a_low_accent_under_a_high_one(voice):
    assert focus_against_tail(voice, "H* L-").min() > 2
    assert focus_against_tail(voice, "L* H-").max() < -1


def test_flat_speech_has_little_melody_and_no_label(voice):
    phrase = voice.flat(np.random.default_rng(2))
    assert np.ptp([np.median(word) for word in semitones_by_word(phrase)]) < 2.5
    assert not phrase.targets.any()


def test_word_times_follow_the_stretched_audio(voice):
    rng = np.random.default_rng(3)
    for phrase in (voice.focused("H* L-", rng) for _ in range(5)):
        # The phrase was cut 0.1 s after its last word, and no stretch more than doubles that.
        assert 0.05 < len(phrase.samples) / phrase.rate_hz - phrase.words_s[-1, 1] < 0.2


def test_the_listener_carries_grades_over_to_new_phrases(voice):
    rng = np.random.default_rng(4)
    examples = [voice.focused("H* L-", rng).example(SETTINGS) for _ in range(50)]
    listener = Listener([Example(each.rows, each.owners, each.targets.clip(0.02, 0.98)) for each in examples[10:]])
    assert sum(each.targets[listener.hear(each).argmax()] for each in examples[:10]) >= 8
