"""Each anger system: its shape, its indifference to padding, and its scores when the library serves it."""

from dataclasses import replace

import numpy as np
import onnx
import pytest
import soundfile
import torch
from scipy.special import softmax
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import voxcue
from voxcue_train.anger import LABELS, baselines, batches, systems
from voxcue_train.anger.systems import SYSTEMS
from voxcue_train.contract import Contract, export, load_weights
from voxcue_train.errors import InputError

NETWORKS = [name for name, system in SYSTEMS.items() if system.is_network]
ANY_LENGTH = [name for name in NETWORKS if name != "vgg"]


def small(name, **changes):
    return replace(SYSTEMS[name], layers=2, units=6, **changes)


def network(system, width=82):
    """Untrained, but with its output enlarged until the input matters."""
    torch.manual_seed(0)
    module = systems.build(system, width, 3).eval()
    [layer for layer in module.modules() if isinstance(layer, torch.nn.Linear)][-1].weight.data *= 4
    return module


def rows_of(calls, system, turns):
    recordings = [soundfile.read(calls / f"m1-{turn}.wav", dtype="float32") for turn in turns]
    return [voxcue.features(*recording, system.features, analysis_rate=8000) for recording in recordings]


def prepared(system, utterances):
    return [voxcue.prepare(rows, system.normalisation, system.k) for rows in utterances]


def contract_of(system):
    settings = {"normalisation": system.normalisation, "k": system.k}
    return Contract("anger", system.name, system.features, LABELS, {"angry": 0.5}, ("synthetic",), **settings)


def check_served_scores(module, system, utterances, path, tolerance=1e-4, int8=False):
    inputs = prepared(system, utterances)
    expected = batches.all_logits(module, inputs).softmax(1).numpy()
    export(module, contract_of(system), path, inputs[0], int8_on=inputs if int8 else None)
    with voxcue.Engine(anger_model=path, emphasis=False) as engine:
        scores = [engine.score_anger(rows, system.features) for rows in utterances]
    assert np.ptp(expected, axis=0).max() > 3 * tolerance, "the input must matter"
    np.testing.assert_allclose([(s.not_angry, s.anger, s.garbage) for s in scores], expected, atol=tolerance)
    batch = np.stack([inputs[1], inputs[1][::-1]])
    together, alone = (session_of(path).run(None, {"features": part})[0] for part in (batch, batch[:1]))
    np.testing.assert_allclose(together[:1], alone, atol=1e-4)


def session_of(path):
    import onnxruntime  # after voxcue_train, which turns its telemetry off

    return onnxruntime.InferenceSession(path)


@pytest.mark.parametrize("features", ["logmel", "compare"])
@pytest.mark.parametrize("name", NETWORKS)
def test_the_library_gives_a_networks_own_scores(calls, tmp_path, name, features):
    system = small(name, features=features)
    utterances = rows_of(calls, system, [0, 1, 12])
    utterances += [utterances[0][40:41], utterances[0][40:47]]
    check_served_scores(network(system, utterances[0].shape[1]), system, utterances, tmp_path / "model.onnx")


@pytest.mark.parametrize("name", ANY_LENGTH)
def test_padding_changes_no_score(calls, tmp_path, name):
    """The trainer scores these in one padded batch, and the library one by one."""
    system = small(name, k=0)
    (rows,) = rows_of(calls, system, [0])
    utterances = [rows[20 : 20 + length] for length in (50, 49, 48, 47, 13, 2, 1)]
    check_served_scores(network(system), system, utterances, tmp_path / "model.onnx")


@pytest.mark.parametrize("name", ["gmm", "svm", "svm-prosodic"])
def test_the_library_gives_a_baselines_own_scores(calls, tmp_path, name):
    system = small(name)
    utterances = rows_of(calls, system, range(15))
    labelled = prepared(system, utterances), np.array([1, 0] * 6 + [2] * 3)
    check_served_scores(
        systems.fit_baseline(system, labelled, labelled, 0), system, utterances, tmp_path / "model.onnx"
    )


@pytest.mark.parametrize("name", ["compact", "vgg"])
def test_int8_is_smaller_and_scores_nearly_the_same(calls, tmp_path, name):
    system = replace(SYSTEMS[name], units=32 if name == "compact" else 16)
    module, utterances = network(system), rows_of(calls, system, [0, 1, 12, 13])
    utterances += [utterances[0][40:43], utterances[1][30:40], utterances[1][30:31]]
    check_served_scores(module, system, utterances, tmp_path / "float.onnx")
    check_served_scores(module, system, utterances, tmp_path / "int8.onnx", tolerance=0.05, int8=True)
    assert (tmp_path / "int8.onnx").stat().st_size < (tmp_path / "float.onnx").stat().st_size / 2


def test_the_gmm_and_svm_modules_compute_what_scikit_learn_does():
    rng = np.random.default_rng(0)
    frames = rng.normal(size=(200, 5)).astype(np.float32)
    mixtures = [GaussianMixture(3, covariance_type="diag", random_state=0).fit(frames * scale) for scale in (1, 2)]
    logits = batches.all_logits(baselines.Gmm(mixtures), [frames])[0]
    np.testing.assert_allclose(logits.softmax(0), softmax([mixture.score(frames) for mixture in mixtures]), atol=1e-5)

    scaler = StandardScaler().fit(frames[:, [1, 3]])
    svm = LinearSVC().fit(scaler.transform(frames[:, [1, 3]]), frames[:, 1] > frames[:, 3])
    margins = batches.all_logits(baselines.Svm([1, 3], scaler, svm), list(frames[:, None]))[:, 0]
    np.testing.assert_allclose(margins, svm.decision_function(scaler.transform(frames[:, [1, 3]])), atol=1e-4)


def lstm_weights(inputs):
    return 4 * 200 * (inputs + 200 + 2)


@pytest.mark.parametrize(
    ("name", "k", "rate", "weights"),
    [
        ("lstm-last", 89, 1e-4, lstm_weights(82) + 3 * lstm_weights(200) + 402),
        ("lstm-mean", 89, 1e-4, lstm_weights(82) + 3 * lstm_weights(200) + 402),
        ("blstm", 89, 1e-4, 2 * lstm_weights(82) + 6 * lstm_weights(400) + 802),
        ("vgg", 89, 2e-5, 640 + 36928 + 73856 + 147584 + 295168 + 2 * 590080 + 2 * (256 * 11 * 10 + 1)),
        ("cnn-lstm", 300, 1e-4, 32 * 452 + 32 * (32 * 231 + 1) + lstm_weights(32 * 21) + lstm_weights(200) + 402),
    ],
)
def test_the_defaults_are_the_papers(name, k, rate, weights):
    system = SYSTEMS[name]
    assert (system.k, system.learning_rate, system.batch_size, system.downsampling) == (k, rate, 50, True)
    assert sum(parameter.numel() for parameter in systems.build(system, 82, 2).parameters()) == weights


def test_downsampling_draws_classes_of_equal_size_anew():
    classes, rng = np.array([0] * 50 + [1] * 5 + [2] * 9), np.random.default_rng(0)
    first, second = batches.downsampled(classes, rng), batches.downsampled(classes, rng)
    assert np.bincount(classes[np.unique(first)]).tolist() == [5, 5, 5]
    assert set(first) != set(second)


def test_contract_and_weights_come_back_from_the_file(tmp_path):
    system = small("blstm")
    module, other = network(system), systems.build(system, 82, 3)
    export(module, contract_of(system), tmp_path / "model.onnx", np.zeros((89, 82), np.float32))
    model = onnx.load(tmp_path / "model.onnx")
    assert Contract.of(model) == contract_of(system)
    load_weights(other, model)
    torch.testing.assert_close(other.state_dict(), module.state_dict(), rtol=0, atol=0)
    with pytest.raises(InputError, match=r"no lstm\.weight_ih_l0 of shape \[24, 130\]"):
        load_weights(systems.build(system, 130, 3), model)
