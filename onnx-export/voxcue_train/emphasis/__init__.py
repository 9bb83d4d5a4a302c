"""Emphasis models: the paper's systems, the default model and its recipe, and models from a user's own words."""
