"""Headless Chromium, and a way to make a report and open it there."""

import os
import shutil
import subprocess

import numpy as np
import onnx
import pytest
from selenium import webdriver

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --mute-audio
--disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1200,1100"""


def program(name):
    return shutil.which(name) or pytest.fail(f"{name} is not on PATH")


@pytest.fixture(scope="session")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    for flag in FLAGS.split() + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))) as driver:
        yield driver


@pytest.fixture(scope="session")
def loudness_model(tmp_path_factory):
    """An anger model that calls loud sound angry, so that the tests know what the page must show."""
    model = onnx.parser.parse_model("""
        <ir_version: 8, opset_import: ["" : 17]>
        loudness (float[B, T, 82] features) => (float[B, 2] logits, float[B] weight) {
            means = ReduceMean <axes = [1], keepdims = 0> (features)
            logits = Gemm (means, gains, bias)
            zero = MatMul (means, zeros)
            weight = Exp (zero)
        }""")
    gains = np.zeros((82, 2))
    gains[40, 1] = 2  # Column 40 is the logarithm of the mean square.
    for name, values in {"gains": gains, "bias": [0, 16], "zeros": np.zeros(82)}.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.asarray(values, np.float32), name))
    contract = """contract:1 task:anger name:loudness feature_set:logmel feature_version:1 sample_rate:8000 k:0
        normalisation:none labels:not_angry,angry thresholds:angry=0.5 corpora: step_rows:100 context_rows:20"""
    onnx.helper.set_model_props(model, dict(f"voxcue.{field}".split(":") for field in contract.split()))
    path = tmp_path_factory.mktemp("model") / "loudness.onnx"
    onnx.save(model, path)
    return path


@pytest.fixture
def report(browser, loudness_model, tmp_path):
    """Analyses in `tmp_path` and opens the report. Afterwards no script may have failed, or used the network."""

    def make(*arguments, status=0):
        page = tmp_path / "pages" / "report.html"
        page.parent.mkdir(exist_ok=True)
        command = [os.environ["VOXCUE_COMMAND"], "analyze", "--anger-model", loudness_model, "--report", page]
        done = subprocess.run([*command, *arguments], cwd=tmp_path, capture_output=True, check=False)
        assert done.returncode == status, done.stderr
        browser.get(page.as_uri())
        return browser

    yield make
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []
    assert [entry for entry in browser.get_log("performance") if '"url":"http' in entry["message"]] == []
