"""Tables of clips as users save them, and what the trainer says of their faults."""

import numpy as np
import pytest
import soundfile

from voxcue_train import cli
from voxcue_train.anger import ANGRY, GARBAGE, NOT_ANGRY, clips


@pytest.fixture
def table(tmp_path):
    """Writes a table beside a mono and a stereo recording of 4 s, whose samples count up."""
    ramp = np.arange(32000, dtype=np.int16)
    soundfile.write(tmp_path / "mono.wav", ramp, 8000)
    soundfile.write(tmp_path / "stereo.wav", np.stack([ramp, -ramp], axis=1), 8000)

    def write(*lines, name="table.csv", encoding="utf-8"):
        (tmp_path / name).write_text("\r\n".join(lines), encoding)
        return tmp_path / name

    return write


def test_a_spreadsheets_table_gives_the_segments_that_it_names(table):
    path = table(
        "Calls in March;;;;;;;",
        "Path;Channel;Start;End;Label;Speaker;Sex;Split",
        ";;;;;;;",
        "stereo.wav;1;0,5;1,25;Angry;Caller 1;Female;Training",
        "mono.wav;;;;NOT_ANGRY;Caller 2;;Test",
        encoding="utf-8-sig",
    )
    first, second = clips.read([path], 3)
    assert (first.place.row, first.label, first.speaker, first.sex, first.split) == (
        4,
        ANGRY,
        "Caller 1",
        "female",
        "train",
    )
    assert (second.place.row, second.label, second.split) == (5, NOT_ANGRY, "test")
    samples, rate = clips.audio(first)
    assert (rate, (samples * 32768).tolist()) == (8000, list(range(-4000, -10000, -1)))
    assert len(clips.audio(second)[0]) == 32000


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        (3, {2: GARBAGE, 3: GARBAGE, 4: NOT_ANGRY, 5: NOT_ANGRY, 6: ANGRY, 7: ANGRY}),
        (2, {3: NOT_ANGRY, 4: NOT_ANGRY, 7: ANGRY}),
    ],
)
def test_ratings_become_labels_by_the_papers_equations(table, classes, expected):
    ratings = ["0,0,1", "0,1,1", "1,1,2", "2,2,2", "2,2,3", "2,3,3", ",,"]
    path = table("path,rating1,rating2,rating3", *(f"mono.wav,{row}" for row in ratings))
    assert {clip.place.row: clip.label for clip in clips.read([path], classes)} == expected


def test_every_fault_is_listed_with_its_row(table, tmp_path, capsys):
    (tmp_path / "text.wav").write_text("no audio")
    first = table(
        "path,label,speaker,split,channel,start,end",
        "mono.wav,angry,a,train,,,",
        "lost.wav,angry,a,train,,,",
        "mono.wav,furious,a,train,,,",
        "mono.wav,angry,b,later,,,",
        "stereo.wav,angry,a,train,,,",
        "stereo.wav,angry,a,train,2,,",
        "mono.wav,angry,a,train,,500,1500",
        "text.wav,angry,a,train,,,",
    )
    second = table("path,label,speaker,split", "mono.wav,angry,a,test", name="second.csv")
    assert cli.main(["check", str(first), str(second)]) == 1
    lines = capsys.readouterr().err.splitlines()
    for place, cause in [
        ("table.csv: row 3", "lost.wav"),
        ("table.csv: row 4", "furious"),
        ("table.csv: row 5", "'later' is no split"),
        ("table.csv: row 6", "has 2 channel"),
        ("table.csv: row 7", "has 2 channel"),
        ("table.csv: row 8", "lasts 4 s"),
        ("table.csv: row 9", "text.wav"),
        ("second.csv: row 2", "'a' is in test here, but in train at"),
    ]:
        assert any(place in line and cause in line for line in lines), (place, lines)


def test_one_recording_with_no_speaker_may_not_cross_a_split(table, capsys):
    path = table("path,label,split,start,end", "mono.wav,angry,,0,1", "mono.wav,angry,test,2,3")
    assert cli.main(["check", str(path)]) == 1
    assert "speakers that cross a split (1)" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["anger", "adapt"])
def test_training_does_not_start_on_a_faulty_table(table, tmp_path, capsys, command):
    path = table("path,label", *(f"lost-{number}.wav,angry" for number in range(30)))
    assert cli.main([command, str(path), "-o", str(tmp_path / "out")]) == 1
    message = capsys.readouterr().err
    assert "missing files (30)" in message
    assert "and 10 more" in message
    assert not (tmp_path / "out").exists()


def test_a_missing_table_is_named(tmp_path, capsys):
    assert cli.main(["check", str(tmp_path / "absent.csv")]) == 1
    assert "absent.csv" in capsys.readouterr().err


def test_a_good_table_is_counted(calls, capsys):
    assert cli.main(["check", str(calls / "calls.csv")]) == 0
    assert "test: 12 not_angry, 12 angry, 6 garbage; 2 speakers" in capsys.readouterr().out
