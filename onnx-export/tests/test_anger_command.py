"""`voxcue-train anger` from table to served model."""

import json
import subprocess
import sys

import numpy as np
import onnx
import pytest

import voxcue
from voxcue_train import cli, metrics
from voxcue_train.anger import clips, splits
from voxcue_train.contract import Contract

QUICK = ["--learning-rate", "0.01", "--batch-size", "12", "--epochs", "10", "--cosine"]


@pytest.mark.parametrize(
    "options",
    [
        ["--system", "blstm", "--layers", "1", "--units", "24", "--validation", "0", *QUICK],
        ["--system", "compact", "--features", "compare", "--validation", "0", "--int8", *QUICK],
        ["--system", "gmm", "--units", "4"],
        ["--system", "svm-prosodic"],
    ],
    ids=lambda options: options[1],
)
def test_a_trained_model_beats_chance_on_new_speakers_through_the_library(trainer, served, options):
    out, results = trainer("anger", *options)
    truth, answers = served(out / "model.onnx")
    speech = truth != "garbage"
    assert metrics.uar(truth[speech], answers[speech]) >= 0.75
    assert list(results["by_speaker"]) == ["f3", "m3"]
    assert results["by_model"]["new model"]["uar"] >= 0.75


def test_three_classes_are_learnt_and_served(trainer, served):
    out, results = trainer("anger", "--system", "compact", "--classes", "3", "--no-downsampling", *QUICK)
    assert metrics.uar(*served(out / "model.onnx")) >= 0.75
    assert np.sum(results["confusion"], axis=1).tolist() == [12, 12, 6]


def test_five_folds_test_every_clip_once(trainer):
    out, results = trainer("anger", "--system", "svm", "--folds", "5")
    assert np.sum(results["confusion"], axis=1).tolist() == [36, 36]
    assert results["by_model"]["new model"]["uar"] >= 0.75
    assert len({path.read_bytes() for path in out.glob("fold-*/model.onnx")}) == 5


@pytest.mark.parametrize("folds", [None, 5])
def test_no_speaker_is_in_two_parts(calls, folds):
    rows = clips.read([calls / "calls.csv"], 3, keep_splits=False)
    speakers = np.array([clip.speaker for clip in rows])
    for split in splits.make(rows, folds, 0.1, 0):
        parts = [set(speakers[part]) for part in (split.train, split.validation, split.test)]
        assert all(parts)
        assert sum(map(len, parts)) == len(set.union(*parts)) == 6


def test_the_same_seed_gives_the_same_file(trainer):
    def model(seed, out):
        folder, _ = trainer("anger", "--system", "compact", "--steps", "3", "--seed", seed, out=out)
        return (folder / "model.onnx").read_bytes()

    assert model(1, "a") == model(1, "b") != model(2, "c")


def test_the_threshold_follows_the_wanted_false_alarm_rate(trainer, calls):
    (calls / "validated.csv").write_text(
        (calls / "calls.csv")
        .read_text()
        .replace("f2,female,not_angry,train", "f2,female,not_angry,dev")
        .replace("f2,female,angry,train", "f2,female,angry,dev")
    )
    out, _ = trainer(
        "anger", "--system", "svm-prosodic", "--false-alarms", "50%", "--whole-clips", table="validated.csv"
    )
    with voxcue.Engine(anger_model=out / "model.onnx", emphasis=False) as engine:
        calm = [voxcue.read_audio(calls / f"f2-{turn}.wav") for turn in range(1, 12, 2)]
        rows = [voxcue.features(samples[0], rate, "compare-functionals", analysis_rate=8000) for samples, rate in calm]
        scores = sorted(engine.score_anger(each, "compare-functionals").anger for each in rows)
    assert Contract.of(onnx.load(out / "model.onnx")).thresholds["angry"] == pytest.approx(scores[2], abs=1e-4)


def test_torchrun_trains_one_model_in_two_processes(calls, tmp_path, torchrun, served):
    options = ["--system", "compact", "--device", "cpu", "--cache", calls / "cache", *QUICK]
    torchrun("-m", "voxcue_train", "anger", calls / "calls.csv", "-o", tmp_path, *options)
    truth, answers = served(tmp_path / "model.onnx")
    assert metrics.uar(truth[truth != "garbage"], answers[truth != "garbage"]) >= 0.75
    assert len(json.loads((tmp_path / "results.json").read_text())["training"][0]["scores"]) == 10


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--system", "vgg", "--k", "0"], "vgg needs --k of at least 8"),
        (["--system", "svm", "--k", "89"], "an SVM takes one row"),
        (["--system", "gmm", "--validation", "0"], "validation speakers have no"),
        (["--folds", "7"], "7 folds need at least 7 speakers"),
        (["--false-alarms", "1%"], "6 not_angry clips are too few"),
    ],
)
def test_settings_that_cannot_work_are_refused_before_training(calls, tmp_path, capsys, options, message):
    assert (
        cli.main(["anger", str(calls / "calls.csv"), "-o", str(tmp_path), "--cache", str(calls / "cache"), *options])
        == 1
    )
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_every_command_has_help(capsys, command):
    with pytest.raises(SystemExit, match="0"):
        cli.main([command, "--help"])
    assert f"usage: voxcue-train {command}" in capsys.readouterr().out


def test_importing_the_trainer_turns_the_runtimes_telemetry_off(monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "0")
    program = "import os, sys, voxcue_train; print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "1 False\n"
