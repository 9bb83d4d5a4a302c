"""Times log-mel beside librosa, in one process: CPU time, best of five. Use a long mono file of 8 or 16 kHz.

Usage: OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python benches/logmel_vs_librosa.py FILE.wav
"""

import sys
import time
import timeit
from typing import Any

import librosa
import numpy as np
import soundfile
from numpy.typing import NDArray

import voxcue


def main(path: str) -> None:
    samples, rate = soundfile.read(path, dtype="float32")

    def their_bands() -> NDArray[np.float32]:
        frame: dict[str, Any] = {"n_fft": 256 * rate // 8000, "win_length": rate // 40, "hop_length": rate // 100}
        bands = librosa.feature.melspectrogram(y=samples, sr=rate, window="hamming", n_mels=40, **frame)
        return np.asarray(np.log(bands + 1e-10))

    jobs = {
        "voxcue, all 82 columns": lambda: voxcue.features(samples, rate, "logmel"),
        "librosa, the 40 bands alone": their_bands,
        "librosa, the bands and their deltas": lambda: librosa.feature.delta(their_bands(), width=5),
    }
    times = {name: min(timeit.repeat(job, timer=time.process_time, repeat=5, number=1)) for name, job in jobs.items()}
    for name, seconds in times.items():
        share = seconds / times["voxcue, all 82 columns"]
        print(f"{name}: {1000 * seconds * rate / len(samples):.3f} CPU ms per audio second, {share:.1f}x voxcue's time")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
