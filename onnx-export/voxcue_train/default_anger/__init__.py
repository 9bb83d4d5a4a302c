"""The recipes of the shipped anger models, and the measurements on their card."""
