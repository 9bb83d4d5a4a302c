"""The error for faults in what the user gave."""


class InputError(Exception):
    """Bad data or settings. The command prints the message, with no traceback, and exits with status 1."""
