"""One exception class for each status code of the C API. The message names the cause."""


class Error(Exception):
    """The base of every error that voxcue raises."""


class ArgumentError(Error, ValueError):
    """An argument or option is out of range."""


class AudioError(Error, ValueError):
    """The samples are not audio: NaN, infinity, or floats far outside [-1, 1]."""


class StateError(Error):
    """The object is closed or finished, or its engine is closed."""


class OverloadedError(Error):
    """The workers are behind, so the input was dropped. The stream goes on."""


class ModelError(Error):
    """A model cannot be loaded or run, or breaks the model contract."""


class OnnxRuntimeError(Error):
    """ONNX Runtime is missing or unfit."""


class ProviderError(Error):
    """The requested execution provider cannot run."""


class FileError(Error, OSError):
    """A file cannot be read or written."""


class FormatError(Error, ValueError):
    """A file's content is damaged, ambiguous or of an unsupported kind."""


class LimitError(Error, ValueError):
    """The input is past a stated limit."""


class InternalError(Error):
    """A fault in voxcue itself."""


BY_STATUS: dict[int, type[Error]] = {
    1: ArgumentError,
    2: AudioError,
    3: StateError,
    4: OverloadedError,
    5: ModelError,
    6: OnnxRuntimeError,
    7: ProviderError,
    8: FileError,
    9: FormatError,
    10: LimitError,
    11: InternalError,
}
