"""Our decoders against libsndfile's, on files that libsndfile wrote."""

import numpy as np
import pytest
import soundfile

import voxcue

# The largest difference allowed. The two libraries round Microsoft's ADPCM differently.
CASES = [
    *[(kind, subtype, 0) for kind in ("WAV", "WAVEX", "RF64") for subtype in ("PCM_U8", "PCM_16", "PCM_24", "ULAW")],
    *[("WAV", subtype, 1e-7) for subtype in ("PCM_32", "FLOAT", "DOUBLE", "ALAW")],
    ("WAV", "IMA_ADPCM", 0),
    ("WAV", "MS_ADPCM", 5e-3),
    ("FLAC", "PCM_16", 0),
    ("FLAC", "PCM_24", 0),
    ("OGG", "VORBIS", 1e-5),
    ("OGG", "OPUS", 1e-5),
    ("MP3", "MPEG_LAYER_III", 1e-4),
]


def voices(rate, channels, seconds=1.3):
    """A different gliding voice on each channel."""
    t = np.arange(int(seconds * rate) + 7)[:, None] / rate
    phase = 2 * np.pi * np.cumsum(120 + 70 * np.arange(channels) + 30 * np.sin(5 * t), axis=0) / rate
    return 0.2 * sum(np.sin(k * phase) / k for k in range(1, 9)) * (1.1 + np.sin(9 * t)) / 2


def assert_same(path, tolerance):
    theirs, their_rate = soundfile.read(path, dtype="float32", always_2d=True)
    ours, our_rate = voxcue.read_audio(path)
    assert (our_rate, ours.shape) == (their_rate, theirs.T.shape)
    assert np.abs(ours - theirs.T).max() <= tolerance


@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (16000, 2), (48000, 2)])
@pytest.mark.parametrize(("kind", "subtype", "tolerance"), CASES)
def test_every_codec_gives_the_same_samples(tmp_path, kind, subtype, tolerance, rate, channels):
    soundfile.write(tmp_path / "sound", voices(rate, channels), rate, subtype, format=kind)
    assert_same(tmp_path / "sound", tolerance)


@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24", "FLOAT"])
def test_rifx_gives_the_same_samples(tmp_path, subtype):
    soundfile.write(tmp_path / "sound.wav", voices(8000, 3), 8000, subtype, endian="BIG")
    assert_same(tmp_path / "sound.wav", 0)


def test_gsm_in_wav_gives_the_same_samples(tmp_path):
    soundfile.write(tmp_path / "sound.WAV", voices(8000, 1, seconds=1.35), 8000, "GSM610", format="WAV")
    with soundfile.SoundFile(tmp_path / "sound.WAV") as file:
        theirs = file.read(file.frames, dtype="float32")
    np.testing.assert_array_equal(voxcue.read_audio(tmp_path / "sound.WAV")[0][0], theirs)


@pytest.mark.parametrize("subtype", ["VORBIS", "OPUS"])
def test_an_ogg_stream_of_one_page_has_its_true_length(tmp_path, subtype):
    soundfile.write(tmp_path / "sound.ogg", voices(8000, 1, seconds=0.11), 8000, subtype)
    assert_same(tmp_path / "sound.ogg", 1e-5)


@pytest.mark.parametrize("subtype", ["VORBIS", "OPUS"])
def test_a_lost_ogg_page_does_not_move_later_times(tmp_path, subtype):
    path = tmp_path / "sound.ogg"
    soundfile.write(path, voices(8000, 1, seconds=12), 8000, subtype)
    whole = voxcue.read_audio(path)[0]
    pages = path.read_bytes().split(b"OggS")
    path.write_bytes(b"OggS".join(pages[:4] + pages[5:]))
    with pytest.warns(UserWarning, match="read as silence"):
        holed = voxcue.read_audio(path)[0]
    assert holed.shape == whole.shape
    assert np.abs(holed - whole).max() > 0.1
    assert np.abs(holed - whole)[:, -4000:].max() < 0.01
