"""What the Python binding adds to the C API. test_languages.py runs this with the installed wheel."""

import concurrent.futures
import copy
import gc
import os
import select
import signal
import threading
import wave

import numpy as np
import onnxruntime
import pytest

import voxcue

(SPEECH,), RATE = voxcue.read_audio(os.environ["SPEECH"])
SHORTS = (SPEECH * 32768).astype(np.int16)


@pytest.fixture(scope="module")
def engine():
    with voxcue.Engine() as engine:
        yield engine


@pytest.fixture
def stereo(tmp_path):
    """Silence on the left, speech on the right."""
    with wave.open(str(tmp_path / "stereo.wav"), "wb") as file:
        file.setparams((2, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.stack([0 * SHORTS, SHORTS], axis=1).tobytes())
    return tmp_path / "stereo.wav"


def test_closing_twice_is_harmless_and_use_after_close_raises():
    engine, extractor, reader = voxcue.Engine(), voxcue.Extractor(RATE), voxcue.AudioReader(os.environ["SPEECH"])
    stream = engine.stream()
    for handle in 2 * [stream, engine, extractor, reader]:
        handle.close()
    for use in [stream.poll, stream.finish, stream.drain, engine.stream, engine.wait, extractor.read, reader.read]:
        with pytest.raises(voxcue.StateError, match="is closed"):
            use()


def test_a_stream_outlives_its_closed_engine_and_keeps_an_open_one_alive():
    stream = voxcue.Engine().stream()
    gc.collect()
    stream.push(SPEECH)
    with voxcue.Engine() as engine:
        stream = engine.stream()
        stream.push(SPEECH)
        with pytest.raises(voxcue.ArgumentError) as kept:
            engine.stream(1)
    with pytest.raises(voxcue.StateError):
        stream.push(SPEECH)
    assert stream.poll() and kept.traceback


@pytest.mark.parametrize("workers", [0, 2])
@pytest.mark.parametrize("engine_first", [False, True])
def test_closing_during_a_push_ends_the_pushes_with_an_error(workers, engine_first):
    engine = voxcue.Engine(workers=workers)
    stream = engine.stream(wait_when_full=True)

    def repeat(call, *arguments):
        while True:
            call(*arguments)

    with concurrent.futures.ThreadPoolExecutor(3) as pool:
        calls = [pool.submit(repeat, stream.push, SPEECH) for _ in range(2)]
        engine.wait()
        calls.append(pool.submit(repeat, engine.wait))
        for handle in [engine, stream] if engine_first else [stream, engine]:
            handle.close()
        assert [type(call.exception()) for call in calls] == 3 * [voxcue.StateError]


def test_python_runs_while_another_thread_is_in_a_push(engine):
    stream, seen = engine.stream(), set()
    pusher = threading.Thread(target=stream.push, args=[np.tile(SHORTS, 40)])
    pusher.start()
    while pusher.is_alive():
        seen.add(stream.stats().duration_s)
    assert seen - {0, stream.stats().duration_s}


def test_ctrl_c_ends_a_wait(engine):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job inherits it as ignored.
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGINT]).start()
        engine.wait()


def test_overload_raises_and_gives_a_gap_a_warning_and_a_readable_descriptor(caplog):
    with voxcue.Engine(workers=1) as engine, engine.stream() as stream:
        assert engine.wait(0) == [] and select.select([engine], [], [], 0)[0] == []
        with pytest.raises(voxcue.OverloadedError):
            while True:
                stream.push(np.zeros(60 * RATE, np.int16))
        stream.finish()
        assert stream.drain() and select.select([engine], [], [], 0)[0] == [engine]
        gap = stream.poll()[0]
    assert gap.end - gap.start == pytest.approx(60)
    assert [entry.levelname for entry in caplog.records] == ["WARNING"]


@pytest.mark.parametrize(
    "audio",
    [
        SHORTS,
        SHORTS.astype(">i2"),
        SHORTS.tobytes(),
        memoryview(b"0" + SHORTS.tobytes())[1:],
        memoryview(SHORTS),
        SPEECH.astype(np.float64),
        np.stack([SPEECH, SPEECH], axis=1)[:, 0],
        SPEECH.tolist(),
        SPEECH[None],
        SHORTS[:, None],
    ],
    ids=range(10),
)
def test_every_form_of_audio_gives_the_same_samples(audio):
    np.testing.assert_array_equal(voxcue.features(audio, RATE, "waveform")[:, 0], SPEECH)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda engine: engine.analyze(np.zeros((100, 2)), RATE), "one channel"),
        (lambda engine: engine.analyze(np.zeros(100, np.int32), RATE), "int32"),
        (lambda engine: engine.analyze(b"123", RATE), "whole 16-bit"),
        (lambda engine: engine.analyze(SHORTS.astype(float), RATE), "32768"),
        (lambda engine: engine.analyze(SPEECH, 2**32 + RATE), "out of range"),
        (lambda engine: engine.analyze(SPEECH, RATE, [("hello", 0, 1)]), "start, end"),
        (lambda engine: engine.analyze(SPEECH, RATE, [{"start": 0, "end": 1}]), "start, end"),
        (lambda engine: engine.analyze_file("a.wav\0b"), "NUL"),
        (lambda engine: engine.stream().push_gap(-1), "out of range"),
        (lambda engine: engine.score_anger(np.zeros(82)), "frames, columns"),
        (lambda engine: voxcue.prepare(np.zeros((2, 2)), k=-1), "out of range"),
        (lambda engine: voxcue.read_audio("a.raw", rate=16000), "encoding"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(engine, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(engine)


def test_a_misspelt_option_and_a_copy_are_refused(engine):
    with pytest.raises(TypeError, match="sensitivty"):
        engine.stream(sensitivty=1)
    with pytest.raises(TypeError, match="copied"):
        copy.copy(engine)


def test_each_channel_of_a_file_is_one_speaker(engine, stereo):
    found, alone = engine.analyze_file(stereo), engine.analyze(SPEECH, RATE)
    assert {utterance.channel for utterance in found.utterances} == {1}
    assert [utterance.anger for utterance in found.utterances] == pytest.approx(
        [utterance.anger for utterance in alone.utterances], abs=1e-4
    )
    assert (found.stats[0].peak_anger, found.anger) == (None, found.stats[1].peak_anger)
    assert voxcue.utterances(SPEECH, RATE) == [(utterance.start, utterance.end) for utterance in alone.utterances]


def test_words_from_a_list_or_a_file_keep_their_text_and_need_a_channel(engine, stereo, tmp_path):
    (tmp_path / "stereo.csv").write_text("word,start,end\nnever,1.0,1.4\n42,,\n")
    assert voxcue.find_words(stereo, 2) == [voxcue.Word(1.0, 1.4, "never"), voxcue.Word(None, None, "42")]
    for words in [tmp_path / "stereo.csv", [(1.0, 1.4, "never"), (None, None, "42")]]:
        found = engine.analyze_file(stereo, words, words_channel=1).emphases
        assert [(each.word, each.channel, each.score is None) for each in found] == [
            ("never", 1, False),
            ("42", 1, True),
        ]
        with pytest.raises(ValueError, match="channel"):
            engine.analyze_file(stereo, words)


def test_a_cut_file_is_read_with_a_warning_and_an_empty_one_has_no_anger(engine, stereo):
    stereo.write_bytes(stereo.read_bytes()[: 44 + 4000])
    with pytest.warns(UserWarning, match="stereo.wav"):
        assert voxcue.read_audio(stereo)[0].shape == (2, 1000)
    assert engine.analyze(np.zeros(0), RATE).anger is None


def test_a_table_gives_its_rows_cells_and_problems(stereo):
    table = stereo.with_name("clips.csv")
    table.write_text("Path;Label;Sex\nstereo.wav;Angry;f\nmissing.wav;angry;m\n")
    found = voxcue.read_table(table)
    assert [(row.row, row.path, row.label, row.cells["sex"]) for row in found.rows] == [(2, stereo, "angry", "f")]
    assert [(problem.row, problem.kind) for problem in found.problems] == [(3, "missing_file")]


def test_the_onnxruntime_package_runs_the_default_model_beside_the_library(engine):
    rows = voxcue.features(SPEECH[RATE : 2 * RATE], RATE)
    session = onnxruntime.InferenceSession(voxcue.default_model("anger"))
    odds = np.exp(session.run(["logits"], {"features": rows[None]})[0][0])
    caution = float(session.get_modelmeta().custom_metadata_map["voxcue.caution"])
    scored = engine.score_anger(rows)
    assert scored.anger / scored.not_angry == pytest.approx(odds[1] / odds[0] * np.exp(-caution / 2), rel=1e-3)
