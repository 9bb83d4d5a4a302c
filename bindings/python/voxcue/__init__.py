"""Hears anger and word emphasis in speech. A binding of libvoxcue's C API."""

from . import _native
from ._input import Word
from .analysis import Analysis
from .audio import AudioReader, read_audio
from .engine import Engine, EngineInfo, EngineStats, analyze_file, default_model, utterances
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
from .events import Alert, Emphasis, End, Event, Gap, Utterance
from .extractor import Extractor, features, prepare
from .stream import Stream, StreamOptions, StreamStats
from .table import Problem, Row, Table, read_table
from .words import find_words, read_words

__version__: str = _native.version().decode()

__all__ = [
    "Alert",
    "Analysis",
    "ArgumentError",
    "AudioError",
    "AudioReader",
    "Emphasis",
    "End",
    "Engine",
    "EngineInfo",
    "EngineStats",
    "Error",
    "Event",
    "Extractor",
    "FileError",
    "FormatError",
    "Gap",
    "InternalError",
    "LimitError",
    "ModelError",
    "OnnxRuntimeError",
    "OverloadedError",
    "Problem",
    "ProviderError",
    "Row",
    "StateError",
    "Stream",
    "StreamOptions",
    "StreamStats",
    "Table",
    "Utterance",
    "Word",
    "analyze_file",
    "default_model",
    "features",
    "find_words",
    "prepare",
    "read_audio",
    "read_table",
    "read_words",
    "utterances",
]
