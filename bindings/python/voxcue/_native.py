"""Loads libvoxcue, and applies the C API's conventions: errors, growing structs and ownership.

ctypes releases the GIL around every call.
"""

import ctypes
import functools
import math
import os
import time
from collections.abc import Callable, Iterator
from ctypes import POINTER, byref, c_char_p, c_int32, c_size_t, c_void_p, sizeof
from pathlib import Path
from typing import Any, Self, TypeVar

from .errors import BY_STATUS, ArgumentError, Error, StateError

_WAIT_S = 0.1
_SONAME = "libvoxcue.so.1"
_BUNDLED = Path(__file__).with_name(_SONAME)
_library = ctypes.CDLL(os.environ.get("VOXCUE_LIBRARY") or (str(_BUNDLED) if _BUNDLED.exists() else _SONAME))

PathLike = str | os.PathLike[str]
Struct = TypeVar("Struct", bound=ctypes.Structure)


def _deferred(name: str, result: Any, *parameters: Any) -> Callable[[], Any]:
    """Looks `voxcue_<name>` up on first use, since a packager's library may be built without the file readers."""
    return functools.cache(lambda: ctypes.CFUNCTYPE(result, *parameters)((f"voxcue_{name}", _library)))


def plain(name: str, result: Any, *parameters: Any) -> Callable[..., Any]:
    """A C function that gives no error object."""
    function = _deferred(name, result, *parameters)
    return lambda *arguments: function()(*arguments)


version = plain("version", c_char_p)
_error_message = plain("error_message", c_char_p, c_void_p)
_error_free = plain("error_free", None, c_void_p)


def checked(name: str, *parameters: Any) -> Callable[..., None]:
    """A C function that ends in an error parameter, as one that raises."""
    function = _deferred(name, c_int32, *parameters, POINTER(c_void_p))

    def call(*arguments: Any) -> None:
        error = c_void_p()
        status = function()(*arguments, error)
        if status:
            del arguments  # A kept traceback must not keep a handle from being freed.
            message = _error_message(error).decode(errors="replace")
            _error_free(error)
            raise BY_STATUS.get(status, Error)(message)

    return call


def sized(kind: type[Struct]) -> Struct:
    """An empty struct for the library to fill."""
    return kind(struct_size=sizeof(kind))


@functools.cache
def _defaults(name: str, size: int) -> bytes:
    struct = (ctypes.c_uint32 * (size // 4))()
    plain(f"{name}_init", c_int32, c_void_p, c_size_t)(struct, size)
    return bytes(struct)


def options(kind: type[Struct], name: str, **values: Any) -> Struct:
    """The library's defaults for `voxcue_<name>`, overridden by the values that are not None."""
    struct = kind.from_buffer_copy(_defaults(name, sizeof(kind)))
    for field, value in values.items():
        if value is not None:
            setattr(struct, field, value)
            if isinstance(value, int) and getattr(struct, field) != value:  # ctypes wraps integers silently.
                raise ArgumentError(f"{field} is {value}, which is out of range")
    return struct


def c_string(text: PathLike | None) -> bytes | None:
    """A name or path for C, which would cut it at a NUL."""
    encoded = None if text is None else os.fsencode(text)
    if encoded and b"\0" in encoded:
        raise ArgumentError(f"{text!r} holds a NUL character")
    return encoded


def text_from(function: Callable[..., None], *arguments: Any) -> str:
    """The string that `function` gives through its next parameter."""
    text = c_char_p()
    function(*arguments, byref(text))
    return (text.value or b"").decode()


def in_range(name: str, value: int, limit: int = 2**31) -> int:
    """A count or an index, which ctypes would wrap silently."""
    if not 0 <= value < limit:
        raise ArgumentError(f"{name} is {value}, which is out of range")
    return value


def waits_ms(timeout_s: float | None) -> Iterator[int]:
    """A timeout as short waits, between which Python sees Ctrl-C, and a close from another thread."""
    deadline = math.inf if timeout_s is None else time.monotonic() + timeout_s
    while (left_s := deadline - time.monotonic()) > _WAIT_S:
        yield round(1000 * _WAIT_S)
    yield max(0, math.ceil(1000 * left_s))


def known(value: float) -> float | None:
    """None for the C API's NaN."""
    return None if math.isnan(value) else value


def known_index(value: int) -> int | None:
    """None for the C API's -1."""
    return None if value < 0 else value


def known_flag(value: int) -> bool | None:
    return None if value < 0 else bool(value)


class Pointer:
    """Frees a C handle when its last reference goes. A running call holds one, so closing never pulls it away."""

    def __init__(self, new: Callable[..., None], free: Callable[..., None], *arguments: Any) -> None:
        self._as_parameter_ = c_void_p()
        self._free = free
        try:
            new(*arguments, byref(self._as_parameter_))
        finally:
            del arguments  # As in `checked`.

    def __del__(self) -> None:
        self._free(self._as_parameter_)


class Handle:
    """Owns a C handle. It closes at the end of a `with` block, or when it is collected."""

    _pointer: Pointer | None = None

    @property
    def _handle(self) -> Pointer:
        pointer = self._pointer
        if pointer is None:
            raise StateError(f"the {type(self).__name__} is closed")
        return pointer

    def close(self) -> None:
        """Frees it, once calls on other threads have returned. Closing again does nothing."""
        self._pointer = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError(f"a voxcue.{type(self).__name__} cannot be copied or pickled; make one in each process")
