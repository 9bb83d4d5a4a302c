"""Checks the embedded emphasis model through the command line, and prints what it measures.

Usage: VOXCUE_DATA=DIR python3 tests/accuracy/emphasis.py PATH/TO/voxcue [OPTION ...]

It needs sox, espeak-ng and Debian's asterisk-moh-opsound-wav. The limits lie a little outside the figures of
models/emphasis.md, so that a change to the features or the detector that costs accuracy fails here.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import wave
from collections.abc import Iterator
from pathlib import Path
from typing import Any

DATA = Path(os.environ["VOXCUE_DATA"])
# Corpus: the lowest of each figure with timings.
FLOORS = {
    "emodb": {"auc": 0.93, "f1": 0.655},
    "librispeech-dev": {"auc": 0.925, "f1": 0.71},
    "mbopp": {"top_is_focus": 0.93},
    "questions": {"top_is_focus": 0.75},
}
SENTENCES = [
    "I would like to check the balance of my account.",
    "Please send the letter to my home address.",
    "The train leaves at seven in the morning.",
    "Can you tell me when the shop opens?",
    "We ordered two chairs and a table last week.",
    "My number is five five three one nine.",
    "Thank you for calling, and have a nice day.",
]
VOICES = ["en", "en-us", "en-us+f3", "en+m3"]
# sox effects on 4 s of nothing.
SOUNDS = [
    *(f"synth {colour}noise norm {level_db}" for colour in ("white", "pink", "brown") for level_db in (-55, -30, -3)),
    "synth 0.1 sine 697 synth 0.1 sine mix 1336 pad 0.1 repeat 15 norm -10",
    "synth 1 sine 440 synth 1 sine mix 480 pad 0.5 1 repeat 1 norm -15",
    "synth 0.5 sine 480 synth 0.5 sine mix 620 pad 0.5 repeat 3 norm -15",
    "synth 0.5 sine 1100 pad 0.5 1 repeat 1 norm -10",
    "synth 3 sine 2100 pad 0.5 norm -10",
]
# The two tracks that no model learns from.
MUSIC = [
    Path("/usr/share/asterisk/moh", name) for name in ("manolo_camp-morning_coffee.wav", "reno_project-system.wav")
]

# A name, the measured figure, and its lowest and highest allowed value.
Check = tuple[str, float, float, float]


def run(*command: object) -> str:
    return subprocess.run([str(part) for part in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def voxcue(command: str, *arguments: object) -> list[Any]:
    return [json.loads(line) for line in run(sys.argv[1], command, *sys.argv[2:], *arguments).splitlines()]


def spans(*files: Path, anger: bool = False) -> int:
    """Without `anger`, that model's garbage class hides nothing."""
    records = voxcue("analyze", *([] if anger else ["--no-anger"]), "--format=jsonl", *files)
    return sum(record["type"] == "emphasis" for record in records)


def corpora() -> Iterator[Check]:
    tables = [DATA / corpus / "words.csv" for corpus in FLOORS]
    (results,) = voxcue("evaluate", "--split=test", "--format=json", *tables)
    for (corpus, floors), table in zip(FLOORS.items(), results["tables"], strict=True):
        timed, untimed = table["with_timings"], table["without_timings"]
        yield from ((f"{corpus} {name}", timed[name]["value"], floor, 1) for name, floor in floors.items())
        if "f1" in floors:
            yield f"{corpus} F1 lost without timings", timed["f1"]["value"] - untimed["f1"]["value"], -1, 0.07


def flat_speech(folder: Path) -> Iterator[Check]:
    files = []
    for voice in VOICES:
        for sentence in SENTENCES:
            files.append(folder / f"said-{len(files)}.wav")
            run("espeak-ng", "-v", voice, "-w", files[-1], sentence)
    words = len(VOICES) * sum(len(sentence.split()) for sentence in SENTENCES)
    yield "spans for each word of eSpeak", spans(*files) / words, 0, 0.05


def non_speech(folder: Path) -> Iterator[Check]:
    files = [folder / f"sound-{number}.wav" for number in range(len(SOUNDS))]
    for file, effects in zip(files, SOUNDS, strict=True):
        run("sox", "-R", "-V1", "-r8000", "-n", "-b16", file, "trim", 0, 4, *effects.split())
    yield "spans in noise and tones", spans(*files), 0, 0
    yield "spans in hold music", spans(*MUSIC), 0, 4
    yield "the same with the anger model on", spans(*MUSIC, anger=True), 0, 0


def changed_audio(folder: Path) -> Iterator[Check]:
    """EmoDB's test recordings are joined into one, so that each change takes one run of sox."""
    with (DATA / "emodb" / "words.csv").open(encoding="utf-8", newline="") as table:
        rows = [row for row in csv.DictReader(table) if row["split"] == "test"]
    starts_s, now_s = {}, 0.0
    with wave.open(str(folder / "joined.wav"), "wb") as joined:
        joined.setparams((1, 2, 16000, 0, "NONE", ""))
        for path in list(dict.fromkeys(row["path"] for row in rows))[::3]:
            with wave.open(str(DATA / "emodb" / path)) as clip:
                joined.writeframes(clip.readframes(clip.getnframes()) + bytes(32000))
                starts_s[path], now_s = now_s, now_s + clip.getnframes() / 16000 + 1
    kept = ((row, starts_s[row["path"]]) for row in rows if row["path"] in starts_s)
    lines = (f"{row['word']},{float(row['start']) + at_s:.3f},{float(row['end']) + at_s:.3f}" for row, at_s in kept)
    (folder / "words.csv").write_text("\n".join(["word,start,end", *lines]), encoding="utf-8")

    def marks(encoding: str, effects: str) -> list[bool]:
        run("sox", "-R", "-V1", folder / "joined.wav", *encoding.split(), folder / "changed.wav", *effects.split())
        records = voxcue("analyze", "--format=jsonl", "--words", folder / "words.csv", folder / "changed.wav")
        return [record["emphasized"] for record in records if record["type"] == "emphasis"]

    plain = marks("", "")
    changes = {
        "20 dB less": ("", "gain -20", 0.99),
        "12 dB more, clipped": ("", "gain 12", 0.96),
        "G.711": ("-r8000 -eu-law", "", 0.98),
        "GSM": ("-r8000 -egsm-full-rate", "", 0.97),
        "300 to 3400 Hz": ("", "gain -3 sinc 300-3400", 0.93),
    }
    for name, (encoding, effects, floor) in changes.items():
        same = sum(before == after for before, after in zip(plain, marks(encoding, effects), strict=True))
        yield f"decisions kept with {name}", same / len(plain), floor, 1


def main() -> int:
    failures = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for checks in (corpora(), flat_speech(folder), non_speech(folder), changed_audio(folder)):
            for what, value, lowest, highest in checks:
                good = lowest <= value <= highest
                failures += not good
                print(f"{what:<42} {value:.3g}" + ("" if good else f"  FAILED: must be from {lowest} to {highest}"))
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
