"""Makes the default emphasis model, models/emphasis.onnx, from the train rows of public corpora.

DATA_DIR holds a folder for each of emodb, librispeech-dev and librispeech-train5 (with words.csv), and esc-10 and
ambience (with clips.csv). It needs the trainer's `recipes` extra and espeak-ng. models/emphasis.md describes the steps.

example:
  voxcue-train default-emphasis data -o runs/default-emphasis
"""

import argparse
import copy
import io
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from .. import atomic, loop, metrics, options
from ..contract import Contract, export
from ..default_anger.corpora import MUSIC_FOLDER, TRAIN_TRACKS
from . import material, scoring
from .batches import Batch, by_length, word_loss
from .lean import Lean
from .material import Item
from .phrases import Example
from .resynthesis import ACCENTS
from .scoring import Scored

CONTRACT = Contract(
    "emphasis", "voxcue-emphasis", "prosody", ("emphasized",), {"word": 0.5, "span": 0.5},
    corpora=(*material.GRADES, *material.NON_SPEECH, "hold-music", "synthetic"),
)  # fmt: skip
# How often each kind of example is drawn. EmoDB's own labels come only in the second, short stage.
_FIRST_SHARES = {"read": 0.44, "focus": 0.32, "flat": 0.04, "espeak": 0.09, "ssml": 0.02, "non-speech": 0.09}
_SECOND_SHARES = _FIRST_SHARES | {"emodb": 0.5, "hard": 0.15}
_BATCH_SIZE = 32
_SECOND_STEPS = 150
# A sound that is no speech and scores this after the first stage is hard.
_HARD_SCORE = 0.03
# One speaker or source in this many is held aside.
_ASIDE_ONE_IN = 6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=Path, metavar="DATA_DIR")
    add("-o", "--out", type=Path, required=True, metavar="DIR", help="gets emphasis.onnx; the same command resumes")
    add("--music", type=Path, default=MUSIC_FOLDER, metavar="DIR",
        help="the tracks of Debian's asterisk-moh-opsound-wav (default: %(default)s)")  # fmt: skip
    add("--steps", type=options.whole(1), default=4000, metavar="N", help="of the first stage (default: %(default)s)")
    add("--seed", type=options.whole(0), default=0, metavar="N", help="of all randomness (default: 0)")


def run(args: argparse.Namespace) -> None:
    music = [args.music / f"{track}.wav" for track in TRAIN_TRACKS]
    sources = material.sources(args.data, music, args.seed)
    kept = {name: _kept(args.out / f"{name}-{args.seed}.npz", made) for name, made in sources.items()}
    emodb, others = kept.pop("emodb"), [item for items in kept.values() for item in items]
    aside = [item for item in others if _is_aside(item)]
    others = [item for item in others if not _is_aside(item)]

    torch.manual_seed(args.seed)
    first = Lean()
    _train(first, others, _FIRST_SHARES, loop.Schedule(1, 4e-3, max_steps=args.steps), "first", args)

    draft = args.out / "draft.onnx"
    export(first, CONTRACT, draft, emodb[0].example.rows)
    sounds = [item for item in others if item.kind == "non-speech"]
    scores = zip(sounds, Scored.by(draft, [item.example for item in sounds]).frames, strict=True)
    others += [replace(item, kind="hard") for item, frames in scores if frames.max() >= _HARD_SCORE]

    def second_stage(items: list[Item], name: str) -> Lean:
        network = copy.deepcopy(first)
        _train(network, others + items, _SECOND_SHARES, loop.Schedule(1, 1e-3, max_steps=_SECOND_STEPS), name, args)
        export(network, CONTRACT, draft, items[0].example.rows)
        return network

    def score(items: Sequence[Item]) -> list[Scored]:
        parts = ([item.example for item in items if item.untouched and item.timed == timed] for timed in (True, False))
        return [Scored.by(draft, part) for part in parts]

    # All of EmoDB's speakers read the same sentences, so the thresholds come from leaving out each sentence in turn.
    folds = []
    for number, sentence in enumerate(sorted({_sentence(item) for item in emodb})):
        second_stage([item for item in emodb if _sentence(item) != sentence], f"fold-{number}")
        folds.append(score([item for item in emodb if _sentence(item) == sentence]))
    network = second_stage(emodb, "second")
    held = {
        "emodb": [Scored.join(parts) for parts in zip(*folds, strict=True)],
        "librispeech-dev": score([item for item in aside if item.kind == "librispeech-dev"]),
    }
    thresholds = _thresholds(*held["emodb"])
    model = args.out / "emphasis.onnx"
    export(network, replace(CONTRACT, thresholds=thresholds), model, emodb[0].example.rows)
    print(f"model: {model}\nthresholds: {thresholds}\nheld aside:", *_figures(model, thresholds, held, aside), sep="\n")


def _thresholds(timed: Scored, untimed: Scored) -> dict[str, float]:
    """For words, half the best F1, which is the best threshold of calibrated scores (Lipton et al. 2014).

    It is steadier than the threshold that happens to give the best F1. Spans take that one all the same, since a
    syllable's score is not its word's probability.
    """
    best = scoring.thresholds(timed, untimed)
    f1 = metrics.precision_recall_f1(timed.truth, timed.word_scores() >= best["word"])[2]
    return best | {"word": round(f1 / 2, 2)}


def _is_aside(item: Item) -> bool:
    return zlib.crc32(item.speaker.encode()) % _ASIDE_ONE_IN == 0


def _sentence(item: Item) -> str:
    """Its first words: some speakers drop a later one."""
    return " ".join(item.text.split()[:2])


def _kept(path: Path, made: Iterator[Item]) -> list[Item]:
    """The items in `path`, which gets those of `made` if it is not there yet."""
    labels, arrays = ("kind", "speaker", "text", "timed", "untouched"), ("rows", "owners", "targets")
    if not path.exists():
        items = list(tqdm(made, path.stem, unit="example", disable=None))
        columns = {name: np.array([getattr(item, name) for item in items]) for name in labels}
        for name in arrays:
            columns[name] = np.concatenate([getattr(item.example, name) for item in items])
            columns[f"{name}_ends"] = np.cumsum([len(getattr(item.example, name)) for item in items])
        data = io.BytesIO()
        np.savez(data, allow_pickle=False, **columns)
        atomic.write(path, data.getvalue())
    with np.load(path) as file:
        examples = map(Example, *(np.split(file[name], file[f"{name}_ends"][:-1]) for name in arrays))
        return list(map(Item, examples, *(file[name].tolist() for name in labels)))


def _train(
    network: Lean,
    items: Sequence[Item],
    shares: Mapping[str, float],
    schedule: loop.Schedule,
    name: str,
    args: argparse.Namespace,
) -> None:
    kinds = ["focus" if item.kind in ACCENTS else item.kind for item in items]
    counts = Counter(kinds)
    chances = np.array([shares.get(kind, 0) / counts[kind] for kind in kinds])
    examples = [item.example for item in items]

    def plan(rng: np.random.Generator) -> list[loop.Indices]:
        drawn = rng.choice(len(items), schedule.max_steps * _BATCH_SIZE, p=chances / chances.sum())
        return by_length(examples, drawn, _BATCH_SIZE, rng)

    def loss(batch: loop.Indices, _rng: np.random.Generator) -> torch.Tensor:
        return word_loss(network, Batch.of([examples[index] for index in batch], loop.device_of(network)))

    schedule = replace(schedule, weight_decay=0.05, cosine=True, seed=args.seed)
    loop.fit(network, plan, loss, schedule, args.out / f"{name}.pt", identity=(counts, shares, args.steps), title=name)


def _figures(
    model: Path, thresholds: Mapping[str, float], held: Mapping[str, list[Scored]], aside: Sequence[Item]
) -> Iterator[str]:
    for corpus, (timed, untimed) in held.items():
        auc = metrics.auc(timed.truth, timed.word_scores())
        f1 = metrics.precision_recall_f1(timed.truth, timed.word_scores() >= thresholds["word"])[2]
        span_f1 = metrics.precision_recall_f1(untimed.truth, untimed.found_by_spans(thresholds["span"]))[2]
        yield f"  {corpus}: AUC {auc:.3f}, F1 {f1:.3f}, F1 without timings {span_f1:.3f}"
    for kind in (*ACCENTS, "flat", "espeak"):
        scored = Scored.by(model, [item.example for item in aside if item.kind == kind and item.timed])
        if kind in ACCENTS:
            pairs = zip(scored.examples, scored.frames, strict=True)
            tops = [example.targets[example.owners[frames.argmax()]] for example, frames in pairs]
            yield f"  focus with {kind}: on top in {np.mean(tops):.1%}"
        else:
            yield f"  {kind}: {np.mean(scored.word_scores() >= thresholds['word']):.1%} of words marked"
    sounds = Scored.by(model, [item.example for item in aside if item.kind == "non-speech"]).frames
    yield f"  non-speech: {np.mean([frames.max() >= thresholds['span'] for frames in sounds]):.1%} of sounds marked"
