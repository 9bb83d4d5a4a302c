"""What is timed, and the recordings that it is timed on."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

SETS = ["logmel", "compare", "compare-functionals", "prosody"]
DETECTORS = ["anger", "emphasis", "both"]
SMALL_S, LARGE_S = 3, 120
DECODE_FRAMES = 65536
CODECS = {"PCM WAV": ".wav", "mu-law": ".ul", "GSM": ".gsm", "FLAC": ".flac", "Vorbis": ".ogg"}


@dataclass(frozen=True)
class Job:
    name: str
    task: str
    rate_hz: int
    seconds: int
    streaming: bool = False
    suffix: str = ".raw"

    @property
    def shape(self) -> str:
        return "20 ms pushes" if self.streaming else f"{self.seconds} s files"

    @property
    def chunk(self) -> int:
        if self.task == "decode":
            return DECODE_FRAMES
        return self.rate_hz // 50 if self.streaming else self.rate_hz * self.seconds


def all_jobs() -> list[Job]:
    work = [(task, task, 8000) for task in SETS + DETECTORS]
    work += [(f"both at {rate_hz / 1000:g} kHz", "both", rate_hz) for rate_hz in (16000, 44100, 48000)]
    shapes = [(LARGE_S, True), (SMALL_S, False), (LARGE_S, False)]
    jobs = [Job(*what, *shape) for what in work for shape in shapes]
    for codec, suffix in CODECS.items():
        jobs += [Job(f"decode {codec}", "decode", 8000, seconds, suffix=suffix) for seconds in (SMALL_S, LARGE_S)]
    return jobs


def clips_in(speech: Path) -> list[Path]:
    """Sentences rather than single words: WAV files of over 40 kB."""
    clips = sorted(clip for clip in speech.glob("*.wav") if clip.stat().st_size > 40_000)
    if not clips:
        raise SystemExit(f"{speech} holds no WAV files of speech; name a folder of them with --speech")
    return clips


def recording(speech: Path, folder: Path, rate_hz: int, seconds: int, suffix: str) -> Path:
    """The clips one after another, cut to length. It is made on first use."""
    path = folder / f"speech-{rate_hz}-{seconds}{suffix}"
    if not path.exists():
        samples = ["-e", "signed", "-b", "16"] if suffix in (".raw", ".wav") else []
        effects = ["channels", "1", "gain", "-3", "rate", str(rate_hz), "repeat", "-", "trim", "0", str(seconds)]
        subprocess.run(["sox", "-R", *clips_in(speech)[:60], *samples, path, *effects], check=True)
    return path
