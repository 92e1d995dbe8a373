"""The model: NumPy and Polars only. Nothing here imports Streamlit or Plotly."""

# Raise this whenever the same study would give different numbers.
MODEL_VERSION = "1"
