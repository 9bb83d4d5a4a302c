"""Plain formulas that more than one test needs."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import signal


def frames(samples, rate, length_ms):
    """Frame t starts at t times 10 ms, and zeros follow the last sample."""
    length = rate * length_ms // 1000
    return sliding_window_view(np.pad(samples.astype(float), (0, length - 1)), length)[:: rate // 100]


def deltas(rows):
    """The slope of the line through each five rows."""
    return signal.savgol_filter(rows, 5, 1, deriv=1, axis=0, mode="nearest")
