"""The report's figures, charts and handling of users' text."""

import json

import numpy as np
import pytest
from matplotlib.image import imread

from voxcue_train import report
from voxcue_train.loop import History


def test_the_report_has_figures_by_group_and_keeps_text_as_text(tmp_path):
    name = "<script>alert(1)</script>"
    outcomes = report.Outcomes(
        ["not_angry", "angry"],
        truth=np.array([0, 0, 1, 1, 0, 0]),
        predicted=np.array([0, 1, 1, 1, 0, 0]),
        scores=np.array([0.1, 0.7, 0.6, 0.9, 0.2, 0.3], np.float32),
        groups={"speaker": [name] * 4 + ["calm"] * 2, "sex": ["female"] * 4 + [""] * 2},
    )
    report.write(tmp_path, name, outcomes, [History([1.0, 0.5], [1, 2], [0.6, 0.7])], facts={"Tables": name})

    results = json.loads((tmp_path / "results.json").read_text(), parse_constant=pytest.fail)
    assert results["confusion"] == [[3, 1], [0, 2]]
    assert results["by_model"]["new model"] == pytest.approx(
        {"examples": 6, "uar": 7 / 8, "auc": 7 / 8, "precision": 2 / 3, "recall": 1, "f1": 0.8, "false_alarms": 1 / 4}
    )
    assert results["by_speaker"][name]["uar"] == 3 / 4
    assert results["by_speaker"]["calm"]["recall"] is None
    assert list(results["by_sex"]) == ["female"]
    page = (tmp_path / "report.html").read_text()
    assert "<script" not in page
    assert "<td>&lt;script&gt;alert(1)&lt;/script&gt;</td><td>4</td><td>75.0%</td>" in page
    assert imread(tmp_path / "report.png")[..., :3].std() > 0.1
