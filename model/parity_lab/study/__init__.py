"""The data model of a study: an institution, levers, assumptions, targets and a plan."""

MODEL_VERSION = "1"
"""The version of the model's numbers. Raise it whenever the same study would give different ones."""
