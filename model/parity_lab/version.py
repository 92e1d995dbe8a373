"""The version of the model's numbers. Raise it whenever the same study would give different ones."""

MODEL_VERSION = "1"
