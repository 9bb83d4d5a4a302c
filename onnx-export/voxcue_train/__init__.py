"""Trains, adapts and exports models for voxcue. Features, readers and served scores all come from the library."""

import os

# ONNX Runtime reads this once, as it loads; its API switch comes too late for the first event.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
