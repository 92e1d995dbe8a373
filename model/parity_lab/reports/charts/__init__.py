"""The charts, as Plotly figures with their titles and numbers."""
