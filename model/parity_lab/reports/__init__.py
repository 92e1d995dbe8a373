"""Charts, sentences and documents. Only this package uses Plotly."""
