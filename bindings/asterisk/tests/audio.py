"""What the parties of a test call say: test rows of CREMA-D and Debian's hold music, as 8 kHz G.711 mu-law."""

import csv
import os
import random
import subprocess
from pathlib import Path

RATE_HZ = 8000
MUSIC = Path("/usr/share/asterisk/moh")  # asterisk-moh-opsound-wav
SILENCE = b"\xff"


def silence(seconds):
    return SILENCE * round(seconds * RATE_HZ)


def seconds_of(audio):
    return len(audio) / RATE_HZ


def encode(paths, seconds):
    """The files one after the other, cut to length."""
    command = ["sox", "-V1", "-D", *paths, "-r", str(RATE_HZ), "-c", "1", "-t", "ul", "-", "trim", "0", str(seconds)]
    audio = subprocess.run(command, check=True, capture_output=True).stdout
    assert seconds_of(audio) == seconds
    return audio


def to_wideband(audio):
    """As RTP's L16 at 16 kHz: four bytes for each one."""
    command = ["sox", "-V1", "-D", "-t", "ul", "-r", str(RATE_HZ), "-", "-t", "s16", "-B", "-r", "16000", "-"]
    return subprocess.run(command, input=audio, check=True, capture_output=True).stdout


def speech(keep, seed, seconds):
    corpus = Path(os.environ["VOXCUE_DATA"]) / "crema-d"
    with (corpus / "clips.csv").open(newline="") as table:
        rows = [row for row in csv.DictReader(table) if row["split"] == "test" and keep(row)]
    clips = random.Random(seed).sample(rows, seconds)  # each lasts over a second
    return encode([corpus / row["path"] for row in clips], seconds)


def angry(seed, seconds=30):
    """Clips in which at least four listeners in five heard anger."""
    return speech(
        lambda row: row["label"] == "angry" and int(row["votes_anger"]) >= 0.8 * int(row["votes_total"]), seed, seconds
    )


def calm(seed, seconds=20):
    """Neutral clips in which no listener heard anger."""
    return speech(lambda row: row["detail"] == "neutral" and row["votes_anger"] == "0", seed, seconds)


def loudest(audio, seconds):
    """The passage with the highest mean level; a mu-law code grows smaller as its sample grows."""
    length = round(seconds * RATE_HZ)
    passages = (audio[start : start + length] for start in range(0, len(audio) - length, length // 4))
    return min(passages, key=lambda passage: sum(code & 0x7F for code in passage))


def music(seconds_each=5):
    """A passage of each track."""
    tracks = sorted(MUSIC.glob("*.wav"))
    assert tracks, f"no hold music in {MUSIC}"
    return b"".join(encode([track], 30 + seconds_each)[30 * RATE_HZ :] for track in tracks)
