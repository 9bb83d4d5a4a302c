"""Measures an anger model with the voxcue command, and prints the tables of models/anger.md.

DATA has a folder for each corpus, as for default-anger, and also ravdess, nemo, wake-words and harper-valley.
Figures are percentages but for AUC, with 95% intervals in brackets.
"""

import argparse
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.signal import resample_poly

import voxcue

from .. import metrics
from ..errors import InputError
from . import synthetic
from .corpora import HOP_SAMPLES, MUSIC_FOLDER, RATE_HZ, TEST_TRACKS, Audio, read_audio, read_rows
from .measure import Analyser, Recording, Verdict, calibration_error, share_text, speaker_interval

_ACTED = ("crema-d", "ravdess", "nemo")
_CALM = ("librispeech-dev", "speechocean762", "wake-words")
_GARBAGE = ("esc-10", "donateacry")
_PARTS = ("accuracy", "conditions", "sounds")
# Files of Asterisk's sound packages that hold no speech.
_NOT_PROMPTS = ("silence/*", "beep*", "*-2tone.wav", "tt-monkeys.wav", "confbridge-join.wav", "confbridge-leave.wav")
# For --check, a little short of what the embedded model reaches.
_LEAST = {
    "crema-d UAR": 0.89,
    "crema-d AUC": 0.96,
    "ravdess UAR": 0.77,
    "ravdess AUC": 0.86,
    "nemo UAR": 0.53,
    "nemo AUC": 0.785,
}
_MOST = {
    "crema-d calibration error": 0.05,
    "librispeech-dev false alarms": 0.02,
    "speechocean762 false alarms": 0.02,
    "wake-words false alarms": 0.07,
    "esc-10 false alarms": 0.02,
    "donateacry false alarms": 0.02,
    **{f"{corpus} missed": 0.02 for corpus in _ACTED + _CALM},
}


@dataclass(frozen=True)
class _Scored:
    """Test clips of acted emotion, and their verdicts."""

    rows: Sequence[voxcue.Row]
    verdicts: Sequence[Verdict]

    def where(self, wanted: Callable[[voxcue.Row, Verdict], bool]) -> "_Scored":
        pairs = [pair for pair in zip(self.rows, self.verdicts, strict=True) if wanted(*pair)]
        return _Scored([row for row, _ in pairs], [verdict for _, verdict in pairs])

    def arrays(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_], NDArray[np.float64]]:
        """Which clips are angry, which were called so, and their scores."""
        angry = np.array([row.label == "angry" for row in self.rows])
        return angry, np.array([v.angry for v in self.verdicts]), np.array([v.anger for v in self.verdicts])

    def cells(self) -> list[str]:
        angry, called, scores = self.arrays()
        speakers = [row.speaker for row in self.rows]
        low, high = speaker_interval(speakers, lambda some: metrics.uar(angry[some], called[some]))
        uar = f"{100 * metrics.uar(angry, called):.1f} ({100 * low:.1f} to {100 * high:.1f})"
        shares = [f"{100 * called[some].mean():.1f}" for some in (angry, ~angry)]
        return [str(len(angry)), uar, *shares, f"{metrics.auc(angry, scores):.3f}"]


_SCORED_HEAD = ["Clips", "UAR", "Anger found", "Others called angry", "AUC"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--voxcue", default="voxcue", metavar="COMMAND", help="the release binary (default: voxcue)")
    parser.add_argument("--anger-model", metavar="MODEL", help="in place of the embedded one")
    parser.add_argument("--second-opinion", metavar="MODEL", help="also ask this one")
    parser.add_argument("--only", choices=_PARTS, help="print one part of the tables")
    parser.add_argument(
        "--asterisk", type=Path, default=MUSIC_FOLDER.parent, metavar="DIR",
        help="holds the WAV files of Asterisk's sounds/ and moh/ (default: %(default)s)",
    )  # fmt: skip
    parser.add_argument(
        "--check", action="store_true", help="only fail if the embedded model's main figures have got worse"
    )


def run(args: argparse.Namespace) -> None:
    models = [f"--anger-model={args.anger_model}"] if args.anger_model else []
    models += [f"--second-opinion={args.second_opinion}"] if args.second_opinion else []
    analyser = Analyser(args.voxcue, ["--no-emphasis", *models])
    if args.check:
        _check(analyser, args.data)
        return
    parts = [args.only] if args.only else _PARTS
    if "accuracy" in parts:
        _acted_tables(analyser, args.data)
        _table(
            ["Sounds", "Number", "Called angry", "Garbage or missed"], _false_alarms(analyser, args.data, args.asterisk)
        )
    if "conditions" in parts:
        _table(["crema-d", "Labels kept", *_SCORED_HEAD[1:]], _conditions(analyser, args.data))
        _table(["emodb at", "Labels kept"], _rates(analyser, args.data))
    if "sounds" in parts:
        head = ["Sounds", "Recordings", "With anger", "Taken for speech", "With emphasis"]
        _table(head, _sounds(Analyser(args.voxcue, models), args.asterisk / "moh"))


def _table(head: list[str], rows: Iterable[list[str]]) -> None:
    for cells in (head, ["---"] * len(head), *rows):
        print(f"| {' | '.join(cells)} |")
    print(flush=True)


def _score(analyser: Analyser, data: Path, corpus: str) -> _Scored:
    rows = read_rows(data, corpus, "test")
    return _Scored(rows, analyser.files([row.path for row in rows]))


def _check(analyser: Analyser, data: Path) -> None:
    figures: dict[str, float] = {}
    for corpus in _ACTED + _CALM + _GARBAGE:
        scored = _score(analyser, data, corpus)
        angry, called, scores = scored.arrays()
        if corpus in _ACTED:
            figures |= {f"{corpus} UAR": metrics.uar(angry, called), f"{corpus} AUC": metrics.auc(angry, scores)}
        else:
            figures[f"{corpus} false alarms"] = float(called.mean())
        if corpus not in _GARBAGE:
            figures[f"{corpus} missed"] = float(np.mean([not verdict.has_speech for verdict in scored.verdicts]))
        if corpus == "crema-d":
            figures["crema-d calibration error"] = calibration_error(angry, scores)
    failed = []
    for name, value in figures.items():
        least, most = _LEAST.get(name, 0), _MOST.get(name, 1)
        print(f"{name}: {value:.3f} (allowed: {least} to {most})")
        if not least <= value <= most:
            failed.append(name)
    if failed:
        raise InputError(f"the anger model has got worse: {', '.join(failed)}")


def _acted_tables(analyser: Analyser, data: Path) -> None:
    scored = {corpus: _score(analyser, data, corpus) for corpus in _ACTED}
    rows = []
    for corpus, own in scored.items():
        angry, _, scores = own.arrays()
        rows.append([corpus, *own.cells(), f"{calibration_error(angry, scores):.3f}"])
        for sex in ("female", "male"):
            rows.append([f"{corpus}, {sex}", *_of_cell(own, "sex", sex).cells(), ""])
    _table(["Test rows", *_SCORED_HEAD, "Calibration error"], rows)

    emotions = sorted({row.cells["detail"] for own in scored.values() for row in own.rows})
    rows = []
    for corpus, own in scored.items():
        called = [_of_cell(own, "detail", emotion).arrays()[1] for emotion in emotions]
        rows.append([corpus, *(f"{100 * some.mean():.0f}" if len(some) else "" for some in called)])
    _table(["Called angry", *emotions], rows)

    pooled = _Scored(
        [row for own in scored.values() for row in own.rows], [v for own in scored.values() for v in own.verdicts]
    )
    lengths = {"under 1.5 s": (0, 1.5), "1.5 to 2.5 s": (1.5, 2.5), "over 2.5 s": (2.5, np.inf)}
    _table(
        ["Speech in the clip", *_SCORED_HEAD], ([name, *_lasting(pooled, *s).cells()] for name, s in lengths.items())
    )


def _of_cell(scored: _Scored, column: str, value: str) -> _Scored:
    return scored.where(lambda row, _: row.cells[column] == value)


def _lasting(scored: _Scored, from_s: float, to_s: float) -> _Scored:
    return scored.where(lambda _, verdict: from_s <= verdict.speech_s < to_s)


def _false_alarms(analyser: Analyser, data: Path, asterisk: Path) -> Iterator[list[str]]:
    def line(name: str, verdicts: Sequence[Verdict]) -> list[str]:
        angry, silent = [v.angry for v in verdicts], [not v.has_speech for v in verdicts]
        return [name, str(len(verdicts)), share_text(angry), share_text(silent)]

    for corpus in _CALM:
        yield line(corpus, _score(analyser, data, corpus).verdicts)
    calls = _score(analyser, data, "harper-valley").verdicts
    yield line("harper-valley, utterances", [Verdict([label]) for call in calls for label in call.labels])
    # Resolved, because each voice's folder is also linked under its language's name.
    found = {path.resolve() for path in asterisk.glob("sounds/*/**/*.wav")}
    prompts = [path for path in sorted(found) if not any(map(path.match, _NOT_PROMPTS))]
    if not prompts:
        raise InputError(f"{asterisk / 'sounds'} holds no WAV prompts; see --asterisk")
    yield line("Asterisk's prompts", analyser.files(prompts))
    for corpus in _GARBAGE:
        yield line(f"{corpus} (garbage)", _score(analyser, data, corpus).verdicts)


def _conditions(analyser: Analyser, data: Path) -> Iterator[list[str]]:
    rng = np.random.default_rng(0)

    def noisy(snr_db: float) -> Callable[[Audio], Audio]:
        return lambda x: x + rng.standard_normal(len(x), np.float32) * x.std() * np.float32(10 ** (-snr_db / 20))

    def louder(db: float) -> Callable[[Audio], Audio]:
        return lambda x: x * np.float32(10 ** (db / 20))

    conditions: list[tuple[str, Callable[[Audio], Audio], str]] = [
        ("G.711 mu-law", np.copy, "ULAW"),
        ("G.711 A-law", np.copy, "ALAW"),
        ("GSM", np.copy, "GSM610"),
        *((f"Gain {db:+} dB", louder(db), "PCM_16") for db in (-20, -10, 6, 12)),
        ("DC offset of 0.1", lambda x: x + np.float32(0.1), "PCM_16"),
        *((f"White noise, SNR {db} dB", noisy(db), "PCM_16") for db in (30, 20, 10, 5)),
        *((f"Only the loudest {s} s", _loudest(s), "PCM_16") for s in (0.8, 0.4)),
    ]
    plain = _score(analyser, data, "crema-d")
    clips = [read_audio(row.path) for row in plain.rows]
    for name, change, subtype in conditions:
        verdicts = analyser.recordings((change(clip), RATE_HZ, subtype) for clip in clips)
        yield [name, _kept(plain.verdicts, verdicts), *_Scored(plain.rows, verdicts).cells()[1:]]


def _loudest(seconds: float) -> Callable[[Audio], Audio]:
    """A turn as short as "No!": the loudest part of a clip, between two copies of its quiet start."""
    length = int(seconds * RATE_HZ)

    def cut(samples: Audio) -> Audio:
        energy = np.cumsum(np.square(samples, dtype=np.float64))
        start = int((energy[length:] - energy[:-length]).argmax())
        quiet = samples[: 20 * HOP_SAMPLES]
        return np.concatenate([quiet, samples[start : start + length], quiet])

    return cut


def _kept(before: Sequence[Verdict], after: Sequence[Verdict]) -> str:
    return share_text([(a.angry, a.has_speech) == (b.angry, b.has_speech) for a, b in zip(before, after, strict=True)])


def _rates(analyser: Analyser, data: Path) -> Iterator[list[str]]:
    """emodb is the only wideband corpus. Its rows are train rows, so only the agreement of its copies counts."""
    paths = [row.path for row in read_rows(data, "emodb", "train")]
    plain, clips = analyser.files(paths), [voxcue.read_audio(path) for path in paths]
    copies = [(f"{hz / 1000:g} kHz", hz, "PCM_16", 1) for hz in (8000, 44100, 48000)]
    copies += [
        ("G.711 mu-law", RATE_HZ, "ULAW", 1),
        ("GSM", RATE_HZ, "GSM610", 1),
        ("+12 dB, clipped", 16000, "PCM_16", 4),
    ]
    for name, hz, subtype, gain in copies:
        changed = ((gain * resample_poly(channels[0], hz, rate_hz), hz, subtype) for channels, rate_hz in clips)
        yield [name, _kept(plain, analyser.recordings(changed))]


def _sounds(analyser: Analyser, music: Path) -> Iterator[list[str]]:
    rng = np.random.default_rng(1)
    line_noise = rng.standard_normal(RATE_HZ, np.float32) * np.float32(1e-4)

    def after_quiet(sound: Audio, dbfs: float) -> Recording:
        """A sound that starts opens the gate, which one that was always there does not."""
        return np.concatenate([line_noise, sound * np.float32(10 ** (dbfs / 20)) / sound.std()]), RATE_HZ, "PCM_16"

    tracks = [read_audio(music / f"{name}.wav") for name in TEST_TRACKS]
    pieces = [piece for track in tracks for piece in np.array_split(track, len(track) // (5 * RATE_HZ))]
    groups = {
        "Noise, -70 to -10 dBFS": [after_quiet(synthetic.noise(rng), db) for db in np.linspace(-70, -10, 200)],
        "DTMF, call-progress and fax tones": [
            after_quiet(synthetic.tones(rng), rng.uniform(-35, -10)) for _ in range(200)
        ],
        "Unheard hold music, in pieces of 5 s": [(np.concatenate([line_noise, p]), RATE_HZ, "PCM_16") for p in pieces],
    }
    for name, recordings in groups.items():
        counts = np.sum([(v.angry, v.has_speech, v.emphases > 0) for v in analyser.recordings(recordings)], axis=0)
        yield [name, str(len(recordings)), *map(str, counts)]
