"""The shipped anger model, and the recipe that makes it."""

import csv
import io
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
import soundfile
import torch
from toy_whisper import Encoder

import voxcue
from voxcue_train import cli, contract
from voxcue_train.default_anger import (
    bank,
    corpora,
    encodings,
    measure,
    recipe,
    stored,
    synthetic,
    training,
    voices,
    whisper,
)
from voxcue_train.default_anger.calibration import platt
from voxcue_train.default_anger.muon import Muon
from voxcue_train.default_anger.network import Network
from voxcue_train.default_anger.teacher import Teacher

MODEL = Path(__file__).parents[2] / "models" / "anger.onnx"


@pytest.fixture(scope="module")
def score():
    session = onnxruntime.InferenceSession(MODEL)
    return lambda rows: np.column_stack(session.run(None, {"features": rows}))


@pytest.fixture(scope="module")
def voice():
    return synthetic.voice(np.random.default_rng(7))


def labels_of(maker, count):
    rng = np.random.default_rng(99)
    quiet = rng.normal(0, 1e-4, 4000).astype(np.float32)
    with voxcue.Engine(anger_model=MODEL, emphasis=False) as engine:
        found = [engine.analyze(np.concatenate([quiet, maker(rng), quiet]), 8000).utterances for _ in range(count)]
    return [utterance.label for utterances in found for utterance in utterances]


def test_the_shipped_model_is_small_and_is_this_recipe_s_network():
    model = onnx.load(MODEL)
    contract.load_weights(Network(), model)
    assert contract.Contract.of(model).thresholds == recipe.THRESHOLDS
    assert MODEL.stat().st_size <= 2_000_000


@pytest.mark.parametrize("gain_db", [-30, 6])
def test_level_does_not_move_a_score(score, voice, gain_db):
    plain, changed = (voxcue.features(voice * gain, 8000)[None, :128] for gain in (1, 10 ** (gain_db / 20)))
    np.testing.assert_allclose(score(changed), score(plain), atol=0.01)


@pytest.mark.parametrize("rows", [1, 2, 7, 100, 128])
def test_any_length_scores_the_same_alone_and_in_a_batch(score, voice, rows):
    batch = np.stack([voxcue.features(samples, 8000)[20 : 20 + rows] for samples in (voice, np.zeros_like(voice))])
    together = score(batch)
    assert np.isfinite(together).all()
    assert (together[:, -1] > 0).all()
    np.testing.assert_allclose(score(batch[:1]), together[:1], atol=1e-4)


@pytest.mark.parametrize("maker", [synthetic.tones, synthetic.noise, synthetic.music])
def test_tones_noise_and_music_are_garbage(maker):
    labels = labels_of(maker, 30)
    assert "angry" not in labels
    assert labels.count("garbage") >= 0.95 * len(labels) > 20


def test_a_synthetic_voice_is_calm_speech():
    assert set(labels_of(synthetic.voice, 12)) == {"not_angry"}


def test_rescaling_changes_only_the_odds_of_anger():
    network, rows = Network().eval(), torch.randn(3, 50, 82)
    before = network(rows)[0].detach()
    recipe.rescale_anger(network, 2.0, -1.0)
    after = network(rows)[0].detach()
    torch.testing.assert_close(after[:, 1] - after[:, 0], 2 * (before[:, 1] - before[:, 0]) - 1)
    torch.testing.assert_close(after[:, ::2], before[:, ::2])


@pytest.mark.parametrize("layout", [Network, stored.SinglePath])
def test_a_model_of_any_release_reads_back_for_tuning(layout, tmp_path):
    network, rows = layout().eval(), torch.randn(2, 128, 82)
    contract.export(network, contract.Contract.of(onnx.load(MODEL)), tmp_path / "model.onnx", rows[0].numpy())
    torch.testing.assert_close(stored.network_of(onnx.load(tmp_path / "model.onnx")).eval()(rows), network(rows))


def test_the_teacher_gives_each_row_the_lesson_of_its_frame():
    """In angry clips, the third frame alone sounds angry."""
    rng = np.random.default_rng(0)
    clips = [corpora.Clip(Path(str(n)), "crema-d", str(n // 20), n % 2, n % 2, n % 2, n >= 160) for n in range(200)]
    frames = rng.normal(size=(200, 4, 128)).astype(np.float16)
    frames[1::2, 2, :16] += 8
    teacher = Teacher(clips, [encodings.Encoding(100, each, np.ones(4, np.float32)) for each in frames])
    lessons, loudness = teacher.lessons(clips[:2], np.tile([96.0, 104, 112, 120, 128, 136], (2, 1)))
    assert loudness.tolist() == [[0, 1, 1, 1, 1, 0]] * 2
    anger = teacher.anger(lessons[:, 1:5, -len(corpora.EMOTIONS) :].flatten(0, 1))
    assert (anger > 0.5).tolist() == [False] * 6 + [True, False]


def test_the_bank_knows_where_a_faster_or_slower_copy_s_rows_come_from(tmp_path, monkeypatch):
    samples = np.random.default_rng(0).normal(0, 1e-3, 64000)
    samples[40000:40160] *= 200
    for name in ("click", *corpora.TRAIN_TRACKS):
        soundfile.write(tmp_path / f"{name}.wav", samples, 8000)
    monkeypatch.setattr(bank, "_COPIES", {"crema-d": 12})
    monkeypatch.setattr(bank, "_SYNTHETIC", {})
    made = bank.load_bank([corpora.Clip(tmp_path / "click.wav", "crema-d", "", 0, 0, 0, False)], tmp_path, tmp_path)
    peaks = [[first + np.exp(made.rows[first:end]).sum(axis=1).argmax()] for first, end in made.bounds[:12]]
    assert np.median(np.abs(made.source_rows(np.arange(12), np.array(peaks)) - 500)) < 2
    assert np.ptp(made.origins[:12, 1]) > 0.1


def test_platt_scaling_finds_the_odds_of_two_gaussians():
    # Unit Gaussians at -1 and 1 have log-odds 2x, plus those of the prior.
    positive = np.arange(40000) % 2 == 0
    scores = np.random.default_rng(0).normal(np.where(positive, 1, -1))
    assert platt(scores, positive, 0.2) == pytest.approx((2, np.log(0.2 / 0.8)), abs=0.05)


def test_calibration_error_weighs_bins_by_their_clips():
    # Three scores of 0.05 with no positive, and one of 0.75 that is positive.
    assert measure.calibration_error([0, 0, 0, 1], [0.05, 0.05, 0.05, 0.75]) == pytest.approx(0.1)


def test_muon_steps_evenly_in_all_directions_and_resumes():
    torch.manual_seed(0)
    weight = torch.nn.Parameter(torch.zeros(16, 64))
    optimiser = Muon([weight], lr=1.0, weight_decay=0.0)
    weight.grad = torch.randn(16, 64) * torch.logspace(0, -1, 16)[:, None]
    optimiser.step()
    singular = torch.linalg.svdvals(weight.detach())
    assert singular.max() / singular.min() < 2
    resumed = Muon([weight])
    resumed.load_state_dict(optimiser.state_dict())
    torch.testing.assert_close(resumed.state[weight]["momentum"], optimiser.state[weight]["momentum"])


@pytest.fixture
def data(tmp_path, voice):
    """Every corpus in miniature. The test rows are no audio at all, so reading one fails."""
    noise = synthetic.noise(np.random.default_rng(0))
    for corpus in corpora.ACTED + corpora.CALM + corpora.NON_SPEECH:
        folder = tmp_path / "data" / corpus
        folder.mkdir(parents=True)
        (folder / "test.wav").write_text("not audio")
        lines = ["path,speaker,label,detail,split", "test.wav,tester,not_angry,neutral,test"]
        for number in range(10):
            kind = "angry,anger" if corpus in corpora.ACTED and number % 2 else "not_angry,neutral"
            kind, sound = ("garbage,", noise) if corpus in corpora.NON_SPEECH else (kind, voice)
            soundfile.write(folder / f"{number}.wav", sound[300 * number :][:8000], 8000)
            lines.append(f"{number}.wav,{corpus}-s{number // 2},{kind},train")
        (folder / "clips.csv").write_text("\n".join(lines))
    for track in corpora.TRAIN_TRACKS:
        soundfile.write(tmp_path / "data" / f"{track}.wav", noise, 8000)
    return tmp_path / "data"


def test_the_recipe_makes_a_servable_model_without_test_rows_or_held_aside_speakers(data, monkeypatch, capsys, voice):
    monkeypatch.setattr(whisper, "download_encoder", Encoder().under_whisper_s_names)
    monkeypatch.setattr(encodings, "LAYERS", 2)
    monkeypatch.setattr(bank, "_COPIES", {})
    monkeypatch.setattr(bank, "_SYNTHETIC", {name: (kind[0], 2, kind[2]) for name, kind in bank._SYNTHETIC.items()})
    monkeypatch.setattr(training, "EPOCH_STEPS", 4)
    out = data.parent / "out"
    command = ["default-anger", str(data), "-o", str(out), "--music", str(data), "--epochs", "1"]
    assert cli.main(command) == 0
    first = (out / "anger.onnx").read_bytes()
    with voxcue.Engine(anger_model=out / "anger.onnx", emphasis=False) as engine:
        assert engine.analyze(voice, 8000).utterances
    assert cli.main(command) == 0
    assert (out / "anger.onnx").read_bytes() == first

    capsys.readouterr()
    assert cli.main(["anger-held-aside", str(data)]) == 0
    aside = {row["speaker"] for row in csv.DictReader(io.StringIO(capsys.readouterr().out))}
    clips = corpora.train_clips(data)
    changed = voices.changed_voices(clips, out / "voices")
    learnt = {clip.speaker for clip in bank.load_bank(clips + changed, data, out / "bank").clips}
    assert changed
    assert "crema-d-s4" in aside
    assert not aside & learnt


def test_a_missing_recording_is_named(data, capsys):
    (data / "resd" / "3.wav").unlink()
    assert cli.main(["anger-held-aside", str(data)]) == 1
    assert "3.wav" in capsys.readouterr().err
