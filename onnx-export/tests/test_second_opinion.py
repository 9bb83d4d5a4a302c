"""The second opinion's graph, on a small encoder with random weights, against PyTorch's own layers."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from toy_whisper import WIDTH, Encoder

import voxcue
from voxcue_train import contract
from voxcue_train.default_anger import encodings, head, second_opinion, synthetic, whisper
from voxcue_train.default_anger.corpora import Clip


@pytest.fixture(scope="module")
def encoder():
    torch.manual_seed(0)
    return Encoder()


@pytest.fixture(scope="module")
def means(encoder):
    graph = whisper.Graph()
    model = graph.model(whisper.layer_means(graph, encoder.under_whisper_s_names(), 2), "means", ["batch", "values"])
    session = onnxruntime.InferenceSession(model.SerializeToString())
    return lambda *clips: session.run(None, {"features": np.stack(clips)[:, :, None]})[0]


@pytest.fixture(scope="module")
def voice():
    return synthetic.voice(np.random.default_rng(0))


@pytest.mark.parametrize("samples", [80, 1234, 16000])
def test_the_quantised_graph_is_a_transformer_encoder(encoder, means, voice, samples):
    clip = voice[1000 : 1000 + samples]
    expected = encoder(torch.tensor(clip)).detach().numpy()
    assert np.linalg.norm(means(clip)[0] - expected) < 0.03 * np.linalg.norm(expected)


def test_a_clip_s_result_does_not_depend_on_its_batch(means, voice):
    together = means(voice, np.zeros_like(voice), np.sign(voice))
    assert np.isfinite(together).all()
    np.testing.assert_allclose(together[:1], means(voice), atol=1e-4)


def test_the_library_serves_it_alone_and_as_a_second_opinion(encoder, voice, tmp_path):
    path = tmp_path / "second.onnx"
    bias = np.log([0.2, 0.7, 0.1]).astype(np.float32)
    second_opinion.write(encoder.under_whisper_s_names(), np.zeros((2 * WIDTH, 3), np.float32), bias, path)
    with voxcue.Engine(anger_model=path, emphasis=False) as engine:
        assert engine.analyze(voice, 8000).anger == pytest.approx(0.7, abs=1e-4)

    # A first model that doubts everything.
    first = onnx.load_from_string(voxcue.default_model("anger"))
    terms = contract.Contract.of(first)
    contract.save(first, replace(terms, thresholds={**terms.thresholds, "doubt": 0.0}), tmp_path / "first.onnx")
    heard = []
    for second in (None, path):
        with voxcue.Engine(anger_model=tmp_path / "first.onnx", second_opinion=second, emphasis=False) as engine:
            heard.append(engine.analyze(voice, 8000).utterances[0])
    alone, both = (np.log(utterance.anger / utterance.not_angry) for utterance in heard)
    blend = second_opinion.THRESHOLDS["blend"]
    assert [utterance.second_opinion for utterance in heard] == [False, True]
    assert both == pytest.approx(blend * alone + (1 - blend) * np.log(0.7 / 0.2), abs=1e-3)


def test_a_fitted_head_tells_the_classes_apart():
    rng = np.random.default_rng(0)
    labels = np.arange(900) % 3
    clips = [Clip(Path(), "crema-d", "", label, -1, 0.0, number >= 600) for number, label in enumerate(labels)]
    values = (50 + rng.normal(size=(900, 3)) + 6 * np.eye(3)[labels]).astype(np.float32)
    weight, bias = head.fit(clips, values)
    assert np.mean((values @ weight + bias).argmax(axis=1) == labels) > 0.98


def test_the_committed_head_reads_the_layers_that_the_recipe_encodes():
    with np.load(second_opinion.HEAD) as stored:
        assert stored["weight"].shape == (encodings.LAYERS * 768, 3)
