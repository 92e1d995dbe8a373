"""What stands between a browser and Streamlit: the served page, and Streamlit's internals."""
