"""Makes call.wav, a synthetic caller: calm, then stressing a word, then shouting.

The voice is Piper's en_US-john, which was trained on public-domain recordings; Praat reshapes its pitch and pace.
The shout is shaped until the default model hears it, so it shows the output and proves nothing of accuracy.
Needs espeak-ng, and `pip install huggingface_hub onnxruntime praat-parselmouth scipy soundfile`.
"""

import json
import subprocess
from pathlib import Path

import numpy as np
import onnxruntime
import parselmouth
import soundfile
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from parselmouth.praat import call
from scipy.ndimage import gaussian_filter1d
from scipy.signal import butter, iirpeak, lfilter, resample_poly

Signal = NDArray[np.float64]
VOICE = "en/en_US/john/medium/en_US-john-medium.onnx"
VOICE_HZ, CALL_HZ = 22050, 8000


def speak(text: str) -> Signal:
    model, config = (hf_hub_download("rhasspy/piper-voices", name) for name in (VOICE, f"{VOICE}.json"))
    codes = json.loads(Path(config).read_text(encoding="utf-8"))["phoneme_id_map"]
    ipa = subprocess.check_output(["espeak-ng", "-q", "--ipa", "-v", "en-us", text], text=True)
    ids = [code for sign in f"^{' '.join(ipa.split())}.$" if sign in codes for code in (*codes[sign], 0)]
    inputs = {"input": [ids], "input_lengths": [len(ids)], "scales": np.array([0, 1, 0], np.float32)}
    samples: Signal = onnxruntime.InferenceSession(model).run(None, inputs)[0].ravel().astype(np.float64)
    return samples / np.abs(samples).max()


def reshape(samples: Signal, pitch_formula: str, stretch: list[tuple[float, float]]) -> Signal:
    manipulation = call(parselmouth.Sound(samples, VOICE_HZ), "To Manipulation", 0.01, 60, 300)
    pitch, duration = call(manipulation, "Extract pitch tier"), call(manipulation, "Extract duration tier")
    call(pitch, "Formula", pitch_formula)
    for point in stretch:
        call(duration, "Add point", *point)
    call([pitch, manipulation], "Replace pitch tier")
    call([duration, manipulation], "Replace duration tier")
    return np.asarray(call(manipulation, "Get resynthesis (overlap-add)").values[0])


def stress(samples: Signal, at_s: float) -> Signal:
    louder = samples * (1 + 1.5 * np.exp(-(((np.arange(len(samples)) / VOICE_HZ - at_s) / 0.12) ** 2)))
    accent = f"self * (1 + 0.6 * exp(-((x - {at_s}) / 0.12)^2))"
    return reshape(louder, accent, [(at_s - 0.15, 1), (at_s, 1.8), (at_s + 0.15, 1)])


def shout(samples: Signal) -> Signal:
    """A raised voice is higher and wider in range, with higher formants, stronger middles and harder syllables."""
    # Playing it a fifth faster raises the formants too.
    raised = resample_poly(reshape(samples, "220 / 1.2 * (self / 110)^2.2", [(0, 0.9 * 1.2)]), 5, 6)
    bright = lfilter(*butter(1, 700, "high", fs=VOICE_HZ), raised)
    bright += 4 * lfilter(*iirpeak(1500, 2, fs=VOICE_HZ), bright)
    hard = bright * (gaussian_filter1d(bright**2, 200) + 1e-6) ** 0.3
    return np.asarray(np.tanh(3 * hard / np.abs(hard).max()))


def main() -> None:
    turns = [
        0.25 * speak("Hello, I am calling about my last bill"),
        0.15 * stress(speak("It is not that account"), at_s=0.62),
        0.7 * shout(speak("I have told you that three times now, get me a person right now")),
    ]
    pause = np.zeros(int(0.8 * VOICE_HZ))
    line = resample_poly(np.concatenate([part for turn in turns for part in (pause, turn)] + [pause]), 160, 441)
    hiss = np.random.default_rng(0).normal(0, 3e-4, len(line))
    soundfile.write(Path(__file__).with_name("call.wav"), line + hiss, CALL_HZ, "PCM_16")


if __name__ == "__main__":
    main()
