"""Hears anger and word emphasis in speech. A binding of libvoxcue's C API."""

from . import _native
from ._input import Word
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

__version__: str = _native.version().decode()

__all__ = [
    "ArgumentError",
    "AudioError",
    "Error",
    "Extractor",
    "FileError",
    "FormatError",
    "InternalError",
    "LimitError",
    "ModelError",
    "OnnxRuntimeError",
    "OverloadedError",
    "ProviderError",
    "StateError",
    "Word",
    "features",
    "prepare",
]
