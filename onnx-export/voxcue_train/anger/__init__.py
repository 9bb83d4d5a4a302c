"""Anger: the systems of Deng et al. 2017, and the default model adapted to a user's own calls."""

# In the order of a model's outputs. A two-class model has the first two.
LABELS = ("not_angry", "angry", "garbage")
NOT_ANGRY, ANGRY, GARBAGE = range(3)
