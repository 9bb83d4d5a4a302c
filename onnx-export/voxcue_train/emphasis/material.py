"""What the default model learns from: train rows of corpora that allow commercial use, resynthesised and degraded."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.signal import butter, lfilter
from scipy.special import expit

import voxcue

from ..default_anger import synthetic
from ..default_anger.channels import degrade
from ..default_anger.corpora import read_audio, read_rows
from . import espeak
from .lean import SETTINGS
from .listener import Listener
from .phrases import Example, Floats, Phrase, runs
from .resynthesis import ACCENTS, Voice

RATE_HZ = SETTINGS.rate_hz
# Corpus: the score at which its label turns to 1, and how gradually the target follows the score there.
GRADES = {"emodb": (1.95, 0.25), "librispeech-dev": (1.2, 0.25), "librispeech-train5": (1.5, 0.35)}
NON_SPEECH = ("esc-10", "ambience")
# Words whose times can be this far apart belong to one breath.
_BREATH_GAP_S = 0.12
# The listener's share in the targets of read speech. The rest is the corpus's own, automatic label.
_LISTENER_SHARE = 0.75
_SYNTHETIC_SENTENCES = 1100
_SYNTHETIC_SOUNDS = 1500


@dataclass(frozen=True)
class Item:
    """An example, and where it comes from."""

    example: Example
    # A corpus's name, "read" for relabelled read speech, one of ACCENTS, "flat", "espeak", "ssml" or "non-speech".
    kind: str
    speaker: str
    text: str
    timed: bool
    # Whether the audio is the corpus's own.
    untouched: bool = False


@dataclass(frozen=True)
class _Recording:
    whole: Phrase
    speaker: str
    words: list[str]

    @property
    def origin(self) -> tuple[str, str]:
        return self.speaker, " ".join(self.words)


def sources(data: Path, music: list[Path], seed: int) -> dict[str, Iterator[Item]]:
    """Every example, by source. Each draws from a generator of its own, so changing one leaves the others alone."""
    recordings = {corpus: list(_recordings(data, corpus)) for corpus in GRADES}
    graded = [recording.whole.part(0, len(recording.words)) for recording in recordings["emodb"]]
    listener = Listener([phrase.example(SETTINGS) for phrase in graded])
    sentences = [recording.words for recording in recordings["librispeech-dev"]]
    return {
        "emodb": _from_emodb(recordings.pop("emodb"), _rng(seed, "emodb")),
        **{name: _from_read_speech(name, read, listener, _rng(seed, name)) for name, read in recordings.items()},
        "espeak": _from_espeak(sentences, _rng(seed, "espeak")),
        "non-speech": _from_non_speech(data, music, _rng(seed, "non-speech")),
    }


def _rng(seed: int, source: str) -> Generator:
    return np.random.default_rng([seed, *source.encode()])


def _recordings(data: Path, corpus: str) -> Iterator[_Recording]:
    middle, softness = GRADES[corpus]
    table = voxcue.read_table(data / corpus / "words.csv")
    for path, group in itertools.groupby((row for row in table.rows if row.split == "train"), lambda row: row.path):
        rows = list(group)
        scores = np.array([np.nan if row.emphasized is None else row.cells["score"] for row in rows], np.float32)
        words_s = np.array([(row.start, row.end) for row in rows])
        whole = Phrase(read_audio(path), RATE_HZ, words_s, expit((scores - middle) / softness))
        yield _Recording(whole, rows[0].speaker, [row.word for row in rows])


def _untouched(phrase: Phrase, kind: str, origin: tuple[str, str]) -> Iterator[Item]:
    for timed in (True, False):
        yield Item(phrase.example(SETTINGS, timed=timed), kind, *origin, timed, untouched=True)


def _from_emodb(recordings: list[_Recording], rng: Generator) -> Iterator[Item]:
    for recording in recordings:
        phrase = recording.whole.part(0, len(recording.words))
        yield from _untouched(phrase, "emodb", recording.origin)
        voice = Voice(phrase)
        for number in range(12):  # The only words that listeners labelled, so they come in many guises.
            yield _item(voice.unchanged(rng) if number % 2 else phrase, "emodb", recording.origin, rng)
        yield from _variants(voice, recording.origin, rng)


def _from_read_speech(corpus: str, recordings: list[_Recording], listener: Listener, rng: Generator) -> Iterator[Item]:
    def relabelled(phrase: Phrase) -> Phrase:
        heard = listener.hear(phrase.example(SETTINGS))
        return replace(phrase, targets=_LISTENER_SHARE * heard + (1 - _LISTENER_SHARE) * phrase.targets)

    for recording in recordings:
        whole, origin = recording.whole, recording.origin
        for first, stop in runs(whole.words_s):
            if corpus == "librispeech-dev":  # With the corpus's own labels, which only choose the thresholds.
                yield from _untouched(whole.part(first, stop), corpus, origin)
            yield _item(relabelled(whole.part(first, stop)), "read", origin, rng)
        for first, stop in runs(whole.words_s, _BREATH_GAP_S):
            # It ends where the speaker paused, so that the model meets final lengthening on plain words too.
            first = max(first, stop - int(rng.integers(3, 14)))
            if stop - first > 1 or rng.random() < 0.3:
                voice = Voice(whole.part(first, stop, before_s=rng.uniform(0, 0.1), after_s=rng.uniform(0, 0.12)))
                yield _item(relabelled(voice.phrase), "read", origin, rng)
                yield _item(relabelled(voice.unchanged(rng)), "read", origin, rng)
                yield from _variants(voice, origin, rng)


def _variants(voice: Voice, origin: tuple[str, str], rng: Generator) -> Iterator[Item]:
    if voice.can_focus() and len(voice.phrase.words_s) > 1:
        for accent in rng.choice(list(ACCENTS), 2, p=list(ACCENTS.values())):
            yield _item(voice.focused(accent, rng), str(accent), origin, rng)
    if rng.random() < 0.25:
        yield _item(voice.flat(rng), "flat", origin, rng)


def _from_espeak(sentences: list[list[str]], rng: Generator) -> Iterator[Item]:
    speaker = espeak.Speaker()
    for number in range(_SYNTHETIC_SENTENCES):
        words = sentences[rng.integers(len(sentences))][-int(rng.integers(1, 13)) :]
        origin = f"espeak-{number % 20}", " ".join(words)
        speaker.choose_voice(rng)
        phrase = speaker.word_by_word(words, rng) if rng.random() < 0.15 else speaker.sentence(words, rng)
        phrase = phrase.part(0, len(phrase.words_s))
        yield from _untouched(phrase, "espeak", origin)
        # With a focus too, or the model would learn that this voice never emphasises.
        if number % 2:
            voice = Voice(phrase)
            yield _item(voice.unchanged(rng), "espeak", origin, rng)
            yield from _variants(voice, origin, rng)
        else:
            yield _item(phrase, "espeak", origin, rng)
            emphatic = speaker.emphatic_sentence(words, rng)
            if len(emphatic.words_s) > 2:
                yield from _untouched(emphatic.part(0, len(emphatic.words_s)), "ssml", origin)


def _from_non_speech(data: Path, music: list[Path], rng: Generator) -> Iterator[Item]:
    makers = [synthetic.tones, synthetic.noise, synthetic.music]
    made = ((f"{makers[n % 3].__name__}-{n % 20}", makers[n % 3](rng), 1) for n in range(_SYNTHETIC_SOUNDS))
    paths = [row.path for corpus in NON_SPEECH for row in read_rows(data, corpus, "train")]
    recorded = ((path.stem, read_audio(path), 3 if path in music else 1) for path in paths + music)
    for source, samples, copies in itertools.chain(made, recorded):
        for _ in range(copies * (len(samples) // (3 * RATE_HZ))):
            start = int(rng.integers(len(samples) - 2 * RATE_HZ))
            sound = samples[start : start + int(np.exp(rng.uniform(-1, 2.2)) * RATE_HZ)]
            sound = np.pad(sound, RATE_HZ // 10 * rng.integers(2))
            phrase = Phrase(sound, RATE_HZ, np.zeros((0, 2)), np.zeros(0, np.float32))
            phrase = _through_a_line(phrase, rng) if rng.random() < 0.5 else phrase
            yield Item(phrase.example(SETTINGS, timed=False), "non-speech", source, "", timed=False)


def _item(phrase: Phrase, kind: str, origin: tuple[str, str], rng: Generator) -> Item:
    timed = rng.random() < 0.55
    return Item(_through_a_line(phrase, rng).example(SETTINGS, timed=timed), kind, *origin, timed)


def _through_a_line(phrase: Phrase, rng: Generator) -> Phrase:
    """With some of: a telephone's pass band, noise, a room, a codec, another speed, and a recogniser's rough times."""
    samples: Floats = phrase.samples
    if rng.random() < 0.35:
        samples = lfilter(*butter(3, [rng.uniform(150, 400), rng.uniform(3000, 3700)], "band", fs=RATE_HZ), samples)
    if rng.random() < 0.5:
        noise = lfilter([1], [1, -rng.uniform(0, 0.98)], rng.standard_normal(len(samples)))
        samples = samples + noise * samples.std() / noise.std() * 10 ** (-rng.uniform(12, 45) / 20)
    if rng.random() < 0.35:
        samples = degrade(samples, rng)
    edges_s, places = np.unique(phrase.words_s * len(samples) / len(phrase.samples), return_inverse=True)
    edges_s = np.sort(edges_s + rng.normal(0, rng.uniform(0, 0.015), len(edges_s))).clip(0)
    return replace(phrase, samples=samples.clip(-1, 1).astype(np.float32), words_s=edges_s[places].reshape(-1, 2))
