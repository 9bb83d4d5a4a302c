"""`voxcue-train adapt`: fine-tuning and recalibrating the library's own model."""

import numpy as np
import onnx
import pytest

import voxcue
from voxcue_train import cli, metrics
from voxcue_train.anger.calibration import Calibration, moved
from voxcue_train.contract import Contract, save


def default_model():
    return onnx.load_from_string(voxcue.default_model("anger"))


def test_fine_tuning_teaches_the_default_model_new_labels_and_keeps_its_garbage(trainer, served, calls):
    """The labels are swapped, so the default model cannot have known them, and the table holds no garbage."""
    text = (calls / "calls.csv").read_text().replace(",angry", ",calm").replace(",not_angry", ",angry")
    (calls / "swapped.csv").write_text("\n".join(line for line in text.splitlines() if "garbage" not in line))
    out, results = trainer("adapt", "--epochs", "25", "--learning-rate", "0.002", table="swapped.csv")
    truth, answers = served(out / "model.onnx")
    speech = truth != "garbage"
    figures = results["by_model"]
    assert metrics.uar(truth[speech] == "not_angry", answers[speech] == "angry") == figures["new model"]["uar"] >= 0.85
    assert figures["starting model"]["uar"] <= 0.6
    assert np.mean(answers[~speech] == "garbage") > 0.5


@pytest.fixture
def weak_model(trainer):
    return trainer("anger", "--system", "svm-prosodic", out="start")[0] / "model.onnx"


@pytest.mark.parametrize(("rate", "allowed"), [("10%", 2), ("0,3", 7)])
def test_recalibration_keeps_the_weights_and_meets_the_false_alarm_rate(trainer, served, weak_model, rate, allowed):
    out, _ = trainer("adapt", "--model", weak_model, "--recalibrate-only", "--false-alarms", rate)
    truth, answers = served(out / "model.onnx", "train")
    assert np.sum(answers[truth == "not_angry"] == "angry") == allowed  # of 24
    assert onnx.load(out / "model.onnx").graph.initializer[:-2] == onnx.load(weak_model).graph.initializer[:]


def test_a_calibrated_graph_gives_the_fitted_log_odds_also_when_calibrated_again(calls, tmp_path):
    calibration, model, odds = Calibration(0.5, 1.0), default_model(), []
    for _ in range(3):
        save(model, Contract.of(model), tmp_path / "model.onnx")
        with voxcue.Engine(anger_model=tmp_path / "model.onnx", emphasis=False) as engine:
            found = engine.analyze_file(calls / "m1-0.wav").utterances[0]
        odds.append(np.log(found.anger / found.not_angry))
        model = calibration.added_to(model, 3)
    assert odds[1:] == pytest.approx([0.5 * value + 1 for value in odds[:-1]], abs=1e-3)


def test_alert_and_doubt_follow_the_threshold():
    old = {"angry": 0.5, "alert": 0.8, "doubt": 0.2, "garbage": 0.4}
    new = moved(old, 0.8)
    assert new == pytest.approx({"angry": 0.8, "alert": 16 / 17, "doubt": 0.5, "garbage": 0.4})


def test_without_test_rows_the_report_says_that_it_is_optimistic(trainer, calls, weak_model):
    (calls / "unsplit.csv").write_text((calls / "calls.csv").read_text().replace(",test", ",train"))
    _, results = trainer("adapt", "--model", weak_model, "--recalibrate-only", table="unsplit.csv")
    assert "optimistic" in results["facts"]["Judged on"]
    assert results["by_model"]["new model"]["examples"] == 90


def test_what_cannot_be_adapted_is_refused_with_its_cause(calls, tmp_path, capsys, weak_model):
    text = (calls / "calls.csv").read_text()
    (tmp_path / "cut.onnx").write_bytes(weak_model.read_bytes()[:300])
    recalibrate = ["--model", weak_model, "--recalibrate-only"]
    for table, options, cause in [
        (text, ["--model", weak_model], "try --recalibrate-only"),
        (text, ["--model", tmp_path / "cut.onnx"], "cut.onnx"),
        (text, ["--model", tmp_path / "out" / "model.onnx"], "would replace"),
        (text, ["--false-alarms", "1%"], "24 not_angry clips are too few"),
        (text.replace(",train", ",test"), [], "every row's split is test"),
        (text.replace(",angry", ",not_angry"), recalibrate, "have no angry clip"),
        (text.replace(",angry", ",calm").replace(",not_angry", ",angry"), recalibrate, "are the labels swapped"),
        ("\n".join(text.splitlines()[:16]), [], "at least 2 speakers"),
    ]:
        (calls / "faulty.csv").write_text(table)
        assert cli.main(["adapt", str(calls / "faulty.csv"), "-o", str(tmp_path / "out"), *map(str, options)]) == 1
        assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
