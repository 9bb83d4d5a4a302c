"""Reads recordings with the library's decoders, so that Python opens the same files as the command line."""

import warnings
from collections.abc import Iterator
from ctypes import Structure, byref, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p

import numpy as np

from ._input import Floats
from ._native import Handle, PathLike, Pointer, c_string, checked, in_range, plain, sized
from .errors import ArgumentError

# Long enough to hide Python's cost for each call, and short enough to stay in the cache.
_BLOCK_FRAMES = 65536


class _Info(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("rate_hz", c_uint32),
        ("channels", c_uint32),
        ("reserved", c_uint32),
        ("expected_frames", c_uint64),
        ("codec", c_char_p),
        ("warning", c_char_p),
    )


_open = checked("audio_open", c_char_p, c_void_p)
_open_raw = checked("audio_open_raw", c_char_p, c_char_p, c_uint32, c_uint32, c_void_p)
_free = plain("audio_free", None, c_void_p)
_get_info = checked("audio_get_info", c_void_p, c_void_p)
_read = checked("audio_read", c_void_p, c_void_p, c_size_t, c_void_p)


class AudioReader(Handle):
    """A recording that is read in blocks, in constant memory. Iterate over it for (channels, frames) arrays.

    For a file with no header, give its `encoding` (s16le, s16be, f32le, ulaw, alaw, gsm or g722), and its `rate` and
    `channels` if they are not the telephone's.
    """

    def __init__(self, path: PathLike, *, encoding: str | None = None, rate: int = 0, channels: int = 1) -> None:
        if encoding is not None:
            raw = c_string(encoding), in_range("rate", rate), in_range("channels", channels)
            self._pointer = Pointer(_open_raw, _free, c_string(path), *raw)
        elif (rate, channels) == (0, 1):
            self._pointer = Pointer(_open, _free, c_string(path))
        else:
            raise ArgumentError("rate and channels describe a file with no header, so give its encoding too")
        info = sized(_Info)
        _get_info(self._handle, byref(info))
        self.path = path
        self.rate: int = info.rate_hz
        self.channels: int = info.channels
        self.codec: str = info.codec.decode()
        self.expected_frames: int | None = info.expected_frames or None

    def read(self, frames: int = _BLOCK_FRAMES) -> Floats:
        """The next `frames` frames, or fewer at the end, as (channels, frames) with full scale at 1.0."""
        block, count = np.empty((self.channels, in_range("frames", frames)), np.float32), c_size_t()
        _read(self._handle, block.ctypes.data, frames, byref(count))
        return block[:, : count.value]

    @property
    def warning(self) -> str | None:
        """After the last frame: what was wrong with a file that could still be read, such as being cut."""
        handle, info = self._handle, sized(_Info)
        _get_info(handle, byref(info))
        return info.warning.decode() or None

    def __iter__(self) -> Iterator[Floats]:
        while (block := self.read()).size:
            yield block
        if warning := self.warning:
            warnings.warn(f"{self.path}: {warning}", stacklevel=2)


def read_audio(path: PathLike, *, encoding: str | None = None, rate: int = 0, channels: int = 1) -> tuple[Floats, int]:
    """A whole recording as (channels, frames), and its rate. See `AudioReader` for the options."""
    with AudioReader(path, encoding=encoding, rate=rate, channels=channels) as reader:
        return np.concatenate([reader.read(0), *reader], axis=1), reader.rate
