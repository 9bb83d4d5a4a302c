"""The emphasis systems and commands, on phrases of buzzed syllables in which one word is higher, longer and louder."""

import json
import wave

import numpy as np
import onnx
import pytest
import torch

import voxcue
from voxcue_train import cli
from voxcue_train.contract import Contract, export
from voxcue_train.emphasis import classical, dataset, lean, scoring, systems
from voxcue_train.emphasis.batches import Batch
from voxcue_train.emphasis.phrases import Example, Phrase, Settings, runs

RATE = 8000
PAPER = systems.Design(Settings(RATE, 5, 12))
SMALL = ["--units", "8", "--filters", "4", "--layers", "2", "--hop-ms", "10"]


def make_phrase(rng, count=4):
    focus, base_hz = rng.integers(count), rng.uniform(100, 200)
    parts, words_s, now_s = [np.zeros(RATE // 10)], [], 0.1
    for strong in np.arange(count) == focus:
        arch = np.sin(np.linspace(0, np.pi, 80 * round(rng.uniform(15, 22) + 8 * strong)))
        phase = 2 * np.pi * np.cumsum(base_hz * rng.uniform(0.95, 1.05) * (1 + 0.5 * strong * arch)) / RATE
        parts.append((0.05 + 0.06 * strong) * arch**0.5 * sum(np.sin(n * phase) / n for n in range(1, 12)))
        words_s.append((now_s, now_s := round(now_s + len(arch) / RATE, 2)))
    samples = np.nan_to_num(np.concatenate([*parts, np.zeros(RATE // 10)]))
    samples += rng.normal(0, 3e-4, len(samples))
    return Phrase(samples.astype(np.float32), RATE, np.array(words_s), np.float32(np.arange(count) == focus))


def write_wav(path, *channels):
    with wave.open(str(path), "wb") as file:
        file.setparams((len(channels), 2, RATE, 0, "NONE", ""))
        file.writeframes((np.stack(channels, 1) * 32767).astype("<i2").tobytes())


@pytest.fixture(scope="module")
def phrases():
    rng = np.random.default_rng(0)
    return [make_phrase(rng, 3 + number % 3) for number in range(60)]


@pytest.fixture(scope="module")
def table(phrases, tmp_path_factory):
    folder = tmp_path_factory.mktemp("words")
    lines = ["path,speaker,word,start,end,label"]
    for number, phrase in enumerate(phrases):
        write_wav(folder / f"{number}.wav", phrase.samples)
        words = zip(phrase.words_s, phrase.targets, strict=True)
        lines += [f"{number}.wav,s{number % 10},la,{start},{end},{label:.0f}" for (start, end), label in words]
    (folder / "words.csv").write_text("\n".join(lines))
    return folder / "words.csv"


def run(command, labels, out, *options):
    status = cli.main([command, str(labels), "-o", str(out), "--cache", str(out.parent / "cache"), *options])
    return json.loads((out / "results.json").read_text()) if status == 0 else status


def scaled(phrase, settings):
    example = phrase.example(settings)
    return Example(voxcue.prepare(example.rows, "unit"), example.owners, example.targets)


def untrained(name, phrases):
    torch.manual_seed(0)
    if name in classical.CLASSICAL:
        examples = [scaled(phrase, PAPER.settings) for phrase in phrases[:10]]
        return classical.as_system(PAPER, classical.fit(name, PAPER, examples, 0))
    network = lean.Lean() if name == "lean" else systems.build(name, PAPER)
    with torch.no_grad():  # Fresh weights give nearly one score for all frames, which would hide a wrong graph.
        for parameter in network.parameters():
            parameter.add_(torch.randn_like(parameter) * (0.02 if name == "lean" else 0.04))
    return network.eval()


ALL_SYSTEMS = [*classical.CLASSICAL, *systems.NETWORKS, "lean"]


@pytest.mark.parametrize("name", ALL_SYSTEMS)
def test_the_library_gives_each_word_the_score_that_pytorch_does(name, phrases, tmp_path):
    network = untrained(name, phrases)
    settings, normalisation = (lean.SETTINGS, "none") if name == "lean" else (PAPER.settings, "unit")
    contract = Contract(
        "emphasis", name, "prosody", ("emphasized",), {"word": 0.5, "span": 0.5}, ("test",),
        hop_ms=settings.hop_ms, normalisation=normalisation,
    )  # fmt: skip
    export(network, contract, tmp_path / "model.onnx", phrases[0].rows(settings))
    phrase = phrases[2]
    example = phrase.example(settings)

    def by_pytorch(rows):
        with torch.no_grad():
            return network(torch.tensor(voxcue.prepare(rows, normalisation))[None])[0].sigmoid().numpy()

    frames = by_pytorch(example.rows)
    wanted = [frames[example.owners == word].mean() for word in range(len(phrase.targets))]
    assert np.ptp(wanted) > 1e-3
    with voxcue.Engine(anger=False, emphasis_model=tmp_path / "model.onnx") as engine:
        for rows in (example.rows, example.rows[40:41], phrase.rows(settings, timed=False)):
            np.testing.assert_allclose(engine.score_emphasis(rows), by_pytorch(rows), atol=1e-4)
        served = engine.analyze(phrase.samples, RATE, words=phrase.words_s.tolist()).emphases
    np.testing.assert_allclose([word.score for word in served], wanted, atol=1e-4)


@pytest.mark.parametrize("name", ALL_SYSTEMS)
def test_padding_changes_no_score(name, phrases):
    network = untrained(name, phrases)
    short, long = (p.example(lean.SETTINGS) if name == "lean" else scaled(p, PAPER.settings) for p in phrases[0:3:2])
    with torch.no_grad():
        alone, beside = (network(Batch.of(batch, "cpu").rows)[0] for batch in ([short], [short, long]))
    assert len(beside) > len(alone)
    torch.testing.assert_close(beside[: len(alone)], alone, atol=1e-4, rtol=1e-4)


def test_mc_blstm_has_the_published_layers_and_the_baselines_its_size():
    network = systems.build("mc-blstm", PAPER)
    layers = [layer for layer in network.modules() if isinstance(layer, torch.nn.Conv1d | torch.nn.Conv2d)]
    assert [layer.out_channels for layer in layers] == [32, 32, 16, 1, 32, 32, 16, 1, 64, 128, 32, 1]
    assert [layer.kernel_size for layer in layers] == [(3,)] * 8 + [(3, 3)] * 4
    assert [layer.hidden_size for layer in network.modules() if isinstance(layer, torch.nn.LSTM)] == [64, 64]
    for name in systems.NETWORKS:
        assert systems.weight_count(systems.build(name, PAPER)) == pytest.approx(systems.weight_count(network), 0.02)


def test_a_dead_last_filter_is_named(phrases):
    network, rows = systems.build("mc-blstm", PAPER), torch.tensor(scaled(phrases[0], PAPER.settings).rows)[None]
    assert systems.dead_stacks(network, rows) == []
    torch.nn.init.constant_(network.stages[0].stacks["log_energy"].layers[-1].bias, -99)
    assert systems.dead_stacks(network, rows) == ["log_energy"]


@pytest.mark.parametrize("name", classical.CLASSICAL)
def test_the_classical_systems_answer_as_scikit_learn_does(name, phrases):
    examples = [scaled(phrase, PAPER.settings) for phrase in phrases[:11]]
    fitted, rows = classical.fit(name, PAPER, examples[1:], 0), examples[0].rows
    contexts = classical.contexts(PAPER, rows)
    if name == "svm":
        wanted = fitted.decision_function(contexts)
    else:
        wanted = np.diff(fitted.predict_joint_log_proba(contexts))[:, 0] / systems.CONTEXT_FRAMES
    got = classical.as_system(PAPER, fitted)(torch.tensor(rows)[None])[0].detach()
    np.testing.assert_allclose(got, wanted, atol=2e-3, rtol=1e-3)


@pytest.mark.parametrize(
    "options",
    [
        [*SMALL, "--epochs", "8", "--learning-rate", "0.02"],
        [*SMALL, "--system", "dnn", "--features", "F0,mfcc", "--mfccs", "36", "--epochs", "15", "--int8"],
        ["--system", "svm", "--phrases", "20"],
        ["--system", "lean", "--epochs", "2"],
    ],
    ids=["mc-blstm", "dnn-int8", "svm", "lean"],
)
def test_a_short_run_finds_the_emphasis_of_unheard_speakers(options, table, tmp_path):
    results = run("emphasis", table, tmp_path / "out", *options)
    assert results["by_model"]["new model"]["auc"] > 0.9
    assert results["facts"]["Phrases"] == f"{20 if '--phrases' in options else 48} to train, 6 to validate, 6 to test"
    assert len(results["by_speaker"]) == 1


def test_fine_tuning_on_corrected_textgrids_learns_the_users_own_idea_of_emphasis(phrases, tmp_path):
    for number, phrase in enumerate(phrases[:40]):
        write_wav(tmp_path / f"{number}.wav", phrase.samples)
        # This user marks each phrase's first word, which the default model has no reason to do.
        tiers = {"words": ["la"] * len(phrase.targets), "emphasis": ["1"] + ["0"] * (len(phrase.targets) - 1)}
        lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "0 9 <exists> 2"]
        for name, texts in tiers.items():
            lines.append(f'"IntervalTier" "{name}" 0 9 {len(texts)}')
            lines += [f'{start} {end} "{text}"' for (start, end), text in zip(phrase.words_s, texts, strict=True)]
        (tmp_path / f"{number}.TextGrid").write_text("\n".join(lines))
    results = run("adapt-emphasis", tmp_path, tmp_path / "out", "--learning-rate", "0.003", "--epochs", "10")
    assert results["by_model"]["starting model"]["auc"] < 0.8
    assert results["by_model"]["new model"]["auc"] > 0.95


def test_recalibrating_moves_only_the_thresholds(phrases, table, tmp_path):
    results = run("adapt-emphasis", table, tmp_path / "out", "--recalibrate-only", "--false-alarms", "30%")
    old, new = onnx.load_from_string(voxcue.default_model("emphasis")), onnx.load(tmp_path / "out" / "model.onnx")
    assert new.graph == old.graph
    assert Contract.of(new).thresholds["word"] < Contract.of(old).thresholds["word"]
    marks = []
    with voxcue.Engine(anger=False, emphasis_model=tmp_path / "out" / "model.onnx") as engine:
        for number, phrase in enumerate(phrases):
            if f"s{number % 10}" not in results["by_speaker"]:  # The others set the threshold.
                words = engine.analyze_file(table.with_name(f"{number}.wav"), phrase.words_s.tolist()).emphases
                marks += [word.emphasized for word, target in zip(words, phrase.targets, strict=True) if not target]
    assert np.mean(marks) == pytest.approx(0.3, abs=0.02)


def test_a_spreadsheet_gives_the_phrases_of_the_clean_table(table):
    rows = table.read_text().replace(",", ";").replace("0.", "0,").replace("1.", "1,").replace(",wav", ".wav")
    header, *rows = rows.splitlines()
    sheet = table.with_name("sheet.csv")
    sheet.write_text("\r\n".join(["Our calls", header.upper(), "", *reversed(rows)]), encoding="utf-8-sig")
    clean, typed = (
        {p.path: (p.words_s.tolist(), p.targets.tolist()) for p in dataset.read([t])} for t in (table, sheet)
    )
    assert typed == clean


def test_all_faults_are_reported_by_row_before_any_training(table, tmp_path, capsys):
    rows = ["0.wav,a,la,0.1,0.4,1,train", "0.wav,a,la,0.2,0.5,0,train", "gone.wav,b,la,0,1,0,train"]
    rows += ["1.wav,b,la,0,1,maybe,train", "2.wav,a,la,0,1,0,test", "3.wav,c,la,100,400,0,train"]
    faulty = table.with_name("faulty.csv")
    faulty.write_text("\n".join(["path,speaker,word,start,end,label,split", *rows]))
    assert run("emphasis", faulty, tmp_path / "out") == 1
    message = capsys.readouterr().err
    kinds = [
        "overlapping words",
        "missing files",
        "unknown labels",
        "speakers that cross a split",
        "words over 10 s long",
    ]
    for row, kind in enumerate(kinds, 3):
        assert f"{kind} (1):\n  {faulty}: row {row}" in message
    assert not (tmp_path / "out").exists()


def test_words_of_a_stereo_recording_need_their_channel(phrases, tmp_path, capsys):
    write_wav(tmp_path / "call.wav", phrases[0].samples, phrases[0].samples)
    rows = [
        f"call.wav,{who},la,{start},{start + 0.2},{label}" for who in "abc" for start, label in [(0.1, 0), (0.3, 1)]
    ]
    (tmp_path / "words.csv").write_text("\n".join(["path,speaker,word,start,end,label", *rows]))
    assert run("emphasis", tmp_path / "words.csv", tmp_path / "out") == 1
    assert "name one of the 2 channels" in capsys.readouterr().err


def test_phrases_end_at_long_gaps_and_at_ten_seconds():
    assert list(runs(np.array([(0, 1), (1.5, 2), (2.7, 3)]))) == [(0, 2), (2, 3)]
    assert list(runs(np.array([(n, n + 1) for n in range(12)]))) == [(0, 10), (10, 12)]


def test_a_span_finds_only_the_word_that_holds_its_peak():
    example = Example(np.zeros((8, 1)), np.array([-1, 0, 0, 1, 1, 1, 2, 2]), np.array([1, 1, np.nan]))
    scored = scoring.Scored([example], [np.array([0, 0.1, 0.6, 0.9, 0.9, 0.3, 0.1, 0.8])])
    assert scored.found_by_spans(0.5).tolist() == [False, True]
    np.testing.assert_allclose(scored.word_scores(), [0.35, 0.7])
