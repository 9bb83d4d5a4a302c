"""What the command writes opens in NumPy, pandas, SciPy, an HTK reader and Praat."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import parselmouth
import pytest
import soundfile
from parselmouth.praat import call
from scipy.io import arff
from test_decoders import voices

import voxcue


def run(*arguments):
    subprocess.run([os.environ["VOXCUE_COMMAND"], *arguments], check=True, stdout=subprocess.DEVNULL)


@pytest.fixture(autouse=True)
def _recording(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    soundfile.write("a.wav", voices(8000, 1), 8000)


def expected(name, path="a.wav", channel=0):
    return voxcue.features(voxcue.read_audio(path)[0][channel], 8000, name)


@pytest.mark.parametrize("name", ["logmel", "compare", "compare-functionals", "prosody"])
def test_numpy_pandas_and_scipy_read_the_very_rows(name):
    rows = expected(name)
    for extension in ("npy", "csv", "arff"):
        run("features", "--set", name, "a.wav", "-o", f"a.{extension}")
    array, table, (records, about) = np.load("a.npy"), pd.read_csv("a.csv"), arff.loadarff("a.arff")
    assert array.dtype == np.float32
    np.testing.assert_array_equal(array, rows)
    np.testing.assert_array_equal(table.drop(columns="time").to_numpy(np.float32), rows)
    np.testing.assert_array_equal(np.array(records.tolist(), np.float32)[:, 1:], rows)
    np.testing.assert_allclose(table["time"], np.arange(len(rows)) * (0.005 if name == "prosody" else 0.01))
    assert about.names() == list(table.columns)


def test_the_edinburgh_speech_tools_read_htk():
    # Of the sets, only this one is narrow enough: ch_track refuses 80 columns or more, also in its own files.
    run("features", "--set", "prosody", "a.wav", "-o", "a.htk")
    subprocess.run(["ch_track", "-itype", "htk", "a.htk", "-otype", "est", "-o", "a.est"], check=True)
    frames = np.loadtxt(Path("a.est").read_text().split("EST_Header_End")[1].splitlines())
    # Each line holds the time, a flag and the values, to six digits.
    np.testing.assert_allclose(np.diff(frames[:, 0]), 0.005, atol=1e-5)
    np.testing.assert_allclose(frames[:, 2:], expected("prosody"), rtol=1e-5, atol=1e-6)


def test_many_recordings_with_awkward_names_share_one_file():
    awkward = '=Zoë\'s, "b" {%}.wav'
    soundfile.write(awkward, voices(8000, 2), 8000)
    for extension in ("csv", "arff"):
        run("features", "--set", "logmel", "a.wav", awkward, "-o", f"all.{extension}")
    table, records = pd.read_csv("all.csv"), pd.DataFrame(arff.loadarff("all.arff")[0])
    assert list(table["file"].unique()) == ["a.wav", "'" + awkward]
    assert list(records["file"].unique()) == [b"a.wav", b"~3DZo~C3~AB~27s~2C~20~22b~22~20~7B~25~7D.wav"]
    for read in (table, records):
        right = read[read["channel"] == 1].iloc[:, 3:]
        np.testing.assert_array_equal(right.to_numpy(np.float32), expected("logmel", awkward, 1))


def test_a_textgrid_corrected_in_praat_comes_back_as_labels():
    Path("words.csv").write_text('word,start,end\n"say ""nö""",0.1,0.5\nnever,0.5,1.2\n', encoding="utf-8")
    run("analyze", "--no-anger", "--words", "words.csv", "--textgrid", "a.TextGrid", "a.wav")
    grid = parselmouth.read("a.TextGrid")
    assert [call(grid, "Get tier name", tier) for tier in (1, 2, 3)] == ["anger", "words", "emphasis"]
    assert call(grid, "Get label of interval", 2, 2) == 'say "nö"'
    call(grid, "Set interval text", 3, 2, "")
    call(grid, "Set interval text", 3, 3, "1")
    for save in (grid.save_as_text_file, grid.save_as_short_text_file):
        save("a.TextGrid")
        rows = voxcue.read_table("a.TextGrid", "words").rows
        assert [(row.word, row.emphasized) for row in rows] == [('say "nö"', False), ("never", True)]
