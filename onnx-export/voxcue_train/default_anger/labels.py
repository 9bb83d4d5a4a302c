"""The classes of the shipped anger models."""

LABELS = ("not_angry", "angry", "garbage")
NOT_ANGRY, ANGRY, GARBAGE = range(3)
