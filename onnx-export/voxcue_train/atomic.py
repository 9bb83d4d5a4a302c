"""Writes files that are either whole or absent, whenever the process dies."""

import uuid
from pathlib import Path


def write(path: Path, data: bytes) -> None:
    """Replaces `path` with `data` in one step, making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
