"""What the default network is taught beyond the labels: a summary of each frame of Whisper's encoder.

The labelled speech is too little to learn hearing from. The encoder has learnt it, from many languages and voices.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.utils.extmath import randomized_svd
from torch import Tensor

from ..anger import ANGRY
from . import ridge
from .calibration import platt
from .corpora import ACTED, EMOTIONS, Clip
from .encodings import FRAME_ROWS, Encoding
from .ridge import Floats

# A lesson's columns: the main ways in which frames differ, which are the sounds of speech; those in which one
# speaker's clips differ, which are manners of speaking; and a score for each emotion.
SOUND_COLUMNS, MANNER_COLUMNS = 96, 48
COLUMNS = SOUND_COLUMNS + MANNER_COLUMNS + len(EMOTIONS)
_ANGER = EMOTIONS.index("anger")
_SAMPLED_FRAMES = 12000
# About the share of anger in the acted speech of a training batch.
_ANGER_SHARE = 0.25


class Teacher:
    """Holds a lesson for each frame of `encodings`, which are those of `clips`, all of them speech."""

    def __init__(self, clips: Sequence[Clip], encodings: Sequence[Encoding]) -> None:
        means = np.stack([each.loudness @ each.frames / each.loudness.sum() for each in encodings])
        learnt = [index for index, clip in enumerate(clips) if not (clip.held_aside or clip.changed)]
        own = [clips[index] for index in learnt]
        named = np.eye(len(EMOTIONS), dtype=np.float32)[[max(clip.emotion, 0) for clip in own]]  # calm is neutral
        emotions = ridge.fit(own, means[learnt], named)
        emotions /= (means[learnt] @ emotions).std(axis=0) + 1e-9  # An emotion may have no clip.
        middle = (means[learnt] @ emotions).mean(axis=0)
        judged = [index for index, clip in enumerate(clips) if clip.held_aside and clip.corpus in ACTED] or learnt
        angry = np.array([clips[index].label == ANGRY for index in judged])
        self._scale, self._offset = platt((means[judged] @ emotions - middle)[:, _ANGER], angry, _ANGER_SHARE)

        usual = _speaker_means(clips, means)
        axes = _axes([encodings[index] for index in learnt], means[learnt], usual[learnt], ridge.clip_weights(own))
        offsets = np.hstack([usual @ axes, np.tile(middle, (len(clips), 1))])
        axes = np.hstack([axes, emotions])
        lessons = [each.frames @ axes - offset for each, offset in zip(encodings, offsets, strict=True)]
        self._lessons = torch.from_numpy(np.concatenate(lessons, dtype=np.float16))
        self._loudness = torch.from_numpy(np.concatenate([each.loudness for each in encodings]))
        ends = np.cumsum([len(each.frames) for each in encodings])
        self._places = {
            clip.path: (each.first_row, end - len(each.frames), len(each.frames))
            for clip, each, end in zip(clips, encodings, ends, strict=True)
        }

    def lessons(self, clips: Sequence[Clip], rows: NDArray[np.floating]) -> tuple[Tensor, Tensor]:
        """The lessons [clips, N, COLUMNS] at `rows` [clips, N] of `clips`, and their loudness, or 0 for none."""
        first_row, start, count = np.array([self._places.get(clip.path, (0, 0, 0)) for clip in clips]).T[:, :, None]
        # A row's centre lies a hop after its start.
        frames = np.floor((rows + 1 - first_row) / FRAME_ROWS).astype(np.int64)
        known = torch.from_numpy((frames >= 0) & (frames < count))
        places = torch.from_numpy(start + frames) * known
        return self._lessons[places].float(), self._loudness[places] * known

    def anger(self, emotions: Tensor) -> Tensor:
        """The probability of anger for the emotion columns of mean lessons."""
        return torch.sigmoid(self._scale * emotions[:, _ANGER] + self._offset)


def _speaker_means(clips: Sequence[Clip], means: Floats) -> Floats:
    """For each clip, its speaker's mean. The lessons leave it out, since it holds the room and the voice."""
    # The actors of resd are not known.
    speakers = [(clip.corpus, "" if clip.corpus == "resd" else clip.speaker) for clip in clips]
    members = defaultdict(list)
    for index, speaker in enumerate(speakers):
        members[speaker].append(index)
    usual = {speaker: means[indices].mean(axis=0) for speaker, indices in members.items()}
    return np.stack([usual[speaker] for speaker in speakers])


def _axes(encodings: Sequence[Encoding], means: Floats, usual: Floats, weights: NDArray[np.float64]) -> Floats:
    """The principal axes of frames and of clips, scaled so that frames have about unit variance on them."""
    rng = np.random.default_rng(0)
    drawn = rng.choice(len(encodings), _SAMPLED_FRAMES, p=weights)
    chosen = (encodings[index] for index in drawn)
    frames = np.stack([rng.choice(each.frames, p=each.loudness / each.loudness.sum()) for each in chosen])
    frames = frames - usual[drawn]
    spread = frames.std(axis=0)
    _, strengths, sounds = randomized_svd(frames / spread, SOUND_COLUMNS, n_iter=3, random_state=0)
    sounds = (sounds / spread).T / np.sqrt(strengths)
    _, _, manners = randomized_svd((means - usual)[drawn] / spread, MANNER_COLUMNS, n_iter=3, random_state=0)
    manners = (manners / spread).T
    return np.hstack([sounds / (frames @ sounds).std(), manners / (frames @ manners).std(axis=0)], dtype=np.float32)
