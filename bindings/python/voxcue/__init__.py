"""Hears anger and word emphasis in speech. A binding of libvoxcue's C API."""

from . import _native
from ._input import Word
from .audio import AudioReader, read_audio
from .errors import (
    ArgumentError,
    AudioError,
    Error,
    FileError,
    FormatError,
    InternalError,
    LimitError,
    ModelError,
    OnnxRuntimeError,
    OverloadedError,
    ProviderError,
    StateError,
)
from .extractor import Extractor, features, prepare
from .table import Problem, Row, Table, read_table
from .words import find_words, read_words

__version__: str = _native.version().decode()

__all__ = [
    "ArgumentError",
    "AudioError",
    "AudioReader",
    "Error",
    "Extractor",
    "FileError",
    "FormatError",
    "InternalError",
    "LimitError",
    "ModelError",
    "OnnxRuntimeError",
    "OverloadedError",
    "Problem",
    "ProviderError",
    "Row",
    "StateError",
    "Table",
    "Word",
    "features",
    "find_words",
    "prepare",
    "read_audio",
    "read_table",
    "read_words",
]
