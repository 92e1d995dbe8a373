"""Questions asked of the model, answered in numbers and plain sentences. No Streamlit or Plotly here."""
