"""Synthetic sentences with word times, from libespeak-ng. Its accents follow a rule, and emphasise nothing."""

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.signal import resample_poly

from .lean import SETTINGS
from .phrases import Floats, Phrase, Times

RATE_HZ = SETTINGS.rate_hz
_LANGUAGES = ["en", "en-us"] * 5 + ["de", "es", "fr", "it", "pl", "nl"]
# Without the Klatt variants: with them in the mix, release 1.51 has crashed.
_VARIANTS = [""] * 8 + [f"+m{n}" for n in range(1, 8)] + [f"+f{n}" for n in range(1, 6)]
# From speak_lib.h.
_SYNCHRONOUS, _WORD_EVENT, _BY_CHARACTER, _UTF8_SSML = 2, 1, 1, 0x11
_RATE, _PITCH, _RANGE, _WORD_GAP = 1, 3, 4, 7


class _Event(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int) for name in ("type", "identifier", "text_position", "length", "audio_ms", "sample")),
        ("user_data", ctypes.c_void_p),
        ("id", ctypes.c_char * 8),
    )


_Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_short), ctypes.c_int, ctypes.POINTER(_Event))


class Speaker:
    """The synthesiser. Its state is global, so make only one."""

    def __init__(self) -> None:
        self.library = ctypes.CDLL("libespeak-ng.so.1")
        self.rate_hz = self.library.espeak_Initialize(_SYNCHRONOUS, 0, None, 0)

    def choose_voice(self, rng: Generator) -> None:
        """Half of the settings stay at their defaults, as most users leave them."""
        self.library.espeak_SetVoiceByName(f"{rng.choice(_LANGUAGES)}{rng.choice(_VARIANTS)}".encode())
        choices = {_RATE: (175, 120, 200), _PITCH: (50, 30, 75), _RANGE: (50, 0, 50), _WORD_GAP: (0, 0, 6)}
        for parameter, (usual, lowest, highest) in choices.items():
            self.library.espeak_SetParameter(parameter, int(rng.choice([usual, int(rng.integers(lowest, highest))])), 0)

    def sentence(self, words: Sequence[str], rng: Generator) -> Phrase:
        """`words` as a statement or a question."""
        text = " ".join(word + "," * (rng.random() < 0.03) for word in words) + str(rng.choice(list(" ...?")))
        samples, words_s, _ = self._say(text)
        return Phrase(samples, RATE_HZ, words_s, np.zeros(len(words_s), np.float32))

    def emphatic_sentence(self, words: Sequence[str], rng: Generator) -> Phrase:
        """With SSML's strong emphasis on one word."""
        focus = int(rng.integers(len(words)))
        before = " ".join([*words[:focus], ""])
        marked = f'{before}<emphasis level="strong">{words[focus]}</emphasis>'
        samples, words_s, positions = self._say(" ".join([marked, *words[focus + 1 :]]) + ".")
        # eSpeak says some pairs of words as one, so the word is known by its place in the text, which counts from 1.
        first, targets = np.searchsorted(positions, len(before) + 1), np.zeros(len(words_s), np.float32)
        targets[first : first + 1] = 1
        return Phrase(samples, RATE_HZ, words_s, targets)

    def word_by_word(self, words: Sequence[str], rng: Generator) -> Phrase:
        """Each word said alone, with the same accent, as a telephone menu joins its prompts."""
        gap = np.zeros(int(rng.uniform(0, 0.2) * RATE_HZ), np.float32)
        said = (self._say(word) for word in words)
        sounds = [np.zeros(RATE_HZ // 5, np.float32)]
        for samples, words_s, _ in said:
            sounds += [samples[int(words_s[0, 0] * RATE_HZ) : int(words_s[-1, 1] * RATE_HZ)], gap]
        edges_s = np.cumsum([len(sound) for sound in sounds])[:-1].reshape(-1, 2) / RATE_HZ
        return Phrase(np.concatenate([*sounds, sounds[0]]), RATE_HZ, edges_s, np.zeros(len(words), np.float32))

    def _say(self, text: str) -> tuple[Floats, Times, list[int]]:
        """The samples with 0.2 s of silence around them, the words' times, and their places in `text`."""
        parts, starts = [np.zeros(self.rate_hz // 5)], {}

        def receive(wave: Any, count: int, events: Any) -> int:
            if count:
                parts.append(np.ctypeslib.as_array(wave, (count,)) / 32768)
            for event in events:
                if event.type == 0:
                    break
                if event.type == _WORD_EVENT:
                    starts[0.2 + event.audio_ms / 1000] = event.text_position
            return 0

        callback, data = _Callback(receive), text.encode()
        self.library.espeak_SetSynthCallback(callback)
        self.library.espeak_Synth(data, ctypes.c_size_t(len(data) + 1), 0, _BY_CHARACTER, 0, _UTF8_SSML, None, None)
        samples = resample_poly(np.concatenate([*parts, parts[0]]), RATE_HZ, self.rate_hz).clip(-1, 1)
        # A word lasts until its last sound before the next word.
        sounding_s = np.flatnonzero(np.abs(samples) > 0.005) / RATE_HZ
        ends_s = sounding_s[np.searchsorted(sounding_s, [*starts, np.inf])[1:] - 1]
        words_s = np.column_stack([list(starts), ends_s])
        said = words_s[:, 1] - words_s[:, 0] > 0.025  # The end of a clause can come as one more word.
        return samples.astype(np.float32), words_s[said], np.array(list(starts.values()))[said].tolist()
